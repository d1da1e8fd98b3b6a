"""Follows the nearest player until they leave: drudge play --bot examples/follower.py"""

from drudge import Bot, TargetGoneError


async def main(bot: Bot) -> None:
    leader = await bot.wait_for_object(kind="player", timeout=None)
    await bot.tell(leader, "Lead on.")
    try:
        await bot.follow(leader, within=2)
    except TargetGoneError:
        print(f"Lost {leader.name!r}")
