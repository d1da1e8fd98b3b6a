"""The example that `drudge play` runs when there is no display."""

from drudge import Bot


async def main(bot: Bot) -> None:
    start = bot.position
    print(f"{bot.name} stands at {start.map or start}.")
    await bot.move(1.5, forward=1, run=True)
    print(f"Ran {bot.position.distance_to(start):.1f} m.")
    await bot.move(1, turn=1)
    print(f"Turned to heading {bot.position.heading:.0f}°.")
    print("In view:", ", ".join(ascii(thing.name) for thing in bot.objects[:5]) or "nothing")
