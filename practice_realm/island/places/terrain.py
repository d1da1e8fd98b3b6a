"""The island's heights, ground cover and roads.

Coordinates are metres from the south-west corner of the village's landblock.
"""

import math
from itertools import pairwise
from typing import Final

import numpy as np

from common.dat.cells import Landblock
from common.position import BLOCK_SIZE, CELL_SIZE, Position, block_corner
from common.world.terrain import Terrain
from practice_realm.island import layout
from practice_realm.island.modelling.textures import ScalarField, noise, ramp
from practice_realm.island.places.plants import Vegetation
from practice_realm.island.places.region import HEIGHT_STEP, HEIGHTS, GroundType

REACH: Final = 10  # landblocks from the village to the edge of the sea

_SIZE: Final = 8 * (2 * REACH + 1) + 1  # vertices each way
_MIDDLE: Final = (96.0, 130.0)
_RADIUS: Final = 585.0
_POND: Final = (-72.0, 60.0)
_HILLS: Final = ((150, 360, 25, 125), (-190, 420, 86, 112), (400, 250, 38, 120), (-230, -90, 16, 110))
_WOODS: Final = ((-20, 230, 120), (250, 190, 95), (-170, -90, 130), (330, -110, 100), (20, 470, 130))
_ROADS: Final = (  # from vertex to vertex, straight or diagonally
    (
        (3, -15),
        (3, -11),
        (1, -9),
        (1, -5),
        (3, -3),
        (3, 0),
        (4, 1),
        (4, 8),
        (5, 9),
        (5, 12),
        (6, 13),
        (6, 14),
    ),
    ((4, 3), (0, 3)),
)
_LEVELLED: Final = (layout.DRUDGE_CAMP, layout.POND_SHORE, layout.HILLTOP, layout.BEACH)


def island_xy(position: Position) -> tuple[float, float]:
    (west, south), (x, y, _) = block_corner(layout.VILLAGE), position.world
    return x - west, y - south


