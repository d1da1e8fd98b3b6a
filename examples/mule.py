"""Holds its owners' things: drudge play --bot examples/mule.py -- "Alda the Swift"

Open a trade with it, and it takes whatever you offer. Tell it "give Bread" or "give 500 Pyreal", and it
offers that. "list" tells what it has. It closes anyone else's trade, and does not answer them.
"""

import asyncio
import sys
from collections import Counter
from contextlib import suppress

from drudge import ActionError, Bot, Tell, TimedOutError, Trade, TradeChangedError

IDLE_SECONDS = 120  # after which it closes a trade in which nothing happens
NAMES_A_TELL = 10


async def main(bot: Bot) -> None:
    if not (owners := {name.casefold() for name in sys.argv[1:]}):
        print('Name the owners after --, as in: drudge play --bot examples/mule.py -- "Alda the Swift"')
        return
    await bot.set_option("ignore_trade_offers", False)
    await bot.set_option("accept_gifts", False)  # or anyone could fill its packs
    await asyncio.gather(attend_trades(bot, owners), take_orders(bot, owners))


async def attend_trades(bot: Bot, owners: set[str]) -> None:
    while True:
        if trade := bot.current_trade:
            async with trade:
                if trade.partner.casefold() in owners:
                    await accept_everything(bot, trade)
        await asyncio.sleep(0.2)


async def accept_everything(bot: Bot, trade: Trade) -> None:
    """Round after round, until the trade is closed or idle."""
    idle = 0.0
    while trade.is_open and idle < IDLE_SECONDS:
        await asyncio.sleep(0.2)
        idle += 0.2
        if trade.mine or trade.theirs:
            idle = 0.0
            try:
                await trade.accept(timeout=IDLE_SECONDS)
            except TradeChangedError:
                pass  # the owner is still adding things
            except TimedOutError:
                return
            except ActionError as error:
                await answer(bot, trade.partner, str(error))


async def take_orders(bot: Bot, owners: set[str]) -> None:
    async for tell in bot.events(Tell):
        if tell.sender.casefold() not in owners:
            continue
        try:
            match tell.text.lower().split():
                case ["list"]:
                    await tell_stock(bot, tell.sender)
                case ["give", count, *name] if count.isdecimal() and name:
                    await hand_out(bot, tell.sender, " ".join(name), int(count))
                case ["give", *name] if name:
                    await hand_out(bot, tell.sender, " ".join(name), None)
                case _:
                    await answer(bot, tell.sender, 'Tell me "list", "give NAME" or "give COUNT NAME".')
        except (ActionError, ValueError) as error:
            await answer(bot, tell.sender, str(error))


async def hand_out(bot: Bot, owner: str, name: str, count: int | None) -> None:
    """It only offers. `attend_trades` accepts, and closes the trade."""
    if not bot.count(name):
        await answer(bot, owner, f"I have no {name[:80]}.")
    elif (trade := bot.current_trade) and trade.partner == owner:
        await trade.offer(name, count)
    else:
        await answer(bot, owner, "Open a trade with me first.")


async def tell_stock(bot: Bot, owner: str) -> None:
    stock: Counter[str] = Counter()
    for item in bot.inventory:
        if not item.wielded:
            stock[item.name] += item.count
    entries = [f"{count} {name}" for name, count in sorted(stock.items())]
    for start in range(0, len(entries), NAMES_A_TELL):
        await answer(bot, owner, ", ".join(entries[start : start + NAMES_A_TELL]))
    await answer(bot, owner, f"I have {bot.free_slots} free slots.")


async def answer(bot: Bot, owner: str, text: str) -> None:
    with suppress(ActionError):  # they have logged off
        await bot.tell(owner, text)
