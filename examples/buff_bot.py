"""Buffs whoever asks for a set by tell: drudge play --bot examples/buff_bot.py

Players are served in the order in which they ask, and each has one place in the queue.
"""

import asyncio
from collections import Counter
from contextlib import suppress

from drudge import ActionError, Bot, LackingError, Place, Tell, WorldObject

SETS = {  # the best level that the character can cast is used
    "melee": ["Strength Other", "Endurance Other", "Coordination Other", "Quickness Other", "Armor Other"],
    "mage": ["Focus Other", "Willpower Other", "Endurance Other", "Armor Other"],
}
SETS_AN_HOUR = 3  # for each player
RANGE = 15  # metres from where the bot stands
MANA_SPELL = "Stamina to Mana Self"
LOW_MANA = 0.5  # of the maximum

HOUR = 3600
QUIET_SECONDS = 10  # before the same answer is repeated, or two bots could answer each other for ever


class BuffBot:
    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.home: Place = bot.position
        self.queue: dict[int, str] = {}  # each player's set, by guid; the first is being served
        self.served: Counter[int] = Counter()  # within the last hour
        self.said: set[tuple[int, str]] = set()  # lately

    async def take_requests(self) -> None:
        async for tell in self.bot.events(Tell):
            if tell.sender_guid != self.bot.guid:
                await self.answer(tell.sender_guid, self.enqueue(tell.sender_guid, tell.text.strip().lower()))

    def enqueue(self, guid: int, wanted: str) -> str:
        """Gives the answer."""
        if wanted not in SETS:
            return f"Tell me one of these: {', '.join(SETS)}."
        if guid not in self.queue:
            if self.served[guid] >= SETS_AN_HOUR:
                return f"You have had your {SETS_AN_HOUR} sets for this hour."
            if not self.nearby(guid):
                return f"Come within {RANGE} m of me, and ask again."
            self.queue[guid] = wanted
        return f"You are number {list(self.queue).index(guid) + 1} in the queue, for {self.queue[guid]}."

    async def work(self) -> None:
        while True:
            await self.bot.wait_alive()
            if self.queue:
                guid, wanted = next(iter(self.queue.items()))
                outcome = await self.serve(guid, SETS[wanted])
                del self.queue[guid]
                await self.answer(guid, outcome)
            elif self.bot.position.distance_to(self.home) > 2:
                with suppress(ActionError):
                    await self.bot.goto(self.home, timeout=60)
            await asyncio.sleep(0.5)

    async def serve(self, guid: int, spells: list[str]) -> str:
        """Gives what to tell the player. One spell that cannot be cast does not cost them the others."""
        cast, troubles = [], []
        for spell in spells:
            await self.recover_mana()
            if not (player := self.nearby(guid)):
                troubles.append("You have left, so I have stopped.")
                break
            try:
                # The server does not say what is on a player, so cast it even if we did a moment ago.
                cast += await self.bot.buff(spell, player, within=24 * HOUR, timeout=30)
            except LackingError as error:
                print(f"{self.bot.name} needs supplies: {error}")
                troubles.append(f"I have run out: {error}")
            except ActionError as error:
                troubles.append(f"{spell}: {error}")
        if cast:
            self.served[guid] += 1
            asyncio.get_running_loop().call_later(HOUR, self.forgive, guid)
        return " ".join([f"I have cast {len(cast)} of {len(spells)} spells.", *dict.fromkeys(troubles)])[:500]

    def forgive(self, guid: int) -> None:
        self.served -= Counter([guid])

    async def recover_mana(self) -> None:
        """By the spell while stamina lasts, and otherwise by waiting, for a minute at most."""
        bot = self.bot
        with suppress(TimeoutError):
            async with asyncio.timeout(60):
                while bot.mana.current < LOW_MANA * bot.mana.maximum:
                    if bot.stamina.current > bot.stamina.maximum / 4:
                        with suppress(ActionError):
                            await bot.cast(MANA_SPELL)
                    await asyncio.sleep(1)

    def nearby(self, guid: int) -> WorldObject | None:
        player = self.bot.nearest(kind="player", guid=guid)
        place = player.position if player and not player.dead else None
        return player if place and place.distance_to(self.home) <= RANGE else None

    async def answer(self, guid: int, text: str) -> None:
        if (guid, text) not in self.said:
            self.said.add((guid, text))
            asyncio.get_running_loop().call_later(QUIET_SECONDS, self.said.discard, (guid, text))
            with suppress(ActionError):  # it was an NPC, or they have logged off
                await self.bot.tell(guid, text)


async def main(bot: Bot) -> None:
    await bot.set_option("ignore_trade_offers", True)
    buff_bot = BuffBot(bot)
    await asyncio.gather(buff_bot.take_requests(), buff_bot.work())
