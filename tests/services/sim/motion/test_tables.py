"""The small pure functions, against their truth tables and ACE's results."""

import pytest
from pytest import approx

from common import motion_commands as c
from services.sim.motion import formulas
from services.sim.motion import parameters as p
from services.sim.motion.interpreter import adjust
from services.sim.motion.measures import angle_turned, clockwise_gap, cylinder_distance, has_passed
from tests.reference import vectors


def cases(kind):
    found = [case["fields"] for case in vectors("formulas") if case["fields"]["kind"] == kind]
    assert found
    return found


def test_run_rate_is_aces():
    for case in cases("run_rate"):
        assert formulas.run_rate(case["skill"], case["burden"]) == approx(case["run_rate"]), case


def test_jump_is_aces():
    for case in cases("jump"):
        assert formulas.jump_height(case["skill"], case["extent"], case["burden"]) == approx(
            case["height"]
        ), case
        assert formulas.jump_stamina_cost(case["extent"], case["burden"]) == case["stamina_cost"], case


def test_without_stamina():
    assert formulas.run_rate(300, stamina=0) == 1.0
    assert formulas.jump_height(300, 1.0, stamina=0) == 0.35
    assert formulas.jump_stamina_cost(0.5, player_killer_timer=True) == 150


def test_commands_by_index_and_name():
    assert len(c.NAMES) == 408
    assert all(
        c.from_index(command & 0xFFFF) == c.from_name(name) == command for command, name in c.NAMES.items()
    )
    assert [c.from_index(index) for index in (0x07, 0x87, 0x13C, 0x19B, 0x19C)] == [
        *(0x44000007, 0x13000087, 0x8000013C, 0x1000019B, 0)
    ]
    assert c.from_name("bow deep") == c.from_name("BOW_DEEP") == 0x1300007D
    assert [c.is_emote(c.from_name(name)) for name in ("wave", "sitting", "SitState", "Dead", "?")] == [
        *(True, True, True, False, False)
    ]


@pytest.mark.parametrize(
    ("asked", "walking", "running"),
    [
        (c.WALK_FORWARD, (c.WALK_FORWARD, 1), (c.RUN_FORWARD, 2)),
        (c.WALK_BACKWARDS, (c.WALK_FORWARD, -0.65), (c.WALK_FORWARD, -1.3)),
        (c.RUN_FORWARD, (c.RUN_FORWARD, 1), (c.RUN_FORWARD, 1)),
        (c.TURN_RIGHT, (c.TURN_RIGHT, 1), (c.TURN_RIGHT, 1.5)),
        (c.TURN_LEFT, (c.TURN_RIGHT, -1), (c.TURN_RIGHT, -1.5)),
        (c.SIDESTEP_RIGHT, (c.SIDESTEP_RIGHT, 1.248), (c.SIDESTEP_RIGHT, 2.496)),
        (c.SIDESTEP_LEFT, (c.SIDESTEP_RIGHT, -1.248), (c.SIDESTEP_RIGHT, -2.496)),
        (c.SITTING, (c.SITTING, 1), (c.SITTING, 1)),
    ],
)
def test_adjusting(asked, walking, running):
    for run, (command, speed) in ((False, walking), (True, running)):
        assert adjust(asked, 1.0, run, 2.0) == (command, approx(speed))


def test_a_reversed_walk_is_never_a_run():
    assert adjust(c.WALK_FORWARD, -1.0, True, 2.0) == (c.WALK_FORWARD, -2.0)


def test_default_parameters_are_retails():
    assert p.MovementParameters() == p.MovementParameters(
        0x1EE0F, 0.6, 0.0, 3.4028235e38, 1.0, 15.0, 0.0, None
    )


@pytest.mark.parametrize(
    ("flags", "too_near", "between", "too_far"),
    [
        (0, (0, False), (0, False), (c.WALK_FORWARD, False)),
        (p.MOVE_TOWARDS, (0, False), (0, False), (c.WALK_FORWARD, False)),
        (p.MOVE_AWAY, (c.WALK_FORWARD, True), (0, False), (0, False)),
        (p.MOVE_TOWARDS | p.MOVE_AWAY, (c.WALK_BACKWARDS, True), (0, False), (c.WALK_FORWARD, False)),
    ],
)
def test_choosing_a_command(flags, too_near, between, too_far):
    parameters = p.MovementParameters(flags, distance_to_object=4.0, min_distance=2.0)
    assert [p.choose_command(parameters, d) for d in (1.0, 3.0, 4.0, 5.0)] == [
        too_near,
        between,
        between,
        too_far,
    ]


@pytest.mark.parametrize(
    ("flags", "near", "far"),
    [
        (p.CAN_CHARGE, True, True),
        (p.CAN_CHARGE | p.CAN_WALK, True, True),
        (0, False, False),
        (p.CAN_WALK, False, False),
        (p.CAN_RUN, True, True),
        (p.CAN_RUN | p.CAN_WALK, False, True),
    ],
)
def test_choosing_the_pace(flags, near, far):
    parameters = p.MovementParameters(flags, distance_to_object=1.0)
    assert (p.should_run(parameters, 16.0), p.should_run(parameters, 16.25)) == (near, far)


def test_heading_offsets():
    motions = (c.WALK_FORWARD, c.RUN_FORWARD, c.WALK_BACKWARDS, c.TURN_RIGHT)
    assert [p.heading_offset(motion, False) for motion in motions] == [0, 0, 180, 0]
    assert [p.heading_offset(motion, True) for motion in motions] == [180, 180, 0, 0]


@pytest.mark.parametrize(
    ("a", "b", "right", "left", "passed_right", "passed_left"),
    [
        (90, 30, 60, 300, True, False),
        (30, 90, 300, 60, False, True),
        (10, 350, 20, 340, True, False),
        (350, 10, 340, 20, False, True),
        (90, 90, 0, 0, False, True),
        (180, 0, 180, 180, True, False),
    ],
)
def test_heading_helpers(a, b, right, left, passed_right, passed_left):
    assert (angle_turned(a, b, c.TURN_RIGHT), angle_turned(a, b, c.TURN_LEFT)) == (right, left)
    assert (has_passed(a, b, c.TURN_RIGHT), has_passed(a, b, c.TURN_LEFT)) == (passed_right, passed_left)


def test_a_gap_within_the_tolerance_is_none():
    assert (clockwise_gap(10, 10.0001), clockwise_gap(10, 10.5)) == (0, 359.5)


@pytest.mark.parametrize(
    ("distance", "dz", "gap"),
    [(14, 5, 5), (9, 5, 3), (14, 1, 4), (6, -1, -5), (14, -7, 5), (10, 0, -2)],
)
def test_cylinder_distance(distance, dz, gap):
    assert cylinder_distance(distance, dz, radii=10, height=2, other_height=4) == gap
