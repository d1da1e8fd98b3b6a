"""Trips and following through portals: scenes for the realm and ACE, then what only the realm can stage."""

import asyncio
from contextlib import suppress

import pytest

import drudge
from common.messages import magic, use
from common.messages.weenie_errors import WeenieError
from common.position import Position
from drudge import Place
from practice_realm.server.rules.portals import PortalObject
from tests.game import Game
from tests.scenes import create, delete, gameplay_game

START = Place(0xA9B40019, 84.0, 7.1, 94.005)
UPPER_ROOM = Place(0x01D90102, 20.0, -38.0, 0.005)
LOWER_ROOM = Place(0x01D90107, 19.0, -43.5, -5.995)
BY_THE_COTTAGE = Place(0xA9B4001A, 84.0, 40.0, 94.005)
TOO_WEAK = 0x04AB


async def teleport(bot, place):
    arrival = bot.wait_for(drudge.Teleported, timeout=10)
    await bot.command(f"teleloc {place}")
    await arrival


async def teleports_during(bot, doing):
    arrivals, places = bot.events(drudge.Teleported), []
    await doing
    with suppress(TimeoutError):
        async with asyncio.timeout(0.1):
            async for arrival in arrivals:
                places.append(arrival.position)
    return places


async def catch_up(follower, leader):
    async with asyncio.timeout(90):
        while not (follower.in_world and follower.distance_to(leader.position) < 3):
            await asyncio.sleep(0.2)


def test_a_trip_explores_a_portal_and_then_knows_it(stage):
    @stage
    async def scene(bot):
        with pytest.raises(drudge.NoPathError):
            await bot.goto(LOWER_ROOM)
        with pytest.raises(drudge.NoPathError, match="No way is known"):
            await bot.goto(LOWER_ROOM, portals=True, explore=False)
        for explore in (True, False):
            for goal in (LOWER_ROOM, START):
                assert len(await teleports_during(bot, bot.goto(goal, portals=True, explore=explore))) == 1
                assert bot.distance_to(goal) <= 1.1
        assert await teleports_during(bot, bot.goto(START.offset(north=8), portals=True)) == []


def test_a_portal_that_was_walked_into_is_known(stage):
    @stage
    async def scene(bot):
        await bot.face("Dungeon Portal")
        with pytest.raises(drudge.OverriddenError):
            await bot.move(10, forward=1, run=True)
        await teleport(bot, START)
        await bot.goto(UPPER_ROOM, portals=True, explore=False)
        assert bot.distance_to(UPPER_ROOM) <= 1.1


def test_a_trip_recalls_to_the_life_stone_that_was_used(stage):
    @stage
    async def scene(bot):
        await bot.goto(BY_THE_COTTAGE)
        stone = await create(bot, "lifestone")
        await bot.use(stone)
        await asyncio.sleep(2)
        await delete(bot, stone)
        await teleport(bot, UPPER_ROOM)
        (arrival,) = await teleports_during(bot, bot.goto(START, portals=True, explore=False))
        assert arrival.distance_to(BY_THE_COTTAGE) < 3
        assert bot.distance_to(START) <= 1.1


async def learn_a_portal_and_replace_it(bot, weenie):
    """It stands nearer than the world's own, which has not been used."""
    await bot.goto(BY_THE_COTTAGE, within=0.3)
    await bot.face(0)
    stand = bot.position
    await bot.use(await create(bot, "portal"))
    await teleport(bot, stand)
    await asyncio.sleep(2)
    await delete(bot, await bot.wait_for_object("Dungeon Portal"))
    await asyncio.sleep(1)
    return await create(bot, weenie) if weenie else None


def test_a_portal_that_is_gone_is_forgotten(stage):
    @stage
    async def scene(bot):
        await learn_a_portal_and_replace_it(bot, None)
        for complaint in ("Dungeon Portal is no longer there.$", "by portal.$"):
            with pytest.raises(drudge.NoPathError, match=complaint):
                await bot.goto(UPPER_ROOM, portals=True, explore=False)
        await bot.goto(UPPER_ROOM, portals=True)


