"""A* over places that the body has been proved able to walk to.

Steps are proposed at four scales, from whole terrain cells and doorways down to half a metre, and are walked
only once they look best. Each scale has its own queue and a share of the work, so that a maze of cliffs and a
gap between two tables are both found without the one drowning the other. A finer scale is called in where a
coarser step has failed.
"""

import heapq
import math
from collections.abc import Generator, Iterator
from typing import Final, NamedTuple

from common.position import is_indoors
from common.world.indoors import Cell
from services.sim.navigation.goal import Target
from services.sim.navigation.probe import ROOMY, TIGHT, Probe, Spot
from services.sim.navigation.signposts import Signposts, threshold
from services.sim.physics.plot import Plot

PATIENCE: Final = 1_000_000  # the probe's work without getting nearer, after which there is no path

_STRIDES: Final = (24.0, 6.0, 1.5, 0.5)
_SHARES: Final = (4.0, 2.0, 2.0, 1.0)
_INDOOR_SCALE: Final = 2  # indoors the doorways stand in for the two coarsest lattices
_FINEST: Final = len(_STRIDES) - 1
_LATTICE_X: Final = 6.0  # these keep the coarse lattice off the edges of the terrain's triangles
_LATTICE_Y: Final = 12.0

_GREED: Final = 1.3
_SQUEEZE: Final = 1.5  # metres that a tight step counts extra
_GOAL_SIGHT: Final = 30.0
_ENTRANCE_SIGHT: Final = 20.0
_SAME_FLOOR: Final = 1.0
_STEP_WORK: Final = 4


class Node(NamedTuple):
    spot: Spot
    cost: float
    tight: bool  # the step from its parent has no room to spare
    parent: "Node | None"


class _Step(NamedTuple):
    promise: float
    number: int  # settles ties
    source: Node
    x: float
    y: float
    z: float | None  # if it is known beforehand
    last: bool


