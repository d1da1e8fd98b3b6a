"""Real processes on real sockets: starting, stopping, dying."""

import json
import sys

import psutil
import pytest
import zmq

from common.bus import endpoints
from common.instance import Instance
from tests.processes import PASSWORD, alive, eventually, kill_family, press_ctrl_c, shell  # noqa: F401
from tests.reference import ROOT

# ruff: noqa: F811


@pytest.mark.posix
def test_with_no_display_play_runs_an_example_on_the_island(shell):
    result = shell.run("play", DRUDGE_DATS=None, DRUDGE_PASSWORD=None)
    assert (result.returncode, "There is no display" in result.stderr) == (0, True)
    assert "Ran 1" in result.stdout
    assert shell.status() == {"processes": {}, "characters": []}


def test_a_bot_crosses_a_landblock_edge_while_a_second_client_watches(shell):
    realm, server = shell.realm("--spawn", "0xA9B40019 [84 4 94.005] 0 0 0 1")
    watching = shell.bot(
        """
other, cells = await bot.wait_for_object("Alda"), set()
done = asyncio.ensure_future(bot.wait_for(drudge.Tell))
while not done.done():
    cells.add(other.position.cell >> 16)
    await asyncio.sleep(0.05)
print([len(cells), *other.position])""",
        "watcher.py",
    )
    walking = shell.bot("""
await bot.wait_for_object("Berit")
for keys in ({"forward": 1}, {"forward": 1, "run": True}, {"forward": -1}, {"sidestep": 1}, {"turn": -1}):
    await bot.move(0.7, **keys)
await asyncio.sleep(1)
await bot.tell("Berit", "done")
print([2, *bot.position])""")
    watcher = shell.start(
        "play",
        *server,
        "--account",
        "berit",
        "--headless",
        "--bot",
        watching,
        "--instance",
        "b",
        DRUDGE_BUS="tcp",
    )
    walker = shell.run("play", *server, "--account", "alda", "--headless", "--bot", walking)
    mine, seen = json.loads(walker.stdout), json.loads(shell.finish(watcher).stdout)
    assert (mine[1] >> 16, mine[5]) == (0xA9B3, pytest.approx(120, abs=4))
    assert seen[:2] == mine[:2]
    assert seen[2:] == pytest.approx(mine[2:], abs=0.06)
    realm.terminate()
    assert "referee" not in shell.finish(realm).stderr


@pytest.mark.per_platform
@pytest.mark.parametrize("how", ["ctrl+c", "stop", "kill the launcher"])
def test_quitting_leaves_nothing_behind_and_the_next_start_works(shell, how):
    _, server = shell.realm()
    play = ["play", *server, "--account", "alda", "--headless"]
    launcher = shell.start(*play, "--record", "a.pcap")
    assert shell.in_world()["processes"].keys() == {"net", "sim"}
    assert "already running" in shell.fails(*play)
    children = launcher.children()
    if how == "ctrl+c":
        press_ctrl_c(launcher)
    elif how == "stop":
        assert shell.run("stop").returncode == 0
        assert not any(map(alive, children))
    else:
        launcher.kill()
    result = shell.finish(launcher)  # which waits for the children too, as they share its pipes
    assert (result.returncode != 0, "Traceback" in result.stderr) == ("kill" in how, False)
    eventually(lambda: not any(map(alive, children)), "the children to end")
    assert '"LogOff"' in shell.run("decode", "a.pcap").stdout
    assert shell.run(*play, "--bot", shell.bot("print(bot.name)")).stdout == "Alda\n"


@pytest.mark.parametrize("victim", ["sim", pytest.param("net", marks=pytest.mark.per_platform)])
@pytest.mark.parametrize("blow", [psutil.Process.kill, psutil.Process.suspend], ids=["killed", "frozen"])
def test_a_killed_or_frozen_process_is_replaced_and_the_bot_goes_on(shell, victim, blow):
    bot = shell.bot("""
try:
    print("turning")
    await bot.move(1000, turn=1)
except drudge.DisconnectedError:
    await bot.wait_in_world()
start = bot.position
await asyncio.sleep(0.5)
assert bot.position == start
await bot.move(0.5, forward=1)
print(bot.position.distance_to(start) > 1)""")
    launcher = shell.start("play", "--headless", "--bot", bot)
    assert launcher.stdout.readline() == "turning\n"
    blow(psutil.Process(shell.status()["processes"][victim]["pid"]))
    result = shell.finish(launcher)
    assert (result.returncode, result.stdout) == (0, "True\n"), result.stderr


