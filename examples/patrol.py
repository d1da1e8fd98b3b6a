"""Walks a square three times: drudge play --bot examples/patrol.py"""

from drudge import Bot


async def main(bot: Bot) -> None:
    home = bot.position
    corners = [home.offset(north=10), home.offset(east=10, north=10), home.offset(east=10), home]
    for lap in range(1, 4):
        for corner in corners:
            await bot.goto(corner)
        print(f"Lap {lap} done, {len(bot.objects)} objects in view")
