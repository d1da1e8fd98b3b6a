"""What a character and an observer must be able to do, on the realm and on ACE itself alike.

The live runs need ACE on the reference world, furnished as docs/testing-on-ace.md says.
"""

import asyncio
from contextlib import AsyncExitStack

import pytest

import drudge
from common.geometry import heading_gap
from common.messages.codec import decode_server
from common.messages.movement import UpdateMotion, VectorUpdate
from common.messages.use import Use
from tests.game import Game
from tests.live import LIVE_DATS, LIVE_SERVER, new_account

BACK_ROOM = "0xA9B40103 [109.8 63.1 94.105]"
UPPER_ROOM = "0x01D90102 [20 -44 0.005] 1 0 0 0"
LOWER_ROOM = "0x01D90107 [19 -43.5 -5.995]"
WALK, RUN, TURN, SIDESTEP = 5, 7, 13, 15


def on_the_realm(script):
    game = Game(["alda"], ["berit"], report_interval=1.0)
    game.play(script)
    assert game.realm.referee.log == []


def on_ace(script):
    async def main():
        async with AsyncExitStack() as stack, asyncio.timeout(300):
            accounts = await asyncio.gather(*[asyncio.to_thread(new_account) for _ in range(2)])
            starts = [
                drudge.start(LIVE_SERVER, new.account, new.password, dats=LIVE_DATS) for new in accounts
            ]
            await script(*[await stack.enter_async_context(start) for start in starts])

    asyncio.run(main())


@pytest.fixture(params=["realm", pytest.param("ace", marks=pytest.mark.live)])
def play(request, home):
    if request.param == "ace" and not LIVE_SERVER:
        pytest.skip("DRUDGE_LIVE_SERVER names no ACE server")
    return on_ace if request.param == "ace" else on_the_realm


async def teleport(bot, place):
    arrival = bot.wait_for(drudge.Teleported, timeout=10)
    await bot.say(f"@teleloc {place}")
    await arrival


async def overhear(watcher, guid, kind, doing):
    """The messages of a kind about an object that reach the watcher while `doing` is done."""
    heard, raw = [], watcher.events(drudge.RawMessage)

    async def listen():
        async for event in raw:
            if isinstance(message := decode_server(event.data), kind) and message.guid == guid:
                heard.append(message)

    listener = asyncio.create_task(listen())
    await asyncio.sleep(0.3)
    heard.clear()
    await doing
    await asyncio.sleep(0.3)
    listener.cancel()
    return heard


async def assert_agreement(bot, watcher):
    await asyncio.sleep(2)
    seen = (await watcher.wait_for_object(bot.name)).position
    assert seen.cell == bot.position.cell
    assert seen.distance_to(bot.position) < 0.1
    assert abs(heading_gap(seen.heading, bot.position.heading)) < 1


async def shut_door(bot):
    door = await bot.wait_for_object(kind="door")
    if door.is_open:
        await bot.use(door)
        await asyncio.sleep(2)
    assert not door.is_open
    return door


def test_an_observer_sees_each_gait_over_a_landblock_edge(play):
    async def script(bot, watcher):
        await teleport(bot, "0xA9B40019 [84 6 94.005] 0 0 0 1")
        rate = pytest.approx(bot.run_rate)
        for keys, axis, command, speed in (
            ({"forward": 1}, "forward", WALK, 1),
            ({"forward": 1, "run": True}, "forward", RUN, rate),
            ({"forward": -1}, "forward", WALK, pytest.approx(-0.65)),
            ({"sidestep": -1}, "sidestep", SIDESTEP, pytest.approx(-1.248)),
            ({"turn": 1}, "turn", TURN, 1),
        ):
            start, stop = await overhear(watcher, bot.guid, UpdateMotion, bot.move(1, **keys))
            state = start.movement.state
            assert (getattr(state, axis), getattr(state, f"{axis}_speed") or 1) == (command, speed)
            assert getattr(stop.movement.state, axis) is None
            await assert_agreement(bot, watcher)
        assert bot.position.cell >> 16 == 0xA9B3
        assert 250 < bot.position.heading < 275

    play(script)


def test_an_observer_sees_a_running_jump_land(play):
    async def script(bot, watcher):
        other, start, heights = await watcher.wait_for_object(bot.name), bot.position, []

        async def jump():
            flight = asyncio.create_task(bot.jump(1, forward=1, run=True))
            while not flight.done():
                heights.append(other.position.z - start.z)
                await asyncio.sleep(0.05)
            await flight

        (vector,) = await overhear(watcher, bot.guid, VectorUpdate, jump())
        assert vector.velocity[1] == pytest.approx(4 * bot.run_rate, rel=0.01)
        assert max(heights) == pytest.approx(vector.velocity[2] ** 2 / 19.6, abs=0.25)
        assert bot.position.distance_to(start) > 5
        await assert_agreement(bot, watcher)

    play(script)


@pytest.mark.parametrize(
    "place",
    ["0xA9B4001A [95.15 37.74 94.005] 1 0 0 0", "0xA9B40023 [103.6 52.4 94.005] 1 0 0 0", BACK_ROOM],
    ids=["from 20 m", "from 3 m", "from behind"],
)
def test_a_door_opens_once(play, place):
    async def script(bot, watcher):
        door = await shut_door(bot)
        await teleport(bot, place)

        async def use():
            await bot.use(door)
            await asyncio.sleep(3)

        swings = await overhear(watcher, door.guid, UpdateMotion, use())
        assert len(swings) == 1
        assert door.is_open

    play(script)


