"""What a bot must be able to do in a fight, on the realm and on ACE itself alike."""

import asyncio
import struct

import pytest

import drudge
from common.messages.combat import MeleeAttack
from drudge import Damage, DiedError, LackingError, RefusedError, TargetGoneError
from tests.drudge.fighting.outfits import (
    WILDS,
    archer,
    failure,
    heard,
    skilled,
    swordsman,
    teleport,
)
from tests.scenes import conjure, create, delete

BACK_ROOM = "0xA9B40103 [109.8 63.1 94.105] 1 0 0 0"
STUCK_TO_A_GRUB = 0.679 + 0.75 + 0.3  # the two radii, and the gap that sticking keeps


@pytest.mark.parametrize("on", [True, False], ids=["repeat and charge", "neither"])
def test_a_melee_kill_from_afar_leaves_a_corpse_to_loot(stage, on):
    @stage
    async def scene(bot):
        await swordsman(bot)
        for option in ("repeat_attacks", "charge"):
            await bot.set_option(option, on)
        grub = await create(bot, "prey")
        await bot.goto(bot.position.offset(north=-15))
        assert (grub.health, grub.dead, bot.mode) == (None, False, "peace")
        blows, kills = bot.events(Damage), bot.events(drudge.Killed)

        kill = await bot.attack("marsh grub", "low", 0.2)
        assert (kill.object, kill.mine, grub.dead, grub.health, bot.mode) == (grub, True, True, 0, "melee")
        assert await heard(kills) == [kill]
        for blow in await heard(blows):
            assert (blow.attacker.guid, blow.victim, blow.kind, blow.taken) == (
                bot.guid,
                grub,
                "piercing",
                False,
            )
        corpse = await kill.corpse()
        assert "Rat Tail" in [item.name for item in await bot.loot(corpse)]
        assert not (await bot.attack(grub)).mine  # it is not counted twice
        await failure(TargetGoneError, bot.attack("Marsh Grub"))


@pytest.mark.parametrize("charge", [True, False], ids=["charge", "walk"])
def test_the_server_leads_a_far_attacker_to_its_target(stage, charge):
    @stage
    async def scene(bot, other):
        await swordsman(bot)
        await bot.set_option("charge", charge)
        grub = await create(bot, "dummy")
        await bot.goto(bot.position.offset(north=-7))
        await bot.set_mode("melee")
        await bot.send_action(MeleeAttack.code, struct.pack("<IIf", grub.guid, 2, 1.0))  # `attack` would walk
        for _ in range(3):
            await bot.wait_for(Damage, timeout=15)
        assert grub.distance == pytest.approx(STUCK_TO_A_GRUB, abs=0.05)
        assert other.nearest(bot.name).position.distance_to(bot.position) < 0.3


def test_a_two_handed_weapon_kills(stage):
    @stage
    async def scene(bot):
        await skilled(bot)
        await bot.wield(await conjure(bot, "great"))
        assert (await bot.attack(await create(bot, "prey"))).mine


def test_thrown_weapons_are_their_own_ammunition(stage):
    @stage
    async def scene(bot):
        await skilled(bot)
        await bot.wield(await conjure(bot, "dart", 2))
        await conjure(bot, "dart", 1)
        grub = await create(bot, "dummy")
        await bot.goto(bot.position.offset(north=-20))  # a dart carries 15 m
        assert "Throwing Dart" in await failure(LackingError, bot.attack(grub))
        assert (bot.count("Throwing Dart"), grub.health < 1, grub.distance > 5) == (0, True, True)


def test_cancelling_stops_the_blows_and_the_next_attack_hits_its_own_target(stage):
    @stage
    async def scene(bot):
        await swordsman(bot)
        first = await create(bot, "dummy")
        await bot.face(40)
        second = await create(bot, "dummy")
        for target, pause in ((first, 0.05), (second, 0.9), (first, 1.3)):  # during a blow, and between two
            blow = bot.wait_for(Damage, timeout=15)
            fight = asyncio.create_task(bot.attack(target, power=1.0))
            assert (await blow).victim == target
            await asyncio.sleep(pause)
            fight.cancel()
        await asyncio.sleep(2)
        assert await heard(bot.events(Damage), 4) == []
        assert 0 < await bot.select(second) < 1
        assert 0 < await bot.select(first) < 1


def test_a_kill_by_another_ends_the_attack_and_is_not_ours(stage):
    @stage
    async def scene(bot, other):
        await skilled(bot)  # bare-handed
        grub, kills = await create(bot, "dummy"), bot.events(drudge.Killed)
        blow, fight = bot.wait_for(Damage, timeout=15), asyncio.create_task(bot.attack(grub))
        await blow
        assert other.nearest(bot.name).opponent == grub.guid
        assert await other.select(grub.guid) < 1
        await other.command("smite")
        kill = await fight
        assert (kill.mine, kill.text, grub.dead, await heard(kills)) == (False, "", True, [])


