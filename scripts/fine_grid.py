"""The shortest ways on foot from one place, by stepping a real body over a half-metre grid.

It is the yardstick for the planner, and shares only the physics with it.
"""

import heapq
import math
from itertools import pairwise, product
from typing import NamedTuple

from common.bus.poses import TICK_SECONDS
from common.dat.fields import Plane
from common.geometry import ZERO
from common.position import Position
from scripts.worlds import standing
from services.sim.physics.space import Space

SPACING = 0.5
_STRIDE = 0.25
_WAYS = [way for way in product((-1, 0, 1), repeat=2) if any(way)]


class Node(NamedTuple):
    cell: int
    x: float
    y: float
    z: float
    ground: Plane
    wet: bool

    @property
    def position(self) -> Position:
        return Position.in_cell(self.cell, self[1:4])


class FineGrid:
    """`distances` holds the `size` nodes that are nearest to the start on foot, or all if there are fewer."""

    def __init__(self, space: Space, start: Position, size: int) -> None:
        self._space, self._body = space, standing(space, start)
        space.body_index.remove(self._body)
        self._parents: dict[Node, Node] = {}
        self.distances: dict[Node, float] = {}
        first = self._node()
        queue, floors = [(0.0, first, 0, 0)], dict[tuple[int, int], list[float]]()
        while queue and len(self.distances) < size:
            distance, parent, i, j = heapq.heappop(queue)
            known = floors.setdefault((i, j), [])
            if any(abs(z - parent.z) < 1.0 for z in known):
                continue
            node = self._walk(parent, first.x + i * SPACING, first.y + j * SPACING)
            if node and all(abs(z - node.z) >= 1.0 for z in known):
                known.append(node.z)
                self._parents[node], self.distances[node] = parent, distance
                for di, dj in _WAYS:
                    if not any(abs(z - node.z) < 1.0 for z in floors.get((i + di, j + dj), ())):
                        heapq.heappush(queue, (distance + SPACING * math.hypot(di, dj), node, i + di, j + dj))

    def shortest(self, goal: Node) -> float:
        """On the ground plan, and pulled taut, since a grid's zigzags would flatter the planner."""
        nodes = [goal]
        while self.distances[nodes[-1]]:
            nodes.append(self._parents[nodes[-1]])
        nodes.reverse()
        taut = [nodes[0]]
        for node, after in pairwise(nodes[::2]):
            end = self._walk(taut[-1], after.x, after.y)
            if end is None or abs(end.z - after.z) > 1.0:
                taut.append(node)
        return sum(math.dist(a[1:3], b[1:3]) for a, b in pairwise([*taut, goal]))

    def _walk(self, start: Node, x: float, y: float) -> Node | None:
        """None if anything turns it aside."""
        body = self._body
        body.cell, body.x, body.y, body.z, body.ground, body.in_water = start
        body.contact, body.on_walkable, body.wall, body.velocity = True, True, None, ZERO
        while (left := math.hypot(x - body.x, y - body.y)) > 0.01:
            share, (nx, ny, nz, _) = min(_STRIDE / left, 1.0), body.ground
            dx, dy = (x - body.x) * share, (y - body.y) * share
            self._space.step(body, dx, dy, -(nx * dx + ny * dy) / nz, TICK_SECONDS)
            gained = left - math.hypot(x - body.x, y - body.y)
            if body.wall or not body.on_walkable or gained < left * share / 4.0:
                return None
        return self._node()

    def _node(self) -> Node:
        body = self._body
        return Node(body.cell, body.x, body.y, body.z, body.ground, body.in_water)
