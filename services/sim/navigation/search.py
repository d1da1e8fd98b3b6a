"""A* over the graph, led by the coarse search. An edge is proved only once it looks the best way on."""

import heapq
import math
from enum import Enum
from typing import Final, NamedTuple

from common.position import is_indoors
from services.sim.navigation import jumps
from services.sim.navigation.coarse_search import CoarseSearch, Passage
from services.sim.navigation.dead_ends import GoalFlood, closed_passages
from services.sim.navigation.edges import Edge, Edges
from services.sim.navigation.gates import Gates
from services.sim.navigation.goal import Target
from services.sim.navigation.path import Spot, Step
from services.sim.navigation.probe import Work
from services.sim.physics.body import Body

PATIENCE: Final = 20_000_000  # work that brings it no nearer, after which a search gives up

_GREED: Final = 1.2  # the weight of the estimate. Below 1.1 it would pay for the lattice's zigzags in breadth
_PLAIN_SIGHT: Final = 400.0  # metres within which the straight line is tried before anything else
_STALL: Final = 80  # nodes that bring it no nearer, after which it asks whether there is a way at all
_FLOOD_SHARE: Final = 0.7  # of its own work, which it then spends on that question
_OFFER_WORK: Final = 4
_TAKE_WORK: Final = 8


class _Way(Enum):
    WALK = 0
    GOAL = 1
    JUMP = 2
    LOOK_FOR_JUMPS = 3
    PROVED = 4


class _Node(NamedTuple):
    spot: Spot
    cost: float = 0.0
    parent: "_Node | None" = None
    steps: tuple[Step, ...] = ()  # from the parent
    stamina: int = 0  # spent on the way
    damage: float = 0.0
    last: bool = False


class _Restart(Exception):
    """The coarse graph has turned out to be too hopeful."""