class Search:
    def __init__(self, probe: Probe, signposts: Signposts, target: Target, within: float) -> None:
        self._probe = probe
        self._signposts = signposts
        self._target = target
        self._within = within
        self._queues: list[list[_Step]] = [[] for _ in _STRIDES]
        self._work = [0.0 for _ in _STRIDES]
        self._reached: dict[tuple[int, int], list[Spot]] = {}
        self._proposed: set[tuple[int, float, float, float]] = set()
        self._steps = 0

    def run(self, start: Spot) -> Generator[None, None, Node | None]:
        """The last node of a path, or None."""
        probe = self._probe
        first = Node(start, 0.0, False, None)
        if self._is_there(start):
            return first
        self._propose(0, first, self._target.x, self._target.y, self._target.cell, last=True)
        self._expand(first, 0)
        nearest, nearest_at = math.inf, probe.work
        while probe.work - nearest_at < PATIENCE:
            busy = [scale for scale, queue in enumerate(self._queues) if queue]
            if not busy:
                break
            scale = min(busy, key=self._work.__getitem__)
            step, work = heapq.heappop(self._queues[scale]), probe.work
            node = yield from self._take(step, scale)
            if node and step.last:
                return node
            if node:
                self._expand(node, scale)
                left = self._signposts.estimate(*node.spot[:4])
                if left < nearest - 1.0:
                    nearest, nearest_at = left, probe.work
            probe.work += _STEP_WORK
            self._work[scale] += (probe.work - work) / _SHARES[scale]
            yield
        return None

    def _take(self, step: _Step, scale: int) -> Generator[None, None, Node | None]:
        source, start = step.source, step.source.spot
        if not step.last and self._seen(step.x, step.y, step.z, start):
            return None
        # Off the lattice, the start may be anywhere, even against a wall; so may the goal.
        may_squeeze = scale == _FINEST or (step.last and start.distance_to(step.x, step.y) < _STRIDES[1])
        for margin in (ROOMY, TIGHT) if may_squeeze else (ROOMY,):
            end, complete, _, _ = yield from self._probe.walk(start, step.x, step.y, margin)
            if self._is_there(end) if step.last else complete:
                if not step.last and self._seen(end.x, end.y, end.z, end):
                    return None
                self._reached.setdefault(_key(end.x, end.y), []).append(end)
                cost = source.cost + math.dist(start[1:4], end[1:4]) + (_SQUEEZE if margin == TIGHT else 0.0)
                return Node(end, cost, margin == TIGHT, source)
        if scale < _FINEST:
            self._propose_lattice(source, max(scale + 1, _INDOOR_SCALE if is_indoors(start.cell) else 0))
        return None

    def _expand(self, node: Node, found_at: int) -> None:
        spot, target = node.spot, self._target
        near = spot.distance_to(target.x, target.y) < _GOAL_SIGHT
        if (
            node.parent
            and near
            and (spot.cell == target.cell or not (is_indoors(spot.cell) or is_indoors(target.cell)))
        ):
            self._propose(0, node, target.x, target.y, target.cell, last=True)
        for plot, room in self._rooms_with_doorways(spot):
            self._propose_doorways(node, plot, room)
        if not is_indoors(spot.cell):
            self._propose_lattice(node, 0)
        for scale in range(_INDOOR_SCALE if is_indoors(spot.cell) else 1, _FINEST + 1):
            wanted = scale <= found_at or (scale == _INDOOR_SCALE and not spot.on_terrain)
            if wanted and not self._probe.in_the_open(spot, 2.0 * _STRIDES[scale]):
                self._propose_lattice(node, scale)

    def _rooms_with_doorways(self, spot: Spot) -> Iterator[tuple[Plot, Cell]]:
        land = self._probe.space.land
        if is_indoors(spot.cell):
            plot = land.plots.get(spot.cell >> 16)
            if plot and (room := plot.block.cells.get(spot.cell)):
                yield plot, room
        elif is_indoors(self._target.cell) or not spot.on_terrain:
            for fixture in land.fixtures.near(spot.x, spot.y, _ENTRANCE_SIGHT) or ():
                if isinstance(fixture.thing, Cell):
                    yield fixture.plot, fixture.thing

    def _propose_doorways(self, node: Node, plot: Plot, room: Cell) -> None:
        """A spot before each and one beyond it, so that it is crossed squarely."""
        inside = is_indoors(node.spot.cell)
        apron = self._probe.girth + 0.5
        for opening in room.openings:
            nx, ny, nz, _ = opening.plane
            if abs(nz) < 0.7 and (inside or opening.to is None):
                x, y, z = threshold(plot, room, opening)
                self._propose(0, node, x - nx * apron, y - ny * apron, room.id, z)
                self._propose(0, node, x + nx * apron, y + ny * apron, opening.to or 0, z)

    def _propose_lattice(self, node: Node, scale: int) -> None:
        spot, stride = node.spot, _STRIDES[scale]
        if (scale, spot.x, spot.y, spot.z) in self._proposed:
            return
        self._proposed.add((scale, spot.x, spot.y, spot.z))
        if not self._queues[scale]:  # an idle scale saves up no credit
            busy = [work for work, queue in zip(self._work, self._queues, strict=True) if queue]
            self._work[scale] = max(self._work[scale], min(busy, default=0.0))
        i, j = round((spot.x - _LATTICE_X) / stride), round((spot.y - _LATTICE_Y) / stride)
        for di in (-1, 0, 1):
            for dj in (-1, 0, 1):
                self._propose(
                    scale, node, (i + di) * stride + _LATTICE_X, (j + dj) * stride + _LATTICE_Y, spot.cell
                )

    def _propose(
        self,
        scale: int,
        node: Node,
        x: float,
        y: float,
        cell: int,
        z: float | None = None,
        last: bool = False,
    ) -> None:
        spot = node.spot
        if last or not self._seen(x, y, z, spot):
            left = 0.0 if last else self._signposts.estimate(cell, x, y, spot.z if z is None else z)
            self._steps += 1
            self._probe.work += _STEP_WORK
            promise = node.cost + spot.distance_to(x, y) + _GREED * left
            heapq.heappush(self._queues[scale], _Step(promise, self._steps, node, x, y, z, last))

    def _seen(self, x: float, y: float, z: float | None, source: Spot) -> bool:
        """Whether the search has stood here before, on the floor that a step from `source` would reach."""
        for spot in self._reached.get(_key(x, y), ()):
            if z is None and spot.on_terrain and source.on_terrain:
                return True
            if abs(spot.z - (source.z if z is None else z)) < _SAME_FLOOR:
                return True
        return False

    def _is_there(self, spot: Spot) -> bool:
        target = self._target
        distance = spot.distance_to(target.x, target.y)
        if distance > self._within or (
            target.z is not None and abs(spot.z - target.z) > _SAME_FLOOR + distance
        ):
            return False
        if (
            spot.cell == target.cell
            or distance < self._probe.girth
            or not (is_indoors(spot.cell) or is_indoors(target.cell))
        ):
            return True
        # Being near is no good with a wall between.
        inner, outer = (spot.cell, target.cell) if is_indoors(spot.cell) else (target.cell, spot.cell)
        room = self._probe.space.atlas.cell(inner)
        wanted = outer if is_indoors(outer) else None
        return room is not None and any(opening.to == wanted for opening in room.openings)


def _key(x: float, y: float) -> tuple[int, int]:
    return round(x * 4.0), round(y * 4.0)
