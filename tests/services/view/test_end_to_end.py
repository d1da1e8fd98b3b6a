"""Real keys in a real window move a character on the practice realm, and the view comes and goes."""

import time

import numpy as np
import pytest

from common.bus.node import Bus
from common.bus.poses import TICK_SECONDS
from common.bus.replica import WorldReplica
from common.geometry import heading_gap
from common.instance import Instance
from tests.processes import eventually, shell  # noqa: F401
from tests.services.view.fake_sim import WALK
from tests.windows import display  # noqa: F401

SMALL = "[view]\nwidth = 400\nheight = 240\nmax_fps = 15\n"


class SnapshotReader:
    """Reads the sim's snapshots, whose ticks are a clock that a busy machine does not upset."""

    def __init__(self, bus):
        self._bus, self._replica = bus, WorldReplica(bus.send)

    def look(self):
        self._bus.wait(0.1)
        for message in self._bus.receive(time.perf_counter()):
            self._replica.apply(message)
        character = self._replica.find("")
        return character and self._replica.poses.get(character.guid)

    def wait_for(self, check, what):
        """Returns the pose that passed, and the sim's time then."""
        for _ in range(3000):
            if (pose := self.look()) and check(pose):
                return pose, self._replica.snapshot.tick * TICK_SECONDS
        pytest.fail(f"gave up waiting for {what}")


def shows_the_character(display):  # noqa: F811
    red, green, blue = np.moveaxis(np.asarray(display.grab()).astype(int), -1, 0)
    return ((green > red + 20) & (green > blue + 20)).sum() > 3000 and (blue > 2.5 * green + 20).sum() > 40


@pytest.mark.posix
def test_walk_kill_the_view_and_start_another(shell, display):  # noqa: F811
    desktop = {
        "DISPLAY": display.name,
        "XDG_SESSION_TYPE": "x11",
        "DRUDGE_SETTINGS": shell.write("view.toml", SMALL),
    }
    first = shell.start("view", **desktop)
    shell.start("play", "--headless")
    display.focus()
    with Bus.join(Instance(), "sim") as bus:
        reader = SnapshotReader(bus)
        eventually(lambda: shows_the_character(display), "the first view")
        shell.in_world()
        start = reader.wait_for(bool, "the character")[0].position

        display.xdotool("keydown", "w")
        reader.wait_for(lambda pose: pose.position.y > start.y + 2, "it to walk north")
        display.xdotool("keyup", "w", "keydown", "d")
        reader.wait_for(
            lambda pose: heading_gap(pose.position.heading, start.heading) > 20, "it to turn right"
        )
        display.xdotool("keyup", "d", "key", "space")
        reader.wait_for(lambda pose: pose.position.z > start.z + 0.1, "it to jump")
        display.xdotool("keydown", "w")
        reader.wait_for(lambda pose: pose.animation == WALK, "it to walk again")
        first.kill()
        _, killed_at = reader.wait_for(bool, "the character")
        _, released_at = reader.wait_for(lambda pose: pose.animation != WALK, "the key to be released")
        assert released_at - killed_at <= 0.6 + 1e-6
    display.xdotool("keyup", "w")

    eventually(lambda: not shows_the_character(display), "the window to go")
    second = shell.start("view", **desktop)
    eventually(lambda: shows_the_character(display), "the second view")
    assert sum(second.cpu_times()[:2]) < 3.0  # its own time, since other tests share the machine
    status = shell.in_world()
    assert status["processes"]["view"] == {"pid": second.pid}
    assert status["characters"][0]["y"] > start.y + 2

    assert shell.run("view", "--screenshot", "beside.png", **desktop).returncode == 0
    assert (shell.folder / "beside.png").stat().st_size > 20_000
    assert shell.run("stop").returncode == 0
    assert shell.finish(second).returncode == 0
