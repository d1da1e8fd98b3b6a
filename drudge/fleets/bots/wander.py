"""Runs to one spot after another near where it began, with a short rest at each."""

import asyncio
import random
from contextlib import suppress
from typing import Final

from drudge import ActionError, Bot

REACH: Final = 20.0  # metres east or west, and north or south
LONGEST_REST: Final = 2.0  # seconds


async def main(bot: Bot) -> None:
    home, dice = bot.position, random.Random(bot.account)
    while True:
        await bot.wait_alive()
        if bot.distance_to(home) > 3 * REACH:  # a death or a portal has taken it elsewhere
            home = bot.position
        with suppress(ActionError):  # the fleet counts it, and there are other spots
            await bot.goto(home.offset(dice.uniform(-REACH, REACH), dice.uniform(-REACH, REACH)))
        await asyncio.sleep(dice.uniform(0, LONGEST_REST))
