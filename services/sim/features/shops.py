"""A vendor's wares, and buying and selling."""

from contextlib import suppress
from typing import Final

from common.binary import Writer
from common.bus import topics
from common.handlers import on
from common.messages import containers, items, objects
from common.messages.flags import DescriptionFlag, PropertyInt
from common.messages.layout import Action
from common.messages.vendors import UNLIMITED, BuyItems, ItemAmount, SellItems, VendorInfo, VendorItem
from common.rules import prices
from services.sim.character.asking import ready
from services.sim.character.character import Character
from services.sim.character.feature import Feature, Lane, refusal, task
from services.sim.character.reach import OUT_OF_REACH, gap
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.containers import open_shop
from services.sim.features.item_requests import (
    amount_of,
    arrivals,
    carried,
    no_room,
    portions,
    request,
    split_off,
)
from services.sim.world.game_object import GameObject

_COIN_CLASS: Final = 273
_COINS_IN_A_STACK: Final = 25_000
_WATCH_INTERVAL: Final = 0.5  # seconds


class ShopsFeature(Feature):
    def __init__(self, character: Character) -> None:
        super().__init__(character)
        self._shop = VendorInfo(0, 0)
        self._watching = False

    @on(VendorInfo)
    def _show(self, shop: VendorInfo) -> None:
        character, self._shop = self.character, shop
        wares = tuple(self._ware_info(ware) for ware in shop.items)
        character.states.set(
            topics.ShopView(
                character.account, shop.vendor, wares, shop.item_types, shop.buy_rate, shop.currency_name
            )
        )
        if not self._watching:
            self._watching = True
            character.start(self._watch())

    @on(containers.ViewContents)
    def _leave_for_a_container(self, _: object) -> None:
        if self.character.inventory.opened:
            self.character.states.set(topics.ShopView(self.character.account))

    def _watch(self) -> Task[None]:
        """Nothing closes a shop on the server, so walking away does here."""
        character = self.character
        while guid := character.states.get(topics.ShopView).vendor:
            vendor, me = character.known_objects.known.get(guid), character.player and character.player.actor
            in_view = vendor and guid in character.known_objects.listed
            if not (vendor and in_view and me and gap(me, vendor) <= vendor.use_radius + OUT_OF_REACH):
                character.states.set(topics.ShopView(character.account))
            yield from character.sleep(_WATCH_INTERVAL)
        self._watching, self._shop = False, VendorInfo(0, 0)

    def _ware_info(self, ware: VendorItem) -> topics.WareInfo:
        ware.weenie.write(writer := Writer())
        return topics.WareInfo(ware.guid, ware.weenie.name, self._price(ware, 1), ware.stock, bytes(writer))

    def _price(self, ware: VendorItem, amount: int) -> int:
        """Each new stack is priced by itself."""
        weenie, rate = ware.weenie, self._shop.sell_rate
        each = (weenie.value or 0) // (weenie.stack_size or 1)
        full, rest = divmod(amount, size := weenie.max_stack_size or 1)
        for_the_rest = prices.price(each * rest, weenie.item_type, rate) if rest else 0
        return full * prices.price(each * size, weenie.item_type, rate) + for_the_rest

    @property
    def _pyreals(self) -> int:
        return self.character.stats.ints.get(PropertyInt.COIN_VALUE, 0) if self.character.stats else 0

    def _visit(self, guid: int) -> Task[GameObject]:
        yield from ready(self.character, even_if_rising=True)
        vendor = self.character.object_in_view(guid)
        yield from open_shop(self.character, self.controller, vendor)
        return vendor

    # Buying

    @task(topics.Buy, Lane.MOVEMENT)
    def _buy(self, command: topics.Buy) -> Task[list[int]]:
        character = self.character
        vendor = yield from self._visit(command.vendor)
        with character.committing():
            reply = yield from request(
                character, lambda: self._order(command), vendor.name, waits_for_rise=True
            )
        payments = items.SetStackSize, objects.InventoryRemoveObject
        if not any(isinstance(message, payments) for message in reply.messages):
            raise TaskFailed("target_gone", f"{vendor.name} no longer has that.")
        return [thing.guid for thing in arrivals(character, reply)]

    def _order(self, command: topics.Buy) -> Action:
        shop, inventory = self._shop, self.character.inventory
        on_offer = {ware.guid: ware for ware in shop.items} if shop.vendor == command.vendor else {}
        wares = [on_offer[guid] for guid in dict.fromkeys(command.wares) if guid in on_offer]
        if not wares:
            raise TaskFailed("target_gone", "The vendor does not have that.")
        name, left, order = wares[0].weenie.name, command.count, []
        if not 0 < left < 1 << 31:
            raise TaskFailed("refused", f"Cannot buy {left} of anything.")
        for ware in wares:
            if amount := left if ware.stock == UNLIMITED else min(left, max(ware.stock, 0)):
                order.append((ware, amount))
                left -= amount
        if left:
            raise TaskFailed(
                "refused", f"{name}: the vendor has {command.count - left}, not {command.count}."
            )
        cost = sum(self._price(ware, amount) for ware, amount in order)
        funds = inventory.count(shop.currency) if shop.currency else self._pyreals
        if cost > funds:
            detail = (
                f"{name}: that costs {cost:,} {shop.currency_name or 'pyreals'}, and there are {funds:,}."
            )
            raise TaskFailed("refused", detail, reason="lacking")
        return BuyItems(shop.vendor, tuple(ItemAmount(n, ware.guid) for ware, n in order), shop.currency)

    # Selling

    @task(topics.Sell, Lane.MOVEMENT)
    def _sell(self, command: topics.Sell) -> Task[int]:
        """ACE takes a stack whole, so a part is split off first, and put back if it is not sold."""
        character = self.character
        vendor = yield from self._visit(command.vendor)
        yield from ready(character, even_if_rising=True)
        amounts = portions(character, command.items, command.count)
        last = carried(character, next(reversed(amounts)))
        splits = amounts[last.guid] < last.count
        self._check_sale(amounts, spare_slots=splits)
        with character.committing():
            if not splits:
                return (yield from self._hand_in(vendor, amounts))
            amount = amounts.pop(last.guid)
            part = yield from split_off(character, last, amount)
            try:
                return (yield from self._hand_in(vendor, amounts | {part: amount}))
            except TaskFailed as failure:
                if failure.kind == "refused":
                    yield from self._rejoin(part, last)
                raise

    def _check_sale(self, amounts: dict[int, int], spare_slots: int = 0) -> None:
        """ACE would sell the rest and skip these, and needs room for the coins before the goods have left."""
        inventory, total = self.character.inventory, 0
        for guid, amount in amounts.items():
            thing = carried(self.character, guid)
            if why := self._why_unsellable(thing):
                raise TaskFailed("refused", f"{thing.name} cannot be sold: {why}.")
            value = (thing.weenie.value or 0) * amount_of(thing, amount) // thing.count
            total += prices.proceeds(value, thing.weenie.item_type, self._shop.buy_rate)
        if (needed := -(-total // _COINS_IN_A_STACK) + spare_slots) > inventory.free_slots:
            raise no_room(f"That sale needs {needed} free slot{'s' * (needed > 1)}.")

    def _why_unsellable(self, thing: GameObject) -> str:
        if not thing.weenie.item_type & self._shop.item_types:
            return "this vendor does not deal in such things"
        if thing.weenie.description_flags & DescriptionFlag.RETAINED:
            return "it is retained"
        if self.character.inventory.contents(thing.guid):
            return "it is not empty"
        return "" if thing.weenie.value else "it has no value"

    def _rejoin(self, part: int, stack: GameObject) -> Task[None]:
        character = self.character

        def prepare() -> Action:
            return items.MergeStacks(
                part, carried(character, stack.guid).guid, carried(character, part).count
            )

        with suppress(TaskFailed):
            yield from request(character, prepare, stack.name)

    def _hand_in(self, vendor: GameObject, amounts: dict[int, int]) -> Task[int]:
        character = self.character

        def prepare() -> Action:
            self._check_sale(amounts)
            for guid, amount in amounts.items():
                if (thing := carried(character, guid)).count != amount:
                    raise TaskFailed("refused", f"{thing.name}: the stack has grown, so it was not sold.")
            return SellItems(vendor.guid, tuple(ItemAmount(amount, guid) for guid, amount in amounts.items()))

        reply = yield from request(character, prepare, vendor.name, waits_for_rise=True)
        if any(map(character.inventory.carries, amounts)):
            raise refusal(reply.messages, "Not everything was sold.", f"{vendor.name}: ")
        return sum(new.count for new in arrivals(character, reply) if new.weenie.weenie_class == _COIN_CLASS)
