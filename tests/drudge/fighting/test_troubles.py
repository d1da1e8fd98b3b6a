"""Fights on the realm while things go wrong: loss, cancellations, stalls, a person, and awkward targets."""

import asyncio
import random
from contextlib import suppress

import pytest

import drudge
from common.bus import topics
from common.bus.reliable_channel import Joined, Stalled
from common.geometry import facing
from common.messages import chat, combat, magic
from common.messages.codec import encode
from common.messages.flags import ChatType
from common.messages.position_reports import MoveToState
from common.motion_commands import from_name
from common.position import Position
from practice_realm.server.rules import projectiles
from services.sim.features import attack
from services.sim.motion.controller import Driver
from tests.drudge.fighting.outfits import FIELD, archer, failure, heard, in_hand, mage, swordsman, teleport
from tests.scenes import conjure, create, gameplay_game
from tests.services.net.fake_network import Faults

MODES = {"peace": 1, "melee": 2, "missile": 4, "magic": 8}


@pytest.fixture
def game(home, gameplay_dats):
    return gameplay_game(gameplay_dats)


def north_of(bot, metres, east=0.0):
    place = bot.position.offset(east, metres)
    return Position(place.cell, place.x, place.y, place.z, facing(180))


def character_of(game):
    return game.sims[0].accounts["alda"].character


@pytest.mark.parametrize("seed", [1, 2])
def test_both_ends_agree_after_random_cancelled_actions_under_loss(home, gameplay_dats, seed):
    game = gameplay_game(gameplay_dats, faults=Faults(loss=0.1, jitter=0.05), seed=seed)
    chance = random.Random(seed)

    async def script(bot):
        await mage(bot, 7001, 7004, 7006, 7007)
        await archer(bot, arrows=250)
        await conjure(bot, "sword")
        await teleport(bot, FIELD)
        middle, kills, own_kills = bot.position, bot.events(drudge.Killed), 0
        for _ in range(60):
            await bot.command("setvital mana 180")
            while len(grubs := bot.find("Marsh Grub", kind="monster", where=lambda grub: not grub.dead)) < 2:
                spot = middle.offset(chance.uniform(-9, 9), chance.uniform(3, 21))
                grub = game.realm.spawn("prey", Position(spot.cell, spot.x, spot.y, spot.z))
                while not bot.nearest(guid=grub.guid):
                    await asyncio.sleep(0.1)
            grub = chance.choice(grubs)
            action = chance.choice(
                [
                    *[lambda: bot.attack(grub, power=chance.random())] * 4,  # noqa: B023
                    lambda: bot.cast("Ember Dart", grub),  # noqa: B023
                    lambda: bot.buff(["Brawn", "Grit"], within=1790),
                    lambda: bot.wield(chance.choice(["Iron Sword", "Short Bow"])),
                    lambda: bot.set_mode("peace"),
                ]
            )
            with suppress(TimeoutError, drudge.TargetGoneError):  # an arrow in the air can kill the next
                result = await asyncio.wait_for(action(), chance.choice([chance.uniform(0, 4), 120]))
                if isinstance(result, drudge.Killed):
                    assert grub.dead
                    own_kills += result.mine
        await asyncio.sleep(8)
        assert await heard(bot.events(drudge.Damage), 8) == []
        player = game.realm.player("Alda")
        assert MODES[bot.mode] == player.mode
        assert in_hand(bot) == {item.name for item in player.wielded} - {"Shirt", "Trousers", "Shoes"}
        assert Position(*bot.position[:4]).distance_to(player.position) < 0.1
        assert len(await heard(kills)) >= own_kills >= 8
        assert bot._state(topics.CombatState).attacking == bot._state(topics.CombatState).casting == 0

    game.play(script, limit=3000)
    assert game.realm.referee.log == []


@pytest.mark.parametrize("charge", [True, False])
def test_the_servers_charge_or_walk_is_followed_and_ends_stuck_to_the_target(game, monkeypatch, charge):
    monkeypatch.setitem(attack._FURTHEST, "melee", 12.0)  # as if the target had just run off

    async def script(bot):
        await swordsman(bot)
        await bot.set_option("charge", charge)
        dummy = game.realm.spawn("dummy", north_of(bot, 11))
        grub, controller = await bot.wait_for_object("Placid Grub"), character_of(game).controller
        blow, fight = bot.wait_for(drudge.Damage, timeout=10), asyncio.create_task(bot.attack(grub))
        while not controller.actor.move_to.active:
            await asyncio.sleep(0.01)
        assert (controller.driver, controller.actor.move_to.parameters.speed) == (
            Driver.SERVER,
            1 + charge / 2,
        )
        await blow
        await asyncio.sleep(2)
        radii = controller.actor.body.radius + dummy.radius
        assert grub.distance == pytest.approx(radii + 0.3, abs=0.05)
        assert controller.actor.position.distance_to(game.realm.player("Alda").position) < 0.05
        assert (game.actions(combat.MeleeAttack)[1:], fight.done()) == ([], False)
        fight.cancel()

    game.play(script)
    assert game.realm.referee.log == []


