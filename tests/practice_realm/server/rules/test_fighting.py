"""What the recordings do not show of fighting: shared kills, protection, respawning and odd requests."""

import gc
import math
from random import Random

import pytest
from msgspec.structs import replace

from common.dat.library import Dats
from common.messages import combat, login, stats
from common.messages.appraisal import QueryHealth, UpdateHealth
from common.messages.chat import SystemChat, Talk, TransientText
from common.messages.containers import ViewContents
from common.messages.experience import RaiseAttribute
from common.messages.flags import EquipLocation, SkillId
from common.messages.items import Wield
from common.messages.magic import RecallToHouse, RecallToMarketplace
from common.messages.movement import MoveToObject, UpdateMotion
from common.messages.objects import PlayerTeleport
from common.messages.position_reports import LoginComplete
from common.messages.use import Use
from common.messages.weenie_errors import NO_HOUSE, WeenieError, WeenieErrorWithText
from common.position import Position
from practice_realm.island import layout
from practice_realm.server.accounts.character_sheet import CharacterSheet
from practice_realm.server.rules.combat_formulas import (
    Odds,
    armour_factor,
    attack_stamina,
    chance_to_hit,
    roll_blow,
)
from practice_realm.server.rules.corpses import Corpse
from practice_realm.server.rules.creatures import Creature
from practice_realm.server.world.combatant import Harm
from tests.practice_realm.server.probe import Bench
from tests.practice_realm.server.recorded_content import recorded_content

FIELD = Position(0xA9B4001B, 84.0, 60.0, 94.005)  # level, and far from the spawn
WALL_SIDES = Position(0xA9B4000C, 25.0, 79.2, 94.005), Position(0xA9B4000C, 27.0, 84.8, 94.005)


@pytest.fixture
def bench(gameplay_dats):
    return Bench(Dats(gameplay_dats), content=recorded_content(), populated=False)


@pytest.fixture
def island(island_dats):
    return Bench(Dats(island_dats))


def north_of(position, metres):
    x, y, z = position.world
    return Position.outdoors(x, y + metres, z)


def fighter(bench, name="alda", at=FIELD, mode=combat.MELEE_MODE, *weapons):
    probe = bench.enter(name, at=at)
    for skill in (SkillId.HEAVY_WEAPONS, SkillId.MISSILE_WEAPONS):
        probe.player.sheet.skills[skill] = stats.Skill(initial=500)
    for weapon, location in weapons:
        probe.act(Wield(bench.realm.give(probe.name, weapon, 50).guid, location))
    probe.act(combat.ChangeCombatMode(mode), wait=2)
    probe.inbox.clear()
    return probe


def archer(bench, at=FIELD):
    gear = ("bow", EquipLocation.MISSILE_WEAPON), ("ammo", EquipLocation.AMMUNITION)
    return fighter(bench, "alda", at, combat.MISSILE_MODE, *gear)


def die(probe):
    probe.act(Talk(f"@smite {probe.name}"), wait=3)
    probe.act(LoginComplete(), wait=3)


def test_the_dice_keep_to_the_odds():
    rng = Random(1)
    blows = [roll_blow(rng, Odds(0.75, 4.0, 10.0)) for _ in range(4000)]
    hits = [blow for blow in blows if blow]
    assert len(hits) == pytest.approx(3000, abs=90)
    assert sum(blow.critical for blow in hits) == pytest.approx(300, abs=50)
    assert {blow.damage for blow in hits} == {*range(4, 11), 20}


def test_figures_that_ace_gives():
    assert chance_to_hit(150, 50) == pytest.approx(1 - 1 / (1 + math.exp(3)))
    assert [armour_factor(level) for level in (0, 200, -100)] == pytest.approx([1.0, 0.25, 2.5])
    assert [attack_stamina(power, 2300, 50) for power in (0.0, 0.5, 1.0)] == [2, 4, 8]


