"""The TargetManager: tracks the position of a move-to's target, twice a second as the game does."""

import math
from enum import Enum
from typing import TYPE_CHECKING, Final

from common.geometry import ZERO, Vec3, add, scale

if TYPE_CHECKING:
    from services.sim.motion.actor import Actor

_CHECK_SECONDS: Final = 0.5
_NOTICED_METRES: Final = 0.5  # smaller moves are not passed on
_UNKNOWN_TARGET_SECONDS: Final = 10.0


class TargetStatus(Enum):
    OK = "ok"
    LEFT_WORLD = "left the world"
    TELEPORTED = "teleported"
    TIMED_OUT = "timed out"


class TargetManager:
    """An object watches one target at most, for its move-to or for sticking, and may have many watchers.

    The watcher does the checking, so that a target at rest need not be ticked.
    """

    __slots__ = ("_actor", "due", "guid", "look_ahead", "position", "predicted", "target", "watchers")

    def __init__(self, actor: "Actor") -> None:
        self._actor = actor
        self.watchers: list[TargetManager] = []
        self.guid = 0
        self.target: Actor | None = None
        self.look_ahead = 0.0  # seconds
        self.due = math.inf  # when to call `check`
        self.position: Vec3 = ZERO  # in world coordinates, as last passed on
        self.predicted: Vec3 = ZERO

    def watch(self, guid: int, look_ahead: float) -> None:
        """Start tracking an object. If it is known, the first update is delivered before this returns."""
        self.unwatch()
        world = self._actor.world
        self.guid, self.look_ahead = guid, look_ahead
        self.target = target = world.actors.get(guid)
        if target is not None:
            target.targets.watchers.append(self)
            self.due = world.now + _CHECK_SECONDS
            self._pass_on(target, self._predict(target))
        elif guid:
            self.due = world.now + _UNKNOWN_TARGET_SECONDS
        else:
            self._tell(TargetStatus.TIMED_OUT)

    def unwatch(self) -> None:
        if self.target is not None:
            self.target.targets.watchers.remove(self)
        self.guid, self.target, self.due = 0, None, math.inf

    def check(self) -> None:
        if self.target is None:
            self._tell(TargetStatus.TIMED_OUT)
            return
        self.due = self._actor.world.now + _CHECK_SECONDS
        predicted = self._predict(self.target)
        if math.dist(predicted, self.predicted) > _NOTICED_METRES:
            self._pass_on(self.target, predicted)

    def tell_watchers(self, status: TargetStatus) -> None:
        for watcher in self.watchers[::-1]:
            watcher._tell(status)

    def _predict(self, target: "Actor") -> Vec3:
        return add(target.point, scale(target.velocity, self.look_ahead))

    def _pass_on(self, target: "Actor", predicted: Vec3) -> None:
        self.position, self.predicted = target.point, predicted
        self._tell(TargetStatus.OK)

    def _tell(self, status: TargetStatus) -> None:
        guid = self.guid
        self._actor.move_to.target_changed(guid, status)
        if status is not TargetStatus.OK and self._actor.sticky.guid == guid:
            self._actor.sticky.release()
