"""The island's Region record: its ground types and how they blend, its heights, sky and calendar."""

import math
import random
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import Final

import numpy as np

from common.dat import region
from common.dat.region import Calendar, DayGroup, Grid, Mask, Region, SceneGroup, Sky, SkyTime
from common.position import CELL_SIZE
from practice_realm.island.layout import SEA_LEVEL
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.textures import (
    Picture,
    ScalarField,
    TextureCanvas,
    coordinates,
    noise,
    ramp,
    shades,
    spot,
)
from practice_realm.island.places.plants import Vegetation

HEIGHT_STEP: Final = 0.5
HEIGHTS: Final = (0.0, *(SEA_LEVEL + HEIGHT_STEP * step for step in range(255)))  # 0 is for the dungeon

_ROAD_HALF_WIDTH: Final = 3.0 / CELL_SIZE


class GroundType(IntEnum):
    """Terrain types, numbered as in retail, where 16 to 20 are water."""

    ROCK = 0
    GRASS = 1
    LUSH_GRASS = 3
    DRY_GRASS = 9
    SAND = 10
    SNOW = 15
    POND = 17
    SHALLOWS = 18
    DEEP_SEA = 20
    FOREST_FLOOR = 21


def _mottled(seed: int, *colours: int) -> Picture:
    return shades(0.55 * noise(256, 5, 5, seed, 4) + 0.45 * noise(256, 48, 48, seed + 1, 2), *colours)


def _turf(seed: int, *colours: int) -> Picture:
    rng, canvas = random.Random(seed), TextureCanvas(256, _mottled(seed, *colours), wraps=True)
    for _ in range(2600):
        angle = rng.uniform(0, math.tau)
        dx, dy = 0.028 * math.cos(angle), 0.028 * math.sin(angle)
        canvas.leaf(*spot(rng), dx, dy, 0.16, colours[1], rng.uniform(0.84, 1.2))
    return canvas.picture()


def _stony(seed: int, count: int, *colours: int) -> Picture:
    rng, canvas = random.Random(seed), TextureCanvas(256, _mottled(seed, *colours), wraps=True)
    for _ in range(count):
        (x, y), wide = spot(rng), rng.uniform(0.003, 0.011)
        canvas.oval(x + 0.002, y + 0.003, wide, 0.8 * wide, colours[0], 0.9)
        canvas.oval(x, y, wide, 0.8 * wide, colours[-1], rng.uniform(0.85, 1.08))
    return canvas.picture()


def _water(dark: int, light: int) -> Picture:
    return shades(noise(128, 5, 8, 40), dark, light)


# Each type's picture, and how often it repeats across a cell of 24 m.
_TEXTURES: Final[dict[int, tuple[Callable[[], Picture], int]]] = {
    GroundType.ROCK: (partial(_mottled, 41, 0x5E5C5A, 0x8C8880, 0xB2ACA0), 2),
    GroundType.GRASS: (partial(_turf, 43, 0x567C36, 0x6C9442, 0x8AA850), 5),
    GroundType.LUSH_GRASS: (partial(_turf, 45, 0x467034, 0x5A863E, 0x729A4A), 5),
    GroundType.DRY_GRASS: (partial(_turf, 49, 0x6C8C38, 0x86A444, 0xA6B458), 5),
    GroundType.SAND: (partial(_mottled, 51, 0xCDB680, 0xE2CF9C, 0xF0E2B6), 4),
    GroundType.SNOW: (partial(_mottled, 53, 0xD2DCE8, 0xF0F4F8, 0xFFFFFF), 2),
    GroundType.POND: (partial(_water, 0x2A6A80, 0x3C8896), 2),
    GroundType.SHALLOWS: (partial(_water, 0x2E96AA, 0x4CB6BC), 1),
    GroundType.DEEP_SEA: (partial(_water, 0x1A5A8C, 0x2674A2), 1),
    GroundType.FOREST_FLOOR: (partial(_turf, 55, 0x3A5C28, 0x4C7230, 0x667A38), 5),
    region.ROAD: (partial(_stony, 57, 420, 0x9C8258, 0xB89E72, 0xD0BC94), 5),
}


def _mask(distance: ScalarField, reach: float, softness: float, raggedness: float, seed: int) -> ScalarField:
    """A blending mask that is black within `reach`. Its rim is ragged, except at the cell's edges."""
    x, y = coordinates(128)
    inside = ramp(np.minimum(np.minimum(x, 1 - x), np.minimum(y, 1 - y)), 0.0, 0.12)
    wander = raggedness * inside * (noise(128, 6, 6, seed, 4) - 0.5)
    return ramp(distance + wander, reach - softness, reach + softness)


def _sky() -> Sky:
    """It is always a fine day: the light only warms a little towards either end of it."""

    def moment(begin: float, heading: float, pitch: float, sun: int) -> SkyTime:
        return SkyTime(begin, 0.85, heading, pitch, sun, 0.5, 0xFFE4EAFF, 120.0, 1900.0, 0xFFC6DEF2, 1, ())

    times = (
        moment(0.0, 130, 38, 0xFFFFEECC),
        moment(0.5, 200, 46, 0xFFFFF4DC),
        moment(0.8, 235, 38, 0xFFFFEAC4),
    )
    return Sky(1.0, 15.0, (DayGroup(100.0, "Fine", (), times),))


def make_region(catalog: AssetCatalog, scene_groups: tuple[SceneGroup, ...]) -> None:
    x, y = coordinates(128)  # from the north-west corner, which is bit 8

    def mask(corners: int, field: ScalarField) -> Mask:
        return Mask(corners, catalog.image(field))

    def road(corners: int, distance: ScalarField) -> Mask:
        return mask(corners, _mask(distance, _ROAD_HALF_WIDTH, 0.022, 0.05, 60))

    blotches = catalog.image(shades(noise(128, 5, 5, 61, 4), 0x686868, 0x989898), for_land=True)
    textures = tuple(
        region.TerrainTexture(kind, catalog.image(paint(), for_land=True), tiling, (100,) * 6, 5, blotches)
        for kind, (paint, tiling) in _TEXTURES.items()
    )
    names = {int(ground): ground.name.title().replace("_", "") for ground in GroundType}
    groups = (*Vegetation, *[Vegetation.NOTHING] * (32 - len(Vegetation)))
    catalog.add(
        Region(
            region.REGION_ID,
            number=1,
            version=region.REGION_VERSION,
            name="Practice Island",
            grid=Grid(255, 255, CELL_SIZE, 8, 1, 200.0, 1000.0, 5.0),
            heights=HEIGHTS,
            calendar=Calendar(
                0.0, 1, 7200.0, 360, "P.Y.", ((0.0, False, "Day"),), ("Today",), ((0, "Summer"),)
            ),
            sky=_sky(),
            sounds=(),
            scene_groups=scene_groups,
            terrain_types=tuple(region.TerrainType(names.get(k, "Unused"), 0, groups) for k in range(32)),
            texture_size=256,
            corner_masks=tuple(mask(8, _mask(np.hypot(x, y), 0.5, 0.14, 0.4, seed)) for seed in (62, 63, 64)),
            side_masks=tuple(mask(9, _mask(x, 0.5, 0.14, 0.4, seed)) for seed in (65, 66)),
            road_masks=(road(9, x), road(10, abs(x - y)), road(8, x + y)),
            terrain_textures=textures,
            misc=(),
        )
    )
