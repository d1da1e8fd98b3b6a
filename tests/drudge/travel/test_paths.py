"""Paths as bots and onlookers meet them. The scenes also run on ACE."""

import asyncio
from itertools import pairwise

import pytest

import drudge
from tests.game import Game

pytestmark = pytest.mark.usefixtures("home")

LEDGE = "0xA9B40014 [58 78 95.005]"
BACK_ROOM = "0xA9B40103 [111.7 62.5 94.105]"
PLATEAU = "0xAAB4000A [38 36 150]"


def test_path_to_plans_what_goto_then_walks():
    async def script(bot):
        start = bot.position
        await bot.wait_for_object("Door")
        path = await bot.path_to(BACK_ROOM)
        assert bot.position == start and path.kinds.count("door") == 1
        assert path.length == pytest.approx(
            sum(a.distance_to(b) for a, b in pairwise([start, *path.corners]))
        )
        assert (await bot.path_to("Greeter", within=3)).corners[-1].distance_to(
            bot.nearest("Greeter").position
        ) < 3
        assert "jump" in (await bot.path_to(LEDGE)).kinds
        assert await bot.path_to(start) == drudge.PlannedPath((), (), 0.0)

        going = asyncio.create_task(bot.goto(BACK_ROOM))
        await asyncio.sleep(1)
        assert (await bot.path_to(BACK_ROOM)).length < path.length
        await going  # planning did not override it
        assert bot.position.distance_to(path.corners[-1]) < 1

    Game().play(script)


def test_what_cannot_be_planned_says_why():
    async def script(bot):
        for verb in (bot.path_to, bot.goto):
            with pytest.raises(drudge.NoPathError):
                await verb(PLATEAU)
            with pytest.raises(drudge.NoPathError):
                await verb(LEDGE, jump=False)
            with pytest.raises(drudge.TargetGoneError):
                await verb("Asheron")
            with pytest.raises(ValueError, match="fall_damage"):
                await verb(LEDGE, fall_damage=-1)

    Game().play(script)


def test_a_jump_and_a_drop_are_accepted_and_do_no_harm(stage):
    @stage
    async def scene(bot, observer):
        await observer.goto("0xA9B40013 [64 68 94.005]")
        for place in (LEDGE, "0xA9B40013 [56 48 97.005]", "0xA9B40013 [63 48 94.005]"):
            await bot.goto(place)
            await asyncio.sleep(1.5)
            assert bot.distance_to(place) <= 1
            assert observer.nearest(guid=bot.guid).position.distance_to(bot.position) < 0.5
        assert bot.health.current == bot.health.maximum
