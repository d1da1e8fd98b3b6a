"""`drudge.hunt`."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterable, Mapping
from typing import Literal

import drudge
from drudge.hunting.hunter import Hunter
from drudge.hunting.plan import Keep, MonsterRule, Plan
from drudge.hunting.tally import HuntReport, Tally
from drudge.hunting.waiting import settle

File = str | os.PathLike[str]


async def hunt(
    bot: drudge.Bot,
    *,
    route: drudge.Route | File | None = None,
    loot: drudge.LootProfile | File | Keep | bool | None = None,
    buffs: Iterable[drudge.Spell | str | int] | None = None,
    monsters: Iterable[MonsterRule | str] | None = None,
    radius: float | None = None,
    weapon: str | None = None,
    spell: str | None = None,
    height: Literal["high", "middle", "low"] = "middle",
    power: float = 0.5,
    min_health: float = 0.6,
    min_stamina: float = 0.3,
    min_mana: float = 0.3,
    restore_health: Iterable[str] | None = None,
    restore_stamina: Iterable[str] | None = None,
    restore_mana: Iterable[str] | None = None,
    vendor: str | None = None,
    supplies: Mapping[str, int] | None = None,
    vendor_route: drudge.Route | File | None = None,
    return_route: drudge.Route | File | None = None,
    allow_chat: bool = False,
    minutes: float | None = None,
    kills: int | None = None,
    report_every: float | None = 300,
    timeout: float | None = None,
) -> HuntReport:
    """Buff, fight, heal, loot and shop, for so many `minutes` or `kills`, or for ever.

    Whatever is left out, the hunter chooses for itself. It goes on after a death or a lost connection, and
    raises LackingError when it is out of supplies. docs/hunting.md explains each argument.
    """
    plan = Plan.of({name: value for name, value in locals().items() if name != "bot"})
    try:
        async with asyncio.timeout(plan.timeout) as limit:
            return await _hunt(bot, plan)
    except TimeoutError:
        if not limit.expired():
            raise
        raise drudge.TimedOutError(f"Timed out after {timeout:g} s: hunting.") from None


async def _hunt(bot: drudge.Bot, plan: Plan) -> HuntReport:
    await settle(bot)
    plan.check_spells(bot)
    tally = Tally(bot, plan)
    reporting = asyncio.create_task(tally.keep_reporting())
    try:
        await Hunter(bot, plan, tally).run()
        return tally.report()
    finally:
        reporting.cancel()
        tally.say(tally.report())
