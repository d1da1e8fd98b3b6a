"""Turns the places that a character passes, and what it does there, into few waypoints."""

import math
from collections import deque
from typing import Final, NamedTuple, cast, get_args

from common.bus.topics import RecallPlace, RouteStep
from common.geometry import Vec3, dot, scale, subtract, unit
from common.position import Position
from common.routes import waypoints
from common.routes.waypoints import JumpDirection, Waypoint, WaypointType

# Metres
TOLERANCE: Final = 0.3  # how far the route may lie beside the way that was walked
_LEAST_STEP: Final = 0.1
_SHARP_WITHIN: Final = 1.0
_LONGEST_LEG: Final = 60.0
_SHORT_OF_PORTAL: Final = 3.0  # a point any nearer would run into it before its own waypoint came

_HEIGHT_WEIGHT: Final = 0.3  # a bump needs no point, but another floor does
_MOST_PENDING: Final = 600
_DIRECTIONS: Final[dict[int, JumpDirection]] = {-1: "left", 0: "forward", 1: "right"}
_CLASSES: Final = {"portal": waypoints.PORTAL_CLASS, "npc": waypoints.NPC_CLASS}


class _Sample(NamedTuple):
    tick: int
    position: Position
    weighted: Vec3


def _sample(tick: int, position: Position) -> _Sample:
    x, y, z = position.world
    return _Sample(tick, position, (x, y, z * _HEIGHT_WEIGHT))


class Trail:
    """A step is told only when it is over, so the points since it began are taken back."""

    def __init__(self, earlier: list[Waypoint]) -> None:
        self._settled = list(earlier)  # up to the last step
        self._origin: _Sample | None = None  # where that ended
        self._corners: list[tuple[_Sample, Waypoint]] = []  # since then
        self._pending: list[_Sample] = []  # since the last corner
        self._recent: deque[_Sample] = deque(maxlen=_MOST_PENDING)

    @property
    def waypoints(self) -> list[Waypoint]:
        """The route, if it were to end here."""
        end = self._pending[-1] if self._pending else None
        far = end and math.dist(end.weighted, self._anchor.weighted) > TOLERANCE
        last = [waypoints.point(end.position)] if end and far else []
        return [*self._settled, *(point for _, point in self._corners), *last]

    @property
    def _anchor(self) -> _Sample:
        assert self._origin
        return self._corners[-1][0] if self._corners else self._origin

    def walk(self, tick: int, position: Position) -> None:
        sample = _sample(tick, position)
        if self._origin is None:
            self._origin = sample
            self._settled.append(waypoints.point(position))
        last = self._pending[-1] if self._pending else self._anchor
        if tick > last.tick and math.dist(sample.weighted, last.weighted) >= _LEAST_STEP:
            self._recent.append(sample)
            self._extend(sample)

    def take(self, step: RouteStep) -> None:
        if self._origin is None:
            self.walk(step.began, step.position)
        there, last = step.object_position or step.position, self._settled[-1]
        if step.kind == "portal" and (last.type, last.name) == (WaypointType.NPC, step.name):
            self._settled.pop()  # the talk was the way to be teleported, and any steps since were idle
            self._settle(None)
        elif step.kind == "portal" and step.object_kind == "portal":
            self._settle(self._last_short_of(there, step))
        else:
            self._settle(_sample(step.began, step.position))
        waypoint = _waypoint_for(step, there)
        if waypoint and not (step.kind == "vendor" and waypoint == self._settled[-1]):  # a shop opened again
            self._settled.append(waypoint)
        self._origin = _sample(step.ended, step.arrival or step.position)

    def break_off(self) -> None:
        """The character has left the world, and may come back at another place and tick."""
        self._settled, self._origin = self.waypoints, None
        self._corners, self._pending = [], []
        self._recent.clear()

    def _extend(self, sample: _Sample) -> None:
        """A leg ends once the way strays from it: at a sharp turn, or else as late as it can."""
        while self._pending:
            start, end = self._anchor.weighted, sample.weighted
            misses = _distances_from_line([each.weighted for each in self._pending], start, end)
            if max(misses) > TOLERANCE:
                worst = misses.index(max(misses))
                sharp = math.dist(self._pending[worst].weighted, end) <= _SHARP_WITHIN
                self._turn_at(worst + 1 if sharp else len(self._pending))
            elif math.dist(start, end) > _LONGEST_LEG or len(self._pending) >= _MOST_PENDING:
                self._turn_at(len(self._pending))
            else:
                break
        self._pending.append(sample)

    def _turn_at(self, count: int) -> None:
        corner, self._pending = self._pending[count - 1], self._pending[count:]
        self._corners.append((corner, waypoints.point(corner.position)))

    def _last_short_of(self, portal: Position, step: RouteStep) -> _Sample | None:
        """One who runs into a portal is some way past it before the server answers."""
        before = [each for each in self._recent if each.tick <= step.began]
        near = [each.position.distance_to(portal) <= _SHORT_OF_PORTAL for each in before]
        if True in near:
            while not near[-1]:
                near.pop()
            while near and near[-1]:
                near.pop()
        return before[len(near) - 1] if near else None

    def _settle(self, end: _Sample | None) -> None:
        """Ends this stretch with a point at `end`. With None, none of it is kept."""
        if end:
            self._corners = [corner for corner in self._corners if corner[0].tick < end.tick]
            self._pending = [each for each in self._pending if each.tick < end.tick]
            self._extend(end)
            self._settled += (point for _, point in self._corners)
            if math.dist(end.weighted, self._anchor.weighted) >= _LEAST_STEP:
                self._settled.append(waypoints.point(end.position))
        self._corners, self._pending = [], []
        self._recent.clear()


def _waypoint_for(step: RouteStep, there: Position) -> Waypoint | None:
    here, name = step.position, " ".join(step.name.splitlines())
    match step.kind:
        case "portal":
            return waypoints.portal(
                here, name, there, _CLASSES.get(step.object_kind, waypoints.CONTAINER_CLASS)
            )
        case "npc":
            return waypoints.npc(here, name, there)
        case "vendor":
            return waypoints.vendor(here, name, step.guid)
        case "recall" if name in get_args(RecallPlace):
            return waypoints.recall(here, cast(RecallPlace, name))
        case "recall" if name.isdecimal():
            return waypoints.recall(here, int(name))
        case "jump":
            return waypoints.jump(here, step.heading, step.power, not step.run, _DIRECTIONS[step.sidestep])
    return None


def _distances_from_line(points: list[Vec3], start: Vec3, end: Vec3) -> list[float]:
    way, reach = unit(subtract(end, start)), math.dist(start, end)
    offsets = (subtract(point, start) for point in points)
    return [math.dist(each, scale(way, min(max(dot(each, way), 0.0), reach))) for each in offsets]
