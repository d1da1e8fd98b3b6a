"""Which corpses are the character's to loot, and what to take from them."""

from __future__ import annotations

import inspect
from collections import Counter
from contextlib import suppress
from typing import Final

import drudge
from drudge.hunting.plan import Plan
from drudge.hunting.tally import Tally
from drudge.hunting.waiting import Backoff
from drudge.hunting.walking import Walker

_SUPPLIES: Final = ("ammunition", "thrown_weapon", "component", "food", "healing_kit")
_SPARE_SLOTS: Final = 4  # for putting a weapon away, and for a vendor's coins
_CHASE: Final = 40.0  # metres beyond the hunting ground at which a kill may have fallen


class Looter:
    def __init__(self, bot: drudge.Bot, plan: Plan, walker: Walker, tally: Tally) -> None:
        self._bot, self._profile, self._walker, self._tally = bot, plan.loot, walker, tally
        self._done: set[drudge.WorldObject] = set()
        self._failures = Backoff(10)  # by guid
        self._verdicts: dict[int, str] = {}  # by guid, for what this hunt has looted
        self._stock: Counter[str] = Counter()  # how much it likes to have of each supply, by name
        for item in bot.carried(where=lambda item: item.category in _SUPPLIES):
            self._stock[item.name.casefold()] += item.count
        self._stock |= {name.casefold(): count for name, count in (plan.supplies or {}).items()}

    @property
    def full(self) -> bool:
        return self._bot.free_slots <= _SPARE_SLOTS or self._bot.burden >= self._bot.capacity

    def marked(self, verdict: str) -> list[drudge.WorldObject]:
        """What it has looted to "sell" or to "salvage". Nothing else is ever parted with."""
        return self._bot.carried(where=lambda it: self._verdicts.get(it.guid) == verdict and not it.wielded)

    def keep(self, item: drudge.WorldObject) -> None:
        self._verdicts.pop(item.guid, None)

    def own_corpse(self) -> drudge.WorldObject | None:
        name = f"Corpse of {self._bot.name.lstrip('+')}"
        return self._bot.nearest(
            kind="corpse", where=lambda it: it.name.replace("+", "") == name and self._is_new(it)
        )

    def next_corpse(self) -> drudge.WorldObject | None:
        if self._profile is False:
            return None
        near = self._walker.covers
        return self._bot.nearest(
            kind="corpse", where=lambda it: self._is_new(it) and (it.distance <= _CHASE or near(it, _CHASE))
        )

    async def loot(self, corpse: drudge.WorldObject) -> None:
        """A corpse says who did the most damage, which holds even after a lost connection."""
        bot = self._bot
        try:
            if (await bot.appraise(corpse)).description.startswith(f"Killed by {bot.name.lstrip('+')}."):
                async with bot.open(corpse) as box:
                    for item in box.items:
                        with suppress(drudge.RefusedError):  # what follows may be lighter
                            await self._take(item, await self._judge(item))
            self._finish(corpse)
        except (drudge.NoPathError, drudge.StuckError, drudge.RefusedError, drudge.TargetGoneError):
            self.put_off(corpse)

    async def recover(self, corpse: drudge.WorldObject) -> None:
        await self._bot.loot(corpse)
        self._finish(corpse)

    def put_off(self, corpse: drudge.WorldObject) -> None:
        self._failures.fail(corpse.guid)

    async def salvage(self) -> None:
        """Without an Ust the things are kept."""
        items = self.marked("salvage")
        with suppress(drudge.RefusedError):
            await self._bot.salvage(items)
        for item in items:
            self.keep(item)

    async def _judge(self, item: drudge.WorldObject) -> str:
        bot, supply = self._bot, item.name.casefold() in self._stock
        if self.full and item.category != "money":
            return "leave"
        if isinstance(self._profile, drudge.LootProfile):
            verdict = await bot.judge(item, self._profile)
            return "keep" if verdict != "leave" and (supply or item.category == "money") else verdict
        if callable(self._profile):
            wanted = self._profile(item)
            return "keep" if (await wanted if inspect.isawaitable(wanted) else wanted) else "leave"
        if supply:
            return "keep" if bot.count(item.name) < self._stock[item.name.casefold()] else "leave"
        if item.category == "money":
            return "keep"
        return "sell" if item.value > item.burden and item.category != "container" else "leave"

    async def _take(self, item: drudge.WorldObject, verdict: str) -> None:
        """The verdict is noted first, in case this is broken off. One that joins a stack loses its guid."""
        if verdict == "leave":
            return
        bot, value, carried = self._bot, item.value, {each.guid for each in self._bot.inventory}
        self._verdicts = {guid: each for guid, each in self._verdicts.items() if guid in carried}
        self._verdicts[item.guid] = "keep" if item.category == "container" else verdict
        taken = await bot.take(item)
        self._tally.loot += value
        if verdict == "keep":
            self.keep(taken)
            if taken.category == "money" or taken.name.casefold() in self._stock:
                await bot.merge(taken)

    def _is_new(self, corpse: drudge.WorldObject) -> bool:
        return corpse not in self._done and self._failures.allows(corpse.guid)

    def _finish(self, corpse: drudge.WorldObject) -> None:
        self._done = {each for each in self._done if each.exists} | {corpse}
