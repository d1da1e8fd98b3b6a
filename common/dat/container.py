"""One DAT file: a B-tree of ids over chains of blocks, read on demand."""

import os
import struct
import threading
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from common.binary import Malformed
from common.cache import Cache
from common.errors import DrudgeError
from common.files import is_locked

MAGIC: Final = 0x5442
HEADER_AT: Final = 0x140
HEADER: Final = struct.Struct("<9I")  # magic, block size, file size, set, subset, free list (3), root
NODE_CHILDREN: Final = 62
NODE_SIZE: Final = 1716
MAX_RECORD_SIZE: Final = 64 << 20
MAX_DIRECTORY_DEPTH: Final = 16  # retail needs 4 or 5

_OLD_HEADER_AT: Final = 0x12C
_NODE: Final = struct.Struct(f"<{NODE_SIZE // 4}I")
_ENTRY_WORDS: Final = 6  # flags and version, id, first block, size, time, iteration
_NO_CHILD: Final = (0, 0xCDCDCDCD)
_COMPRESSED: Final = 1
_LONGEST_RUN: Final = 64  # blocks fetched at once, in the hope that a chain runs straight on
_CACHED_NODES: Final = 256
_RECOPY: Final = "Copy it again from the game's folder."


class _Locked(Malformed):
    """Another program has locked a range of the file's bytes, which on Windows keeps readers out."""


class DirectoryEntry(NamedTuple):
    id: int
    offset: int
    size: int
    flags: int


class _Node(NamedTuple):
    children: tuple[int, ...]  # none in a leaf
    ids: tuple[int, ...]
    offsets: tuple[int, ...]
    sizes: tuple[int, ...]
    flags: tuple[int, ...]

    def entry(self, index: int) -> DirectoryEntry:
        return DirectoryEntry(
            self.ids[index], self.offsets[index], self.sizes[index], self.flags[index] & 0xFFFF
        )


