"""Creatures that wander, chase, attack and go home.

The server moves each one with the simulation's code, by the same movements that it sends to clients.
"""

import math
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from common import motion_commands
from common.bus.poses import TICK_SECONDS
from common.dat.models import RESTING
from common.messages import combat, effects, stats
from common.messages.flags import PhysicsState
from common.messages.movement import STICKY, Movement, MoveToObject, MoveToPosition, StateMovement
from common.position import Position
from practice_realm.server.world.objects import (
    ServerModel,
    ServerObject,
    command_index,
    creature_weenie,
    pose,
)
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import FIRST_SIGHT_RANGE, World
from services.sim.motion.parameters import CAN_RUN, DEFAULT_FLAGS, FAR, USE_FINAL_HEADING

if TYPE_CHECKING:
    from services.sim.motion.actor import Actor
    from services.sim.motion.motion_world import MotionWorld

NOTICES_WITHIN: Final = 18.0  # metres
CHASES_WITHIN: Final = 96.0  # of itself, and of its home
SAFE_RADIUS: Final = 45.0  # around the spawn, where nobody is chased
RUN_RATE: Final = 1.6346154

_STATE: Final = (PhysicsState.GRAVITY | PhysicsState.REPORT_COLLISIONS).value
_CHASE_FLAGS: Final = 0x1EFFF
_THINK_TICKS: Final = 6
_WAKE_PERIOD: Final = 0.5
_MAX_CATCH_UP: Final = 0.25  # seconds
_WANDER_RADIUS: Final = 6.0  # metres from home
_REACH: Final = 0.75
_ATTACKS: Final = tuple(
    motion_commands.from_name(name) for name in ("AttackHigh1", "AttackMed1", "AttackLow1")
)
_ATTACK_SPEED: Final = 0.9375
_AIMING_SPEED: Final = 2.25
_ATTACK_PERIOD: Final = 1.5
_BLOW_LANDS_AFTER: Final = 0.43
_BLUDGEON: Final = 4
_HIT_SOUND, _SPLATTER = 0x30, 0x5B


class AiState(Enum):
    RESTING = auto()
    WANDERING = auto()
    ALERTED = auto()  # taking up its fighting stance
    CHASING = auto()
    ATTACKING = auto()
    GOING_HOME = auto()


_NEXT: Final = {
    AiState.RESTING: {AiState.WANDERING, AiState.ALERTED},
    AiState.WANDERING: {AiState.RESTING, AiState.ALERTED},
    AiState.ALERTED: {AiState.CHASING, AiState.ATTACKING, AiState.GOING_HOME},
    AiState.CHASING: {AiState.CHASING, AiState.ATTACKING, AiState.GOING_HOME},
    AiState.ATTACKING: {AiState.CHASING, AiState.ATTACKING, AiState.GOING_HOME},
    AiState.GOING_HOME: {AiState.RESTING},
}


class CreatureManager:
    """Steps the creatures 30 times a second, but only while one of them is busy or has a player near."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.creatures: list[Creature] = []
        self._stepped_to = world.scheduler.now
        self._step()

    @cached_property
    def stage(self) -> "MotionWorld":
        """Made when the first creature wakes, which keeps the start quick."""
        from services.sim.motion.motion_world import MotionWorld
        from services.sim.physics.space import Space

        return MotionWorld(self.world.dats, Space(self.world.dats))

    def _step(self) -> None:
        now = self.world.scheduler.now
        self.creatures = [creature for creature in self.creatures if creature.present]
        awake = [creature for creature in self.creatures if creature.awake]
        self._stepped_to = max(self._stepped_to, now - _MAX_CATCH_UP) if awake else now
        if awake:
            self._sync_actors({creature.target for creature in awake if creature.target})
        while self._stepped_to + TICK_SECONDS <= now:
            self._stepped_to += TICK_SECONDS
            self.stage.tick()
            if self.stage.ticks % _THINK_TICKS == 0:
                for creature in awake:
                    creature.think()
        self.world.scheduler.after(TICK_SECONDS if awake else _WAKE_PERIOD, self._step)

    def place_actor(self, player: Player) -> None:
        """Puts a player's stand-in where the player last said it was, for a creature to run at."""
        actor = self.stage.actors.get(player.guid)
        if actor is None:
            self.stage.spawn(player.guid, player.position, player.model.setup, player.model.motion_table)
        elif math.dist(actor.point[:2], player.position.world[:2]) > 0.01:
            actor.place(player.position)

    def _sync_actors(self, targets: set[Player]) -> None:
        """Simulates only the creatures and the players whom they chase."""
        needed = {each.guid for each in (*self.creatures, *targets)}
        for guid in self.stage.actors.keys() - needed:
            self.stage.remove(guid)
        for player in targets:
            self.place_actor(player)


