"""Finds where to stand in one square metre: on each of its floors, and as clear of the walls as can be."""

import math
from collections.abc import Iterator
from typing import Final, NamedTuple

from msgspec.structs import replace

from common.position import block_corner, outdoor_cell
from services.sim.navigation.path import ROOMY, TIGHT, Spot
from services.sim.navigation.probe import SURE_STEP, Probe, Work
from services.sim.physics.landblock_manager import landblock_at
from services.sim.physics.loaded_landblock import WALKABLE
from services.sim.physics.shapes import WorldCylinder, WorldPolygon, WorldShape

_HALF: Final = 0.5  # of the square's side
_LEEWAY: Final = 0.1  # by which a spot may lie beyond its square
_INSET: Final = 0.15  # from the edge of a floor
_ONE_FLOOR: Final = 0.66  # floors that are closer than this in height get one spot
_SLACK: Final = 0.02
_PUSHES: Final = 4
_RUN_UP: Final = 0.8  # metres before and after a narrow gap, from where it is passed squarely
_SHAPE_WORK: Final = 3
_WALL_WORK: Final = 12


class _Floor(NamedTuple):
    off_centre: float
    x: float
    y: float
    z: float
    room: int


class _Wall(NamedTuple):
    gap: float  # between it and the body
    east: float  # the direction away from it
    north: float


def spots_at(probe: Probe, dungeon: int, x: float, y: float, shapes: list[WorldShape]) -> Work[list[Spot]]:
    """The spots of the square whose middle is given. `shapes` are all that reach into it, at any height."""
    floors: list[_Floor] = []
    probe.store.work += _SHAPE_WORK * len(shapes)
    for floor in sorted(_floors(probe, dungeon, x, y, shapes), key=lambda each: (each.off_centre, -each.z)):
        if all(abs(floor.z - other.z) > _ONE_FLOOR for other in floors):
            floors.append(floor)
    spots: list[Spot] = []
    for floor in floors:
        yield from probe.load_around(dungeon, x, y)
        cell = _cell_of(probe, dungeon, floor)
        spot = probe.stand(cell, floor.x, floor.y, floor.z) if cell else None
        if spot and spot.ground[2] >= WALKABLE and abs(spot.z - floor.z) <= _ONE_FLOOR:
            spots += yield from _clear_of_walls(probe, spot, x, y)
        elif spot and spot.z > floor.z:  # it has been lifted onto the edge of something beside it
            spots += yield from _clear_of_walls(probe, _beside(probe, spot, floor), x, y)
    return spots


def clearance(probe: Probe, spot: Spot) -> float:
    """The gap between the body and the nearest wall, as far as the roomy margin."""
    return min(
        (wall.gap for wall in _walls(probe, probe.shapes_near(spot), spot.x, spot.y, spot.z)), default=ROOMY
    )


def _floors(probe: Probe, dungeon: int, x: float, y: float, shapes: list[WorldShape]) -> Iterator[_Floor]:
    if not dungeon and (spot := probe.on_terrain(x, y)) and spot.ground[2] >= WALKABLE:
        yield _Floor(0.0, x, y, spot.z, 0)
    for shape in shapes:
        if (
            shape.west > x + _HALF
            or shape.east < x - _HALF
            or shape.south > y + _HALF
            or shape.north < y - _HALF
        ):
            continue
        if isinstance(shape, WorldPolygon) and shape.has_top(WALKABLE):
            px, py, z = _inside(shape, x, y)
        elif isinstance(shape, WorldCylinder):
            share = min(max(shape.radius - _INSET, 0.0) / (math.hypot(x - shape.x, y - shape.y) or 1.0), 1.0)
            px, py, z = shape.x + (x - shape.x) * share, shape.y + (y - shape.y) * share, shape.top
        else:
            continue
        if max(abs(px - x), abs(py - y)) <= _HALF + _INSET and shape.bears(px, py, 0.0):
            yield _Floor(round(math.hypot(px - x, py - y) / (2.0 * _INSET)), px, py, z, shape.room)


def _inside(face: WorldPolygon, x: float, y: float) -> tuple[float, float, float]:
    """A point of the face near this one, and not on its very edge."""
    nx, ny, nz, d = face.plane
    for inset in (_INSET, 0.01):  # the second round is for a face that is narrower than two insets
        for ix, iy, iz, inward, *_ in face.sides:
            short = inset + inward - (ix * x + iy * y - iz * (nx * x + ny * y + d) / nz)
            if short > 0.0:
                x, y = x + ix * short, y + iy * short
    return x, y, -(nx * x + ny * y + d) / nz


