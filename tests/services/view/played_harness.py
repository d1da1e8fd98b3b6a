"""The panels with no window, playing a real sim on the practice island by a fake clock."""

import contextlib
from unittest.mock import patch

from common.bus import topics
from common.bus.reliable_channel import Joined
from common.position import Position
from practice_realm.server.admin import AdminRealm
from practice_realm.server.contents.creatures import CREATURES
from services.net.config import AccountConfig
from services.sim.simulation import Simulation
from services.view.camera import Camera
from services.view.client_state import ClientState
from services.view.config import ViewConfig
from services.view.controls import Controls
from services.view.hud import Hud
from services.view.scene.world_scene import Pick
from services.view.ui import imgui
from tests.game import PERSON, through_the_bus
from tests.services.net.fake_network import FakeNetwork
from tests.services.view.controls_harness import ControlsHarness

_WIDGETS = ("button", "checkbox", "invisible_button", "selectable", "begin_tab_item", "menu_item")


class PlayedHarness(ControlsHarness):
    """It shows the first of the `accounts`."""

    def __init__(self, dats, accounts=("alda",), saved=None, **realm_options):
        self.realm = AdminRealm(dats, **{"populated": False, "seed": 3, **realm_options})
        self.sim = Simulation(dats, stream_land=False)
        logins = [AccountConfig(name, "secret", ask=True) for name in accounts]
        self.network = FakeNetwork(self.realm, logins, sim=self.sim)
        self.sent, self.told, self.camera, self.under_mouse = [], [], Camera(), 0
        self.client = ClientState(accounts[0], self._send)
        self.hud = Hud(ViewConfig(), self.client, self.camera, saved)
        self.ui, self.controls = (
            self.hud.ui,
            Controls(ViewConfig(), self.hud, lambda *_: Pick(self.under_mouse)),
        )
        self.ui.dats = dats
        self.network.on_sim_message = self._receive
        self.network.run(0.2)
        self._receive(Joined(1, True))
        self.until(lambda: not self.client.status_message or self.client.state(topics.Lobby).waiting)
        self.run(0.5)

    def _send(self, message):
        self.sent.append(message)
        self.sim.from_client(PERSON, through_the_bus(message))

    def _receive(self, message):
        self.told.append(message)
        self.hud.receive(message, self.network.now)

    def commands(self, kind):
        return [each for each in self.sent if isinstance(each, kind)]

    def lines(self, tab=None):
        return [line.text for line in self.ui.chat.lines if tab in (None, line.tab)]

    def run(self, seconds):
        for _ in range(round(seconds * 10)):
            if self.client.account:
                self.sim.from_client(PERSON, self.ui.movement.keys(self.client.account))
            self.network.run(0.1)
            self.hud.update(0.1)
            self.hud.lay_out(self.network.now)

    def until(self, done, limit=60.0):
        give_up_at = self.network.now + limit
        while not done():
            assert self.network.now < give_up_at, self.lines()
            self.run(0.1)

    def press(self, *keys):
        for key in keys:
            self.controls.key_down(key, False, self.network.now)

    def carried(self, name):
        return next(guid for guid, info in self.client.objects.items() if info.name == name)

    def nearby(self, east=0, north=0):
        x, y, z = self.client.position.world
        return Position.outdoors(x + east, y + north, z)

    def spawn(self, name, **offset):
        weenie = next(each for each in CREATURES if each.name == name).weenie_class
        guid = self.realm.spawn(weenie, self.nearby(**offset)).guid
        self.until(lambda: guid in self.client.objects)
        return guid

    def place_of(self, label):
        """The middle of the last widget whose label holds that text, in fractions of the window."""
        found = []

        def recording(widget):
            def record(name, *arguments, **options):
                outcome = widget(name, *arguments, **options)
                if label == name or (not label.isdigit() and label in name):
                    found.append((imgui.get_item_rect_min(), imgui.get_item_rect_max()))
                return outcome

            return record

        with contextlib.ExitStack() as stack:
            for name in _WIDGETS:
                stack.enter_context(patch.object(imgui, name, recording(getattr(imgui, name))))
            self.hud.lay_out(self.network.now)
        assert found, f"no widget '{label}'"
        return tuple(
            (low + high) / 2 / size for low, high, size in zip(*found[-1], self.ui.gui.size, strict=True)
        )

    def point_at(self, label):
        self.controls.point(self.place_of(label))
        self.run(0.1)

    def click(self, label, times=1):
        place = self.place_of(label)
        for _ in range(times):
            self.controls.click(*place, self.network.now)
            self.controls.release(*place, self.network.now)
        self.run(0.5)

    def right_click(self, label):
        self.point_at(label)
        self.controls.drag(True)
        self.controls.drag(False)
        self.run(0.1)

    def drag(self, label, to):
        end = self.place_of(to)
        self.controls.click(*self.place_of(label), self.network.now)
        self.controls.point(end)
        self.run(0.3)
        self.controls.release(*end, self.network.now)
        self.run(0.5)
