"""A* over the points that the probe has shown the body can walk to.

Steps are proposed at four scales, from whole terrain cells and doorways down to half a metre, and are walked
only once they look best. Each scale has its own queue and a share of the work, so that neither a maze of
cliffs nor a gap between two tables starves the other. A finer scale is tried where a coarser step has failed.
"""

import heapq
import math
from collections.abc import Generator, Iterator
from typing import Final, NamedTuple

from common.position import is_indoors
from common.world.indoors import Cell
from services.sim.navigation.goal import Target
from services.sim.navigation.portal_heuristic import PortalHeuristic, threshold
from services.sim.navigation.probe import ROOMY, TIGHT, GroundPoint, Probe
from services.sim.navigation.terrain_checks import nothing_to_stand_on
from services.sim.physics.loaded_landblock import LoadedLandblock

_STRIDES: Final = (24.0, 6.0, 1.5, 0.5)
_SHARES: Final = (4.0, 2.0, 2.0, 1.0)
_INDOOR_SCALE: Final = 2  # indoors the doorways stand in for the two coarsest lattices
_FINEST: Final = len(_STRIDES) - 1
_LATTICE_X: Final = 6.0  # these keep the coarse lattice off the edges of the terrain's triangles
_LATTICE_Y: Final = 12.0

_HEURISTIC_WEIGHT: Final = 1.3
_SQUEEZE: Final = 1.5  # metres that a tight step counts extra
_GOAL_SIGHT: Final = 30.0
_ENTRANCE_SIGHT: Final = 20.0
_DOORWAY_GAP: Final = 0.5  # metres between a doorway and a body that is about to go through
_SAME_FLOOR: Final = 1.0
_STEP_WORK: Final = 6


class Node(NamedTuple):
    point: GroundPoint
    cost: float = 0.0
    scale: int = 0  # of the step that led here
    tight: bool = False  # that step has no room to spare
    parent: "Node | None" = None


class _Aim(NamedTuple):
    x: float
    y: float
    cell: int  # as far as it can be known beforehand
    z: float | None = None  # likewise
    scale: int = 0
    goal: bool = False


