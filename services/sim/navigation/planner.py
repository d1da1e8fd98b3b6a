"""Paths, planned a slice at a time."""

from collections import deque
from collections.abc import Collection, Generator, Iterator
from typing import Final

from common.position import is_indoors
from services.sim.navigation.goal import Goal, Target, resolve
from services.sim.navigation.probe import ROOMY, TIGHT, Probe, Spot
from services.sim.navigation.search import Node, Search
from services.sim.navigation.signposts import Signposts
from services.sim.physics.body import Body
from services.sim.physics.space import Space

_TURN: Final = 0.002  # seconds that a plan may run before the next has its turn
_SLOPPINESS: Final = 0.15  # of `within`, kept back for a body that stops short


class Plan:
    """When it is `done`, `corners` leads from the start to the goal, or is None if nothing does."""

    def __init__(self, probe: Probe, goal: Goal) -> None:
        self.done = False
        self.corners: list[Spot] | None = None
        self.target: Target | None = None
        self.steps = self._run(probe, goal, probe.here())

    def _run(self, probe: Probe, goal: Goal, start: Spot) -> Iterator[None]:
        self.target = target = yield from resolve(goal, start, probe)
        signposts = (yield from _chart(probe.space, start, target)) if target else None
        if target and signposts:
            last = yield from Search(probe, signposts, target, goal.within * (1.0 - _SLOPPINESS)).run(start)
            if last:
                self.corners = yield from _straighten(probe, _unwind(last))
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
            for _ in plan.steps:
                if clock() >= turn_ends:
                    self._plans.append(plan)
                    break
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


def _unwind(last: Node) -> list[Node]:
    nodes = [last]
    while parent := nodes[-1].parent:
        nodes.append(parent)
    return nodes[::-1]


def _straighten(probe: Probe, nodes: list[Node]) -> Generator[None, None, list[Spot]]:
    """Leave out every corner that can be cut, since the body has to stop and turn at each."""
    corners: list[Spot] = []
    at, last = 0, len(nodes) - 1
    while at < last:
        reach = yield from _furthest(probe, nodes, at, last, ROOMY)
        # A squeeze is only as long as it has to be, with a run-up on either side.
        end_of_squeeze = at + 1
        while end_of_squeeze < last and any(
            node.tight for node in nodes[end_of_squeeze : end_of_squeeze + 2]
        ):
            end_of_squeeze += 1
        if end_of_squeeze > reach:
            reach = max(reach, (yield from _furthest(probe, nodes, at, end_of_squeeze, TIGHT)))
        corners.append(nodes[reach].spot)
        at = reach
    return corners


def _furthest(
    probe: Probe, nodes: list[Node], at: int, last: int, margin: float
) -> Generator[None, None, int]:
    """The furthest node in a straight line, sought by leaps that grow while they succeed."""
    start, reach, leap, misses = nodes[at].spot, at + 1, 1, 0
    while reach < last and misses < 3:
        aim = min(reach + leap + misses, last)
        wanted = nodes[aim].spot
        end, complete, _, _ = yield from probe.walk(start, wanted.x, wanted.y, margin)
        if complete and abs(end.z - wanted.z) < 0.5:
            reach, leap, misses = aim, leap * 2, 0
        elif leap > 1:
            leap = 1
        elif aim == last:
            break
        else:
            misses += 1
    return reach
