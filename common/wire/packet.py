"""One datagram, from either side: a header, optional headers, fragments, and a checksum over them all."""

import functools
import struct
from operator import attrgetter
from typing import Annotated, Final, Self

from common.binary import Malformed, Reader, Writer
from common.messages.layout import (
    F64,
    U32,
    Codec,
    Record,
    client_text,
    counted,
    f32,
    f64,
    fields_of,
    flags_of,
    nested,
    read_flagged,
    row,
    u16,
    u32,
    write_flagged,
)
from common.wire.fragments import COUNTER_MASK, FRAGMENT_DATA, Fragment

HEADER_SIZE: Final = 20
FRAGMENT_HEADER_SIZE: Final = 16
MAX_PAYLOAD: Final = FRAGMENT_HEADER_SIZE + FRAGMENT_DATA
MAX_REQUESTS: Final = (MAX_PAYLOAD - 4) // 4
FIRST_SEQUENCE: Final = 2  # in each direction
CLIENT_VERSION: Final = "1802"
MAX_ACCOUNT: Final = 50  # characters
MAX_PASSWORD: Final = 255

_HEADER: Final = struct.Struct("<3I4H")
_FRAGMENT: Final = struct.Struct("<2I4H")
_CHECKSUM_STAND_IN: Final = 0xBADD70DD
_RETRANSMISSION: Final = 0x1
_ENCRYPTED: Final = 0x2
_FRAGMENTS: Final = 0x4
_DISCONNECT: Final = 0x8000
_BY_PASSWORD: Final = 2

_EIGHT_BYTES: Final = Codec(lambda reader: reader.take(8), Writer.put)


class LoginRequest(Record, frozen=True):
    account: str
    password: str
    version: str = CLIENT_VERSION
    timestamp: int = 0

    def __repr__(self) -> str:
        return f"LoginRequest({self.account!r})"

    @classmethod
    def read(cls, reader: Reader) -> Self:
        version = client_text.read(reader)
        _, method, _, timestamp = reader.u32(), reader.u32(), reader.u32(), reader.u32()
        account, _ = client_text.read(reader), client_text.read(reader)
        length = reader.u32() if method == _BY_PASSWORD else 0
        password = reader.take(reader.left)[1:].decode(errors="replace")[: max(length - 1, 0)]
        return cls(account, password.rstrip("\0"), version, timestamp)

    def write(self, writer: Writer) -> None:
        rest = Writer()
        rest.u32(_BY_PASSWORD, 0, self.timestamp)
        client_text.write(rest, self.account)
        client_text.write(rest, "")
        length = len(self.password.encode("utf-16-le", errors="replace")) // 2
        rest.u32(length + 1)
        rest.u8(length)
        rest.put(self.password.encode(errors="replace"))
        rest.align()
        client_text.write(writer, self.version)
        writer.u32(len(rest.data))
        writer.put(bytes(rest))


class ConnectRequest(Record, frozen=True):
    server_time: F64
    cookie: Annotated[bytes, _EIGHT_BYTES]
    client_id: U32
    server_seed: U32
    client_seed: U32
    spare: U32 = 0


class Packet(Record, frozen=True, gc=False):
    """The flags on the wire follow from the fields that hold something."""

    sequence: int = 0
    id: int = 0
    time: int = 0
    iteration: int = 1
    key: int | None = (
        None  # None for a plain checksum; on reading, the key that would make the checksum right
    )
    fragments: tuple[Fragment, ...] = ()
    retransmission: bool = False
    disconnect: bool = False
    server_switch: Annotated[bytes | None, _EIGHT_BYTES, 0x100] = None
    requests: Annotated[tuple[int, ...], counted(u32), 0x1000] = ()  # send these again
    rejects: Annotated[tuple[int, ...], counted(u32), 0x2000] = ()  # these cannot be sent again
    ack: Annotated[int | None, u32, 0x4000] = None
    login: Annotated[LoginRequest | None, nested(LoginRequest), 0x10000] = None
    connect: Annotated[ConnectRequest | None, nested(ConnectRequest), 0x40000] = None
    cookie: Annotated[bytes | None, _EIGHT_BYTES, 0x80000] = None  # the ConnectResponse
    command: Annotated[bytes | None, _EIGHT_BYTES, 0x400000] = None
    time_sync: Annotated[float | None, f64, 0x1000000] = None
    echo_request: Annotated[float | None, f32, 0x2000000] = None
    echo_response: Annotated[tuple[float, float] | None, row(f32, f32), 0x4000000] = None
    flow: Annotated[tuple[int, int] | None, row(u32, u16), 0x8000000] = None

    @property
    def numbered(self) -> bool:
        """Whether it took a sequence number of its own. Bare acks and requests repeat the last one."""
        return self.key is not None or bool(self.fragments or self.rejects)


