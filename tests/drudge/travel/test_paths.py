"""Paths as bots and onlookers meet them. The scenes also run on ACE."""

import asyncio
from itertools import groupby, pairwise

import pytest

import drudge
from drudge.bots.world import position_of
from tests.game import Game
from tests.scenes import gameplay_game
from tests.services.sim.navigation.test_running import distance_from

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


async def watched(bot, observer, action):
    """The greatest distance between the line that the bot takes and the one that the observer sees."""
    true, seen = [], []
    going = asyncio.create_task(action)
    while not going.done():
        true.append(position_of(bot.position).world)
        seen.append(position_of(observer.nearest(guid=bot.guid).position).world)
        await asyncio.sleep(0.015)
    await going
    await asyncio.sleep(1)
    seen.append(position_of(observer.nearest(guid=bot.guid).position).world)
    true, seen = ([point for point, _ in groupby(line)] for line in (true, seen))
    return max(distance_from(point, other) for line, other in ((seen, true), (true, seen)) for point in line)


async def cornering(bot, observer):
    await bot.goto("0xA9B4000C [26 78 94.005]")
    await observer.goto("0xA9B4000C [40 78 94.005]")
    await asyncio.sleep(1)
    corners = ((0, -8), (6, -8), (6, -14), (0, -20), (8, -24), (8, -2))
    zigzag = drudge.Route([bot.position.offset(east, north) for east, north in corners])

    async def run():
        await bot.run_route(zigzag)
        await bot.goto("0xA9B4000C [26 86 94.005]")  # round the end of a wall
        await bot.goto("0xA9B4000C [26 78 94.005]")

    error = await watched(bot, observer, run())
    print(f"The observer was out by {error:.2f} m at most.")
    assert error < 0.5


def test_an_observer_sees_the_cornering_within_half_a_metre(gameplay_dats):
    gameplay_game(gameplay_dats, 2, report_interval=1.0).play(cornering)  # the interval that bots keep


@pytest.mark.parametrize("stage", [pytest.param("ace", marks=pytest.mark.live)], indirect=True)
def test_and_so_does_one_on_ace(stage):
    stage(cornering)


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


def test_an_exhausted_character_still_arrives_and_stays_there(stage):
    @stage
    async def scene(bot):
        goal = bot.position.offset(east=-40)
        going = asyncio.create_task(bot.goto(goal))
        await asyncio.sleep(1)
        await bot.command("setvital stamina 1")
        await going
        await asyncio.sleep(2)
        assert bot.distance_to(goal) <= 1
