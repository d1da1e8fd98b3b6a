"""The small values and encodings that many records share."""

import struct
from collections.abc import Callable
from typing import Final, NamedTuple, TypeVar

from common.binary import Reader
from common.geometry import Frame, Vec3

T = TypeVar("T")

Plane = tuple[float, float, float, float]  # nx, ny, nz, d; the front is where n·p + d > 0
FRAME: Final = struct.Struct("<7f")
FOUR_FLOATS: Final = struct.Struct("<4f")


class Sphere(NamedTuple):
    centre: Vec3
    radius: float


def sphere(r: Reader) -> Sphere:
    x, y, z, radius = r.unpack(FOUR_FLOATS)
    return Sphere((x, y, z), radius)


def frame(r: Reader) -> Frame:
    values = r.unpack(FRAME)
    return Frame(values[:3], values[3:])


def frames(data: bytes) -> tuple[Frame, ...]:
    return tuple([Frame(values[:3], values[3:]) for values in FRAME.iter_unpack(data)])


def u16s(r: Reader, count: int) -> tuple[int, ...]:
    return struct.unpack(f"<{count}H", r.take(2 * count))


def u32s(r: Reader, count: int) -> tuple[int, ...]:
    return struct.unpack(f"<{count}I", r.take(4 * count))


def u32_list(r: Reader) -> tuple[int, ...]:
    return u32s(r, r.u32())


def several(r: Reader, count: int, item: Callable[[Reader], T]) -> tuple[T, ...]:
    return tuple([item(r) for _ in range(r.bounded(count, 4))])


def listed(r: Reader, item: Callable[[Reader], T]) -> tuple[T, ...]:
    return several(r, r.u32(), item)


def keyed(r: Reader, value: Callable[[Reader], T]) -> dict[int, T]:
    return {r.u32(): value(r) for _ in range(r.bounded(r.u32(), 8))}


def packed_count(r: Reader) -> int:
    """A count in one, two or four bytes."""
    first = r.u8()
    if first < 0x80:
        return first
    if first < 0xC0:
        return (first & 0x7F) << 8 | r.u8()
    return ((first & 0x3F) << 8 | r.u8()) << 16 | r.u16()


def string(r: Reader) -> str:
    size = r.u16()
    data = r.take(r.u32() if size == 0xFFFF else size)
    r.align()
    return data.removesuffix(b"\0").decode("cp1252", errors="replace")


def hash_table(r: Reader, value: Callable[[Reader], T]) -> dict[int, T]:
    count, _buckets = r.u16(), r.u16()
    return {r.u32(): value(r) for _ in range(r.bounded(count, 8))}


def packed_list(r: Reader, item: Callable[[Reader], T]) -> tuple[T, ...]:
    return several(r, packed_count(r), item)


def packed_table(r: Reader, value: Callable[[Reader], T]) -> dict[int, T]:
    r.u8()  # stands for the number of buckets
    return dict(packed_list(r, lambda r: (r.u32(), value(r))))


def packed_string(r: Reader) -> str:
    """Unpadded, after a length in groups of seven bits, lowest first."""
    size = r.u8()
    if size >= 0x80:
        size = size & 0x7F | r.u8() << 7
    return r.take(size).decode("cp1252", errors="replace")
