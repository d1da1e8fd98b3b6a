"""Little-endian reading and writing, for game messages and DAT records alike."""

import struct
from typing import Any, Final

from common.geometry import Vec3

_U16: Final = struct.Struct("<H")
_U32: Final = struct.Struct("<I")
_I32: Final = struct.Struct("<i")
_F32: Final = struct.Struct("<f")
_F64: Final = struct.Struct("<d")
_U8: Final = struct.Struct("<B")
_VEC: Final = struct.Struct("<3f")


class Malformed(ValueError):
    """The bytes are not what their format says."""


class Reader:
    """A cursor over bytes. Reading past the end raises Malformed."""

    __slots__ = ("at", "data")

    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data = data
        self.at = at

    @property
    def left(self) -> int:
        return len(self.data) - self.at

    def unpack(self, layout: struct.Struct) -> tuple[Any, ...]:
        try:
            values = layout.unpack_from(self.data, self.at)
        except struct.error:
            raise self._too_short(layout.size) from None
        self.at += layout.size
        return values

    def take(self, size: int) -> bytes:
        if not 0 <= size <= self.left:
            raise self._too_short(size)
        self.at += size
        return self.data[self.at - size : self.at]

    def align(self) -> None:
        """Skip to a multiple of 4. Padding that is missing at the very end is forgiven."""
        self.at = min(self.at + -self.at % 4, len(self.data))

    def bounded(self, count: int, least_item_size: int) -> int:
        """The count, once it is known that so many items could fit in what is left."""
        if not 0 <= count * least_item_size <= self.left:
            raise Malformed(f"a count of {count} at byte {self.at} does not fit the {self.left} bytes left")
        return count

    def u8(self) -> int:
        value: int = self.unpack(_U8)[0]
        return value

    def u16(self) -> int:
        value: int = self.unpack(_U16)[0]
        return value

    def u32(self) -> int:
        value: int = self.unpack(_U32)[0]
        return value

    def i32(self) -> int:
        value: int = self.unpack(_I32)[0]
        return value

    def f32(self) -> float:
        value: float = self.unpack(_F32)[0]
        return value

    def f64(self) -> float:
        value: float = self.unpack(_F64)[0]
        return value

    def vec(self) -> Vec3:
        return self.unpack(_VEC)

    def _too_short(self, size: int) -> Malformed:
        return Malformed(f"{size} bytes are needed at byte {self.at}, but there are {len(self.data)} in all")


class Writer:
    """Builds the bytes that a Reader reads."""

    __slots__ = ("data",)

    def __init__(self) -> None:
        self.data = bytearray()

    def __bytes__(self) -> bytes:
        return bytes(self.data)

    def pack(self, layout: struct.Struct, *values: object) -> None:
        self.data += layout.pack(*values)

    def put(self, data: bytes) -> None:
        self.data += data

    def align(self) -> None:
        self.data += bytes(-len(self.data) % 4)

    def u8(self, *values: int) -> None:
        self.data += bytes(values)

    def u16(self, *values: int) -> None:
        for value in values:
            self.data += _U16.pack(value)

    def u32(self, *values: int) -> None:
        for value in values:
            self.data += _U32.pack(value)

    def i32(self, *values: int) -> None:
        self.data += struct.pack(f"<{len(values)}i", *values)

    def f32(self, *values: float) -> None:
        self.data += struct.pack(f"<{len(values)}f", *values)

    def f64(self, *values: float) -> None:
        self.data += struct.pack(f"<{len(values)}d", *values)
