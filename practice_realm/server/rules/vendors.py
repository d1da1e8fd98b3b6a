"""Vendors, and buying from them and selling to them."""

from collections.abc import Callable
from functools import partial
from typing import Final

from msgspec.structs import replace

from common.handlers import on
from common.messages import weenie_errors as errors
from common.messages.effects import Sound
from common.messages.flags import ContainerKind, PropertyBool, PropertyFloat, PropertyInt
from common.messages.items import InventoryRefused
from common.messages.use import UseDone
from common.messages.vendors import UNLIMITED, BuyItems, ItemAmount, SellItems, VendorInfo, VendorItem
from common.position import Position
from common.rules import prices
from practice_realm.content.weenies import COIN_CLASS, Reaction, WeenieTemplate
from practice_realm.server.items.description import item_weenie
from practice_realm.server.items.item import Item
from practice_realm.server.rules.inventory import InventoryRule, ItemSound, Refusal
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.townsfolk import Townsperson
from practice_realm.server.rules.use import UseRule
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

RESOLD_FOR: Final = 300.0  # seconds for which a vendor offers what it has bought

_WATCH_PERIOD: Final = 1.5


class Vendor(Townsperson):
    def __init__(self, world: World, template: WeenieTemplate, position: Position) -> None:
        super().__init__(world, template, position)
        self.wares: dict[int, Item] = {}  # made when the shop is first opened
        self.second_hand: dict[int, tuple[Item, float]] = {}  # each with the time when it was bought
        self._terms = VendorInfo(
            self.guid,
            template.ints.get(PropertyInt.MERCHANDISE_ITEM_TYPES, 0),
            template.ints.get(PropertyInt.MERCHANDISE_MIN_VALUE, 0),
            template.ints.get(PropertyInt.MERCHANDISE_MAX_VALUE, 0),
            template.bools.get(PropertyBool.DEAL_MAGICAL_ITEMS, False),
            template.floats.get(PropertyFloat.BUY_PRICE, 1.0),
            template.floats.get(PropertyFloat.SELL_PRICE, 1.0),
        )
        self._customer: Player | None = None  # the last one, and the only one whose leaving it notices

    def used_by(self, player: Player) -> None:
        if self.template and not self.wares:
            self.wares = {item.guid: item for item in map(self.world.new_item, self.template.wares)}
        show = partial(self.show_wares, player, self.reactions.shop_opened)
        self.face(player, lambda: self.world.scheduler.next_tick(show))
        if self._customer is None:
            self.world.scheduler.after(_WATCH_PERIOD, self._watch_customer)
        self._customer = player

    def item_shown(self, guid: int) -> Item | None:
        return self.second_hand[guid][0] if guid in self.second_hand else self.wares.get(guid)

    def show_wares(self, player: Player, reaction: Reaction) -> None:
        oldest = self.world.scheduler.now - RESOLD_FOR
        self.second_hand = {guid: entry for guid, entry in self.second_hand.items() if entry[1] > oldest}
        stock = [(UNLIMITED, item) for item in self.wares.values()]
        stock += [(item.count, item) for item, _ in self.second_hand.values()]
        listed = tuple(
            VendorItem(count, item.guid, replace(item_weenie(item), container=self.guid))
            for count, item in stock
        )
        player.send_event(replace(self._terms, items=listed))
        player.rule(UseRule).opened = self
        self.face(player)
        self.react(reaction, player)

    def price(self, item: Item) -> int:
        return prices.price(item.value, item.item_type, self._terms.sell_rate)

    def offer(self, item: Item) -> int:
        return prices.proceeds(item.value, item.item_type, self._terms.buy_rate)

    def objection(self, item: Item) -> str | None:
        """Why it will not buy this. Like ACE, it pays no heed to its own limits on value."""
        bools = item.template.bools
        kept = bools.get(PropertyBool.RETAINED) or not bools.get(PropertyBool.IS_SELLABLE, True)
        if kept or not item.item_type & self._terms.item_types:
            return f"The {item.name} is unsellable."
        if item.value < 1:
            return f"The {item.name} has no value."
        return f"The {item.name} must be empty." if item.contents and item.contents.items else None

    def take_in(self, item: Item) -> None:
        """Stacks, things with uses and attuned things are not sold on."""
        if not (item.stackable or item.attuned or PropertyInt.MAX_STRUCTURE in item.ints):
            self.second_hand[item.guid] = item, self.world.scheduler.now

    def _watch_customer(self) -> None:
        customer = self._customer
        assert customer
        if customer.present and self.gap_to(customer) <= self.use_radius:
            self.world.scheduler.after(_WATCH_PERIOD, self._watch_customer)
            return
        self._customer = None
        customer.rule(UseRule).forget_opened(self)
        self.react(self.reactions.shop_closed, customer)


