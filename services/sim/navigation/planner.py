"""Paths, planned a slice at a time."""

from collections import deque
from collections.abc import Collection, Generator, Iterator
from typing import Final

from common.position import is_indoors
from services.sim.navigation.corners import corners_to
from services.sim.navigation.goal import Goal, Target, resolve
from services.sim.navigation.probe import Probe, Spot
from services.sim.navigation.search import Search
from services.sim.navigation.signposts import Signposts
from services.sim.physics.body import Body
from services.sim.physics.space import Space

_PATIENCE: Final = 750_000
_TURN: Final = 0.002  # seconds that a plan may run before the next has its turn
_SLOPPINESS: Final = 0.15  # of `within`, kept back for a body that stops short


class Plan:
    """When it is `done`, `corners` leads from the start to the goal, or is None if nothing does."""

    def __init__(self, probe: Probe, goal: Goal) -> None:
        probe.goal = goal.position.world[:2]
        self.done = False
        self.fault: Exception | None = None  # for whoever waits for the plan to raise
        self.corners: list[Spot] | None = None
        self.target: Target | None = None
        self.steps = self._run(probe, goal, probe.here())

    def _run(self, probe: Probe, goal: Goal, start: Spot) -> Iterator[None]:
        self.target = target = yield from resolve(goal, start, probe)
        signposts = (yield from _chart(probe.space, start, target)) if target else None
        if target and signposts:
            within = goal.within * (1.0 - _SLOPPINESS)
            last = yield from Search(probe, signposts, target, within).run(start, _PATIENCE)
            if last is None and probe.met_creature:  # which may well have made way by the time it is reached
                probe.heeds_creatures = False
                last = yield from Search(probe, signposts, target, within).run(start, _PATIENCE // 4)
            if last:
                self.corners = yield from corners_to(last, probe)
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


def _chart(space: Space, start: Spot, target: Target) -> Generator[None, None, Signposts | None]:
    """None if the portals alone show that there is no way."""
    land, signposts = space.land, Signposts(target)
    if is_indoors(target.cell):
        yield from land.fetch(target.cell >> 16)
        yield from signposts.chart_goal(land.plots[target.cell >> 16])
    if is_indoors(start.cell) and not signposts.leads_from(start.cell):
        yield from land.fetch(start.cell >> 16)
        plot = land.plots[start.cell >> 16]
        if not plot.block.dungeon:
            yield from signposts.chart_start(plot)
    return signposts if signposts.leads_from(start.cell) else None
