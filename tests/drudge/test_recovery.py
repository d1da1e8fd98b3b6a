"""Staying in the world through faults, with the whole client on a fake clock."""

import asyncio
import contextlib
from random import Random

import pytest

import drudge
from common.bus import topics
from common.messages.movement import UpdatePosition
from common.position import Position
from tests.game import Game
from tests.services.net.fake_network import STORM

pytestmark = pytest.mark.usefixtures("home")

FAR_AWAY = Position(0x01D90102, 20.0, -44.0, 0.005)


def agreement(game, bot):
    return game.realm.player(bot.name).position.distance_to(Position(*bot.position[:4]))


@pytest.mark.parametrize(
    ("fault", "limit"),
    [(Game.restart_sim, 10), (Game.restart_net, 15), (lambda game: game.realm.restart(), 90)],
    ids=["sim", "net", "server"],
)
@pytest.mark.parametrize("mid_teleport", [False, True])
def test_a_bot_hears_of_a_restart_and_goes_on(fault, limit, mid_teleport):
    game = Game()

    async def script(bot):
        news = bot.events(drudge.Disconnected, drudge.Reconnected)
        if mid_teleport:
            game.realm.teleport("Alda", FAR_AWAY)
            while bot.in_world:
                await asyncio.sleep(0.01)
        walk = asyncio.create_task(bot.move(1000, turn=1))
        await asyncio.sleep(0 if mid_teleport else 1)
        fault(game)
        async with asyncio.timeout(limit):
            with pytest.raises(drudge.DisconnectedError):
                await walk
            assert not (await anext(news)).final
            assert await anext(news) == drudge.Reconnected()
        start = bot.position
        await asyncio.sleep(1)
        assert bot.position == start
        await bot.move(0.5, forward=1)
        await asyncio.sleep(1)
        assert bot.position.distance_to(start) > 1
        assert agreement(game, bot) < 0.01
        assert bot.position.indoors is mid_teleport

    game.play(script)


def test_a_teleport_that_never_ends_leads_to_a_relog():
    game = Game()

    def without_positions(message):
        if isinstance(message, topics.Received):
            opcode = UpdatePosition.opcode.to_bytes(4, "little")
            return topics.Received(message.account, [m for m in message.messages if not m.startswith(opcode)])
        return message

    async def script(bot):
        game.filter = without_positions
        game.realm.teleport("Alda", FAR_AWAY)
        assert "portal space" in (await bot.wait_for(drudge.Disconnected, timeout=25)).reason
        await bot.wait_in_world(timeout=10)
        assert bot.position.cell == FAR_AWAY.cell

    game.play(script)


@pytest.mark.parametrize("away", [23, 24, 24.5, 25, 25.5, 26, 26.5, 27, 28, 40])
def test_leaving_and_returning_loses_no_object(away):
    game = Game()

    async def script(bot):
        await asyncio.sleep(2)
        before, home = set(bot.objects), game.realm.player("Alda").position
        game.realm.teleport("Alda", FAR_AWAY)
        await asyncio.sleep(away)
        game.realm.teleport("Alda", home)
        await asyncio.sleep(30)
        assert len(before) >= 3
        assert set(bot.objects) == before

    game.play(script)


@pytest.mark.parametrize("seed", [0, 1, 21, 28])  # in the last three, the last stop is told late
def test_both_ends_and_an_observer_agree_after_play_in_a_storm(seed):
    game, dice = Game(["alda"], ["berit"], faults=STORM, seed=seed), Random(seed)

    async def script(bot, watcher):
        home = bot.position
        for _ in range(8):
            await bot.goto(home.offset(dice.uniform(-10, 10), dice.uniform(0, 12)))
            await bot.jump(dice.random() / 4, forward=1)
            await bot.move(dice.random(), sidestep=dice.choice([-1, 1]), turn=dice.choice([-1, 0, 1]))
        await asyncio.sleep(10)
        assert agreement(game, bot) < 0.01
        assert watcher.nearest("Alda").position.distance_to(bot.position) < 0.1

    game.play(script)
    assert game.realm.referee.log == []


def test_a_bot_that_retries_at_once_gets_through_a_disconnect():
    game = Game()

    async def script(bot):
        game.restart_net()
        await bot.wait_for(drudge.Disconnected)
        for _ in range(1000):
            with contextlib.suppress(drudge.DisconnectedError):
                await bot.face(24)
                break
        assert bot.position.heading == pytest.approx(24, abs=0.01)

    game.play(script)


def test_a_net_that_is_restarted_while_the_server_is_away_waits_for_it():
    game = Game()

    async def script(bot):
        game.network.tamper = lambda flight: None
        game.restart_net()
        await asyncio.sleep(120)
        assert not bot.in_world
        game.network.tamper = lambda flight: flight.data
        await bot.wait_in_world(timeout=60)

    game.play(script)


def test_a_script_hears_that_its_character_has_left_before_its_action_fails():
    game = Game()

    async def script(bot):
        moving = asyncio.create_task(bot.move(100, turn=1))
        await asyncio.sleep(1)
        line, receive = game.lines[0], game.lines[0].receive

        def one_at_a_time(now):  # as when a busy machine holds the sim up between two messages
            first, line.inbox = (arrived := receive(now))[:1], arrived[1:]
            return first

        line.receive = one_at_a_time
        game.restart_net()
        with pytest.raises(drudge.DisconnectedError):
            await moving
        assert not bot.in_world

    game.play(script)
