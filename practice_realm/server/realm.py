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
from practice_realm.server import moving
from practice_realm.server.accounts import Accounts
from practice_realm.server.agenda import Agenda
from practice_realm.server.config import ACE_MAX_SESSIONS
from practice_realm.server.creatures import Creature, Wildlife
from practice_realm.server.fixtures import Door, Lifestone, Portal, Townsperson
from practice_realm.server.furnishing import GREETINGS, Furnishing, furnishing_for
from practice_realm.server.gate import Datagram, Gate
from practice_realm.server.lobby import Lobby
from practice_realm.server.player import PLAYER_KILLER, Player
from practice_realm.server.referee.fouls import Foul, Referee
from practice_realm.server.sessions import Address
from practice_realm.server.sheet import RUN
from practice_realm.server.things import Thing
from practice_realm.server.world import World

TICK: Final = 1 / 60

_CACHED_THINGS: Final = (
    100_000  # the referee looks wherever anyone is, so room for a hundred wooded landblocks
)
_APPEARS: Final = 0x58  # an effect
_Thing = TypeVar("_Thing", bound=Thing)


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
        furnished: bool = True,
        starter_characters: bool = True,
        seed: int | None = None,
        on_foul: Callable[[Foul], None] | None = None,
    ) -> None:
        """Raises DrudgeError if nobody could stand in this world, or at that spawn."""
        self._atlas = StaticWorld(dats, _CACHED_THINGS)
        self.furnishing = furnishing_for(self._atlas, spawn, spawn_on_ground)
        self.referee = Referee(on_foul)
        self._accounts = Accounts(self.furnishing.spawn, starter_characters)
        self._max_sessions = max_sessions
        self._furnished = furnished
        self._chance = Random(seed)
        self._stirred = False  # something has arrived since the last tick
        self._next_beat = now
        self._start(now)

    @property
    def deadline(self) -> float:
        """Like ACE, it acts at most 60 times a second, and bundles what it has to say."""
        if self._stirred or self._agenda.deadline <= self._next_beat:
            return self._next_beat
        return max(self._next_beat, min(self._agenda.deadline, self._gate.deadline))

    def receive(self, data: bytes, address: Address, port: int, now: float) -> None:
        """`port` is 0 for the login port and 1 for the next."""
        self._agenda.now = max(now, self._agenda.now)
        if not self._stirred:
            self._stirred = True
            self._next_beat = max(self._next_beat, math.ceil(now / TICK) * TICK)
        self._gate.receive(data, address, port)

    def tick(self, now: float) -> list[Datagram]:
        if now < self._next_beat - 1e-6:
            return []
        self._agenda.now = max(now, self._agenda.now)
        self._stirred, self._next_beat = False, (round(now / TICK) + 1) * TICK
        for player in [player for player in self.world.players.values() if player.reported]:
            moving.take_up_report(player)
        self._agenda.run_due()
        return self._gate.flush()

    def player(self, name: str) -> Player:
        player = self.world.player_named(name)
        if player is None:
            raise LookupError(f"{name} is not in the world")
        return player

    def things_named(self, name: str) -> list[Thing]:
        return [thing for thing in self.world.things.values() if thing.name == name]

    def teleport(self, name: str, destination: Position) -> None:
        moving.teleport(self.player(name), destination)

    def force_position(self, name: str, position: Position) -> None:
        moving.force_position(self.player(name), position)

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
        plan = self.furnishing
        return self._spawn(Creature(self._wildlife, plan.creature_name, plan.creature, home))

    def spawn_door(self, position: Position) -> Door:
        return self._spawn(Door(self.world, self.furnishing.door, position))

    def spawn_portal(self, name: str, position: Position, destination: Position) -> Portal:
        return self._spawn(Portal(self.world, name, self.furnishing.portal, position, destination))

    def spawn_townsperson(
        self, name: str, position: Position, lines: tuple[str, ...] = GREETINGS
    ) -> Townsperson:
        plan = self.furnishing
        look = plan.greeter if plan.greeters else plan.human
        return self._spawn(Townsperson(self.world, name, look, position, lines, plan.item))

    def delete(self, guid: int) -> None:
        self.world.remove(self.world.things[guid])

    def restart(self) -> None:
        """Forget every session without a word, as after a crash. Characters stay where they were."""
        for player in self.world.players.values():
            player.character.position = player.position
        self._accounts.start_afresh()
        self._start(self._agenda.now)

    def _start(self, now: float) -> None:
        self._agenda = Agenda(now)
        self.world = World(self._atlas, self._agenda, self._chance)
        self._wildlife = Wildlife(self.world, self.furnishing.spawn)
        lobby = Lobby(self.world, self.furnishing, self._accounts, self.referee, self._max_sessions)
        self._gate: Gate = Gate(lobby, self._agenda, self._chance)
        if self._furnished:
            self._furnish(self.furnishing)

    def _furnish(self, plan: Furnishing) -> None:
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