class ShopRule(Rule):
    """ACE deals at any distance, and whether or not the shop was opened."""

    @on(BuyItems)
    def _on_buy(self, action: BuyItems) -> None:
        self._deal(self._buy, action)

    @on(SellItems)
    def _on_sell(self, action: SellItems) -> None:
        self._deal(self._sell, action)

    def _deal(
        self, deal: Callable[[Vendor, tuple[ItemAmount, ...]], None], action: BuyItems | SellItems
    ) -> None:
        player, vendor = self.player, self.player.rule(UseRule).nearby(action.vendor)
        trading = player.trade_partner and isinstance(action, BuyItems)
        if player.busy or trading or not isinstance(vendor, Vendor):
            error = errors.TRADE_IS_OPEN if trading else errors.NO_SUCH_OBJECT
            player.send_event(InventoryRefused(player.guid))
            player.send_event(UseDone(errors.TOO_BUSY if player.busy else error))
            return
        with player.rule(InventoryRule).refusing(player.guid):
            deal(vendor, action.items)
        player.send_event(UseDone())

    def _buy(self, vendor: Vendor, order: tuple[ItemAmount, ...]) -> None:
        player, inventory = self.player, self.player.rule(InventoryRule)
        goods = self._goods(vendor, order)
        if not inventory.can_lift(sum(item.burden for item in goods)):
            raise Refusal("You are too encumbered to buy that!")
        if not inventory.has_slots_for(goods):
            raise Refusal("You do not have enough pack space to buy that!")
        cost = sum(map(vendor.price, goods))
        if cost > player.possessions.coins:
            raise Refusal()
        inventory.consume_class(COIN_CLASS, cost)
        for item in goods:
            vendor.second_hand.pop(item.guid, None)
            inventory.receive(item)
        self._play_coins()
        vendor.show_wares(player, vendor.reactions.player_bought)

    def _goods(self, vendor: Vendor, order: tuple[ItemAmount, ...]) -> list[Item]:
        """The stacks that the order comes to, or one too many to fit. What is not on sale is left out."""
        if any(line.amount <= 0 for line in order):
            raise Refusal("That amount cannot be bought.")
        most = sum(map(self.player.possessions.free_slots, (ContainerKind.ITEM, ContainerKind.PACK))) + 1
        goods: list[Item] = []
        for line in order:
            if ware := vendor.wares.get(line.guid):
                count = min(line.amount, (most - len(goods)) * ware.max_count)
                goods += self.world.new_stacks(ware.weenie_class, count)
        wanted = dict.fromkeys(line.guid for line in order)
        return goods + [vendor.second_hand[guid][0] for guid in wanted if guid in vendor.second_hand]

    def _sell(self, vendor: Vendor, offered: tuple[ItemAmount, ...]) -> None:
        player, inventory = self.player, self.player.rule(InventoryRule)
        goods = self._accepted(vendor, offered)
        if not goods:
            raise Refusal()
        coins = self.world.new_stacks(COIN_CLASS, sum(map(vendor.offer, goods)))
        if not inventory.has_room_for(coins):
            raise Refusal("You do not have enough free pack space to sell that!")
        for item in goods:
            inventory.take_out(item)
            inventory.report_burden()
            inventory.report_place(item, vendor.guid)
            vendor.take_in(item)
        vendor.show_wares(player, vendor.reactions.player_sold)
        for stack in coins:
            inventory.receive(stack)
        self._play_coins()

    def _accepted(self, vendor: Vendor, offered: tuple[ItemAmount, ...]) -> list[Item]:
        """Each stack goes whole, whatever amount was offered."""
        owned = {item.guid: item for item in self.player.possessions.all()}
        goods = []
        for line in offered:
            item = owned.pop(line.guid, None)
            if item is None or not 0 < line.amount <= item.count:
                continue
            if objection := vendor.objection(item):
                self.player.notify(objection)
            elif self.player.possessions.is_on_offer(item):
                self.player.notify(f"The {item.name} is on offer in a trade.")
            else:
                goods.append(item)
        return goods

    def _play_coins(self) -> None:
        self.player.connection.send(Sound(self.player.guid, ItemSound.PICK_UP))
