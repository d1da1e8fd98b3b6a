"""Two tests for a search that has stopped getting nearer, which spare it from trying the whole world."""

import heapq
import math
from collections.abc import Callable, Collection
from typing import Final

from common.position import block_corner
from services.sim.navigation import jumps
from services.sim.navigation.coarse_search import Passage
from services.sim.navigation.edges import Edges
from services.sim.navigation.gates import Gates
from services.sim.navigation.goal import Target
from services.sim.navigation.path import Spot
from services.sim.navigation.probe import Work
from services.sim.navigation.store import Gate

_WIDEST_GOAL: Final = 30.0  # metres; one that is wider has too many nodes to flood from
_LAST_RESORT: Final = 1e6  # puts the jumps after all the walks
_BY_THE_GATE: Final = 1.6  # metres; no edge indoors is longer
_AROUND_THE_ROOM: Final = 2.0
_NODE_WORK: Final = 30


class GoalFlood:
    """Spreads backwards from the goal. If it runs dry, the goal is shut in, as on a high ledge."""

    def __init__(self, edges: Edges, start: Spot, target: Target) -> None:
        self.escaped = target.within > _WIDEST_GOAL  # there is nothing more to be learnt from it
        self._edges = edges
        self._start = start
        self._target = target
        self._flooded: set[Spot] = set()
        self._queue: list[tuple[float, int, Spot, bool]] = []  # the last is whether to look for jumps
        self._seeded = False

    def spread(self, reached: Collection[Spot]) -> Work[bool]:
        """By one node. False if it has run dry without meeting those that the search has `reached`."""
        edges, graph = self._edges, self._edges.graph
        if not self._seeded:
            self._seeded = True
            (_, x, y, _, within, *_), dungeon = self._target, self._start.dungeon
            reach = within + 2.0
            near = yield from graph.within(dungeon, x - reach, y - reach, x + reach, y + reach)
            yield from self._try([*near, *(yield from graph.around(dungeon, x, y))], None, reached)
        if not self._queue:
            return self.escaped
        _, _, spot, by_jumps = heapq.heappop(self._queue)
        graph.store.work += _NODE_WORK
        if not by_jumps:
            yield from self._try(list((yield from graph.neighbours(spot))), spot, reached)
        elif edges.jumper:
            for other in (yield from jumps.across(graph, spot, edges.jumper)):
                if other not in self._flooded and (yield from edges.jump(other, spot)):
                    self._add(other, reached)
        return True

    def _try(self, sources: list[Spot], end: Spot | None, reached: Collection[Spot]) -> Work[None]:
        """Flood those from which a walk leads to the end, or else to the goal."""
        edges, rounded = self._edges, set()
        for source in sources:
            if source not in self._flooded:
                edge, in_the_way = yield from edges.walk(source, end) if end else edges.to_goal(source)
                if edge:
                    self._add(source, reached)
                elif in_the_way and in_the_way not in rounded:
                    rounded.add(in_the_way)
                    sources += yield from edges.round(in_the_way, source)
                yield

    def _add(self, spot: Spot, reached: Collection[Spot]) -> None:
        self._flooded.add(spot)
        self.escaped = self.escaped or spot in reached
        distance, number = spot.length_to(self._start), len(self._flooded)
        heapq.heappush(self._queue, (distance, number, spot, False))
        heapq.heappush(self._queue, (distance + _LAST_RESORT, number, spot, True))


def closed_passages(edges: Edges, gates: Gates, cell: int, target: Target) -> Work[list[Passage]]:
    """The ways through a room, from one of its doorways to another, that the traveller cannot take."""
    static_world = edges.graph.probe.space.static_world
    room, ways_out = static_world.cell(cell), (yield from gates.out_of(cell))
    if room is None or not all(gate.upright for gate in ways_out):
        return []
    west, south = block_corner(cell >> 16)
    dungeon = edges.start.dungeon

    def near_the_room(spot: Spot) -> bool:
        return room.touches(spot.x - west, spot.y - south, spot.z + 0.5, _AROUND_THE_ROOM)

    beside: dict[int, list[Spot]] = {}  # by the cell that a gate leads to
    beyond: dict[int, set[Spot]] = {}
    for gate in ways_out:
        xs, ys = sorted((gate.ax, gate.bx)), sorted((gate.ay, gate.by))
        area = (xs[0] - _BY_THE_GATE, ys[0] - _BY_THE_GATE, xs[1] + _BY_THE_GATE, ys[1] + _BY_THE_GATE)
        for spot in filter(near_the_room, (yield from edges.graph.within(dungeon, *area))):
            past = _past(gate, spot)
            if spot.cell == gate.to or (spot.cell == cell and abs(past) <= _BY_THE_GATE) or past > 0.0:
                beside.setdefault(gate.to, []).append(spot)
            if past > 0.0:
                beyond.setdefault(gate.to, set()).add(spot)

    closed = []
    neighbours = dict.fromkeys(gate.to for gate in ways_out)
    for entry in neighbours:
        flooded = yield from _flood(edges, beside.get(entry, []), near_the_room, target)
        if flooded is not None:
            closed += [
                (entry, cell, to) for to in neighbours if to != entry and not flooded & beyond.get(to, set())
            ]
    return closed


def _flood(
    edges: Edges, seeds: list[Spot], inside: Callable[[Spot], bool], target: Target
) -> Work[set[Spot] | None]:
    """All that is reached from the seeds within bounds. None if that includes the goal, or a jump leaves."""
    graph, flooded = edges.graph, set(seeds)
    to_walk, to_jump = list(seeds), list(seeds) if edges.jumper else []
    while to_walk or to_jump:
        graph.store.work += _NODE_WORK
        found = []
        if to_walk:
            spot = to_walk.pop()
            near_goal = spot.distance_to(target.x, target.y) < target.within + 2.0
            if near_goal and (yield from edges.to_goal(spot))[0]:
                return None
            for other in (yield from graph.neighbours(spot)):
                if other not in flooded and inside(other) and (yield from edges.walk(spot, other))[0]:
                    found.append(other)
        elif edges.jumper:
            spot = to_jump.pop()
            for other in (yield from jumps.across(graph, spot, edges.jumper)):
                if other not in flooded and inside(spot) and (yield from edges.jump(spot, other)):
                    if not inside(other):
                        return None
                    found.append(other)
        flooded.update(found)
        to_walk += found
        to_jump += found if edges.jumper else []
        yield
    return flooded


def _past(gate: Gate, spot: Spot) -> float:
    """How far a spot lies beyond the line of a gate."""
    dx, dy = gate.ax - gate.bx, gate.ay - gate.by
    return (dy * (spot.x - gate.bx) - dx * (spot.y - gate.by)) / math.hypot(dx, dy)
