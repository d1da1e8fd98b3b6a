"""For tests with several players."""

import asyncio

from common.messages.codec import encode_action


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
