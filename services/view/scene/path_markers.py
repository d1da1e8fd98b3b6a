"""Arrowheads on the ground that mark the path which the character is following."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Final

from common.geometry import ZERO, Vec3, add, scale, subtract
from common.position import Position
from common.world.static_world import StaticWorld
from services.view.assets import meshes, procedural_textures
from services.view.assets.materials import Materials
from services.view.gpu import Gpu
from services.view.scene.batch import Batch

SPACING: Final = 1.0
MOST_MARKS: Final = 200

_HALF_SIZE: Final = 0.28
_LIFT: Final = 0.06
_ON_THE_GROUND: Final = 0.3


class PathMarkers:
    def __init__(self, gpu: Gpu, world: StaticWorld, materials: Materials) -> None:
        self._gpu, self._world, self._material = gpu, world, materials.emissive(procedural_textures.chevron)
        self._corners: Sequence[Position] = ()
        self.batch = Batch(gpu, {})
        self.origin: Vec3 = ZERO

    def update(self, start: Position, corners: Sequence[Position]) -> None:
        if corners != self._corners or (corners and math.dist(start.world, self.origin) > SPACING):
            self._corners, self.origin = corners, start.world
            self.batch = Batch.whole(
                self._gpu, meshes.quads(marks(self._world, start, corners), self._material)
            )


def marks(world: StaticWorld, start: Position, corners: Sequence[Position]) -> list[list[Vec3]]:
    """The four corners of each arrowhead, relative to the start."""
    legs = (_marks_between(world, a, b) for a, b in pairwise([start, *corners]))
    nearest = islice((mark for leg in legs for mark in leg), MOST_MARKS)
    return [[subtract(point, start.world) for point in mark] for mark in nearest]


def _marks_between(world: StaticWorld, start: Position, end: Position) -> Iterator[list[Vec3]]:
    dx, dy, dz = start.offset_to(end)
    distance = math.hypot(dx, dy)
    if not SPACING / 4 < distance < math.inf:
        return
    ahead, right = scale((dx, dy, dz), 1 / distance), (dy / distance, -dx / distance, 0.0)
    over_land = _on_terrain(world, start) and _on_terrain(world, end)
    # Counted back from the corner, so that they stay put as the character passes them.
    for remaining in range(int(distance / SPACING), -1, -1):
        centre = subtract(end.world, scale(ahead, remaining * SPACING))
        points = (
            add(centre, add(scale(right, across * _HALF_SIZE), scale(ahead, along * _HALF_SIZE)))
            for across, along in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        )
        yield [(x, y, _LIFT + (world.height_at(x, y) or 0.0 if over_land else z)) for x, y, z in points]


def _on_terrain(world: StaticWorld, place: Position) -> bool:
    height = None if place.indoors else world.height_at(*place.world[:2])
    return height is not None and place.z < height + _ON_THE_GROUND