class Creature(ServerObject):
    placement = RESTING

    def __init__(self, manager: CreatureManager, name: str, model: ServerModel, home: Position) -> None:
        world, weenie = manager.world, replace(creature_weenie(name, 900002), containers_capacity=0)
        super().__init__(world.dats, world.new_guid(), weenie, model, home, _STATE)
        self.world = world
        self.home = home
        self.ai_state = AiState.RESTING
        self.target: Player | None = None
        self._manager = manager
        self._until = self.world.scheduler.now + self.world.rng.uniform(3.0, 8.0)  # when this state times out
        manager.creatures.append(self)

    @property
    def awake(self) -> bool:
        return self.ai_state is not AiState.RESTING or self._nearest(FIRST_SIGHT_RANGE) is not None

    def think(self) -> None:
        actor = self._actor()
        if actor.position.distance_to(self.position) > 0.01 or actor.move_to.active:
            self.world.move(self, actor.position)
            self.broadcast(self.position_update(actor.body.on_walkable))
        overdue = self.world.scheduler.now >= self._until
        if self.target:
            self._hunt(self.target, overdue, under_way=actor.move_to.active)
        elif self.ai_state is AiState.GOING_HOME:
            if overdue:  # something is in its way
                actor.teleport(self.home)
                self.next_sequence("teleport")
            if not actor.move_to.active:
                self._rest()
        elif (player := self._nearest(NOTICES_WITHIN)) and self._may_attack(player):
            self.target = player
            seconds = self.world.animation_seconds(self.model, motion_commands.HAND_COMBAT)
            self._become(AiState.ALERTED, seconds, pose(motion_commands.READY, motion_commands.HAND_COMBAT))
        elif self.ai_state is AiState.WANDERING and (overdue or not actor.move_to.active):
            self._rest()
        elif overdue:
            self._wander()

    def _actor(self) -> "Actor":
        """The creature's simulated body. It is made on first need, since making it loads the land."""
        stage = self._manager.stage
        return stage.actors.get(self.guid) or stage.spawn(
            self.guid, self.position, self.model.setup, self.model.motion_table, state=_STATE
        )

    def _hunt(self, target: Player, overdue: bool, under_way: bool) -> None:
        if not self._may_attack(target):
            self.target = None
            self._end_chase()
            self._become(
                AiState.GOING_HOME,
                45.0,
                self._move_to(self.home, motion_commands.HAND_COMBAT, RUN_RATE),
            )
        elif self.gap_to(target) <= _REACH and (overdue or self.ai_state is AiState.CHASING):
            self._attack(target)
        elif not under_way if self.ai_state is AiState.CHASING else overdue:
            self._manager.place_actor(target)
            place = Position(target.position.cell, *target.position.origin)
            numbers = (_CHASE_FLAGS, 0.6, 0.0, FAR, 1.0, 1.0, 0.0, RUN_RATE)
            chase = MoveToObject(
                command_index(motion_commands.HAND_COMBAT), place, *numbers, target=target.guid
            )
            self._become(AiState.CHASING, math.inf, chase)

    def _attack(self, target: Player) -> None:
        self._end_chase()
        ready = pose(motion_commands.READY, motion_commands.HAND_COMBAT)
        blow = command_index(self.world.rng.choice(_ATTACKS))
        state = replace(ready.state, forward=blow, forward_speed=_ATTACK_SPEED, turn_speed=_AIMING_SPEED)
        self._become(
            AiState.ATTACKING, _ATTACK_PERIOD, StateMovement(ready.stance, state, STICKY, target.guid)
        )
        self.motion = ready
        self.world.scheduler.after(_BLOW_LANDS_AFTER, lambda: self._strike(target))

    def _strike(self, target: Player) -> None:
        if not target.vulnerable:
            return
        damage = self.world.rng.choice((0, 1, 2))
        if not damage:
            target.send_event(combat.Evaded(self.name))
            return
        target.hurt(damage)
        if target.dead:
            return
        target.send_event(
            combat.Wounded(self.name, _BLUDGEON, damage / target.sheet.max_vital(stats.HEALTH), damage)
        )
        target.broadcast(effects.Sound(target.guid, _HIT_SOUND))
        target.broadcast(effects.Effect(target.guid, _SPLATTER))

    def _end_chase(self) -> None:
        """ACE ends a chase by raising the teleport number, so that clients take this position as it is."""
        if self.ai_state is AiState.CHASING:
            self.next_sequence("teleport")
            self.broadcast(self.position_update())

    def _wander(self) -> None:
        x, y, z = self.home.world
        x, y = (middle + self.world.rng.uniform(-_WANDER_RADIUS, _WANDER_RADIUS) for middle in (x, y))
        if self.home.indoors:
            place = Position.in_cell(self.home.cell, (x, y, z))
        else:
            place = Position.outdoors(x, y, self.world.static_world.height_at(x, y) or z)
        self._become(AiState.WANDERING, 10.0, self._move_to(place, motion_commands.NON_COMBAT, run_rate=0.0))

    def _rest(self) -> None:
        self._become(AiState.RESTING, self.world.rng.uniform(3.0, 8.0), pose(motion_commands.READY))

    def _become(self, ai_state: AiState, seconds: float, movement: Movement) -> None:
        assert ai_state in _NEXT[self.ai_state], f"{self.ai_state} cannot lead to {ai_state}"
        self.ai_state, self._until, self.motion = ai_state, self.world.scheduler.now + seconds, movement
        self._actor().apply_movement(movement)
        self.broadcast_motion(movement)

    @staticmethod
    def _move_to(place: Position, style: int, run_rate: float) -> MoveToPosition:
        flags = DEFAULT_FLAGS | USE_FINAL_HEADING if run_rate else DEFAULT_FLAGS & ~CAN_RUN
        numbers = (flags, 0.6, 0.0, FAR, 1.0, 1.0, place.heading, run_rate)
        return MoveToPosition(command_index(style), Position(place.cell, *place.origin), *numbers)

    def _nearest(self, within: float) -> Player | None:
        players = self.world.players
        distances = [(self.position.distance_to(players[guid].position), guid) for guid in self.observers]
        distance, guid = min(distances, default=(math.inf, 0))
        return players[guid] if distance <= within else None

    def _may_attack(self, player: Player) -> bool:
        place = player.position
        return (
            player.vulnerable
            and place.distance_to(self.world.spawn_plan.spawn) > SAFE_RADIUS
            and max(place.distance_to(self.position), place.distance_to(self.home)) <= CHASES_WITHIN
        )
