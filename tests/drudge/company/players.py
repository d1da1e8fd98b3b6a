"""For tests with several players."""

import asyncio
import runpy
from contextlib import asynccontextmanager

import drudge
from common.messages.codec import encode_action
from tests.reference import ROOT


async def until(condition, seconds=10, every=0.1):
    """What one character has done reaches another a moment later."""
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(every)


async def team_up(leader, *members):
    await leader.form_fellowship("Crew")
    for member in members:
        await member.accept_invitations(leader.name)
        await leader.recruit(member.guid)
    await until(lambda: all(member.fellowship for member in members))


async def send(bot, *actions):
    """As a client with no scruples would: all at once, and with no checks."""
    await asyncio.gather(*(bot.send_action(each.code, encode_action(each)[4:]) for each in actions))


def goods(items):
    return sorted((item.name, item.count) for item in items)


@asynccontextmanager
async def running(example, *bots, **constants):
    """Runs a file of examples/ for each bot, as a fleet does, with some of its constants changed."""
    main = runpy.run_path(ROOT / "examples" / f"{example}.py")["main"]
    main.__globals__.update(constants)
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(main(bot)) for bot in bots]
        await asyncio.sleep(1)
        yield
        assert not any(task.done() for task in tasks)
        for task in tasks:
            task.cancel()


async def ask(player, bot, text):
    """Sends a tell, and gives the answer."""
    answer = told(player, bot)
    await player.tell(bot.name, text)
    return await answer


def told(player, bot, words="", timeout=90):
    """The next tell with these words. Listening begins with the call."""
    tell = player.wait_for(
        drudge.Tell, lambda it: it.sender == bot.name and words in it.text, timeout=timeout
    )

    async def text():
        return (await tell).text

    return asyncio.create_task(text())