def test_moving_reports_the_stance(game):
    async def script(bot):
        await swordsman(bot)
        for mode, style in (("melee", from_name("SwordCombat")), ("peace", None)):
            await bot.set_mode(mode)
            began = game.now
            await bot.goto(bot.position.offset(north=4))
            assert {report.state.style for report in game.actions(MoveToState, since=began)} == {style}

    game.play(script)


def test_a_target_that_keeps_getting_away_is_followed(game):
    async def script(bot):
        await swordsman(bot)
        await teleport(bot, FIELD)
        await bot.face(0)
        grub = game.realm.spawn("dummy", north_of(bot, 3))
        fight = asyncio.create_task(bot.attack(await bot.wait_for_object("Placid Grub")))
        for way in [9, -9] * 5:
            await bot.wait_for(drudge.Damage, timeout=15)
            game.realm.world.move(grub, north_of(bot, way))
            grub.next_sequence("teleport")
            grub.broadcast(grub.position_update())
        assert not fight.done()
        fight.cancel()

    game.play(script)


def test_an_archer_moves_closer_when_its_arrows_hit_something_else(game, monkeypatch):
    def hits_within_7_m(start, end, target):
        """As when a fence that the archer can see over is in the way."""
        near = game.realm.player("Alda").position.distance_to(target.position) < 7
        return near and passes_through(start, end, target)

    passes_through = projectiles._passes_through
    monkeypatch.setattr(projectiles, "_passes_through", hits_within_7_m)

    async def script(bot):
        await archer(bot, arrows=60)
        await teleport(bot, FIELD)
        game.realm.spawn("prey", north_of(bot, 12))
        start = bot.position
        assert (await bot.attack(await bot.wait_for_object("Marsh Grub"))).mine
        assert bot.position.distance_to(start) > 5
        assert bot.count("Arrow") > 45

    game.play(script)


@pytest.mark.parametrize(("main", "off"), [("sword", "axe"), (None, "shield")])
def test_both_hands_are_as_they_were_after_a_cast(game, main, off):
    async def script(bot):
        await mage(bot, 7004)
        if main:
            await bot.wield(await conjure(bot, main))
        await bot.wield(await conjure(bot, off), off_hand=True)
        before = {item.name: item.location for item in game.realm.player("Alda").wielded}
        assert await bot.cast("Grit")
        assert (await bot.attack(await create(bot, "prey"))).mine
        assert {item.name: item.location for item in game.realm.player("Alda").wielded} == before

    game.play(script)


def test_a_server_that_ends_every_series_is_given_up_on(game):
    async def script(bot):
        await swordsman(bot)
        grub = await create(bot, "dummy")
        game.realm.player("Alda").busy = True
        assert "busy" in await failure(drudge.RefusedError, bot.attack(grub))
        assert len(game.actions(combat.MeleeAttack)) == 7

    game.play(script)


def test_a_fight_waits_for_a_person_or_a_stall_and_then_goes_on(game):
    async def script(bot):
        await swordsman(bot)
        fight = asyncio.create_task(bot.attack(grub := await create(bot, "dummy")))
        for pause, go_on in (
            (lambda: game.hold("turn_left"), game.hold),
            (
                lambda: game.sims[0].from_client(10, Stalled(10)),
                lambda: game.sims[0].from_client(10, Joined(10, False)),
            ),
        ):
            await bot.wait_for(drudge.Damage, timeout=10)
            pause()
            await asyncio.sleep(2)
            assert await heard(bot.events(drudge.Damage), 4) == []
            go_on()
        assert ((await fight).mine, grub.dead) == (True, True)

    game.play(script)


def test_a_death_and_its_teleport_in_one_burst_is_still_a_death(game):
    async def script(bot):
        fight, held = asyncio.create_task(bot.attack(await create(bot, "dummy"))), []
        await asyncio.sleep(3)
        game.filter = lambda message: (
            held.append(message) if isinstance(message, topics.Received) else message
        )
        dying = asyncio.create_task(bot.command(f"smite {bot.name}"))
        await asyncio.sleep(5)
        game.filter = lambda message: message
        for message in held:
            game.from_net(message)
        await failure(drudge.DiedError, fight)
        await dying

    game.play(script)


def test_in_one_sim_a_kill_is_only_its_strikers(home, gameplay_dats):
    async def script(*bots):
        await bots[0].goto(bots[0].position.offset(east=-3))
        for bot in bots:
            await swordsman(bot)
        for _ in range(4):
            grub = await create(bots[1], "prey")
            await asyncio.sleep(1)
            kills = await asyncio.gather(*(bot.attack(grub.guid, power=0.1) for bot in bots))
            assert sorted(kill.mine for kill in kills) == [False, True]
            assert await kills[0].corpse() == await kills[1].corpse() is not None

    gameplay_game(gameplay_dats, 2, one_sim=True).play(script)