class Search:
    def __init__(self, probe: Probe, heuristic: PortalHeuristic, target: Target, within: float) -> None:
        self._probe = probe
        self._heuristic = heuristic
        self._target = target
        self._within = within
        self._goal = _Aim(target.x, target.y, target.cell, target.z, goal=True)
        self._queues: list[list[tuple[float, int, Node, _Aim]]] = [[] for _ in _STRIDES]
        self._spent = [0.0 for _ in _STRIDES]
        self._steps = 0
        self._reached: dict[tuple[int, int], list[GroundPoint]] = {}
        self._refined: set[tuple[int, float, float, float]] = set()
        self._failed: set[tuple[float, ...]] = set()

    def run(self, start: GroundPoint, work_limit: int) -> Generator[None, None, Node | None]:
        """The last node of a path. None after `patience` of the probe's work that got it little nearer."""
        probe, target, first = self._probe, self._target, Node(start)
        if self._is_there(start):
            return first
        if not is_indoors(target.cell) and nothing_to_stand_on(
            probe.space.land, target.x, target.y, self._within
        ):
            return None
        self._propose(first, self._goal)
        self._expand(first)
        nearest, nearest_at = math.inf, probe.work
        while probe.work - nearest_at < work_limit and (busy := self._busy()):
            queue, work = min(busy, key=self._spent.__getitem__), probe.work
            _, _, source, aim = heapq.heappop(self._queues[queue])
            node = yield from self._take(source, aim)
            if node and aim.goal:
                return node
            if node:
                self._expand(node)
                left = self._heuristic.estimate(*node.point[:4])
                if left < max(nearest * 0.8, nearest - 100.0):
                    nearest, nearest_at = left, probe.work
            probe.work += _STEP_WORK
            self._spent[queue] += (probe.work - work) / _SHARES[queue]
            yield
        return None

    def _take(self, source: Node, aim: _Aim) -> Generator[None, None, Node | None]:
        start = source.point
        distance = start.distance_to(aim.x, aim.y)
        attempt = _attempt(start, aim, distance)
        if attempt in self._failed or (not aim.goal and self._seen(aim.x, aim.y, aim.z, start)):
            return None
        may_squeeze = aim.scale == _FINEST or ((aim.goal or aim.z is not None) and distance < _STRIDES[1])
        for margin in (ROOMY, TIGHT) if may_squeeze else (ROOMY,):
            end, complete, _, _ = yield from self._probe.walk(start, aim.x, aim.y, margin)
            if self._is_there(end) if aim.goal else complete:
                if not aim.goal and self._seen(end.x, end.y, end.z, end):
                    return None
                self._reached.setdefault(_key(end.x, end.y), []).append(end)
                cost = source.cost + math.dist(start[1:4], end[1:4]) + (_SQUEEZE if margin == TIGHT else 0.0)
                return Node(end, cost, aim.scale, margin == TIGHT, source)
        self._failed.add(attempt)
        if aim.scale < _FINEST:
            self._propose_lattice(source, max(aim.scale + 1, _INDOOR_SCALE if is_indoors(start.cell) else 0))
        return None

    def _expand(self, node: Node) -> None:
        point, target = node.point, self._target
        inside = is_indoors(point.cell)
        if node.parent and point.distance_to(target.x, target.y) < _GOAL_SIGHT and self._adjoins(point.cell):
            self._propose(node, self._goal)
        for block, room in self._rooms_with_doorways(point):
            self._propose_doorways(node, block, room)
        if not inside:
            self._propose_lattice(node, 0)
        for scale in range(_INDOOR_SCALE if inside else 1, _FINEST + 1):
            wanted = scale <= node.scale or (scale == _INDOOR_SCALE and not point.on_terrain)
            if wanted and not self._probe.in_the_open(point, 2.0 * _STRIDES[scale]):
                self._propose_lattice(node, scale)

    def _rooms_with_doorways(self, point: GroundPoint) -> Iterator[tuple[LoadedLandblock, Cell]]:
        land = self._probe.space.land
        if is_indoors(point.cell):
            block = land.loaded.get(point.cell >> 16)
            if block and (room := block.contents.cells.get(point.cell)):
                yield block, room
        elif is_indoors(self._target.cell) or not point.on_terrain:
            for static in land.statics.near(point.x, point.y, _ENTRANCE_SIGHT) or ():
                if isinstance(static.source, Cell):
                    yield static.block, static.source

    def _propose_doorways(self, node: Node, block: LoadedLandblock, room: Cell) -> None:
        """Propose a point before each doorway and one beyond it, so that it is crossed squarely."""
        inside = is_indoors(node.point.cell)
        gap = self._probe.outer_radius + _DOORWAY_GAP
        for opening in room.openings:
            nx, ny, nz, _ = opening.plane
            if abs(nz) < 0.7 and (inside or opening.to is None):
                x, y, z = threshold(block, room, opening)
                self._propose(node, _Aim(x - nx * gap, y - ny * gap, room.id, z))
                self._propose(node, _Aim(x + nx * gap, y + ny * gap, opening.to or 0, z))

    def _propose_lattice(self, node: Node, scale: int) -> None:
        point, stride = node.point, _STRIDES[scale]
        if (scale, point.x, point.y, point.z) in self._refined:
            return
        self._refined.add((scale, point.x, point.y, point.z))
        i, j = round((point.x - _LATTICE_X) / stride), round((point.y - _LATTICE_Y) / stride)
        for x in (i - 1, i, i + 1):
            for y in (j - 1, j, j + 1):
                self._propose(
                    node, _Aim(x * stride + _LATTICE_X, y * stride + _LATTICE_Y, point.cell, None, scale)
                )

    def _propose(self, node: Node, aim: _Aim) -> None:
        point, (x, y, cell, z, scale, goal) = node.point, aim
        if not goal and self._seen(x, y, z, point):
            return
        left = 0.0 if goal else self._heuristic.estimate(cell, x, y, point.z if z is None else z)
        # Long steps from fine nodes are at the fine queue's expense, or they would swamp the coarse one.
        queue = max(scale, node.scale)
        if not self._queues[queue]:  # an idle queue saves up no credit
            least = min((self._spent[other] for other in self._busy()), default=0.0)
            self._spent[queue] = max(self._spent[queue], least)
        self._steps += 1
        self._probe.work += _STEP_WORK
        priority = node.cost + point.distance_to(x, y) + _HEURISTIC_WEIGHT * left
        heapq.heappush(self._queues[queue], (priority, self._steps, node, aim))

    def _busy(self) -> list[int]:
        return [number for number, queue in enumerate(self._queues) if queue]

    def _seen(self, x: float, y: float, z: float | None, source: GroundPoint) -> bool:
        """Whether the search has stood here before, on the floor that a step from `source` would reach."""
        for point in self._reached.get(_key(x, y), ()):
            if z is None and point.on_terrain and source.on_terrain:
                return True
            if abs(point.z - (source.z if z is None else z)) < _SAME_FLOOR:
                return True
        return False

    def _is_there(self, point: GroundPoint) -> bool:
        target = self._target
        distance = point.distance_to(target.x, target.y)
        if distance > self._within or not target.level_with(point.z, distance):
            return False
        return distance < self._probe.outer_radius or self._adjoins(point.cell)  # or a wall might be between

    def _adjoins(self, cell: int) -> bool:
        """Whether it is the goal's cell or opens onto it. All outdoors counts as one."""
        goal = self._target.cell
        inner, outer = (cell, goal) if is_indoors(cell) else (goal, cell)
        if cell == goal or not is_indoors(inner):
            return True
        room = self._probe.space.static_world.cell(inner)
        wanted = outer if is_indoors(outer) else None
        return room is not None and any(opening.to == wanted for opening in room.openings)


def _key(x: float, y: float) -> tuple[int, int]:
    return round(x * 4.0), round(y * 4.0)


def _attempt(start: GroundPoint, aim: _Aim, distance: float) -> tuple[float, ...]:
    """A key that is equal for steps to one point from so nearly the same place that they would fail alike."""
    blur = 2.0 ** math.floor(math.log2(max(distance / 5.0, 0.25)))
    return aim.x, aim.y, aim.scale, blur, start.x // blur, start.y // blur, start.z // max(blur, 1.0)
