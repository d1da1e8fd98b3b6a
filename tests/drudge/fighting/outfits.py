"""Characters that can fight and cast on the recorded world, made with ACE's admin commands."""

import asyncio

import pytest

import drudge
from tests.scenes import conjure

WEAPON_SKILLS = ("LightWeapons", "HeavyWeapons", "MissileWeapons", "TwoHandedCombat")
SCHOOLS = ("WarMagic", "LifeMagic", "CreatureEnchantment", "ItemEnchantment")
COMPONENTS = (1, 7, 25, 37, 49, 50, 51, 52, 53, 54)  # of the first level's spells
SECOND_LEVEL = (2, *range(63, 75))  # a scarab, and every taper
FIELD = "0xA9B40019 [84 20 94.005] 1 0 0 0"  # open ground, away from the portal and the townsfolk
WILDS = "0xA9B4001B [84 60 94.005] 1 0 0 0"  # far enough from the spawn for the realm's monsters to attack


async def teleport(bot, place):
    arrival = bot.wait_for(drudge.Teleported, timeout=20)
    await bot.command(f"teleloc {place}")
    await arrival


async def skilled(bot):
    await bot.appraise(bot.guid)  # which the commands then act on
    for skill in WEAPON_SKILLS + SCHOOLS:
        await bot.command(f"modifyskill {skill} 200")


async def swordsman(bot):
    await skilled(bot)
    await bot.wield(await conjure(bot, "sword"))


async def archer(bot, arrows):
    await skilled(bot)
    await bot.wield(await conjure(bot, "bow"))
    await bot.wield(await conjure(bot, "ammo", arrows))


async def mage(bot, *spells):
    """The wand is left in the pack."""
    await skilled(bot)
    await bot.command("modifyattr Self 150")
    await bot.command("setvital mana 180")
    await conjure(bot, "wand")
    await stock(bot, COMPONENTS)
    for spell in spells:
        await bot.command(f"addspell {spell}")


async def stock(bot, components):
    for component in components:
        await conjure(bot, 6000 + component, 30)


def in_hand(bot):
    return {item.name for item in bot.inventory if item.wielded} - {"Shirt", "Trousers", "Shoes"}


async def failure(kind, action):
    """The text of the error, which must be of just that class."""
    with pytest.raises(kind) as caught:
        await action
    assert type(caught.value) is kind
    return str(caught.value)


async def heard(events, seconds=0.3):
    """The events that have come, and that come within so many seconds."""
    found = []
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(seconds):
            async for event in events:
                found.append(event)
    return found
