"""Slow is not dead, and one slip harms one action."""

import asyncio
from contextlib import contextmanager

import pytest

import drudge
from common.bus import topics
from common.bus.reliable_channel import Joined, Missed, Stalled
from common.handlers import on
from common.messages import magic, objects, use
from common.position import Position
from drudge.bots import connection
from drudge.bots.session import CharacterSession
from practice_realm.server.rules.magic.casting import CastRule
from services.sim.character.character import Character
from services.sim.character.entry import PLACE_LIMIT
from services.sim.features.movement import MovementFeature
from services.sim.navigation.search import Search
from tests.game import Game
from tests.services.sim.rig import UPPER_ROOM, Rig

pytestmark = pytest.mark.usefixtures("home")


def stall(game, who, stalled):
    news = Stalled(1) if stalled else Joined(1, fresh=False)
    if who == "net":
        game.sims[0].from_net(news)
    else:
        game.sims[0].from_client(game.lines[0].epoch, news)


@pytest.mark.parametrize("who", ["script", "net"])
@pytest.mark.parametrize("doing", ["goto", "use", "move"])
def test_the_character_stands_through_a_stall_and_then_goes_on(who, doing):
    game = Game()

    async def script(bot):
        door, goal = await bot.wait_for_object("Door"), bot.position.offset(north=25)
        calls = {
            "goto": lambda: bot.goto(goal),
            "use": lambda: bot.use(door),
            "move": lambda: bot.move(8, forward=1),
        }
        action = asyncio.create_task(calls[doing]())
        await asyncio.sleep(1)
        stall(game, who, True)
        await asyncio.sleep(1)
        stood = bot.position
        await asyncio.sleep(100)
        assert (bot.position, bot.in_world, action.done()) == (stood, True, False)
        stall(game, who, False)
        await action
        assert door.is_open if doing == "use" else bot.position.distance_to(goal) < 1.5

    game.play(script)
    assert len(game.actions(use.Use)) == (doing == "use")
    assert game.realm.referee.log == []


@pytest.mark.parametrize("after", [0.05, 0.2, 0.5, 0.9])
def test_a_use_that_has_been_sent_is_not_sent_again_after_a_stall(after):
    game = Game(spawn=Position(0xA9B40023, 104.3, 53.6, 94.005))

    async def script(bot):
        action = asyncio.create_task(bot.use(door := await bot.wait_for_object("Door")))
        await asyncio.sleep(after)
        stall(game, "script", True)
        await asyncio.sleep(5)
        stall(game, "script", False)
        await action
        assert (door.is_open, len(game.actions(use.Use))) == (True, 1)

    game.play(script)


@contextmanager
def holding_back(game):
    """What the server says meanwhile reaches the sim only afterwards."""
    held = []
    game.filter = lambda message: held.append(message) if isinstance(message, topics.Received) else message
    yield
    game.filter = lambda message: message
    for message in held:
        game.from_net(message)


@pytest.mark.parametrize("after", [0, 3])
def test_a_name_is_not_given_up_on_while_the_new_place_is_held_up(after):
    game = Game()

    async def script(bot):
        await bot.use("Dungeon Portal")
        assert bot.nearest("Surface Portal") is None
        with holding_back(game):
            await asyncio.sleep(after)
            action = asyncio.create_task(bot.use("Surface Portal"))
            await asyncio.sleep(5 - after)
        await action
        assert not bot.position.indoors

    game.play(script)


@pytest.mark.parametrize("doing", ["say", "use"])
def test_what_awaits_the_servers_answer_waits_out_a_long_stall_of_net(doing):
    game = Game(spawn=Position(0xA9B40023, 104.3, 53.6, 94.005))

    async def script(bot):
        door = await bot.wait_for_object("Door")
        with holding_back(game):
            action = asyncio.create_task(bot.say("hello", timeout=None) if doing == "say" else bot.use(door))
            await asyncio.sleep(0.5)
            stall(game, "net", True)
            await asyncio.sleep(40)
            stall(game, "net", False)
        await action

    game.play(script)


