from dataclasses import replace

import pytest

from common.messages.appraisal import ENCHANTED_WITH, AppraisalInfo, ArmorProfile, WeaponProfile
from common.messages.objects import Weenie
from drudge.loot import keys
from drudge.loot.candidate import Candidate, Dye, Looter, NotAppraised, TooSlow
from drudge.loot.rules import first_match
from tests.drudge.loot.profiles import rule, rules_of

INTEGER, REAL, TEXT = 218103808, 167772160, 184549376
LOOTER = Looter(level=50, free_main_slots=12, base_skills={34: 200}, buffed_skills={34: 240})
SPELLS = {
    2586: "Major Blood Thirst",
    2600: "Minor Defender",
    3199: "Minor Hermetic Link",
    9: "Impenetrability",
}


def item(weenie, **appraised):
    return Candidate(weenie, LOOTER, 3, (), AppraisalInfo(1, True, **appraised), SPELLS)


SWORD = item(
    Weenie("Long Sword", 351, 0x06001B26, 0x1, value=900, ui_effects=1, workmanship=7.0, material_type=61),
    ints={171: 6, 370: 1, 379: 2, 377: 50},
    floats={29: 1.1, 144: 0.2},
    strings={16: "Iron Long Sword of Strength"},
    spells=(2586, 2600, 3199, 9 | ENCHANTED_WITH),
    weapon=WeaponProfile(skill=44, damage=36, variance=0.5, attack_factor=1.1),
)
BOW = item(Weenie("Bow", item_type=0x100), ints={204: 5}, weapon=WeaponProfile(damage_factor=2.5))
COAT = replace(
    item(
        Weenie("Coat", item_type=0x2, plural_name="Coats", wielder=0x80000001, wielded_location=0x200),
        ints={28: 200},
        spells=(2604,),
        armor=ArmorProfile(cold=0.5, acid=1.25),
    ),
    dyes=(Dye(0x04000123, (200, 0, 10)), Dye(0x04000456, (0, 0, 200)), Dye(0x04000789, None)),
)

# An item, a requirement that it just meets, one that it just fails, and whether that takes an appraisal.
CASES = [
    (SWORD, (0, "Major"), (0, "major"), True),
    (SWORD, (0, ""), (0, "Impenetrability"), True),
    (SWORD, (1, "^((?!Crown).)*$", 1), (1, "^Sword", 1), False),
    (SWORD, (1, r"(?<metal>\p{Lu}ron) Long", 16), (1, ".", 15), True),
    (COAT, (1, "Coats", TEXT), (1, "Coats", 1), False),
    (SWORD, (2, 900, 19), (2, 899, 19), False),
    (SWORD, (2, 0, 28), (2, -1, 28), True),
    (SWORD, (3, 36, INTEGER + 34), (3, 37, INTEGER + 34), True),
    (SWORD, (4, 7, REAL + 9), (4, 6.99, REAL + 9), False),
    (SWORD, (5, 1.10000001, 29), (5, 1.1001, 29), True),
    (COAT, (5, 1.25, REAL + 3), (5, 0.6, REAL + 6), True),
    (SWORD, (7, 1), (7, 9), False),
    (SWORD, (8, 3), (8, 4), True),
    (SWORD, (9, "Minor", " ", 2), (9, "Minor", "Link", 2), True),
    (SWORD, (10, 18), (10, 18.1), True),
    (SWORD, (11, 0x101, INTEGER + 26), (11, 0x100, INTEGER + 26), False),
    (SWORD, (11, -(1 << 31), INTEGER + 24), (11, 1, INTEGER + 25), False),
    (SWORD, (12, 0x1B26, INTEGER + 1), (12, 0x06001B26, INTEGER + 1), False),
    (SWORD, (12, 3, INTEGER + 9), (12, -1, INTEGER + 9), False),
    (COAT, (12, -1, INTEGER + 9), (12, 0x80000001, INTEGER + 2), False),
    (SWORD, (12, 3, INTEGER + 30), (12, 0, INTEGER + 40), True),
    (SWORD, (13, 45, INTEGER + 32), (13, 44, INTEGER + 32), True),
    (COAT, (14, 0, 10, 210, 5, 0.05), (14, 0, 10, 220, 5, 0.05), False),
    (COAT, (14, 200, 0, 20, 5, 0.1), (14, 200, 10, 0, 10, 0.1), False),  # hues do not wrap
    (COAT, (15, 0, 0, 200, 1, 0, "Celdon (Veins)"), (15, 0, 0, 200, 1, 0, "Celdon (Base)"), False),
    (COAT, (16, 0, 0, 200, 1, 0, 1), (16, 0, 0, 200, 360, 2, 2), False),
    (COAT, (17, 1, 0x456), (17, 3, 0x456), False),
    (COAT, (1000, 240, 34), (1000, 241, 34), False),
    (COAT, (1001, 12), (1001, 13), False),
    (COAT, (1002, 50), (1002, 51), False),
    (COAT, (1003, 50), (1003, 49), False),
    (COAT, (1004, 34, 200, 200), (1004, 34, 201, 300), False),
    (SWORD, (2000, 30), (2000, 30.1), True),
    (BOW, (2001, 55), (2001, 55.1), True),
    (COAT, (2003, 220, 28), (2003, 221, 28), True),
    (SWORD, (2005, 1.13, 29), (2005, 1.131, 29), True),
    (SWORD, (2005, 0.22, 144), (2005, 0.221, 144), True),
    (SWORD, (2006, 63.02), (2006, 63.03), True),  # three granite tinkers: 64 × (1.1 − 0.45 × 0.256)
    (SWORD, (2007, 3), (2007, 4), True),
    (SWORD, (2008, 58.8, 1.135, 1.105), (2008, 58.9, 1.135, 1.105), True),  # one left: 64 × 0.92
    (SWORD, (2008, 0, 1.155, 0), (2008, 0, 1.165, 0), True),
    (SWORD, (9999, "false"), (9999, "true"), False),
]


