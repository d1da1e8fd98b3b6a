"""The view process under Xvfb, driven with real keys and clicks, against a fake sim on the real bus."""

import contextlib
import json
import subprocess
import sys
import threading
import time
from collections import deque

import numpy as np
import pytest
from PIL import Image

from common.bus import topics
from common.bus.node import Bus
from common.instance import Instance
from tests.processes import eventually
from tests.reference import WORLD
from tests.services.view.fake_sim import MONSTER, FakeSim, town
from tests.windows import display, xvfb  # noqa: F401

BEAST = 0x80000001
SMALL = {"width": 400, "height": 240, "draw_distance": 1, "max_fps": 15}
RUN_VIEW = """
import json, sys, threading
from common.errors import DrudgeError
from services.view.config import ViewConfig
from services.view.process import run
try:
    run(ViewConfig(**json.loads(sys.argv[1])), threading.Event())
except DrudgeError as error:
    sys.exit(str(error))
"""


class FakeSimServer:
    def __init__(self):
        self.scene, self.heard, self.keys = FakeSim(town(84, 50)), deque(), None
        self.scene.put(BEAST, town(87, 50), "Beast", "monster", MONSTER, scale=2.0)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()

    def next(self, kind):
        eventually(lambda: any(isinstance(message, kind) for message in list(self.heard)), kind.__name__)
        return next(message for message in iter(self.heard.popleft, None) if isinstance(message, kind))

    def wait_for_keys(self, *held, run=False):
        eventually(lambda: self.keys and (self.keys.held, self.keys.run) == (held, run), f"the keys {held}")

    def _serve(self):
        with Instance().pids.register("sim"), Bus.serve(Instance(), "sim") as bus:
            Instance().files.write("dats", str(WORLD))
            while not self._stop.wait(1 / 30):
                for message in bus.receive(time.perf_counter()):
                    if isinstance(message, topics.Describe):
                        for answer in self.scene.description():
                            bus.send(answer)
                    elif isinstance(message, topics.Keys):
                        self.keys = message
                    elif isinstance(message, topics.Command):
                        self.heard.append(message)
                bus.send(self.scene.snapshot())


def view_command(**settings):
    return [sys.executable, "-c", RUN_VIEW, json.dumps(SMALL | settings)]


@contextlib.contextmanager
def open_view(display):  # noqa: F811
    with subprocess.Popen(view_command(), env=display.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield
        finally:
            process.kill()
        assert process.stderr.read() == ""


def grassy(picture):
    """How much of it is green."""
    red, green, blue = np.moveaxis(np.asarray(picture)[..., :3].astype(int), -1, 0)
    return ((green > red + 20) & (green > blue + 20)).sum()


def purple_middle(picture):
    red, green, blue = np.moveaxis(np.asarray(picture).astype(int), -1, 0)
    rows, columns = np.nonzero((red > green + 20) & (blue > green + 25))
    return (round(np.median(columns)), round(np.median(rows))) if len(rows) > 100 else None


def without_display(env):
    return {name: value for name, value in env.items() if name != "DISPLAY"}


@pytest.mark.posix
def test_keys_mouse_chat_and_resizing(display, home):  # noqa: F811
    x = display.xdotool
    with open_view(display):
        window = display.focus()  # before there is any sim
        with FakeSimServer() as sim:
            beast = eventually(lambda: purple_middle(display.grab()), "the beast to be drawn")
            assert x("getwindowname", window) == "Drudge: Alice"

            x("keydown", "w", "keydown", "x", "keydown", "shift")
            sim.wait_for_keys("forward", "step_right", run=True)
            x("key", "Tab")
            sim.wait_for_keys()
            x("keyup", "w", "keyup", "x", "keyup", "shift", "key", "Tab", "key", "space", "keydown", "a")
            sim.wait_for_keys("turn_left")
            assert sim.keys.presses == {"forward": 1, "step_right": 1, "jump": 1, "turn_left": 1}

            x("mousemove", *beast, "click", "--repeat", 2, "--delay", 1, 1)
            assert sim.next(topics.Use).target == BEAST
            x("key", "F2", "mousemove", "--window", window, 100, 150, "click", 1)  # the chat was there
            place = sim.next(topics.GoTo).position
            assert (place.x < 82, place.y < 53, place.z) == (True, True, pytest.approx(94))

            x("mousemove", "--window", window, 200, 120, "key", "m")
            eventually(lambda: x("mousemove_relative", 20, 0) or sim.keys.mouse_turn > 5, "the mouse to turn")
            x("key", "Escape", "keyup", "a", "key", "Return")
            x("type", "/tell Bob, was sad")
            x("key", "Return")
            say = sim.next(topics.Say)
            assert (say.to, say.text, say.by_person) == ("Bob", "was sad", True)
            assert sum(sim.keys.presses.values()) == 4

            x("key", "slash", "l", "o", "c", "Return", "Return", "o", "k", "Return")
            assert sim.next(topics.Say).text == "ok"
            x("key", "Return", "key", "ctrl+v", "key", "Return")
            assert sim.next(topics.Say).text.startswith("0xA9B4001B [84.000000 50.000000")

            before = grassy(display.grab())
            x("windowsize", window, 800, 480)
            eventually(lambda: grassy(display.grab()) > 3 * before, "the larger window to be filled")
            x("windowsize", window, 400, 240, "keydown", "s")
            sim.wait_for_keys("back")

        with FakeSimServer() as sim:  # a new one, which is told what is held
            sim.wait_for_keys("back")
            x("windowfocus", 0)
            sim.wait_for_keys()
            x("keyup", "s")


@pytest.mark.posix
def test_a_screenshot_needs_no_display_and_sends_no_keys(display, home, tmp_path):  # noqa: F811
    env = without_display(display.env)
    with FakeSimServer() as sim:
        subprocess.run(view_command(screenshot=str(tmp_path / "scene.png")), env=env, check=True, timeout=60)
    with Image.open(tmp_path / "scene.png") as picture:
        assert picture.size == (400, 240)
        assert grassy(picture) > 50_000
        assert purple_middle(picture)[0] > 230
    assert (sim.keys, list(sim.heard)) == (None, [])


def complaint(env, **settings):
    done = subprocess.run(view_command(**settings), env=env, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


@pytest.mark.posix
def test_each_fault_is_one_clear_line(display, home, tmp_path):  # noqa: F811
    picture = str(tmp_path / "scene.png")
    assert "no display" in complaint(without_display(display.env))
    assert "is not there" in complaint(display.env, screenshot=str(tmp_path / "absent" / "scene.png"))
    assert "No sim answers" in complaint(display.env, screenshot=picture)
    with FakeSimServer():
        assert "Choose from: Alice" in complaint(display.env, screenshot=picture, character="Bob")
    with xvfb("-extension", "GLX") as bare:
        assert "no OpenGL" in complaint(bare.env)
    assert list(tmp_path.iterdir()) == []
