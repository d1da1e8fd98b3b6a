"""The whole realm, without a socket or a clock: datagrams and the time go in, and datagrams come out."""

import math
from collections.abc import Callable
from random import Random
from typing import Final, TypeVar

from msgspec.structs import replace

from common.dat.library import Dats
from common.messages import effects, stats
from common.position import Position
from common.world.static_world import StaticWorld
from practice_realm.server.accounts.character_sheet import RUN
from practice_realm.server.accounts.store import AccountStore
from practice_realm.server.config import ACE_MAX_SESSIONS
from practice_realm.server.network.listener import Listener, OutgoingDatagram
from practice_realm.server.network.lobby import Lobby
from practice_realm.server.network.session import Address
from practice_realm.server.referee.fouls import Foul, Referee
from practice_realm.server.rules import movement
from practice_realm.server.rules.creatures import Creature, CreatureManager
from practice_realm.server.rules.portals import DoorObject, Lifestone, PortalObject, Townsperson
from practice_realm.server.scheduler import Scheduler
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import PLAYER_KILLER, Player
from practice_realm.server.world.spawn_plan import GREETINGS, SpawnPlan, spawn_plan_for
from practice_realm.server.world.world import World

TICK: Final = 1 / 60

_CACHED_SCENERY: Final = (
    100_000  # the referee looks wherever anyone is, so room for a hundred wooded landblocks
)
_APPEARS: Final = 0x58  # an effect
_Thing = TypeVar("_Thing", bound=ServerObject)


class Realm:
    """Give it each datagram as it arrives, and call `tick` at its `deadline` or at any time besides.

    The methods from `player` on do what a server's keeper can, and serve tests.
    """

    def __init__(
        self,
        dats: Dats,
        now: float = 0.0,
        *,
        spawn: Position | None = None,
        spawn_on_ground: bool = False,
        max_sessions: int = ACE_MAX_SESSIONS,
        populated: bool = True,
        starter_characters: bool = True,
        seed: int | None = None,
        on_foul: Callable[[Foul], None] | None = None,
    ) -> None:
        """Raises DrudgeError if nobody could stand in this world, or at that spawn."""
        self._static_world = StaticWorld(dats, _CACHED_SCENERY)
        self.spawn_plan = spawn_plan_for(self._static_world, spawn, spawn_on_ground)
        self.referee = Referee(on_foul)
        self._accounts = AccountStore(self.spawn_plan.spawn, starter_characters)
        self._max_sessions = max_sessions
        self._populated = populated
        self._rng = Random(seed)
        self._has_input = False  # something has arrived since the last tick
        self._next_tick = now
        self._start(now)

    @property
    def deadline(self) -> float:
        """Like ACE, it acts at most 60 times a second, and bundles what it has to say."""
        if self._has_input or self._scheduler.deadline <= self._next_tick:
            return self._next_tick
        return max(self._next_tick, min(self._scheduler.deadline, self._listener.deadline))

    def receive(self, data: bytes, address: Address, port: int, now: float) -> None:
        """`port` is 0 for the login port and 1 for the next."""
        self._scheduler.now = max(now, self._scheduler.now)
        if not self._has_input:
            self._has_input = True
            self._next_tick = max(self._next_tick, math.ceil(now / TICK) * TICK)
        self._listener.receive(data, address, port)

    def tick(self, now: float) -> list[OutgoingDatagram]:
        if now < self._next_tick - 1e-6:
            return []
        self._scheduler.now = max(now, self._scheduler.now)
        self._has_input, self._next_tick = False, (round(now / TICK) + 1) * TICK
        for player in [player for player in self.world.players.values() if player.reported]:
            movement.take_up_report(player)
        self._scheduler.run_due()
        return self._listener.flush()

    def player(self, name: str) -> Player:
        player = self.world.player_named(name)
        if player is None:
            raise LookupError(f"{name} is not in the world")
        return player

    def objects_named(self, name: str) -> list[ServerObject]:
        return [thing for thing in self.world.objects.values() if thing.name == name]

    def teleport(self, name: str, destination: Position) -> None:
        movement.teleport(self.player(name), destination)

    def force_position(self, name: str, position: Position) -> None:
        movement.force_position(self.player(name), position)

    def buff(self, name: str, points: float, seconds: float = 1800.0, skill: int = RUN) -> None:
        self.player(name).buff(skill, points, seconds)

    def exhaust(self, name: str) -> None:
        player = self.player(name)
        player.change_vital(stats.STAMINA, -player.sheet.vitals[stats.STAMINA])

    def make_player_killer(self, name: str) -> None:
        """Only those who come into view afterwards see it."""
        player = self.player(name)
        flags = player.weenie.description_flags | PLAYER_KILLER
        player.weenie = replace(player.weenie, description_flags=flags)

    def spawn_creature(self, home: Position) -> Creature:
        plan = self.spawn_plan
        return self._spawn(Creature(self._wildlife, plan.creature_name, plan.creature, home))

    def spawn_door(self, position: Position) -> DoorObject:
        return self._spawn(DoorObject(self.world, self.spawn_plan.door, position))

    def spawn_portal(self, name: str, position: Position, destination: Position) -> PortalObject:
        return self._spawn(PortalObject(self.world, name, self.spawn_plan.portal, position, destination))

    def spawn_townsperson(
        self, name: str, position: Position, lines: tuple[str, ...] = GREETINGS
    ) -> Townsperson:
        plan = self.spawn_plan
        model = plan.greeter if plan.greeters else plan.human
        return self._spawn(Townsperson(self.world, name, model, position, lines, plan.item))

    def delete(self, guid: int) -> None:
        self.world.remove(self.world.objects[guid])

    def restart(self) -> None:
        """Forget every session without a word, as after a crash. Characters stay where they were."""
        for player in self.world.players.values():
            player.character.position = player.position
        self._accounts.forget_world()
        self._start(self._scheduler.now)

    def _start(self, now: float) -> None:
        self._scheduler = Scheduler(now)
        self.world = World(self._static_world, self._scheduler, self._rng)
        self._wildlife = CreatureManager(self.world, self.spawn_plan.spawn)
        lobby = Lobby(self.world, self.spawn_plan, self._accounts, self.referee, self._max_sessions)
        self._listener: Listener = Listener(lobby, self._scheduler, self._rng)
        if self._populated:
            self._populate(self.spawn_plan)

    def _populate(self, plan: SpawnPlan) -> None:
        for position in plan.doors:
            self.spawn_door(position)
        for passage in plan.portals:
            self.spawn_portal(*passage)
        for position in plan.lifestones:
            self._spawn(Lifestone(self.world, plan.lifestone, position))
        for position in plan.greeters:
            self.spawn_townsperson("Greeter", position)
        for position in plan.creature_homes:
            self.spawn_creature(position)

    def _spawn(self, thing: _Thing) -> _Thing:
        self.world.add(thing)
        thing.broadcast(effects.Effect(thing.guid, _APPEARS))
        return thing
