"""The controls and panels with no window, driven by a test's keys and clicks."""

from services.view.camera import Camera
from services.view.client_state import ClientState
from services.view.config import ViewConfig
from services.view.controls import Controls
from services.view.hud import Hud
from services.view.scene.world_scene import Pick
from tests.services.view.fake_sim import ACCOUNT, FakeSim, town

DOOR, GROUND = 0.25, 0.75  # where they are across the window


class ControlsHarness:
    def __init__(self, saved=None, **settings):
        self.sent, self.camera = [], Camera()
        config = ViewConfig(**settings)
        self.hud = Hud(config, ClientState("", self.sent.append), self.camera, saved)
        self.ui = self.hud.ui
        for message in FakeSim().introduction():
            self.hud.receive(message, 0.0)
        self.sent.clear()
        objects = {DOOR: Pick(7), GROUND: Pick(place=town(1, 2))}
        self.controls = Controls(config, self.hud, lambda across, _: objects[across])

    @property
    def keys(self):
        return self.ui.movement.keys(ACCOUNT)

    def panel(self, kind):
        return next(panel for panel in self.ui.panels if isinstance(panel, kind))

    @property
    def last_line(self):
        return self.ui.chat.lines[-1].text

    def press(self, *keys):
        for key in keys:
            self.controls.key_down(key, False, 0.0)

    def tap(self, *keys):
        for key in keys:
            self.press(key)
            self.controls.key_up(key)

    def type(self, text):
        for letter in text:
            self.press(key := {" ": "space", "/": "slash"}.get(letter, letter.lower()))
            self.controls.letter(letter)
            self.controls.key_up(key)

    def enter(self, line):
        self.tap("enter")
        self.type(line)
        self.tap("enter")