def test_a_portal_that_leads_elsewhere_is_relearned(stage):
    @stage
    async def scene(bot):
        await learn_a_portal_and_replace_it(bot, "stray_portal")
        for expected in ([False, True], [True]):
            arrivals = await teleports_during(bot, bot.goto(UPPER_ROOM, portals=True))
            assert [each.indoors for each in arrivals] == expected
            await teleport(bot, BY_THE_COTTAGE.offset(north=-2))
        await asyncio.sleep(2)


def test_a_portal_that_refuses_says_why_and_another_is_tried(stage):
    @stage
    async def scene(bot):
        await learn_a_portal_and_replace_it(bot, "high_portal")
        with pytest.raises(drudge.RefusedError, match="not powerful enough") as refusal:
            await bot.goto(UPPER_ROOM, portals=True, explore=False)
        assert refusal.value.code == TOO_WEAK
        await bot.goto(UPPER_ROOM, portals=True)
        await teleport(bot, START)
        await asyncio.sleep(2)


def test_a_follower_goes_after_its_leader_there_and_back(stage):
    @stage
    async def scene(leader, follower):
        following = asyncio.create_task(follower.follow(leader.name, portals=True))
        await leader.use("Dungeon Portal")
        await leader.goto(LOWER_ROOM)
        await catch_up(follower, leader)
        await leader.face("Surface Portal")
        with pytest.raises(drudge.OverriddenError):
            await leader.move(10, forward=1, run=True)
        await leader.wait_in_world()
        await leader.goto(BY_THE_COTTAGE)
        await catch_up(follower, leader)
        await teleport(leader, Place(0x01D90102, 20.0, -36.0, 0.005))  # as by a recall: the way is known now
        await catch_up(follower, leader)
        assert not following.done()
        following.cancel()


# On the realm alone


def portal_to(game, name, at, destination):
    world, model = game.realm.world, game.realm.spawn_plan.portal
    return world.spawn(PortalObject(world, name, model, Position(*at[:4]), Position(*destination[:4])))


def refuse(portal):
    portal.used_by = lambda player: player.send_event(WeenieError(TOO_WEAK))
    portal.entered_between = lambda start, end: False


def test_a_portal_that_refuses_is_passed_over_and_tried_again_later(home):
    game = Game(populated=False)
    near = portal_to(game, "Near", START.offset(north=6), UPPER_ROOM)
    far = portal_to(game, "Far", START.offset(east=-14), UPPER_ROOM)

    async def trip(bot):
        await teleport(bot, START)
        began = game.now
        await bot.goto(UPPER_ROOM, portals=True)
        return [action.guid for action in game.actions(use.Use, since=began)]

    async def script(bot):
        assert await trip(bot) == [near.guid]
        refuse(near)
        assert await trip(bot) == [near.guid, far.guid]
        assert await trip(bot) == [far.guid]
        refuse(far)
        with pytest.raises(drudge.RefusedError) as refusal:
            await trip(bot)
        assert refusal.value.code == TOO_WEAK
        del near.used_by
        assert (await trip(bot))[-1] == near.guid

    game.play(script)


def test_a_portal_that_is_quicker_than_walking_is_taken_to_an_object(home):
    game, far_off = Game(["alda"], ["berit"], populated=False), START.offset(north=150)
    portal_to(game, "Short Cut", START.offset(east=4), START.offset(north=140))

    async def script(bot, other):
        await other.goto(far_off)
        await bot.use("Short Cut")
        await teleport(bot, START)
        assert len(await teleports_during(bot, bot.goto("Berit", within=2, portals=True))) == 1
        assert bot.distance_to("Berit") <= 2.1

    game.play(script)


def test_a_recall_spell_that_has_been_cast_is_taken(home):
    game = Game(populated=False)

    async def script(bot):
        await bot.cast(1635)
        await teleport(bot, UPPER_ROOM)
        await bot.goto(START.offset(north=5), portals=True, explore=False)
        assert bot.mode == "peace"

    game.play(script)
    assert len(game.actions(magic.CastTargetedSpell)) == 2


def test_with_no_portal_out_of_a_dungeon_the_life_stone_is_tried(home):
    async def script(bot):
        await teleport(bot, UPPER_ROOM)
        await bot.goto(START, portals=True)
        assert bot.distance_to(START) <= 1.1

    Game(populated=False).play(script)


