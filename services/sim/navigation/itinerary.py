"""The steps that a walker has yet to take. More are planned while it takes them, so that it need not stop."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Final

from msgspec.structs import replace

from common.position import Position
from services.sim.navigation.destination import Destination
from services.sim.navigation.edges import Traveller
from services.sim.navigation.goal import Goal
from services.sim.navigation.obstacles import Contact, Obstacles
from services.sim.navigation.path import EXACT, Path, Spot, Step
from services.sim.navigation.planner import Plan, Planner
from services.sim.navigation.probe import at_once
from services.sim.navigation.track import Track
from services.sim.physics.body import Body

_PASSING: Final = 1.0  # metres from a point on the way that count as passing it
_PLANNED_AHEAD: Final = 40.0  # metres


class Itinerary:
    """It leads by the points of `via`, each of which it removes once passed, and then to the destination."""

    __slots__ = (
        "_body", "_corners", "_destination", "_passed_after", "_plan", "_planner", "_probe", "_taken",
        "_track_from", "_via", "barred", "complete", "steps", "track",
    )  # fmt: skip

    def __init__(
        self,
        planner: Planner,
        body: Body,
        via: deque[Position],
        destination: Destination,
    ) -> None:
        self.steps: deque[Step] = deque()
        self.complete = False  # the steps lead all the way
        self.barred = False  # no way leads on from their end
        self._planner = planner
        self._via = via
        self._destination = destination
        self._body = body
        self._probe = planner.graph(self._body).probe
        self._plan: Plan[Path] | None = None
        self._corners: list[Position] | None = None
        self._taken = 0
        self._track_from = 0  # the steps that were taken before the track
        self.track = self.lay_track()
        self._passed_after: deque[int] = deque()  # so many steps taken, for each point that is planned for

    @property
    def planning(self) -> bool:
        return self._plan is not None

    @property
    def path(self) -> Path:
        """From where the walker is."""
        return Path(self._probe.spot_of(self._body), list(self.steps))

    @property
    def corners(self) -> list[Position]:
        if self._corners is None:
            self._corners = [step.end.position for step in self.steps]
        return self._corners

    @property
    def after_track(self) -> Step | None:
        number = self._steps_on_track
        return self.steps[number] if number < len(self.steps) else None

    def lay_track(self) -> Track:
        """From where the walker is."""
        self.track, self._track_from = Track((self._body.x, self._body.y), self.steps), self._taken
        return self.track

    def locate(self, stride: float) -> None:
        """Find the walker on the track, and count the steps behind it as taken."""
        self.track.locate((self._body.x, self._body.y), stride)
        self.advance(self._track_from + self.track.steps_passed - self._taken)

    def finish_track(self) -> None:
        self.advance(self._steps_on_track)

    def nothing_within(self, metres: float) -> bool:
        """Whether there is no object so near the walker, but for players who pass through each other."""
        return not self._probe.space.body_index.grid.near(self._body.x, self._body.y, metres)

    def collisions(self, metres: float) -> Iterator[Contact]:
        """The bodies that the walker would run into within so many metres, the nearest first."""
        target_actor = self._destination.target_actor
        obstacles = Obstacles(self._probe, self._body, [target_actor.body] if target_actor else ())
        behind = 0.0
        for start, end in self._legs(metres) if obstacles.any_within(metres) else ():
            for contact in obstacles.on_the_way(start, end):
                if contact.touches:
                    yield contact._replace(distance=behind + contact.distance)
            behind += start.distance_to(end.x, end.y)

    def cut_short(self, metres: float) -> None:
        """Keep only the steps of the next so many metres. `update` then plans on from their end."""
        kept = []
        for (start, end), step in zip(self._legs(metres), self.steps, strict=False):
            if end is not step.end:
                step = step._replace(end=at_once(self._probe.walk(start, end.x, end.y, EXACT)))
            kept.append(step)
        whole = self._taken + sum(a is b for a, b in zip(kept, self.steps, strict=False))
        while self._passed_after and self._passed_after[-1] > whole:
            self._passed_after.pop()
        if self._plan:
            self._planner.abandon(self._plan)
        self.steps, self._plan, self.complete, self.barred = deque(kept), None, False, False
        self._corners = None
        self.lay_track()

    def advance(self, steps: int) -> None:
        """That many have been taken."""
        for _ in range(steps):
            self.steps.popleft()
            self._taken, self._corners = self._taken + 1, None
        while self._passed_after and self._passed_after[0] <= self._taken:
            self._passed_after.popleft()
            self._via.popleft()

    def update(self, traveller: Callable[[], Traveller]) -> None:
        """Take in a plan that is done, and begin the next if it is time to, as things then stand."""
        if self._plan and self._plan.done:
            plan, self._plan = self._plan, None
            self._take_in(plan)
        if not (self._plan or self.complete or self.barred) and (path := self.path).length < _PLANNED_AHEAD:
            number = len(self._passed_after)
            goal = Goal(self._via[number], _PASSING) if number < len(self._via) else self._destination.pin()
            self._plan = self._planner.plan(traveller(), goal, path.end)

    def _take_in(self, plan: Plan[Path]) -> None:
        path = plan.result()
        if path is None:
            self.barred = True
            return
        self.steps += path.steps
        self._corners = None
        self.lay_track()
        if len(self._passed_after) == len(self._via):
            self.complete, self._destination.path_end = True, path.end
            return
        # Points that lie close together are passed at once, or planning could not keep up with a run.
        self._passed_after.append(self._taken + len(self.steps))
        while (number := len(self._passed_after)) < len(self._via):
            if self._via[number].distance_to(path.end.position) > _PASSING:
                break
            self._passed_after.append(self._passed_after[-1])
        self.advance(0)

    @property
    def _steps_on_track(self) -> int:
        return self._track_from + self.track.steps - self._taken

    def _legs(self, metres: float) -> Iterator[tuple[Spot, Spot]]:
        """The straight walks of the next so many metres, up to any jump. The last may end on no floor."""
        start = self._probe.spot_of(self._body)
        for step in self.steps:
            end, length = step.end, start.distance_to(step.end.x, step.end.y)
            if step.jump or metres <= 0.0:
                return
            if length > metres:
                x, y = start.towards(end.x, end.y, metres)
                end = replace(start, x=x, y=y, z=start.z + (end.z - start.z) * metres / length)
            yield start, end
            start, metres = end, metres - length