def test_a_stall_of_net_in_portal_space_is_no_reason_to_log_off():
    rig = Rig()
    rig.feed(objects.PlayerTeleport(1))
    rig.sim.from_net(Stalled(1))
    rig.run(PLACE_LIMIT + 5)
    rig.sim.from_net(Joined(1, fresh=False))
    rig.run(1)
    assert rig.replica.characters["a"].state == "portal_space"
    rig.run(PLACE_LIMIT)
    assert rig.replica.characters["a"].detail == "Stuck in portal space."


@pytest.mark.parametrize("doing", ["goto", "move"])
def test_a_teleport_during_a_stall_ends_the_movement_that_waits(doing):
    game = Game(populated=False)

    async def script(bot):
        goal = bot.position.offset(north=25)
        action = asyncio.create_task(bot.goto(goal) if doing == "goto" else bot.move(8, forward=1))
        await asyncio.sleep(1)
        stall(game, "script", True)
        await asyncio.sleep(1)
        game.realm.teleport("Alda", UPPER_ROOM)
        await asyncio.sleep(5)
        stall(game, "script", False)
        with pytest.raises(drudge.OverriddenError) as raised:
            await action
        assert raised.value.by_teleport

    game.play(script)


def test_a_command_that_was_lost_while_the_sim_stalled_raises():
    game = Game(populated=False)

    async def script(bot):
        line = game.lines[0]
        line.inbox.append(Stalled(1))
        send, line.send = line.send, lambda message: None
        action = asyncio.create_task(bot.move(1, forward=1))
        await asyncio.sleep(40)
        line.send = send
        line.inbox.append(Joined(1, fresh=False))
        with pytest.raises(drudge.RefusedError, match="lost in a stall"):
            await asyncio.wait_for(action, 5)

    game.play(script)


def test_a_client_that_joins_a_new_sim_before_net_does_misses_nothing():
    game = Game(populated=False)

    async def script(bot):
        await asyncio.sleep(0.1)
        bot.events(drudge.RawMessage)
        game.restart_sim()
        await bot.wait_for(drudge.Reconnected)
        assert "alda" in bot._session.replica.listed
        await asyncio.gather(bot.wait_for(drudge.RawMessage, timeout=5), bot.say("hello"))

    game.play(script)


def test_a_door_is_not_taken_for_locked_because_the_server_lags():
    game = Game(spawn=Position(0xA9B40023, 104.3, 53.6, 94.005))
    held = []

    def hold_all_after_use_done(message):
        if not isinstance(message, topics.Received):
            return message
        done = [data for data in message.messages if data[12:14] == b"\xc7\x01"]
        held.extend(data for data in message.messages if data not in done)
        return topics.Received("alda", done)

    async def script(bot):
        door = await bot.wait_for_object("Door")
        game.filter = hold_all_after_use_done
        action = asyncio.create_task(bot.use(door))
        await asyncio.sleep(8)
        game.filter = lambda message: message
        game.from_net(topics.Received("alda", held))
        await action
        assert door.is_open

    game.play(script)


def test_a_stalled_sim_ends_nothing_until_it_has_been_silent_for_a_minute():
    game = Game()

    async def script(bot):
        turning = asyncio.create_task(bot.move(1000, turn=1))
        game.lines[0].inbox.append(Stalled(1))
        await asyncio.sleep(connection.LONGEST_STALL - 1)
        assert (bot.in_world, turning.done()) == (True, False)
        with pytest.raises(drudge.DisconnectedError, match="not answered for 60 s"):
            await turning
        game.lines[0].inbox.append(Joined(1, fresh=False))
        await bot.wait_in_world(timeout=1)
        await asyncio.sleep(1)
        stopped = bot.position
        await asyncio.sleep(1)
        assert bot.position == stopped

    game.play(script)


def test_a_result_that_was_lost_in_a_long_stall_is_repeated():
    game = Game()

    async def script(bot):
        news, line = bot.events(drudge.Disconnected), game.lines[0]
        receive, line.receive = line.receive, lambda now: []
        turning = asyncio.create_task(bot.face(90))
        await asyncio.sleep(5)
        line.receive, line.inbox = receive, [Missed(1)]
        await turning
        assert bot.position.heading == pytest.approx(90, abs=0.01)
        assert not news._waiting

    game.play(script)


