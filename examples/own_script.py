"""Starts everything itself, as a test would: python examples/own_script.py"""

import asyncio

import drudge


async def main() -> None:
    async with drudge.start() as bot:
        await bot.move(0.5, forward=1)
        print(bot.name, "is at", bot.position)


if __name__ == "__main__":
    asyncio.run(main())
