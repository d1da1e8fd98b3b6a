"""Where trees and rocks stand. Nothing stores that: client and server work it out from the same hashes."""

import math
from collections.abc import Container, Iterator
from typing import NamedTuple

from common.dat.library import Dats
from common.dat.models import Setup
from common.dat.region import SceneObject
from common.geometry import Frame, bearing, facing, normalized
from common.position import BLOCK_SIZE, CELL_SIZE, block_corner, outdoor_cell
from common.world.terrain import Terrain, chance


class Scenery(NamedTuple):
    setup: Setup
    cell: int
    frame: Frame
    scale: float


class _SceneryHash(NamedTuple):
    """The pseudo-random numbers for one object of a scene, at the map's vertex in column x and row y."""

    x: int
    y: int
    number: int

    def fraction(self, salt: int) -> float:
        x, y, number = self
        return chance(1813693831 * y - 1109124029 * x - (number + salt) * (1360117743 * x * y + 1888038839))


def scenery_at(dats: Dats, terrain: Terrain, i: int, j: int, built_on: Container[int]) -> Iterator[Scenery]:
    """What grows around vertex (i, j). `built_on` holds the outdoor cells that have a building."""
    x, y = 8 * (terrain.landblock >> 8) + i, 8 * (terrain.landblock & 0xFF) + j
    for number, wanted in enumerate(_scene_objects(dats, terrain.words[9 * i + j], x, y)):
        hashed = _SceneryHash(x, y, number)
        if wanted.server_object == 0 and hashed.fraction(23399) < wanted.frequency:
            dx, dy = _offset(wanted, hashed)
            found = _place(dats, terrain, wanted, hashed, i * CELL_SIZE + dx, j * CELL_SIZE + dy)
            if found and found.cell not in built_on:
                yield found


def _scene_objects(dats: Dats, word: int, x: int, y: int) -> tuple[SceneObject, ...]:
    region = dats.region()
    try:
        group = region.terrain_types[word >> 2 & 0x1F].scene_groups[word >> 11]
        scenes = region.scene_groups[group].scenes
    except IndexError:  # which is also how the region says "none"
        return ()
    if not scenes:
        return ()
    luck = chance(y * (712977289 * x + 1813693831) - 1109124029 * x + 2139937281)
    scene = dats.scene(scenes[int(len(scenes) * luck)])
    return scene.objects if scene else ()


def _offset(wanted: SceneObject, hashed: _SceneryHash) -> tuple[float, float]:
    dx = wanted.frame.origin[0] + hashed.fraction(45773) * max(wanted.spread_x, 0.0)
    dy = wanted.frame.origin[1] + hashed.fraction(72719) * max(wanted.spread_y, 0.0)
    luck = chance(1813693831 * hashed.y - hashed.x * (1870387557 * hashed.y + 1109124029) - 402451965)
    return ((dx, dy), (-dy, dx), (-dx, -dy), (dy, -dx))[int(4 * luck)]


def _place(
    dats: Dats, terrain: Terrain, wanted: SceneObject, hashed: _SceneryHash, x: float, y: float
) -> Scenery | None:
    if not _within_block(x, y, 0.0) or terrain.on_road(x, y):
        return None
    nx, ny, nz, _ = terrain.plane_at(x, y)
    if not wanted.least_normal_z <= nz <= wanted.greatest_normal_z:
        return None
    if wanted.align:
        rotation = facing(bearing(-nx, -ny))
    elif 0.0 < wanted.greatest_rotation < math.inf:
        rotation = facing(hashed.fraction(63127) * wanted.greatest_rotation)
    else:
        rotation = normalized(wanted.frame.rotation)
    frame = Frame((x, y, terrain.height_at(x, y)), rotation)
    setup = dats.setup(wanted.model)
    if setup is None:
        return None
    centre = frame.to_outer(setup.sorting_sphere.centre)
    least, greatest = wanted.least_scale, wanted.greatest_scale
    if not (_within_block(centre[0], centre[1], setup.sorting_sphere.radius) and least > 0 and greatest > 0):
        return None
    west, south = block_corner(terrain.landblock)
    size = least * math.pow(greatest / least, hashed.fraction(32593))
    return Scenery(setup, outdoor_cell(west + x, south + y), frame, size)


def _within_block(x: float, y: float, margin: float) -> bool:
    return margin <= x < BLOCK_SIZE - margin and margin <= y < BLOCK_SIZE - margin
