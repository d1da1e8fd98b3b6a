"""A team that hunts in a fellowship until it is stopped: drudge fleet examples/team.toml

In the order of their accounts, the first character leads and the last one heals. The others follow the
leader and attack what it attacks. Whoever dies or loses the connection comes back and joins again.
"""

import asyncio
from contextlib import suppress

from drudge import ActionError, Bot, Fellow, Place, RefusedError, TimedOutError, WorldObject

HUNTING_GROUND = "0xAAB30008 [12 175 91]"  # on the practice island; "" is wherever the leader stands
HUNTING_RANGE = 40  # metres around that; with 0 and "" you lead them yourself, in `drudge view`
WEAPON, HEALING_KIT = "Sword", "Healing Kit"  # or a part of the name
WOUNDED = 0.6  # of full health
CLOSE = 15  # metres

team: list[Bot] = []  # the bots of a fleet share this file's variables


async def main(bot: Bot) -> None:
    team.append(bot)
    team.sort(key=lambda member: member.account)
    try:
        while True:
            await bot.wait_alive()
            try:
                await (lead(bot) if bot is team[0] else support(bot, team[0]))
            except TimedOutError:
                pass  # every long action has a timeout, so that the bot looks around again
            except ActionError as error:
                print(f"{bot.name}: {error}")
                await asyncio.sleep(2)
            await asyncio.sleep(0.2)
    finally:
        team.remove(bot)


async def lead(bot: Bot) -> None:
    others = [member for member in team[1:] if member.in_world]
    if foe := attacker(bot):
        await fight(bot, foe)
    elif not bot.fellowship:
        await bot.set_option("share_loot", True)
        await bot.form_fellowship(f"{bot.name}'s Team")
    elif newcomer := next((member for member in others if not member.fellowship), None):
        await bot.recruit(newcomer.guid)
        await bot.say(f"{newcomer.name} is with us.", channel="fellowship")
    elif others and all(bot.distance_to(each.position) < CLOSE for each in others) and not patient(bot):
        await hunt(bot)


async def hunt(bot: Bot) -> None:
    """One step of it. The leader walks for a few seconds at a time, so that the others can catch up."""
    middle = Place.parse(HUNTING_GROUND) if HUNTING_GROUND else bot.position

    def fair_game(monster: WorldObject) -> bool:
        return not (monster.dead or monster.opponent) and middle.distance_to(monster) < HUNTING_RANGE

    if (prey := bot.nearest(kind="monster", where=fair_game)) and prey.distance < CLOSE:
        await fight(bot, prey)
    elif prey or bot.position.distance_to(middle) > CLOSE:
        await bot.goto(prey or middle, within=10, timeout=10)


async def support(bot: Bot, leader: Bot) -> None:
    if not bot.fellowship:
        await bot.accept_invitations(leader.name)
    elif leader.in_world and bot.fellowship.leader.name != leader.name:
        await bot.leave_fellowship()  # the leader has been away, and forms a new one
    if bot is team[-1] and (wounded := patient(bot)) and await heal(bot, wounded):
        return
    seen = bot.nearest(guid=leader.guid)
    target = bot.nearest(guid=seen.opponent, where=lambda it: not it.dead) if seen and seen.opponent else None
    if foe := target or attacker(bot):
        await fight(bot, foe)
    elif leader.in_world and bot.position.distance_to(leader.position) > 4:
        await bot.goto(seen or leader.position, within=3, timeout=10)


async def fight(bot: Bot, foe: WorldObject) -> None:
    if (weapons := bot.carried(WEAPON)) and not any(weapon.wielded for weapon in weapons):
        await bot.wield(weapons[0])
    kill = await bot.attack(foe, timeout=5 if bot is team[-1] else 30)
    if kill.mine:
        print(f"{bot.name} has killed {kill.name!r}")


async def heal(bot: Bot, fellow: Fellow) -> bool:
    """By a spell, or else with a kit. False if neither could be done."""
    with suppress(RefusedError):
        await bot.cast("Heal Self" if fellow.guid == bot.guid else "Heal Other", fellow.guid, approach=True)
        return True
    for kit in bot.carried(HEALING_KIT)[:1]:
        await bot.use(kit, on=fellow.guid)
        return True
    return False


def attacker(bot: Bot) -> WorldObject | None:
    """The nearest monster that is after one of the team."""
    guids = [member.guid for member in team]
    return bot.nearest(
        kind="monster", within=2 * CLOSE, where=lambda it: it.opponent in guids and not it.dead
    )


def patient(bot: Bot) -> Fellow | None:
    """Of the wounded who are near, the one with the least health."""
    members = bot.fellowship.members if bot.fellowship else ()
    near = [each for each in members if each.object and each.object.distance < 2 * CLOSE]
    wounded = [each for each in near if 0 < each.health.current < WOUNDED * each.health.maximum]
    return min(wounded, key=lambda each: each.health.current, default=None)
