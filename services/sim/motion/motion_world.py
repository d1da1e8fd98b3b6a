"""MotionWorld: holds all the actors and the simulated clock, and steps them."""

import math
from collections.abc import Callable
from itertools import chain
from typing import Final

from common.bus.poses import TICK_SECONDS
from common.cache import Cache
from common.dat.library import Dats
from common.messages.movement import Movement
from common.position import Position
from services.sim.motion.actor import Actor
from services.sim.motion.prepared_table import PreparedMotionTable
from services.sim.motion.targets import TargetStatus
from services.sim.physics.body import EDGE_SLIDE, GRAVITY, Body
from services.sim.physics.space import Space

_CACHED_TABLES: Final = 256
_MAX_SCALE: Final = 100.0


class MotionWorld:
    """Actors at rest are asleep, and cost nothing until something wakes them."""

    def __init__(self, dats: Dats, space: Space) -> None:
        self.dats = dats
        self.space = space
        self.actors: dict[int, Actor] = {}
        self.players: dict[int, Actor] = {}  # those with a Controller
        self.ticks = 0
        self.now = 0.0  # simulated seconds
        self._awake: dict[int, Actor] = {}
        self._last_near: dict[int, int] = {}  # for each actor, a player
        self._holders: dict[int, int] = {}
        self._tables: Cache[tuple[int, int], PreparedMotionTable] = Cache(_CACHED_TABLES)

    def spawn(
        self,
        guid: int,
        position: Position,
        setup: int,
        motion_table: int = 0,
        *,
        scale: float = 1.0,
        state: int = GRAVITY | EDGE_SLIDE,
        creature: bool = True,
        movement: Movement | None = None,
        placement: int = 0,
    ) -> Actor:
        """Put an object on the ground, already making this movement. It replaces any with the same guid.

        Until it plays an animation, its parts lie as in that placement of its setup, or else at rest.
        """
        self.remove(guid)
        model = self.dats.setup(setup)
        body = Body(model, scale if 0.0 < scale <= _MAX_SCALE else 1.0, state)
        body.creature = creature
        if model is None:
            table = self._prepared_table(motion_table, 0)
        else:
            body.pose = model.placement(placement) if placement else ()
            table = self._prepared_table(motion_table or model.default_motion_table, model.default_animation)
        actor = self.actors[guid] = Actor(self, guid, body, table)
        if math.isnan(scale):
            actor.reject("a scale that is not a number")
        actor.place(position)
        if movement is not None:
            actor.apply_movement(movement)
            actor.playback.strip_links()  # a door that is open does not swing, nor a corpse fall
        actor.pose()
        return actor

    def remove(self, guid: int, holder: int = 0) -> None:
        """Take an object out of the world. If someone holds it now, moves towards it lead to them."""
        self._holders.pop(guid, None)
        if holder:
            self._holders[guid] = holder
        actor = self.actors.pop(guid, None)
        if actor is not None:
            self.players.pop(guid, None)
            self._last_near.pop(guid, None)
            self._awake.pop(guid, None)
            actor.move_to.cancel()
            actor.sticky.release()
            actor.targets.tell_watchers(TargetStatus.LEFT_WORLD)
            actor.awake = actor.settled = False
            self.space.remove(actor.body)

    def find(self, guid: int) -> Actor | None:
        """The object, or else whoever holds it, or holds the pack that it is in."""
        holder = self._holders.get(guid, guid)
        return self.actors.get(self._holders.get(holder, holder))

    def tick(self, on_stepped: Callable[[Actor], None] | None = None) -> list[Actor]:
        """Step the actors that are awake, and return them. The others can only be playing an idle loop.

        `on_stepped` gets each one while it is still in the processor's cache.
        """
        self.ticks += 1
        self.now = self.ticks * TICK_SECONDS
        stepped = list(self._awake.values())
        for actor in stepped:
            actor.step(TICK_SECONDS)
            if on_stepped is not None:
                on_stepped(actor)
            if not actor.awake:
                self._awake.pop(actor.guid, None)
        return stepped

    def mark_awake(self, actor: Actor) -> None:
        if self.actors.get(actor.guid) is actor:
            self._awake[actor.guid] = actor

    def near_a_player(self, actor: Actor, metres: float) -> bool:
        """Whoever was near it the last time nearly always still is, which spares searching a fleet."""
        point, last = actor.point, self.players.get(self._last_near.get(actor.guid, 0))
        for player in chain([last] if last else [], self.players.values()):
            if math.dist(player.point, point) < metres:
                self._last_near[actor.guid] = player.guid
                return True
        return False

    def _prepared_table(self, motion_table: int, default_animation: int) -> PreparedMotionTable:
        key = (motion_table, default_animation)
        table = self._tables.get(key)
        if table is None:
            table = PreparedMotionTable(self.dats, motion_table, default_animation)
            self._tables.put(key, table)
        return table
