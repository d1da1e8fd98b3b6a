"""Down the practice dungeon and home again: drudge play --bot examples/dungeon_run.py"""

from drudge import Bot

LOWER_HALL = "0x01D90108 [20 -40 -6]"


async def main(bot: Bot) -> None:
    await bot.use("Dungeon Portal")
    entrance = bot.position
    await bot.goto(LOWER_HALL)
    print("At the bottom:", bot.position)
    await bot.goto(entrance)
    await bot.use("Surface Portal")
    print("Back under the sky at", bot.position.map)