def matches(candidate, *requirements):
    return first_match(rules_of(rule("", 1, *requirements)), candidate) is not None


def needs_appraisal(candidate, *rules):
    try:
        first_match(rules_of(*rules), replace(candidate, appraisal=None))
    except NotAppraised:
        return True
    return False


@pytest.mark.parametrize(
    ("candidate", "met", "failed", "appraised"), CASES, ids=[str(case[1]) for case in CASES]
)
def test_a_requirement_holds_up_to_its_edge(candidate, met, failed, appraised):
    assert matches(candidate, met)
    assert not matches(candidate, failed)
    assert needs_appraisal(candidate, rule("", 1, met)) == appraised


@pytest.mark.parametrize(
    "requirement",
    [
        (0, ""),
        (6, 0),
        (8, 1),
        (9, "", "", 1),
        (10, 0),
        (2000, 0),
        (2001, -99),
        (2006, 0),
        (2008, 0, 0, 0),
        (77, ""),
    ],
)
def test_other_kinds_of_item_fail_unappraised(requirement):
    assert not matches(replace(COAT, appraisal=None), requirement)


def test_the_first_rule_that_matches_decides():
    rules = rules_of(rule("bows", 1, (7, 9)), rule("dear", 3, (7, 1), (3, 500, 19)), rule("the rest", 0))
    assert [first_match(rules, each).name for each in (BOW, SWORD, COAT)] == ["bows", "dear", "the rest"]
    assert first_match(rules[:2], COAT) is None


def test_an_item_is_appraised_only_for_a_rule_that_is_still_open():
    heavy = 3, 30, INTEGER + 34
    assert needs_appraisal(SWORD, rule("", 3, heavy, (7, 1)), rule("", 1))
    assert not needs_appraisal(SWORD, rule("", 3, heavy, (7, 2)), rule("", 3, heavy, (9999, "true")))
    assert not needs_appraisal(SWORD, rule("", 1, (7, 1)), rule("", 3, heavy))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, 0),
        ({"item_type": 0x4 | 0x2}, 2),
        ({"item_type": 0x80, "description_flags": 0x10000}, 29),
        ({"item_type": 0x80, "description_flags": 0x800001}, 38),
        ({"item_type": 0x200, "description_flags": 0x2001}, 27),
        ({"item_type": 0x10, "description_flags": 0x10}, 5),
        ({"item_type": 0x10}, 37),
        ({"item_type": 0x10, "description_flags": 0x200}, 25),
        ({"item_type": 0x2000, "spell": 6}, 42),
        ({"item_type": 0x2000, "description_flags": 0x102}, 34),
        ({"item_type": 0x2000, "description_flags": 0x104}, 35),
        ({"item_type": 0x2000, "description_flags": 0x100}, 33),
        ({"item_type": 0x40000000}, 39),
    ],
)
def test_the_object_class_is_decals(fields, expected):
    assert keys.object_class(item(Weenie("", **fields))) == expected


def test_a_pattern_that_would_never_end_is_given_up_with_one_warning(caplog):
    rules = rules_of(rule("trap", 3, (1, r"^(a|a|(a))*\2!", 1)), rule("the rest", 1))
    for _ in range(2):
        assert first_match(rules, item(Weenie("a" * 60 + "b!"))).name == "the rest"
    assert caplog.text.count("takes too long") == 1


def test_an_item_has_only_so_much_time():
    with pytest.raises(TooSlow):
        matches(replace(SWORD, deadline=0.0), (1, "Sword", 1))
