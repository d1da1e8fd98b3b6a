"""Plans paths a slice at a time, so that no tick is held up.

Slices are measured in units of work, not in seconds. A plan therefore takes the same number of ticks on any
machine, however busy.
"""

from collections import deque
from typing import Any, Final, Generic, TypeVar

from common.dat.fields import Sphere
from common.position import Position
from services.sim.navigation.coarse_search import CoarseSearch
from services.sim.navigation.edges import Edges, Traveller
from services.sim.navigation.gates import Gates
from services.sim.navigation.goal import Goal, resolve, stand_at
from services.sim.navigation.graph import Graph
from services.sim.navigation.path import Path, Spot
from services.sim.navigation.probe import Probe, Work
from services.sim.navigation.search import Search
from services.sim.navigation.smoothing import smooth
from services.sim.navigation.store import GraphStore
from services.sim.physics.body import Body
from services.sim.physics.collider import Collider
from services.sim.physics.space import Space

T = TypeVar("T")

WORK_PER_TICK: Final = 24_000  # about 14 ms of plain Python; docs/performance.md names the machine

_WORK_PER_TURN: Final = 4_000
_POINT: Final = Collider(Sphere((0.0, 0.0, 0.1), 0.1), None, 0.0, 0.0)  # for a body that has no collider


class Plan(Generic[T]):
    """A search that is under way, until it is `done`."""

    def __init__(self, store: GraphStore, search: Work[T | None]) -> None:
        self.done = False
        self.work = 0  # done so far
        self._store = store
        self._search = search
        self._result: T | None = None
        self._fault: Exception | None = None

    def result(self) -> T | None:
        """None if there is no way. A fault in the search is raised here, so that it ends only this plan."""
        if self._fault:
            raise self._fault
        return self._result

    def advance(self, budget: float) -> int:
        """Work until the budget is spent or the plan is done, and give the amount of work."""
        store = self._store
        store.work = self.work  # so that to a search it is its own work, whoever had a turn in between
        while store.work - self.work < budget and not self.done:
            store.work += 1
            try:
                next(self._search)
            except StopIteration as end:
                self._result, self.done = end.value, True
            except Exception as error:
                self._fault, self.done = error, True
        spent, self.work = store.work - self.work, store.work
        return spent


class Planner:
    """Holds the graph of one world, and shares each tick's work among all its plans."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.store = GraphStore()
        self._gates = Gates(space, self.store)
        self._graphs: dict[object, Graph] = {}  # by the size of the body
        self._plans: deque[Plan[Any]] = deque()

    def graph(self, body: Body) -> Graph:
        collider = body.collider or _POINT
        size = (collider.lower, collider.upper, collider.step_up, collider.step_down)
        if size not in self._graphs:
            self._graphs[size] = Graph(Probe(self.space, self.store, collider), len(self._graphs) + 1)
        return self._graphs[size]

    def plan(self, traveller: Traveller, goal: Goal, start: Spot | Position | None = None) -> Plan[Path]:
        """From anywhere in the world, loaded or not. By default it is from where the traveller stands."""
        graph = self.graph(traveller.body)
        return self._begin(self._path(graph, traveller, start or graph.probe.spot_of(traveller.body), goal))

    def estimate(self, body: Body, goal: Goal, start: Position) -> Plan[float]:
        """The length of the way by the coarse graph alone, which errs on the hopeful side."""
        return self._begin(self._rough_length(self.graph(body), start, goal))

    def abandon(self, plan: Plan[Any]) -> None:
        if plan in self._plans:
            self._plans.remove(plan)

    def advance(self, budget: float = WORK_PER_TICK) -> None:
        """Do about this much work, if there is anything to plan. The plans take turns."""
        while self._plans and budget > 0:
            plan = self._plans.popleft()
            budget -= plan.advance(min(_WORK_PER_TURN, budget))
            if not plan.done:
                self._plans.append(plan)
            self.store.trim()

    def _begin(self, search: Work[T | None]) -> Plan[T]:
        self._plans.append(plan := Plan(self.store, search))
        return plan

    def _path(
        self, graph: Graph, traveller: Traveller, origin: Spot | Position, goal: Goal
    ) -> Work[Path | None]:
        start = origin if isinstance(origin, Spot) else (yield from stand_at(origin, graph))
        target = (yield from resolve(goal, start, graph)) if start else None
        if not (start and target):
            return None
        edges = Edges(graph, traveller, start, target)
        steps = yield from Search(edges, self._gates, start, target).run()
        return None if steps is None else Path(start, (yield from smooth(edges, start, steps)))

    def _rough_length(self, graph: Graph, origin: Position, goal: Goal) -> Work[float | None]:
        start = yield from stand_at(origin, graph)
        target = (yield from resolve(goal, start, graph)) if start else None
        if not (start and target):
            return None
        coarse = CoarseSearch(self._gates, self.store, start, target, (), over_cliffs=False)
        return coarse.estimate(start) if (yield from coarse.connect()) else None
