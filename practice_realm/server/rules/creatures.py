"""Creatures that wander, chase, fight, go home and die."""

import math
from enum import Enum, auto
from typing import Final

from common.dat.models import RESTING
from common.geometry import ZERO, scale
from common.messages.flags import PropertyFloat, PropertyInt
from common.messages.movement import Movement, MoveToObject, MoveToPosition
from common.messages.stats import VITALS
from common.motion_commands import DEAD, HAND_COMBAT, NON_COMBAT, READY
from common.position import Position
from practice_realm.content.weenies import BodyPart, WeenieTemplate
from practice_realm.server.accounts.character_sheet import CharacterSheet
from practice_realm.server.connection import ServerConnection
from practice_realm.server.items.description import state_of, weenie_of
from practice_realm.server.rules.blows import strike
from practice_realm.server.rules.corpses import leave_creature_corpse
from practice_realm.server.rules.creature_motion import THINKING_PERIOD, CreatureMotion
from practice_realm.server.rules.kill_credit import credit_kill
from practice_realm.server.rules.magic.creature_spells import cast_at, choose_spell
from practice_realm.server.rules.magic.enchantments import age
from practice_realm.server.rules.magic.targets import Target
from practice_realm.server.rules.melee import ARMS_LENGTH, CHARGE_FLAGS
from practice_realm.server.rules.swings import swing_at
from practice_realm.server.rules.use import turn_to
from practice_realm.server.rules.weapons import melee_weapon
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.combatant import HEARTBEAT, Combatant, Harm
from practice_realm.server.world.objects import command_index, model_of, pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World
from services.sim.motion.parameters import CAN_RUN, DEFAULT_FLAGS, FAR, USE_FINAL_HEADING

NOTICES_WITHIN: Final = 18.0  # metres, unless its template says otherwise
CHASES_WITHIN: Final = 96.0  # of itself, and of its home
WANDERS_WITHIN: Final = 70.0  # of a player
SAFE_RADIUS: Final = 45.0  # around the spawn, where only those who attack are attacked

_NEVER_ATTACKS, _ONLY_RETALIATES = 0x1, 0x40  # bits of its tolerance
_FIRST_LOOK: Final = 0.8  # seconds after a player has come to know it
_LONGEST_DOZE: Final = 2.0
_FASTEST_APPROACH: Final = 18.0  # metres a second
_WANDER_RADIUS: Final = 6.0  # metres from home
_RESTS_FOR: Final = (4.0, 20.0)
_REACH: Final = 0.75
_AFTER_A_SPELL: Final = 2.0  # seconds until it does anything else


class AiState(Enum):
    RESTING = auto()
    WANDERING = auto()
    ALERTED = auto()  # taking up its fighting stance
    CHASING = auto()
    ATTACKING = auto()
    GOING_HOME = auto()


