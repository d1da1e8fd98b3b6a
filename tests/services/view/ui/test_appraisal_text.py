from common.binary import Writer
from common.bus.topics import AppraisalReport
from common.messages.appraisal import ENCHANTED_WITH, AppraisalInfo, ArmorProfile, WeaponProfile
from common.messages.flags import PropertyInt, PropertyString
from services.view.ui.appraisal_text import describe


def described(**parts):
    AppraisalInfo(1, True, **parts).write(writer := Writer())
    return describe(AppraisalReport(bytes(writer), {5: "Whet", 6: "Temper"}), {45: "Light Weapons"})


def test_a_weapon():
    wield = {
        PropertyInt.WIELD_REQUIREMENTS: 2,
        PropertyInt.WIELD_SKILL_TYPE: 45,
        PropertyInt.WIELD_DIFFICULTY: 250,
    }
    text = described(
        weapon=WeaponProfile(3, 30, 45, 20, 0.25, attack_factor=1.08),
        ints=wield,
        strings={PropertyString.LONG_DESC: "Sharp.\n{value}\x1b"},
        spells=(5, 6 | ENCHANTED_WITH, 7),
    )
    assert dict(text.rows) == {
        "Damage": "15 to 20 slash/pierce",
        "Skill": "Light Weapons",
        "Attack bonus": "+8%",
        "Speed": "30",
        "To wield": "Light Weapons 250",
    }
    assert text.paragraphs == ["Spells: Whet, Spell 7", "Enchanted with: Temper", r"Sharp. {value}\x1b"]


def test_armour_lists_only_the_kinds_of_damage_against_which_it_differs():
    text = described(ints={PropertyInt.ARMOR_LEVEL: 100}, armor=ArmorProfile(fire=0.5, acid=float("nan")))
    assert [(name.strip(), value) for name, value in text.rows][:2] == [
        ("Armour level", "100"),
        ("against fire", "50"),
    ]
    assert len(text.rows) == 3