def _cell_of(probe: Probe, dungeon: int, floor: _Floor) -> int:
    if floor.room:
        return floor.room
    for landblock in probe.landblocks_near(dungeon, floor.x, floor.y):
        block = probe.space.land.loaded.get(landblock)
        if block and block.contents.cells and block.contents.dungeon == bool(dungeon):
            west, south = block_corner(landblock)
            waist = floor.z + probe.collider.lower.centre[2]
            if room := block.contents.cell_holding(floor.x - west, floor.y - south, waist):
                return room.id
    return 0 if dungeon or landblock_at(floor.x, floor.y) is None else outdoor_cell(floor.x, floor.y)


def _beside(probe: Probe, lifted: Spot, floor: _Floor) -> Spot:
    below = None if lifted.dungeon else probe.on_terrain(floor.x, floor.y)
    if below and below.z == floor.z:
        return replace(below, cell=lifted.cell)
    return replace(lifted, z=floor.z, ground=(0.0, 0.0, 1.0, -floor.z))


def _clear_of_walls(probe: Probe, spot: Spot, middle_x: float, middle_y: float) -> Work[list[Spot]]:
    """The spot, moved within its square. In a narrow gap it comes with a run-up at either end."""
    shapes = probe.shapes_near(spot)
    walls = _walls(probe, shapes, spot.x, spot.y, spot.z)
    if not walls or walls[0].gap >= ROOMY:
        return [spot]
    for wanted in (ROOMY, TIGHT):  # the second is for a narrow ledge along a wall
        x, y, squeeze = _pushed(probe, shapes, spot, walls, wanted + _SLACK)
        if max(abs(x - middle_x), abs(y - middle_y)) > _HALF + _LEEWAY:
            return []
        moved = yield from probe.walk(spot, x, y, TIGHT)
        if moved.distance_to(x, y) > _SLACK:
            continue
        gap = clearance(probe, moved)
        if gap >= ROOMY:
            return [moved]
        if gap < TIGHT:
            return []
        spots = [replace(moved, cramped=True)]
        for way in (_RUN_UP, -_RUN_UP) if squeeze else ():
            assert squeeze
            end = yield from probe.walk(moved, x - squeeze.north * way, y + squeeze.east * way, TIGHT)
            if end.distance_to(x, y) > _RUN_UP / 2.0:
                spots.append(replace(end, cramped=clearance(probe, end) < ROOMY))
        return spots
    return []


def _pushed(
    probe: Probe, shapes: list[WorldShape], spot: Spot, walls: list[_Wall], wanted: float
) -> tuple[float, float, _Wall | None]:
    """A point with that gap to all walls, or else midway between two. Then one of those two, if so."""
    x, y, squeeze = spot.x, spot.y, None
    for _ in range(_PUSHES):
        if not walls or walls[0].gap > wanted - _SLACK / 2.0:
            break
        nearest = walls[0]
        push = wanted - nearest.gap
        facing = next((w for w in walls if w.east * nearest.east + w.north * nearest.north < -0.5), None)
        if facing and facing.gap - push < wanted:
            push, squeeze = (facing.gap - nearest.gap) / 2.0, nearest
            if push < _SLACK / 4.0:
                break
        x, y = x + nearest.east * push, y + nearest.north * push
        walls = _walls(probe, shapes, x, y, spot.z)
    return x, y, squeeze


def _walls(probe: Probe, shapes: list[WorldShape], x: float, y: float, z: float) -> list[_Wall]:
    """What is near a body standing here and too high to step onto, the nearest first."""
    collider, walls = probe.collider, []
    radius, reach = probe.radius, probe.radius + 1.0
    knee, crown = z + collider.step_up * SURE_STEP, z + probe.height
    heights = [z + sphere.centre[2] for sphere in (collider.lower, collider.upper) if sphere]
    for shape in shapes:
        if shape.top <= knee or shape.bottom >= crown:
            continue
        if (
            shape.west > x + reach
            or shape.east < x - reach
            or shape.south > y + reach
            or shape.north < y - reach
        ):
            continue
        probe.store.work += _WALL_WORK
        floor = isinstance(shape, WorldPolygon) and shape.has_top(WALKABLE)
        for height in heights:
            px, py, pz = shape.nearest(x, y, height)
            away = math.hypot(x - px, y - py)
            if floor and pz <= knee + away:  # a slope or a stair that it can walk up
                continue
            if (level := radius * radius - (pz - height) ** 2) > 0.0:
                east, north = ((x - px) / away, (y - py) / away) if away else (1.0, 0.0)
                if shape.touches(x, y, height, 0.001) and not isinstance(shape, WorldPolygon):
                    east, north, away = -east, -north, -away
                walls.append(_Wall(away - math.sqrt(level), east, north))
    return sorted(walls)
