"""Creatures that wander, chase, attack and go home. They move by the very orders that players are sent."""

import math
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from common import motion_commands
from common.bus.poses import TICK_SECONDS
from common.dat.models import RESTING
from common.messages import combat, effects, stats
from common.messages.movement import STICKY, Movement, MoveToObject, MoveToPosition, StateMovement
from common.messages.objects import Weenie
from common.position import Position
from practice_realm.server.player import Player
from practice_realm.server.things import ON_RADAR, Look, Thing, index, pose
from practice_realm.server.world import FIRST_SIGHT, World
from services.sim.motion.parameters import CAN_RUN, DEFAULT_FLAGS, FAR, USE_FINAL_HEADING

if TYPE_CHECKING:
    from services.sim.motion.actor import Actor
    from services.sim.motion.stage import Stage

NOTICES_WITHIN: Final = 18.0  # metres
CHASES_WITHIN: Final = 96.0  # of itself, and of its home
SANCTUARY: Final = 45.0  # around the spawn, where nobody is chased
RUN_RATE: Final = 1.6346154

_STATE: Final = 0x408
_CHASE_FLAGS: Final = 0x1EFFF
_THINK_TICKS: Final = 6
_WAKE_PERIOD: Final = 0.5
_MOST_CATCH_UP: Final = 0.25  # seconds
_ROAMS: Final = 6.0  # metres from home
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


class Mood(Enum):
    RESTING = auto()
    WANDERING = auto()
    BRISTLING = auto()  # taking up its fighting stance
    CHASING = auto()
    ATTACKING = auto()
    GOING_HOME = auto()


_NEXT: Final = {
    Mood.RESTING: {Mood.WANDERING, Mood.BRISTLING},
    Mood.WANDERING: {Mood.RESTING, Mood.BRISTLING},
    Mood.BRISTLING: {Mood.CHASING, Mood.ATTACKING, Mood.GOING_HOME},
    Mood.CHASING: {Mood.CHASING, Mood.ATTACKING, Mood.GOING_HOME},
    Mood.ATTACKING: {Mood.CHASING, Mood.ATTACKING, Mood.GOING_HOME},
    Mood.GOING_HOME: {Mood.RESTING},
}


class Wildlife:
    """Steps the creatures 30 times a second, but only while one of them has a player near or a way to go."""

    def __init__(self, world: World, spawn: Position) -> None:
        self.world = world
        self.spawn = spawn
        self.creatures: list[Creature] = []
        self._stepped_to = world.agenda.now
        self._turn()

    @cached_property
    def stage(self) -> "Stage":
        """Made when the first creature wakes, which keeps the start quick."""
        from services.sim.motion.stage import Stage
        from services.sim.physics.space import Space

        return Stage(self.world.dats, Space(self.world.dats))

    def _turn(self) -> None:
        now = self.world.agenda.now
        self.creatures = [creature for creature in self.creatures if creature.present]
        awake = [creature for creature in self.creatures if creature.awake]
        self._stepped_to = max(self._stepped_to, now - _MOST_CATCH_UP) if awake else now
        if awake:
            self._cast({creature.quarry for creature in awake if creature.quarry})
        while self._stepped_to + TICK_SECONDS <= now:
            self._stepped_to += TICK_SECONDS
            self.stage.tick()
            if self.stage.ticks % _THINK_TICKS == 0:
                for creature in awake:
                    creature.think()
        self.world.agenda.after(TICK_SECONDS if awake else _WAKE_PERIOD, self._turn)

    def stand_in(self, player: Player) -> None:
        """Have an actor stand where the player last said it was, as something to run at."""
        actor = self.stage.actors.get(player.guid)
        if actor is None:
            self.stage.spawn(player.guid, player.position, player.look.setup, player.look.motion_table)
        elif math.dist(actor.point[:2], player.position.world[:2]) > 0.01:
            actor.place(player.position)

    def _cast(self, quarries: set[Player]) -> None:
        """Only the creatures and those whom they chase are on the stage."""
        needed = {thing.guid for thing in (*self.creatures, *quarries)}
        for guid in self.stage.actors.keys() - needed:
            self.stage.remove(guid)
        for player in quarries:
            self.stand_in(player)


