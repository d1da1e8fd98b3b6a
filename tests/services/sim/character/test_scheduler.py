"""A person's keys and clicks, alone and against a bot."""

import asyncio

import pytest

import drudge
from common.bus import topics
from common.geometry import facing
from common.messages import position_reports, use
from common.position import Position
from tests.game import PERSON, Game

pytestmark = pytest.mark.usefixtures("home")

BEFORE_THE_DOOR = Position(0xA9B4001A, 95.15, 37.74, 94.005, facing(200))
AT_THE_DOOR = Position(0xA9B40023, 103.6, 52.4, 94.005, facing(200))


def play(script, **options):
    game = Game(**options)
    game.play(lambda bot: script(game, bot))
    assert game.realm.referee.log == []


def press_e(game):
    game.sims[0].from_client(PERSON, topics.Use(account="alda", by_person=True))


def click(game, thing):
    game.sims[0].from_client(PERSON, topics.Use(thing.guid, account="alda", by_person=True))


def test_a_key_press_is_sent_without_waiting_for_a_tick():
    async def script(game, bot):
        await asyncio.sleep(1)
        game.hold("forward", run=True)
        (sent,) = game.actions(position_reports.MoveToState, since=game.now)
        assert (sent.state.forward, sent.state.hold_key) == (0x45000005, 2)

    play(script)


def test_keys_are_released_when_the_view_goes_quiet():
    async def script(game, bot):
        game.hold("forward")
        await asyncio.sleep(1)
        game.keys, died = None, game.now
        await asyncio.sleep(0.55)
        assert [sent.state.forward for sent in game.actions(position_reports.MoveToState, since=died)] == [
            None
        ]

    play(script)


def test_a_tap_and_a_mouse_turn_survive_lost_messages():
    async def script(game, bot):
        game.hold(tap=["jump"], turn=30)
        await asyncio.sleep(2)
        assert len(game.actions(position_reports.Jump)) == 1
        assert bot.position.heading == pytest.approx(30, abs=0.01)
        assert game.realm.player("Alda").position.heading == pytest.approx(30, abs=0.01)

    play(script)


def test_a_new_view_is_not_believed_about_earlier_taps():
    async def script(game, bot):
        game.keys = topics.Keys("alda", presses={"jump": 7}, mouse_turn=90)
        await asyncio.sleep(1)
        assert (game.actions(position_reports.Jump), bot.position.heading) == ([], 0)

    play(script)


def test_a_key_released_in_portal_space_is_released():
    async def script(game, bot):
        game.hold("forward")
        await asyncio.sleep(0.5)
        game.realm.teleport("Alda", BEFORE_THE_DOOR)
        while bot.in_world:
            await asyncio.sleep(0.01)
        game.hold()
        await asyncio.sleep(3)
        assert game.realm.player("Alda").position.distance_to(BEFORE_THE_DOOR) < 0.05

    play(script)


def test_an_idle_view_leaves_a_bot_alone_and_keys_set_it_aside_until_they_are_let_go():
    async def script(game, bot):
        start, goal = bot.position, bot.position.offset(north=25)
        game.hold()
        walk = asyncio.create_task(bot.goto(goal, run=False))
        await asyncio.sleep(2)
        assert bot.position.y > start.y + 3
        game.hold("back")
        await asyncio.sleep(5)
        assert bot.position.distance_to(goal) > 25
        game.hold()
        await walk
        assert bot.position.distance_to(goal) <= 1

    play(script)


def test_a_key_ends_a_bots_use():
    async def script(game, bot):
        using = asyncio.create_task(bot.use("Door"))
        await asyncio.sleep(1)
        game.hold("turn_left")
        with pytest.raises(drudge.OverriddenError, match="person"):
            await using

    play(script)


@pytest.mark.parametrize("start", [BEFORE_THE_DOOR, AT_THE_DOOR], ids=["20 m", "3 m"])
def test_e_walks_to_the_nearest_usable_object_and_says_nothing_but_its_position(start):
    async def script(game, bot):
        for greeter in game.realm.objects_named("Greeter"):
            game.realm.delete(greeter.guid)
        door = await bot.wait_for_object("Door")
        began = game.now
        press_e(game)
        while game.sims[0].accounts["alda"].character.requests.unanswered:
            assert game.actions(position_reports.MoveToState, since=began) == []
            await asyncio.sleep(0.005)
        assert game.now - began > 0.5
        await asyncio.sleep(5)
        assert (game.actions(use.Use), door.is_open) == ([use.Use(door.guid)], True)

    play(script, spawn=start)


@pytest.mark.parametrize("key", ["back", "jump"])
def test_a_key_or_a_jump_cancels_the_walk(key):
    async def script(game, bot):
        click(game, door := await bot.wait_for_object("Door"))
        await asyncio.sleep(2.5)
        game.hold(tap=[key])
        await asyncio.sleep(20)
        assert (4 < door.distance < 19, door.is_open, len(game.actions(use.Use))) == (True, False, 1)

    play(script, spawn=BEFORE_THE_DOOR)


def test_use_is_sent_again_only_when_the_server_gave_up_on_a_long_walk():
    async def script(game, bot):
        game.realm.exhaust("Alda")
        far = game.realm.spawn_door(Position(0xA9B4001C, 72.5, 80.0, 94.0))
        game.realm.buff("Alda", -1000)
        await asyncio.sleep(2)
        click(game, far)
        await asyncio.sleep(28)
        assert (len(game.actions(use.Use)), far.open) == (2, True)

    play(script, populated=False, spawn=Position(0xA9B40019, 72.5, 2.0, 94.005))


def test_the_run_rate_follows_buffs_and_stamina():
    async def script(game, bot):
        async def speed():
            running = asyncio.create_task(bot.move(2, forward=1, run=True))
            await asyncio.sleep(0.5)
            start = bot.position
            await asyncio.sleep(1)
            metres = bot.position.distance_to(start)
            await running
            await bot.face(bot.position.heading + 180)
            return metres

        plain = bot.run_rate
        assert await speed() == pytest.approx(4 * plain, rel=0.05)
        game.realm.buff("Alda", 200)
        await asyncio.sleep(0.2)
        assert bot.run_rate == pytest.approx(game.realm.player("Alda").run_rate)
        assert await speed() == pytest.approx(4 * bot.run_rate, rel=0.05)
        game.realm.exhaust("Alda")
        await asyncio.sleep(0.2)
        assert (bot.run_rate, bot.stamina.current) == (1, 0)

    play(script)
