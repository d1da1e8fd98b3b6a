"""A walker's destination: a fixed position, or an object that may move."""

import math
from typing import Final

from common.position import Position
from services.sim.motion.actor import Actor
from services.sim.navigation.goal import Goal, on_one_floor
from services.sim.navigation.path import Spot

NEAREST: Final = 0.3  # metres; a body cannot be stopped more exactly

_STRAY: Final = 0.2  # of its distance
_INSIDE: Final = 1.0  # metres within reach at which a path ends
_TOUCHING: Final = 0.4  # metres of air that count as touching a solid object


class Destination:
    def __init__(self, walker: Actor, goal: Position | int, within: float, on_ground: bool) -> None:
        self._walker = walker
        self._goal = goal
        self._within = max(within, NEAREST)
        self._on_ground = on_ground
        self._pinned = (math.inf, math.inf)
        self.path_end: Spot | None = None  # of the last plan, which has found the floor that is meant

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
        touching = self._touching
        return max(self._within, touching + _TOUCHING) if touching else self._within

    @property
    def moving(self) -> bool:
        target_actor = self.target_actor
        return target_actor is not None and any(target_actor.velocity[:2])

    @property
    def moved(self) -> bool:
        """Whether it has moved noticeably since `pin`."""
        return self.gap_from(*self._pinned) > self.reach / 2.0

    @property
    def strayed(self) -> bool:
        """Whether it has moved so far since `pin` that the way there is not worth finishing."""
        if isinstance(self._goal, Position):
            return False
        return self.gap_from(*self._pinned) > max(self.reach / 2.0, self.gap * _STRAY)

    def pin(self) -> Goal:
        """Record where it is now, and return that as a goal to plan for."""
        position = self.position
        self._pinned, self.path_end = position.world[:2], None
        target_actor, reach = self.target_actor, self.reach
        short = max(reach - _INSIDE, self._touching)
        return Goal(position, reach, self._on_ground, target_actor.body if target_actor else None, short)

    def reached(self, slack: float = 0.0) -> bool:
        gap, target_actor, end, body = self.gap, self.target_actor, self.path_end, self._walker.body
        if gap > self.reach + slack:
            return False
        if target_actor and (end is None or self.moved):
            return not target_actor.body.contact or on_one_floor(target_actor.body.z - body.z, gap)
        return end is not None and on_one_floor(end.z - body.z, end.distance_to(body.x, body.y))

    @property
    def _touching(self) -> float:
        """The gap at which the walker would run into it, or 0 if it is not solid."""
        target_actor, body = self.target_actor, self._walker.body
        if (
            target_actor
            and body.collider
            and target_actor.body.bounding_radius
            and target_actor.body.blocks(body)
        ):
            return body.collider.outer_radius + target_actor.body.bounding_radius
        return 0.0
