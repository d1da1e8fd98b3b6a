"""The objects in the world, and which player knows which."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from random import Random
from typing import Any, Final, TypeVar

from common.dat.models import motion_key
from common.geometry import heading_gap
from common.messages.effects import Effect
from common.messages.flags import EquipLocation, PropertyInt
from common.messages.objects import DeleteObject
from common.motion_commands import NON_COMBAT, READY, TURN_RIGHT
from common.position import Position, blocks_apart
from common.world.spatial_hash import SpatialHash
from common.world.static_world import StaticWorld
from practice_realm.content.catalog import Content
from practice_realm.content.weenies import Supply
from practice_realm.server.connection import queued
from practice_realm.server.items.description import SEEN_BY_OTHERS
from practice_realm.server.items.item import Item
from practice_realm.server.referee.fouls import Referee
from practice_realm.server.scheduler import Scheduler
from practice_realm.server.world.objects import ServerModel, ServerObject
from practice_realm.server.world.player import Player
from practice_realm.server.world.spawn_plan import SpawnPlan

FIRST_SIGHT_RANGE: Final = 112.5  # metres
REMEMBERED_FOR: Final = 25.0  # seconds out of view
TELEPORT_PAUSE: Final = 1.0  # before a player who has just teleported is told of new objects

_FIRST_GUID: Final = 0x80000000
_GRID_SQUARE: Final = 64.0  # metres
_INDOORS: Final = 0xFF00  # bits of a cell id
_IN_VIEW: Final = math.inf
_SPAWN_EFFECT: Final = 0x58

_Shared = TypeVar("_Shared")
_Object = TypeVar("_Object", bound=ServerObject)


class World:
    """What the rules of all players share."""

    def __init__(
        self,
        static_world: StaticWorld,
        spawn_plan: SpawnPlan,
        content: Content,
        referee: Referee,
        scheduler: Scheduler,
        rng: Random,
    ) -> None:
        self.static_world = static_world
        self.dats = static_world.dats
        self.spawn_plan = spawn_plan
        self.content = content
        self.referee = referee
        self.scheduler = scheduler
        self.rng = rng
        self.objects: dict[int, ServerObject] = {}
        self.players: dict[int, Player] = {}
        self._by_class: defaultdict[type, dict[int, Any]] = defaultdict(dict)
        self._grid: SpatialHash[ServerObject] = SpatialHash(_GRID_SQUARE, margin=0.0)
        self._squares: dict[ServerObject, list[float]] = {}  # in which each object is filed
        self._serials = itertools.count()
        self.guids = itertools.count(_FIRST_GUID)
        self._shared: dict[object, Any] = {}

    def shared(self, kind: Callable[["World"], _Shared]) -> _Shared:
        """The world's one instance of a class, for a rule's state that belongs to no one player."""
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        instance: _Shared = self._shared[kind]
        return instance

    def new_guid(self) -> int:
        return next(self.guids)

    def new_item(self, weenie_class: int, count: int = 1) -> Item:
        """One item or one stack, which is not yet anywhere. A container comes with its contents."""
        item = Item(self.new_guid(), self.content.weenies[weenie_class], count)
        self.stock(item)
        return item

    def new_stacks(self, weenie_class: int, count: int) -> list[Item]:
        """So many of a class, in as few stacks as will hold them."""
        most = self.content.weenies[weenie_class].ints.get(PropertyInt.MAX_STACK_SIZE, 1)
        return [self.new_item(weenie_class, min(left, most)) for left in range(count, 0, -most)]

    def draw(self, supplies: Iterable[Supply]) -> list[Item]:
        """The items of a create list, each with its chance of being there."""
        drawn = [each for each in supplies if each.chance >= 1.0 or self.rng.random() < each.chance]
        return [item for each in drawn for item in self.new_stacks(each.weenie_class, each.count)]

    def stock(self, container: Item) -> None:
        """Adds the contents that a container's template gives it."""
        if container.contents:
            for item in self.draw(container.template.contents):
                container.contents.add(item)

    def arm(self, wielder: ServerObject, supplies: Iterable[Supply]) -> None:
        """Has a creature or an NPC wield these. Do it before anyone has seen the wielder."""
        for item in self.draw(supplies):
            item.location = item.ints.get(PropertyInt.VALID_LOCATIONS, EquipLocation.MELEE_WEAPON)
            item.wielder = wielder.guid
            item.next_position_sequence()
            wielder.wielded.append(item)

    def player_named(self, name: str) -> Player | None:
        name = name.strip().lower()
        return next((player for player in self.players.values() if player.name.lower() == name), None)

    def objects_of(self, kind: type[_Object]) -> list[_Object]:
        """The objects of exactly this class."""
        return list(self._by_class[kind].values())

    def observers_of(self, obj: ServerObject) -> list[Player]:
        return [self.players[guid] for guid in obj.observers]

    def add(self, obj: ServerObject) -> None:
        self.objects[obj.guid] = self._by_class[type(obj)][obj.guid] = obj
        obj.present, obj.serial = True, next(self._serials)
        if isinstance(obj, Player):
            self.players[obj.guid] = obj
            obj.observers[obj.guid] = obj.connection
        self._file(obj)
        self._update_visibility(obj)

    def spawn(self, obj: _Object) -> _Object:
        """Adds an object, with the effect that ACE plays when one appears."""
        self.add(obj)
        obj.broadcast(Effect(obj.guid, _SPAWN_EFFECT))
        return obj

    def move(self, obj: ServerObject, position: Position) -> None:
        """As in ACE, who sees what is worked out again only when an object changes its cell."""
        cell, obj.position = obj.position.cell, position
        if obj.present:
            self._file(obj)
        if position.cell != cell:
            self._update_visibility(obj)

    def remove(self, obj: ServerObject) -> None:
        seen = [item.guid for item in obj.wielded if item.location & SEEN_BY_OTHERS]
        deletions = DeleteObject(obj.guid, obj.sequences.instance), *(DeleteObject(guid, 0) for guid in seen)
        entries = [queued(deletion) for deletion in deletions]
        for observer in self.withdraw(obj):
            observer.connection.send_queue += entries

    def withdraw(self, obj: ServerObject) -> list[Player]:
        """Takes an object out of the world and tells nobody. Returns the others who knew of it."""
        del self.objects[obj.guid], self._by_class[type(obj)][obj.guid]
        self._grid.take_from(obj, self._squares.pop(obj))
        obj.present = False
        if player := self.players.pop(obj.guid, None):
            del player.observers[player.guid]
            for known in list(player.known):
                self._forget(player, known)
        observers = self.observers_of(obj)
        for observer in observers:
            self._forget(observer, obj)
        if obj.on_removal:
            obj.on_removal()
        return observers

    def animation_seconds(
        self, model: ServerModel, command: int, start: int = READY, style: int = NON_COMBAT
    ) -> float:
        """How long a model takes to go from the motion `start` to the motion `command`."""
        table = self.dats.motion_table(model.motion_table)
        link = table.links.get(motion_key(style, start), {}).get(command) if table else None
        seconds = 0.0
        for id, low, high, rate in link.segments if link else ():
            if rate and (animation := self.dats.animation(id)):
                seconds += ((animation.frame_count if high < 0 else high) - low) / abs(rate)
        return seconds

    def seconds_to_face(self, obj: ServerObject, other: ServerObject) -> float:
        table = self.dats.motion_table(obj.model.motion_table)
        turn = table.cycles.get(motion_key(table.default_style, TURN_RIGHT)) if table else None
        angle = heading_gap(obj.position.bearing_to(other.position), obj.position.heading)
        return abs(math.radians(angle) / turn.omega[2]) if turn and turn.omega[2] else 0.0

    def in_view(self, eye: Position, place: Position) -> bool:
        if eye.cell >> 16 != place.cell >> 16 and blocks_apart(eye.landblock, place.landblock) > 1:
            return False
        if not (eye.cell | place.cell) & _INDOORS:
            return True
        if eye.indoors and place.indoors and place.cell in self.static_world.visible_cells(eye.cell):
            return True
        return self._seen_outside(eye) and self._seen_outside(place)

    def _seen_outside(self, position: Position) -> bool:
        if not position.indoors:
            return True
        cell = self.dats.env_cell(position.cell)
        return cell is not None and cell.seen_outside

    def _file(self, obj: ServerObject) -> None:
        squares, before = self._grid.keys_for(*obj.position.world[:2], 0.0), self._squares.get(obj, [])
        if squares != before:
            self._grid.take_from(obj, before)
            self._grid.put_in(obj, squares)
            self._squares[obj] = squares

    def _update_visibility(self, mover: ServerObject) -> None:
        """Only what is known already, or lies within the range of first sight, can change."""
        near = self._grid.near(*mover.position.world[:2], FIRST_SIGHT_RANGE) or []
        if player := self.players.get(mover.guid):
            unknown = sorted([obj for obj in near if obj not in player.known], key=attrgetter("serial"))
            for obj in [*player.known, *unknown]:
                self._update_known(player, obj)
        strangers = [obj.guid for obj in near if obj.guid in self.players and obj.guid not in mover.observers]
        for guid in [*mover.observers, *strangers]:
            self._update_known(self.players[guid], mover)

    def _update_known(self, player: Player, obj: ServerObject) -> None:
        until = player.known.get(obj)
        if until is None:
            east, north, _ = player.position.offset_to(obj.position)
            near = math.hypot(east, north) <= FIRST_SIGHT_RANGE
            if near and obj is not player and self.in_view(player.position, obj.position):
                self._make_known(player, obj)
        elif self.in_view(player.position, obj.position):
            player.known[obj] = _IN_VIEW
        elif until == _IN_VIEW:
            player.known[obj] = self.scheduler.now + REMEMBERED_FOR
            self.scheduler.after(REMEMBERED_FOR, partial(self._forget_if_due, player, obj))

    def _make_known(self, player: Player, obj: ServerObject) -> None:
        """Updates are sent from now on, so they can arrive before a description that a teleport delays."""
        player.known[obj] = _IN_VIEW
        obj.observers[player.guid] = player.connection
        newcomer = self.players.get(obj.guid)
        if self.scheduler.now - player.teleported_at < TELEPORT_PAUSE:
            self.scheduler.after(TELEPORT_PAUSE, partial(_describe, obj, player))
        elif newcomer and newcomer.teleported_at == self.scheduler.now:
            self.scheduler.after(0.0, partial(_describe, obj, player))
        else:
            _describe(obj, player)

    def _forget_if_due(self, player: Player, obj: ServerObject) -> None:
        """ACE sends no DeleteObject for this: the client has to run the same timer."""
        if player.known.get(obj, _IN_VIEW) <= self.scheduler.now:
            self._forget(player, obj)

    def _forget(self, player: Player, obj: ServerObject) -> None:
        del player.known[obj], obj.observers[player.guid]


def _describe(obj: ServerObject, player: Player) -> None:
    if obj in player.known:
        obj.describe_to(player.connection)
