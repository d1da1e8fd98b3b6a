"""One large texture that holds every image in use, so that a whole landblock or crowd is one draw call.

A tile keeps its room for as long as something refers to it.
"""

import logging
import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Final

import numpy as np
from PIL import Image

from services.view.arrays import Array
from services.view.gpu import Gpu

log = logging.getLogger(__name__)

LARGEST_TILE: Final = 512
MIP_LEVELS: Final = 5
GUTTER: Final = 1 << MIP_LEVELS - 1  # round each tile, so that even its last mipmap filters into no neighbour
GRID: Final = 2 * GUTTER  # tiles start on multiples of this


@dataclass(frozen=True, eq=False)
class Tile:
    place: float  # three bytes: grid column, grid row, and the powers of two of its width and height


def pack_bytes(first: int, second: int, third: int) -> float:
    """Three bytes fit a 32-bit float exactly, and gloo's attributes are all floats."""
    return float(first | second << 8 | third << 16)


class Tiles:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        # A software renderer keeps its textures in our own memory.
        width, height = (min(side, gpu.largest_texture) for side in (4096, 4096 if gpu.software else 8192))
        self._texture = gpu.mipmapped_texture(width, height, MIP_LEVELS)
        self.uniforms = {"u_tiles": self._texture, "u_texel": (1 / width, 1 / height)}
        self._taken = np.zeros((height // GRID, width // GRID), bool)
        self._tiles: weakref.WeakValueDictionary[Hashable, Tile] = weakref.WeakValueDictionary()
        self._warned = False
        self.white = self.get("white", lambda: np.full((1, 1, 4), 255, np.uint8), repeat=True)

    def get(self, name: Hashable, paint: Callable[[], Array], repeat: bool) -> Tile:
        """The image of that name, which `paint` gives if it is not here. It shrinks if room is short."""
        tile = self._tiles.get((name, repeat))
        if tile is None:
            tile = self._tiles[name, repeat] = self._add(Image.fromarray(paint()).convert("RGBa"), repeat)
        return tile

    def _add(self, image: Image.Image, repeat: bool) -> Tile:
        largest = LARGEST_TILE if self._taken.mean() < 0.6 else LARGEST_TILE // 4  # leave room for the rest
        width, height = (min(1 << (side - 1).bit_length(), largest) for side in image.size)
        while (room := self._find_room(width, height)) is None:
            if max(width, height) <= GRID:
                return self._no_room()
            width, height = max(width // 2, 1), max(height // 2, 1)
        rows, columns = room
        pixels = np.asarray(image.resize((width, height), Image.Resampling.BILINEAR))
        padding = [
            (GUTTER, (span.stop - span.start) * GRID - GUTTER - side)
            for span, side in ((rows, height), (columns, width))
        ]
        padded = np.pad(pixels, [*padding, (0, 0)], "wrap" if repeat else "edge")
        self._gpu.write_mipmaps(self._texture, columns.start * GRID, rows.start * GRID, padded, MIP_LEVELS)
        self._taken[room] = True
        tile = Tile(
            pack_bytes(columns.start, rows.start, width.bit_length() - 1 | height.bit_length() - 1 << 4)
        )
        weakref.finalize(tile, self._taken.__setitem__, room, False)
        return tile

    def _find_room(self, width: int, height: int) -> tuple[slice, slice] | None:
        across, down = (-(-(side + 2 * GUTTER) // GRID) for side in (width, height))
        sums = np.pad(self._taken.cumsum(0, np.int32).cumsum(1), ((1, 0), (1, 0)))
        taken = sums[down:, across:] - sums[:-down, across:] - sums[down:, :-across] + sums[:-down, :-across]
        if not taken.size or taken.min():
            return None
        row, column = divmod(int(taken.argmin()), taken.shape[1])
        return slice(row, row + down), slice(column, column + across)

    def _no_room(self) -> Tile:
        if not self._warned:
            self._warned = True
            log.warning("There is no room for more textures, so some are left blank. Lower draw_distance.")
        return self.white