class Creature(Thing):
    placement = RESTING

    def __init__(self, wildlife: Wildlife, name: str, look: Look, home: Position) -> None:
        weenie = Weenie(name, 900002, item_type=0x10, description_flags=0x14, containers_capacity=0)
        weenie = replace(weenie, usable=1, use_radius=0.5, radar_behavior=ON_RADAR)
        super().__init__(wildlife.world, weenie, look, home, _STATE)
        self.home = home
        self.mood = Mood.RESTING
        self.quarry: Player | None = None
        self._wildlife = wildlife
        self._until = self.world.agenda.now + self.world.chance.uniform(3.0, 8.0)  # when the mood runs out
        wildlife.creatures.append(self)

    @property
    def awake(self) -> bool:
        return self.mood is not Mood.RESTING or self._nearest(FIRST_SIGHT) is not None

    def think(self) -> None:
        actor = self._actor()
        if actor.position.distance_to(self.position) > 0.01 or actor.move_to.active:
            self.world.move(self, actor.position)
            self.broadcast(self.position_update(actor.body.on_walkable))
        overdue = self.world.agenda.now >= self._until
        if self.quarry:
            self._hunt(self.quarry, overdue, under_way=actor.move_to.active)
        elif self.mood is Mood.GOING_HOME:
            if overdue:  # something is in its way
                actor.teleport(self.home)
                self.count("teleport")
            if not actor.move_to.active:
                self._rest()
        elif (player := self._nearest(NOTICES_WITHIN)) and self._fair_game(player):
            self.quarry = player
            seconds = self.world.seconds_of(self.look, motion_commands.HAND_COMBAT)
            self._become(Mood.BRISTLING, seconds, pose(motion_commands.READY, motion_commands.HAND_COMBAT))
        elif self.mood is Mood.WANDERING and (overdue or not actor.move_to.active):
            self._rest()
        elif overdue:
            self._wander()

    def _actor(self) -> "Actor":
        """Made on first need, since that loads the land."""
        stage = self._wildlife.stage
        return stage.actors.get(self.guid) or stage.spawn(
            self.guid, self.position, self.look.setup, self.look.motion_table, state=_STATE
        )

    def _hunt(self, quarry: Player, overdue: bool, under_way: bool) -> None:
        if not self._fair_game(quarry):
            self.quarry = None
            self._pin_down()
            self._become(
                Mood.GOING_HOME, 45.0, self._way_to(self.home, motion_commands.HAND_COMBAT, RUN_RATE)
            )
        elif self.gap_to(quarry) <= _REACH and (overdue or self.mood is Mood.CHASING):
            self._attack(quarry)
        elif not under_way if self.mood is Mood.CHASING else overdue:
            self._wildlife.stand_in(quarry)
            place = Position(quarry.position.cell, *quarry.position.origin)
            numbers = (_CHASE_FLAGS, 0.6, 0.0, FAR, 1.0, 1.0, 0.0, RUN_RATE)
            chase = MoveToObject(index(motion_commands.HAND_COMBAT), place, *numbers, target=quarry.guid)
            self._become(Mood.CHASING, math.inf, chase)

    def _attack(self, quarry: Player) -> None:
        self._pin_down()
        ready = pose(motion_commands.READY, motion_commands.HAND_COMBAT)
        blow = index(self.world.chance.choice(_ATTACKS))
        state = replace(ready.state, forward=blow, forward_speed=_ATTACK_SPEED, turn_speed=_AIMING_SPEED)
        self._become(Mood.ATTACKING, _ATTACK_PERIOD, StateMovement(ready.stance, state, STICKY, quarry.guid))
        self.motion = ready
        self.world.agenda.after(_BLOW_LANDS_AFTER, lambda: self._strike(quarry))

    def _strike(self, quarry: Player) -> None:
        if quarry.leaving:
            return
        damage = self.world.chance.choice((0, 1, 2))
        if not damage:
            quarry.tell(combat.Evaded(self.name))
            return
        quarry.change_vital(stats.HEALTH, -damage)
        quarry.tell(combat.Wounded(self.name, _BLUDGEON, damage / quarry.sheet.maximum(stats.HEALTH), damage))
        quarry.broadcast(effects.Sound(quarry.guid, _HIT_SOUND))
        quarry.broadcast(effects.Effect(quarry.guid, _SPLATTER))

    def _pin_down(self) -> None:
        """ACE ends a chase by raising the teleport number, so that clients take this position as it is."""
        if self.mood is Mood.CHASING:
            self.count("teleport")
            self.broadcast(self.position_update())

    def _wander(self) -> None:
        x, y, z = self.home.world
        x, y = (middle + self.world.chance.uniform(-_ROAMS, _ROAMS) for middle in (x, y))
        if self.home.indoors:
            place = Position.in_cell(self.home.cell, (x, y, z))
        else:
            place = Position.outdoors(x, y, self.world.atlas.height_at(x, y) or z)
        self._become(Mood.WANDERING, 10.0, self._way_to(place, motion_commands.NON_COMBAT, run_rate=0.0))

    def _rest(self) -> None:
        self._become(Mood.RESTING, self.world.chance.uniform(3.0, 8.0), pose(motion_commands.READY))

    def _become(self, mood: Mood, seconds: float, movement: Movement) -> None:
        assert mood in _NEXT[self.mood], f"{self.mood} cannot lead to {mood}"
        self.mood, self._until, self.motion = mood, self.world.agenda.now + seconds, movement
        self._actor().obey(movement)
        self.announce_motion(movement)

    @staticmethod
    def _way_to(place: Position, style: int, run_rate: float) -> MoveToPosition:
        flags = DEFAULT_FLAGS | USE_FINAL_HEADING if run_rate else DEFAULT_FLAGS & ~CAN_RUN
        numbers = (flags, 0.6, 0.0, FAR, 1.0, 1.0, place.heading, run_rate)
        return MoveToPosition(index(style), Position(place.cell, *place.origin), *numbers)

    def _nearest(self, within: float) -> Player | None:
        distances = [(self.position.distance_to(p.position), guid) for guid, p in self.audience.items()]
        distance, guid = min(distances, default=(math.inf, 0))
        return self.audience[guid] if distance <= within else None

    def _fair_game(self, player: Player) -> bool:
        place = player.position
        return (
            not (player.leaving or player.in_portal_space)
            and place.distance_to(self._wildlife.spawn) > SANCTUARY
            and max(place.distance_to(self.position), place.distance_to(self.home)) <= CHASES_WITHIN
        )
