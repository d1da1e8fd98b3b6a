"""The things that are in the world, and which player knows which."""

import itertools
import math
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Final

from common.dat.models import motion_key
from common.geometry import heading_gap
from common.messages.objects import DeleteObject
from common.motion_commands import NON_COMBAT, READY, TURN_RIGHT
from common.position import Position, blocks_apart
from common.world.static_world import StaticWorld
from practice_realm.server.scheduler import Scheduler
from practice_realm.server.world.objects import ObjectModel, ServerObject

if TYPE_CHECKING:
    from practice_realm.server.rules.portals import DoorObject, PortalObject
    from practice_realm.server.world.player import Player

FIRST_SIGHT_RANGE: Final = 112.5  # metres
REMEMBERED_FOR: Final = 25.0  # seconds out of view
TELEPORT_PAUSE: Final = 1.0  # before a player who has just teleported is told of new things

_FIRST_GUID: Final = 0x80000000
_IN_VIEW: Final = math.inf


class World:
    def __init__(self, static_world: StaticWorld, scheduler: Scheduler, rng: Random) -> None:
        self.static_world = static_world
        self.dats = static_world.dats
        self.scheduler = scheduler
        self.rng = rng
        self.objects: dict[int, ServerObject] = {}
        self.players: dict[int, Player] = {}
        self.doors: list[DoorObject] = []
        self.portals: list[PortalObject] = []
        self._guids = itertools.count(_FIRST_GUID)

    def new_guid(self) -> int:
        return next(self._guids)

    def player_named(self, name: str) -> "Player | None":
        name = name.strip().lower()
        return next((player for player in self.players.values() if player.name.lower() == name), None)

    def add(self, thing: ServerObject) -> None:
        self.objects[thing.guid] = thing
        self._look_around(thing)

    def move(self, thing: ServerObject, position: Position) -> None:
        """Like ACE, it works out who sees what only when something changes its cell."""
        cell, thing.position = thing.position.cell, position
        if position.cell != cell:
            self._look_around(thing)

    def remove(self, thing: ServerObject) -> None:
        del self.objects[thing.guid]
        self.doors = [door for door in self.doors if door is not thing]
        self.portals = [portal for portal in self.portals if portal is not thing]
        if player := self.players.pop(thing.guid, None):
            del player.observers[player.guid]
            for known in list(player.known):
                self._forget(player, known)
        thing.broadcast(DeleteObject(thing.guid, thing.sequences.instance))
        if thing.held:
            thing.broadcast(DeleteObject(thing.held.guid, 0))
        for watcher in list(thing.observers.values()):
            self._forget(watcher, thing)

    def animation_seconds(
        self, model: ObjectModel, command: int, start: int = READY, style: int = NON_COMBAT
    ) -> float:
        """How long the animations take that lead from one motion to another."""
        table = self.dats.motion_table(model.motion_table)
        link = table.links.get(motion_key(style, start), {}).get(command) if table else None
        seconds = 0.0
        for id, low, high, rate in link.segments if link else ():
            if rate and (animation := self.dats.animation(id)):
                seconds += ((animation.frame_count if high < 0 else high) - low) / abs(rate)
        return seconds

    def seconds_to_face(self, thing: ServerObject, other: ServerObject) -> float:
        table = self.dats.motion_table(thing.model.motion_table)
        turn = table.cycles.get(motion_key(table.default_style, TURN_RIGHT)) if table else None
        angle = heading_gap(thing.position.bearing_to(other.position), thing.position.heading)
        return abs(math.radians(angle) / turn.omega[2]) if turn and turn.omega[2] else 0.0

    def in_view(self, eye: Position, place: Position) -> bool:
        if blocks_apart(eye.landblock, place.landblock) > 1:
            return False
        if eye.indoors and place.indoors and place.cell in self.static_world.visible_cells(eye.cell):
            return True
        return self._open_to_the_sky(eye) and self._open_to_the_sky(place)

    def _open_to_the_sky(self, position: Position) -> bool:
        if not position.indoors:
            return True
        cell = self.dats.env_cell(position.cell)
        return cell is not None and cell.seen_outside

    def _look_around(self, mover: ServerObject) -> None:
        if player := self.players.get(mover.guid):
            for thing in self.objects.values():
                self._look(player, thing)
        for player in self.players.values():
            self._look(player, mover)

    def _look(self, player: "Player", thing: ServerObject) -> None:
        until = player.known.get(thing)
        if until is None:
            east, north, _ = player.position.offset_to(thing.position)
            near = math.hypot(east, north) <= FIRST_SIGHT_RANGE
            if near and thing is not player and self.in_view(player.position, thing.position):
                self._introduce(player, thing)
        elif self.in_view(player.position, thing.position):
            player.known[thing] = _IN_VIEW
        elif until == _IN_VIEW:
            player.known[thing] = self.scheduler.now + REMEMBERED_FOR
            self.scheduler.after(REMEMBERED_FOR, partial(self._forget_if_due, player, thing))

    def _introduce(self, player: "Player", thing: ServerObject) -> None:
        """Updates flow at once, so they can overtake a description that is put off."""
        player.known[thing] = _IN_VIEW
        thing.observers[player.guid] = player
        newcomer = self.players.get(thing.guid)
        if self.scheduler.now - player.teleported_at < TELEPORT_PAUSE:
            self.scheduler.after(TELEPORT_PAUSE, partial(_describe, thing, player))
        elif newcomer and newcomer.teleported_at == self.scheduler.now:
            self.scheduler.after(0.0, partial(_describe, thing, player))
        else:
            _describe(thing, player)

    def _forget_if_due(self, player: "Player", thing: ServerObject) -> None:
        """ACE sends no DeleteObject for this: the client has to keep the same count."""
        if player.known.get(thing, _IN_VIEW) <= self.scheduler.now:
            self._forget(player, thing)

    def _forget(self, player: "Player", thing: ServerObject) -> None:
        del player.known[thing], thing.observers[player.guid]


def _describe(thing: ServerObject, player: "Player") -> None:
    if thing in player.known:
        thing.describe_to(player)
