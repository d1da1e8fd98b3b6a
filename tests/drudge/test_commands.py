"""The commands that print something, and bad input to all of them."""

import json
import re
import shutil
import socket
import subprocess
import sys

import pytest

from drudge.cli import drudge
from tests.processes import shell  # noqa: F401
from tests.reference import ROOT, WIRE, WORLD

# ruff: noqa: F811


@pytest.mark.per_platform
def test_where(shell):
    here = json.loads(shell.run("where", "42.1N", "33.6E").stdout)
    assert here == {"cell": 0xA9B40019, "x": 84, "y": 12, "z": 94, "map": "42.1N, 33.6E", "ground": 94}
    result = shell.run(
        "where", "-", input="\ufeff0x01D90102 [20 -44 0.005]\r\n\r\nnowhere\r\n42.1n 33.6e\r\n"
    )
    dungeon, again = map(json.loads, result.stdout.splitlines())
    assert (dungeon["y"], dungeon["map"], again) == (-44, None, here)
    assert (result.returncode, "line 3: 'nowhere' is not a place" in result.stderr) == (1, True)


@pytest.mark.windows
@pytest.mark.parametrize(
    "words",
    [
        r'where 42.1N 33.6E --dats "Asheron`s Call\"',
        r'where --dats "Asheron`s Call\" 42.1N 33.6E',
        r'where --dats="Asheron`s Call\" "42.1N, 33.6E"',
        r'where --dats "Asheron`s Call\\" "42.1N, 33.6E"',
    ],
)
def test_a_folder_in_quotes_may_end_in_a_backslash(shell, words):
    shutil.copytree(WORLD, shell.folder / "Asheron's Call", ignore=shutil.ignore_patterns("expected"))
    line = f'"{sys.executable}" -P -m drudge ' + words.replace("`", "'")
    result = subprocess.run(line, cwd=shell.folder, capture_output=True, text=True, timeout=120)
    assert '"map": "42.1N, 33.6E"' in result.stdout, result.stderr


@pytest.mark.per_platform
def test_letters_that_the_systems_code_page_lacks_in_a_path_and_in_what_a_bot_prints(shell):
    bot = shell.bot("print('Игры')")
    shutil.copytree(WORLD, shell.folder / "Игры", ignore=shutil.ignore_patterns("expected"))
    result = shell.run("play", "--headless", "--dats", "Игры", "--bot", bot, PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stdout) == (0, "\\u0418\\u0433\\u0440\\u044b\n")


def test_route(shell):
    route = json.loads(
        shell.run("route", shell.write("a.nav", "uTank2 NAV 1.2\n1\n1\n0\n1\n2\n0\n0\n")).stdout
    )
    assert route == {"type": 1, "waypoints": [{"type": 0, "ew": 1, "ns": 2, "height": 0}]}


def test_decode_and_dat(shell):
    lines = shell.run("decode", WIRE / "sessions" / "monster.pcap").stdout.splitlines()
    assert len(lines) == len((WIRE / "sessions" / "monster.jsonl").read_text().splitlines())
    assert json.loads(shell.run("dat", "show", WORLD, "0x02000001").stdout)
    assert shell.run("dat", "check", WORLD).returncode == 0


def test_characters_are_listed_and_created_and_an_unknown_one_lists_those_there_are(shell):
    _, server = shell.realm()
    assert (
        shell.run("character", "create", "Brave Sir", *server, "--account", "alda").stdout
        == "Created Brave Sir.\n"
    )
    assert sorted(shell.run("character", "list", *server, "--account", "alda").stdout.split("\n")) == [
        "",
        "Alda",
        "Brave Sir",
    ]
    assert "Berit" in shell.fails("play", "--headless", *server, "--account", "berit", "--character", "Zed")


