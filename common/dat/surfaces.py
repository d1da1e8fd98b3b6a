"""What polygons look like: surfaces (0x08), their images (0x05, 0x06, 0x07) and palettes (0x04, 0x0F)."""

import struct
from enum import IntEnum
from typing import Final

from msgspec import Struct

from common.binary import Reader
from common.dat import fields

# Surface.type
SOLID: Final = 0x1
IMAGE: Final = 0x2
CLIP_MAP: Final = 0x4
TRANSLUCENT: Final = 0x10
ALPHA: Final = 0x100
INVERSE_ALPHA: Final = 0x200
ADDITIVE: Final = 0x10000

TEXTURE_HEAD: Final = struct.Struct("<IIiiIi")


class PixelFormat(IntEnum):
    R8G8B8 = 20  # bytes B, G, R
    A8R8G8B8 = 21  # bytes B, G, R, A
    R5G6B5 = 23
    A4R4G4B4 = 26
    A8 = 28
    P8 = 41
    INDEX16 = 101
    LSCAPE_R8G8B8 = 243  # bytes R, G, B
    LSCAPE_ALPHA = 244
    JPEG = 500
    DXT1 = 0x31545844
    DXT3 = 0x33545844
    DXT5 = 0x35545844


PALETTED: Final = (PixelFormat.P8, PixelFormat.INDEX16)


class Surface(Struct, frozen=True, gc=False):
    type: int
    surface_texture: int = 0  # 0 where it is a plain colour
    palette: int = 0  # the texture's own palette wins over this one
    colour: int = 0  # 0xAARRGGBB
    translucency: float = 0.0  # opacity is 1 minus this
    luminosity: float = 0.0
    diffuse: float = 1.0

    @property
    def translucent(self) -> bool:
        return bool(self.type & TRANSLUCENT) or self.translucency > 0.0002


class SurfaceTexture(Struct, frozen=True, gc=False):
    id: int
    category: int
    kind: int
    textures: tuple[int, ...]  # the same picture, finest first


class Texture(Struct, frozen=True, gc=False):
    id: int
    category: int
    width: int  # a JPEG says 0 × 0 here
    height: int
    format: int  # a PixelFormat, if it is a known one
    data: bytes  # rows from the top, undecoded
    palette: int = 0


class Palette(Struct, frozen=True, gc=False):
    id: int
    bgra: bytes  # four bytes a colour


class PaletteSet(Struct, frozen=True, gc=False):
    id: int
    palettes: tuple[int, ...]


def read_surface(r: Reader) -> Surface:
    kind = r.u32()
    texture, palette, colour = (r.u32(), r.u32(), 0) if kind & (IMAGE | CLIP_MAP) else (0, 0, r.u32())
    return Surface(kind, texture, palette, colour, r.f32(), r.f32(), r.f32())


def read_surface_texture(r: Reader) -> SurfaceTexture:
    return SurfaceTexture(r.u32(), r.u32(), r.u8(), fields.u32_list(r))


def read_texture(r: Reader) -> Texture:
    id, category, width, height, format, size = r.unpack(TEXTURE_HEAD)
    return Texture(id, category, width, height, format, r.take(size), r.u32() if format in PALETTED else 0)


def read_palette(r: Reader) -> Palette:
    return Palette(r.u32(), r.take(4 * r.u32()))


def read_palette_set(r: Reader) -> PaletteSet:
    return PaletteSet(r.u32(), fields.u32_list(r))
