"""A fleet's exit status agrees with its summary, with real processes."""

import json

import pytest

from tests.processes import kill_family, shell  # noqa: F401

# ruff: noqa: F811


@pytest.mark.per_platform
@pytest.mark.parametrize("crashes", [False, True])
def test_a_stop_is_no_failure_unless_the_server_has_just_crashed(shell, crashes):
    realm, server = shell.realm()
    bot = shell.bot("await asyncio.sleep(1)\nprint('playing')\nawait asyncio.sleep(1000)")
    fleet = shell.start("fleet", "--count", 1, "--bot", bot, *server)
    assert fleet.stdout.readline() == "playing\n"
    if crashes:
        kill_family(realm)
    shell.run("stop")
    result = shell.finish(fleet)
    assert result.returncode == crashes
    assert f"logins: 1\nfailures: {crashes:d}\n" in result.stdout
    assert f"lost connections: {crashes:d}\n" in result.stdout


def test_a_bot_that_takes_its_process_down(shell):
    result = shell.run("fleet", "--count", 2, "--bot", shell.bot("import os\nos._exit(0)"))
    assert result.returncode == 1
    assert "failures: 2\n" in result.stdout


@pytest.mark.per_platform
def test_a_load_test_prints_nothing_but_its_report(shell):
    bot = shell.bot("await bot.say('hello')\nprint('spoke')\nawait asyncio.sleep(1000)")
    flags = ("--duration", 15, "--ramp", 2, "--spread", 2, "--label", "--json")
    result = shell.run("fleet", "--count", 2, "--bot", bot, *flags)
    report = json.loads(result.stdout)
    assert result.returncode == 0
    assert {"Bot1: spoke", "Bot2: spoke"} <= set(result.stderr.split("\n"))
    assert [report[name] for name in ("logins", "disconnects", "failures")] == [2, 0, 0]
    assert report["duration_s"] >= 15
    assert report["login_s"]["count"] == report["actions"]["say"]["count"] == 2
    assert report["actions"]["goto"]["count"] >= 2
    for times in (report[name] for name in ("login_s", "ping_ms", "tick_lateness_ms")):
        assert 0 < times["p50"] <= times["p99"] <= times["max"]
    assert report["traffic"]["received"]["bytes"] > report["traffic"]["sent"]["bytes"] > 0
