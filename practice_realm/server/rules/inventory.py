"""Changes to a player's possessions, each with the messages that ACE sends for it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Final, NamedTuple

from msgspec.structs import replace

from common.messages.combat import MISSILE_MODE
from common.messages.containers import ViewContents
from common.messages.effects import Sound
from common.messages.flags import ContainerKind, EquipLocation, PropertyGuid, PropertyInt
from common.messages.items import InventoryRefused, SetStackSize, Wielded
from common.messages.objects import (
    DeleteObject,
    InventoryRemoveObject,
    Model,
    ObjDescEvent,
    ParentEvent,
    PickupEvent,
    PutInContainer,
)
from common.messages.properties import PublicUpdateGuid, PublicUpdateInt
from common.messages.stats import PlayerDescription
from common.messages.weenie_errors import ITEM_ON_OFFER, WeenieError
from practice_realm.server.items.description import HANDS, SEEN_BY_OTHERS, grip_on, item_description
from practice_realm.server.items.item import Item, Pack
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_OVERLOAD: Final = 3  # a character can hold so many times its capacity


class ItemSound(IntEnum):
    EAT = 0x40
    PICK_LOCK = 0x69
    WIELD = 0x8C
    UNWIELD = 0x8D
    RECEIVE = 0x8E
    PICK_UP = 0x8F
    DROP = 0x90
    PICK_FAILED = 0x92
    UNLOCK = 0x93
    LOCKED = 0x94


class Refusal(Exception):
    """Ends an item action, inside `InventoryRule.refusing`.

    ACE gives its reason in one of three ways, or in none: a `notice`, a `weenie_error` of its own, or the
    `error` in the refusal itself.
    """

    def __init__(self, notice: str = "", *, weenie_error: int = 0, error: int = 0, item: int = 0) -> None:
        self.notice = notice
        self.weenie_error = weenie_error
        self.error = error
        self.item = item  # where the refusal names another item than usual


class ItemWielded(NamedTuple):
    item: Item


class ItemUnwielding(NamedTuple):
    """The item is about to be taken off."""

    item: Item


class ItemUnwielded(NamedTuple):
    item: Item
    location: int  # where it was


class InventoryRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.possessions = player.possessions
        if not player.character.outfitted:
            self._outfit()
        self.possessions.reload()
        self._coins = self.possessions.coins  # as the client was last told
        self.reweigh()

    def listed_in(self, description: PlayerDescription) -> PlayerDescription:
        """The character's description, with its possessions filled in."""
        owned = self.possessions
        items, packs = owned.main_pack.capacities
        ints: dict[int, int] = {
            **description.properties.ints,
            PropertyInt.BURDEN: owned.burden,
            PropertyInt.COIN_VALUE: owned.coins,
            PropertyInt.CONTAINERS_CAPACITY: packs,
            PropertyInt.ITEMS_CAPACITY: items,
        }
        return replace(
            description,
            properties=replace(description.properties, ints=ints),
            inventory=tuple(sorted(owned.main_pack.listing(), key=lambda entry: bool(entry[1]))),
            equipped=tuple(
                (item.guid, item.location, item.ints.get(PropertyInt.CLOTHING_PRIORITY, 0))
                for item in owned.wielded
            ),
        )

    @contextmanager
    def refusing(self, guid: int) -> Iterator[None]:
        """Tells the client of a Refusal that is raised inside, naming this item."""
        try:
            yield
        except Refusal as refusal:
            if refusal.notice:
                self.player.notify(refusal.notice)
            if refusal.weenie_error:
                self.player.send_event(WeenieError(refusal.weenie_error))
            self.player.send_event(InventoryRefused(refusal.item or guid, refusal.error))

    def check_not_on_offer(self, item: Item) -> None:
        if self.possessions.is_on_offer(item):
            raise Refusal(error=ITEM_ON_OFFER, item=item.guid)

    def can_lift(self, burden: int) -> bool:
        return self.possessions.burden + burden <= _OVERLOAD * self.player.sheet.capacity()

    def has_slots_for(self, items: Iterable[Item]) -> bool:
        rows = [bool(item.kind) for item in items]
        free = self.possessions.free_slots
        return rows.count(False) <= free(ContainerKind.ITEM) and rows.count(True) <= free(ContainerKind.PACK)

    def has_room_for(self, items: list[Item]) -> bool:
        return self.can_lift(sum(item.burden for item in items)) and self.has_slots_for(items)

    def store(self, item: Item) -> bool:
        """Puts an item in the first pack with room. False if there is none, or the item is too heavy."""
        return self.can_lift(item.burden) and self.possessions.main_pack.add_anywhere(item)

    def receive(self, item: Item) -> bool:
        """Stores an item that is new to the client, and tells it so."""
        if not self.store(item):
            return False
        self.describe(item)
        if item.contents:
            self.show_contents(item.contents)
        self.report_place(item)
        self.report_burden()
        return True

    def consume(self, item: Item, count: int = 1) -> None:
        """Uses up some of a stack, or all of it."""
        if count >= item.count and item.location:
            unwielded = self._take_off(item, to_the_ground=False)
            self.player.connection.send(DeleteObject(item.guid, 0))
            self.report_burden()
            self.player.dispatch(unwielded)
        else:
            self.hand_over(item, count)

    def consume_class(self, weenie_class: int, count: int) -> None:
        """Uses up so many of a class, from as many stacks as it takes."""
        for stack in self.possessions.of_class(weenie_class):
            if taken := min(count, stack.count):
                self.consume(stack, taken)
                count -= taken

    def hand_over(self, item: Item, count: int) -> Item:
        """Takes some of a stack from the player, or all of it, and returns what was taken."""
        if count < item.count:
            self.resize(item, item.count - count)
            item = self.world.new_item(item.weenie_class, count)
        elif item.location:
            self.unwield(item)
        else:
            self.possessions.remove(item)
            self.player.connection.send(InventoryRemoveObject(item.guid))
        self.report_burden()
        return item

    def lose_on_death(self, item: Item, count: int) -> Item:
        """Takes it for the player's corpse. For part of a stack ACE sends no new burden."""
        if count < item.count:
            self.resize(item, item.count - count)
            self.reweigh()
            return self.world.new_item(item.weenie_class, count)
        if item.location:
            self.consume(item, count)
            return item
        self.report_container(item, 0)
        return self.hand_over(item, count)

    def take_out(self, item: Item) -> None:
        """Takes an item out of its pack, of which the client is not told, or unwields it."""
        if item.location:
            self.unwield(item)
        else:
            self.possessions.remove(item)

    def wield(self, item: Item, location: int) -> None:
        """Puts on an item that is in no pack."""
        player = self.player
        self.possessions.wield(item, location)
        if location & HANDS:
            player.broadcast_to_others(Sound(player.guid, ItemSound.WIELD))
        self.show_grip(item)
        self._show_new_look()
        self._report_not_wielded(item)  # ACE says so even here
        player.send_event(Wielded(item.guid, location))
        player.connection.send(Sound(player.guid, ItemSound.WIELD))
        player.dispatch(ItemWielded(item))

        def show_to_others() -> None:
            if item.wielder == player.guid:
                player.broadcast_to_others(item_description(item, player.position))

        if location & SEEN_BY_OTHERS:
            self.scheduler.after(0.0, show_to_others)

    def unwield(self, item: Item, to_the_ground: bool = False) -> None:
        """Takes an item off, and leaves it in no pack."""
        self.player.dispatch(self._take_off(item, to_the_ground))

    def _take_off(self, item: Item, to_the_ground: bool) -> ItemUnwielded:
        player, location = self.player, item.location
        player.dispatch(ItemUnwielding(item))
        self.possessions.remove(item)
        if location & HANDS:
            player.broadcast_to_others(Sound(player.guid, ItemSound.UNWIELD))
        self._show_new_look()
        if location & SEEN_BY_OTHERS and not to_the_ground:
            player.broadcast_to_others(DeleteObject(item.guid, 0))
        self._report_not_wielded(item)
        player.connection.send(PickupEvent(item.guid, 0, item.next_position_sequence()))
        player.connection.send(Sound(player.guid, ItemSound.UNWIELD))
        return ItemUnwielded(item, location)

    def resize(self, stack: Item, count: int) -> None:
        stack.count = count
        number = stack.next_update(SetStackSize.opcode)
        self.player.connection.send(SetStackSize(number, stack.guid, count, stack.value))

    def spend_use(self, tool: Item) -> int:
        """Takes one use from a kit or a key, and that share of its value. Returns the uses that are left."""
        left = max(tool.ints[PropertyInt.STRUCTURE] - 1, 0)
        share = tool.template.ints.get(PropertyInt.VALUE, 0) // tool.ints.get(PropertyInt.MAX_STRUCTURE, 1)
        tool.set_int(PropertyInt.STRUCTURE, left)
        tool.set_int(PropertyInt.VALUE, max(tool.value - share, 0))
        return left

    def reweigh(self) -> None:
        """Brings the burden that slows the character up to date, without telling the client."""
        self.player.sheet.carried = self.possessions.burden

    def report_burden(self) -> None:
        """Also reports the coins, if their number has changed."""
        self.reweigh()
        self.player.set_int(PropertyInt.BURDEN, self.player.sheet.carried)
        if (coins := self.possessions.coins) != self._coins:
            self._coins = coins
            self.player.set_int(PropertyInt.COIN_VALUE, coins)

    def report_place(self, item: Item, holder: int = 0) -> None:
        """Says which pack the item is in, or else who has it now."""
        container, slot = (item.pack.guid, item.slot) if item.pack else (0, 0)
        self.player.send_event(PutInContainer(item.guid, holder or container, slot & 0xFFFFFFFF, item.kind))

    def report_container(self, item: Item, container: int) -> None:
        self._report_guid(item, PropertyGuid.CONTAINER, container)

    def report_int(self, item: Item, key: int, value: int) -> None:
        number = item.next_update(PublicUpdateInt.opcode, key)
        self.player.connection.send(PublicUpdateInt(number, item.guid, key, value))

    def describe(self, item: Item) -> None:
        self.player.connection.send(item_description(item, self.player.position))

    def list_contents(self, pack: Pack) -> None:
        self.player.send_event(ViewContents(pack.guid, pack.listing()))

    def show_contents(self, pack: Pack) -> None:
        """Lists and describes what is in a container, and in its side packs."""
        for each in (pack, *pack.side_packs()):
            self.list_contents(each)
        for item in pack.all():
            self.describe(item)

    def show_grip(self, item: Item) -> None:
        """In missile mode ammunition is said to be held too, at no holding point."""
        loaded = item.location == EquipLocation.AMMUNITION and self.player.mode == MISSILE_MODE
        if grip := (0, 0) if loaded else grip_on(item):
            numbers = self.player.sequences.instance, item.next_position_sequence()
            self.player.broadcast(ParentEvent(self.player.guid, item.guid, *grip, *numbers))

    def _report_guid(self, item: Item, key: int, value: int) -> None:
        number = item.next_update(PublicUpdateGuid.opcode, key)
        self.player.connection.send(PublicUpdateGuid(number, item.guid, key, value))

    def _report_not_wielded(self, item: Item) -> None:
        self._report_guid(item, PropertyGuid.WIELDER, 0)
        self.report_int(item, PropertyInt.CURRENT_WIELDED_LOCATION, 0)

    def _show_new_look(self) -> None:
        player = self.player
        numbers = player.sequences.instance, player.next_sequence("visual")
        player.broadcast(ObjDescEvent(player.guid, Model(), *numbers))

    def _outfit(self) -> None:
        self.player.character.outfitted = True
        for entry in self.world.content.starting_kit:
            item = self.world.new_item(entry.weenie_class, entry.count)
            if entry.wielded:
                self.possessions.wield(item, item.ints[PropertyInt.VALID_LOCATIONS])
            else:
                self.possessions.main_pack.add_anywhere(item)


def uses_left(count: int) -> str:
    """The end of a sentence about a kit or a key."""
    return f"has {count} use{'s' * (count > 1)} left" if count else "is used up"