def test_a_timeout_leaves_out_our_own_pause():
    game = Game()

    async def script(bot):
        began = game.now
        waiting = asyncio.create_task(bot.wait_for(drudge.Question, timeout=5))
        await asyncio.sleep(1)
        game.network.run(20)  # without the loop turning
        with pytest.raises(drudge.TimedOutError):
            await waiting
        assert game.now - began == pytest.approx(24.5, abs=0.1)

    game.play(script)


def test_a_casts_answer_does_not_end_a_use(monkeypatch):
    @on(magic.CastUntargetedSpell, magic.CastTargetedSpell)
    def done_soon(rule, _):
        rule.scheduler.after(0.1, lambda: rule.player.send_event(use.UseDone()))

    monkeypatch.setattr(CastRule, "_request", done_soon)
    game = Game()

    async def script(bot):
        await bot.goto("Greeter", within=1.5)
        await bot.face(bot.position.heading + 180)
        for calls in (1, -1):
            cast = bot.send_action(magic.CastUntargetedSpell.code, bytes(4))
            began = game.now
            await asyncio.gather(*[cast, bot.use("Greeter")][::calls])
            assert game.now - began > 1  # half a turn, and not the cast's 0.1 s
            await bot.face(bot.position.heading + 180)

    game.play(script)


def slip_once(monkeypatch, owner, name, when=lambda *_: True):
    original = getattr(owner, name)

    def slipping(*arguments, **named):
        if not when(*arguments):
            return original(*arguments, **named)
        monkeypatch.setattr(owner, name, original)
        raise KeyError("slip")

    monkeypatch.setattr(owner, name, slipping)


@pytest.mark.parametrize(
    ("owner", "name", "when"),
    [
        (MovementFeature, "_come_to_rest", lambda *_: True),
        (Search, "run", lambda *_: True),
        (Character, "tick", lambda character: character.account == "alda"),
        (CharacterSession, "take", lambda seat, message: isinstance(message, topics.Result)),
    ],
    ids=["task", "planner", "tick", "pump"],
)
def test_a_slip_fails_one_action_and_is_logged(owner, name, when, monkeypatch, caplog):
    async def script(bot, other):
        walk = asyncio.create_task(other.goto(other.position.offset(north=20), run=False))
        await asyncio.sleep(1)
        slip_once(monkeypatch, owner, name, when)
        with pytest.raises(drudge.ActionError, match=r"fault in Drudge.*slip"):
            await bot.move(0.5, forward=1)
            await bot.goto("Door")
        await walk
        await bot.goto(bot.position.offset(east=3))

    Game(["alda", "berit"]).play(script)
    assert 'raise KeyError("slip")' in caplog.text


def test_a_slip_in_a_handler_skips_one_message(monkeypatch, caplog):
    game = Game(populated=False)

    async def script(bot):
        await asyncio.sleep(1)
        lines = bot.events(drudge.Chat)
        slip_once(monkeypatch, Character, "inform")
        for text in ("one", "two"):
            game.realm.player("Alda").inform(text)
        assert (await anext(lines)).text == "two"

    game.play(script)
    assert 'raise KeyError("slip")' in caplog.text


def test_a_bus_that_cannot_be_read_ends_the_bots_with_the_reason(monkeypatch):
    game = Game()

    async def script(bot):
        slip_once(monkeypatch, game.lines[0], "receive")
        with pytest.raises(drudge.DisconnectedError, match="slip"):
            await bot.move(5, forward=1)
        assert not bot.in_world

    game.play(script)


def test_every_failure_is_in_the_sims_log(caplog):
    caplog.set_level("INFO")

    async def script(bot):
        with pytest.raises(drudge.RefusedError):
            await bot.emote("moonwalk")

    Game().play(script)
    assert "alda: Emote failed: There is no emote called 'moonwalk'" in caplog.text


def test_only_the_objects_that_were_asked_for_are_listed():
    game = Game(["alda", "berit"])

    async def script(*_):
        for accounts, listed in ((None, ["alda", "berit"]), (("berit",), ["berit"]), ((), [])):
            game.sims[0].from_client(5, topics.Describe(accounts))
            answer = game.sims[0].tick()
            assert [each.account for each in answer if isinstance(each, topics.ObjectsListed)] == listed
        game.sims[0].from_client(5, topics.Describe(("berit",), others=False))
        assert {each.account for each in game.sims[0].tick() if hasattr(each, "account")} == {"berit"}

    game.play(script)