class IslandTerrain:
    """Every vertex of the island and its sea, in arrays by column and then row."""

    def __init__(self) -> None:
        steps = (np.arange(_SIZE) - 8 * REACH) * CELL_SIZE
        self._x, self._y = np.meshgrid(steps, steps, indexing="ij")
        inland = self._inland()
        heights = self._heights(inland)
        ground, vegetation = self._cover(inland, heights)
        self._indices = np.clip(np.rint((heights - layout.SEA_LEVEL) / HEIGHT_STEP) + 1, 1, 255).astype(
            np.uint8
        )
        self._words = self._roads() | ground << 2 | vegetation << 11
        self._terrains: dict[int, Terrain] = {}

    def landblock(self, id: int, has_info: bool = False) -> Landblock:
        i = 8 * ((id >> 8) - (layout.VILLAGE >> 8) + REACH)
        j = 8 * ((id & 0xFF) - (layout.VILLAGE & 0xFF) + REACH)
        words, heights = self._words[i : i + 9, j : j + 9], self._indices[i : i + 9, j : j + 9]
        return Landblock(id << 16 | 0xFFFF, has_info, tuple(words.ravel().tolist()), heights.tobytes())

    def ground(self, x: float, y: float) -> tuple[Terrain, float, float]:
        """The terrain at a place, and the place within that landblock."""
        (east, x), (north, y) = divmod(x, BLOCK_SIZE), divmod(y, BLOCK_SIZE)
        id = layout.VILLAGE + (int(east) << 8) + int(north)
        if id not in self._terrains:
            self._terrains[id] = Terrain(id, self.landblock(id), HEIGHTS)
        return self._terrains[id], x, y

    def _from(self, x: float, y: float) -> ScalarField:
        distance: ScalarField = np.hypot(self._x - x, self._y - y)
        return distance

    def _from_village(self) -> ScalarField:
        """The distance to the village's level ground, which includes the spawn's cell."""
        distance: ScalarField = np.minimum(
            np.hypot(np.maximum(abs(self._x - 96) - 48, 0), np.maximum(abs(self._y - 72) - 48, 0)),
            np.maximum(self._from(84, 12) - 17, 0),
        )
        return distance

    def _inland(self) -> ScalarField:
        """Metres from the coast; negative at sea."""
        wavy = _RADIUS + 190 * (noise(_SIZE, 12, 12, 70) - 0.5) - self._from(*_MIDDLE)
        x, y = island_xy(layout.BEACH)
        by_the_beach = ramp(self._from(x, y), 260, 70)
        inland: ScalarField = wavy + by_the_beach * (self._y - y + 36 - wavy)
        return inland

    def _heights(self, inland: ScalarField) -> ScalarField:
        rolling = 22 + 17 * (noise(_SIZE, 24, 24, 71) - 0.5)
        crags = 0.85 + 0.3 * noise(_SIZE, 42, 42, 72, 2)
        hills = sum(rise * np.exp(-((self._from(x, y) / width) ** 2)) for x, y, rise, width in _HILLS)
        heights: ScalarField = (
            layout.SEA_LEVEL + rolling * ramp(inland, 0, 270) + hills * crags * ramp(inland, 0, 150)
        )
        heights += (layout.VILLAGE_LEVEL - heights) * ramp(self._from_village(), 62, 0)
        heights += (math.floor(layout.POND_SHORE.z) - heights) * ramp(self._from(*_POND), 125, 70)
        for place in _LEVELLED:
            level = ramp(self._from(*island_xy(place)), 75, 18) * (inland > 0)
            heights += (math.floor(place.z) - heights) * level
        heights[self._from_village() == 0] = layout.VILLAGE_LEVEL
        return heights

    def _cover(self, inland: ScalarField, heights: ScalarField) -> tuple[ScalarField, ScalarField]:
        slope = np.hypot(*np.gradient(heights, CELL_SIZE))
        patches = noise(_SIZE, 42, 42, 73, 2)
        woods = np.min([self._from(x, y) / radius for x, y, radius in _WOODS], axis=0) + 0.7 * patches < 1.3
        wild = np.min([self._from(*island_xy(place)) for place in _LEVELLED], axis=0) > 20
        wild &= (self._from_village() > 0) & (self._from(*island_xy(layout.SPAWN)) > 50)
        covers = [  # the first that applies
            (inland < -70, GroundType.DEEP_SEA, Vegetation.NOTHING),
            (inland < 8, GroundType.SHALLOWS, Vegetation.NOTHING),
            (inland < 62, GroundType.SAND, Vegetation.NOTHING),
            (self._from(*_POND) < 46, GroundType.POND, Vegetation.NOTHING),
            (self._from(*island_xy(layout.DRUDGE_CAMP)) < 20, GroundType.DRY_GRASS, Vegetation.NOTHING),
            (self._from_village() == 0, GroundType.GRASS, Vegetation.NOTHING),
            (~wild, GroundType.GRASS, Vegetation.FLOWERS),
            (heights > 146, GroundType.SNOW, Vegetation.NOTHING),
            ((heights > 128) | (slope > 0.62), GroundType.ROCK, Vegetation.BOULDERS),
            (woods & (heights > 98), GroundType.FOREST_FLOOR, Vegetation.PINES),
            (woods, GroundType.FOREST_FLOOR, Vegetation.BROADLEAF),
            (patches > 0.62, GroundType.DRY_GRASS, Vegetation.MEADOW),
            (patches < 0.38, GroundType.LUSH_GRASS, Vegetation.MEADOW),
        ]
        where, grounds, vegetations = zip(*covers, strict=True)
        return np.select(where, grounds, GroundType.GRASS), np.select(where, vegetations, Vegetation.MEADOW)

    def _roads(self) -> ScalarField:
        roads = np.zeros((_SIZE, _SIZE), int)
        for start, end in (leg for road in _ROADS for leg in pairwise(road)):
            count = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
            columns, rows = np.rint(np.linspace(start, end, count)).astype(int).T + 8 * REACH
            roads[columns, rows] = 1
        return roads
