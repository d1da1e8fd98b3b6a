"""Selling loot, and buying supplies."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

import drudge
from drudge.hunting.looting import Looter
from drudge.hunting.plan import Plan
from drudge.hunting.tally import Tally
from drudge.hunting.waiting import Backoff
from drudge.hunting.walking import NEAR

_LOW: Final = 0.2  # the share of a supply at which it goes for more


class Shopper:
    def __init__(self, bot: drudge.Bot, plan: Plan, looter: Looter, tally: Tally) -> None:
        self._bot, self._plan, self._looter, self._tally = bot, plan, looter, tally
        self._supplies = dict(plan.supplies or {})
        self._last_seen: drudge.Place | None = None  # where a vendor stood
        self._failures = Backoff(120)
        self._in_vain_at = -1  # the number of kills when an errand last bought nothing
        self.has_bought = False  # on the last errand

    def look_for_vendor(self) -> drudge.WorldObject | None:
        if vendor := self._bot.nearest(self._plan.vendor or "", kind="vendor"):
            self._last_seen = vendor.position
        return vendor

    def due(self) -> bool:
        return self._failures.allows() and self._has_business() and self._knows_the_way()

    def may_help(self) -> bool:
        """Whether an errand might bring something that the character lacks."""
        missing = any(self._bot.count(name) < wanted for name, wanted in self._supplies.items())
        return missing and self._in_vain_at != self._tally.kills and self._knows_the_way()

    @contextmanager
    def errand(self) -> Iterator[None]:
        """One that leaves business undone is not repeated at once."""
        self.has_bought = False
        try:
            yield
        except drudge.OverriddenError:
            raise
        except drudge.ActionError as error:
            self._tally.say(f"Could not shop. {error}")
        self._in_vain_at = -1 if self.has_bought else self._tally.kills
        if self._has_business():
            self._failures.fail()
        else:
            self._failures.succeed()

    async def go_to_vendor(self) -> None:
        bot = self._bot
        if not self.look_for_vendor() and self._last_seen:
            await bot.goto(self._last_seen, within=NEAR)
        self._last_seen = None  # if it has gone, it is not looked for there again
        await bot.goto(
            await bot.wait_for_object(self._plan.vendor or "", kind="vendor", timeout=10), within=NEAR
        )

    async def deal(self) -> None:
        async with self._bot.shop(self.look_for_vendor()) as shop:
            sold = earned = 0
            for item in self._looter.marked("sell"):
                try:
                    earned, sold = earned + await shop.sell(item), sold + 1
                except drudge.NoRoomError:
                    continue  # for the coins; a later sale may make some
                except drudge.RefusedError:
                    pass  # this vendor deals in other things
                self._looter.keep(item)
            await self._gather_coins()
            bought = [await self._buy(shop, name, wanted) for name, wanted in self._supplies.items()]
        if not self._bot.in_world:  # so the purse only seemed empty
            raise drudge.DisconnectedError("The connection was lost in the shop.")
        purchases = ", ".join(filter(None, bought)) or "nothing"
        self._tally.say(
            f"Sold {sold} item{'s' * (sold != 1)} for {earned:,} pyreals, and bought {purchases}."
        )
        if short := self._running_low():
            self._tally.say(f"Still short of {', '.join(short)}.")

    def _running_low(self) -> list[str]:
        return [name for name, wanted in self._supplies.items() if self._bot.count(name) <= _LOW * wanted]

    def _has_business(self) -> bool:
        return bool(self._running_low() or (self._looter.full and self._looter.marked("sell")))

    def _knows_the_way(self) -> bool:
        return bool(self.look_for_vendor() or self._last_seen or self._plan.vendor_route)

    async def _buy(self, shop: drudge.Shop, name: str, wanted: int) -> str:
        """As many as are missing, or as it can pay for."""
        bot = self._bot
        ware = next((each for each in shop.wares if each.name.casefold() == name.casefold()), None)
        count = min(wanted - bot.count(name), bot.pyreals // max(ware.price, 1)) if ware else 0
        if not ware or count <= 0:
            return ""
        with suppress(drudge.RefusedError):
            stacks = await shop.buy(ware, min(count, ware.stock or count))
            self.has_bought = True
            bought = f"{sum(stack.count for stack in stacks)} {ware.name}"
            await bot.merge(stacks[0])
            return bought
        return ""

    async def _gather_coins(self) -> None:
        """Each sale brings a stack of its own."""
        for coins in self._bot.carried(where=lambda item: item.category == "money")[:1]:
            await self._bot.merge(coins)
