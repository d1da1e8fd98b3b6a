"""All that a character carries and wields."""

from collections.abc import Iterator
from typing import Final

from common.messages.flags import ContainerKind, PropertyInt
from practice_realm.content.weenies import WeenieType
from practice_realm.server.items.item import Item, Pack

_MAIN_PACK: Final[dict[int, int]] = {PropertyInt.ITEMS_CAPACITY: 102, PropertyInt.CONTAINERS_CAPACITY: 7}


class Possessions:
    __slots__ = ("main_pack", "on_offer", "unsaved", "wielded")

    def __init__(self, owner: int) -> None:
        self.main_pack = Pack(owner, _MAIN_PACK)
        self.wielded: list[Item] = []
        self.on_offer: list[int] = []  # in a trade
        self.unsaved: dict[int, Item] = {}  # lost in being unwielded, each by the location that it had

    @property
    def burden(self) -> int:
        return sum(item.burden for item in (*self.main_pack.items, *self.wielded))

    @property
    def coins(self) -> int:
        return sum(item.value for item in self.carried() if item.weenie_type is WeenieType.COIN)

    def all(self) -> Iterator[Item]:
        yield from self.carried()
        yield from self.wielded

    def carried(self) -> Iterator[Item]:
        """What is in the packs, and the side packs themselves."""
        return self.main_pack.all()

    def find(self, guid: int) -> Item | None:
        return next((item for item in self.all() if item.guid == guid), None)

    def is_on_offer(self, item: Item) -> bool:
        """As in ACE, a pack is if something in it is, but not the other way round."""
        return any(each.guid in self.on_offer for each in item.with_contents())

    def of_class(self, weenie_class: int) -> list[Item]:
        """The carried stacks of one class, in the order in which ACE uses them up."""
        outer = self.main_pack.in_slot_order()
        inner = [item for pack in outer if pack.contents for item in pack.contents.in_slot_order()]
        return [item for item in outer + inner if item.weenie_class == weenie_class]

    def free_slots(self, kind: ContainerKind) -> int:
        return sum(pack.free_slots(kind) for pack in (self.main_pack, *self.main_pack.side_packs()))

    def reload(self) -> None:
        """What becomes of them when ACE reads them from its database, at each login.

        The gaps between slots close, and the newest side pack is the first to take what the main pack cannot.
        An item whose loss was never saved is wielded again.
        """
        for pack in (self.main_pack, *self.main_pack.side_packs()):
            pack.items.sort(key=lambda item: -item.guid)
            pack.close_gaps()
        for location, item in self.unsaved.items():
            if not any(worn.location & location for worn in self.wielded):
                self.wield(item, location)
        self.unsaved.clear()

    def wield(self, item: Item, location: int) -> None:
        item.wielder, item.location = self.main_pack.guid, location
        self.wielded.append(item)

    def remove(self, item: Item) -> None:
        if item.pack:
            item.pack.remove(item)
        else:
            self.wielded.remove(item)
            item.wielder = item.location = 0