class Search:
    def __init__(self, edges: Edges, gates: Gates, start: Spot, target: Target) -> None:
        self._edges = edges
        self._graph = edges.graph
        self._store = edges.graph.store
        self._gates = gates
        self._start = start
        self._target = target
        self._closed: set[Passage] = set()
        self._checked: set[int] = set()  # the rooms whose passages have been tested
        self._flood: GoalFlood | None = None
        self._by_the_goal: set[Spot] = set()

        self._queue: list[tuple[float, int, _Way, _Node, Spot]] = []
        self._offers = 0
        self._reached: set[Spot] = set()
        self._rounded: set[tuple[Body, Spot]] = set()
        self._estimates: dict[Spot, float] = {}
        self._nearest_in: dict[int, float] = {}  # the least estimate so far, by room

    def run(self) -> Work[list[Step] | None]:
        start, target = self._start, self._target
        if target.reached_from(start, self._graph.probe):
            return []
        if start.distance_to(target.x, target.y) < _PLAIN_SIGHT:
            edge, in_the_way = yield from self._edges.to_goal(start)
            if edge and not in_the_way:
                return list(edge.steps)
        while True:
            try:
                return (yield from self._search())
            except _Restart:
                for table in (self._queue, self._reached, self._rounded, self._estimates, self._nearest_in):
                    table.clear()

    def _search(self) -> Work[list[Step] | None]:
        start, target, store, jumper = self._start, self._target, self._store, self._edges.jumper
        over_cliffs = jumper is not None and jumper.fall_damage > 0.0
        coarse = CoarseSearch(self._gates, store, start, target, self._closed, over_cliffs)
        if not (yield from coarse.connect()):
            return None
        self._by_the_goal = set((yield from self._graph.around(start.dungeon, target.x, target.y)))
        yield from self._expand(_Node(start), coarse)
        nearest, stalled, wasted, owed = math.inf, 0, 0, 0.0
        while self._queue:
            before = store.work
            node = yield from self._take(coarse)
            if node and node.last:
                return _steps_to(node)
            if node:
                left = yield from self._expand(node, coarse)
                if left < nearest - 1.0:
                    nearest, stalled, wasted = left, 0, 0
                stalled += 1
                if stalled % _STALL == 0:
                    yield from self._check_a_room()
            spent = store.work - before
            wasted += spent
            if wasted > PATIENCE:
                return None
            owed += spent * _FLOOD_SHARE if stalled >= _STALL else 0.0
            while owed > 0.0 and not (self._flood and self._flood.escaped):
                before, self._flood = store.work, self._flood or GoalFlood(self._edges, start, target)
                if not (yield from self._flood.spread(self._reached)):
                    return None
                owed -= store.work - before + _TAKE_WORK
            yield
        return None

    def _take(self, coarse: CoarseSearch) -> Work[_Node | None]:
        """Try the most promising edge. Gives the node at its end, if that is new and as good as it looked."""
        priority, _, way, source, spot = heapq.heappop(self._queue)
        self._store.work += _TAKE_WORK
        edges, in_the_way = self._edges, None
        if way is _Way.PROVED:
            return source if source.last or spot not in self._reached else None
        if way is _Way.LOOK_FOR_JUMPS and edges.jumper:
            for other in (yield from jumps.across(self._graph, spot, edges.jumper)):
                yield from self._offer(_Way.JUMP, source, other, coarse, edges.jump_penalty)
            return None
        if way is _Way.GOAL:
            edge, in_the_way = yield from edges.to_goal(source.spot)
        elif spot in self._reached:
            return None
        elif way is _Way.JUMP:
            edge = yield from edges.jump(source.spot, spot)
        else:
            edge, in_the_way = yield from edges.walk(source.spot, spot)
        if in_the_way:
            yield from self._go_round(in_the_way, source, coarse)
        node = edge and self._after(source, edge, way is _Way.GOAL)
        if not (edge and node):
            return None
        if unforeseen := edge.penalty - (edges.jump_penalty if way is _Way.JUMP else 0.0):
            self._push(priority + unforeseen, _Way.PROVED, node, spot)
            return None
        return node

    def _after(self, source: _Node, edge: Edge, last: bool) -> _Node | None:
        """None if the jumps so far would take more stamina or health than there is to spend."""
        spot, cost, jumper = source.spot, source.cost + edge.penalty, self._edges.jumper
        for step in edge.steps:
            spot, cost = step.end, cost + spot.length_to(step.end)
        stamina, damage = source.stamina + edge.stamina, source.damage + edge.damage
        if jumper and edge.stamina and (stamina >= jumper.abilities.stamina or damage > jumper.fall_damage):
            return None
        return _Node(spot, cost, source, edge.steps, stamina, damage, last)

    def _expand(self, node: _Node, coarse: CoarseSearch) -> Work[float]:
        """Gives the estimate of the way left."""
        spot, target = node.spot, self._target
        self._reached.add(spot)
        left = yield from self._estimate(spot, coarse)
        if is_indoors(spot.cell) and left < self._nearest_in.get(spot.cell, math.inf):
            self._nearest_in[spot.cell] = left
        distance = spot.distance_to(target.x, target.y)
        if spot in self._by_the_goal or distance < target.within + 2.0 or self._in_sight(node, distance):
            self._push(node.cost + max(distance - target.short, 0.0), _Way.GOAL, node, spot)
        for other in (yield from self._graph.neighbours(spot)):
            if other not in self._reached:
                yield from self._offer(_Way.WALK, node, other, coarse)
        if self._edges.jumper and left < math.inf:
            self._push(node.cost + self._edges.jump_penalty + _GREED * left, _Way.LOOK_FOR_JUMPS, node, spot)
        return left

    def _in_sight(self, node: _Node, distance: float) -> bool:
        """From the start, and from beside a body, the goal may be nearer than any node."""
        return distance < _PLAIN_SIGHT / 10.0 and (
            node.parent is None or self._edges.is_beside_a_body(node.spot)
        )

    def _go_round(self, body: Body, source: _Node, coarse: CoarseSearch) -> Work[None]:
        if (body, source.spot) in self._rounded:
            return
        self._rounded.add((body, source.spot))
        for spot in (yield from self._edges.round(body, source.spot)):
            if spot not in self._reached:
                yield from self._offer(_Way.WALK, source, spot, coarse)

    def _offer(
        self, way: _Way, source: _Node, spot: Spot, coarse: CoarseSearch, extra: float = 0.0
    ) -> Work[None]:
        left = self._estimates.get(spot)
        if left is None:
            left = yield from self._estimate(spot, coarse)
        if left < math.inf:
            self._push(source.cost + source.spot.length_to(spot) + extra + _GREED * left, way, source, spot)

    def _estimate(self, spot: Spot, coarse: CoarseSearch) -> Work[float]:
        if spot not in self._estimates:
            if not coarse.has_measured(spot.cell):
                yield from coarse.measure(spot.cell)
            self._estimates[spot] = coarse.estimate(spot)
        return self._estimates[spot]

    def _push(self, priority: float, way: _Way, node: _Node, spot: Spot) -> None:
        self._offers += 1
        self._store.work += _OFFER_WORK
        heapq.heappush(self._queue, (priority, self._offers, way, node, spot))

    def _check_a_room(self) -> Work[None]:
        """Test the most promising room for a bar that the coarse search cannot see, such as a pit."""
        rooms = [room for room in self._nearest_in if room not in self._checked]
        if rooms:
            self._checked.add(room := min(rooms, key=self._nearest_in.__getitem__))
            if closed := (yield from closed_passages(self._edges, self._gates, room, self._target)):
                self._closed.update(closed)
                raise _Restart


def _steps_to(last: _Node) -> list[Step]:
    nodes = [last]
    while parent := nodes[-1].parent:
        nodes.append(parent)
    return [step for node in reversed(nodes) for step in node.steps]