def test_the_processes_start_alone_in_any_order_and_outlive_the_bots_that_attach(shell):
    _, server = shell.realm()
    sim = shell.start("sim")
    eventually(lambda: shell.status()["processes"], "the sim")
    net = shell.start("net", *server, "--account", "alda")
    assert shell.in_world()["processes"] == {"net": {"pid": net.pid}, "sim": {"pid": sim.pid}}
    crashed = shell.run("run", shell.bot("await bot.move(0.1, forward=1)\n1 / 0"))
    assert (crashed.returncode, "bot.py" in crashed.stderr, "host.py" in crashed.stderr) == (1, True, False)
    runner = shell.start("run", shell.bot("print(flush=True)\nawait bot.move(1000, turn=1)"))
    runner.stdout.readline()
    eventually(lambda: shell.status()["characters"][0]["heading"] > 1, "the turn")
    runner.kill()
    eventually(lambda: shell.in_world() == shell.in_world(), "the character to stop")
    assert "Choose from: Alda" in shell.fails("run", "bot.py", "--character", "Zed")
    shell.run("stop")
    assert (shell.finish(net).returncode, shell.finish(sim).returncode) == (0, 0)
    assert "is not running" in shell.fails("run", "bot.py")


@pytest.mark.per_platform
def test_the_launcher_knows_its_processes_by_their_own_ids_and_they_use_its_environment(shell):
    launcher = shell.start(
        "play", "--headless", "--bot", shell.bot("import sys\nprint(ascii(sys.prefix))\ninput()")
    )
    assert launcher.stdout.readline() == f"{sys.prefix!a}\n"
    running = Instance().pids.running()
    assert running.pop("launcher") == launcher.pid
    assert set(running.values()) == {int(pid) for pid in Instance().files.read("children").split()}


def test_the_password_is_in_no_log_recording_command_line_or_bus_message(shell, home):
    instance, context = Instance(), zmq.Context()
    launcher = shell.start("play", "--headless", "--record", "a.pcap")
    ear = context.socket(zmq.SUB)
    ear.subscribe(b"")
    mouth = context.socket(zmq.PUB)
    for hub in ("net", "sim"):
        found = eventually(lambda hub=hub: endpoints.find(instance, hub), hub)
        endpoints.connect(found, mouth, ear)
    shell.in_world()
    places = [str(process.cmdline()).encode() for process in (launcher, *launcher.children())]
    places += [str(process.environ()).encode() for process in launcher.children()]
    assert not any("vispy" in str(process.memory_maps()) for process in launcher.children())
    shell.run("stop")
    places.append(b"".join(iter(lambda: ear.poll(0) and ear.recv(), 0)))
    context.destroy(linger=0)
    files = [shell.folder / "a.pcap", *(file for file in home.rglob("*") if file.is_file())]
    assert b"sim.snapshot" in places[-1]
    assert {"net.log", "sim.log", "launcher.log"} <= {file.name for file in files}
    for place in [*places, *(file.read_bytes() for file in files), repr(shell.finish(launcher)).encode()]:
        assert PASSWORD.encode() not in place


def test_a_recording_cut_by_a_kill_replays_the_same_way_every_time(shell):
    bot = shell.bot(
        "await bot.move(1, forward=1, turn=1)\nawait asyncio.sleep(0.5)\nprint(list(bot.position))\ninput()"
    )
    launcher = shell.start("play", "--headless", "--bot", bot, "--record", "a.pcap")
    ended_at = json.loads(launcher.stdout.readline())
    kill_family(launcher)
    first, second = (
        json.loads(shell.run("replay", "a.pcap", "--headless", *flags).stdout)
        for flags in ([], ["--speed", 10])
    )
    assert first == second
    assert list(first["characters"][0].values())[1:] == pytest.approx(ended_at, abs=0.06)


