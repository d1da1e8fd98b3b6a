import json
from collections import Counter

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import DrudgeError
from drudge.cli.files import loot
from drudge.loot.requirements import BY_TYPE
from drudge.loot.utl import MAX_BYTES, parse_utl, read_utl
from tests.drudge.loot.profiles import SALVAGE_BLOCK, rule, utl
from tests.reference import PUBLIC, needs_public

SAMPLE = utl(
    rule("Tapers", 10, (1, "Prismatic Taper", 1), (7, 12), limit=500),
    rule("  Épées", 3, (9, "Épic ", "", 2), (5, "0.25", 167772171), (9999, "true")),
    rule("", 1, (4242, "a line", "", "7"), (15, 1, 2, 3, 10, "0.1", "Celdon (Base)")),
    rule("The rest", 0),
)
PRINTED = {
    "version": 1,
    "rules": [
        {
            "name": "Tapers",
            "action": 10,
            "limit": 500,
            "requirements": [
                {"type": 1, "pattern": "Prismatic Taper", "key": 1},
                {"type": 7, "object_class": 12},
            ],
        },
        {
            "name": "  Épées",
            "action": 3,
            "requirements": [
                {"type": 9, "pattern": "Épic ", "excluded": "", "number": 2},
                {"type": 5, "number": 0.25, "key": 167772171},
                {"type": 9999, "off": True},
            ],
        },
        {
            "name": "",
            "action": 1,
            "requirements": [
                {"type": 4242, "lines": ["a line", "", "7"]},
                {
                    "type": 15,
                    "red": 1,
                    "green": 2,
                    "blue": 3,
                    "hue_limit": 10,
                    "shade_limit": 0.1,
                    "part": "Celdon (Base)",
                },
            ],
        },
        {"name": "The rest", "action": 0, "requirements": []},
    ],
}


def printed(tmp_path, data):
    (file := tmp_path / "my.utl").write_bytes(data)
    return json.loads(CliRunner().invoke(loot, [str(file)], catch_exceptions=False).output)


