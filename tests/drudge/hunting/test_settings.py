"""The arguments of `hunt`, and hunt files."""

import ast
import asyncio
import inspect

import pytest

import drudge
from drudge.fleets.config import load_fleet
from drudge.hunt_file import KINDS, read_hunt
from tests.reference import ROOT

ARGUMENTS = set(inspect.signature(drudge.hunt).parameters) - {"bot", "timeout"}


def read(tmp_path, text, encoding="utf-8"):
    (file := tmp_path / "hunt.toml").write_bytes(text.encode(encoding))
    return read_hunt(file)


def test_every_argument_is_a_setting_and_is_in_the_manual():
    assert {*KINDS, "monsters"} == ARGUMENTS
    manual = (ROOT / "docs" / "hunting.md").read_text(encoding="utf-8")
    assert [name for name in ARGUMENTS if f"`{name}`" not in manual] == []


def test_the_hunter_touches_nothing_private():
    for file in (ROOT / "drudge" / "hunting").glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Attribute):
                owner = ast.unparse(node.value)
                assert owner in ("self", "object") or not node.attr.startswith("_"), ast.unparse(node)
                assert owner != "drudge" or node.attr in drudge.__all__, ast.unparse(node)


def test_an_export_is_looked_up_only_once():
    assert drudge.MonsterRule is vars(drudge)["MonsterRule"]


def test_a_file_as_people_type_it(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "a.nav").write_bytes((ROOT / "examples" / "drudges.nav").read_bytes())
    text = """Version = 1
        Route = "mine/a.nav"
        loot = False
        min-health = 0,5
        buffs = "Armor Self"
        [[Monsters]]
        name = “Drudge\u00a0*”
        debuffs = ["Weakness Other"]
        [Supplies]
        "Healing Kit" = 2
        Arrow = 250
    """
    assert read(tmp_path, text.replace("\n", "\r\n"), "utf-16") == {
        "route": tmp_path / "mine" / "a.nav",
        "loot": False,
        "min_health": 0.5,
        "buffs": "Armor Self",
        "monsters": [drudge.MonsterRule("Drudge *", debuffs=["Weakness Other"])],
        "supplies": {"Healing Kit": 2, "Arrow": 250},
    }
    assert drudge.MonsterRule("Drudge\u00a0*").name == "Drudge *"
    assert read(tmp_path, "") == {}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "future = 1\nversion = 2",
            "line 2: this Drudge reads hunt files of version 1, not 2. Update Drudge",
        ),
        ("\nbufs = []", "line 2: there is no setting 'bufs' here. Write 'buffs'"),
        ("buffs = 3.5", "'buffs' must be a list of names"),
        ("min_health = 60", "min_health must be a number from 0 to 1, not 60"),
        ('height = "head"', "'high', 'middle' or 'low'"),
        ('route = "absent.nav"', "line 1: .*absent.nav"),
        ('loot = "hunt.toml"', "line 1: .*begins with 'UTL'"),
        ('weapon = "Axe"\nspell = "Bolt"', "line 2: .* not both"),
        ('[[monsters]]\nname = "A"\n[[monsters]]\npriority = 2', "line 3: this rule names no monster"),
        ('[[monsters]]\nname = "A"\n\npriority = -1', "line 4: priority must be a whole number of 0 or more"),
        ('[[monsters]]\nname = "A"\nvendor = "B"', "line 3: 'vendor' belongs above the first table"),
        ("[supplies]\nArrow = 5\nradius = 20", "line 3: 'radius' belongs above the first table"),
        ("[supplies]\nArrow = 0", "the amount of 'Arrow' must be a whole number from 1"),
        ('[supplies]\nArrow = "many"', "a table of names with whole numbers"),
        ('[[monsters]]\nname = "A"\n' * 201, "line 401: a hunt has up to 200"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_in_a_file_is_explained(tmp_path, text, words):
    with pytest.raises(drudge.DrudgeError, match=words):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        ({"buffs": [None]}, TypeError),
        ({"monsters": [""]}, ValueError),
        ({"power": None}, TypeError),
        ({"radius": float("nan")}, ValueError),
        ({"kills": 1.5}, TypeError),
        ({"supplies": ["Arrow"]}, TypeError),
        ({"route": 3}, TypeError),
        ({"weapon": "Axe", "spell": "Bolt"}, ValueError),
        ({"return_route": ROOT / "examples" / "drudges.nav"}, ValueError),
    ],
    ids=str,
)
def test_a_mistake_in_the_arguments_is_raised_before_the_bot_is_touched(arguments, kind):
    with pytest.raises(kind, match=next(iter(arguments))):
        asyncio.run(drudge.hunt(None, **arguments))


def test_a_fleet_member_can_hunt(home, tmp_path):
    (tmp_path / "hunt.toml").write_text("kills = 3", encoding="utf-8")
    (tmp_path / "idle.py").write_text("", encoding="utf-8")
    text = 'hunt = "hunt.toml"\n[[characters]]\naccount = "a"\n[[characters]]\naccount = "b"\nbot = "idle.py"'
    (tmp_path / "fleet.toml").write_text(text, encoding="utf-8")
    hunter, other = load_fleet(tmp_path / "fleet.toml", None, None, False, None, {}).members
    assert (hunter.spec.hunt, other.spec.hunt) == (str(tmp_path / "hunt.toml"), "")


def test_play_hunts_until_it_is_out_of_supplies(shell):
    assert "line 1" in shell.fails("play", "--hunt", shell.write("hunt.toml", "kills = many"))
    shell.write("hunt.toml", 'weapon = "Lost Sword"')
    result = shell.run("play", "--headless", "--hunt", "hunt.toml")
    assert result.returncode == 1
    assert "kills 0 (0/h)" in result.stdout
    assert "drudge: Lacking a weapon: no 'Lost Sword' is carried." in result.stderr
