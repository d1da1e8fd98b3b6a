"""The bot of the fleet benchmarks: it runs to one spot after another near its start, and prints each leg.

It uses only what release 0.1.0 has, so that any two releases can be given the same work.
"""

import random

from drudge import Bot, NoPathError, StuckError

REACH = 20.0  # metres east or west, and north or south


async def main(bot: Bot) -> None:
    home, dice = bot.position, random.Random(bot.account)
    while True:
        start = bot.position
        try:
            await bot.goto(home.offset(dice.uniform(-REACH, REACH), dice.uniform(-REACH, REACH)))
        except (NoPathError, StuckError) as error:
            print(bot.account, type(error).__name__)
        else:
            print(bot.account, start.distance_to(bot.position))  # so a detour earns nothing