SAVED = {
    "plain": SAMPLE.encode(),
    "marked": SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": SAMPLE.replace("\n", "\r\n").encode("utf-16"),
    "ansi": SAMPLE.replace("\n", "\r").encode("cp1252"),
    "comma and exponent": SAMPLE.replace("0.25", "0,25").replace("0.1", "1E-01").encode(),
    "typed": SAMPLE.replace("\n500\n", "\n 500 \n").replace("true", "True").encode(),
    "stale length": SAMPLE.replace("\n20\nPrismatic", "\n7\nPrismatic").encode(),
    "space added": SAMPLE.replace("Taper\n1\n", "Taper \n1\t\n").encode(),
    "no last line end": SAMPLE.rstrip().encode(),
    "blank lines around": f"\n{SAMPLE}\n \n".encode(),
    "no values of materials": SAMPLE.removesuffix("0\n").encode(),
    "no blocks": SAMPLE[: SAMPLE.index("SalvageCombine")].encode(),
    "unknown block": (SAMPLE + "Later\n8\nab\ncd\n").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_profile_is_printed_the_same_however_it_was_saved(tmp_path, how):
    assert printed(tmp_path, SAVED[how]) == PRINTED


def test_version_0_has_no_header_expressions_or_lengths(tmp_path):
    assert printed(tmp_path, b"1\nGems\n0;10;7;3\n5\n11\n100\n19\n") == {
        "version": 0,
        "rules": [
            {
                "name": "Gems",
                "action": 10,
                "limit": 5,
                "requirements": [{"type": 7, "object_class": 11}, {"type": 3, "number": 100, "key": 19}],
            }
        ],
    }


def test_every_type_that_virinditank_has_is_known():
    assert set(BY_TYPE) == {*range(18), *range(1000, 1005), 2000, 2001, 2003, *range(2005, 2009), 9999}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (" \n", "is empty"),
        ("uTank2 NAV 1.2\n4\n0\n", "line 1: a VirindiTank loot profile begins with 'UTL'"),
        ("UTL\n2\n0\n", "line 2: there is no version 2"),
        ("UTL\n1\n999999\n", "line 3: a profile has 0 to 10,000 rules"),
        (SAMPLE.replace("UTL\n1\n4", "UTL\n1\n5"), "may be too high"),
        (SAMPLE.replace("UTL\n1\n4", "UTL\n1\n3"), "may be too low"),
        (SAMPLE[: SAMPLE.index("Prismatic")], "line 8: the file ends here"),
        (
            SAMPLE.replace("\n500\n", "\nmany\x1b\n"),
            r"line 7: how many to keep should be a number, not 'many\\x1b'",
        ),
        ("1\nOld\n0;1;4242\n", "line 3: there is no requirement type 4242"),
        (utl(rule("", 1, (0, "(Epic"))), r"line 8: '\(Epic' is not a regular expression"),
        (utl(rule("", 1, (0, "(" * 5000 + ")" * 5000))), "nested too deeply"),
        (utl(rule("", 1, (0, "((a{999}){999}){999}"))), "with repeats written out"),
        (utl(rule("", 1, (0, "(?x)a{ 999 999 999 }"))), "with repeats written out"),
        (utl(rule("", 1, (0, "a{" + "9" * 5000 + "}"))), "with repeats written out"),
        (utl(*(rule("", 1, (0, f"[{n}]{{9}}" + " " * 9000)) for n in range(3))), "with repeats written out"),
        (utl(rule("", 1, (0, "(" * 30 + "a" + ")+" * 30))), "with repeats written out"),
        (utl(rule("", 1, (0, "(?fi)[a-z]"))), "unknown flag"),
        ("UTL\n1\n1\n\n\n0;1" + ";7" * 50_001, "at most 50,000 requirements"),
        (utl(blocks=["Later", 10**11, "x"]), "the file ends here"),
        (utl(blocks=[*SALVAGE_BLOCK[:4], 10**11]), "the file ends here"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_profile_is_refused_with_the_cause(text, complaint):
    with pytest.raises(DrudgeError, match=complaint):
        parse_utl(text)


def test_a_huge_file_is_refused_unread(tmp_path):
    (file := tmp_path / "huge.utl").write_bytes(b"0" * (MAX_BYTES + 1))
    with pytest.raises(DrudgeError, match="the limit for a loot profile"):
        read_utl(file)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, SAMPLE.count("\n")), st.text("0159;-.,E \n\\()[]{}?<>*+^|aLiuxV²", max_size=12))
def test_a_damaged_profile_is_read_or_refused(number, damage):
    lines = SAMPLE.split("\n")
    lines[number] = damage
    try:
        profile = parse_utl("\n".join(lines), "my.utl")
    except DrudgeError as error:
        assert str(error).startswith("my.utl, line ")
    else:
        assert len(profile.rules) == 4


@needs_public
@pytest.mark.parametrize(
    ("name", "rules", "requirements", "types"),
    [
        ("mag-master-v1.1", 129, 857, {0, 1, 2, 3, 5, 7, 9, 10, 12, 13, 1000, 1001, 9999}),
        ("mag-Master-Celdiseth-the-Archmage", 12, 17, {1, 7, 12, 1000}),
        ("mag-My-Mage.autopack", 5, 11, {1, 3, 7, 12, 13}),
        ("flyingragnar-DrudgePlan", 19, 19, {12}),
        ("flyingragnar-GurogBloodstone", 7, 8, {1, 12}),
        ("flyingragnar-Shopkeeper", 5, 6, {1, 7, 12}),
    ],
)
def test_public_profiles_are_read_whole(name, rules, requirements, types):
    profile = msgspec.to_builtins(read_utl(PUBLIC / "utl" / f"{name}.utl"), enc_hook=str)
    seen = Counter(each["type"] for rule in profile["rules"] for each in rule["requirements"])
    assert (len(profile["rules"]), seen.total(), set(seen)) == (rules, requirements, types)
