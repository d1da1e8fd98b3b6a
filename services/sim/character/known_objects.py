"""The objects that one character knows. ACE never says that one has left view, so we keep its rule too."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Final

from msgspec import Struct

from common.bus import topics
from common.dat.library import Dats
from common.position import CELLS_PER_SIDE, Position, blocks_apart, blocks_around, is_indoors
from services.sim.character.inventory import Inventory
from services.sim.world.game_object import GameObject
from services.sim.world.object_table import ObjectTable

# ACE describes an object anew if it was out of view for 25 s by its own clock, which starts and stops a
# report later than ours. Forgetting too early leaves it invisible for good; forgetting late does no harm.
FORGET_AFTER: Final = 25.0 + 2.0
_REVIEW_SECONDS: Final = 0.49  # while anything is out of view, or the view changes; 15 ticks
_SEARCH_SECONDS: Final = 1.99  # between searches for those who have left the view, outdoors or in a crowd
_CROWD: Final = 80  # objects
_DEEPEST_PACKING: Final = 3  # an item, in a pack, on a character


class KnownObjects:
    __slots__ = (
        "_account", "_dats", "_left_behind", "_out_of_view_since", "_publish", "_reviewed_at", "_searched_at",
        "_searched_from", "_table", "inventory", "known", "listed", "on_offer",
    )  # fmt: skip

    def __init__(
        self, account: str, table: ObjectTable, dats: Dats, publish: Callable[[Struct], None]
    ) -> None:
        self._account, self._table, self._dats, self._publish = account, table, dats, publish
        self.known: dict[int, GameObject] = {}
        self.inventory = Inventory(self.known)
        self.listed: dict[int, topics.ObjectInfo] = {}  # as views and bots have been told
        self.on_offer: set[int] = set()  # by a trade partner, perhaps from a pack that we know nothing of
        self._out_of_view_since: dict[int, float] = {}
        # Dormant, but ACE takes them for known: it goes on telling of them, and if they come back into view
        # in time it does not describe them again.
        self._left_behind: set[int] = set()
        self._searched_from = 0  # the viewpoint
        self._searched_at = self._reviewed_at = -math.inf

    def notice(self, thing: GameObject) -> None:
        """A message has named it, which also wakes it if it is dormant, unless it was left behind."""
        if self._account not in thing.seen_by and thing.guid not in self._left_behind:
            self.known[thing.guid] = thing
            self._out_of_view_since.pop(thing.guid, None)
            self._table.see(thing, self._account)
            self.relist(thing)

    def described(self, thing: GameObject) -> None:
        """The server takes it to be in view from now, whatever we thought."""
        self._out_of_view_since.pop(thing.guid, None)
        self._left_behind.discard(thing.guid)
        self.notice(thing)

    def relist(self, thing: GameObject) -> None:
        inventory = self.inventory
        placed = thing.guid in inventory
        if (placed or thing.listed) and self._account in thing.seen_by:
            if placed:
                container = inventory.containers.get(thing.guid, inventory.owner)
                info = thing.carried_info(container, inventory.wielded.get(thing.guid, 0))
            else:
                info = thing.info()
            if info != self.listed.get(thing.guid):
                self.listed[thing.guid] = info
                self._publish(topics.ObjectSeen(self._account, info))
        elif self.listed.pop(thing.guid, None):
            self._publish(topics.ObjectGone(self._account, thing.guid))

    def note_place(self, guid: int) -> None:
        """It has entered the inventory, moved within it or left it. It may not have been described yet."""
        carriers = self._table.carriers
        if guid in self.inventory:
            carriers[guid] = self._account
        elif carriers.get(guid) == self._account:
            del carriers[guid]
        if thing := self.known.get(guid):
            if guid in self.inventory:
                self.described(thing)
            self.relist(thing)

    def forget(self, thing: GameObject) -> None:
        """What it holds goes with it."""
        if self.known.pop(thing.guid, None):
            self._out_of_view_since.pop(thing.guid, None)
            self._left_behind.discard(thing.guid)
            self._table.forget(thing, self._account)
            self.relist(thing)
            for held in self._table.held_by(thing.guid):
                if held.guid in self.inventory:
                    continue  # a hosted neighbour has handed it to us
                if not self._table.held_by(held.guid):  # or a forged chain could overflow the stack
                    self.forget(held)

    def forget_all(self) -> None:
        self.listed.clear()
        for thing in list(self.known.values()):
            self.forget(thing)
        for guid in [*self.inventory.containers, *self.inventory.wielded]:
            self.inventory.remove(guid)
            self.note_place(guid)
        self._publish(topics.ObjectsListed(self._account, []))

    def review_due(self, cell: int) -> float:
        """When `review` is next needed, for a character in that cell."""
        if self._out_of_view_since or _viewpoint(cell) != self._searched_from:
            return self._reviewed_at + _REVIEW_SECONDS
        return self._search_due()

    def review(self, here: Position, now: float, teleported: bool = False) -> None:
        """What is far away, or out of sight after a teleport, goes dormant at once and is forgotten later.

        What the character has walked out of sight of indoors goes dormant only after that long.
        """
        self._reviewed_at = now
        in_sight, returned = self._sight_from(here), []
        for thing in self._in_doubt(here, now, teleported):
            if thing.guid not in self.known or thing.guid in self.inventory or thing.guid in self.on_offer:
                continue  # it has gone with its holder, or it is always at hand
            cell = self._cell_of(thing)
            near = cell is not None and blocks_apart(cell >> 16, here.landblock) <= 1
            if near and cell is not None and in_sight(cell):
                self._out_of_view_since.pop(thing.guid, None)
                if thing.guid in self._left_behind or self._moves_unheard(thing):
                    returned.append(thing)
            elif now - self._out_of_view_since.setdefault(thing.guid, now) < FORGET_AFTER:
                if cell is not None and (teleported or not near) and self._account in thing.seen_by:
                    self._left_behind.add(thing.guid)
                    self._make_dormant(thing)
            elif not near:
                self.forget(thing)
            elif thing.in_world:
                self._left_behind.discard(thing.guid)
                self._make_dormant(thing)
        for thing in sorted(returned, key=lambda thing: not thing.in_world):  # holders before what they hold
            self.described(thing)

    def _in_doubt(self, here: Position, now: float, teleported: bool) -> list[GameObject]:
        """Leaves out what was in view and plainly still is, with what that holds: nearly everything.

        Those who have left the view are not always searched for, since noticing them late does no harm.
        """
        viewpoint = _viewpoint(here.cell)
        if viewpoint == self._searched_from and now < self._search_due() and not teleported:
            return [self.known[guid] for guid in self._out_of_view_since]
        self._searched_from, self._searched_at = viewpoint, now
        cells, known = self._cells_in_plain_view(here), self.known.items()
        plain = {guid for guid, thing in known if (actor := thing.actor) and actor.body.cell in cells}
        return [
            thing
            for guid, thing in known
            if not (guid in plain or thing.keeper in plain) or guid in self._out_of_view_since
        ]

    def _search_due(self) -> float:
        often = is_indoors(self._searched_from) and len(self.known) < _CROWD
        return self._searched_at + (_REVIEW_SECONDS if often else _SEARCH_SECONDS)

    def _cells_in_plain_view(self, here: Position) -> frozenset[int]:
        if not here.indoors:
            return _outdoor_cells_around(here.landblock)
        room = self._dats.env_cell(here.cell)
        visible = room.visible_cells if room else ()
        return frozenset([here.cell, *[here.cell & 0xFFFF0000 | number for number in visible]])

    def _moves_unheard(self, thing: GameObject) -> bool:
        """Whether it is a dormant hosted neighbour. Net leaves out the messages that would wake it."""
        return thing.hosted and self._account not in thing.seen_by

    def _make_dormant(self, thing: GameObject) -> None:
        if self._account in thing.seen_by:
            self._table.stop_seeing(thing, self._account)
            self.relist(thing)

    def _cell_of(self, thing: GameObject) -> int | None:
        for _ in range(_DEEPEST_PACKING):
            if thing.actor:
                return thing.actor.body.cell
            if not thing.keeper:
                return thing.last_position.cell if thing.last_position else None
            if (keeper := self.known.get(thing.keeper)) is None:
                return None
            thing = keeper
        return None

    def _sight_from(self, here: Position) -> Callable[[int], bool]:
        if not here.indoors:
            return self._seen_from_outside
        if (room := self._dats.env_cell(here.cell)) is None:
            return lambda cell: True
        visible = self._cells_in_plain_view(here)
        if room.seen_outside:
            return lambda cell: cell in visible or self._seen_from_outside(cell)
        return visible.__contains__

    def _seen_from_outside(self, cell: int) -> bool:
        room = self._dats.env_cell(cell) if is_indoors(cell) else None
        return room is None or room.seen_outside


def _viewpoint(cell: int) -> int:
    """The same for all cells from which the same is seen: outdoors, those of a landblock."""
    return cell if is_indoors(cell) else cell & 0xFFFF0000 | 1


@lru_cache(maxsize=64)
def _outdoor_cells_around(landblock: int) -> frozenset[int]:
    numbers = range(1, CELLS_PER_SIDE**2 + 1)
    return frozenset(block << 16 | number for block in blocks_around(landblock, 1) for number in numbers)
