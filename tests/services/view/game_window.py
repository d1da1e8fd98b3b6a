"""The panels on a Game's first sim, with no OpenGL, driven by a test's keys and mouse on the fake clock."""

import asyncio

from services.view.camera import Camera
from services.view.client_state import ClientState
from services.view.config import ViewConfig
from services.view.controls import Controls
from services.view.hud import Hud
from services.view.scene.world_scene import Pick
from tests.game import Line

WORLD = (500, 100)  # a pixel with no panel on it


class GameWindow:
    def __init__(self, game, places, saved=None):
        """`places` is what `spying` gives."""
        self.game, self.places, self.under_mouse = game, places, 0
        self.line = Line(game, 0, 50 + len(game.lines))
        game.lines.append(self.line)
        self.sent, self.told = [], []  # to the sim, and by it
        self.hud = Hud(ViewConfig(), ClientState("", self._send), Camera(), saved)
        self.controls = Controls(ViewConfig(), self.hud, lambda *_: Pick(self.under_mouse))
        self.ui = self.hud.ui

    @property
    def chat(self):
        return [line.text for line in self.ui.chat.lines]

    def panel(self, kind):
        return next(panel for panel in self.ui.panels if isinstance(panel, kind))

    async def wait(self, seconds=0.5):
        for _ in range(round(seconds / 0.1)):
            await asyncio.sleep(0.1)
            self.frame()

    def frame(self):
        for message in self.line.receive(self.game.now):
            self.told.append(message)
            self.hud.receive(message, self.game.now)
        self.hud.update(0.1)
        self.hud.lay_out(self.game.now)

    def _send(self, message):
        self.sent.append(message)
        self.line.send(message)

    async def until(self, check, seconds=60):
        for _ in range(seconds * 2):
            await self.wait()
            if check():
                return await self.wait()
        raise AssertionError(f"It never happened. The chat ends: {self.chat[-3:]}")

    def tap(self, *keys):
        for key in keys:
            self.controls.key_down(key, False, self.game.now)
            self.controls.key_up(key)

    def type(self, text):
        for letter in text:
            self.controls.letter(letter)

    def point(self, where):
        """At a pixel, at the first thing of that name, or at an object in the world. Gives the fractions."""
        if hasattr(where, "guid"):
            self.under_mouse, where = where.guid, WORLD
        elif where == WORLD:
            self.under_mouse = 0
        x, y = self.places[where][0] if isinstance(where, str) else where
        at = x / self.ui.gui.size[0], y / self.ui.gui.size[1]
        self.controls.point(at)
        self.hud.lay_out(self.game.now)
        return at

    def click(self, where, times=1):
        at = self.point(where)
        for _ in range(times):
            self.controls.click(*at, self.game.now)
            self.controls.release(*at, self.game.now)

    def drag(self, start, end):
        self.controls.click(*self.point(start), self.game.now)
        self.point(end)
        self.controls.release(*self.point(end), self.game.now)

    def right_click(self, where):
        self.point(where)
        self.controls.drag(True)
        self.controls.drag(False)

    def choose(self, item, entry):
        """From the item's menu."""
        self.right_click(item)
        self.click(entry)
