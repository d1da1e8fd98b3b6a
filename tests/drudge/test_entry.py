"""`drudge.start` and `drudge.attach`, as a notebook or a script of one's own uses them."""

import pytest

import drudge
from common.instance import Instance
from tests.processes import eventually, shell  # noqa: F401

# ruff: noqa: F811

CELLS = """
import asyncio, drudge, time
cell = asyncio.new_event_loop().run_until_complete  # the loop runs only during a cell
async def first():
    return await asyncio.create_task(drudge.start(instance="mine", record="a.pcap"))
bot = cell(first())
time.sleep(3.5)
async def second():
    home = bot.position
    other = await drudge.attach("mine")
    await other.close()
    await other.close()
    await bot.move(0.5, forward=1)
    print(other.name == bot.name, bot.position.distance_to(home) > 1)
    await asyncio.gather(bot.close(), bot.close())
    try:
        await bot.say("hello")
    except drudge.DisconnectedError:
        print("closed")
cell(second())
"""
FORGETFUL = """
import asyncio, drudge
async def main():
    print((await drudge.start(record="a.pcap")).in_world)
asyncio.run(main())
"""
FORKING = """
import asyncio, drudge, os, sys, time
async def main():
    async with drudge.start(instance="mine") as bot:
        if not (child := os.fork()):
            sys.exit()
        os.waitpid(child, 0)
        if not os.fork():
            time.sleep(1000)
        await bot.move(0.2, turn=1)
        print("turned", flush=True)
        await asyncio.sleep(1000)
asyncio.run(main())
"""


@pytest.mark.per_platform
def test_cells_of_a_notebook(shell):
    result = shell.run(program=[shell.write("script.py", CELLS)])
    assert (result.stdout, result.stderr, Instance("mine").pids.running()) == ("True True\nclosed\n", "", {})
    assert '"LogOff"' in shell.run("decode", "a.pcap").stdout


@pytest.mark.per_platform
def test_a_script_that_forgets_to_close_logs_off_and_leaves_nothing(shell, home):
    result = shell.run(program=[shell.write("script.py", FORGETFUL)])
    assert (result.stdout, result.stderr, list((home / "instances").iterdir())) == ("True\n", "", [])
    assert '"LogOff"' in shell.run("decode", "a.pcap").stdout


@pytest.mark.posix
def test_a_forked_child_neither_ends_the_instance_nor_keeps_it_alive(shell):
    script = shell.start(program=[shell.write("script.py", FORKING)])
    assert script.stdout.readline() == "turned\n"
    assert Instance("mine").pids.running().keys() == {"launcher", "net", "sim", "realm"}
    script.kill()
    eventually(lambda: not Instance("mine").pids.running(), "the instance to end")


@pytest.mark.parametrize(
    ("call", "given", "error"),
    [
        (drudge.start, {"server": 9000}, TypeError),
        (drudge.start, {"server": "host:70000"}, drudge.DrudgeError),
        (drudge.start, {"account": "a" * 65}, drudge.DrudgeError),
        (drudge.start, {"password": b"hunter2"}, TypeError),
        (drudge.start, {"password": "hunter2" * 19}, drudge.DrudgeError),
        (drudge.start, {"record": True}, TypeError),
        (drudge.start, {"dats": "a\0b"}, ValueError),
        (drudge.attach, {"instance": 2}, TypeError),
        (drudge.attach, {"character": ["Alda"]}, TypeError),
        (drudge.attach, {"character": "a" * 1000}, drudge.DrudgeError),
    ],
)
def test_a_bad_argument_raises_at_the_call(home, call, given, error):
    with pytest.raises(error) as caught:
        call(**given)
    assert ("hunter2" in str(caught.value), list(home.iterdir())) == (False, [])