def test_a_wrong_password_and_a_full_server(shell):
    _, server = shell.realm()
    login = [*server, "--account", "alda"]
    assert shell.run("character", "list", *login).returncode == 0
    assert "password" in shell.fails(
        "play", "--headless", *login, "--bot", shell.bot("pass"), DRUDGE_PASSWORD="wrong"
    )
    assert "DRUDGE_PASSWORD" in shell.fails("play", "--headless", *login, DRUDGE_PASSWORD=None)
    _, full = shell.realm("--max-sessions", 1)
    shell.start("play", "--headless", *full, "--account", "berit", "--instance", "first")
    shell.in_world("--instance", "first")
    assert "full" in shell.fails("play", "--headless", *full, "--account", "alda")


def test_the_doctor_finds_a_silent_server(shell):
    _, server = shell.realm()
    assert shell.run("doctor", *server).returncode == 0
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        result = shell.run(
            "doctor",
            "--server",
            f"127.0.0.1:{silent.getsockname()[1]}",
            "--dats",
            "nowhere",
            "--account",
            "alda",
            DRUDGE_PASSWORD="x" * 128,
        )
    assert result.returncode == 1
    assert [line.split(":")[0] for line in result.stdout.split("\n") if "FAULT" in line] == [
        "FAULT  DAT files",
        "FAULT  server",
        "FAULT  account",
    ]


@pytest.mark.parametrize("damage", ["missing", "truncated", "foreign"])
def test_bad_dat_files(shell, damage):
    shutil.copy(WORLD / "client_cell_1.dat", shell.folder)
    portal = (WORLD / "client_portal.dat").read_bytes()
    if damage != "missing":
        (shell.folder / "client_portal.dat").write_bytes(
            portal[:50_000] if damage == "truncated" else b"PK" * 9000
        )
    assert "client_portal.dat" in shell.fails("play", "--headless", "--dats", ".")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["play", "--bot", "absent.py"], "no bot file"),
        (["play", "--headless", "--bot", "empty.py"], "async def main"),
        (["play", "--headless", "--instance", "../up"], "cannot name an instance"),
        (["play", "--headless", "--spawn", "0x01D90FFF [0 0 0]"], "no cell"),
        (["play", "--headless", "--record", "no/folder/a.pcap"], "a.pcap"),
        (["play", "--headless", "--server", "127.0.0.1"], "--account"),
        (["play", "--bot", "x" * 300], "Check the path"),
        pytest.param(["play", "--headless", "--record", "\udcff.pcap"], "not text", marks=pytest.mark.posix),
        (["fleet"], "--count"),
        (["replay", "empty.py"], "Nobody enters"),
    ],
)
def test_one_clear_message(shell, words, cause):
    shell.write("empty.py", "")
    assert cause in shell.fails(*words)


def test_a_speed_that_is_not_a_number(shell):
    result = shell.run("replay", "a.pcap", "--speed", "nan")
    assert (result.returncode, "not a number" in result.stderr) == (2, True)


def test_the_sessions_in_the_manual_come_out_as_printed(shell):
    pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    sessions = re.findall(r"```console\n\$ drudge (.*)\n((?s:.*?))```", pages)
    assert sessions
    for command, output in sessions:
        assert shell.run(*command.split(), DRUDGE_DATS=None).stdout == output


def test_every_command_and_flag_is_in_the_manual():
    manual = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    rows = {line.split("`")[1]: line for line in manual.split("\n") if line.startswith("| `drudge ")}

    def leaves(prefix, group):
        for name, command in group.commands.items():
            yield from (
                leaves(f"{prefix} {name}", command)
                if hasattr(command, "commands")
                else [(f"{prefix} {name}", command)]
            )

    for name, command in leaves("drudge", drudge):
        (row,) = [line for usage, line in rows.items() if f"{usage} ".startswith(f"{name} ")]
        flags = {flag for option in command.params for flag in option.opts if flag.startswith("--")}
        assert {flag for flag in flags - {"--settings"} if flag not in row} == set(), name