def test_a_target_that_vanishes_alive_is_gone(stage):
    @stage
    async def scene(bot):
        await swordsman(bot)
        grub = await create(bot, "dummy")
        blow, fight = bot.wait_for(Damage, timeout=15), asyncio.create_task(bot.attack(grub))
        await blow
        await delete(bot, grub)
        await failure(TargetGoneError, fight)
        assert not grub.dead


def test_what_cannot_be_attacked_is_refused(stage):
    @stage
    async def scene(bot, other):
        await swordsman(bot)
        assert "cannot be attacked" in await failure(RefusedError, bot.attack(await create(bot, "npc")))
        assert "cannot be attacked" in await failure(RefusedError, bot.attack(bot.guid))
        assert "player killer" in await failure(RefusedError, bot.attack(other.name))
        await bot.wield(await conjure(bot, "wand"))
        assert "Hazel Wand is a caster" in await failure(RefusedError, bot.attack(await create(bot, "prey")))


def test_a_mode_must_suit_what_is_in_hand(stage):
    @stage
    async def scene(bot):
        await bot.set_mode("melee")
        await bot.set_mode("melee")
        assert "caster" in await failure(LackingError, bot.set_mode("magic"))
        assert bot.mode == "melee"
        await bot.wield(await conjure(bot, "bow"))
        assert "arrows" in await failure(LackingError, bot.set_mode("missile"))
        await failure(RefusedError, bot.set_mode("melee"))
        await bot.wield(await conjure(bot, "ammo", 5))
        for mode in ("missile", "peace", "missile"):
            await bot.set_mode(mode)
            assert bot.mode == mode
        await bot.wield(await conjure(bot, "wand"))
        await bot.set_mode("magic")
        await bot.goto(bot.position.offset(north=5))
        assert bot.mode == "magic"


def test_an_archer_goes_on_to_the_next_stack_and_then_names_what_is_lacking(stage):
    @stage
    async def scene(bot):
        await archer(bot, arrows=2)
        await conjure(bot, "ammo", 1)
        await conjure(bot, "wrong_ammo", 9)
        grub, start = await create(bot, "dummy"), bot.position
        assert "Arrow" in await failure(LackingError, bot.attack(grub))
        assert (bot.count("Arrow"), bot.count("Quarrel"), bot.mode) == (0, 9, "peace")
        assert grub.health < 1
        assert bot.position.distance_to(start) < 0.1
        assert "arrows" in await failure(LackingError, bot.attack(grub))


def test_an_archer_comes_into_range(stage):
    @stage
    async def scene(bot):
        await archer(bot, arrows=50)
        grub = await create(bot, "prey")
        await bot.goto(bot.position.offset(north=-45))
        assert (await bot.attack(grub)).mine
        assert (20 < grub.distance < 33, bot.mode) == (True, "missile")


def test_an_archer_wastes_no_arrow_on_a_wall(stage):
    @stage
    async def scene(bot):
        await archer(bot, arrows=50)
        await teleport(bot, "0xA9B40023 [109.8 50 94.005] 0 0 0 1")
        grub = await create(bot, "prey")  # south of the house, in which the archer then stands
        await teleport(bot, BACK_ROOM)
        lines, start = bot.events(drudge.Chat), bot.position
        assert (await bot.attack(grub.guid)).mine
        assert bot.position.distance_to(start) > 2
        assert [line.text for line in await heard(lines) if "environment" in line.text] == []


def test_a_monster_that_attacks_is_fought_where_it_meets_us(stage):
    @stage
    async def scene(bot):
        await swordsman(bot)
        await teleport(bot, WILDS)
        wound = bot.wait_for(Damage, lambda blow: blow.taken, timeout=40)
        grub = await create(bot, "biter")
        wound = await wound
        assert (wound.attacker, wound.name, wound.victim.guid) == (grub, "Cross Grub", bot.guid)
        assert grub.opponent == bot.guid
        await bot.command("heal")
        await bot.goto(bot.position.offset(north=12))
        assert (await bot.attack(grub, power=0.1)).mine
        assert grub.opponent is None


def test_dying_ends_the_action_and_life_goes_on_at_the_life_stone(stage):
    @stage
    async def scene(bot):
        life_stone = bot.position
        await teleport(bot, WILDS)
        death, grub = bot.wait_for(drudge.Died, timeout=60), await create(bot, "killer")
        await failure(DiedError, bot.attack(grub))
        await failure(DiedError, bot.move(1, forward=1))
        death = await death
        assert (death.killer, bot.dead, bot.health.current) == (grub, True, 0)
        await delete(bot, grub)
        await bot.wait_alive()
        assert (bot.mode, bot.health.current > 0, bot.vitae < 1) == ("peace", True, True)
        assert bot.position.distance_to(life_stone) < 1
        assert bot.nearest(f"Corpse of {bot.name}").position.distance_to(death.position) < 1
        await swordsman(bot)
        assert (await bot.attack(await create(bot, "prey"))).mine