class Creature(Combatant):
    placement = RESTING

    def __init__(self, world: World, template: WeenieTemplate, home: Position) -> None:
        sheet = CharacterSheet.of_template(world.dats, template)
        super().__init__(
            world.dats,
            world.new_guid(),
            weenie_of(template),
            model_of(template),
            home,
            state_of(template),
            sheet,
        )
        self.template: WeenieTemplate = template
        self.world = world
        world.arm(self, template.wielded)
        self.home = home
        self.ai_state = AiState.RESTING
        self.target: Player | None = None
        self._provoked = False  # by its target
        self._tolerance = template.ints.get(PropertyInt.TOLERANCE, 0)
        self._notices_within = template.floats.get(PropertyFloat.VISUAL_AWARENESS_RANGE, NOTICES_WITHIN)
        self._physics = world.shared(CreatureMotion)
        self._watching = False
        self._swing_ends = -math.inf
        self._beat_at = world.scheduler.now
        self._until = world.scheduler.now + world.rng.uniform(*_RESTS_FOR)  # when this state times out

    @property
    def is_active(self) -> bool:
        return self.ai_state is not AiState.RESTING and self.vulnerable

    def describe_to(self, connection: ServerConnection) -> None:
        super().describe_to(connection)
        if not self._watching:
            self._watching = True
            self.world.scheduler.run(self._keep_watch())

    def attacked_by(self, attacker: Combatant) -> None:
        if not isinstance(attacker, Player) or self._tolerance & _NEVER_ATTACKS or not self.vulnerable:
            return
        if self.target is None:
            self._alert(attacker)
        self._provoked |= attacker is self.target

    def think(self) -> None:
        actor, before = self._physics.actor(self), self.position
        self.velocity = ZERO
        if actor.position.distance_to(before) > 0.01 or actor.move_to.active:
            self.world.move(self, actor.position)
            self.velocity = scale(before.offset_to(self.position), 1 / THINKING_PERIOD)
            self.broadcast(self.position_update(actor.body.on_walkable))
        overdue = self.world.scheduler.now >= self._until
        if self.target:
            self._hunt(self.target, overdue, under_way=actor.move_to.active)
        elif overdue or not actor.move_to.active:
            if self.ai_state is AiState.GOING_HOME and overdue:  # something is in its way
                actor.teleport(self.home)
                self.next_sequence("teleport")
                self.world.move(self, self.home)
                self.broadcast(self.position_update())
            self.velocity = ZERO
            self._become(AiState.RESTING, self.world.rng.uniform(*_RESTS_FOR), pose(READY))

    def _keep_watch(self) -> Steps:
        """Runs for as long as any player knows of the creature, and less often the further they are."""
        yield _FIRST_LOOK
        while self.observers and self.vulnerable:
            self._recover()
            players = self.world.observers_of(self)
            distances = {player: self.position.distance_to(player.position) for player in players}
            nearest = min(distances.values())
            if self.ai_state in (AiState.RESTING, AiState.WANDERING) and not self._tolerance & _NEVER_ATTACKS:
                self._look_around(distances, nearest)
            yield min(
                max((nearest - self._notices_within) / _FASTEST_APPROACH, THINKING_PERIOD), _LONGEST_DOZE
            )
        self._watching = False

    def _look_around(self, distances: dict[Player, float], nearest: float) -> None:
        noticed = [
            each for each, far in distances.items() if far <= self._notices_within and self._may_attack(each)
        ]
        if noticed and not self._tolerance & _ONLY_RETALIATES:
            self._alert(min(noticed, key=distances.__getitem__))
        elif (
            self.ai_state is AiState.RESTING
            and nearest <= WANDERS_WITHIN
            and self.world.scheduler.now >= self._until
        ):
            self._wander()

    def _recover(self) -> None:
        """Makes up for the heartbeats that passed while nobody was near."""
        beats = (self.world.scheduler.now - self._beat_at) // HEARTBEAT
        if beats:
            self._beat_at += beats * HEARTBEAT
            for vital in VITALS:
                self.regenerate(vital, beats)
            age(self.world, Target(self), beats)

    def _alert(self, player: Player) -> None:
        self.target = player
        seconds = self.world.animation_seconds(self.model, HAND_COMBAT) + THINKING_PERIOD
        self._become(AiState.ALERTED, seconds, pose(READY, HAND_COMBAT))

    def _hunt(self, target: Player, overdue: bool, under_way: bool) -> None:
        if self.world.scheduler.now < self._swing_ends:
            return
        if not self._may_attack(target):
            self.target, self._provoked = None, False
            self._end_chase()
            self._become(AiState.GOING_HOME, 45.0, _move_to(self.home, HAND_COMBAT, self.run_rate))
        elif overdue and (spell := choose_spell(self.world, self, target)):
            seconds = self._until_next_attack(self.world.seconds_to_face(self, target) + _AFTER_A_SPELL)
            self._become(AiState.ATTACKING, seconds, turn_to(self, target))
            self.motion = pose(READY, HAND_COMBAT)
            self.world.scheduler.run(cast_at(self.world, self, spell, target))
        elif self.gap_to(target) <= _REACH and (overdue or self.ai_state is AiState.CHASING):
            self._end_chase()
            self._attack(target)
        elif not under_way if self.ai_state is AiState.CHASING else overdue:
            place = Position(target.position.cell, *target.position.origin)
            numbers = (CHARGE_FLAGS, ARMS_LENGTH, 0.0, FAR, 1.0, 1.0, 0.0, self.run_rate)
            chase = MoveToObject(command_index(HAND_COMBAT), place, *numbers, target=target.guid)
            self._become(AiState.CHASING, math.inf, chase)

    def _attack(self, target: Player) -> None:
        world, height = self.world, self.world.rng.randint(1, 3)
        parts = [part for part in self.template.body_parts.values() if part.damage]
        weapon = melee_weapon(self, world.rng.choice(parts) if parts else BodyPart())
        swing = swing_at(world, self, target.guid, HAND_COMBAT, weapon, height, power=0.5)
        self._become(AiState.ATTACKING, self._until_next_attack(swing.seconds), swing.movement)
        self._swing_ends = world.scheduler.now + swing.seconds
        self.motion = pose(READY, HAND_COMBAT)
        world.scheduler.after(
            swing.lands_after, lambda: self.vulnerable and strike(world, self, target, weapon, height)
        )

    def _until_next_attack(self, seconds: float) -> float:
        """Counted from the start of an attack that takes so many seconds."""
        return seconds + self.world.rng.uniform(
            0.0, self.template.floats.get(PropertyFloat.POWERUP_TIME, 1.0)
        )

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
        self._become(AiState.WANDERING, 10.0, _move_to(place, NON_COMBAT, run_rate=0.0))

    def _become(self, ai_state: AiState, seconds: float, movement: Movement) -> None:
        self.ai_state, self._until, self.motion = ai_state, self.world.scheduler.now + seconds, movement
        self._physics.actor(self).apply_movement(movement)
        self._physics.activate(self)
        self.broadcast_motion(movement)

    def _may_attack(self, player: Player) -> bool:
        place = player.position
        return (
            player.vulnerable
            and (self._provoked or place.distance_to(self.world.spawn_plan.spawn) > SAFE_RADIUS)
            and max(place.distance_to(self.position), place.distance_to(self.home)) <= CHASES_WITHIN
        )

    def _die(self, harm: Harm) -> None:
        killer = credit_kill(self.world, self, harm)
        self.target, self.velocity, self.motion = None, ZERO, pose(DEAD)
        self.broadcast_motion(self.motion)

        def fall() -> None:
            if self.present:
                leave_creature_corpse(self.world, self, self.template, killer)
                self.world.remove(self)

        self.world.scheduler.after(self.world.animation_seconds(self.model, DEAD), fall)


def _move_to(place: Position, style: int, run_rate: float) -> MoveToPosition:
    flags = DEFAULT_FLAGS | USE_FINAL_HEADING if run_rate else DEFAULT_FLAGS & ~CAN_RUN
    numbers = (flags, 0.6, 0.0, FAR, 1.0, 1.0, place.heading, run_rate)
    return MoveToPosition(command_index(style), Position(place.cell, *place.origin), *numbers)
