"""The rules that no recording shows. The recordings are compared in tests/scripts/test_character_state.py."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.dat.library import Dats
from common.messages.flags import EnchantmentType as Type
from common.messages.flags import PropertyInt, SkillId, Training
from common.messages.stats import ATTRIBUTES, HEALTH, STRENGTH, VITALS, Attribute, Enchantment, Skill, Vital
from common.rules.enchantments import VITAE_SPELL, EnchantmentRegistry, remaining
from common.rules.experience import cost_of_rank, rank_at
from common.rules.stats import Stats

ADDS, MULTIPLIES = Type.SINGLE_STAT | Type.ADDITIVE, Type.SINGLE_STAT | Type.MULTIPLICATIVE
SKILLS = (SkillId.HEAVY_WEAPONS, SkillId.MISSILE_WEAPONS, SkillId.ITEM_ENCHANTMENT, SkillId.SHIELD)


@pytest.fixture(scope="module")
def dats(gameplay_dats):
    return Dats(gameplay_dats)


def stats_with(dats, *enchantments, ints=()):
    trainings = (Training.SPECIALISED, Training.TRAINED, Training.TRAINED, Training.UNTRAINED)
    skills = {id: Skill(ranks=20, training=training) for id, training in zip(SKILLS, trainings, strict=True)}
    attributes = dict.fromkeys(ATTRIBUTES, Attribute(start=60))
    stats = Stats(dats, attributes, dict.fromkeys(VITALS, Vital()), skills, dict(ints))
    for enchantment in enchantments:
        stats.enchantments.add(enchantment, now=0.0)
    return stats


def gains(dats, *enchantments, ints=()):
    plain, changed = stats_with(dats), stats_with(dats, *enchantments, ints=ints)
    return [changed.skill(id) - plain.skill(id) for id in SKILLS]


@pytest.mark.parametrize(
    ("augmentation", "expected"),
    [
        (PropertyInt.AUGMENTATION_SKILLED_MELEE, [10, 0, 0, 0]),
        (PropertyInt.AUGMENTATION_SKILLED_MISSILE, [0, 10, 0, 0]),
        (PropertyInt.AUGMENTATION_SKILLED_MAGIC, [0, 0, 10, 0]),
        (PropertyInt.ALL_SKILLS_BONUS, [1, 1, 1, 1]),
        (PropertyInt.SPECIALISED_SKILLS_BONUS, [2, 0, 0, 0]),
        (PropertyInt.ENLIGHTENMENT, [1, 1, 1, 0]),
    ],
)
def test_augmentations(dats, augmentation, expected):
    assert gains(dats, ints={augmentation: 1}) == expected


def test_spells_on_whole_groups_of_skills(dats):
    def debuff(flags):
        return Enchantment(1, type=Type.SKILL | Type.ADDITIVE | flags, value=-10.6)

    assert gains(dats, debuff(Type.ATTACK_SKILLS)) == [-11, -11, 0, 0]
    assert gains(dats, debuff(Type.DEFENSE_SKILLS)) == [0, 0, 0, -11]
    assert gains(dats, debuff(Type.MULTIPLE_STAT)) == [-10] * 4


def test_vitae_scales_gear_health_but_not_a_buff(dats):
    vitae = Enchantment(VITAE_SPELL, type=0xA06012, value=0.95)
    buff = Enchantment(1, category=1, type=Type.VITAL | ADDS, key=HEALTH, value=100)
    stats = stats_with(dats, vitae, buff, ints={PropertyInt.GEAR_MAX_HEALTH: 20})
    assert (stats.base_vital(HEALTH), stats.max_vital(HEALTH)) == (50, 148)  # 147 in 64-bit floats


@pytest.mark.parametrize(
    ("spells", "winner"),
    [((1, 2), 2), ((4395, 2), 4395), ((7003, 2), 7003), ((7016, 7003), 7016), ((7002, 7001), 7001)],
)
def test_ties_go_to_the_strongest_aura_then_the_highest_set_spell_then_the_latest(dats, spells, winner):
    tied = [
        Enchantment(spell, start=start, type=Type.ATTRIBUTE | ADDS, key=STRENGTH, value=spell)
        for start, spell in zip((-5, 0), spells, strict=True)
    ]
    assert stats_with(dats, *tied).attribute(STRENGTH) == 60 + winner


@given(st.lists(st.floats(), max_size=12), st.sampled_from([ADDS, MULTIPLIES]))
def test_no_value_from_a_server_breaks_the_arithmetic(dats, values, how):
    kinds = Type.ATTRIBUTE | Type.VITAL | Type.SKILL | Type.MULTIPLE_STAT | how
    spells = [Enchantment(VITAE_SPELL + n, category=n, type=kinds, value=v) for n, v in enumerate(values)]
    stats = stats_with(dats, *spells)
    assert stats.attribute(STRENGTH) >= 10 and stats.max_vital(HEALTH) >= 5
    assert stats.skill(SkillId.HEAVY_WEAPONS) >= 0


@pytest.mark.parametrize(("keep_beneficial", "extra"), [(False, []), (True, [3])])
def test_what_death_spares(keep_beneficial, extra):
    registry = EnchantmentRegistry()
    for enchantment in (
        Enchantment(1, layer=1),  # of a worn item
        Enchantment(1, layer=2, duration=60),
        Enchantment(2, duration=60),
        Enchantment(0x8003, duration=60),
        Enchantment(3, duration=60, type=Type.BENEFICIAL),
    ):
        registry.add(enchantment, now=100.0)
    registry.purge(keep_beneficial)
    assert [entry.spell for entry in registry] == [1, 1, 0x8003, *extra]
    assert [remaining(entry, 110.0) for entry in registry][:2] == [math.inf, 50]
    assert registry.described(110.0).cooldown == (Enchantment(0x8003, start=-10, duration=60),)
    assert registry.cooldown(3) and not registry.cooldown(4)


def test_the_price_of_a_rank():
    costs = (0, 100, 250)
    assert [rank_at(costs, spent) for spent in (0, 99, 100, 999)] == [0, 0, 1, 2]
    assert [cost_of_rank(costs, rank, 30) for rank in (1, 2, 3)] == [70, 220, None]
    assert [cost_of_rank(costs, 1, spent) for spent in (120, 250)] == [1, None]