def test_a_death_shows_where_the_life_stone_is(home):
    async def script(bot):
        arrival = bot.wait_for(drudge.Teleported)
        await bot.command("smite Alda")
        await arrival
        await asyncio.sleep(5)
        await teleport(bot, UPPER_ROOM)
        await bot.goto(START, portals=True, explore=False)
        assert bot.distance_to(START) <= 1.1

    Game(populated=False).play(script)


def test_nothing_is_explored_for_a_place_that_does_not_exist(home):
    game = Game()

    async def script(bot):
        for nowhere in ("80N, 80E", "0x02220100 [10 -10 0]"):
            with pytest.raises(drudge.NoPathError):
                await bot.goto(nowhere, portals=True)

    game.play(script)
    assert game.actions(use.Use) == []


def test_a_trip_goes_on_after_a_person_has_steered_on_either_side_of_a_portal(home):
    game = Game()

    async def script(bot):
        trip = asyncio.create_task(bot.goto(LOWER_ROOM, portals=True))
        for moment in (lambda: bot.distance_to(START) > 3, lambda: not bot.in_world, lambda: bot.in_world):
            while not moment():
                await asyncio.sleep(0.02)
            game.hold(tap=["turn_left"])
        await trip
        assert bot.distance_to(LOWER_ROOM) <= 1.1

    game.play(script)


def test_a_teleport_that_is_not_its_own_ends_a_trip(home):
    game = Game()

    async def script(bot):
        trip = asyncio.create_task(bot.goto(START.offset(north=40), portals=True))
        await asyncio.sleep(2)
        game.realm.teleport("Alda", Position(*UPPER_ROOM[:4]))
        with pytest.raises(drudge.OverriddenError) as error:
            await trip
        assert error.value.by_teleport

    game.play(script)


@pytest.mark.parametrize("instances", [(["alda"], ["berit"]), (["alda", "berit"],)], ids=["apart", "fleet"])
def test_a_follower_that_lags_takes_both_of_its_leaders_portals(home, instances):
    game = Game(*instances, populated=False)
    portal_to(game, "Down", START.offset(north=6), UPPER_ROOM)
    portal_to(game, "Decoy", START.offset(east=4, north=6), LOWER_ROOM)
    portal_to(game, "Up", UPPER_ROOM.offset(north=-4), START.offset(north=120))

    async def script(leader, follower):
        await follower.goto(START.offset(east=-70))
        following = asyncio.create_task(follower.follow("Alda", within=80, portals=True))
        await leader.use("Down")
        await leader.use("Up")
        arrivals = follower.events(drudge.Teleported)
        assert [(await anext(arrivals)).position.cell >> 16 for _ in range(2)] == [0x01D9, 0xA9B4]
        await asyncio.sleep(12)
        assert not following.done()
        assert follower.distance_to(leader.position) < 3
        following.cancel()

    game.play(script)


@pytest.mark.parametrize("portals", [False, True])
def test_a_leader_who_leaves_by_no_known_way_is_gone(home, gameplay_dats, portals):
    game = gameplay_game(gameplay_dats, 2)

    async def script(leader, follower):
        following = asyncio.create_task(follower.follow("Alda", portals=portals))
        await asyncio.sleep(3)
        await teleport(leader, UPPER_ROOM)
        with pytest.raises(drudge.TargetGoneError, match="Alda"):
            await following

    game.play(script)
    assert game.actions(use.Use, account="berit") == []


def test_map_coordinates_in_a_dungeon_mean_the_same_floor_with_portals_as_without(home, monkeypatch):
    monkeypatch.setattr("services.sim.features.journey._PORTAL", 2.0)  # as this dungeon is so small
    game, goal = Game(populated=False), Place(0x01D90108, 21.5, -40.0, -5.995)
    portal_to(game, "Lift", LOWER_ROOM.offset(east=-2), UPPER_ROOM)

    async def script(bot):
        await teleport(bot, LOWER_ROOM)
        await bot.use("Lift")
        await teleport(bot, LOWER_ROOM)
        await bot.goto(f"{goal.ns:.5f}N, {-goal.ew:.5f}W", portals=True)
        assert bot.distance_to(goal) <= 1.1

    game.play(script)
