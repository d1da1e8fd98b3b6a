import math
import random

import numpy as np
import pytest

from common.bus.poses import POSE, TICK_SECONDS
from common.bus.topics import Snapshot
from common.position import Position
from services.view.timeline import Timeline
from tests.services.view.stage import PLAYER, READY, SWING, Stage, town


def play(stage, each_tick, ticks, frame_seconds, lateness=lambda: 0.0):
    """The player's row in each frame, as a dictionary."""
    timeline, arrivals = Timeline(), []
    for tick in range(ticks):
        each_tick(tick)
        arrivals.append((stage.snapshot(), 1000 + stage.now + lateness()))
    frames = []
    for now in np.arange(arrivals[0][1], arrivals[-1][1], frame_seconds):
        while arrivals[0][1] <= now:
            timeline.add(*arrivals.pop(0))
        bodies = timeline.at(now)
        frames.append({name: column[bodies.row_of(PLAYER)] for name, column in bodies._asdict().items()})
    return frames


@pytest.mark.parametrize("frame_rate", [24, 60, 144])
def test_steady_motion_over_a_landblock_edge_is_steady_despite_late_snapshots(frame_rate):
    stage, dice = Stage(), random.Random(3)
    frames = play(
        stage,
        lambda tick: stage.move(PLAYER, town(50, 180 + tick * 0.2)),
        120,
        1 / frame_rate,
        lambda: dice.uniform(0, 0.008),
    )
    speeds = np.diff([frame["world"][1] for frame in frames[frame_rate:]]) * frame_rate
    assert speeds == pytest.approx(6.0, rel=0.15)


def test_a_teleport_is_not_smoothed():
    stage = Stage()
    frames = play(stage, lambda tick: stage.move(PLAYER, town(50, 20 if tick < 10 else 120)), 20, 0.01)
    assert {round(frame["world"][1] % 192, 3) for frame in frames} == {20, 120}


def test_a_turn_through_north_goes_the_short_way():
    stage, timeline = Stage(), Timeline()
    for heading in (350, 10):
        stage.move(PLAYER, town(50, 50, heading))
        timeline.add(stage.snapshot(), stage.now)
    assert timeline.at(stage.now + TICK_SECONDS / 4).heading(0) == pytest.approx(355, abs=0.01)


def test_a_resting_bodys_animation_plays_on():
    stage = Stage()
    frames = play(stage, lambda tick: stage.move(PLAYER, town(50, 50), READY, 12.0, 30.0), 60, 0.02)
    assert np.diff([frame["frames"] for frame in frames[3:]]) == pytest.approx(0.6)
    assert all(frame["looping"] for frame in frames)


def test_an_animation_that_is_about_to_stop_does_not_loop():
    stage, timeline = Stage(), Timeline()
    for rate in (30.0, 0.0):
        stage.move(PLAYER, town(50, 50), SWING, 19.5, rate)
        timeline.add(stage.snapshot(), stage.now)
    assert not timeline.at(stage.now + TICK_SECONDS / 2).looping[0]


def test_everything_stands_still_when_the_sim_does_and_follows_a_new_one():
    stage, timeline = Stage(), Timeline()
    stage.tick = 5000
    stage.move(PLAYER, town(50, 50), READY, 0.0, 30.0)
    timeline.add(stage.snapshot(), 10.0)
    assert timeline.at(11.0).frames == timeline.at(99.0).frames
    timeline.add(Stage(town(70, 70)).snapshot(), 100.0)
    assert timeline.at(100.0).position(0).origin == (70, 70, 94)


def test_empty_slots_and_broken_poses_are_left_out():
    stage, timeline = Stage(), Timeline()
    stage.move(7, Position(0xA9B40001, math.nan, 0, 0))
    assert timeline.at(0.0) is None
    for tick, poses in enumerate([b"", bytes(POSE.size) + stage.snapshot().poses, b""]):
        timeline.add(Snapshot(tick, poses), tick * TICK_SECONDS)
        assert timeline.at((tick + 0.9) * TICK_SECONDS).guids.tolist() == [PLAYER] * bool(poses)
