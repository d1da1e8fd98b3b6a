"""Resolves a requested goal to the cell and the floor that it means."""

import math
from collections.abc import Generator
from typing import Final, NamedTuple

from common.position import Position, block_corner, is_indoors, outdoor_cell
from common.world.indoors import Cell
from common.world.static_world import LandblockContents
from services.sim.navigation.probe import GroundPoint, Probe
from services.sim.physics.landblock_manager import landblock_at

_WAIST: Final = 0.5  # rooms are looked for this far above the feet
_NEAR_ROOM: Final = 2.0  # a point that misses all rooms by no more than this means the nearest
_STOREY: Final = 1.0
_DROP: Final = 1.0
_FURTHEST_DROP: Final = 40


class Goal(NamedTuple):
    """The position's cell is only a hint: a point in a room may carry the outdoor cell at its place."""

    position: Position
    within: float = 1.0  # metres, on the ground plan
    on_ground: bool = False  # its height is unknown


class Target(NamedTuple):
    """A resolved goal, in world coordinates."""

    cell: int
    x: float
    y: float
    z: float | None  # None if any floor will do

    def level_with(self, z: float, distance: float) -> bool:
        """Whether feet at that height and that far off are on its floor, or on a slope that leads to it."""
        return self.z is None or abs(z - self.z) <= _STOREY + distance


def resolve(goal: Goal, start: GroundPoint, probe: Probe) -> Generator[None, None, Target | None]:
    """None if there is nothing there at all. Yields while land is being loaded."""
    if not goal.position.finite:
        return None
    land = probe.space.land
    x, y, z = goal.position.world
    # A dungeon's coordinates may lie beyond its landblock, so it has first claim on points given from inside.
    homes = [at.cell >> 16 for at in (goal.position, start) if is_indoors(at.cell)]
    outside = landblock_at(x, y)
    for landblock in dict.fromkeys([*homes, outside]):
        if landblock is None:
            continue
        yield from land.fetch(landblock)
        contents = land.loaded[landblock].contents
        if contents.dungeon and landblock not in homes:
            return None
        if room := _room_meant(contents, goal, start):
            floor = yield from _floor_below(probe, room.id, x, y, start.z if goal.on_ground else z)
            return Target(room.id, x, y, None if goal.on_ground else floor.z if floor else z)
        if contents.dungeon and landblock == goal.position.landblock:
            return None
    ground = land.static_world.height_at(x, y)
    if ground is None:
        return None
    cell = outdoor_cell(x, y)
    if goal.on_ground:
        return Target(cell, x, y, None)
    floor = yield from _floor_below(probe, cell, x, y, min(max(z, ground), ground + _DROP * _FURTHEST_DROP))
    return Target(floor.cell, x, y, floor.z) if floor else Target(cell, x, y, ground)


def _room_meant(contents: LandblockContents, goal: Goal, start: GroundPoint) -> Cell | None:
    west, south = block_corner(contents.id)
    x, y, z = goal.position.world
    x, y = x - west, y - south
    if goal.on_ground and contents.dungeon:
        stack = [
            room for room in contents.cell_grid.within(x, y, x, y) if room.holds(x, y, room.bounds.centre[2])
        ]
        return min(stack, key=lambda room: abs(room.bounds.centre[2] - _WAIST - start.z), default=None)
    if goal.on_ground:
        return (
            contents.cell_holding(x, y, contents.terrain.height_at(x, y) + 2 * _WAIST)
            if contents.terrain
            else None
        )
    named = contents.cells.get(goal.position.cell)
    room = named if named and named.holds(x, y, z + _WAIST) else contents.cell_holding(x, y, z + _WAIST)
    if room is None and contents.dungeon:
        near = contents.cells_touching(x, y, z + _WAIST, _NEAR_ROOM)
        room = min(near, key=lambda room: math.dist(room.bounds.centre, (x, y, z)), default=None)
    return room


def _floor_below(
    probe: Probe, cell: int, x: float, y: float, z: float
) -> Generator[None, None, GroundPoint | None]:
    for drops in range(_FURTHEST_DROP if not is_indoors(cell) else 6):
        if point := probe.drop(cell, x, y, z - drops * _DROP):
            return point
        yield
    return None
