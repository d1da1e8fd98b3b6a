"""Scenes of play that are written once, and run both on the realm and, as `live` tests, on ACE.

Both servers have the world on which the gameplay was recorded, and the weenies in data/extra_content.json.
A scene is an async function that takes one bot or more. It sets itself up with ACE's admin commands:

    def test_eating(stage):
        @stage
        async def scene(bot):
            apple = await conjure(bot, "food", 3)
"""

import asyncio
import inspect
import json
from contextlib import AsyncExitStack, suppress

import pytest

import drudge
from common.dat.library import Dats
from practice_realm.server.admin import AdminRealm
from practice_realm.server.rules import factory
from tests.game import Game
from tests.live import LIVE_DATS, LIVE_SERVER, new_account
from tests.practice_realm.server.recorded_content import recorded_content
from tests.reference import ROOT

EXTRA_CONTENT = ROOT / "tests" / "data" / "extra_content.json"
ACCOUNTS = ("alda", "berit", "cadoc")


def gameplay_realm(dats, now=0.0):
    extra = json.loads(EXTRA_CONTENT.read_text(encoding="utf-8"))["weenies"]
    realm = AdminRealm(dats, now, content=recorded_content(extra), populated=False, seed=1)
    for placed in realm.world.content.placed:  # and nothing else, as on ACE
        factory.place(realm.world, placed)
    return realm


def gameplay_game(dats_folder, bots=1, one_sim=False, **options):
    """A Game on the recorded world. Each bot has a sim of its own, unless they share one as a fleet does."""
    dats = Dats(dats_folder)
    realm = gameplay_realm(dats)
    instances = [list(ACCOUNTS[:bots])] if one_sim else [[name] for name in ACCOUNTS[:bots]]
    return Game(*instances, dats=dats, realm=realm, **options)


@pytest.fixture(params=["realm", pytest.param("ace", marks=pytest.mark.live)])
def stage(request, home, gameplay_dats):
    """Plays a scene at once."""
    if request.param == "ace" and not LIVE_SERVER:
        pytest.skip("DRUDGE_LIVE_SERVER names no ACE server")

    def play(scene):
        count = len(inspect.signature(scene).parameters)

        async def whole(*bots):
            await _spread_out(bots)
            await scene(*bots)

        if request.param == "ace":
            asyncio.run(_on_ace(whole, count))
        else:
            gameplay_game(gameplay_dats, count).play(whole)

    return play


async def conjure(bot, weenie, count=1):
    """Makes one stack in the character's packs, from a class name or id."""
    gain = bot.wait_for(drudge.ItemGained, timeout=10)
    await bot.command(f"ci {weenie} {count}")
    return (await gain).item


async def create(bot, weenie, count=1):
    """Makes an object in front of the character: a creature 5 m ahead, and anything else 2 m."""
    appearance = bot.wait_for(drudge.Appeared, lambda event: not event.object.holder, timeout=10)
    await bot.command(f"create {weenie} {count}")
    return (await appearance).object


async def delete(bot, thing):
    await bot.appraise(thing)
    await bot.command("delete")


async def _spread_out(bots):
    """They all start at one spot. The first stays there, facing north."""
    for number, bot in enumerate(bots[1:], 1):
        await bot.goto(bots[0].position.offset(east=-3 * number), within=0.3)
    await asyncio.sleep(1.5)  # for the surroundings to be described


async def _on_ace(scene, count):
    async with AsyncExitStack() as stack, asyncio.timeout(600):
        accounts = await asyncio.gather(*[asyncio.to_thread(new_account) for _ in range(count)])
        starts = [drudge.start(LIVE_SERVER, new.account, new.password, dats=LIVE_DATS) for new in accounts]
        bots = [await stack.enter_async_context(start) for start in starts]
        try:
            await scene(*bots)
        finally:
            await _clear_away(bots[0])


async def _clear_away(bot):
    """Deletes what the scene has left, which would get in the way of the next."""
    while bot.find(kind="monster", where=lambda it: it.dead):  # ACE crashes if one is deleted as it falls
        await asyncio.sleep(0.2)
    for thing in bot.objects:
        if thing.guid >= 0x80000000:  # below that are players and what the world database has placed
            with suppress(drudge.ActionError):
                await delete(bot, thing)
