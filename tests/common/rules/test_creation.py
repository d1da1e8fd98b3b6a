import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from common.dat.creation import SkillCost, Template
from common.dat.library import Dats
from common.errors import DrudgeError
from common.messages.flags import SkillId, Training
from common.rules.creation import PLAIN_CHARACTER, describe_choices, design_character
from drudge.cli.accounts import character
from tests.common.dat.making import reference

MAGE = Template("War Mage", 0, 0, 10, 20, 30, 70, 100, 100, (SkillId.LIFE_MAGIC,), (SkillId.WAR_MAGIC,))


@pytest.fixture
def dats(gameplay_dats):
    """The recorded world, with a second heritage that has a template, a town and a skill of its own."""
    dats = Dats(gameplay_dats)
    heritages = dats.creation_table().heritages
    heritages[2] = heritages[2]._replace(
        templates=(*heritages[2].templates, MAGE),
        start_areas=(3, 1),
        skill_costs=(SkillCost(SkillId.HEALING, 0, 2), SkillCost(SkillId.LOYALTY, 2, 2)),
    )
    return dats


def test_with_no_choices_it_is_the_plain_character(dats):
    assert design_character(dats) == PLAIN_CHARACTER
    assert design_character(dats, sex="female") == replace(PLAIN_CHARACTER, gender=2)


def test_a_template_sets_the_attributes_and_skills(dats):
    made = design_character(dats, " MAINLANDER", "2", "war_mage")
    assert (made.heritage, made.gender, made.template, made.start_area) == (2, 2, 1, 3)
    assert (made.strength, made.endurance, made.coordination, made.quickness) == (10, 20, 30, 70)
    changed = {id: new for id, new in enumerate(made.training) if new != PLAIN_CHARACTER.training[id]}
    assert changed == {
        SkillId.WAR_MAGIC: Training.SPECIALISED,
        SkillId.LIFE_MAGIC: Training.TRAINED,
        SkillId.HEALING: Training.TRAINED,
        SkillId.LOYALTY: Training.UNTRAINED,
    }


def test_a_heritage_with_too_few_credits_for_a_runner_gets_its_first_template(dats):
    heritages = dats.creation_table().heritages
    heritages[1] = heritages[1]._replace(attribute_credits=60)
    assert design_character(dats).quickness == 10


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"heritage": "elf"}, "no heritage 'elf'. Choose from: Islander, Mainlander."),
        ({"sex": "3"}, "no sex '3'. Choose from: Male, Female."),
        ({"template": "War Mage"}, "no template 'War Mage'. Choose from: Custom."),
    ],
)
def test_a_wrong_choice_lists_the_right_ones(dats, choice, words):
    with pytest.raises(DrudgeError, match=words):
        design_character(dats, **choice)


def test_a_world_without_the_table_says_so():
    with pytest.raises(DrudgeError, match="no table of heritages"):
        design_character(reference(), sex="female")


def test_the_choices_say_what_each_template_gives(dats):
    assert list(describe_choices(dats))[-4:] == [
        "  Template: War Mage",
        "    strength 10, endurance 20, coordination 30, quickness 70, focus 100, self 100",
        "    specialized in War Magic",
        "    trained in Life Magic",
    ]


def test_the_command_lists_the_choices_with_no_server(home, gameplay_dats):
    listed = CliRunner().invoke(character, ["create", "--list", "--dats", str(gameplay_dats)]).output
    assert listed.startswith("Heritage: Islander, Mainlander\n  Sex: Male, Female\n  Template: Custom\n")
    assert "leaves 270 attribute credits unspent" in listed
