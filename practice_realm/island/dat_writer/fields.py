"""The small values and encodings that many records share, as `common.dat.fields` reads them."""

from collections.abc import Callable, Collection, Mapping
from typing import Final, TypeVar

from common.binary import Writer
from common.dat.fields import Sphere
from common.geometry import Frame

T = TypeVar("T")

BUCKETS: Final = 32  # of a hash table; readers that we know ignore it


def listed(w: Writer, items: Collection[T], write: Callable[[Writer, T], object]) -> None:
    w.u32(len(items))
    for item in items:
        write(w, item)


def keyed(w: Writer, items: Mapping[int, T], write: Callable[[Writer, T], object]) -> None:
    w.u32(len(items))
    for key, item in items.items():
        w.u32(key)
        write(w, item)


def frame(w: Writer, frame: Frame) -> None:
    w.f32(*frame.origin, *frame.rotation)


def sphere(w: Writer, sphere: Sphere) -> None:
    w.f32(*sphere.centre, sphere.radius)


def string(w: Writer, text: str) -> None:
    w.u16(len(text))
    w.put(text.encode("cp1252"))
    w.align()


def packed_count(w: Writer, count: int) -> None:
    if count < 0x80:
        w.u8(count)
    elif count < 0x4000:
        w.u8(0x80 | count >> 8, count & 0xFF)
    else:
        w.u8(0xC0 | count >> 24, count >> 16 & 0xFF)
        w.u16(count & 0xFFFF)


def hash_table(w: Writer, items: Mapping[int, T], write: Callable[[Writer, T], object]) -> None:
    w.u16(len(items), BUCKETS)
    for key, item in items.items():
        w.u32(key)
        write(w, item)


def packed_list(w: Writer, items: Collection[T], write: Callable[[Writer, T], object]) -> None:
    packed_count(w, len(items))
    for item in items:
        write(w, item)


def packed_table(w: Writer, items: Mapping[int, T], write: Callable[[Writer, T], object]) -> None:
    w.u8(1)  # stands for the number of buckets
    packed_count(w, len(items))
    for key, item in items.items():
        w.u32(key)
        write(w, item)


def packed_string(w: Writer, text: str) -> None:
    if len(text) >= 0x80:
        w.u8(0x80 | len(text) & 0x7F, len(text) >> 7)
    else:
        w.u8(len(text))
    w.put(text.encode("cp1252"))
