"""Closing the terminal logs the character off."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import console
from tests.processes import alive, eventually, family, shell  # noqa: F401

# ruff: noqa: F811

STUCK_BOT = "print('here')\ntime.sleep(1000)"
SCRIPT = """
import asyncio, drudge
async def main():
    async with drudge.start(record="a.pcap"):
        print("here", flush=True)
        await asyncio.sleep(1000)
asyncio.run(main())
"""


def all_at_once(processes):
    with ThreadPoolExecutor(len(processes)) as pool:
        list(pool.map(console.close_on, processes))


def newest_first(processes):
    for process in sorted(processes, key=lambda process: process.create_time(), reverse=True):
        console.close_on(process)


def oldest_first(processes):
    for process in sorted(processes, key=lambda process: process.create_time()):
        console.close_on(process)


def assert_logged_off(shell, processes):
    eventually(lambda: not any(map(alive, processes)), "every process to end")
    assert "Starting it again" not in shell.finish(processes[0]).stderr
    assert '"LogOff"' in shell.run("decode", "a.pcap").stdout
    assert shell.status()["processes"] == {}


@pytest.mark.windows
@pytest.mark.parametrize("close", [all_at_once, newest_first, oldest_first])
def test_in_whatever_order_windows_tells_the_processes(shell, close):
    launcher = shell.start("play", "--headless", "--record", "a.pcap")
    shell.in_world()
    close(processes := family(launcher))
    assert_logged_off(shell, processes)


@pytest.mark.windows
@pytest.mark.parametrize("way", ["stuck bot", "script"])
def test_with_a_bot(shell, way):
    if way == "script":
        launcher = shell.start(program=[shell.write("script.py", SCRIPT)])
    else:
        launcher = shell.start("play", "--headless", "--record", "a.pcap", "--bot", shell.bot(STUCK_BOT))
    assert launcher.stdout.readline() == "here\n"
    all_at_once(processes := family(launcher))
    assert_logged_off(shell, processes)


@pytest.mark.posix
def test_a_hang_up(shell):
    _, server = shell.realm()
    launcher = shell.start("play", "--headless", *server, "--account", "alda", "--record", "a.pcap")
    shell.in_world()
    processes = family(launcher)
    os.killpg(launcher.pid, signal.SIGHUP)
    assert_logged_off(shell, processes)
