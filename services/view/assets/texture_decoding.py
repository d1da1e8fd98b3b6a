"""Decodes the DATs' pixel formats and palettes into RGBA arrays, top row first."""

import io
from collections.abc import Iterable
from typing import Final

import numpy as np
from PIL import Image

from common.binary import Malformed
from common.dat.surfaces import PALETTED, Palette, PixelFormat, Texture
from services.view.array_math import Array

MAX_SIDE: Final = 4096
PALETTE_SIZE: Final = 2048

_PALETTE_UNIT: Final = 8  # colours
_CLEAR_INDICES: Final = 8  # on a clip map, palette indices below this are holes
_SOLID_ALPHA: Final = 100  # and so is any alpha below this
_SOLID_DXT_ALPHA: Final = 200
_DXT: Final[dict[int, int]] = {PixelFormat.DXT1: 1, PixelFormat.DXT3: 2, PixelFormat.DXT5: 3}
_RAW: Final[dict[int, tuple[str, str]]] = {  # Pillow's names for the image, and for the bytes
    PixelFormat.R8G8B8: ("RGB", "BGR"),
    PixelFormat.A8R8G8B8: ("RGBA", "BGRA"),
    PixelFormat.R5G6B5: ("RGB", "BGR;16"),
    PixelFormat.A8: ("L", "L"),
    PixelFormat.LSCAPE_R8G8B8: ("RGB", "RGB"),
    PixelFormat.LSCAPE_ALPHA: ("L", "L"),
}


def colours_of(palette: Palette) -> Array:
    return np.frombuffer(palette.bgra, np.uint8).reshape(-1, 4)[:, [2, 1, 0, 3]]


def recoloured(base: Palette, changes: Iterable[tuple[Palette, int, int]]) -> Array:
    """The base with stretches taken from other palettes. Offsets and lengths are as the server sends them."""
    colours = colours_of(base)
    for palette, offset, length in changes:
        source = colours_of(palette)
        start = offset * _PALETTE_UNIT
        end = min(start + (length * _PALETTE_UNIT or PALETTE_SIZE), len(source), len(colours))
        colours[start:end] = source[start:end]
    return colours


def decode(texture: Texture, colours: Array | None = None) -> Array:
    """`colours` is the palette of a texture that needs one. Raises Malformed."""
    try:
        if texture.format == PixelFormat.JPEG:
            with Image.open(io.BytesIO(texture.data), formats=["JPEG"]) as image:
                _check_size(*image.size)
                return np.array(image.convert("RGBA"))
        _check_size(texture.width, texture.height)
        return _decode_sized(texture, colours)
    except (ValueError, OSError, Image.DecompressionBombError) as error:
        raise Malformed(str(error)) from None


def decode_clip_map(texture: Texture, colours: Array | None) -> Array:
    """Decodes an alpha-tested texture, with alpha 0 in its holes."""
    rgba = decode(texture, None if colours is None else with_holes(colours))
    rgba[rgba[..., 3] < (_SOLID_DXT_ALPHA if texture.format in _DXT else _SOLID_ALPHA), 3] = 0
    return rgba


def with_holes(colours: Array) -> Array:
    """A copy of a palette with alpha 0 for the colours that are holes in a clip map."""
    holed = colours.copy()
    holed[:_CLEAR_INDICES, 3] = holed[colours[:, 3] < _SOLID_ALPHA, 3] = 0
    return holed


def indices_of(texture: Texture, colours: int = PALETTE_SIZE) -> Array:
    """The palette indices of a paletted texture, which must be below `colours`. Raises Malformed."""
    _check_size(texture.width, texture.height)
    try:
        indices = _grid(texture, "<u2" if texture.format == PixelFormat.INDEX16 else "u1")
    except ValueError as error:
        raise Malformed(str(error)) from None
    if indices.max() >= colours:
        raise Malformed(f"it names colour {indices.max()} of {colours}")
    return indices


def _decode_sized(texture: Texture, colours: Array | None) -> Array:
    size = texture.width, texture.height
    if texture.format in PALETTED:
        if colours is None:
            raise Malformed("its palette is missing")
        return np.asarray(colours[indices_of(texture, len(colours))])
    if texture.format == PixelFormat.A4R4G4B4:
        nibbles = _grid(texture, "<u2")[..., None] >> np.array([8, 4, 0, 12], np.uint16) & 15
        return np.asarray(nibbles * 17, np.uint8)
    if texture.format in _DXT:
        return np.array(Image.frombytes("RGBA", size, texture.data, "bcn", _DXT[texture.format]))
    if texture.format in _RAW:
        mode, layout = _RAW[texture.format]
        return np.array(Image.frombytes(mode, size, texture.data, "raw", layout).convert("RGBA"))
    raise Malformed(f"the pixel format {texture.format} is unknown")


def _grid(texture: Texture, dtype: str) -> Array:
    return np.frombuffer(texture.data, dtype, texture.width * texture.height).reshape(texture.height, -1)


def _check_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise Malformed(f"it is {width} × {height} pixels, and the limit is {MAX_SIDE} a side")
