"""What people made for release 0.1.0 (commit 76d414a) still works. Only public ways in are used."""

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import drudge
from tests.reference import WORLD

pytestmark = [pytest.mark.per_platform, pytest.mark.usefixtures("home")]

FILES = Path(__file__).parent / "v0_1_0"
DRUDGE = ("-m", "drudge")


@contextmanager
def python(*words):
    """Ends the process, and all that it has started, on the way out."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-P", *map(str, words)]
    with psutil.Popen(command, **pipes, text=True, errors="backslashreplace") as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                for member in family:
                    with suppress(psutil.Error):
                        member.kill()
                psutil.wait_procs(family, timeout=30)


def run(*words, status=0):
    """Gives standard output, or for a failure standard error."""
    with python(*words) as process:
        out, err = process.communicate(timeout=180)
    assert process.returncode == status, out + err
    return err if status else out


def test_the_bot_with_the_settings_file():
    words = ("play", "--headless", "--settings", FILES / "settings.toml", "--bot", FILES / "bot.py")
    assert run(*DRUDGE, *words) == "The bot is content.\n"


def test_the_bus_client_beside_a_script(home):
    async def script():
        async with drudge.start(None, "berit", "secret", dats=WORLD, spawn="0xA9B40023 [98 74 94]") as bot:
            await bot.wait_for_object("Door")
            return await asyncio.to_thread(run, FILES / "bus_client.py", *home.rglob("sim.bus"))

    assert asyncio.run(script()) == "The client is content.\n"


def test_the_fleet_file():
    lines = run(*DRUDGE, "fleet", FILES / "fleet.toml").splitlines()
    assert {"alda plays Alda the Swift", "extra1 plays Extra1", "logins: 3", "failures: 0"} <= set(lines)
    headings = [line.split()[0] for line in lines if " plays " not in line]
    assert headings[:5] == ["Fleet", "logins:", "failures:", "ping:", "resends:"]


def test_the_recording(monkeypatch):
    monkeypatch.setenv("DRUDGE_DATS", str(WORLD))
    then = json.loads((FILES / "replay.json").read_text(encoding="utf-8"))
    now = json.loads(run(*DRUDGE, "replay", "--headless", FILES / "walk.pcap"))
    assert now["ticks"] == then["ticks"]
    assert len(now["sha256"]) == 64  # its value follows the physics, which a later release may correct
    (character,), (before,) = now["characters"], then["characters"]
    assert {field: character[field] for field in before} == pytest.approx(before, abs=0.001)
    assert "Made for 0.1.0" in run(*DRUDGE, "decode", FILES / "walk.pcap")


@pytest.mark.parametrize(
    ("variables", "account", "password"),
    [
        ({"SETTINGS": FILES / "settings.toml"}, "alda", "pässword 1"),
        ({"ACCOUNT": "berit", "PASSWORD": "her own"}, "berit", "her own"),
        ({"ACCOUNT": "berit", "PASSWORD_FILE": FILES / "password.txt"}, "berit", "pässword 1"),
    ],
)
def test_the_login_that_the_settings_lead_to(monkeypatch, variables, account, password):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(60)
        for name, value in (variables | {"SERVER": f"127.0.0.1:{server.getsockname()[1]}"}).items():
            monkeypatch.setenv(f"DRUDGE_{name}", str(value))
        with python(*DRUDGE, "character", "list"):
            login = server.recv(2000)
    assert account.encode() in login
    assert login.rstrip(b"\0").endswith(bytes([len(password)]) + password.encode())


@pytest.mark.parametrize("name", ["CHARACTER", "SPAWN", "INSTANCE", "REPORT_INTERVAL"])
def test_the_other_variables_are_still_read(monkeypatch, name):
    monkeypatch.setenv(f"DRUDGE_{name}", "?" * 100)
    assert f"DRUDGE_{name}" in run(*DRUDGE, "status", status=1)
