import asyncio

import pytest

import drudge
from common.messages import chat
from common.position import Position
from drudge.bots import api
from tests.game import Game

pytestmark = pytest.mark.usefixtures("home")


def test_the_public_surface_is_what_has_been_promised():
    assert drudge.__all__ == api.__all__
    assert all(hasattr(drudge, name) for name in drudge.__all__)
    promised = """
        accept_invitations account appraise attack attributes buff burden capacity carried cast chat_history
        close command count current_trade dead dismiss distance_to drop emote enchantments events face
        fellowship find follow form_fellowship free_slots give goto guid health in_world inventory judge jump
        leave_fellowship level loot mana merge mode move name nearest objects open options path_to position
        promote put pyreals recall recruit run_rate run_route salvage say screenshot select send_action
        set_mode set_option shop skill_credits skills spells spend_xp stamina stop take tell total_xp trade
        train unspent_xp unwield use vitae vitals wait_alive wait_for wait_for_object wait_in_world wield
    """
    assert [name for name in dir(drudge.Bot) if not name.startswith("_")] == promised.split()


def test_seeing():
    async def script(bot):
        await asyncio.sleep(2)
        assert tuple(bot.position) == (0xA9B40019, 84, pytest.approx(7.1), pytest.approx(94.005, abs=0.01), 0)
        assert bot.health.current == bot.health.maximum > 0
        distances = [thing.distance for thing in bot.objects]
        assert distances == sorted(distances)
        assert bot.nearest("DOOR").kind == "door"
        assert bot.nearest("portal") == bot.nearest(kind="portal") is not None
        assert bot.nearest("Door", within=10) is None
        assert bot.nearest(bot.name) is None
        npcs = bot.find(where=lambda thing: thing.kind == "npc")
        assert [npc.name for npc in npcs] == ["Greeter", "Warden", "Grocer"]
        assert {(item.holder, item.distance) for item in bot.inventory} == {(bot.guid, 0)}

    Game().play(script)


def test_objects_come_and_go():
    game = Game(populated=False)

    async def script(bot):
        news = bot.events(drudge.Appeared, drudge.Disappeared)
        door = game.realm.spawn_door(Position(0xA9B40019, 84, 20, 94))
        came = await anext(news)
        assert (type(came), came.object.name, came.object.exists) == (drudge.Appeared, "Door", True)
        game.realm.delete(door.guid)
        assert await anext(news) == drudge.Disappeared(came.object)
        assert (came.object.exists, came.object.position.y) == (False, 20)

    game.play(script)


@pytest.mark.parametrize("how", ["timeout", "cancel", "stop"])
def test_an_action_that_is_cut_short_stops_the_character(how):
    async def script(bot):
        walk = asyncio.create_task(
            bot.goto(bot.position.offset(north=70), timeout=1 if how == "timeout" else None)
        )
        await asyncio.sleep(1)
        if how == "cancel":
            walk.cancel()
        elif how == "stop":
            await bot.stop()
        errors = {
            "timeout": drudge.TimedOutError,
            "cancel": asyncio.CancelledError,
            "stop": drudge.OverriddenError,
        }
        with pytest.raises(errors[how]):
            await walk
        await asyncio.sleep(1)
        rested = bot.position
        await asyncio.sleep(1)
        assert bot.position == rested
        assert 10 < rested.y < 20

    Game().play(script)


def test_failures_say_why():
    game = Game()

    async def script(bot):
        began = game.now
        with pytest.raises(drudge.NoPathError):
            await bot.goto("0xAAB4000A [38 36 150]")  # a plateau with cliffs all round
        assert game.now - began < 60
        with pytest.raises(drudge.TargetGoneError, match="no 'Asheron' in view"):
            await bot.use("Asheron")
        with pytest.raises(drudge.TargetGoneError):
            await bot.goto(bot.nearest("Asheron"))
        with pytest.raises(drudge.RefusedError, match="no emote"):
            await bot.emote("moonwalk")
        with pytest.raises(drudge.DrudgeError, match="not a place"):
            await bot.goto("42.1N")
        with pytest.raises(ValueError, match="-1, 0 or 1"):
            await bot.move(1, forward=2)
        greeter = bot.nearest("Greeter")
        walk = asyncio.create_task(bot.goto(greeter))
        await asyncio.sleep(1)
        game.realm.delete(greeter.guid)
        with pytest.raises(drudge.TargetGoneError, match="Greeter is gone"):
            await walk

    game.play(script)


@pytest.mark.parametrize(
    "instances", [(["alda"], ["berit"]), (["alda", "berit"],)], ids=["apart", "in one sim"]
)
def test_following(instances):
    game = Game(*instances, report_interval=1.0)

    async def script(leader, follower):
        following = asyncio.create_task(follower.follow("Alda"))
        for east, north in ((15, 10), (-20, 10)):
            await leader.goto(leader.position.offset(east, north))
            await asyncio.sleep(5)
            assert follower.position.distance_to(leader.position) < 2.6
        assert not following.done()
        following.cancel()

    game.play(script)
    assert game.realm.referee.log == []


def test_facing():
    async def script(bot):
        await bot.face(-45)
        assert bot.position.heading == pytest.approx(315, abs=0.01)
        await bot.face(bot.position.offset(east=5))
        assert bot.position.heading == pytest.approx(90, abs=0.01)
        await bot.face("Door")
        assert bot.position.heading == pytest.approx(
            bot.position.bearing_to(bot.nearest("Door").position), abs=0.01
        )

    Game().play(script)


def test_a_door_is_opened_and_shut_without_waiting_in_between():
    async def script(bot):
        door = await bot.wait_for_object("Door")
        for is_open in (True, False, True):
            await bot.use(door)
            assert door.is_open is is_open

    Game().play(script)


def test_any_action_can_be_sent_and_any_message_received():
    async def script(bot):
        answer = bot.wait_for(drudge.RawMessage, lambda raw: raw.opcode == chat.Speech.opcode, timeout=5)
        await bot.send_action(chat.Talk.code, b"\x02\x00hi")
        assert (await answer).data[4:8] == b"\x02\x00hi"

    Game().play(script)