def test_a_jump_cancels_the_walk_that_the_server_asked_for(play):
    async def script(bot, watcher):
        door = await shut_door(bot)
        await teleport(bot, "0xA9B4001A [95.15 37.74 94.005] 1 0 0 0")
        await bot.send_action(Use.code, door.guid.to_bytes(4, "little"))
        await asyncio.sleep(1.2)
        assert door.distance < 19
        await bot.jump(0.2)
        await asyncio.sleep(4)
        assert door.distance > 6
        assert not door.is_open

    play(script)


def test_from_the_spawn_through_the_shut_door_to_the_back_room(play):
    async def script(bot, watcher):
        spawn, door = bot.position, await shut_door(bot)
        await teleport(bot, spawn)
        await bot.goto(BACK_ROOM)
        assert bot.position.cell == 0xA9B40103
        assert bot.position.distance_to(drudge.Place(0xA9B40103, 109.8, 63.1, 94.105)) <= 1
        assert door.is_open
        await assert_agreement(bot, watcher)

    play(script)


def test_through_the_portal_and_down_the_dungeon(play):
    async def script(bot, watcher):
        await bot.use("Dungeon Portal")
        assert bot.position.cell == 0x01D90102
        await bot.goto(LOWER_ROOM)
        assert (bot.position.cell, bot.position.z) == (0x01D90107, pytest.approx(-6, abs=0.02))
        await bot.use(await bot.wait_for_object(kind="portal"))
        assert not bot.position.indoors

    play(script)


def test_500_metres_across_country(play):
    async def script(bot, watcher):
        start = bot.position
        goal = start.offset(east=-330, north=380)
        await bot.goto(goal.map)
        assert bot.position.map == goal.map
        assert bot.position.distance_to(start) > 490

    play(script)


def test_speech_tells_and_an_npc(play):
    async def script(bot, watcher):
        await watcher.wait_for_object(bot.name)
        speech = watcher.wait_for(drudge.Chat, lambda line: line.sender == bot.name, timeout=5)
        await bot.say("Grüße, café")
        assert (await speech).text == "Grüße, café"
        tell = watcher.wait_for(drudge.Tell, timeout=5)
        await bot.tell(watcher.name, "psst")
        assert await tell == drudge.Tell("psst", bot.name, bot.guid, "tell")
        with pytest.raises(drudge.RefusedError, match="not available"):
            await bot.tell("Nobody", "psst")
        npc = await bot.wait_for_object(kind="npc")
        answer = bot.wait_for(drudge.Tell, timeout=30)
        await bot.use(npc)
        assert (await answer).sender == npc.name

    play(script)


def test_a_command_gives_the_servers_answer_or_raises(play):
    async def script(bot, watcher):
        assert any(line.startswith("@acecommands") for line in await bot.command("acehelp acecommands"))
        for line in ("nosuch", "@teleloc 1"):
            with pytest.raises(drudge.RefusedError, match="turned the command down"):
                await bot.command(line)
        await bot.command(f"teleloc {UPPER_ROOM}")
        await bot.face(90)  # it waits for the arrival
        assert bot.position.cell == 0x01D90102

    play(script)


def test_a_refused_tell_raises_among_others_that_are_confirmed(play):
    async def script(bot, watcher):
        names = [watcher.name, "Nobody", bot.name, watcher.name[:-1], watcher.name.lower()]
        results = await asyncio.gather(*(bot.tell(name, "psst") for name in names), return_exceptions=True)
        assert [result and result.code for result in results] == [None, 0x052B, None, 0x052B, None]

    play(script)


def test_a_command_line_that_is_repeated_is_only_spoken(play):
    async def script(bot, watcher):
        await watcher.wait_for_object(bot.name)
        for before, repeat in (("", str), ("\u00ad", str), ("", lambda text: f"{text[:-2]} 0 to you too")):
            tell = bot.wait_for(drudge.Tell, timeout=5)
            speech = watcher.wait_for(drudge.Chat, lambda line: line.kind == "speech", timeout=5)
            await watcher.tell(bot.name, f"{before}@teleloc {UPPER_ROOM}")
            await bot.say(line := repeat((await tell).text))
            assert (await speech).text.strip() == line
        assert not bot.position.indoors
        await teleport(bot, LOWER_ROOM)
        assert bot.position.indoors

    play(script)


@pytest.mark.parametrize("away", [24, 25.5, 28])
def test_objects_are_there_and_alive_after_an_absence_of_about_25_seconds(play, away):
    async def script(bot, watcher):
        await watcher.wait_for_object(bot.name)
        await asyncio.sleep(2)
        home, before = (
            bot.position,
            {thing for thing in bot.objects if thing.kind != "player" or thing.guid == watcher.guid},
        )
        await teleport(bot, UPPER_ROOM)
        await asyncio.sleep(away)
        await teleport(bot, home)
        await asyncio.sleep(8)
        assert before <= set(bot.objects)
        if away > 25:
            # ACE may drop two players from each other's view at its next heartbeat, although both are back,
            # and tells neither. It takes them up again when the one who stayed enters another cell.
            await watcher.goto(home.offset(north=20))
        await watcher.move(1, forward=1)
        await assert_agreement(watcher, bot)

    play(script)