def test_experience_goes_by_damage_and_the_corpse_to_whoever_did_most(bench):
    alda, berit = fighter(bench), fighter(bench, "berit")
    prey = bench.realm.spawn("prey", north_of(FIELD, 1.5))
    prey.hurt(20, Harm(alda.player))
    prey.hurt(99, Harm(berit.player))
    bench.wait(2)
    assert [probe.player.sheet.total_xp for probe in (alda, berit)] == [733, 367]
    assert [len(probe.got(combat.KillerNotice)) for probe in (alda, berit)] == [0, 1]
    (corpse,) = bench.realm.world.objects_of(Corpse)
    berit.act(Use(corpse.guid), wait=1)
    assert "right to loot" in berit.got(TransientText)[0].text
    bench.wait(120)
    berit.act(Use(corpse.guid), wait=1)
    assert berit.got(ViewContents)


def test_damage_that_has_healed_counts_for_nothing(bench):
    alda, berit = fighter(bench), fighter(bench, "berit")
    prey = bench.realm.spawn("prey", north_of(FIELD, 1.5))
    prey.hurt(29, Harm(alda.player))
    prey.change_vital(stats.HEALTH, 99)
    prey.hurt(99, Harm(berit.player))
    bench.wait(1)
    assert [probe.player.sheet.total_xp for probe in (alda, berit)] == [0, 1100]


def test_armour_takes_its_share_of_a_blow(bench):
    def worst_ordinary_wound(probe):
        probe.player.sheet.vitals[stats.HEALTH] = stats.Vital(start=5000, current=5000)
        probe.inbox.clear()
        bench.wait(240)
        return max(
            wound.damage for wound in probe.got(combat.Wounded) if wound.body_part == 1 and not wound.critical
        )

    probe = fighter(bench)
    bench.realm.spawn("killer", north_of(FIELD, 1.5))
    assert 17 <= worst_ordinary_wound(probe) <= 22
    probe.act(Wield(bench.realm.give("Alda", "armour").guid, EquipLocation.CHEST_ARMOR))
    assert 8 <= worst_ordinary_wound(probe) <= 10


def test_players_cannot_hurt_each_other(bench):
    alda, berit = fighter(bench), fighter(bench, "berit", north_of(FIELD, 1.2))
    alda.act(combat.MeleeAttack(berit.player.guid, 2, 0.5), wait=1)
    assert [probe.got(WeenieErrorWithText)[0].text for probe in (alda, berit)] == ["Berit", "Alda"]
    assert berit.player.health_fraction == 1.0


def test_the_life_stone_protects_for_a_minute(bench):
    probe = fighter(bench)
    probe.player.character.lifestone = FIELD
    die(probe)
    bench.realm.spawn("killer", north_of(FIELD, 1.5))
    bench.wait(50)
    assert 0x0502 in [each.error for each in probe.got(WeenieError)]
    assert not probe.got(combat.Wounded)
    bench.wait(15)
    assert probe.player.sheet.deaths == 2


def test_attacking_gives_the_protection_up(bench):
    probe = fighter(bench)
    die(probe)
    dummy = bench.realm.spawn("dummy", north_of(probe.player.position, 1.5))
    probe.act(combat.ChangeCombatMode(combat.MELEE_MODE), wait=1)
    assert probe.player.sheet.protection
    probe.act(combat.MeleeAttack(dummy.guid, 2, 0.5))
    assert not probe.player.sheet.protection


@pytest.mark.parametrize(
    ("experience", "left"),
    [(0, [0.99, 0.99, 0.99]), (5000, [0.95, 0.94, 0.94]), (900_000, [0.95, 0.9, 0.85])],
)
def test_vitae_has_a_floor_that_goes_by_level(bench, experience, left):
    probe = fighter(bench)
    probe.act(Talk(f"@grantxp {experience}"))
    found = []
    for _ in left:
        die(probe)
        found.append(probe.player.sheet.enchantments.vitae)
    assert found == pytest.approx(left)


