"""How far the goal is from anywhere, going by the portals between rooms and heeding no obstacle."""

import heapq
import math
from collections.abc import Iterator
from typing import Final, NamedTuple

from common.geometry import ZERO, Vec3, add, scale
from common.position import is_indoors
from common.world.indoors import Cell, Opening
from services.sim.navigation.goal import Target
from services.sim.physics.plot import Plot

_ENTRANCES: Final = 6  # of the goal's building that are considered from outside
_UNCHARTED: Final = 10.0  # metres added within a building that is neither the start's nor the goal's


class Signpost(NamedTuple):
    towards: Vec3  # the next portal, or the goal
    beyond: float  # how far the goal is from there


def threshold(plot: Plot, room: Cell, opening: Opening) -> Vec3:
    """The middle of a portal's lower edge, in world coordinates."""
    corners = [room.frame.to_outer(point) for point in opening.polygon.points]
    middle = ZERO
    for corner in corners:
        middle = add(middle, scale(corner, 1.0 / len(corners)))
    return middle[0] + plot.west, middle[1] + plot.south, min(z for _, _, z in corners)


class Signposts:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._rooms: dict[int, Signpost] = {}
        self._outdoors: list[Signpost] = []

    def chart_goal(self, plot: Plot) -> Iterator[None]:
        """Call it first, if the goal is indoors, with the goal's plot."""
        target = self._target
        room = plot.block.cells[target.cell]
        goal = (target.x, target.y, room.bounds.centre[2] if target.z is None else target.z)
        yield from self._spread(plot, [(0.0, room.id, goal)])
        self._outdoors = sorted(self._outdoors, key=lambda post: post.beyond)[:_ENTRANCES]

    def chart_start(self, plot: Plot) -> Iterator[None]:
        """Give the ways out of the rooms of this plot that do not lead to the goal by themselves."""
        exits = []
        for room in plot.block.cells.values():
            for opening in room.openings:
                if opening.to is None and room.id not in self._rooms:
                    point = threshold(plot, room, opening)
                    exits.append((self.estimate(0, *point), room.id, point))
            yield
        outdoors = list(self._outdoors)
        yield from self._spread(plot, [way for way in exits if way[0] < math.inf])
        self._outdoors = outdoors

    def leads_from(self, cell: int) -> bool:
        return (
            cell in self._rooms
            if is_indoors(cell)
            else bool(self._outdoors) or not is_indoors(self._target.cell)
        )

    def estimate(self, cell: int, x: float, y: float, z: float) -> float:
        post = self._rooms.get(cell)
        if post:
            return math.dist((x, y, z), post.towards) + post.beyond
        target = self._target
        if is_indoors(target.cell):
            ways = (math.hypot(x - px, y - py) + beyond for (px, py, _), beyond in self._outdoors)
            distance = min(ways, default=math.inf)
        else:
            distance = math.hypot(x - target.x, y - target.y)
        return distance + _UNCHARTED if is_indoors(cell) else distance

    def _spread(self, plot: Plot, queue: list[tuple[float, int, Vec3]]) -> Iterator[None]:
        heapq.heapify(queue)
        while queue:
            beyond, id, towards = heapq.heappop(queue)
            room = plot.block.cells.get(id)
            if room is None or id in self._rooms:
                continue
            self._rooms[id] = Signpost(towards, beyond)
            for opening in room.openings:
                if opening.to not in self._rooms:
                    point = threshold(plot, room, opening)
                    distance = beyond + math.dist(point, towards)
                    if opening.to is not None:
                        heapq.heappush(queue, (distance, opening.to, point))
                    elif not plot.block.dungeon:
                        self._outdoors.append(Signpost(point, distance))
            yield
