"""Searches the coarse graph backwards from the goal, for the fine search to estimate the way left by.

Each gate is given the point that a straight line leads to from it, as a taut string would lie, and the
distance from there on. The search is resumed whenever the fine one comes to a cell that it has not measured.
"""

import heapq
import math
from collections.abc import Collection
from typing import Final, NamedTuple

from common.position import CELL_SIZE, is_indoors
from services.sim.navigation.gates import Gates, borders, middle_of, opposite
from services.sim.navigation.goal import Target
from services.sim.navigation.path import Spot
from services.sim.navigation.probe import Work
from services.sim.navigation.store import Gate, GraphStore

Passage = tuple[int, int, int]  # from one cell, through a second, into a third

_ROOM_SLACK: Final = 8.0  # metres by which a cell's other ways out may be longer, and still be measured
_LAND_SLACK: Final = 12.0
_LONGEST_RESUMPTION: Final = 20_000  # gates
_UNMEASURED: Final = 1e5  # metres
_FLOOD_EVERY: Final = 3  # gates
_GATE_WORK: Final = 20
_ESTIMATE_WORK: Final = 4


class _Bend(NamedTuple):
    x: float
    y: float
    beyond: float  # metres from there to the goal


class CoarseSearch:
    """`closed` are the passages that the fine graph has shown to be impassable."""

    def __init__(
        self,
        gates: Gates,
        store: GraphStore,
        start: Spot,
        target: Target,
        closed: Collection[Passage],
        over_cliffs: bool,
    ) -> None:
        self._gates = gates
        self._store = store
        self._start = start
        self._target = target
        self._closed = closed
        self._over_cliffs = over_cliffs
        self._queue: list[tuple[float, Gate, _Bend]] = []
        self._settled: set[Gate] = set()
        self._exits: dict[int, list[tuple[Gate, _Bend]]] = {}  # by the cell that they lead out of
        self._first_reached: dict[int, float] = {}
        self._measured: set[int] = {target.cell}

    def connect(self) -> Work[bool]:
        """Whether there may be a way. The start's side is flooded meanwhile, in case that is the smaller."""
        target, start = self._target, self._start.cell
        for gate in (yield from self._ways_out(target.cell)):
            self._offer(opposite(gate), _Bend(target.x, target.y, 0.0))
        flooded, frontier = {start}, [start]
        while start != target.cell and start not in self._exits:
            if not self._queue:
                return False
            yield from self._settle_next()
            if len(self._settled) % _FLOOD_EVERY == 0 and target.cell not in flooded:
                if not frontier:
                    return False
                for gate in (yield from self._ways_out(frontier.pop(0))):
                    if gate.to not in flooded:
                        flooded.add(gate.to)
                        frontier.append(gate.to)
        return True

    def has_measured(self, cell: int) -> bool:
        return cell in self._measured

    def measure(self, cell: int) -> Work[None]:
        slack = _ROOM_SLACK if is_indoors(cell) else _LAND_SLACK
        for _ in range(_LONGEST_RESUMPTION):
            if not self._queue or self._queue[0][0] > self._first_reached.get(cell, math.inf) + slack:
                break
            yield from self._settle_next()
        self._measured.add(cell)

    def estimate(self, spot: Spot) -> float:
        """The way left from a spot in a cell that has been measured. Infinite if there is none."""
        x, y, target = spot.x, spot.y, self._target
        if spot.cell == target.cell:
            return math.hypot(x - target.x, y - target.y)
        best = _UNMEASURED + math.hypot(x - target.x, y - target.y) if self._queue else math.inf
        for gate, bend in self._exits.get(spot.cell, ()):
            self._store.work += _ESTIMATE_WORK
            px, py, beyond = _first_bend(x, y, gate, bend)
            best = min(best, math.hypot(px - x, py - y) + beyond)
        return best

    def _settle_next(self) -> Work[None]:
        priority, gate, bend = heapq.heappop(self._queue)
        if gate in self._settled:
            return
        self._settled.add(gate)
        self._store.work += _GATE_WORK
        cell = gate.source
        self._exits.setdefault(cell, []).append((gate, bend))
        self._first_reached.setdefault(cell, priority)
        for out in (yield from self._ways_out(cell)):
            entry = opposite(out)
            if (
                out.to != gate.to
                and entry not in self._settled
                and (out.to, cell, gate.to) not in self._closed
            ):
                self._offer(entry, _first_bend((out.ax + out.bx) / 2.0, (out.ay + out.by) / 2.0, gate, bend))
        yield

    def _offer(self, gate: Gate, bend: _Bend) -> None:
        if gate.source != self._target.cell:
            x, y, start = (gate.ax + gate.bx) / 2.0, (gate.ay + gate.by) / 2.0, self._start
            total = bend.beyond + math.hypot(bend.x - x, bend.y - y) + start.distance_to(x, y)
            heapq.heappush(self._queue, (total, gate, bend))

    def _ways_out(self, cell: int) -> Work[tuple[Gate, ...]]:
        """A goal need not be stood on, so cliffs and the sea are no bar within reach of it."""
        gates, target = (yield from self._gates.out_of(cell)), self._target
        if is_indoors(cell):
            return gates
        x, y = middle_of(cell)
        if not self._over_cliffs and math.hypot(x - target.x, y - target.y) > target.within + 2.0 * CELL_SIZE:
            return gates
        more = [
            border
            for border in borders(cell)
            if border not in gates
            and border.to != cell
            and (
                self._gates.is_land(cell) and self._gates.is_land(border.to)
                if self._over_cliffs and _gap(border, target) > target.within
                else _gap(border, target) <= target.within
            )
        ]
        return (*gates, *more)


def _gap(border: Gate, target: Target) -> float:
    x = min(max(target.x, min(border.ax, border.bx)), max(border.ax, border.bx))
    y = min(max(target.y, min(border.ay, border.by)), max(border.ay, border.by))
    return math.hypot(x - target.x, y - target.y)


def _first_bend(x: float, y: float, gate: Gate, bend: _Bend) -> _Bend:
    """On the way from a point through a gate to a bend: that one, or else the gate's end that is rounded."""
    _, _, ax, ay, bx, by, upright = gate
    px, py, beyond = bend
    dx, dy = px - x, py - y
    through = (ax - bx) * dy - (ay - by) * dx < 0.0 and (ax - bx) * (py - by) - (ay - by) * (px - bx) <= 1e-6
    if not upright or (through and dx * (ay - y) - dy * (ax - x) >= 0.0 >= dx * (by - y) - dy * (bx - x)):
        return bend
    by_a, by_b = math.hypot(px - ax, py - ay), math.hypot(px - bx, py - by)
    if by_a + math.hypot(ax - x, ay - y) <= by_b + math.hypot(bx - x, by - y):
        return _Bend(ax, ay, beyond + by_a)
    return _Bend(bx, by, beyond + by_b)
