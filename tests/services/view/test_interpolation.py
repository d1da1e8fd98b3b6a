import math
import random

import numpy as np
import pytest

from common.bus.poses import POSE, TICK_SECONDS
from common.bus.topics import Snapshot
from common.position import Position
from services.view.interpolation import SnapshotInterpolator
from tests.services.view.fake_sim import PLAYER, READY, SWING, FakeSim, town


def play(sim, each_tick, ticks, frame_seconds, lateness=lambda: 0.0):
    """The player's row in each frame, as a dictionary."""
    interpolator, arrivals = SnapshotInterpolator(), []
    for tick in range(ticks):
        each_tick(tick)
        arrivals.append((sim.snapshot(), 1000 + sim.now + lateness()))
    frames = []
    for now in np.arange(arrivals[0][1], arrivals[-1][1], frame_seconds):
        while arrivals[0][1] <= now:
            interpolator.add(*arrivals.pop(0))
        bodies = interpolator.at(now)
        frames.append({name: column[bodies.row_of(PLAYER)] for name, column in bodies._asdict().items()})
    return frames


@pytest.mark.parametrize("frame_rate", [24, 60, 144])
def test_steady_motion_over_a_landblock_edge_is_steady_despite_late_snapshots(frame_rate):
    sim, dice = FakeSim(), random.Random(3)
    frames = play(
        sim,
        lambda tick: sim.move(PLAYER, town(50, 180 + tick * 0.2)),
        120,
        1 / frame_rate,
        lambda: dice.uniform(0, 0.008),
    )
    speeds = np.diff([frame["world"][1] for frame in frames[frame_rate:]]) * frame_rate
    assert speeds == pytest.approx(6.0, rel=0.15)


def test_a_teleport_is_not_smoothed():
    sim = FakeSim()
    frames = play(sim, lambda tick: sim.move(PLAYER, town(50, 20 if tick < 10 else 120)), 20, 0.01)
    assert {round(frame["world"][1] % 192, 3) for frame in frames} == {20, 120}


def test_a_turn_through_north_goes_the_short_way():
    sim, interpolator = FakeSim(), SnapshotInterpolator()
    for heading in (350, 10):
        sim.move(PLAYER, town(50, 50, heading))
        interpolator.add(sim.snapshot(), sim.now)
    assert interpolator.at(sim.now + TICK_SECONDS / 4).heading(0) == pytest.approx(355, abs=0.01)


def test_a_resting_bodys_animation_plays_on():
    sim = FakeSim()
    frames = play(sim, lambda tick: sim.move(PLAYER, town(50, 50), READY, 12.0, 30.0), 60, 0.02)
    assert np.diff([frame["frames"] for frame in frames[3:]]) == pytest.approx(0.6)
    assert all(frame["looping"] for frame in frames)


def test_an_animation_that_is_about_to_stop_does_not_loop():
    sim, interpolator = FakeSim(), SnapshotInterpolator()
    for rate in (30.0, 0.0):
        sim.move(PLAYER, town(50, 50), SWING, 19.5, rate)
        interpolator.add(sim.snapshot(), sim.now)
    assert not interpolator.at(sim.now + TICK_SECONDS / 2).looping[0]


def test_everything_stands_still_when_the_sim_does_and_follows_a_new_one():
    sim, interpolator = FakeSim(), SnapshotInterpolator()
    sim.tick = 5000
    sim.move(PLAYER, town(50, 50), READY, 0.0, 30.0)
    interpolator.add(sim.snapshot(), 10.0)
    assert interpolator.at(11.0).frames == interpolator.at(99.0).frames
    interpolator.add(FakeSim(town(70, 70)).snapshot(), 100.0)
    assert interpolator.at(100.0).position(0).origin == (70, 70, 94)


def test_empty_slots_and_broken_poses_are_left_out():
    sim, interpolator = FakeSim(), SnapshotInterpolator()
    sim.move(7, Position(0xA9B40001, math.nan, 0, 0))
    assert interpolator.at(0.0) is None
    for tick, poses in enumerate([b"", bytes(POSE.size) + sim.snapshot().poses, b""]):
        interpolator.add(Snapshot(tick, poses), tick * TICK_SECONDS)
        assert interpolator.at((tick + 0.9) * TICK_SECONDS).guids.tolist() == [PLAYER] * bool(poses)
