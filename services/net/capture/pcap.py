"""The frames in a pcap or pcapng file, read as a stream."""

import logging
import struct
from collections.abc import Iterator
from typing import BinaryIO, Final, NamedTuple

from common.binary import Malformed

log = logging.getLogger(__name__)

MAX_RECORD: Final = 1 << 24
FILE_HEADER_SIZE: Final = 24

_PCAP_KINDS: Final = {  # byte order; seconds in a tick
    b"\xd4\xc3\xb2\xa1": ("<", 1e-6),
    b"\xa1\xb2\xc3\xd4": (">", 1e-6),
    b"\x4d\x3c\xb2\xa1": ("<", 1e-9),
    b"\xa1\xb2\x3c\x4d": (">", 1e-9),
}
_SECTION: Final = b"\x0a\x0d\x0d\x0a"
_SECTION_ORDERS: Final = {b"\x4d\x3c\x2b\x1a": "<", b"\x1a\x2b\x3c\x4d": ">"}
_INTERFACE, _OLD_PACKET, _SIMPLE_PACKET, _PACKET = 1, 2, 3, 6
_RESOLUTION_OPTION: Final = 9
_MAX_INTERFACES: Final = 4096

MAGIC_NUMBERS: Final = (*_PCAP_KINDS, _SECTION)


class CapturedFrame(NamedTuple):
    time: float
    link_type: int
    data: bytes


class _CutShort(Exception):
    pass


def read_frames(file: BinaryIO, magic: bytes) -> Iterator[CapturedFrame]:
    """`magic` is the first four bytes, already read. A file cut off in mid-record just ends there."""
    try:
        yield from _pcapng_frames(file) if magic == _SECTION else _pcap_frames(file, *_PCAP_KINDS[magic])
    except _CutShort:
        log.warning("The capture ends in the middle of a record, which is left out.")
    except struct.error:
        raise Malformed("a block is too short for its kind") from None


def _read(file: BinaryIO, size: int, *, may_end: bool = False) -> bytes:
    if not 0 <= size <= MAX_RECORD:
        raise Malformed(f"a record claims {size:,} bytes, and the limit is {MAX_RECORD:,}")
    data = file.read(size)
    if len(data) < size and (data or not may_end):
        raise _CutShort
    return data


def _pcap_frames(file: BinaryIO, order: str, tick: float) -> Iterator[CapturedFrame]:
    header = file.read(FILE_HEADER_SIZE - 4)
    if len(header) < FILE_HEADER_SIZE - 4:
        raise Malformed("its header is cut short")
    link_type = struct.unpack(order + "16xI", header)[0] & 0xFFFF
    record = struct.Struct(order + "3I4x")
    while head := _read(file, record.size, may_end=True):
        seconds, ticks, size = record.unpack(head)
        yield CapturedFrame(seconds + ticks * tick, link_type, _read(file, size))


def _pcapng_blocks(file: BinaryIO) -> Iterator[tuple[str, int | None, bytes]]:
    """Each block's byte order, kind and body. The kind None begins a section."""
    kind, order = _SECTION, "<"
    while kind:
        head = _read(file, 8)  # the length and the body's first word, which in a section gives the byte order
        if kind == _SECTION:
            if head[4:] not in _SECTION_ORDERS:
                raise Malformed("a section names no byte order")
            order = _SECTION_ORDERS[head[4:]]
        rest = _read(file, struct.unpack_from(order + "I", head)[0] - 12)
        yield order, None if kind == _SECTION else struct.unpack(order + "I", kind)[0], (head[4:] + rest)[:-4]
        kind = _read(file, 4, may_end=True)


def _pcapng_frames(file: BinaryIO) -> Iterator[CapturedFrame]:
    interfaces: list[tuple[int, float]] = []  # link type; seconds in a tick
    time = 0.0
    for order, kind, body in _pcapng_blocks(file):
        if kind is None:
            interfaces = []
        elif kind == _INTERFACE and len(interfaces) < _MAX_INTERFACES:
            interfaces.append((struct.unpack_from(order + "H", body)[0], _tick_in(body, order)))
        elif kind == _SIMPLE_PACKET and interfaces:
            yield CapturedFrame(time, interfaces[0][0], body[4:])
        elif kind in (_PACKET, _OLD_PACKET):
            index, high, low, size = struct.unpack_from(order + ("4I" if kind == _PACKET else "H2x3I"), body)
            if index >= len(interfaces):
                raise Malformed("a packet names an interface that was never described")
            link_type, tick = interfaces[index]
            time = (high << 32 | low) * tick
            yield CapturedFrame(time, link_type, body[20 : 20 + size])


def _tick_in(interface: bytes, order: str) -> float:
    at = 8
    while at + 4 < len(interface):
        code, size = struct.unpack_from(order + "HH", interface, at)
        if code == _RESOLUTION_OPTION:
            power = interface[at + 4]
            return 2.0 ** -(power & 0x7F) if power & 0x80 else 10.0**-power
        at += 4 + size + -size % 4
    return 1e-6