class DatFile:
    """Opening reads the header and the root alone. Threads may share one. Later damage raises Malformed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._nodes: Cache[int, _Node] = Cache(_CACHED_NODES)
        try:
            self._file = path.open("rb", buffering=0)
        except OSError as error:
            if is_locked(path):
                raise _in_use(path) from None
            raise DrudgeError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
        try:
            self._size = os.fstat(self._file.fileno()).st_size
            self.block_size, self.data_set, self._root = self._read_header()
            self._node(self._root)
        except _Locked:
            self.close()
            raise _in_use(path) from None
        except Malformed as error:
            self.close()
            raise DrudgeError(f"{path} is damaged: {error}. {_RECOPY}") from None
        except DrudgeError:
            self.close()
            raise

    def close(self) -> None:
        self._file.close()

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self.close()

    def find(self, id: int) -> DirectoryEntry | None:
        offset = self._root
        for _ in range(MAX_DIRECTORY_DEPTH):
            node = self._node(offset)
            index = bisect_left(node.ids, id)
            if index < len(node.ids) and node.ids[index] == id:
                return node.entry(index)
            if not node.children:
                return None
            offset = node.children[index]
        raise Malformed(f"the directory loops, or is over {MAX_DIRECTORY_DEPTH} levels deep")

    def entries(self) -> Iterator[DirectoryEntry]:
        """Every entry, in order of id."""
        return self._entries_under(self._root, set(), 1)

    def read(self, id: int) -> bytes | None:
        entry = self.find(id)
        return None if entry is None else self.contents(entry)

    def contents(self, entry: DirectoryEntry) -> bytes:
        if entry.size > min(MAX_RECORD_SIZE, self._size):
            raise Malformed(f"a size of {entry.size:,} bytes is over the file's own or {MAX_RECORD_SIZE:,}")
        data = self._chain(entry.offset, entry.size)
        return _inflate(data) if entry.flags & _COMPRESSED else data

    def _read_header(self) -> tuple[int, int, int]:
        head = self._bytes_at(0, HEADER_AT + HEADER.size)
        magic = struct.pack("<I", MAGIC)
        if not head.startswith(magic, HEADER_AT):
            if head.startswith(magic, _OLD_HEADER_AT):
                raise DrudgeError(too_old(self.path))
            if len(head) >= HEADER_AT + len(magic):
                raise DrudgeError(f"{self.path} is not an Asheron's Call DAT file. {_RECOPY}")
        if len(head) < HEADER_AT + HEADER.size:
            raise DrudgeError(
                f"{self.path} is truncated, or no DAT file: it has {len(head)} bytes. {_RECOPY}"
            )
        _, block_size, file_size, data_set, *_, root = HEADER.unpack_from(head, HEADER_AT)
        if self._size < file_size:
            raise DrudgeError(
                f"{self.path} is truncated: it has {self._size:,} of its {file_size:,} bytes. {_RECOPY}"
            )
        if not 16 <= block_size <= 1 << 16:
            raise Malformed(f"its blocks are said to be {block_size:,} bytes long")
        return block_size, data_set, root

    def _entries_under(self, offset: int, seen: set[int], depth: int) -> Iterator[DirectoryEntry]:
        if offset in seen or depth > MAX_DIRECTORY_DEPTH:
            raise Malformed(f"the directory loops, or is over {MAX_DIRECTORY_DEPTH} levels deep")
        seen.add(offset)
        node = self._node(offset)
        for index in range(len(node.ids) + 1):
            if node.children:
                yield from self._entries_under(node.children[index], seen, depth + 1)
            if index < len(node.ids):
                yield node.entry(index)

    def _node(self, offset: int) -> _Node:
        node = self._nodes.get(offset)
        if node is None:
            words = _NODE.unpack(self._chain(offset, NODE_SIZE))
            count = words[NODE_CHILDREN]
            if count >= NODE_CHILDREN:
                raise Malformed(f"the directory node at {offset:#x} claims {count:,} entries")
            table = words[NODE_CHILDREN + 1 : NODE_CHILDREN + 1 + count * _ENTRY_WORDS]
            flags, ids, offsets, sizes = (table[column::_ENTRY_WORDS] for column in range(4))
            node = _Node(() if words[0] in _NO_CHILD else words[: count + 1], ids, offsets, sizes, flags)
            self._nodes.put(offset, node)
        return node

    def _chain(self, offset: int, size: int) -> bytes:
        block_size, payload = self.block_size, self.block_size - 4
        pieces = []
        seen = set()
        run, run_at = b"", 0
        while size > 0:
            # A link into the free list has bit 31 set, which no offset within a file has.
            if not HEADER_AT < offset < min(self._size, 1 << 31):
                raise Malformed(f"a block chain leads to {offset:#x}, which is no block in use")
            if offset in seen:
                raise Malformed(f"a block chain loops at {offset:#x}")
            seen.add(offset)
            wanted = 4 + min(size, payload)
            start = offset - run_at
            if not 0 <= start <= len(run) - wanted:
                blocks = -(-size // payload)
                run = self._bytes_at(offset, min(size + 4 * blocks, _LONGEST_RUN * block_size))
                run_at, start = offset, 0
                if len(run) < wanted:
                    raise Malformed(f"the file ends within the block at {offset:#x}")
            pieces.append(run[start + 4 : start + wanted])
            offset = int.from_bytes(run[start : start + 4], "little")
            size -= payload
        return b"".join(pieces)

    def _bytes_at(self, offset: int, size: int) -> bytes:
        try:
            with self._lock:
                self._file.seek(offset)
                return self._file.read(size)
        except PermissionError:
            raise _Locked(f"another program has locked the bytes at {offset:#x}") from None
        except OSError as error:
            raise Malformed(f"the disk would not give the bytes at {offset:#x} ({error.strerror})") from None


def _in_use(path: Path) -> DrudgeError:
    return DrudgeError(
        f"{path} is in use by another program, such as the game. "
        "Close that, or copy the DAT files to another folder and name it with --dats."
    )


def too_old(path: Path) -> str:
    return (
        f"{path} is from before June 2005, and has another layout. "
        "ACE needs the last retail files, client_portal.dat and client_cell_1.dat."
    )


def _inflate(data: bytes) -> bytes:
    """Retail compresses nothing, but the tools that make custom worlds can."""
    size = int.from_bytes(data[:4], "little")
    if size > MAX_RECORD_SIZE:
        raise Malformed(f"it would inflate to {size:,} bytes, over the limit of {MAX_RECORD_SIZE:,}")
    try:
        plain = zlib.decompressobj().decompress(data[4:], size + 1)
    except zlib.error as error:
        raise Malformed(f"it cannot be inflated ({error})") from None
    if len(plain) != size:
        raise Malformed(f"it does not inflate to the {size:,} bytes that it claims")
    return plain
