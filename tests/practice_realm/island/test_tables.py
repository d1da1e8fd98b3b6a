"""The gameplay tables: that they are written as ACE reads them, and agree with each other."""

from itertools import pairwise

import pytest

from common.binary import Reader
from common.dat import kinds
from common.dat.library import Dats
from common.dat.spells import ComponentKind, SpellKind
from common.messages.flags import SkillId
from common.rules.casting import personal_formula, spell_words
from practice_realm.island.dat_writer.records import encode
from practice_realm.island.tables.spells import SPELLS
from tests.gameplay import expected_tables

RETIRED_SKILLS = {1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 17, 25, 26, 42, 53}
TABLES = [record["id"] for record in expected_tables()["portal"] if record["id"] >> 24 in (0x0E, 0x27, 0x30)]


@pytest.mark.parametrize("id", TABLES, ids=hex)
def test_a_table_that_ace_read_is_written_back_at_its_size_and_reads_the_same(gameplay_dats, id):
    """The bytes differ only in the hash tables' bucket counts, which no reader keeps."""
    data, read = Dats(gameplay_dats).files["portal"].read(id), kinds.portal_kind(id).read
    written = encode(read(Reader(data)))
    assert (len(written), read(Reader(written))) == (len(data), read(Reader(data)))
    assert sum(a != b for a, b in zip(written, data, strict=True)) <= 8


def test_every_skill_that_is_not_retired_is_in_the_table(dats):
    assert dats.skill_table().skills.keys() == set(SkillId) - RETIRED_SKILLS


def test_each_rank_and_level_costs_more_than_the_last(dats):
    table = dats.experience_table()
    for totals in (
        table.attributes,
        table.vitals,
        table.trained_skills,
        table.specialized_skills,
        table.levels[1:],
    ):
        steps = [b - a for a, b in pairwise(totals)]
        assert totals[0] == 0
        assert all(0 < a < b for a, b in pairwise(steps))
    assert table.trained_skills[5] == 526  # what ACE gives a skill that is trained at creation


def test_every_template_fits_its_heritages_credits(dats):
    skills = dats.skill_table().skills
    for heritage in dats.creation_table().heritages.values():
        assert [template.name for template in heritage.templates] == [
            "Apprentice",
            "Soldier",
            "Archer",
            "Mage",
        ]
        for template in heritage.templates:
            assert sum(template[3:9]) == heritage.attribute_credits
            assert 10 <= min(template[3:9]) <= max(template[3:9]) <= 100
            assert not set(template.trained) & set(template.specialized)
            cost = sum(skills[id].trained_cost for id in template.trained)
            assert (
                cost + sum(skills[id].specialized_cost for id in template.specialized)
                <= heritage.skill_credits
            )


def test_every_spell_has_one_component_of_each_kind_and_the_same_ones_for_everybody(dats):
    spells, components = dats.spell_table().spells, dats.component_table()
    assert len(spells) == len({spell.name for spell in spells.values()}) == len(SPELLS)
    for spell in spells.values():
        assert [components.components[id].kind for id in spell.formula] == list(ComponentKind)[:5]
        assert personal_formula(spell, "alda") == spell.formula
        assert spell_words(spell, components) == "Orrun Talvessa"
        assert bool(spell.duration) == (spell.kind == SpellKind.ENCHANTMENT)


def test_the_second_level_of_a_spell_surpasses_the_first(dats):
    by_name = {spell.name: spell for spell in dats.spell_table().spells.values()}
    pairs = [(by_name[name[:-1]], spell) for name, spell in by_name.items() if name.endswith(" II")]
    assert len(pairs) == 21
    for first, second in pairs:
        assert (first.category, first.flags) == (second.category, second.flags)
        assert first.power < second.power


def test_the_recalls_that_routes_name_are_there(dats):
    recalls = {id for id, spell in dats.spell_table().spells.items() if spell.kind == SpellKind.PORTAL_RECALL}
    assert recalls == {48, 1635, 1636, 2645, 2647}
