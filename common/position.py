"""Places in the world: a cell id, and a frame within that cell's landblock.

A cell id is 0xXXYYCCCC: landblock column XX, row YY, cell CCCC. A landblock's own id is 0xXXYY.
Cells 1 to 64 are outdoors. From 0x100 up they are indoors, where x and y may lie outside the landblock.
"""

import math
from typing import Final

from msgspec import Struct

from common.geometry import IDENTITY, Quat, Vec3, bearing, heading_of, length

BLOCK_SIZE: Final = 192.0
CELL_SIZE: Final = 24.0
CELLS_PER_SIDE: Final = 8
LAST_BLOCK: Final = 0xFE  # in either direction
FIRST_INDOOR_CELL: Final = 0x100


def is_indoors(cell: int) -> bool:
    return cell & 0xFFFF >= FIRST_INDOOR_CELL


def block_corner(landblock: int) -> tuple[float, float]:
    """The world coordinates of a landblock's south-west corner."""
    return (landblock >> 8) * BLOCK_SIZE, (landblock & 0xFF) * BLOCK_SIZE


def blocks_apart(a: int, b: int) -> int:
    """The Chebyshev distance between two landblocks: 1 for neighbours, diagonal ones too."""
    return max(abs((a >> 8) - (b >> 8)), abs((a & 0xFF) - (b & 0xFF)))


def blocks_around(landblock: int, reach: int) -> list[int]:
    """The landblocks within `reach` of one, nearest first."""
    x, y = landblock >> 8, landblock & 0xFF
    square = [
        (i, j)
        for i in range(max(x - reach, 0), min(x + reach, LAST_BLOCK) + 1)
        for j in range(max(y - reach, 0), min(y + reach, LAST_BLOCK) + 1)
    ]
    square.sort(key=lambda block: (block[0] - x) ** 2 + (block[1] - y) ** 2)
    return [i << 8 | j for i, j in square]


def outdoor_cell(world_x: float, world_y: float) -> int:
    """The outdoor cell at these world coordinates, or the nearest one if they are off the map."""
    last = (LAST_BLOCK + 1) * CELLS_PER_SIDE - 1
    i, j = math.floor(world_x / CELL_SIZE), math.floor(world_y / CELL_SIZE)
    if not (0 <= i <= last and 0 <= j <= last):
        i, j = min(max(i, 0), last), min(max(j, 0), last)
    return (i >> 3) << 24 | (j >> 3) << 16 | ((i & 7) << 3 | j & 7) + 1


class Position(Struct, frozen=True, gc=False):
    cell: int
    x: float
    y: float
    z: float
    rotation: Quat = IDENTITY

    @staticmethod
    def outdoors(world_x: float, world_y: float, z: float, rotation: Quat = IDENTITY) -> "Position":
        return Position.in_cell(outdoor_cell(world_x, world_y), (world_x, world_y, z), rotation)

    @staticmethod
    def in_cell(cell: int, world: Vec3, rotation: Quat = IDENTITY) -> "Position":
        x, y, z = world
        return Position(
            cell, x - (cell >> 24) * BLOCK_SIZE, y - (cell >> 16 & 0xFF) * BLOCK_SIZE, z, rotation
        )

    @property
    def landblock(self) -> int:
        return self.cell >> 16

    @property
    def indoors(self) -> bool:
        return is_indoors(self.cell)

    @property
    def origin(self) -> Vec3:
        """Relative to the landblock."""
        return (self.x, self.y, self.z)

    @property
    def world(self) -> Vec3:
        """Relative to the south-west corner of the map."""
        west, south = block_corner(self.cell >> 16)
        return (west + self.x, south + self.y, self.z)

    @property
    def heading(self) -> float:
        return heading_of(self.rotation)

    @property
    def finite(self) -> bool:
        return math.isfinite(self.x + self.y + self.z + sum(self.rotation))

    def offset_to(self, other: "Position") -> Vec3:
        east = (other.cell >> 24) - (self.cell >> 24)
        north = (other.cell >> 16 & 0xFF) - (self.cell >> 16 & 0xFF)
        return (other.x - self.x + east * BLOCK_SIZE, other.y - self.y + north * BLOCK_SIZE, other.z - self.z)

    def distance_to(self, other: "Position") -> float:
        return length(self.offset_to(other))

    def bearing_to(self, other: "Position") -> float:
        dx, dy, _ = self.offset_to(other)
        return bearing(dx, dy)
