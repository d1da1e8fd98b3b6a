"""The lie of the land. Places are metres from the south-west corner of the village's landblock."""

import math
from itertools import pairwise
from typing import Final

import numpy as np

from common.dat.cells import Landblock
from common.position import BLOCK_SIZE, CELL_SIZE, Position, block_corner
from common.world.terrain import Terrain
from practice_realm.island import layout
from practice_realm.island.craft.paint import Field, noise, ramp
from practice_realm.island.places.climate import HEIGHT_STEP, HEIGHTS, Ground
from practice_realm.island.places.plants import Growth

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


class Land:
    """Every vertex of the island and its sea, in arrays by column and then row."""

    def __init__(self) -> None:
        steps = (np.arange(_SIZE) - 8 * REACH) * CELL_SIZE
        self._x, self._y = np.meshgrid(steps, steps, indexing="ij")
        inland = self._inland()
        heights = self._heights(inland)
        ground, growth = self._cover(inland, heights)
        self._indices = np.clip(np.rint((heights - layout.SEA_LEVEL) / HEIGHT_STEP) + 1, 1, 255).astype(
            np.uint8
        )
        self._words = self._roads() | ground << 2 | growth << 11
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

    def _from(self, x: float, y: float) -> Field:
        distance: Field = np.hypot(self._x - x, self._y - y)
        return distance

    def _from_village(self) -> Field:
        """The distance to its level ground, which takes in the spawn's cell."""
        distance: Field = np.minimum(
            np.hypot(np.maximum(abs(self._x - 96) - 48, 0), np.maximum(abs(self._y - 72) - 48, 0)),
            np.maximum(self._from(84, 12) - 17, 0),
        )
        return distance

    def _inland(self) -> Field:
        """Metres from the coast; negative at sea."""
        wavy = _RADIUS + 190 * (noise(_SIZE, 12, 12, 70) - 0.5) - self._from(*_MIDDLE)
        x, y = island_xy(layout.BEACH)
        by_the_beach = ramp(self._from(x, y), 260, 70)
        inland: Field = wavy + by_the_beach * (self._y - y + 36 - wavy)
        return inland

    def _heights(self, inland: Field) -> Field:
        rolling = 22 + 17 * (noise(_SIZE, 24, 24, 71) - 0.5)
        crags = 0.85 + 0.3 * noise(_SIZE, 42, 42, 72, 2)
        hills = sum(rise * np.exp(-((self._from(x, y) / width) ** 2)) for x, y, rise, width in _HILLS)
        heights: Field = (
            layout.SEA_LEVEL + rolling * ramp(inland, 0, 270) + hills * crags * ramp(inland, 0, 150)
        )
        heights += (layout.VILLAGE_LEVEL - heights) * ramp(self._from_village(), 62, 0)
        heights += (math.floor(layout.POND_SHORE.z) - heights) * ramp(self._from(*_POND), 125, 70)
        for place in _LEVELLED:
            level = ramp(self._from(*island_xy(place)), 75, 18) * (inland > 0)
            heights += (math.floor(place.z) - heights) * level
        heights[self._from_village() == 0] = layout.VILLAGE_LEVEL
        return heights

    def _cover(self, inland: Field, heights: Field) -> tuple[Field, Field]:
        slope = np.hypot(*np.gradient(heights, CELL_SIZE))
        patches = noise(_SIZE, 42, 42, 73, 2)
        woods = np.min([self._from(x, y) / radius for x, y, radius in _WOODS], axis=0) + 0.7 * patches < 1.3
        wild = np.min([self._from(*island_xy(place)) for place in _LEVELLED], axis=0) > 20
        wild &= (self._from_village() > 0) & (self._from(*island_xy(layout.SPAWN)) > 50)
        covers = [  # the first that applies
            (inland < -70, Ground.DEEP_SEA, Growth.NOTHING),
            (inland < 8, Ground.SHALLOWS, Growth.NOTHING),
            (inland < 62, Ground.SAND, Growth.NOTHING),
            (self._from(*_POND) < 46, Ground.POND, Growth.NOTHING),
            (self._from(*island_xy(layout.DRUDGE_CAMP)) < 20, Ground.DRY_GRASS, Growth.NOTHING),
            (self._from_village() == 0, Ground.GRASS, Growth.NOTHING),
            (~wild, Ground.GRASS, Growth.FLOWERS),
            (heights > 146, Ground.SNOW, Growth.NOTHING),
            ((heights > 128) | (slope > 0.62), Ground.ROCK, Growth.BOULDERS),
            (woods & (heights > 98), Ground.FOREST_FLOOR, Growth.PINES),
            (woods, Ground.FOREST_FLOOR, Growth.BROADLEAF),
            (patches > 0.62, Ground.DRY_GRASS, Growth.MEADOW),
            (patches < 0.38, Ground.LUSH_GRASS, Growth.MEADOW),
        ]
        where, grounds, growths = zip(*covers, strict=True)
        return np.select(where, grounds, Ground.GRASS), np.select(where, growths, Growth.MEADOW)

    def _roads(self) -> Field:
        roads = np.zeros((_SIZE, _SIZE), int)
        for start, end in (leg for road in _ROADS for leg in pairwise(road)):
            count = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
            columns, rows = np.rint(np.linspace(start, end, count)).astype(int).T + 8 * REACH
            roads[columns, rows] = 1
        return roads
