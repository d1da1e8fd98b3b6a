"""Where each item is: wielded, in one of the character's packs, or in the chest or corpse that it has open.

This is kept apart from the objects' descriptions, because ACE places an item before it describes it, and
because hosted characters share descriptions but hear of an item that passes between them in any order.
"""

from collections.abc import Mapping
from typing import Final, NamedTuple

from common.messages.objects import Weenie
from services.sim.world.game_object import GameObject

MAX_PLACED: Final = 5000  # a character with full packs at a full chest has about 700
_MAIN_PACK_SLOTS, _SIDE_PACK_SLOTS = 102, 7  # if the server does not say


class Rows(NamedTuple):
    """A container's two rows of slots. Foci take up the slots for packs."""

    items: list[int]
    packs: list[int]


class Inventory:
    def __init__(self, known: Mapping[int, GameObject]) -> None:
        self._known = known
        self.owner = 0  # the character, which is also its main pack
        self.opened = 0  # the chest or corpse
        self.wielded: dict[int, int] = {}  # locations
        self.containers: dict[int, int] = {}  # of each item that is in one
        self.undescribed: set[int] = set()  # placed, and their descriptions are on the way
        self.rearranging = False  # a split or a merge is under way, so the counts may not add up
        self._rows: dict[int, Rows] = {}

    def __contains__(self, guid: int) -> bool:
        return guid in self.containers or guid in self.wielded

    def __len__(self) -> int:
        return len(self.containers) + len(self.wielded)

    # Where things are

    def rows(self, container: int) -> Rows:
        return self._rows.get(container) or Rows([], [])

    def contents(self, container: int) -> list[int]:
        """In the order of their slots, each pack followed by what is in it. Packs do not nest."""
        items, packs = self.rows(container)
        return [*items, *(guid for pack in packs for guid in (pack, *self.rows(pack).items))]

    def is_within(self, guid: int, container: int) -> bool:
        inner = self.containers.get(guid)
        return inner is not None and container in (inner, self.containers.get(inner))

    def carries(self, guid: int) -> bool:
        return guid in self.wielded or self.is_within(guid, self.owner)

    def carried(self) -> list[GameObject]:
        """What is in the packs, and then what is wielded."""
        guids = (*self.contents(self.owner), *self.wielded)
        return [self._known[guid] for guid in guids if guid in self._known]

    def count(self, weenie_class: int) -> int:
        return sum(thing.count for thing in self.carried() if thing.weenie.weenie_class == weenie_class)

    def wielded_at(self, locations: int) -> list[GameObject]:
        there = (guid for guid, location in self.wielded.items() if location & locations)
        return [self._known[guid] for guid in there if guid in self._known]

    # Room

    def slots(self, container: int, for_packs: bool = False) -> int:
        thing, main = self._known.get(container), container == self.owner
        weenie = thing.weenie if thing else Weenie("")
        said = weenie.containers_capacity if for_packs else weenie.items_capacity
        return said if said is not None else main * (_SIDE_PACK_SLOTS if for_packs else _MAIN_PACK_SLOTS)

    def room_in(self, container: int, for_packs: bool = False) -> int:
        return max(self.slots(container, for_packs) - len(self.rows(container)[for_packs]), 0)

    @property
    def packs(self) -> list[int]:
        """The main pack, and then the side packs."""
        return [self.owner, *(pack for pack in self.rows(self.owner).packs if self.slots(pack))]

    @property
    def free_slots(self) -> int:
        return sum(map(self.room_in, self.packs))

    def pack_with_room(self, for_packs: bool = False) -> int | None:
        packs = [self.owner] if for_packs else self.packs
        return next((pack for pack in packs if self.room_in(pack, for_packs)), None)

    # Changes. Later slots move up and down, as on the server, which does not tell of that.

    def put(self, guid: int, container: int, slot: int, is_pack: bool) -> None:
        self.remove(guid)
        if len(self) < MAX_PLACED:
            self.containers[guid] = container
            self._rows.setdefault(container, Rows([], []))[is_pack].insert(slot, guid)

    def wield(self, guid: int, location: int) -> None:
        self.remove(guid)
        if len(self) < MAX_PLACED:
            self.wielded[guid] = location

    def remove(self, guid: int) -> None:
        """A pack keeps its contents."""
        self.wielded.pop(guid, None)
        if (container := self.containers.pop(guid, None)) is not None:
            items, packs = self._rows[container]
            (items if guid in items else packs).remove(guid)
            if not (items or packs):
                del self._rows[container]
