"""Settings files and fleet files, as people save them."""

import codecs
import re
from pathlib import Path

import pytest

from common.errors import DrudgeError
from common.settings import stored_password
from drudge.fleets.config import load_fleet
from drudge.launch.configs import load_settings
from tests.reference import ROOT

pytestmark = pytest.mark.per_platform

CLEAN = """server = "play.example.org:9100"
account = "Alda"
dats = "files"
report_interval = 0.5

[view]
run_by_default = true
draw_distance = 2

[view.keys]
forward = ["i", "up"]
"""


def load(home, saved, **flags):
    (home / "settings.toml").write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    return load_settings(None, flags)


def test_a_clean_file(home):
    settings = load(home, CLEAN)
    assert (settings.server, settings.dats, settings.report_interval) == (
        "play.example.org:9100",
        home / "files",
        0.5,
    )
    assert settings.view == {"run_by_default": True, "draw_distance": 2, "keys": {"forward": ["i", "up"]}}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n") + "\r\n\r\n",
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", " \t\n\u00a0 ").replace('"Alda"', '" Alda "'),
        CLEAN.replace("0.5", "0,5 # seconds"),
        CLEAN.replace("0.5", "5E-1"),
        CLEAN.replace("0.5", '"0,5"'),
        CLEAN.replace("server", "Server")
        .replace("[view", "[VIEW")
        .replace("true", "True")
        .replace("forward", "FORWARD"),
        CLEAN.replace('"Alda"', "“Alda”"),
    ],
)
def test_other_spellings_mean_the_same(home, saved):
    assert load(home, saved) == load(home, CLEAN)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [(r"C:\temp\new", None), (r"..\ac", None), (r"\\nas\ac", None), (r"C:\\temp\\new", r"C:\temp\new")],
)
def test_a_windows_path_keeps_its_backslashes(home, typed, meant):
    assert load(home, f'dats = "{typed}"').dats == home / (meant or typed)


@pytest.mark.parametrize("typed", ['"{}"', '{}"', ' "{}" '])
def test_quotes_that_the_shell_left_on_a_path_are_dropped(home, monkeypatch, typed):
    folder = home / "Asheron's Call"
    assert load(home, "", dats=typed.format(folder)).dats == folder
    monkeypatch.setenv("DRUDGE_PASSWORD_FILE", typed.format(folder))
    assert load(home, "").password_file == folder


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("account", "acount", "line 2: there is no setting 'acount' here. Write 'account'"),
        ("Alda", "Al\u00a0da", r"line 2: .* invisible character U\+00A0"),
        ("9100", "99999", "line 1: .* is not a server"),
        ("0.5", '"soon"', "line 4: 'report_interval' must be a number"),
        ("0.5", "nan", "line 4: 'report_interval' must be a number"),
        ("0.5", "500", "line 4: .*between 0.03 and 5"),
        ('"files"', "files", "line 3: Invalid value"),
        ("= 2", "= 200", "line 8: .*draw_distance"),
        ('"i"', '"eye"', "line 11: 'eye'"),
        ("dats", "ACCOUNT", "line 2: 'ACCOUNT' is given twice"),
        ("0.5", "[" * 5000, "nests its values too deeply"),
    ],
)
def test_a_fault_names_the_file_and_line(home, old, new, complaint):
    with pytest.raises(DrudgeError, match=f"settings.toml,? {complaint}"):
        load(home, CLEAN.replace(old, new))


def test_a_flag_wins_over_the_environment_and_that_over_the_file(home, monkeypatch):
    monkeypatch.setenv("DRUDGE_ACCOUNT", "berit")
    monkeypatch.setenv("DRUDGE_SERVER", "other")
    settings = load(home, CLEAN, server="third", character=None)
    assert (settings.server, settings.account, settings.report_interval) == ("third", "berit", 0.5)


def test_a_bad_environment_variable_is_named(home, monkeypatch):
    monkeypatch.setenv("DRUDGE_REPORT_INTERVAL", "often")
    with pytest.raises(DrudgeError, match="DRUDGE_REPORT_INTERVAL"):
        load(home, "")


def test_a_password_file_from_notepad(home, monkeypatch):
    monkeypatch.setenv("DRUDGE_PASSWORD", "from the environment")
    (home / "secret.txt").write_bytes("s3 cret\r\n".encode("utf-16"))
    settings = load(home, "", password_file=str(home / "secret.txt"))
    assert stored_password(settings) == "s3 cret"
    assert "environment" not in repr(load(home, ""))


FLEET = """server = "127.0.0.1"
password = "shared"
bot = "a.py"
count = 2

[[characters]]
account = "alda"
password = "her own"

[[Characters]]
Account = "berit"
route = "a.nav"
"""


def fleet(home, text):
    (home / "a.py").touch()
    (home / "a.nav").write_text("uTank2 NAV 1.2\n4\n0\n")
    (home / "fleet.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    return load_fleet(home / "fleet.toml", None, None, False, None, {}).members


def test_a_fleets_characters_inherit_what_they_do_not_say(home):
    assert [
        (m.login.account, m.login.password, Path(m.spec.bot or m.spec.route).name) for m in fleet(home, FLEET)
    ] == [
        ("alda", "her own", "a.py"),
        ("berit", "shared", "a.nav"),
        ("bot1", "shared", "a.py"),
        ("bot2", "shared", "a.py"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"berit"', '"ALDA"', "line 11: 'ALDA' is here twice"),
        ('Account = "berit"', "", "line 10: this character has no account"),
        ("a.py", "b.py", "line 3: There is no bot file"),
        ("= 2", "= 5000", "line 4: A fleet has 1 to 1,000"),
    ],
)
def test_a_fault_in_a_fleet_file(home, old, new, complaint):
    with pytest.raises(DrudgeError, match=f"fleet.toml, {complaint}"):
        fleet(home, FLEET.replace(old, new))


def test_a_fleet_does_not_go_to_the_server_in_the_settings_file(home):
    load(home, CLEAN)
    planned = load_fleet(None, 2, None, False, None, {})
    assert (planned.settings.server, planned.members[0].login.account) == ("", "bot1")


def test_the_settings_in_the_manual_load(home):
    (example,) = re.findall(
        r"```toml\n(.*?)```", (ROOT / "docs" / "playing.md").read_text(encoding="utf-8"), re.DOTALL
    )
    assert load(home, example).account