_OPTIONAL: Final = fields_of(Packet)
_OPTIONAL_FLAGS: Final = sum(field.flag for field in _OPTIONAL)
_optional_values: Final = attrgetter(*(field.name for field in _OPTIONAL))
_NO_OPTIONAL_VALUES: Final = _optional_values(Packet())
_KNOWN_FLAGS: Final = _OPTIONAL_FLAGS | _RETRANSMISSION | _ENCRYPTED | _FRAGMENTS | _DISCONNECT


@functools.lru_cache(maxsize=256)
def _words(count: int) -> struct.Struct:
    return struct.Struct(f"<{count}I")


def hash32(data: bytes, start: int = 0, end: int | None = None) -> int:
    """The length times 65,536, plus every whole word, plus what is left over taken from the top down."""
    size = (len(data) if end is None else end) - start
    total: int = (size << 16) + sum(_words(size >> 2).unpack_from(data, start))
    if size & 3:
        total += int.from_bytes(data[start + (size & ~3) : start + size].ljust(4, b"\0"), "big")
    return total & COUNTER_MASK


def _header_hash(sequence: int, flags: int, sender: int, time: int, size: int, iteration: int) -> int:
    return sequence + flags + _CHECKSUM_STAND_IN + sender + size + (time + iteration + HEADER_SIZE << 16)


def read_packet(datagram: bytes) -> Packet:
    """Raises Malformed if it is no packet, or its plain checksum is wrong. A key is the caller's to check."""
    if len(datagram) < HEADER_SIZE:
        raise Malformed("too short for a packet")
    sequence, flags, checksum, sender, time, size, iteration = _HEADER.unpack_from(datagram)
    end = HEADER_SIZE + size
    if end > len(datagram) or flags & ~_KNOWN_FLAGS:
        raise Malformed("not a packet's header")

    # The payload's hash is the sum of its pieces' hashes. A run of pieces of whole words hashes as one.
    at = run = HEADER_SIZE
    payload = 0
    optional = None
    if flags & _OPTIONAL_FLAGS:
        reader = Reader(datagram[:end], at)
        optional = read_flagged(reader, _OPTIONAL, flags)
        at = run = reader.at
        payload = hash32(datagram, HEADER_SIZE, at)
    fragments = []
    while at < end and flags & _FRAGMENTS:
        start = at + FRAGMENT_HEADER_SIZE
        if start > end:
            raise Malformed("a fragment's header is cut short")
        number, group, count, length, index, queue = _FRAGMENT.unpack_from(datagram, at)
        at += length
        if at < start or at > end or length > MAX_PAYLOAD:
            raise Malformed(f"a fragment cannot have {length} bytes here")
        fragments.append(Fragment(number, count, index, queue, datagram[start:at], group))
        if length & 3:
            payload += hash32(datagram, run, at)
            run = at
    if run < at:
        payload += hash32(datagram, run, at)

    key = (checksum - _header_hash(sequence, flags, sender, time, size, iteration) ^ payload) & COUNTER_MASK
    if not flags & _ENCRYPTED:
        if key:
            raise Malformed("wrong checksum")
        key = None
    resent, disconnect = flags & _RETRANSMISSION != 0, flags & _DISCONNECT != 0
    if optional is None:
        return Packet(sequence, sender, time, iteration, key, tuple(fragments), resent, disconnect)
    return Packet(sequence, sender, time, iteration, key, tuple(fragments), resent, disconnect, **optional)


def write_packet(packet: Packet) -> bytes:
    flags, payload, payload_hash = 0, b"", 0
    if _optional_values(packet) != _NO_OPTIONAL_VALUES:
        flags, writer = flags_of(packet), Writer()
        write_flagged(writer, _OPTIONAL, packet, flags)
        payload = bytes(writer)
    run = 0  # of whole words, as in reading
    for each in packet.fragments:
        if len(payload) - run & 3:
            payload_hash, run = payload_hash + hash32(payload, run), len(payload)
        length = FRAGMENT_HEADER_SIZE + len(each.data)
        payload += (
            _FRAGMENT.pack(each.number, each.id, each.count, length, each.index, each.queue) + each.data
        )
    payload_hash += hash32(payload, run)
    flags |= _RETRANSMISSION * packet.retransmission | _DISCONNECT * packet.disconnect
    flags |= _ENCRYPTED * (packet.key is not None) | _FRAGMENTS * bool(packet.fragments)

    sequence, time, size = packet.sequence & COUNTER_MASK, packet.time & 0xFFFF, len(payload)
    checksum = _header_hash(sequence, flags, packet.id, time, size, packet.iteration)
    checksum += payload_hash ^ (packet.key or 0)
    header = _HEADER.pack(sequence, flags, checksum & COUNTER_MASK, packet.id, time, size, packet.iteration)
    return header + payload
