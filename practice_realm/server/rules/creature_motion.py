"""Moves the creatures with the simulation's code, by the same movements that clients are sent."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Final, Protocol

from common.bus.poses import TICK_SECONDS
from common.messages.flags import PhysicsState
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

if TYPE_CHECKING:
    from services.sim.motion.actor import Actor
    from services.sim.motion.motion_world import MotionWorld

_STATE: Final = (PhysicsState.GRAVITY | PhysicsState.REPORT_COLLISIONS).value
_TICKS_PER_THOUGHT: Final = 6
THINKING_PERIOD: Final = _TICKS_PER_THOUGHT * TICK_SECONDS


class Thinker(Protocol):
    """What the physics needs of a creature."""

    guid: int
    target: Player | None

    @property
    def is_active(self) -> bool: ...

    def think(self) -> None: ...


class CreatureMotion:
    """A world's physics for creatures. It runs only while one of them is up and about."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._active: dict[int, Thinker] = {}
        self._running = False

    @cached_property
    def _stage(self) -> "MotionWorld":
        """Made when the first creature stirs, which keeps the start quick."""
        from services.sim.motion.motion_world import MotionWorld
        from services.sim.physics.space import Space

        return MotionWorld(self._world.dats, Space(self._world.dats))

    def activate(self, creature: Thinker) -> None:
        """Has it think five times a second, until it comes to rest or is gone."""
        self._active[creature.guid] = creature
        if not self._running:
            self._running = True
            self._world.scheduler.after(THINKING_PERIOD, self._step)

    def actor(self, obj: ServerObject) -> "Actor":
        """Its simulated body. That is made on first need, since making it loads the land."""
        model = obj.model
        return self._stage.actors.get(obj.guid) or self._stage.spawn(
            obj.guid, obj.position, model.setup, model.motion_table, scale=model.scale, state=_STATE
        )

    def place_stand_in(self, player: ServerObject) -> None:
        """Puts a body where a player last said it was, for a creature to run at."""
        actor = self.actor(player)
        if math.dist(actor.point[:2], player.position.world[:2]) > 0.01:
            actor.place(player.position)

    def _step(self) -> None:
        world, stage = self._world, self._stage
        self._active = {guid: each for guid, each in self._active.items() if each.is_active}
        targets = {each.target.guid: each.target for each in self._active.values() if each.target}
        for guid in stage.actors.keys() - targets.keys():
            if guid in world.players or guid not in world.objects:
                stage.remove(guid)
        for target in targets.values():
            self.place_stand_in(target)
        for _ in range(_TICKS_PER_THOUGHT):
            stage.tick()
        for creature in list(self._active.values()):
            creature.think()
        self._running = bool(self._active)
        if self._running:
            world.scheduler.after(THINKING_PERIOD, self._step)
