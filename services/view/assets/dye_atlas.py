"""Dyed images, whose palette the server changes. Each is stored once, and the shader applies the palette.

One texture holds each image's palette indices, and another a row of colours for each dye in use.
"""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, Final

import numpy as np
from PIL import Image
from vispy import gloo

from services.view.array_math import Array
from services.view.assets.atlas_packing import AtlasPacker, Size, Tile
from services.view.assets.texture_decoding import PALETTE_SIZE
from services.view.gpu import Gpu

PALETTE_ROWS: Final = 2048  # four for each of the 500 objects that can be drawn


class DyeAtlas:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        width, height = (min(side, gpu.largest_texture) for side in (4096, 2048 if gpu.software else 4096))
        self._size = width, height
        self._blend_levels = not gpu.software  # as `Gpu.mipmapped_texture` chooses
        self.packer = AtlasPacker(self._size, _with_mipmaps)
        self._rows: weakref.WeakValueDictionary[Hashable, Tile] = weakref.WeakValueDictionary()
        self.free_rows = list(range(PALETTE_ROWS))
        self.uniforms: dict[str, Any] = {}  # empty until the first dye, so a world without any pays nothing

    def image(self, name: Hashable, read: Callable[[], Array]) -> Tile | None:
        """The tile of the named index image, which `read` loads if need be. None if there is no room."""
        if tile := self.packer.find(name):
            return tile
        indices = read()
        packed = self.packer.add(name, (indices.shape[1], len(indices)))
        if packed:
            self._write("u_indices", packed.corner, index_mipmaps(indices, packed.size))
        return packed.tile if packed else None

    def palette(self, name: Hashable, mix: Callable[[], Array]) -> Tile | None:
        """A tile whose address is the palette's row, which `mix` fills if need be. None if none is free."""
        tile = self._rows.get(name)
        if tile is None and self.free_rows:
            colours = Image.fromarray(mix()[None]).convert("RGBa")
            row = self.free_rows.pop()
            self._write("u_palettes", (0, row), np.asarray(colours))
            tile = self._rows[name] = Tile(float(row))
            weakref.finalize(tile, self.free_rows.append, row)
        return tile

    def _write(self, uniform: str, corner: tuple[int, int], texels: Array) -> None:
        if not self.uniforms:
            width, height = self._size
            self.uniforms = {
                "u_indices": gloo.Texture2D(shape=(height, width, 4), internalformat="rgba8"),
                "u_palettes": gloo.Texture2D(shape=(PALETTE_ROWS, PALETTE_SIZE, 4), internalformat="rgba8"),
                "u_dye_texels": (1 / width, 1 / height, 1 / PALETTE_SIZE, 1 / PALETTE_ROWS),
                "u_blend_levels": float(self._blend_levels),
            }
        self.uniforms[uniform].set_data(texels, offset=corner[::-1])
        self._gpu.upload(self.uniforms[uniform])


def index_mipmaps(indices: Array, size: Size) -> Array:
    """The image at that size, and to its right its mipmaps one below another, as dyes.frag reads them."""
    width, height = size
    whole = [
        max(1 << (side - 1).bit_length(), least)
        for side, least in zip(indices.shape, size[::-1], strict=True)
    ]
    rows, columns = (
        (np.arange(to) * 2 + 1) * side // (2 * to) for side, to in zip(indices.shape, whole, strict=True)
    )
    source = indices[rows[:, None], columns]
    sheet = np.zeros((*_with_mipmaps(width, height)[::-1], 4), np.uint8)
    sheet[:, :width] = _reduced(source, width, height)
    for level in range(1, min(size).bit_length()):
        across, down = width >> level, height >> level
        top = height - 2 * down
        sheet[top : top + down, width : width + across] = _reduced(source, across, down)
    return sheet


def _reduced(indices: Array, width: int, height: int) -> Array:
    """Indices cannot be averaged, so a texel names two of those that it covers, and the second's share.

    Palettes run in ramps of one hue, so the middle index below the mean and the middle one above it give
    nearly the average colour under any dye. The bytes: both low bytes, both high nibbles, and the share.
    """
    blocks = indices.reshape(height, len(indices) // height, width, -1).swapaxes(1, 2)
    covered = np.sort(blocks.reshape(height, width, -1))
    count = covered.shape[2]
    above = np.count_nonzero(covered > covered.mean(axis=2, keepdims=True), axis=2)
    middles = np.dstack([(count - above) // 2, count - 1 - above // 2])
    first, second = np.moveaxis(np.take_along_axis(covered, middles, axis=2).astype(np.uint16), 2, 0)
    share = (above * 255 + count // 2) // count
    return np.dstack([first & 255, second & 255, first >> 8 | second >> 8 << 4, share]).astype(np.uint8)


def _with_mipmaps(width: int, height: int) -> Size:
    return width + width // 2, height