def test_logging_off_in_the_middle_of_a_death_completes_it(bench):
    probe = fighter(bench)
    character = probe.player.character
    probe.act(Talk("@smite Alda"))
    probe.send(login.LogOff())
    bench.wait(8)
    assert character.position.distance_to(character.lifestone) < 0.1
    assert character.sheet.current(stats.HEALTH) == 19
    assert len(bench.realm.world.objects_of(Corpse)) == 1


def test_what_is_left_on_a_players_corpse_falls_to_the_ground(bench, monkeypatch):
    monkeypatch.setattr("practice_realm.server.rules.corpses.items_lost", lambda world, level: 1)
    probe = fighter(bench)
    bench.realm.give("Alda", "trinket"), bench.realm.give("Alda", "veiled"), bench.realm.give("Alda", "bound")
    die(probe)
    probe.send(login.LogOff())
    bench.wait(3610)
    assert [each.name for each in bench.realm.world.objects.values()] == ["Veiled Idol"]


def test_an_arrow_stops_at_a_wall_and_the_series_goes_on(bench):
    probe = archer(bench, WALL_SIDES[0])
    dummy = bench.realm.spawn("dummy", WALL_SIDES[1])
    probe.act(combat.MissileAttack(dummy.guid, 2, 0.0), wait=4)
    assert [line.text for line in probe.got(SystemChat)][:2] == [
        "Your missile attack hit the environment."
    ] * 2
    assert dummy.health_fraction == 1.0


@pytest.mark.parametrize("metres", [0.0, 0.9, 12.0, 40.0])
@pytest.mark.parametrize("height", [1, 2, 3])
def test_an_arrow_finds_its_mark_at_any_range_and_height(bench, metres, height):
    probe = archer(bench)
    dummy = bench.realm.spawn("dummy", north_of(FIELD, metres))
    probe.act(combat.MissileAttack(dummy.guid, height, 0.5), wait=4)
    assert probe.got(combat.Hit)
    assert not probe.got(SystemChat)


def test_a_charge_at_a_wall_lasts_until_it_is_cancelled(bench):
    probe = fighter(bench, at=WALL_SIDES[0])
    dummy = bench.realm.spawn("dummy", WALL_SIDES[1])
    probe.act(combat.MeleeAttack(dummy.guid, 2, 0.5), wait=20)
    assert not probe.got(combat.AttackDone | combat.Hit)
    probe.act(combat.CancelAttack(), wait=3)
    assert probe.got(combat.AttackDone | WeenieError) == [combat.AttackDone(0x36), WeenieError(0x36)]


@pytest.mark.parametrize(("height", "power"), [(0, math.nan), (2**32 - 1, math.inf), (2, -5.0)])
def test_an_attack_with_impossible_numbers_is_an_ordinary_one(bench, height, power):
    probe = fighter(bench)
    dummy = bench.realm.spawn("dummy", north_of(FIELD, 1.5))
    probe.act(combat.MeleeAttack(dummy.guid, height, power), wait=1)
    assert 0 <= probe.got(combat.Hit)[0].damage <= 7


def test_a_health_query_ends_with_the_next_one(bench):
    probe = fighter(bench)
    first, second = (bench.realm.spawn("dummy", north_of(FIELD, metres)) for metres in (3, 5))
    probe.act(QueryHealth(first.guid))
    probe.act(QueryHealth(second.guid))
    probe.inbox.clear()
    first.hurt(100), second.hurt(200)
    bench.wait(0.1)
    assert probe.got(UpdateHealth) == [UpdateHealth(second.guid, 0.5)]


def test_the_marketplace_is_the_spawn_and_nobody_has_a_house(bench):
    probe = fighter(bench)
    probe.act(RecallToHouse())
    assert probe.got(WeenieError) == [WeenieError(NO_HOUSE)]
    probe.act(RecallToMarketplace(), wait=13.9)
    assert not probe.got(PlayerTeleport)
    bench.wait(0.2)
    assert probe.player.position.distance_to(bench.realm.spawn_plan.spawn) < 0.1


