"""With real processes."""

import json

import pytest

from drudge import Route
from tests.processes import eventually, press_ctrl_c, shell  # noqa: F401

pytestmark = pytest.mark.per_platform


def test_a_walk_through_a_portal_is_recorded_and_the_portal_is_remembered(shell, home, tmp_path):  # noqa: F811
    file = tmp_path / "walk.nav"
    game = shell.start("play", "--headless", "--spawn", "0xA9B40019 [80 10 94.005]")
    shell.in_world()
    recorder = shell.start("record", file)
    eventually(file.exists, "the route")
    assert "--append or --overwrite" in shell.fails("record", file)
    bot = shell.bot("await bot.goto('0x01D90102 [20 -38 0.005]', portals=True)")
    assert shell.run("run", bot).returncode == 0
    press_ctrl_c(recorder)
    ended = shell.finish(recorder)
    assert (ended.returncode, f"waypoints in {file}" in ended.stderr) == (0, True)
    assert [each.name for each in Route.load(file) if each.kind != "point"] == ["Dungeon Portal"]
    press_ctrl_c(game)
    shell.finish(game)
    (stored,) = home.glob("portals/*.json")
    assert [link["name"] for link in json.loads(stored.read_bytes())["links"]] == ["Dungeon Portal"]
