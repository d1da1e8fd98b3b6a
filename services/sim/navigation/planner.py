"""Paths, planned a slice at a time."""

from collections import deque
from collections.abc import Collection, Generator, Iterator
from typing import Final

from common.position import is_indoors
from services.sim.navigation.goal import Goal, Target, resolve
from services.sim.navigation.portal_heuristic import PortalHeuristic
from services.sim.navigation.probe import GroundPoint, Probe
from services.sim.navigation.search import Search
from services.sim.navigation.smoothing import smooth_path
from services.sim.physics.body import Body
from services.sim.physics.space import Space

_WORK_LIMIT: Final = 750_000
_TURN: Final = 0.002  # seconds that a plan may run before the next has its turn
_STOP_MARGIN: Final = 0.15  # of `within`, kept back for a body that stops short


class Plan:
    """When it is `done`, `corners` leads from the start to the goal, or is None if nothing does."""

    def __init__(self, probe: Probe, goal: Goal) -> None:
        probe.goal = goal.position.world[:2]
        self.done = False
        self.fault: Exception | None = None  # for whoever waits for the plan to raise
        self.corners: list[GroundPoint] | None = None
        self.target: Target | None = None
        self.steps = self._run(probe, goal, probe.here())

    def _run(self, probe: Probe, goal: Goal, start: GroundPoint) -> Iterator[None]:
        self.target = target = yield from resolve(goal, start, probe)
        heuristic = (yield from _build_heuristic(probe.space, start, target)) if target else None
        if target and heuristic:
            within = goal.within * (1.0 - _STOP_MARGIN)
            last = yield from Search(probe, heuristic, target, within).run(start, _WORK_LIMIT)
            if last is None and probe.met_creature:  # which may well have made way by the time it is reached
                probe.avoids_creatures = False
                last = yield from Search(probe, heuristic, target, within).run(start, _WORK_LIMIT // 4)
            if last:
                self.corners = yield from smooth_path(last, probe)
        self.done = True


class Planner:
    """Shares the time that it is given among all the plans of one world."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._plans: deque[Plan] = deque()

    def plan(self, body: Body, goal: Goal, locked: Collection[Body] = ()) -> Plan:
        """From where a body stands now. Shut doors count as open, but for the `locked` ones."""
        plan = Plan(Probe(self.space, body, locked), goal)
        self._plans.append(plan)
        return plan

    def abandon(self, plan: Plan) -> None:
        if plan in self._plans:
            self._plans.remove(plan)

    def advance(self, budget: float) -> None:
        """Plan for about this many seconds, if there is anything to plan."""
        clock = self.space.land.clock
        deadline = clock() + budget
        while self._plans:
            plan = self._plans.popleft()
            turn_ends = min(clock() + _TURN, deadline)
            try:
                for _ in plan.steps:
                    if clock() >= turn_ends:
                        self._plans.append(plan)
                        break
            except Exception as error:
                plan.fault, plan.done = error, True
            if clock() >= deadline:
                return


def _build_heuristic(
    space: Space, start: GroundPoint, target: Target
) -> Generator[None, None, PortalHeuristic | None]:
    """None if the portals alone show that there is no way."""
    land, heuristic = space.land, PortalHeuristic(target)
    if is_indoors(target.cell):
        yield from land.fetch(target.cell >> 16)
        yield from heuristic.measure_from_goal(land.loaded[target.cell >> 16])
    if is_indoors(start.cell) and not heuristic.leads_from(start.cell):
        yield from land.fetch(start.cell >> 16)
        block = land.loaded[start.cell >> 16]
        if not block.contents.dungeon:
            yield from heuristic.measure_from_exits(block)
    return heuristic if heuristic.leads_from(start.cell) else None
