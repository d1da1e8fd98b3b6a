"""Answers tells until someone says goodbye: drudge play --bot examples/greeter.py"""

from drudge import ActionError, Bot, Tell


async def main(bot: Bot) -> None:
    async for tell in bot.events(Tell):
        if tell.sender_guid == bot.guid:
            continue
        caller = bot.nearest(guid=tell.sender_guid, kind="player")
        try:
            if caller:
                await bot.face(caller)
                await bot.emote("wave")
            if "bye" in tell.text.lower():
                await bot.tell(tell.sender_guid, "Safe travels!")
                return
            how_far = f"{caller.distance:.0f} m" if caller else "far"
            await bot.tell(tell.sender_guid, f"Well met, {tell.sender}. You are {how_far} from me.")
        except ActionError as error:  # it was an NPC, or they have left
            print(error)
