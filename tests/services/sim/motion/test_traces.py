"""Against what ACE's own physics and animation code did with the same commands."""

import json
import subprocess
import sys

import msgspec
import pytest
from pytest import approx

from common.geometry import heading_gap
from common.position import Position
from scripts.benchmarks.stray import replay
from scripts.trace import Trace, play
from services.sim.motion.outcome import Outcome
from tests.reference import ROOT, WORLD, expected
from tests.services.sim.motion.rig import reference_dats

TRACES = {trace["name"]: trace for trace in expected("traces")["traces"]}
ANIMATION_TRACES = {trace["name"]: trace for trace in expected("animation_traces")["traces"]}
OPEN_TERRAIN = [
    *("stand", "walk", "run_rate_1", "run_rate_2_5", "walk_backward", "run_backward"),
    *("sidestep_right", "sidestep_left_running", "turn_right", "turn_left_running"),
    *("run_and_turn", "run_and_sidestep", "uphill", "downhill", "slope_just_walkable"),
    *("landblock_edge", "landblock_corner", "drop_from_air"),
    *("jump_standing", "jump_standing_small", "jump_running"),
]


def run_script(*arguments):
    command = [sys.executable, ROOT / "scripts" / "trace.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("name", OPEN_TERRAIN)
def test_open_terrain(name):
    trace = TRACES[name]
    for actor, tick in zip(
        play(reference_dats(), msgspec.convert(trace, Trace)), trace["ticks"], strict=True
    ):
        assert actor.position.distance_to(Position(tick["cell"], tick["x"], tick["y"], tick["z"])) < 0.02
        assert abs(heading_gap(actor.heading, tick["heading"])) < 0.1


@pytest.mark.parametrize("name", ANIMATION_TRACES)
def test_animation(name):
    trace = ANIMATION_TRACES[name]
    script = msgspec.convert(
        trace | {"start": TRACES["stand"]["start"], "length": len(trace["ticks"])}, Trace
    )
    for actor, tick in zip(play(reference_dats(), script), trace["ticks"], strict=True):
        assert actor.animation == tick["anim"]
        assert (actor.frame, actor.frame_rate) == approx((tick["frame"], tick["framerate"]), abs=0.001)


def test_the_script_needs_no_recorded_ticks(tmp_path):
    names = ["door_closed", "door_open"]
    blind = [{key: value for key, value in TRACES[name].items() if key != "ticks"} for name in names]
    (tmp_path / "traces.json").write_text(json.dumps({"traces": blind}))
    lines = [json.loads(line) for line in run_script(WORLD, tmp_path / "traces.json").stdout.splitlines()]
    assert [line["name"] for line in lines] == names
    for line in lines:
        for ours, theirs in zip(line["ticks"], TRACES[line["name"]]["ticks"], strict=True):
            assert ours["cell"] == theirs["cell"]
            assert ours == approx({key: theirs[key] for key in ours}, abs=0.02)


def test_the_script_explains_a_bad_file(tmp_path):
    (tmp_path / "traces.json").write_text('{"traces": [{"name": "x"}]}')
    result = run_script(WORLD, tmp_path / "traces.json")
    assert result.returncode == 1
    assert "missing required field `start`" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_creature_finds_the_player_and_its_home_without_positions():
    result = replay(with_positions=False)
    creature = result.creature
    touching = creature.body.radius + result.player.body.radius
    assert result.gaps[1:] == approx(
        [touching + 0.3] * 4, abs=0.01
    )  # the first attack finds it a stride short
    assert result.gaps[0] < touching + 1.5
    for _ in range(300):
        creature.world.tick()
    assert creature.move_to.outcome is Outcome.OK
    assert creature.position.distance_to(Position(0xA9B30010, 46.0, 177.0, 94.0)) < creature.body.radius + 0.6


def test_a_creature_with_positions_never_jumps():
    result = replay(with_positions=True)
    twice_its_top_speed = 2 * 4.0 * 1.635 / 30
    assert max(result.steps) <= twice_its_top_speed
    assert sorted(result.strays)[len(result.strays) // 2] < 0.35
