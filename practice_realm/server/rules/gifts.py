"""Giving an item to an NPC or to another player."""

from functools import partial
from typing import Final

from common.handlers import on
from common.messages import weenie_errors as errors
from common.messages.flags import ItemType, PropertyBool
from common.messages.items import GiveItem, InventoryRefused
from common.messages.objects import DeleteObject
from common.messages.options import CharacterOption
from common.messages.weenie_errors import WeenieErrorWithText
from practice_realm.server.items.description import counted_name
from practice_realm.server.items.item import Item
from practice_realm.server.rules.inventory import InventoryRule, ItemSound, Refusal
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.townsfolk import Townsperson
from practice_realm.server.rules.use import UseRule
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import Player

_RECEIVERS: Final = ItemType.CREATURE | ItemType.CONTAINER


class GiftRule(Rule):
    @on(GiveItem)
    def _give(self, action: GiveItem) -> None:
        player, use = self.player, self.player.rule(UseRule)
        with player.rule(InventoryRule).refusing(action.item):
            if player.busy or player.in_portal_space:
                raise Refusal(weenie_error=errors.TOO_BUSY)
            receiver = use.nearby(action.receiver)
            if receiver is None or receiver is player or not receiver.weenie.item_type & _RECEIVERS:
                raise Refusal("Target not found!")
            self._gift(action)
            use.approach(receiver, partial(self._offer, action, receiver))

    def _gift(self, action: GiveItem) -> Item:
        item = self.player.possessions.find(action.item)
        if item is None:
            raise Refusal("Item not found!")
        if action.amount <= 0 or (item.stackable and action.amount > item.count):
            raise Refusal("That amount cannot be given.")
        self.player.rule(InventoryRule).check_not_on_offer(item)
        return item

    def _offer(self, action: GiveItem, receiver: ServerObject, arrived: bool) -> None:
        with self.player.rule(InventoryRule).refusing(action.item):
            if not arrived:
                raise Refusal(error=errors.ACTION_CANCELLED)
            item = self._gift(action)
            if isinstance(receiver, Player):
                self._give_to_player(item, action.amount, receiver)
            elif isinstance(receiver, Townsperson):
                self._give_to_npc(item, action.amount, receiver)
            else:
                raise self._turned_down(errors.GIFT_NOT_WANTED, receiver)

    def _give_to_npc(self, item: Item, amount: int, npc: Townsperson) -> None:
        assert npc.template
        player, reactions = self.player, npc.reactions
        takes_all = npc.template.bools.get(PropertyBool.AI_ACCEPT_EVERYTHING)
        if npc.reacting:
            player.send_event(InventoryRefused(item.guid))
            player.send_event(WeenieErrorWithText(errors.RECEIVER_STILL_TALKING, npc.name))
        elif takes_all or item.weenie_class in reactions.given:
            gift = player.rule(InventoryRule).hand_over(item, amount if takes_all else 1)
            self._report_given(gift, gift is item, npc)
            npc.play(ItemSound.RECEIVE)
            npc.react(reactions.given.get(item.weenie_class, ()), player)
        elif item.weenie_class in reactions.shown:
            player.inform(f"You allow {npc.name} to examine your {item.name}.")
            player.send_event(InventoryRefused(item.guid, errors.GIFT_ONLY_EXAMINED))
            npc.react(reactions.shown[item.weenie_class], player)
        else:
            raise self._turned_down(errors.GIFT_NOT_WANTED, npc)

    def _give_to_player(self, item: Item, amount: int, other: Player) -> None:
        player, theirs = self.player, other.rule(InventoryRule)
        if item.attuned:
            raise Refusal(error=errors.ATTUNED)
        welcome = other.sheet.option(CharacterOption.ACCEPT_GIFTS)
        if other.busy or not welcome:
            other.inform(f"{player.name} tries to give you {counted_name(item)}.")
            raise self._turned_down(errors.RECEIVER_BUSY if welcome else errors.TAKES_NO_GIFTS, other)
        if other.leaving or not theirs.has_room_for([item]):
            raise Refusal()
        gift = player.rule(InventoryRule).hand_over(item, amount)
        self._report_given(gift, gift is item, other)
        if gift is item:
            player.connection.send(DeleteObject(item.guid, 0))
        theirs.receive(gift)
        other.inform(f"{player.name} gives you {counted_name(gift)}.")
        other.play(ItemSound.RECEIVE)

    def _report_given(self, gift: Item, whole: bool, receiver: ServerObject) -> None:
        if whole:
            self.player.rule(InventoryRule).report_place(gift, receiver.guid)
        self.player.inform(f"You give {receiver.name} {counted_name(gift)}.")

    def _turned_down(self, error: int, receiver: ServerObject) -> Refusal:
        self.player.send_event(WeenieErrorWithText(error, receiver.name))
        return Refusal()
