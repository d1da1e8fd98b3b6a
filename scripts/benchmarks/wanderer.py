"""The bot of the fleet benchmarks and the soak: it finds its way to one spot after another near its start."""

import asyncio
import random
from contextlib import suppress

from drudge import Bot, NoPathError, StuckError


async def main(bot: Bot) -> None:
    home, dice = bot.position, random.Random(bot.account)
    while True:
        with suppress(NoPathError, StuckError):
            await bot.goto(home.offset(dice.uniform(-10, 10), dice.uniform(-10, 10)), run=False)
        await asyncio.sleep(0)
