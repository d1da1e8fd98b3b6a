"""The StickyManager: keeps an attacker next to its target, and facing it, for a second."""

import math
from typing import TYPE_CHECKING, Final

from common.geometry import EPSILON, Vec3, bearing, subtract

if TYPE_CHECKING:
    from services.sim.motion.actor import Actor

_SECONDS: Final = 1.0
_REACH: Final = 0.3  # metres between the two bodies
_LOOK_AHEAD: Final = 0.5
_SPEED_FACTOR: Final = 5.0
_FALLBACK_SPEED: Final = 15.0


class StickyManager:
    __slots__ = ("_actor", "guid", "until")

    def __init__(self, actor: "Actor") -> None:
        self._actor = actor
        self.guid = 0
        self.until = 0.0

    def stick_to(self, guid: int) -> None:
        """Does nothing if the object is unknown."""
        actor = self._actor
        target = actor.world.find(guid)
        if target is not None and target is not actor:
            self.release()
            actor.wake()
            self.guid, self.until = target.guid, actor.world.now + _SECONDS
            actor.targets.watch(target.guid, _LOOK_AHEAD)

    def release(self) -> None:
        if self.guid:
            self.guid = 0
            self._actor.targets.unwatch()
            self._actor.move_to.cancel()

    def pull(self, target: "Actor", seconds: float) -> Vec3:
        """Face the target, and give the step that replaces the animation's."""
        actor = self._actor
        dx, dy, dz = subtract(target.point, actor.point)
        across = math.sqrt(dx * dx + dy * dy)
        if across < EPSILON:
            return (0.0, 0.0, 0.0)
        actor.set_heading(bearing(dx, dy))
        speed = actor.interpreter.max_speed * _SPEED_FACTOR
        limit = (speed if speed >= EPSILON else _FALLBACK_SPEED) * seconds
        gap = math.sqrt(across * across + dz * dz) - actor.body.radius - target.body.radius - _REACH
        share = min(max(gap, -limit), limit) / across
        return (dx * share, dy * share, 0.0)
