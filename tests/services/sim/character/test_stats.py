import pytest

from common.dat.tables import SKILL_TABLE_ID, SkillDefinition, SkillFormula, SkillTable
from common.messages import stats
from common.messages.codec import decode_server
from common.messages.flags import SkillId
from services.sim.character.stats import CharacterStats
from tests.common.dat.making import make_dats, reference
from tests.reference import vectors

CASES = {case["name"]: case for case in vectors("player_description")}


def sheet_of(name, dats=None):
    return CharacterStats(
        decode_server(bytes.fromhex(CASES[name]["hex"])).event, dats or reference(), now=0.0
    )


@pytest.mark.parametrize("name", CASES)
def test_the_figures_are_those_that_ace_derived(name):
    sheet = sheet_of(name)
    assert CASES[name]["derived"] == {
        "strength": sheet.attribute(stats.STRENGTH),
        "quickness": sheet.attribute(stats.QUICKNESS),
        "coordination": sheet.attribute(stats.COORDINATION),
        "run_skill": sheet.skill(SkillId.RUN),
        "jump_skill": sheet.skill(SkillId.JUMP),
        "run_rate": pytest.approx(sheet.abilities().run_rate, abs=1e-6),
    }


def run_buff(spell, power, value):
    return stats.AddEnchantment(
        stats.Enchantment(
            spell, category=77, power=power, duration=60, type=0x9010, key=SkillId.RUN, value=value
        )
    )


def test_only_the_strongest_buff_of_a_category_counts_and_the_weaker_returns_when_it_ends():
    sheet = sheet_of("plain")
    skills = []
    for change in (
        run_buff(1, 50, 10),
        run_buff(2, 300, 40),
        stats.RemoveEnchantment(2, 1),
        stats.PurgeEnchantments(),
    ):
        sheet.apply(change, now=1.0)
        skills.append(sheet.skill(SkillId.RUN))
    assert skills == [371, 401, 371, 361]


def test_burden_and_stamina_slow_the_run():
    sheet = sheet_of("plain")
    sheet.apply(stats.UpdateInt(0, 5, 149 * 225), now=0)
    assert sheet.abilities().run_rate == pytest.approx(1 + 0.5 * 2.75 * 361 / 561)
    sheet.apply(stats.UpdateCurrentVital(0, stats.STAMINA + 1, 0), now=0)
    assert (sheet.abilities().run_rate, sheet.vital(stats.STAMINA).current) == (1.0, 0)


def test_the_worlds_skill_table_gives_the_attribute_part(tmp_path):
    by_strength = SkillDefinition(
        "", "Run", 0, 0, 0, 0, 0, 0, SkillFormula(0, 1, 0, 1, stats.STRENGTH, 0), 0, 0, 0
    )
    dats = make_dats(tmp_path, {SKILL_TABLE_ID: SkillTable(SKILL_TABLE_ID, {SkillId.RUN: by_strength})})
    assert sheet_of("plain", dats).skill(SkillId.RUN) == 361 - 184 + 149
