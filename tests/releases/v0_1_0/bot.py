"""A bot written for release 0.1.0, to be run with the settings file beside it. Never change it."""

import asyncio
import contextlib
import struct
from pathlib import Path

import drudge

DUNGEON = "0x01D90102 [20 -44 0.005] 1 0 0 0"
TALK, SPEECH = 0x0015, 0x02BB  # a game action, and the opcode of the server's answer


@contextlib.contextmanager
def raises(kind):
    caught = []
    try:
        yield caught
    except kind as error:
        caught.append(error)
    assert caught and str(caught[0]), f"no {kind.__name__}"


def look_at_self(bot):
    assert (bot.name, bot.account, bot.in_world) == ("Alda", "alda", True)
    assert bot.guid >> 24 == 0x50 and bot.run_rate > 0
    for vital in (bot.health, bot.stamina, bot.mana):
        assert isinstance(vital, drudge.Vital) and 0 < vital.current <= vital.maximum
    cell, x, y, z, heading = here = bot.position
    assert (cell >> 16, round(x), round(y), round(z), round(heading)) == (0xA9B4, 98, 64, 94, 0)
    assert here == drudge.Place(cell, x, y, z, heading) and not here.indoors
    assert here.map == "42.3N, 33.7E" and str(here).startswith("0xA9B40023 [")
    there = here.offset(east=3, north=4)
    assert (round(here.distance_to(there), 3), round(here.bearing_to(there))) == (5, 37)


async def look_around(bot):
    greeter = await bot.wait_for_object("greet", kind="npc", timeout=30)
    door = await bot.wait_for_object(kind="door")
    assert isinstance(greeter, drudge.WorldObject) and greeter == bot.nearest("GREETER") == bot.objects[0]
    assert (greeter.name, greeter.kind, greeter.holder) == ("Greeter", "npc", None)
    assert greeter.exists and greeter.usable and not greeter.is_open
    assert abs(greeter.distance - bot.position.distance_to(greeter.position)) < 0.01
    assert bot.find(kind="door", within=50, where=lambda thing: thing.usable) == [door]
    assert bot.find("Door", within=1) == [] and bot.nearest("Olthoi") is None
    assert all(thing.holder for thing in bot.inventory)
    async with drudge.attach("release", character="Alda") as same:
        assert same.guid == bot.guid
    return greeter, door


async def talk(bot, greeter):
    greeting = bot.wait_for(drudge.Tell, timeout=30)
    await bot.use(greeter)
    tell = await greeting
    assert (tell.sender, tell.sender_guid, tell.kind) == ("Greeter", greeter.guid, "tell")
    assert isinstance(tell, drudge.Chat) and isinstance(tell, drudge.Event) and "Welcome" in tell.text

    chat = bot.events(drudge.Chat)
    assert isinstance(chat, drudge.Events)
    await bot.say("Hello")
    async for line in chat:
        if line.kind == "speech":
            assert (line.text, line.sender) == ("Hello", "Alda")
            break
    await bot.tell("Alda", "A note to myself")

    echo = bot.wait_for(drudge.RawMessage, lambda raw: raw.opcode == SPEECH and b"By" in raw.data, timeout=30)
    await bot.send_action(TALK, struct.pack("<H", 6) + b"By raw")
    assert (await echo).data.startswith(struct.pack("<I", SPEECH))


async def walk(bot, door):
    await bot.face(90)
    assert abs(bot.position.heading - 90) < 1
    start = bot.position
    await bot.move(0.3, forward=1, sidestep=0, turn=0, run=False)
    assert bot.position.x > start.x + 0.3
    await bot.jump(0.1, forward=0, sidestep=0, run=False)
    await bot.emote("wave")
    await bot.run_route(Path(__file__).with_name("route.nav"), allow_chat=False, laps=1)
    assert bot.position.distance_to(drudge.Place(0xA9B40023, 100, 62, 94)) < 1.5
    await bot.use(door.guid)
    assert door.is_open
    goal = bot.position.offset(east=-2)
    await bot.goto(goal, within=0.5, run=True, timeout=30)
    assert bot.position.distance_to(goal) < 1


async def fail(bot, greeter):
    with raises(drudge.TargetGoneError):
        await bot.use("Olthoi")
    with raises(drudge.RefusedError):
        await bot.emote("no such emote")
    with raises(drudge.NoPathError):
        await bot.goto(DUNGEON)
    with raises(drudge.TimedOutError) as caught:
        await bot.follow(greeter, within=2, timeout=0.2)
    assert all(isinstance(caught[0], kind) for kind in (TimeoutError, drudge.ActionError, drudge.DrudgeError))
    with raises(drudge.DrudgeError):
        await bot.run_route("no such route.nav")
    with raises(ValueError):
        await bot.move(1, forward=2)
    turning = asyncio.create_task(bot.move(60, turn=1))
    await asyncio.sleep(0.2)
    await bot.stop()
    with raises(drudge.OverriddenError) as caught:
        await turning
    assert caught[0].by_teleport is False


async def teleport(bot):
    arrival = bot.wait_for(drudge.Teleported, timeout=30)
    portal = bot.wait_for(drudge.Appeared, lambda event: event.object.name == "Surface Portal", timeout=30)
    await bot.say(f"@teleloc {DUNGEON}")
    assert (await arrival).position.cell == 0x01D90102
    await bot.wait_in_world(timeout=30)
    assert bot.position.indoors and bot.position.map is None
    assert (await portal).object.kind == "portal"


async def main(bot: drudge.Bot) -> None:
    outages = bot.events(drudge.Disconnected, drudge.Reconnected)
    look_at_self(bot)
    greeter, door = await look_around(bot)
    await talk(bot, greeter)
    await walk(bot, door)
    await fail(bot, greeter)
    await teleport(bot)
    with raises(TimeoutError):
        await bot.wait_for(drudge.Disappeared, lambda event: event.object.guid == bot.guid, timeout=0.1)
    done, waiting = await asyncio.wait([asyncio.ensure_future(anext(outages))], timeout=0.1)
    assert not done
    waiting.pop().cancel()
    print("The bot is content.")
