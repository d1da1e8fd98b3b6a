import pytest

from common.binary import Reader
from common.dat import spells
from common.rules import casting
from tests.common.dat.test_tables import stored
from tests.reference import GAMEPLAY, vectors

SPELLS = spells.read_spell_table(Reader(stored(spells.SPELL_TABLE_ID))).spells
COMPONENTS = spells.read_component_table(Reader(stored(spells.COMPONENT_TABLE_ID)))


def cases(prefix):
    found = [case["fields"] for case in vectors("formulas", GAMEPLAY) if case["name"].startswith(prefix)]
    assert found
    return found


def with_formula(*ids, **changes):
    spell = SPELLS[7001]
    key = spells.formula_key(spell.name, spell.description)
    return spell._replace(scrambled_formula=tuple(id + key for id in ids), **changes)


@pytest.mark.parametrize("case", cases("name_hash"))
def test_hashes_are_aces(case):
    assert spells.text_hash(case["text"]) == case["hash"]


@pytest.mark.parametrize("case", cases("personal_formula"))
def test_personal_formulas_are_aces(case):
    assert list(casting.personal_formula(SPELLS[case["spell"]], case["account"])) == case["components"]


@pytest.mark.parametrize("case", cases("spell_words"))
def test_words_are_aces(case):
    assert casting.spell_words(SPELLS[case["spell"]], COMPONENTS) == case["words"]


@pytest.mark.parametrize("version", range(5))
def test_a_formula_of_any_length_keeps_it(version):
    for length in range(9):
        spell = with_formula(*range(1, length + 1), formula_version=version)
        assert len(casting.personal_formula(spell, "someone")) == length


def test_foci_leave_the_scarabs_and_chorizite_and_add_prismatic_tapers():
    assert casting.foci_formula(with_formula(1, 7, 25, 37, 49)) == (1, 188)
    assert casting.foci_formula(with_formula(110, 110, 111, 7, 49)) == (110, 110, 111, 188, 188, 188)
    assert casting.foci_formula(with_formula()) == ()


def test_range_and_chance():
    spell = SPELLS[7001]._replace(base_range=5.0, range_per_skill=0.5, power=100)
    assert [casting.cast_range(spell, ranks) for ranks in (0, 20, 200)] == [5, 15, 75]
    chances = [casting.cast_chance(spell, skill) for skill in (49, 50, 100, 10**6)]
    assert chances == [0, pytest.approx(0.0293, abs=1e-4), 0.5, 1]