@pytest.mark.parametrize("way", ["bot", "script"])
def test_a_users_own_common_py_is_theirs(shell, way):
    shell.write("common.py", "from drudge import Bot\nWORD = 'mine'")
    shell.write("services.py", "WORD = 'also mine'")
    body = "import common, services\nawait bot.move(0.1, turn=1)\nprint(common.WORD, services.WORD)"
    bot = shell.bot(body)
    script = (
        (ROOT / "examples" / "own_script.py")
        .read_text()
        .replace("print(", "import bot as b; await b.main(bot); print(")
    )
    if way == "bot":
        result = shell.run("play", "--headless", "--bot", bot)
    else:
        result = shell.run(
            program=[shell.write("script.py", "import common\n" + script.partition('"""\n')[2])]
        )
    assert result.stdout.startswith("mine also mine\n"), result.stderr


@pytest.mark.per_platform
def test_in_a_fleet_one_failure_leaves_the_others_alone(shell):
    bot = shell.bot("""
async def hang(): time.sleep(1000)
class BotError(BaseException): pass
async def leave(): raise SystemExit
if bot.account == "bot1":
    raise RuntimeError("\\x1b[2J")
if bot.account == "bot2":
    await asyncio.sleep(2)
    await asyncio.gather(hang())
if bot.account == "bot7":
    async def interrupt(): raise BotError
    async with asyncio.TaskGroup() as group:
        group.create_task(interrupt())
if bot.account == "bot8":
    raise KeyboardInterrupt
if bot.account == "bot5":
    await asyncio.gather(leave())
if bot.account == "bot6":
    raise asyncio.CancelledError
await bot.move(4, turn=1)
print(bot.name, "turned all the way:", bot.position.heading > 343)""")
    result = shell.run("fleet", "--count", 8, "--bot", bot)
    assert result.returncode == 1
    assert sorted(line for line in result.stdout.split("\n") if "turned" in line) == [
        "Bot3 turned all the way: True",
        "Bot4 turned all the way: True",
    ]
    assert "logins: 8\nfailures: 5\n" in result.stdout
    assert "bot2 failed: BotHung" in result.stdout
    assert "bot7 failed: BotError: \nbot8 failed: KeyboardInterrupt" in result.stdout
    assert "\x1b" not in result.stdout + result.stderr


def test_each_of_a_fleets_bots_has_its_own_neighbouring_files_and_its_own_faults(shell):
    rows = {"mule": "Sven", "sven2": "Berit", "broken": "Nobody", "quits": "Noone"}
    for account in rows:
        (shell.folder / account).mkdir()
        shell.write(f"{account}/helper.py", f"WORD = {account!r}")
        shell.write(
            f"{account}/bot.py", "import helper\nasync def main(bot): print(helper.WORD, '=', bot.name)"
        )
    shell.write("broken/bot.py", "def (")
    shell.write("quits/bot.py", "raise SystemExit(2)")
    tables = [
        f'[[characters]]\naccount = "{a}"\ncharacter = "{c}"\nbot = "{a}/bot.py"' for a, c in rows.items()
    ]
    result = shell.run("fleet", "--create", shell.write("fleet.toml", "\n".join(tables)))
    assert {"mule = Sven", "sven2 = Berit"} <= set(result.stdout.split("\n")), result.stderr
    assert "broken failed: SyntaxError" in result.stdout
    assert "quits failed: exit(2)" in result.stdout


@pytest.mark.per_platform
def test_what_bots_print_goes_above_the_live_table_as_text(shell):
    printing = "print('[bold]\\x1b[2J', bot.name, file=sys.stderr)"
    bot = shell.bot(f"import asyncio, sys\n{printing}\nawait asyncio.sleep(4)")  # the table lags by a second
    result = shell.run("fleet", "--count", 2, "--bot", bot, FORCE_COLOR="1", TERM="xterm")
    assert result.returncode == 0
    assert "[bold]\\x1b[2J Bot2\n" in result.stderr
    assert "2 of 2 in the world" in result.stderr
