"""For tests with several players."""

import asyncio


async def until(condition, seconds=10):
    """What one character has done reaches another a moment later."""
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.1)


async def team_up(leader, *members):
    await leader.form_fellowship("Crew")
    for member in members:
        await member.accept_invitations(leader.name)
        await leader.recruit(member.guid)
    await until(lambda: all(member.fellowship for member in members))
