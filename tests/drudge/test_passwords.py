"""A password, an account or a character's name is used as it was typed, or refused."""

import re

import pytest

from common.errors import DrudgeError
from common.wire.packet import LoginRequest, Packet, read_packet, write_packet
from drudge.fleets.config import load_fleet
from drudge.launch.configs import account, load_settings

pytestmark = pytest.mark.per_platform

AWKWARD = ["007", "1_000", "true", "2024-01-02", "a#b", 'a"b"', r"a\new", "$HOME", "%OS%", "~", "e\u0301€😀"]
LAYOUTS = {
    "settings": "{}",
    "fleet": "count = 1\n{}",
    "character": '[[characters]]\naccount = "alda"\n{}',
    "inline": 'characters = [{{account = "alda", {} }}]',
}


def login_from(home, layout, line):
    file = home / "file.toml"
    file.write_text(LAYOUTS[layout].format(line), encoding="utf-8")
    if layout == "settings":
        return account(load_settings(file, {}))
    return load_fleet(file, None, None, False, None, {}).members[0].login


def sent(login):
    packet = write_packet(Packet(login=LoginRequest(login.account, login.password)))
    return read_packet(packet).login.password


@pytest.mark.parametrize("password", [*AWKWARD, " a b ", "a\tb", "x" * 127])
def test_any_way_in_sends_it_unchanged(home, monkeypatch, password):
    for layout in LAYOUTS:
        assert sent(login_from(home, layout, f"password = '{password}'")) == password
    assert sent(account(load_settings(None, {"password": password}))) == password
    monkeypatch.setenv("DRUDGE_PASSWORD", password)
    assert sent(account(load_settings(None, {}))) == password


def from_password_file(home, text):
    (home / "secret.txt").write_bytes(text.encode())
    return account(load_settings(None, {"password_file": home / "secret.txt"}))


@pytest.mark.parametrize("password", [*AWKWARD, "a b"])
def test_a_password_file_is_sent_unchanged(home, password):
    assert sent(from_password_file(home, f"\r\n{password}\r\nthe second line ")) == password


@pytest.mark.parametrize("line", ["secret \r\n", " secret", "secret\u00a0"])
def test_a_space_around_the_password_in_a_password_file_is_no_part_of_it(home, line):
    assert sent(from_password_file(home, line)) == "secret"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1234", "1234"),
        ("-5 # a comment", "-5"),
        (r'"a\\b\"c\u00e9"', 'a\\b"cé'),
        ("“a#b” # “mine”", "a#b"),
        ('"a"# not "b"', "a"),
        ('"password = 1_000" # password = 0x1F', "password = 1_000"),
        ('"""\nabc"""', "abc"),
    ],
)
def test_what_is_not_in_doubt_is_read(home, typed, meant):
    assert login_from(home, "settings", f"password = {typed}").password == meant


@pytest.mark.parametrize(
    "typed",
    [
        *["1984_2001", "+1234", "0x1F", "0o17", "0b11", "-0", "007", "12#34", "1.50", "1,5", "1e3", "inf"],
        *["True", "2024-01-02", "12:30:00", "hunter2", "[12]"],
        *[r'"pass\new"', r'"pass\top"', r'"pass\word"', r"“pass\top”", '"""\n  pass"""'],
    ],
)
@pytest.mark.parametrize("key", ["password", "Character", '"account"'])
def test_what_toml_would_change_is_refused_without_being_repeated(home, key, typed):
    for layout in LAYOUTS:
        with pytest.raises(DrudgeError, match=r"file.toml, line \d: .* single quotes") as refusal:
            login_from(home, layout, f"{key} = {typed}")
        assert typed not in re.sub(r".*file.toml", "", str(refusal.value))


@pytest.mark.parametrize("typed", ['"ab"#cd"', "'ab'#cd'", "“ab”#cd”"])
def test_a_quote_that_would_cut_it_short_is_refused(home, typed):
    with pytest.raises(DrudgeError, match="cut it short"):
        login_from(home, "settings", f"password = {typed}")


@pytest.mark.parametrize("password", ["a\r", "a\0", "a\nb", "p\udce9", "é" * 64, 1_000, True, b"a"])
def test_what_a_login_cannot_carry_is_refused(home, password):
    with pytest.raises(DrudgeError, match="password"):
        account(load_settings(None, {"password": password}))


def test_names_that_look_like_numbers(home, monkeypatch):
    login = login_from(home, "settings", 'account = 1234\ncharacter = "007"')
    assert (login.account, login.character) == ("1234", "007")
    monkeypatch.setenv("DRUDGE_ACCOUNT", "0x1F")
    login = account(load_settings(None, {"character": "1e3"}))
    assert (login.account, login.character) == ("0x1F", "1e3")
