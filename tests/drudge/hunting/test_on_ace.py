"""A swordsman, an archer and a mage hunt one field of ACE's, each in real processes of its own.

Each dies once, and has its sim killed once. DRUDGE_LIVE_HUNT_MINUTES says for how long they hunt.
"""

import asyncio
import json
import os
from contextlib import AsyncExitStack

import psutil
import pytest

import drudge
from common.instance import Instance
from scripts.character_state import KEYS
from tests.drudge.fighting import outfits
from tests.live import LIVE_DATS, LIVE_SERVER, new_account
from tests.scenes import conjure, delete
from tests.scripts.test_character_state import comparable

MINUTES = float(os.environ.get("DRUDGE_LIVE_HUNT_MINUTES", 4))
STYLES = {
    "melee": {"weapon": "Iron Sword", "supplies": {"Red Draught": 5}},
    "archer": {"weapon": "Short Bow", "supplies": {"Red Draught": 5, "Arrow": 100}},
    "mage": {"spell": "Ember Dart", "restore_mana": ["Breath to Spark"], "restore_health": ["Mend"]},
}
SPELLS = (7001, 7004, 7006, 7007, 7014)  # Brawn I, Grit, Mend, Ember Dart, Breath to Spark
PREY = ("Cross Grub", "Marsh Grub")
SELL_ALL = "UTL\n1\n1\nEverything\n\n0;3\n"


async def outfit(bot, style):
    await outfits.mage(bot, *SPELLS)
    await outfits.stock(bot, outfits.COMPONENTS * (2 if style == "mage" else 0))
    await bot.command("modifyattr Strength 60")
    await bot.command("modifyattr Endurance 60")
    await bot.command("grantxp 20000000")  # for a level at which a death costs items
    await conjure(bot, "potion", 5)
    await conjure(bot, "coinstack", 500)
    if style == "melee":
        await bot.wield(await conjure(bot, "sword"))
        await bot.wield(await conjure(bot, "shield"))
    elif style == "archer":
        await bot.wield(await conjure(bot, "bow"))
        await bot.wield(await conjure(bot, "ammo", 100))
    while bot.free_slots > 16:  # so that it is soon full
        await conjure(bot, "trinket")


async def kill_sim(bot):
    back = bot.wait_for(drudge.Reconnected, timeout=90)
    psutil.Process(Instance(bot.account).pids.running()["sim"]).kill()
    await back


async def keep_the_field_stocked(bot):
    while True:
        for weenie in ("biter", "prey"):
            await asyncio.sleep(12)
            if bot.in_world and not bot.dead and len(bot.find(kind="monster", within=60)) < 3:
                await bot.command(f"create {weenie}")
            if bot.in_world and not bot.dead and not bot.find(kind="vendor"):  # ACE soon deletes one made so
                await bot.command("create vendor")


async def let_it_hunt(hunting, seconds):
    await asyncio.wait([hunting], timeout=seconds)
    assert not hunting.done(), hunting.result()


async def hunt_through_mishaps(bot, style, order, profile):
    cups = bot.count("Tin Cup")
    field = drudge.Place.parse(outfits.WILDS)
    corners = [field.offset(east, north) for east, north in ((0, 0), (-30, 0), (-30, -25), (0, -25))]
    options = {"route": drudge.Route(corners, "circular"), "buffs": ["Brawn I", "Grit"], **STYLES[style]}
    hunting = asyncio.create_task(drudge.hunt(bot, **options, loot=profile, monsters=PREY, minutes=MINUTES))
    stocking = asyncio.create_task(keep_the_field_stocked(bot))
    try:
        await let_it_hunt(hunting, MINUTES * (15 + 2 * order))
        await bot.command(f"smite {bot.name}")
        await let_it_hunt(hunting, MINUTES * 15)
        await kill_sim(bot)
        kills = bot.events(drudge.Killed)
        report = await hunting
    finally:
        hunting.cancel()
        stocking.cancel()
    assert report.deaths >= 1
    assert report.loot > 0
    assert bot.count("Tin Cup") == cups
    assert await outfits.heard(kills), "it has killed nothing since its sim was killed"
    assert not bot.find(f"Corpse of {bot.name}", kind="corpse")


async def come_to_rest(bots):
    """So that nothing changes between two looks at a character."""
    await bots[0].command("smite all")
    for vendor in bots[0].find(kind="vendor", where=lambda it: it.guid >= 0x80000000):
        await delete(bots[0], vendor)
    for bot in bots:
        await outfits.teleport(bot, "0x01D90102 [20 -44 0.005] 1 0 0 0")
        await bot.set_mode("peace")
        await bot.select(None)  # ACE heals whatever was last selected or appraised
        await bot.appraise(bot.guid)
        await bot.command("heal")
        assert bot.mana.current == bot.mana.maximum
    await asyncio.sleep(6)


def state_of(bot):
    return json.loads(json.dumps({key: value_of(bot) for key, value_of in KEYS.items()}))


async def as_described_anew(bot):
    """A new sim has only ACE's word for everything."""
    await kill_sim(bot)
    await asyncio.sleep(3)
    return state_of(bot)


async def hunt_together(folder, ask_ace=as_described_anew):
    (profile := folder / "all.utl").write_text(SELL_ALL, encoding="utf-8")
    async with AsyncExitStack() as stack, asyncio.timeout(MINUTES * 60 + 600):
        bots = []
        for _ in STYLES:
            new = await asyncio.to_thread(new_account)
            start = drudge.start(LIVE_SERVER, new.account, new.password, dats=LIVE_DATS, instance=new.account)
            bots.append(await stack.enter_async_context(start))
        await asyncio.gather(*map(outfit, bots, STYLES))
        await asyncio.gather(
            *map(hunt_through_mishaps, bots, STYLES, range(len(bots)), [profile] * len(bots))
        )
        await come_to_rest(bots)
        ours = [comparable(state_of(bot), KEYS) for bot in bots]
        for bot, state in zip(bots, ours, strict=True):
            aces = comparable(await ask_ace(bot), KEYS)
            for key in aces:
                assert state[key] == aces[key], key


@pytest.mark.live
@pytest.mark.skipif(not LIVE_SERVER, reason="DRUDGE_LIVE_SERVER names no ACE server")
def test_three_hunters_end_with_the_state_that_ace_holds(home):
    asyncio.run(hunt_together(home))
