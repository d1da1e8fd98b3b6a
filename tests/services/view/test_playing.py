"""A round of the game, played with real keys and a real mouse in a real window, on the realm and on ACE.

A bot on the same character only sets the scene and checks the outcome.
"""

import asyncio
import json
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager
from unittest.mock import patch

import pytest

import drudge
from common.files import read_or_empty
from practice_realm.server import process
from practice_realm.server.config import ServerConfig
from tests.drudge.fighting.outfits import FIELD, mage, teleport
from tests.live import LIVE_DATS, LIVE_SERVER, new_account
from tests.reference import ROOT
from tests.scenes import create, gameplay_realm
from tests.windows import display  # noqa: F401

SETTINGS = {
    "instance": "playing",
    "width": 900,
    "height": 500,
    "text_scale": 0.65,
    "draw_distance": 1,
    "max_fps": 4,
}


@pytest.fixture(params=["realm", pytest.param("ace", marks=pytest.mark.live)])
def login(request, home, gameplay_dats):
    """What `drudge.start` needs."""
    if request.param == "ace":
        if not LIVE_SERVER:
            pytest.skip("DRUDGE_LIVE_SERVER names no ACE server")
        new = new_account()
        yield {"server": LIVE_SERVER, "account": new.account, "password": new.password, "dats": LIVE_DATS}
        return
    stop, ports = threading.Event(), queue.Queue()
    config = ServerConfig(port=0, dats=str(gameplay_dats))
    server = threading.Thread(target=process.run, args=(config, stop, ports.put))
    with patch.object(process, "Realm", lambda dats, now, **_: gameplay_realm(dats, now)):
        server.start()
        port = ports.get(timeout=60)
    yield {"server": f"127.0.0.1:{port}", "account": "alda", "password": "secret", "dats": gameplay_dats}
    stop.set()
    server.join()


async def until(check, what):
    for _ in range(600):
        if result := check():
            return result
        await asyncio.sleep(0.1)
    pytest.fail(f"gave up waiting for {what}")


class Person:
    def __init__(self, display, report):  # noqa: F811
        self._display, self._report = display, report

    @contextmanager
    def window(self):
        self._report.unlink(missing_ok=True)
        command = [sys.executable, "-m", "tests.services.view.spied_view", self._report, json.dumps(SETTINGS)]
        with subprocess.Popen(command, env=self._display.env, cwd=ROOT) as view:
            try:
                yield
            finally:
                self._display.grab().save(self._report.with_name("last.png"))  # to look at after a failure
                view.kill()

    async def do(self, *words):
        await asyncio.to_thread(self._display.xdotool, *words)

    async def see(self, name):
        """The pixel of the first thing whose name begins so, once it has come to rest."""

        def place():
            places = json.loads(read_or_empty(self._report) or "{}")
            return next(([*map(round, at)] for each, at in places.items() if each.startswith(name)), None)

        before = None
        while before != (before := await until(place, f"'{name}' on the screen")):
            await asyncio.sleep(0.6)
        return before

    async def sit_down(self):
        await asyncio.to_thread(self._display.focus)
        await self.see("Packs")

    async def click(self, name, times=1):
        await self.do("mousemove", *await self.see(name), "click", "--repeat", times, "--delay", 1, 1)

    async def drag(self, name, onto):
        start, end = await self.see(name), await self.see(onto)
        await self.do("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)


@pytest.mark.posix
def test_kill_loot_wield_cast_and_sell(login, display, tmp_path):  # noqa: F811
    person = Person(display, tmp_path / "places.json")

    async def play():
        async with drudge.start(**login, instance=SETTINGS["instance"]) as bot:
            await teleport(bot, FIELD)
            await mage(bot, 7001)
            await bot.command("modifyattr Strength 100")
            prey = await create(bot, "drudge")
            with person.window():
                await person.sit_down()
                if login["server"] == LIVE_SERVER:
                    await person.click("OK")  # ACE welcomes a new character with a pop-up
                await person.click("Drudge")
                await person.do("key", "f")
                await until(lambda: prey.dead, "the kill")
                await person.see("Corpse of Drudge")
                await person.do("key", "e")
                await person.see("Take all")

            with person.window():  # a new one shows the corpse again
                await person.sit_down()
                await person.click("Take all")
                await until(
                    lambda: bot.count("Hand Axe") and bot.pyreals == 37 and bot.count("Apple"), "the loot"
                )
                [axe] = bot.carried("Hand Axe")
                await person.do("key", "i")
                await person.click("Empty. Close it")
                await person.drag("Hand Axe", "Head")
                await until(lambda: axe.wielded, "the axe to be wielded")

                await person.click("Spells")
                await person.click("Brawn I", times=2)
                await until(lambda: [each.name for each in bot.enchantments] == ["Brawn I"], "the buff")
                await person.do("key", "b")

                await bot.face(270)
                await create(bot, "vendor")
                await person.drag("Apple", "Trader Bram")
                await person.click("Sell for")
                await until(lambda: bot.pyreals > 37 and not bot.count("Apple"), "the sale")

    asyncio.run(play())
