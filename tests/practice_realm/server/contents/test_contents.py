"""Whatever the content names must exist, in the content and in its world's DAT files."""

import pytest

from common.dat.library import Dats
from common.dat.models import motion_key
from common.dat.spells import SpellFlag
from common.messages.flags import ItemType, PropertyDataId, PropertyFloat, PropertyInt
from common.motion_commands import DEAD, NON_COMBAT
from common.world.static_world import StaticWorld
from practice_realm.content.spells import Bolt
from practice_realm.content.weenies import COIN_CLASS, CORPSE_CLASS, GiveReward, WeenieTemplate, WeenieType
from practice_realm.island import layout
from practice_realm.island.ids import SetupId
from practice_realm.server.contents import creatures, fixtures, gear, goods
from practice_realm.server.contents.elsewhere import BARE_CONTENT, TEST_WORLD_CONTENT
from practice_realm.server.contents.island import ISLAND_CONTENT
from practice_realm.server.world.spawn_plan import spawn_plan_for
from tests.practice_realm.server.probe import reference_dats

WEENIES = ISLAND_CONTENT.weenies
KIT = {each.weenie_class for each in ISLAND_CONTENT.starting_kit}


@pytest.fixture(scope="module")
def dats(island_dats):
    return Dats(island_dats)


def classes_named_by(content):
    named = {each.weenie_class for each in (*content.starting_kit, *content.placed)}
    named |= {effect.weenie_class for effect in content.spells.values() if isinstance(effect, Bolt)}
    for template in content.weenies.values():
        rewards = [
            step
            for steps in template.reactions.given.values()
            for step in steps
            if isinstance(step, GiveReward)
        ]
        named |= {each.weenie_class for each in (*template.contents, *template.wielded, *rewards)}
        named |= {*template.wares, *template.reactions.given}
    return named


@pytest.mark.parametrize("content", [ISLAND_CONTENT, TEST_WORLD_CONTENT, BARE_CONTENT])
def test_every_class_that_is_named_exists(content):
    assert classes_named_by(content) | {COIN_CLASS, CORPSE_CLASS} <= content.weenies.keys()
    assert "Practice Sword" in [content.weenies[each.weenie_class].name for each in content.starting_kit]


def test_every_template_is_listed_under_a_class_and_a_name_of_its_own():
    written = [each for module in (gear, goods, creatures, fixtures) for each in vars(module).values()]
    assert all(WEENIES[each.weenie_class] is each for each in written if isinstance(each, WeenieTemplate))
    assert len({template.class_name for template in WEENIES.values()}) == len(WEENIES)


def test_everything_can_be_met_with():
    made_by_the_rules = {
        CORPSE_CLASS,
        creatures.HUMAN.weenie_class,
        *(bag.weenie_class for bag in goods.SALVAGE),
    }
    assert WEENIES.keys() - classes_named_by(ISLAND_CONTENT) == made_by_the_rules


def test_every_model_icon_and_table_exists_and_every_model_is_used(dats):
    readers = {
        PropertyDataId.SETUP: dats.setup,
        PropertyDataId.ICON: dats.texture,
        PropertyDataId.MOTION_TABLE: dats.motion_table,
        PropertyDataId.COMBAT_TABLE: dats.combat_table,
    }
    for template in WEENIES.values():
        assert {PropertyDataId.SETUP, PropertyDataId.ICON} <= template.data_ids.keys()
        assert all(readers[key](id) for key, id in template.data_ids.items() if key in readers), template.name
    unused = set(SetupId) - {template.data_ids[PropertyDataId.SETUP] for template in WEENIES.values()}
    assert unused == {
        SetupId.VILLAGER,
        SetupId.DOOR,
        SetupId.PORTAL,
        SetupId.LIFESTONE,
    }  # the spawn plan's own


def test_every_creature_can_lie_dead(dats):
    for template in creatures.CREATURES:
        assert (
            motion_key(NON_COMBAT, DEAD)
            in dats.motion_table(template.data_ids[PropertyDataId.MOTION_TABLE]).cycles
        )


def test_the_test_world_has_every_model_that_its_content_names_and_room_for_every_object():
    dats = reference_dats()
    for template in TEST_WORLD_CONTENT.weenies.values():
        assert dats.setup(template.data_ids[PropertyDataId.SETUP])
        assert template.weenie_type not in (WeenieType.CASTER, WeenieType.SPELL_COMPONENT)
    assert len(spawn_plan_for(StaticWorld(dats)).content.placed) == len(TEST_WORLD_CONTENT.placed)


def test_every_spell_can_be_cast_from_the_kit_and_restocked_from_the_grocer(dats):
    spells, class_of = dats.spell_table().spells, dats.component_map().class_ids
    assert spells.keys() == ISLAND_CONTENT.spells.keys() == {*ISLAND_CONTENT.starting_spells, 666}
    for id in ISLAND_CONTENT.starting_spells:
        assert {class_of[component] for component in spells[id].formula} <= KIT & set(creatures.GROCER.wares)
    for component, weenie_class in class_of.items():
        assert WEENIES[weenie_class].data_ids[PropertyDataId.SPELL_COMPONENT] == component


def test_jewels_carry_helpful_spells(dats):
    carried = [dats.spell_table().spells[id] for template in WEENIES.values() for id in template.spell_book]
    assert [(spell.name, spell.flags) for spell in carried] == [
        ("Strength Other I", SpellFlag.BENEFICIAL),
        ("Focus Other II", SpellFlag.BENEFICIAL),
    ]


def test_the_kit_is_small_and_burdens_not_even_the_weakest_character():
    kit = ISLAND_CONTENT.starting_kit
    assert len(kit) <= 20
    assert sum(WEENIES[each.weenie_class].ints[PropertyInt.BURDEN] * each.count for each in kit) <= 150 * 10


def test_the_grocer_buys_all_loot_and_pays_less_than_it_asks():
    grocer = creatures.GROCER
    assert grocer.floats[PropertyFloat.BUY_PRICE] < grocer.floats[PropertyFloat.SELL_PRICE]
    for monster in (creatures.FORAGER, creatures.DRUDGE, creatures.BULLY):
        for ints in (WEENIES[supply.weenie_class].ints for supply in monster.contents):
            assert ints[PropertyInt.ITEM_TYPE] & (
                grocer.ints[PropertyInt.MERCHANDISE_ITEM_TYPES] | ItemType.MONEY
            )
            assert ints[PropertyInt.VALUE] > 0


def test_everything_that_can_be_salvaged_has_a_bag():
    materials = {
        each.ints[PropertyInt.MATERIAL_TYPE]
        for each in WEENIES.values()
        if PropertyInt.ITEM_WORKMANSHIP in each.ints
    }
    assert materials == {bag.ints[PropertyInt.MATERIAL_TYPE] for bag in goods.SALVAGE}


def test_from_the_spawn_the_greeter_is_the_nearest_object_and_a_plain_drudge_the_nearest_monster(dats):
    placed = spawn_plan_for(StaticWorld(dats)).content.placed
    assert len(placed) == len(ISLAND_CONTENT.placed)
    by_distance = sorted(placed, key=lambda each: layout.SPAWN.distance_to(each.position))
    assert layout.SPAWN.distance_to(by_distance[0].position) > layout.SPAWN.distance_to(layout.GREETER) + 10
    names = [WEENIES[each.weenie_class].name for each in by_distance]
    assert next(name for name in names if name.startswith("Drudge")) == "Drudge"
