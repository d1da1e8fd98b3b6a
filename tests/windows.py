"""A private X display with OpenGL, and real keys and clicks on it. Import the fixture into a test module."""

import contextlib
import os
import shutil
import subprocess
import sys

import pytest
from PIL import ImageGrab

from tests.processes import eventually

_PROBE = "from services.view.diagnosis import main; main()"


class Desktop:
    """Windows' own display. It can be drawn on, but tests that press keys need X11 and are marked `posix`."""

    @property
    def env(self):
        return dict(os.environ)


class Display:
    def __init__(self, name):
        self.name = name

    @property
    def env(self):
        """For a process that is to open its window here."""
        env = {key: value for key, value in os.environ.items() if key != "WAYLAND_DISPLAY"}
        return env | {"DISPLAY": self.name, "XDG_SESSION_TYPE": "x11"}

    def xdotool(self, *arguments):
        done = subprocess.run(
            ["xdotool", *map(str, arguments)], env=self.env, capture_output=True, text=True, timeout=30
        )
        return done.stdout.strip()

    def focus(self, title="^Drudge"):
        """Wait for a window, give it the keyboard (there is no window manager to), and return its id."""
        window = eventually(
            lambda: self.xdotool("search", "--onlyvisible", "--name", title), "a window"
        ).split()[0]
        self.xdotool("windowfocus", "--sync", window)
        return window

    def grab(self):
        """The whole screen, as a Pillow image."""
        return ImageGrab.grab(xdisplay=self.name)


@contextlib.contextmanager
def xvfb(*options):
    if missing := [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]:
        pytest.skip(f"no GL window can be tested without {missing[0]}")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x720x24",
        "-nolisten",
        "tcp",
        "-noreset",
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()  # it picks a free one, and says so once it is ready
            if not number:
                pytest.skip("no GL: Xvfb did not start")
            yield Display(f":{number}")
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def display():
    if sys.platform == "win32":
        yield Desktop()
        return
    with xvfb() as display:
        probe = subprocess.run(
            [sys.executable, "-c", _PROBE], env=display.env, capture_output=True, text=True
        )
        if probe.returncode:
            pytest.skip(f"no GL under Xvfb: {probe.stdout}{probe.stderr}")
        yield display
