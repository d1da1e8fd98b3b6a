"""An item, and the slots of a container."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from common.messages.flags import ContainerKind, PropertyBool, PropertyInt
from common.messages.objects import Sequences
from common.rules.enchantments import EnchantmentRegistry
from practice_realm.content.weenies import WeenieTemplate, WeenieType

_CONTAINERS: Final = (WeenieType.CONTAINER, WeenieType.CHEST, WeenieType.CORPSE)
_UNMOVED: Final = Sequences()


class Item:
    """An item, or a stack of them. A chest and a corpse are items too.

    It shares its template's property tables until one of them is changed, so change them only by `set_int`
    or by replacing the table.
    """

    __slots__ = (
        "_updates",
        "contents",
        "count",
        "enchantments",
        "guid",
        "ints",
        "location",
        "name",
        "pack",
        "sequences",
        "slot",
        "strings",
        "template",
        "wielder",
    )

    def __init__(self, guid: int, template: WeenieTemplate, count: int = 1) -> None:
        self.guid = guid
        self.template = template
        self.name = template.name
        self.ints = template.ints
        self.strings = template.strings
        self.count = min(count, self.max_count)
        self.contents = Pack(guid, template.ints) if template.weenie_type in _CONTAINERS else None
        self.pack: Pack | None = None  # the one that it lies in
        self.slot = 0
        self.wielder = 0  # a guid
        self.location = 0  # where it is wielded
        self.enchantments: EnchantmentRegistry | None = None  # made when it is first needed
        self.sequences = _UNMOVED
        self._updates: dict[tuple[int, int], int] = {}

    @property
    def weenie_class(self) -> int:
        return self.template.weenie_class

    @property
    def weenie_type(self) -> WeenieType:
        return self.template.weenie_type

    @property
    def item_type(self) -> int:
        return self.ints.get(PropertyInt.ITEM_TYPE, 0)

    @property
    def stackable(self) -> bool:
        return PropertyInt.MAX_STACK_SIZE in self.ints

    @property
    def max_count(self) -> int:
        return self.ints.get(PropertyInt.MAX_STACK_SIZE, 1)

    @property
    def burden(self) -> int:
        """Of the whole stack, or of the container with its contents."""
        own = self._total(PropertyInt.STACK_UNIT_ENCUMBRANCE, PropertyInt.BURDEN)
        return own + sum(item.burden for item in self.contents.items) if self.contents else own

    @property
    def value(self) -> int:
        """Of the whole stack, or of the container with its contents."""
        own = self._total(PropertyInt.STACK_UNIT_VALUE, PropertyInt.VALUE)
        return own + sum(item.value for item in self.contents.items) if self.contents else own

    @property
    def attuned(self) -> bool:
        """Whether it, or anything in it, may not leave its owner."""
        return any(item.ints.get(PropertyInt.ATTUNED) for item in self.with_contents())

    @property
    def kind(self) -> ContainerKind:
        if self.contents:
            return ContainerKind.PACK
        focus = self.template.bools.get(PropertyBool.REQUIRES_BACKPACK_SLOT)
        return ContainerKind.FOCI if focus else ContainerKind.ITEM

    def with_contents(self) -> Iterator["Item"]:
        yield self
        if self.contents:
            yield from self.contents.all()

    def set_int(self, key: int, value: int) -> None:
        self.ints = {**self.ints, key: value}

    def next_position_sequence(self) -> int:
        self.sequences = replace(self.sequences, position=self.sequences.position + 1 & 0xFFFF)
        return self.sequences.position

    def next_update(self, opcode: int, key: int = 0) -> int:
        """The sequence number for an update to a property. Each property counts its own, in one byte."""
        number = self._updates[opcode, key] = self._updates.get((opcode, key), -1) + 1 & 0xFF
        return number

    def _total(self, of_one: int, otherwise: int) -> int:
        return self.ints.get(of_one, self.ints.get(otherwise, 0)) * self.count


class Pack:
    """A container's two rows of slots: one for items, and one for side packs and foci."""

    __slots__ = ("capacities", "guid", "items")

    def __init__(self, guid: int, ints: dict[int, int]) -> None:
        """The container's guid and its integer properties."""
        self.guid = guid
        self.capacities = (
            ints.get(PropertyInt.ITEMS_CAPACITY, 0),
            ints.get(PropertyInt.CONTAINERS_CAPACITY, 0),
        )
        self.items: list[Item] = []  # in the order in which they came

    def all(self) -> Iterator[Item]:
        """The items, each side pack followed by what it holds."""
        for item in self.items:
            yield from item.with_contents()

    def find(self, guid: int) -> Item | None:
        return next((item for item in self.all() if item.guid == guid), None)

    def in_slot_order(self) -> list[Item]:
        return sorted(self.items, key=lambda item: item.slot)

    def side_packs(self) -> list["Pack"]:
        return [item.contents for item in self.items if item.contents]

    def listing(self) -> tuple[tuple[int, int], ...]:
        """The guids and kinds of the items, as messages list them."""
        return tuple((item.guid, item.kind) for item in self.in_slot_order())

    def free_slots(self, kind: ContainerKind) -> int:
        return self.capacities[bool(kind)] - len(self._row(kind))

    def add(self, item: Item, slot: int = 0) -> bool:
        """False if the item's row is full. As in ACE, a slot beyond the end is kept as it was given."""
        if self.free_slots(item.kind) <= 0:
            return False
        for other in self._row(item.kind):
            other.slot += other.slot >= slot
        item.pack, item.slot = self, slot
        self.items.append(item)
        return True

    def add_anywhere(self, item: Item) -> bool:
        """Puts it in the first slot of the first pack with room, which is this one or a side pack."""
        return any(pack.add(item) for pack in (self, *self.side_packs()))

    def remove(self, item: Item) -> None:
        self.items.remove(item)
        item.pack = None
        for other in self._row(item.kind):
            other.slot -= other.slot > item.slot

    def close_gaps(self) -> None:
        for kind in (ContainerKind.ITEM, ContainerKind.PACK):
            for slot, item in enumerate(sorted(self._row(kind), key=lambda item: item.slot)):
                item.slot = slot

    def _row(self, kind: ContainerKind) -> list[Item]:
        return [item for item in self.items if bool(item.kind) == bool(kind)]
