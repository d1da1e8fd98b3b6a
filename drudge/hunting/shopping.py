"""Selling loot, and buying supplies."""

from __future__ import annotations

from contextlib import suppress
from typing import Final

import drudge
from drudge.hunting.looting import Looter
from drudge.hunting.plan import Plan
from drudge.hunting.tally import Tally
from drudge.hunting.waiting import Backoff

_LOW: Final = 0.2  # the share of a supply at which it goes for more
_IN_SIGHT: Final = 10.0  # metres


class Shopper:
    def __init__(self, bot: drudge.Bot, plan: Plan, looter: Looter, tally: Tally) -> None:
        self._bot, self._plan, self._looter, self._tally = bot, plan, looter, tally
        self._supplies = dict(plan.supplies or {})
        self._last_seen: drudge.Place | None = None  # where a vendor stood
        self.failures = Backoff(120)
        self.in_vain = False  # the last errand has bought nothing

    def look_for_vendor(self) -> drudge.WorldObject | None:
        if vendor := self._bot.nearest(self._plan.vendor or "", kind="vendor"):
            self._last_seen = vendor.position
        return vendor

    @property
    def knows_the_way(self) -> bool:
        return bool(self.look_for_vendor() or self._last_seen or self._plan.vendor_route)

    def has_business(self) -> bool:
        low = any(self._bot.count(name) <= _LOW * wanted for name, wanted in self._supplies.items())
        return low or (self._looter.full and bool(self._looter.marked("sell")))

    def could_buy(self) -> bool:
        return any(self._bot.count(name) < wanted for name, wanted in self._supplies.items())

    async def go_to_vendor(self) -> None:
        bot = self._bot
        if not self.look_for_vendor() and self._last_seen:
            await bot.goto(self._last_seen, within=_IN_SIGHT)
        await bot.goto(await bot.wait_for_object(self._plan.vendor or "", kind="vendor"), within=_IN_SIGHT)

    async def deal(self) -> None:
        async with self._bot.shop(self.look_for_vendor()) as shop:
            sold = earned = 0
            for item in self._looter.marked("sell"):
                try:
                    earned, sold = earned + await shop.sell(item), sold + 1
                except drudge.NoRoomError:
                    continue  # for the coins; a later sale may make some
                except drudge.RefusedError:
                    self._looter.keep(item)
            await self._gather_coins()
            bought = [await self._buy(shop, name, wanted) for name, wanted in self._supplies.items()]
        self.in_vain = not any(bought)
        purchases = ", ".join(filter(None, bought)) or "nothing"
        self._tally.say(f"Sold {sold} items for {earned:,} pyreals, and bought {purchases}.")

    async def _buy(self, shop: drudge.Shop, name: str, wanted: int) -> str:
        """As many as are missing, or as it can pay for."""
        bot = self._bot
        ware = next((each for each in shop.wares if each.name.casefold() == name.casefold()), None)
        count = min(wanted - bot.count(name), bot.pyreals // max(ware.price, 1)) if ware else 0
        if not ware or count <= 0:
            return ""
        with suppress(drudge.RefusedError):
            stacks = await shop.buy(ware, min(count, ware.stock or count))
            bought = f"{sum(stack.count for stack in stacks)} {ware.name}"
            await bot.merge(stacks[0])
            return bought
        return ""

    async def _gather_coins(self) -> None:
        """Each sale brings a stack of its own."""
        for coins in self._bot.carried(where=lambda item: item.category == "money")[:1]:
            await self._bot.merge(coins)
