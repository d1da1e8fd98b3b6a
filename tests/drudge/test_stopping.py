"""Real processes that are paused, stopped or interrupted at awkward moments."""

import msgspec
import psutil
import pytest

from common.instance import Instance
from common.waiting import polls
from drudge.launch.launcher import Launcher
from drudge.launch.processes import BotsConfig, BotSpec
from services.net.config import AccountConfig, NetConfig
from tests.processes import alive, eventually, family, press_ctrl_c, shell  # noqa: F401

# ruff: noqa: F811

pytestmark = pytest.mark.per_platform

SLOW_ISLAND = """
import time
from practice_realm import island
island._complete = lambda folder: print("making", flush=True) or [time.sleep(0.01) for _ in range(100_000)]
from drudge._command import main
main()
"""
FROZEN = """
import sys, time
from common.instance import Instance
with Instance("other" if sys.argv[1] == "other" else "default").pids.register(sys.argv[1]):
    print("frozen", flush=True)
    time.sleep(1000)
"""
SLOW_IMPORT = """
import signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it ignored
class Slow:
    def find_spec(self, name, *_):
        if name == "click":
            try:
                print("importing", flush=True)
                while True:
                    time.sleep(0.01)
            except KeyboardInterrupt as error:
                raise ImportError from error
sys.meta_path.insert(0, Slow())
from drudge._command import main
main()
"""


def test_a_pause_of_five_seconds_ends_nothing_and_stop_logs_off_a_paused_instance(shell):
    bot = shell.bot("""
import sys
print(sys.argv[1:])
await bot.goto(bot.position.offset(north=8))
print("arrived")
time.sleep(1000)""")
    launcher = shell.start(
        "play", "--headless", "--record", "a.pcap", "--bot", bot, "--", "--help", "a b", "--"
    )
    assert launcher.stdout.readline() == "['--help', 'a b', '--']\n"
    sim = psutil.Process(Instance().pids.get("sim"))
    sim.suspend()
    assert all(alive(sim) for _ in polls(5, 0.1))
    sim.resume()
    assert launcher.stdout.readline() == "arrived\n"
    for process in (processes := family(launcher)):
        process.suspend()
    assert shell.run("stop").returncode == 0
    result = shell.finish(launcher)
    assert (result.returncode, "Starting it again" in result.stderr) == (0, False)
    eventually(lambda: not any(map(alive, processes)), "every process to end")
    assert '"LogOff"' in shell.run("decode", "a.pcap").stdout


@pytest.mark.parametrize("how", ["ctrl+c", "stop"])
def test_while_the_island_is_being_made(shell, how):
    launcher = shell.start(
        "play", "--headless", program=[shell.write("slow.py", SLOW_ISLAND)], DRUDGE_DATS=None
    )
    assert launcher.stdout.readline() == "making\n"
    press_ctrl_c(launcher) if how == "ctrl+c" else shell.run("stop")
    result = shell.finish(launcher)
    assert (result.returncode, result.stderr, Instance().pids.running()) == (0, "", {})


def test_ctrl_c_during_the_imports(shell):
    launcher = shell.start("play", program=[shell.write("slow.py", SLOW_IMPORT)])
    assert launcher.stdout.readline() == "importing\n"
    press_ctrl_c(launcher)
    assert shell.finish(launcher).stderr.strip() == "Aborted!"


def test_a_thousand_characters_fit_and_a_process_that_is_paused_at_its_start_holds_nothing_up(home):
    names = [f"{'account' * 6}{number}" for number in range(1000)]
    bots = BotsConfig("default", [BotSpec(name, f"{'folder/' * 30}bot.py") for name in names])
    net = NetConfig("default", "127.0.0.1", 9, [AccountConfig(name, "x" * 100) for name in names])
    with Launcher(instance := Instance()) as launcher:
        children = []
        for name, config in (("net", net), ("bot", bots)):
            launcher.start(name, lambda _, config=config: config)
            children.append(psutil.Process(int(instance.files.read("children").split()[-1])))
            children[-1].suspend()
        launcher.poll()
        assert msgspec.json.decode(instance.files.read("bot.config"), type=BotsConfig) == bots
    assert not any(map(alive, children))


def test_a_spoilt_settings_file_does_not_keep_an_instance_from_being_stopped(shell, home):
    launcher = shell.start("play", "--headless", "--bot", shell.bot("print('in')\nawait asyncio.sleep(1000)"))
    assert launcher.stdout.readline() == "in\n"
    (home / "settings.toml").write_text("server = ", encoding="utf-8")
    refused = shell.run("stop")
    assert refused.returncode and "settings.toml" in refused.stderr and "--instance default" in refused.stderr
    assert shell.run("stop", "--instance", "default").returncode == 0
    assert Instance().pids.running() == {}


def test_stop_ends_a_frozen_launcher_and_net_and_no_process_that_only_has_a_listed_id(shell):
    program = [shell.write("frozen.py", FROZEN)]
    launcher, net, stranger = (shell.start(name, program=program) for name in ("launcher", "net", "other"))
    assert [process.stdout.readline() for process in (launcher, net, stranger)] == ["frozen\n"] * 3
    for file in ("children", "sim.pid"):
        Instance().files.write(file, str(stranger.pid))
    assert shell.run("stop").returncode == 0
    assert (Instance().pids.running(), alive(stranger)) == ({}, True)
    assert Instance().log_file("stop").read_text(encoding="utf-8").count("did not stop") == 2
