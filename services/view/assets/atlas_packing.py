"""Allocates space for images in a texture atlas. An image is freed when its Tile is garbage collected."""

import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

GRID: Final = 32  # images start on multiples of this
LARGEST_SIDE: Final = 512
LEAST_SIDE: Final = 32  # to which an image is shrunk
# The fuller the texture, the smaller new images are made, so that there is room for many more.
_SIDES: Final = ((0.6, LARGEST_SIDE), (0.7, 128), (0.8, 64))

Size = tuple[int, int]  # width and height


@dataclass(frozen=True, eq=False)
class Tile:
    """A handle on an image in an atlas."""

    address: float  # three bytes: grid column, grid row, and the powers of two of its width and height


class Allocation(NamedTuple):
    tile: Tile
    corner: tuple[int, int]  # in texels
    size: Size  # the powers of two to which the image must be resized


def pack_bytes(first: int, second: int, third: int) -> float:
    """Three bytes fit a 32-bit float exactly, and gloo's attributes are all floats."""
    return float(first | second << 8 | third << 16)


class AtlasPacker:
    def __init__(self, size: Size, room_for: Callable[[int, int], Size]) -> None:
        """`room_for` gives the texels that an image of some width and height takes up."""
        self._taken = np.zeros((size[1] // GRID, size[0] // GRID), bool)
        self._room_for = room_for
        self._tiles: weakref.WeakValueDictionary[Hashable, Tile] = weakref.WeakValueDictionary()
        self._shrunk_to: weakref.WeakKeyDictionary[Tile, int] = weakref.WeakKeyDictionary()

    @property
    def fullness(self) -> float:
        return np.count_nonzero(self._taken) / self._taken.size

    def find(self, name: Hashable) -> Tile | None:
        """The tile of that name. None also if it was shrunk and there is now room for a larger copy."""
        tile = self._tiles.get(name)
        if tile and tile in self._shrunk_to and self._shrunk_to[tile] < self._largest_side():
            return None
        return tile

    def add(self, name: Hashable, size: Size) -> Allocation | None:
        """Room for an image of that size, or for a smaller copy of it. None if there is no room at all."""
        largest = self._largest_side()
        width, height = (min(1 << (side - 1).bit_length(), largest) for side in size)
        while (room := self._find_room(width, height)) is None:
            if max(width, height) <= LEAST_SIDE:
                return None
            width, height = max(width // 2, 1), max(height // 2, 1)
        rows, columns = room
        self._taken[room] = True
        powers = width.bit_length() - 1 | height.bit_length() - 1 << 4
        tile = self._tiles[name] = Tile(pack_bytes(columns.start, rows.start, powers))
        weakref.finalize(tile, self._taken.__setitem__, room, False)
        if max(size) > largest:
            self._shrunk_to[tile] = largest
        return Allocation(tile, (columns.start * GRID, rows.start * GRID), (width, height))

    def substitute(self, name: Hashable, tile: Tile) -> Tile:
        """Have `find` give a tile that takes no room, until there is room for the image itself."""
        self._tiles[name], self._shrunk_to[tile] = tile, LEAST_SIDE
        return tile

    def _largest_side(self) -> int:
        fullness = self.fullness
        return next((side for up_to, side in _SIDES if fullness < up_to), LEAST_SIDE)

    def _find_room(self, width: int, height: int) -> tuple[slice, slice] | None:
        across, down = (-(-side // GRID) for side in self._room_for(width, height))
        sums = np.pad(self._taken.cumsum(0, np.int32).cumsum(1), ((1, 0), (1, 0)))
        taken = sums[down:, across:] - sums[:-down, across:] - sums[down:, :-across] + sums[:-down, :-across]
        if not taken.size or taken.min():
            return None
        row, column = divmod(int(taken.argmin()), taken.shape[1])
        return slice(row, row + down), slice(column, column + across)
