"""Moves a remote object smoothly towards the positions that the server reports, instead of snapping it."""

from typing import Final

from common.geometry import EPSILON, Vec3, facing, length, normalized, scale, subtract
from common.position import Position
from services.sim.physics.body import Body

_REACHED: Final = 0.05  # metres
_NEARLY_REACHED: Final = 0.2
_SNAP_OUTDOORS: Final = 100.0
_SNAP_INDOORS: Final = 20.0
_MAX_WAYPOINTS: Final = 20
_SPEED_FACTOR: Final = 2.0
_FALLBACK_SPEED: Final = 7.5
_TICKS_A_CHECK: Final = 5
_LEAST_PROGRESS: Final = 0.3  # of what the speed allows
_MAX_FAILURES: Final = 3
_SILENCE: Final = 1.5  # seconds; a player who has moved reports it within one


class InterpolationManager:
    __slots__ = (
        "_allowed", "_body", "_distance", "_failures", "_keep_heading", "_ticks", "reported", "snap",
        "waypoints",
    )  # fmt: skip

    def __init__(self, body: Body) -> None:
        self._body = body
        self.waypoints: list[Position] = []
        self.snap: Position | None = None  # where to put the body at the end of the tick, if it must be
        self.reported: tuple[Position, float] | None = None  # a player's, and when; until a motion follows
        self._keep_heading = False
        self._failures = 0
        # Progress towards the first waypoint since the last check.
        self._ticks = 0
        self._allowed = 0.0
        self._distance = 0.0

    def add(self, position: Position, keep_heading: bool) -> None:
        here, waypoints = self._body.position, self.waypoints
        self._keep_heading = keep_heading
        leap = (waypoints[-1] if waypoints else here).distance_to(position)
        if self.snap is not None or leap > (_SNAP_INDOORS if here.indoors else _SNAP_OUTDOORS):
            self.snap = position
        elif here.distance_to(position) <= _REACHED:
            self.clear()
            if not keep_heading:
                self._body.rotation = facing(position.heading)
        else:
            while waypoints and waypoints[-1].distance_to(position) < _REACHED:
                waypoints.pop()
            waypoints.append(position)
            if len(waypoints) > _MAX_WAYPOINTS:
                self._drop_first()

    def settle(self, now: float) -> bool:
        """For a body at rest: whether it may stay. If not, it is drawn to the position that was `reported`.

        When a stop and its position arrive together, the stopping animation carries the body past that.
        """
        if self.reported is None or self._body.position.distance_to(self.reported[0]) <= _REACHED:
            return True
        position, reported_at = self.reported
        if now >= reported_at + _SILENCE:
            self.reported = None
            self.add(position, keep_heading=False)
        return False

    def clear(self) -> None:
        self.waypoints.clear()
        self.snap = None
        self._failures = self._ticks = 0

    def pull(self, seconds: float, max_speed: float, sticking: bool) -> Vec3 | None:
        """The offset that replaces the animation's, if any. It also sets the body's rotation."""
        body, waypoint = self._body, self.waypoints[0]
        offset = subtract(waypoint.world, (body.x, body.y, body.z))
        distance = length(offset)
        if distance < _REACHED:
            self._reach_first()
            return None
        speed = max_speed * _SPEED_FACTOR
        stride = (speed if speed >= EPSILON else _FALLBACK_SPEED) * seconds
        if self._stalled(distance, stride) and not sticking:
            if distance < _NEARLY_REACHED:
                self._reach_first()
            else:
                self._fail_first()
            return None
        if not self._keep_heading:
            body.rotation = normalized(waypoint.rotation)
        return offset if distance <= stride else scale(offset, stride / distance)

    def _stalled(self, distance: float, stride: float) -> bool:
        if self._ticks == 0:
            self._distance, self._allowed = distance, 0.0
        self._ticks += 1
        if self._ticks < _TICKS_A_CHECK:
            self._allowed += stride
            return False
        self._ticks = 0
        return self._distance - distance < _LEAST_PROGRESS * self._allowed

    def _reach_first(self) -> None:
        self._drop_first()
        if not self.waypoints:
            self._failures = 0

    def _fail_first(self) -> None:
        self._failures += 1
        if self._failures > _MAX_FAILURES or len(self.waypoints) == 1:
            self.snap = self.waypoints[-1]
        self._drop_first()

    def _drop_first(self) -> None:
        del self.waypoints[0]
        self._ticks = 0
