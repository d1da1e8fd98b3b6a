"""Plans paths a slice at a time, so that no tick is held up.

Slices are measured in the probe's units of work, not in seconds. A plan therefore takes the same number of
ticks on any machine, however busy.
"""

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

WORK_PER_TICK: Final = 24_000  # about 14 ms of plain Python; docs/performance.md names the machine

_WORK_LIMIT: Final = 750_000  # a search gives up after this much work that brings it little nearer
_WORK_PER_TURN: Final = 4_000
_LEAST_STEP_WORK: Final = 30  # for steps that the probe does not count, such as loading the goal's land
_STOP_MARGIN: Final = 0.15  # of `within`, kept back for a body that stops short


class Plan:
    """When it is `done`, `corners` leads from the start to the goal, or is None if nothing does."""

    def __init__(self, probe: Probe, goal: Goal) -> None:
        probe.goal = goal.position.world[:2]
        self.done = False
        self.fault: Exception | None = None  # for whoever waits for the plan to raise
        self.corners: list[GroundPoint] | None = None
        self.target: Target | None = None
        self.work = 0  # done so far
        self._probe = probe
        self._steps = self._run(probe, goal, probe.here())

    def advance(self, budget: float) -> int:
        """Work until the budget is spent or the plan is done, and give the amount of work."""
        probe, spent = self._probe, 0
        while spent < budget and not self.done:
            before = probe.work
            try:
                next(self._steps, None)
            except Exception as error:
                self.fault, self.done = error, True
            spent += max(probe.work - before, _LEAST_STEP_WORK)
        self.work += spent
        return spent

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
    """Shares each tick's work among all the plans of one world."""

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

    def advance(self, budget: float = WORK_PER_TICK) -> None:
        """Do about this much work, if there is anything to plan. The plans take turns."""
        while self._plans and budget > 0:
            plan = self._plans.popleft()
            budget -= plan.advance(min(_WORK_PER_TURN, budget))
            if not plan.done:
                self._plans.append(plan)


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
