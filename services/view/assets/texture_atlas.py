"""The texture atlas. It holds every undyed image, so a whole landblock or crowd is one draw call."""

import logging
from collections.abc import Callable, Hashable
from typing import Final

import numpy as np
from PIL import Image

from services.view.array_math import Array
from services.view.assets.atlas_packing import GRID, AtlasPacker, Size, Tile, pack_bytes
from services.view.gpu import Gpu

log = logging.getLogger(__name__)

MIP_LEVELS: Final = 5
GUTTER: Final = 1 << MIP_LEVELS - 1  # round each tile, so that even its last mipmap filters into no neighbour

_ONE_TEXEL: Final = 255  # in place of a tile's size: it is that column and row of the colour chart


class TextureAtlas:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        # A software renderer keeps its textures in our own memory.
        width, height = (min(side, gpu.largest_texture) for side in (4096, 4096 if gpu.software else 8192))
        self._texture = gpu.mipmapped_texture(width, height, MIP_LEVELS)
        self.uniforms = {"u_tiles": self._texture, "u_texel": (1 / width, 1 / height)}
        self.packer = AtlasPacker((width, height), _with_gutter)
        self._warned = False
        self._chart = self.get("chart", _colour_chart, repeat=False)  # first, as the shader expects
        self.white = _plain(np.full(4, 255))

    def get(self, name: Hashable, load: Callable[[], Array], repeat: bool) -> Tile:
        """The tile of the named image, which `load` gives if need be. It is shrunk if room is short."""
        return self.packer.find((name, repeat)) or self._add((name, repeat), load(), repeat)

    def average(self, rgba: Array) -> Tile:
        """A tile of the image's average colour, which needs no room. It is for when the atlas is full."""
        if not self._warned:
            self._warned = True
            log.warning("There is no room for more textures, so some are one colour. Lower draw_distance.")
        texels = rgba.reshape(-1, 4)
        colour = np.average(texels[:, :3], axis=0, weights=texels[:, 3] + 1e-6)
        return _plain(np.append(colour, texels[:, 3].mean()))

    def _add(self, name: Hashable, rgba: Array, repeat: bool) -> Tile:
        image = Image.fromarray(rgba).convert("RGBa")
        packed = self.packer.add(name, image.size)
        if packed is None:
            return self.packer.substitute(name, self.average(rgba))
        pixels = np.asarray(image.resize(packed.size, Image.Resampling.BILINEAR))
        padding = [(GUTTER, GUTTER + -side % GRID) for side in reversed(packed.size)]
        padded = np.pad(pixels, [*padding, (0, 0)], "wrap" if repeat else "edge")
        self._gpu.write_mipmaps(self._texture, *packed.corner, padded, MIP_LEVELS)
        return packed.tile


def _with_gutter(width: int, height: int) -> Size:
    return width + 2 * GUTTER, height + 2 * GUTTER


def _colour_chart() -> Array:
    """Every colour of four bits a channel: red and green go by the column, blue and alpha by the row."""
    rows, columns = np.indices((256, 256), np.uint8)
    return np.dstack([columns >> 4, columns & 15, rows >> 4, rows & 15]) * np.uint8(17)


def _plain(rgba: Array) -> Tile:
    red, green, blue, alpha = np.rint(rgba / 17).astype(int).tolist()
    return Tile(pack_bytes(red << 4 | green, blue << 4 | alpha, _ONE_TEXEL))
