"""Writing a DAT file: records as chains of blocks, under a B-tree of their ids."""

import struct
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, Final

from common.dat.container import HEADER, HEADER_AT, MAGIC, NODE_CHILDREN, NODE_SIZE, DirectoryEntry
from common.dat.folder import ROLES

_FIRST_BLOCK: Final = 1024
_ENTRY: Final = struct.Struct("<HH5I")


def write_dat(folder: Path, role: str, records: Iterable[tuple[int, bytes]]) -> Path:
    """Write the portal, cell, language or highres file. The records, ids and bytes, may be in any order."""
    path = folder / ROLES[role].file_name
    block_size = 256 if role == "cell" else 1024
    with path.open("wb") as file:
        blocks = _Blocks(file, block_size)
        entries = sorted(DirectoryEntry(id, blocks.chain(data), len(data), 0) for id, data in records)
        root = _write_tree(blocks, entries)
        file.seek(HEADER_AT)
        subset = 1 if role == "cell" else 0
        file.write(HEADER.pack(MAGIC, block_size, blocks.end, ROLES[role].data_set, subset, 0, 0, 0, root))
    return path


class _Blocks:
    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size = file, size
        self.end = file.write(bytes(_FIRST_BLOCK))

    def chain(self, data: bytes) -> int:
        first, payload = self.end, self._size - 4
        for start in range(0, len(data) or 1, payload):
            self.end += self._size
            link = self.end if start + payload < len(data) else 0
            self._file.write(link.to_bytes(4, "little") + data[start : start + payload].ljust(payload, b"\0"))
        return first


def _write_tree(blocks: _Blocks, entries: Sequence[DirectoryEntry]) -> int:
    """Writes the B-tree from the leaves up, and returns its root's offset.

    The entry between two nodes moves up to their parent.
    """
    children: list[int] = []
    while True:
        count = len(entries) // NODE_CHILDREN + 1
        cuts = [(len(entries) + 1) * k // count for k in range(count + 1)]
        children = [
            blocks.chain(_node(children[cuts[k] : cuts[k + 1]], entries[cuts[k] : cuts[k + 1] - 1]))
            for k in range(count)
        ]
        if count == 1:
            return children[0]
        entries = [entries[cut - 1] for cut in cuts[1:-1]]


def _node(children: Sequence[int], entries: Sequence[DirectoryEntry]) -> bytes:
    unused = [0] * (NODE_CHILDREN - len(children))
    head = struct.pack(f"<{NODE_CHILDREN + 1}I", *children, *unused, len(entries))
    table = b"".join(_ENTRY.pack(flags, 2, id, offset, size, 0, 1) for id, offset, size, flags in entries)
    return (head + table).ljust(NODE_SIZE, b"\0")
