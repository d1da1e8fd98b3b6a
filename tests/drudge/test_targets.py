"""Which object a name means, and which objects a bot can see at all."""

import asyncio

import pytest
from msgspec.structs import replace

import drudge
from common.handlers import on
from common.messages.objects import Weenie
from common.messages.position_reports import LoginComplete
from common.position import Position
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.world.objects import ServerModel, ServerObject
from tests.game import Game

pytestmark = pytest.mark.usefixtures("home")

SIGN = Weenie("Archmage Lio", 5, item_type=0x80, description_flags=0x14, usable=1)


def at(x, y):
    return Position(0xA9B40019, x, y, 94.005)


def put(game, weenie, position):
    world = game.realm.world
    world.add(
        thing := ServerObject(world.dats, world.new_guid(), weenie, ServerModel(0x02000030), position, 0x41C)
    )
    return thing


@pytest.mark.parametrize("name", ["Archmage Lio", "lio"])
def test_a_name_means_the_shopkeeper_and_not_the_nearer_sign(name):
    game = Game(populated=False)

    async def script(bot):
        sign = put(game, SIGN, at(85, 9))
        lio = game.realm.spawn_townsperson("Archmage Lio", at(84, 20))
        await asyncio.sleep(3)
        assert bot.nearest(name).guid == sign.guid
        await bot.goto(name, within=2)
        assert bot.nearest(guid=lio.guid).distance < 2.1
        await bot.goto(bot.nearest(guid=sign.guid), within=2)
        tell = bot.wait_for(drudge.Tell, timeout=30)
        await bot.use(name)
        assert (await tell).sender_guid == lio.guid
        with pytest.raises(drudge.RefusedError, match="cannot be used"):
            await bot.use(sign.guid)

    game.play(script)


def test_a_whole_name_that_is_out_of_range_is_not_replaced_by_a_part():
    game = Game(populated=False)

    async def script(bot):
        game.realm.spawn_townsperson("Al", at(84, 22))
        game.realm.spawn_townsperson("Alba", at(86, 9))
        await asyncio.sleep(2)
        assert [each.name for each in bot.find("al")] == ["Al"]
        assert bot.find("al", within=5) == []
        assert [each.name for each in bot.find("alb", within=5)] == ["Alba"]

    game.play(script)


def test_an_object_whose_name_has_a_place_in_it_is_still_an_object():
    game = Game(populated=False)

    async def script(bot):
        guide = game.realm.spawn_townsperson("Guide to 80.0N, 80.0E", at(84, 15))
        await asyncio.sleep(2)
        await bot.goto(guide.name, within=2, timeout=10)
        assert bot.nearest(guid=guide.guid).distance < 2.1

    game.play(script)


def test_what_the_server_hides_from_the_interface_is_not_found():
    game = Game(populated=False)

    async def script(bot):
        put(game, replace(SIGN, name="Statue", description_flags=0x84, usable=0x20), at(85, 9))
        put(game, replace(SIGN, name="Spy", radar_behavior=1), at(83, 9))
        await asyncio.sleep(3)
        assert [each.name for each in bot.objects] == ["Spy"]
        with pytest.raises(drudge.TargetGoneError):
            await bot.use("Statue")
        listed = game.sims[0].accounts["alda"].character.known_objects.listed.values()
        assert {each.name for each in listed if not each.on_radar} == {"Statue", "Spy"}

    game.play(script)


def test_what_a_portal_leaves_behind_is_gone_on_arrival_and_back_on_return():
    game = Game(["alda"], ["berit"])

    async def script(bot, other):
        await asyncio.sleep(2)
        before, home, gone = set(bot.objects), game.realm.player("Alda").position, []
        events = bot.events(drudge.Disappeared, drudge.Teleported)
        await bot.use("Dungeon Portal")
        while isinstance(event := await anext(events), drudge.Disappeared):
            gone.append(event.object)
        assert before <= set(gone)
        assert not any(each.exists for each in gone)
        await other.move(1, forward=1)  # the server still tells of this
        assert [each for each in bot.objects if each.distance > 200] == []
        assert other.nearest("Alda") is None
        assert len(bot.inventory) == 5
        game.realm.teleport("Alda", home)
        await bot.wait_for(drudge.Teleported)
        assert set(bot.objects) == before
        told = game.realm.player("Berit").position
        assert bot.nearest("Berit").position.y == pytest.approx(told.y, abs=0.4)  # less the stop's last steps
        assert told.y > home.y + 2

    game.play(script)


@pytest.mark.parametrize("seconds", [12, 90])
def test_the_character_does_not_set_off_while_the_server_holds_it(seconds, monkeypatch):
    game, reveal = Game(populated=False), MovementRule._leave_portal_space

    @on(LoginComplete)
    def reveal_late(rule, action):
        rule.scheduler.after(seconds, lambda: reveal(rule, action))

    monkeypatch.setattr(MovementRule, "_leave_portal_space", reveal_late)

    async def script(bot):
        assert game.now > seconds
        await bot.move(1.5, forward=1, run=True)
        await asyncio.sleep(1)
        assert game.realm.player("Alda").position.y == pytest.approx(bot.position.y, abs=0.01)
        assert game.network.figures().logins == 1

    game.play(script)


def test_a_signed_guid_is_faced_and_not_taken_for_a_heading():
    game = Game(populated=False)

    async def script(bot):
        sign = put(game, SIGN, at(90, 7.1))
        await asyncio.sleep(3)
        await bot.face(sign.guid - (1 << 32))
        assert bot.position.heading == pytest.approx(90, abs=1)

    game.play(script)
