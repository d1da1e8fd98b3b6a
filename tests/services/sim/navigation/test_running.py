"""Cornering, running by points, and how seldom a runner needs attention."""

import math
from collections import deque
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.messages.movement import StateMovement
from common.messages.position_reports import MoveToState
from scripts.trips import ABILITIES, Trip
from scripts.worlds import LOWER_ROOM, UPPER_ROOM, town
from services.sim.navigation.path import ROOMY, EdgeKind, Spot, Step
from services.sim.navigation.track import Track
from services.sim.navigation.walker import Ending


def distance_from(point, line):
    def from_leg(a, b):
        dx, dy = b[0] - a[0], b[1] - a[1]
        share = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1.0)
        share = min(max(share, 0.0), 1.0)
        return math.dist(point[:2], (a[0] + dx * share, a[1] + dy * share))

    return min(from_leg(a, b) for a, b in pairwise(line))


def halts(trip):
    return sum(isinstance(report, MoveToState) and not report.state.forward for report in trip.reports)


def furthest_off_its_path(trip, goal, **options):
    trip.begin(goal, **options)
    line, furthest = [trip.player.point], 0.0
    while (ending := trip.tick()) is None:
        if len(line) == 1:
            line += [corner.world for corner in trip.walker.corners]
        elif trip.controller.holding_forward:
            furthest = max(furthest, distance_from(trip.player.point, line))
    assert ending is Ending.ARRIVED and not trip.referee.log
    return furthest


@pytest.mark.parametrize("run_rate", [1.0, 2.0, 3.0])
def test_a_dungeon_is_run_without_a_halt_and_within_the_margin(dats, run_rate):
    trip = Trip(dats, UPPER_ROOM, run_rate)
    assert furthest_off_its_path(trip, LOWER_ROOM) < ROOMY
    assert halts(trip) == 1
    assert trip.seconds < 1.15 * trip.walked / (4 * run_rate) + 1


def test_a_hillside_does_not_push_it_off_its_line(dats):
    trip = Trip(dats, town(84, 7.1), 3.0)
    assert furthest_off_its_path(trip, town(-300, -330), on_ground=True) < ROOMY


@settings(max_examples=60)
@given(st.lists(st.tuples(st.floats(-9, 9), st.floats(-9, 9)), min_size=1, max_size=6))
def test_a_track_keeps_within_the_margin_of_its_legs(corners):
    steps = [Step(EdgeKind.WALK, Spot(1, x, y, 0.0, (0, 0, 1, 0)), ROOMY) for x, y in corners]
    track = Track((0.0, 0.0), steps)
    line = [(0.0, 0.0), *corners[: track.steps]]
    assert track.steps and math.dist(track.point_at(track.length), line[-1]) <= 0.021
    assert all(distance_from(track.point_at(track.length * n / 100), line) <= ROOMY for n in range(101))


def test_a_straight_leg_is_mostly_slept_through(dats):
    trip, awake = Trip(dats, town(10, 10)), set()
    trip.begin(town(150, 10))
    while trip.tick() is None:
        awake.add(trip.walker.due)
    assert len(awake) < trip.seconds * 30 / 15


def circle(points):
    angles = (math.tau * number / points for number in range(1, points))
    return [town(70 + 6 * math.sin(angle), 21 - 6 * math.cos(angle)) for angle in angles]


@pytest.mark.parametrize("points", [4, 12, 200])
def test_points_on_the_way_are_run_through_in_order(dats, points):
    trip, via = Trip(dats, town(70, 15)), deque(circle(points))
    left, trail = len(via), [trip.player.point]
    trip.begin(town(70, 15), via=via)
    while (ending := trip.tick()) is None:
        trail.append(trip.player.point)
        for passed in circle(points)[points - 1 - left : points - 1 - len(via)]:
            assert passed.distance_to(trip.player.position) < 1.6
        left = len(via)
    assert ending is Ending.ARRIVED and not via and halts(trip) == 1
    assert all(distance_from(point.world, trail) <= 1.0 for point in circle(points))


def test_it_halts_to_turn_back(dats):
    trip = Trip(dats, town(70, 5))
    assert trip.go(town(70, 5), via=deque([town(70, 25)])) is Ending.ARRIVED
    assert halts(trip) == 2 and trip.walked == pytest.approx(40, abs=1)


def test_it_goes_as_far_as_the_last_point_that_can_be_reached(dats):
    trip, via = Trip(dats, town(70, 5)), deque([town(70, 25), town(230, 36), town(80, 25)])
    assert trip.go(town(70, 5), via=via) is Ending.NO_PATH
    assert len(via) == 2 and trip.player.position.distance_to(town(70, 25)) < 1


def test_it_runs_round_what_appears_ahead_without_a_halt(dats):
    trip = Trip(dats, town(70, 5))
    trip.begin(town(70, 35))
    trip.finish(seconds=0.5)
    trip.world.spawn(20, town(70, 22), 0x02000042, state=0, creature=False)
    assert trip.finish() is Ending.ARRIVED and halts(trip) == 1


@pytest.mark.parametrize("appears_after", [0.3, 0.6, 0.9, 1.2])
def test_what_appears_while_it_sleeps_in_the_open_is_run_round_too(dats, appears_after):
    trip = Trip(dats, town(70, 2), 2.0)
    trip.begin(town(70, 40))
    trip.finish(seconds=appears_after)
    trip.world.spawn(20, town(70, trip.player.position.y + 13), 0x02000042, state=0, creature=False)
    assert trip.finish() is Ending.ARRIVED and halts(trip) == 1


@pytest.mark.parametrize("run_rate", [2.0, 3.0, 4.5])
@pytest.mark.parametrize("ahead", [4, 7, 11, 14, 18, 28])
def test_it_stops_before_a_shut_door_however_soon_after_setting_off(dats, run_rate, ahead):
    trip = Trip(dats, town(70, 2.7), run_rate)
    trip.begin(town(70, 45))
    trip.hang_door(20, town(70, 2.7 + ahead))
    while (ending := trip.tick()) is None:
        assert not (trip.player.body.wall and trip.player.body.neighbours)
    assert ending is Ending.ARRIVED


def test_a_change_of_speed_or_a_word_from_the_server_wakes_it(dats):
    trip, woken = Trip(dats, town(70, 5), 1.0), []
    trip.begin(town(70, 35), within=0.3, wake=lambda: woken.append(trip.seconds))
    trip.finish(seconds=1)
    trip.controller.apply_movement(StateMovement())
    trip.tick()
    assert trip.controller.holding_forward and len(woken) == 1
    trip.controller.set_abilities(ABILITIES._replace(run_rate=3.0))
    assert len(woken) == 2
    assert trip.finish(seconds=4) is Ending.ARRIVED
