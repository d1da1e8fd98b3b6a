"""A walker's destination: a fixed position, or an object that may move."""

import math
from typing import Final

from common.position import Position
from services.sim.motion.actor import Actor
from services.sim.navigation.goal import Goal, Target

NEAREST: Final = 0.3  # metres; a body cannot be stopped more exactly

_STRAY: Final = 12.0
_TOUCHING: Final = 0.4  # metres of air that count as touching a solid object


class Destination:
    def __init__(self, walker: Actor, goal: Position | int, within: float, on_ground: bool) -> None:
        self._walker = walker
        self._goal = goal
        self._within = max(within, NEAREST)
        self._on_ground = on_ground
        self._pinned = (math.inf, math.inf)
        self.target: Target | None = None  # what the last plan took it to mean

    @property
    def target_actor(self) -> Actor | None:
        return self._walker.world.find(self._goal) if isinstance(self._goal, int) else None

    @property
    def gone(self) -> bool:
        return isinstance(self._goal, int) and self.target_actor is None

    @property
    def position(self) -> Position:
        if isinstance(self._goal, Position):
            return self._goal
        return (self.target_actor or self._walker).position

    @property
    def gap(self) -> float:
        """The horizontal distance from the walker."""
        return self.gap_from(self._walker.body.x, self._walker.body.y)

    def gap_from(self, x: float, y: float) -> float:
        return math.dist((x, y), self.position.world[:2])

    @property
    def reach(self) -> float:
        """The distance that counts as arrival. A solid object can at most be touched."""
        target_actor, body = self.target_actor, self._walker.body
        if (
            target_actor
            and body.collider
            and target_actor.body.bounding_radius
            and target_actor.body.blocks(body)
        ):
            return max(
                self._within, body.collider.outer_radius + target_actor.body.bounding_radius + _TOUCHING
            )
        return self._within

    @property
    def moved(self) -> bool:
        """Whether it has moved noticeably since `pin`."""
        return self.gap_from(*self._pinned) > self.reach / 2.0

    @property
    def strayed(self) -> bool:
        """Whether it has moved so far since `pin` that the way there is not worth finishing."""
        return self.gap_from(*self._pinned) > max(_STRAY, self.gap * 0.8)

    def pin(self) -> Goal:
        """Record where it is now, and return that as a goal to plan for."""
        position = self.position
        self._pinned, self.target = position.world[:2], None
        return Goal(position, self.reach, self._on_ground)

    def reached(self, slack: float = 0.0) -> bool:
        gap, target_actor, target = self.gap, self.target_actor, self.target
        if target_actor and (target is None or self.moved):
            body = target_actor.body
            target = Target(body.cell, body.x, body.y, body.z if body.contact else None)
        return (
            target is not None and gap <= self.reach + slack and target.level_with(self._walker.body.z, gap)
        )
