"""The ground of one landblock. Coordinates are relative to it; outdoor cell (i, j) is item 8i + j."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Final

from common.dat.cells import Landblock
from common.dat.fields import Plane
from common.geometry import Vec3
from common.position import CELL_SIZE

WATER_TYPES: Final = range(16, 21)
ROAD_HALF_WIDTH: Final = 5.0

_CORNER_STEPS: Final = (0, 9, 10, 1)  # from a cell's first vertex: SW, SE, NE, NW


class Water(IntEnum):
    NONE = 0
    PART = 1
    ALL = 2


def chance(n: int) -> float:
    """Maps a hash to a number in [0, 1), as the game does."""
    return (n & 0xFFFFFFFF) * 2.3283064e-10


def cut_sw_to_ne(world_i: int, world_j: int) -> bool:
    """Which diagonal splits the outdoor cell in that column and row of the whole map."""
    return chance(world_j * (0x0CCAC033 * world_i + 0x6C1AC587) - 0x421BE3BD * world_i - 0x519B8F25) >= 0.5


class Terrain:
    __slots__ = ("cell_water", "heights", "landblock", "planes", "sw_ne", "water", "words")

    def __init__(self, landblock: int, record: Landblock, height_table: Sequence[float]) -> None:
        self.landblock = landblock
        self.words = record.terrain
        self.heights = tuple([height_table[index] for index in record.heights])  # vertex (i, j) is 9i + j
        west, south = 8 * (self.landblock >> 8), 8 * (self.landblock & 0xFF)
        cells = [(i, j) for i in range(8) for j in range(8)]
        self.sw_ne = tuple([cut_sw_to_ne(west + i, south + j) for i, j in cells])
        # For each cell, the triangle along its south edge and then the one along its north edge.
        self.planes = tuple([self._planes_of(i, j) for i, j in cells])
        wet = [word >> 2 & 0x1F in WATER_TYPES for word in self.words]
        self.cell_water = tuple([_water([wet[9 * i + j + step] for step in _CORNER_STEPS]) for i, j in cells])
        self.water = _water(wet)

    def plane_at(self, x: float, y: float) -> Plane:
        """The triangle under a point. Beyond the landblock's edge, the nearest cell's carries on."""
        i, j = _cell_index(x), _cell_index(y)
        dx, dy = x - i * CELL_SIZE, y - j * CELL_SIZE
        return self.planes[8 * i + j][dy > dx if self.sw_ne[8 * i + j] else dx + dy > CELL_SIZE]

    def height_at(self, x: float, y: float) -> float:
        nx, ny, nz, d = self.plane_at(x, y)
        return -(nx * x + ny * y + d) / nz

    def water_depth(self, x: float, y: float) -> float:
        """How far a wader sinks below the ground, along its normal."""
        water = self.cell_water[8 * _cell_index(x) + _cell_index(y)]
        if water is Water.NONE:
            return 0.0
        if water is Water.ALL:
            return 0.9
        i, j = (min(max(int(value / CELL_SIZE + 0.5), 0), 8) for value in (x, y))
        return 0.45 if self.words[9 * i + j] >> 2 & 0x1F in WATER_TYPES else 0.1

    def corner_words(self, i: int, j: int) -> list[int]:
        """A cell's terrain words: south-west, south-east, north-east, north-west."""
        return [self.words[9 * i + j + step] for step in _CORNER_STEPS]

    def triangles(self, i: int, j: int) -> tuple[tuple[Vec3, Vec3, Vec3], tuple[Vec3, Vec3, Vec3]]:
        """A cell's two triangles, counter-clockwise from above, in the order of `planes`."""
        sw, se, ne, nw = (
            (a * CELL_SIZE, b * CELL_SIZE, self.heights[9 * a + b])
            for a, b in ((i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1))
        )
        return ((sw, se, ne), (sw, ne, nw)) if self.sw_ne[8 * i + j] else ((sw, se, nw), (ne, nw, se))

    def on_road(self, x: float, y: float) -> bool:
        i, j = _cell_index(x), _cell_index(y)
        road = [word & 3 != 0 for word in self.corner_words(i, j)]
        if not any(road) or all(road):
            return road[0]
        west, south = x - i * CELL_SIZE, y - j * CELL_SIZE
        to_edge = (south, CELL_SIZE - west, CELL_SIZE - south, west)  # edge k runs from corner k to k + 1
        gaps = [to_edge[k] for k in range(4) if road[k] and road[k - 3]]
        if gaps:
            return min(gaps) < ROAD_HALF_WIDTH
        corner = road.index(True)
        if sum(road) == 1:
            return to_edge[corner] + to_edge[corner - 1] < ROAD_HALF_WIDTH
        return abs(to_edge[corner] - to_edge[corner - 1]) < ROAD_HALF_WIDTH  # from the diagonal

    def _planes_of(self, i: int, j: int) -> tuple[Plane, Plane]:
        at, heights = 9 * i + j, self.heights
        sw, se, ne, nw = heights[at], heights[at + 9], heights[at + 10], heights[at + 1]
        x, y = i * CELL_SIZE, j * CELL_SIZE
        if self.sw_ne[8 * i + j]:
            return _slope(se - sw, ne - se, x, y, sw), _slope(ne - nw, nw - sw, x, y, sw)
        return _slope(se - sw, nw - sw, x, y, sw), _slope(ne - nw, ne - se, x, y + CELL_SIZE, nw)


def _slope(rise_east: float, rise_north: float, x: float, y: float, z: float) -> Plane:
    size = math.hypot(rise_east, rise_north, CELL_SIZE)
    nx, ny, nz = -rise_east / size, -rise_north / size, CELL_SIZE / size
    return (nx, ny, nz, -(nx * x + ny * y + nz * z))


def _cell_index(coordinate: float) -> int:
    index = int(coordinate / CELL_SIZE)
    return 0 if index < 0 else 7 if index > 7 else index


def _water(wet: Sequence[bool]) -> Water:
    return Water.ALL if all(wet) else Water.PART if any(wet) else Water.NONE
