"""The examples and the bots in the manual, on the practice island."""

import asyncio
import re
import runpy

import pytest

import drudge
from common.dat.library import Dats
from drudge.fleets.config import load_fleet
from practice_realm.island import ensure_island
from practice_realm.server.admin import AdminRealm
from tests.game import Game
from tests.reference import ROOT

pytestmark = pytest.mark.usefixtures("home")

DOCUMENTED_BOTS = {
    f"{page.name}-{number}": code
    for page in [
        ROOT / "README.md",
        ROOT / "docs" / "bots.md",
        ROOT / "docs" / "first-bot.md",
        ROOT / "docs" / "hunting.md",
        ROOT / "docs" / "routes.md",
        ROOT / "docs" / "travel.md",
    ]
    for number, code in enumerate(
        re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    )
    if "async def main(bot" in code
}


@pytest.fixture(scope="module")
def island():
    return Dats(ensure_island())


@pytest.fixture
def play(island):
    def play(script, *instances):
        game = Game(*instances, dats=island, realm=AdminRealm(island, seed=1), report_interval=1.0)
        game.play(script)
        assert game.realm.referee.log == []

    return play


def example(name):
    return runpy.run_path(ROOT / "examples" / f"{name}.py")["main"]


def test_patrol(play, capsys):
    play(example("patrol"))
    assert capsys.readouterr().out.count("done") == 3


def test_dungeon_run(play, capsys):
    play(example("dungeon_run"))
    assert re.fullmatch(
        r"At the bottom: 0x01D90108 .*\nBack under the sky at 42\.\dN, 33\.\dE\n", capsys.readouterr().out
    )


def test_follower(play, capsys):
    async def script(follower, leader):
        following = asyncio.create_task(example("follower")(follower))
        await leader.use("Door")
        await asyncio.sleep(5)
        assert follower.position.distance_to(leader.position) < 2.6
        await leader.say("@teleloc 0x01D90100 [20 -40 0.005]")
        await following

    play(script, ["alda"], ["berit"])
    assert capsys.readouterr().out == "Lost 'Berit'\n"


def test_greeter(play):
    async def script(greeter, visitor):
        greeting, answers = asyncio.create_task(example("greeter")(greeter)), visitor.events(drudge.Tell)
        await visitor.move(1.3, sidestep=1, run=True)
        await asyncio.sleep(1)
        await visitor.tell("Alda", "hello")
        assert (await anext(answers)).text == "Well met, Berit. You are 4 m from me."
        assert greeter.position.heading == pytest.approx(90, abs=1)
        await visitor.tell("Alda", "Goodbye")
        await greeting
        assert (await anext(answers)).text == "Safe travels!"

    play(script, ["alda"], ["berit"])


def test_the_fleet_file():
    alda, berit = load_fleet(ROOT / "examples" / "fleet.toml", None, None, False, None, {}).members
    assert (alda.login.account, alda.spec.bot) == ("alda", str(ROOT / "examples" / "patrol.py"))
    assert (berit.login.character, berit.login.create) == ("Berit the Bold", True)


@pytest.mark.parametrize("name", DOCUMENTED_BOTS)
def test_a_bot_in_the_manual_runs_to_its_end(play, capsys, monkeypatch, name):
    monkeypatch.chdir(ROOT)
    exec(DOCUMENTED_BOTS[name], namespace := {})
    play(namespace["main"])
    assert capsys.readouterr().out