def test_no_more_experience_is_taken_than_the_last_rank_needs(bench):
    probe = fighter(bench)
    probe.act(Talk("@grantxp 999999999999"))
    sheet, table = probe.player.sheet, bench.realm.world.dats.experience_table()
    assert (sheet.level, sheet.total_xp) == (len(table.levels) - 1, table.levels[-1])
    for amount, ranks in ((table.attributes[-1] + 1, 0), (table.attributes[-1], len(table.attributes) - 1)):
        probe.act(RaiseAttribute(stats.FOCUS, amount))
        assert sheet.attributes[stats.FOCUS].ranks == ranks


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("@grantxp lots", "whole number"),
        ("@grantxp -5", "whole number"),
        ("@grantxp Nobody 5", "No player called Nobody"),
        ("@setvital luck 5", "Give health, stamina or mana"),
        ("@setvital health ²", "Give health, stamina or mana"),
        ("@smite", "Select a target"),
    ],
)
def test_commands_that_are_refused(bench, command, answer):
    probe = fighter(bench)
    probe.act(Talk(command))
    assert answer in probe.got(SystemChat)[0].text


def test_commands_set_vitals_heal_and_smite(bench):
    probe = fighter(bench)
    health = []
    for command in ("@setvital health 5", "@setvital HP +3", "@setvital health -1", "@heal"):
        probe.act(Talk(command))
        health.append(probe.player.sheet.current(stats.HEALTH))
    assert health == [5, 8, 7, 25]
    bench.realm.spawn("prey", north_of(FIELD, 1.5)), bench.realm.spawn("npc", north_of(FIELD, 3))
    probe.act(Talk("@smite all"), wait=2)
    (corpse,) = bench.realm.world.objects_of(Corpse)
    assert (corpse.name, corpse.refusal(probe.player), probe.player.sheet.total_xp) == (
        "Corpse of Marsh Grub",
        None,
        0,
    )


@pytest.mark.parametrize(
    ("change", "credits"),
    [
        ({}, 46),
        ({"heritage": 9}, None),
        ({"gender": 3}, None),
        ({"training": (0, 2)}, None),
        ({"training": (0,) * 18 + (3,) * 24}, None),
    ],
)
def test_a_new_character_must_fit_the_creation_table(gameplay_dats, change, credits):
    request = login.CharacterCreate("", training=(0,) * SkillId.HEAVY_WEAPONS + (2,))
    sheet = CharacterSheet.of_request(Dats(gameplay_dats), replace(request, **change))
    assert (sheet and sheet.credits) == credits


def test_a_peaceful_creature_fights_back_and_even_near_the_spawn(island):
    probe = island.enter("alda")
    forager = island.realm.spawn("900100", north_of(probe.player.position, -6.0))
    island.wait(20)
    assert not any(isinstance(each.movement, MoveToObject) for each in probe.got(UpdateMotion))
    forager.hurt(1, Harm(probe.player))
    island.wait(10)
    assert probe.got(combat.Wounded | combat.Evaded)


def test_creatures_need_no_time_while_nobody_is_near(island):
    probe = island.enter("alda", at=north_of(layout.DRUDGE_HOMES[0], 10.0))
    island.wait(5)
    assert any(creature.target for creature in island.realm.world.objects_of(Creature))
    probe.send(login.LogOff())
    island.wait(120)
    assert island.realm.world.scheduler.deadline == math.inf


def test_creatures_come_back_and_their_deaths_leave_nothing_behind(island):
    probe = island.enter("alda", at=north_of(layout.DRUDGE_HOMES[0], 40.0))
    world, census, loot = island.realm.world, [], set()
    for _ in range(12):
        for creature in world.objects_of(Creature):
            probe.act(QueryHealth(creature.guid))
            creature.hurt(999, Harm(probe.player))
        island.wait(60)
        loot |= {tuple(item.name for item in corpse.pack.items) for corpse in world.objects_of(Corpse)}
        probe.inbox.clear()
        gc.collect()
        census.append(
            sum(isinstance(each, Creature | Corpse) and each.world is world for each in gc.get_objects())
        )
    assert len(world.objects_of(Creature)) == 8
    assert census[-1] == census[5]
    assert len(loot) > 20
