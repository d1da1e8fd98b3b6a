"""The A* heuristic: the distance to the goal through the portals between rooms, ignoring obstacles."""

import heapq
import math
from collections.abc import Iterator
from typing import Final, NamedTuple

from common.geometry import ZERO, Vec3, add, scale
from common.position import is_indoors
from common.world.indoors import Cell, Opening
from services.sim.navigation.goal import Target
from services.sim.physics.loaded_landblock import LoadedLandblock

_ENTRANCES: Final = 6  # of the goal's building that are considered from outside
_OTHER_BUILDING: Final = 10.0  # metres added within a building that is neither the start's nor the goal's


class NextPortal(NamedTuple):
    towards: Vec3  # the next portal, or the goal
    beyond: float  # how far the goal is from there


def threshold(block: LoadedLandblock, room: Cell, opening: Opening) -> Vec3:
    """The middle of a portal's lower edge, in world coordinates."""
    corners = [room.frame.to_outer(point) for point in opening.polygon.points]
    middle = ZERO
    for corner in corners:
        middle = add(middle, scale(corner, 1.0 / len(corners)))
    return middle[0] + block.west, middle[1] + block.south, min(z for _, _, z in corners)


class PortalHeuristic:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._rooms: dict[int, NextPortal] = {}
        self._outdoors: list[NextPortal] = []

    def measure_from_goal(self, block: LoadedLandblock) -> Iterator[None]:
        """Measure the rooms that connect to an indoor goal. Call it first, with the goal's landblock."""
        target = self._target
        room = block.contents.cells[target.cell]
        goal = (target.x, target.y, room.bounds.centre[2] if target.z is None else target.z)
        yield from self._add_rooms(block, [(0.0, room.id, goal)])
        self._outdoors = sorted(self._outdoors, key=lambda portal: portal.beyond)[:_ENTRANCES]

    def measure_from_exits(self, block: LoadedLandblock) -> Iterator[None]:
        """Measure the landblock's other rooms, by way of their exits to the outdoors."""
        exits = []
        for room in block.contents.cells.values():
            for opening in room.openings:
                if opening.to is None and room.id not in self._rooms:
                    point = threshold(block, room, opening)
                    exits.append((self.estimate(0, *point), room.id, point))
            yield
        outdoors = list(self._outdoors)
        yield from self._add_rooms(block, [way for way in exits if way[0] < math.inf])
        self._outdoors = outdoors

    def leads_from(self, cell: int) -> bool:
        return (
            cell in self._rooms
            if is_indoors(cell)
            else bool(self._outdoors) or not is_indoors(self._target.cell)
        )

    def estimate(self, cell: int, x: float, y: float, z: float) -> float:
        portal = self._rooms.get(cell)
        if portal:
            return math.dist((x, y, z), portal.towards) + portal.beyond
        target = self._target
        if is_indoors(target.cell):
            ways = (math.hypot(x - px, y - py) + beyond for (px, py, _), beyond in self._outdoors)
            distance = min(ways, default=math.inf)
        else:
            distance = math.hypot(x - target.x, y - target.y)
        return distance + _OTHER_BUILDING if is_indoors(cell) else distance

    def _add_rooms(self, block: LoadedLandblock, queue: list[tuple[float, int, Vec3]]) -> Iterator[None]:
        """Dijkstra's algorithm over the portals, from the rooms in the queue."""
        heapq.heapify(queue)
        while queue:
            beyond, id, towards = heapq.heappop(queue)
            room = block.contents.cells.get(id)
            if room is None or id in self._rooms:
                continue
            self._rooms[id] = NextPortal(towards, beyond)
            for opening in room.openings:
                if opening.to not in self._rooms:
                    point = threshold(block, room, opening)
                    distance = beyond + math.dist(point, towards)
                    if opening.to is not None:
                        heapq.heappush(queue, (distance, opening.to, point))
                    elif not block.contents.dungeon:
                        self._outdoors.append(NextPortal(point, distance))
            yield