def test_each_of_two_that_die_together_has_its_own_corpse(game):
    async def script(bot):
        await swordsman(bot)
        for east in (-1.0, 1.0):
            game.realm.spawn("prey", north_of(bot, 3, east))
        await asyncio.sleep(2)
        kills = [await bot.attack(grub) for grub in bot.find("Marsh Grub")]
        for kill in kills:
            assert (await kill.corpse()).position.distance_to(kill.object) < 0.1

    game.play(script)


def test_a_strangers_words_do_not_pass_for_a_spells_outcome(game):
    def forge(message):
        if isinstance(message, topics.Received):
            forged = chat.Speech("Placid Grub resists your spell", "Mallory", 0x50000009, ChatType.MAGIC)
            return topics.Received(message.account, [encode(forged), *message.messages])
        return message

    async def script(bot):
        await mage(bot, 7008)
        grub, game.filter = await create(bot, "dummy"), forge
        assert await bot.cast("Sap Brawn", grub)

    game.play(script)


def test_a_bolt_that_hits_nothing_has_missed(game):
    async def script(bot):
        await mage(bot, 7007)
        await teleport(bot, FIELD)
        grub = game.realm.spawn("prey", north_of(bot, 12))
        casting = asyncio.create_task(bot.cast("Ember Dart", await bot.wait_for_object("Marsh Grub")))
        while not game.realm.world.objects_of(projectiles.Projectile):
            await asyncio.sleep(0.05)
        game.realm.world.move(grub, north_of(bot, 12, east=4))
        result = await casting
        assert (result.outcome, bool(result), result.resisted) == ("missed", False, False)

    game.play(script)


def test_walking_away_calls_a_recall_off_and_the_next_waits_for_that(game):
    async def script(bot):
        home = bot.position
        await teleport(bot, FIELD)
        recall = asyncio.create_task(bot.recall("marketplace"))  # which takes 14 s
        await asyncio.sleep(0.5)
        await bot.goto(bot.position.offset(north=10))
        await failure(drudge.OverriddenError, recall)
        await bot.recall()
        assert bot.position.distance_to(home) < 1
        await bot.recall("marketplace")

    game.play(script)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda bot: bot.attack("Grub", height="head"), ValueError, "'high', 'middle', 'low'"),
        (lambda bot: bot.attack("Grub", power=1.5), ValueError, "from 0 to 1"),
        (lambda bot: bot.attack("Grub", power=float("nan")), ValueError, "from 0 to 1"),
        (lambda bot: bot.attack(None), drudge.TargetGoneError, "no such target"),
        (lambda bot: bot.set_mode("war"), ValueError, "'peace'"),
        (lambda bot: bot.recall("home"), ValueError, "'lifestone'"),
        (lambda bot: bot.cast(None), TypeError, "a name or an id"),
        (lambda bot: bot.cast(True), TypeError, "a name or an id"),
        (lambda bot: bot.cast(-1), ValueError, "id"),
        (lambda bot: bot.cast(99999), drudge.RefusedError, "no spell 99999"),
        (lambda bot: bot.cast(""), drudge.RefusedError, "no spell"),
        (lambda bot: bot.cast("Mend", retries=-1), ValueError, "retries"),
        (lambda bot: bot.buff(["Grit"] * 201), ValueError, "up to 200"),
        (lambda bot: bot.buff(["Grit"], within=-1), ValueError, "within"),
        (lambda bot: bot.buff("Grit"), drudge.RefusedError, "no level of Grit"),
        (lambda bot: bot.select("Door"), drudge.RefusedError, "no creature"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_sent(game, call, error, words):
    async def script(bot):
        with pytest.raises(error, match=words):
            await call(bot)

    game.play(script)
    casts = (magic.CastTargetedSpell, magic.CastUntargetedSpell)
    assert game.actions(combat.MeleeAttack, combat.ChangeCombatMode, *casts) == []


@pytest.mark.parametrize(
    ("arrows", "skill", "weapon"),
    [
        (False, "MissileWeapons", "Iron Sword"),
        (True, "MissileWeapons", "Short Bow"),
        (True, "", "Iron Sword"),
    ],
)
def test_a_caster_left_in_hand_by_a_restart_makes_way_for_the_best_weapon(game, arrows, skill, weapon):
    async def script(bot):
        await mage(bot, 7001)
        await bot.command(f"modifyskill {skill or 'LightWeapons'} 50")
        await bot.command(f"modifyskill {skill or 'HeavyWeapons'} 50")
        for each in ("sword", "bow"):
            await conjure(bot, each)
        if arrows:
            await bot.wield(await conjure(bot, "ammo", 50))
        await bot.cast(7001)
        back = bot.wait_for(drudge.Reconnected)
        game.restart_sim()
        await back
        await teleport(bot, FIELD)
        assert (await bot.attack(await create(bot, "prey"))).mine
        assert weapon in in_hand(bot)

    game.play(script)
