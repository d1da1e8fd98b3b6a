"""Whether any path leads from one reported position to the next.

A wall on the straight line proves nothing, since a second's run can go round a corner. So this searches a
grid for a path that a flying point could take. Where even a point has none, a body had none.
"""

import heapq
import math
from collections.abc import Sequence
from typing import Final, NamedTuple

from common.geometry import Frame, Vec3, add, subtract
from common.position import Position
from common.world.rays import cast
from common.world.static_world import StaticWorld

CHEST_HEIGHT: Final = 0.9  # above the feet: always inside a human's spheres, and so never inside a wall
MAX_SEARCHED: Final = 3000  # points; after that, the client gets the benefit of the doubt

_GRID_STEP: Final = 0.6  # finer than any gap that a body fits through
_STEPS: Final = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
_MAX_CLIMB: Final = 1.3  # above both ends, without a jump: as when going up some stairs and off their side
_DOOR_MARGIN: Final = 0.3  # a door is taken to be this much larger, so that no path leads round it


class ShutDoor(NamedTuple):
    """A shut door, standing across the y axis of a frame in world coordinates."""

    frame: Frame
    half_width: float
    height: float

    def blocks(self, a: Vec3, b: Vec3) -> bool:
        (ax, ay, az), (bx, by, bz) = self.frame.to_inner(a), self.frame.to_inner(b)
        if (ay < 0.0) == (by < 0.0):
            return False
        along = ay / (ay - by)
        x, z = ax + (bx - ax) * along, az + (bz - az) * along
        return abs(x) < self.half_width + _DOOR_MARGIN and -_DOOR_MARGIN < z < self.height + _DOOR_MARGIN


def has_path(
    static_world: StaticWorld,
    start: Position,
    end: Position,
    longest: float,
    jump: float,
    doors: Sequence[ShutDoor],
) -> bool:
    """`longest` bounds the path's length over the ground, and `jump` is the extra height that it may use."""
    origin, goal = add(start.world, (0.0, 0.0, CHEST_HEIGHT)), add(end.world, (0.0, 0.0, CHEST_HEIGHT))
    lowest, highest = min(origin[2], goal[2]) - _GRID_STEP, max(origin[2], goal[2]) + _MAX_CLIMB + jump

    def clear(a: Vec3, b: Vec3) -> bool:
        if any(door.blocks(a, b) for door in doors):
            return False
        return cast(static_world, Position.in_cell(start.cell, a), subtract(b, a), terrain=False) is None

    seen = {(0, 0, 0)}
    frontier = [(0.0, (0, 0, 0), origin)]
    while frontier and len(seen) < MAX_SEARCHED:
        _, (i, j, k), point = heapq.heappop(frontier)
        if clear(point, goal):
            return True
        for di, dj, dk in _STEPS:
            node = (i + di, j + dj, k + dk)
            beside = add(point, (di * _GRID_STEP, dj * _GRID_STEP, dk * _GRID_STEP))
            detour = math.dist(origin[:2], beside[:2]) + math.dist(beside[:2], goal[:2])
            if (
                node not in seen
                and detour <= longest
                and lowest <= beside[2] <= highest
                and clear(point, beside)
            ):
                seen.add(node)
                heapq.heappush(frontier, (math.dist(beside, goal), node, beside))
    return bool(frontier)
