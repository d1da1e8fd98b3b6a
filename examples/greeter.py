"""Answers tells until someone says goodbye: drudge play --bot examples/greeter.py"""

from drudge import Bot, Tell


async def main(bot: Bot) -> None:
    async for tell in bot.events(Tell):
        caller = bot.nearest(tell.sender, kind="player")
        if caller is None:
            continue  # an NPC, or someone far away
        await bot.face(caller)
        await bot.emote("wave")
        if "bye" in tell.text.lower():
            await bot.tell(caller, "Safe travels!")
            return
        await bot.tell(caller, f"Well met, {caller.name}. You are {caller.distance:.0f} m from me.")
