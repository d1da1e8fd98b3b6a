"""Thirty-one cases worked out on paper from the retail client's behaviour.

The mover has radius 0.5 and height 2, and runs at 2.375. The sequence gate's share of 26 to 28 is tested
with the gate.
"""

import math

import pytest
from pytest import approx

from common.binary import Reader
from common.geometry import ZERO
from common.messages.codec import encode_action
from common.messages.movement import MotionAction, TurnToHeading, read_movement
from common.messages.position_reports import AutonomousPosition, MoveToState
from common.motion_commands import (
    FALLING,
    READY,
    RUN_FORWARD,
    SIDESTEP_RIGHT,
    SITTING,
    TURN_RIGHT,
    WALK_BACKWARDS,
    WALK_FORWARD,
)
from common.position import Position
from services.sim.motion.formulas import Abilities, jump_stamina_cost, run_rate
from services.sim.motion.measures import cylinder_distance
from services.sim.motion.moveto import MOVE
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import (
    CAN_CHARGE,
    DEFAULT_FLAGS,
    FAR,
    USE_FINAL_HEADING,
    MovementParameters,
    choose_command,
    should_run,
)
from tests.services.sim.motion.rig import (
    LINK,
    STANDING,
    WAVE,
    at,
    chase,
    go,
    offset,
    plain_table,
    playing,
    plays,
    state,
)


def tick_at(actor, x=None, y=0.0, heading=None):
    """Tick the move-to alone, with the body put where the scenario wants it."""
    if x is not None:
        actor.place(at(x, y, heading=actor.heading))
    if heading is not None:
        actor.set_heading(heading)
    actor.playback.complete()
    actor.move_to.tick()
    actor.playback.complete()


def step(rig, actor, seconds):
    """Take one step of any length, and give its size."""
    before = actor.position
    rig.world.now += seconds
    actor.step(seconds)
    return math.hypot(*before.offset_to(actor.position)[:2])


def turn_to(heading):
    return TurnToHeading(0, DEFAULT_FLAGS, 1.0, heading)


def test_01_bearings():
    places = [at(0, 1), at(1, 0), at(0, -1), at(-1, 0), at(3, 4), at(0, 0, 1)]
    assert [at().bearing_to(place) for place in places] == approx([0, 90, 180, 270, 36.87, 0], abs=0.005)
    a, b = Position(0xA9B4003D, 190, 100, 0), Position(0xAAB40005, 2, 100, 0)
    assert (a.distance_to(b), a.bearing_to(b)) == (4, 90)


def test_02_cylinder_distance():
    gaps = [cylinder_distance(math.hypot(x, z), z, 1.0, 2.0, 2.0) for x, z in ((10, 0), (3, 4), (0.6, 0))]
    assert gaps == approx([9, 4.472, -2.040], abs=0.001)


def test_03_running(rig):
    player = rig.player()
    player.set_keys([], run=True)
    player.set_keys(["forward"], run=True)
    assert playing(player.actor) == {RUN_FORWARD: 2.375}
    (report,) = rig.states
    assert encode_action(report)[4:16] == bytes.fromhex("05000000 02000000 05000045")


def test_04_backing_then_running(rig):
    player = rig.player()
    player.set_keys(["back"])
    assert playing(player.actor) == {WALK_FORWARD: -0.65}
    player.set_keys(["back"], run=True)
    assert playing(player.actor) == {WALK_FORWARD: -1.54375}
    _, second = rig.states
    assert (second.state.hold_key, second.state.forward) == (2, 0x45000006)


def test_05_sidestep_and_turn(rig):
    player = rig.player()
    player.set_keys(["step_left", "turn_left"], run=True)
    assert playing(player.actor) == {SIDESTEP_RIGHT: -2.964, TURN_RIGHT: -1.5}
    player.set_abilities(Abilities(run_rate(300)))
    assert playing(player.actor) == {SIDESTEP_RIGHT: -3, TURN_RIGHT: -1.5}


@pytest.mark.parametrize(
    ("keys", "extent", "launch"),
    [
        (["forward"], 1.0, (0, 9.5, 9.087)),
        (["forward", "step_right"], 1.0, (3.452, 8.851, 9.087)),
        (["forward"], 0.05, (0, 9.5, 2.619)),
    ],
)
def test_06_running_jump(rig, keys, extent, launch):
    player = rig.player(at(heading=40))
    player.set_keys(keys, run=True)
    assert player.jump(extent) is Outcome.OK
    assert rig.jumps[0].velocity == approx(launch, abs=0.001)
    assert player.actor.playback.substate == FALLING
    assert jump_stamina_cost(1.0) == 6


def test_07_standing_long_jump(rig):
    player = rig.player()
    player.set_keys(["jump"])
    player.set_keys(["jump", "forward"])
    rig.run(0.5)
    assert offset(player.actor) == approx((0, 0))
    assert encode_action(rig.states[-1])[-4] == 3
    player.set_keys(["forward"])
    assert rig.jumps[0].velocity[1] == approx(3.12)


def test_08_in_the_air(rig):
    actor = rig.spawn(at(z=5))
    interpreter = actor.interpreter
    assert interpreter.start(WALK_FORWARD, 1.0) is Outcome.OK
    assert (interpreter.motions.forward, playing(actor)) == (WALK_FORWARD, {FALLING: 1})
    assert interpreter.start(TURN_RIGHT, 1.0) is Outcome.OK
    assert playing(actor) == {FALLING: 1, TURN_RIGHT: 1}
    assert interpreter.start(WAVE, 1.0) is Outcome.AIRBORNE
    rig.run_until(lambda: actor.body.on_walkable)
    assert playing(actor) == {WALK_FORWARD: 1, TURN_RIGHT: 1}


def test_09_action_stamps_wrap(rig):
    actor = rig.spawn()
    actor.apply_movement(state(actions=(MotionAction(WAVE & 0xFFFF, 0x7FFE),)))
    rig.run(1)
    stamps_and_speeds = ((0x7FFE, 1.0), (0x7FFF, 2.0), (0, 3.0))
    actor.apply_movement(
        state(actions=tuple(MotionAction(WAVE & 0xFFFF, s, False, v) for s, v in stamps_and_speeds))
    )
    assert [rate for _, rate in actor.sequence.links] == [60, 90]


def test_10_link_speed_and_modifier(make_rig):
    rig = make_rig(plain_table(links=[(READY, RUN_FORWARD, plays(LINK))]))
    actor = rig.spawn()
    actor.interpreter.start(RUN_FORWARD, 1.0)
    rig.tick(4)
    assert actor.playback.pending
    rig.tick(3)
    assert not actor.playback.pending
    loop, cursor = actor.animation, actor.frame
    actor.interpreter.start(RUN_FORWARD, 2.0)
    assert (actor.animation, actor.frame, actor.frame_rate) == (loop, cursor, 60)
    actor.interpreter.start(TURN_RIGHT, 1.5)
    assert (actor.animation, actor.frame, actor.sequence.omega) == (loop, cursor, (0, 0, -2.25))


@pytest.mark.parametrize(("scale", "height", "moved"), [(1.0, 0, 0.6), (1.2, 0, 0.72), (1.0, 9, 0)])
def test_11_root_motion(rig, scale, height, moved):
    actor = rig.spawn(at(z=height), scale=scale)
    actor.playback.start(WALK_FORWARD, 2.0)
    assert step(rig, actor, 0.11) == approx(moved)
    assert actor.frame == approx(6.6)


def test_12_walk_or_run():
    parameters = MovementParameters(distance_to_object=0.5)
    assert choose_command(parameters, 0.5) == (0, False)
    assert (choose_command(parameters, 15.5)[0], should_run(parameters, 15.5)) == (WALK_FORWARD, False)
    assert (choose_command(parameters, 15.75)[0], should_run(parameters, 15.75)) == (WALK_FORWARD, True)
    charging = MovementParameters(DEFAULT_FLAGS | CAN_CHARGE, 0.5)
    assert (choose_command(charging, 1.0)[0], should_run(charging, 1.0)) == (WALK_FORWARD, True)


def test_13_turn_then_run(rig):
    actor = rig.spawn()
    actor.apply_movement(go(at(30, 0)))
    assert (actor.move_to.nodes, playing(actor)) == ([90, MOVE], {TURN_RIGHT: 1})
    tick_at(actor, heading=90 - 1e-9)  # no quaternion holds 90 exactly
    assert playing(actor) == {TURN_RIGHT: 1}
    tick_at(actor, heading=91)
    assert (actor.heading, playing(actor)) == (approx(90), {RUN_FORWARD: 2.375})
    for short in (5, 1.2):
        tick_at(actor, 30 - short)
        assert playing(actor) == {RUN_FORWARD: 2.375}
    tick_at(actor, 30 - 1.05)
    assert (actor.move_to.outcome, actor.move_to.active, playing(actor)) == (Outcome.OK, False, STANDING)


def test_14_only_the_final_heading(rig):
    actor = rig.spawn()
    actor.apply_movement(go(at(0, 0.3), DEFAULT_FLAGS | USE_FINAL_HEADING, heading=270))
    move_to = actor.move_to
    assert (move_to.nodes, playing(actor), move_to.previous_heading) == ([270], {TURN_RIGHT: -1}, 270)
    tick_at(actor, heading=357)
    assert move_to.active
    tick_at(actor, heading=270 - 1e-9)
    assert move_to.outcome is Outcome.OK


def test_15_planned_by_centres_but_walked_by_cylinders(rig):
    actor = rig.spawn(at(heading=90))
    actor.apply_movement(go(at(0, 0.9)))
    assert actor.move_to.nodes == [0, MOVE]
    rig.run(2)
    assert (actor.move_to.outcome, offset(actor)) == (Outcome.OK, approx((0, 0)))


@pytest.mark.parametrize(
    ("goal", "motion"), [(180, {TURN_RIGHT: 1}), (180.5, {TURN_RIGHT: -1}), (0, STANDING)]
)
def test_16_which_way_to_turn(rig, goal, motion):
    actor = rig.spawn()
    actor.apply_movement(turn_to(goal))
    assert (playing(actor), actor.move_to.active) == (motion, goal != 0)


def test_16_a_turn_waits_for_links(make_rig):
    rig = make_rig(plain_table(links=[(WALK_FORWARD, READY, plays(LINK))]))
    actor = rig.spawn(movement=state(WALK_FORWARD))
    actor.apply_movement(turn_to(90))
    rig.tick(4)
    assert playing(actor) == STANDING
    rig.tick(2)
    assert playing(actor) == {TURN_RIGHT: 1}


def test_17_steering(rig):
    actor = rig.spawn()
    actor.apply_movement(go(at(0, 30)))
    seen = []
    for bearing in map(math.radians, (19, 25, 30, 335, 10)):
        actor.playback.complete()
        actor.move_to.redirect(at(30 * math.sin(bearing), 30 * math.cos(bearing)))
        actor.move_to.tick()
        seen.append((playing(actor).get(TURN_RIGHT), bool(actor.playback.pending)))
    assert seen == [(None, False), (1.5, True), (1.5, False), (-1.5, True), (None, True)]
    assert actor.heading == 0


def test_18_chase_and_stick(rig):
    actor, target = rig.spawn(), rig.spawn(at(0, 10))
    actor.apply_movement(chase(target))
    assert (actor.move_to.nodes, playing(actor)) == ([MOVE, 0], {RUN_FORWARD: 1.5})
    tick_at(actor, 0, 10 - 1.65)
    assert actor.move_to.nodes == [MOVE, 0]
    tick_at(actor, 0, 10 - 1.55)
    tick_at(actor)  # the last turn waits until the stop is no longer pending
    assert (actor.move_to.outcome, playing(actor)) == (Outcome.OK, STANDING)
    assert (actor.sticky.guid, actor.targets.target) == (target.guid, target)


def test_19_backing_out_of_an_overlap(rig):
    actor, target = rig.spawn(), rig.spawn(at(0, 0.6))
    actor.apply_movement(chase(target))
    assert (actor.move_to.command, actor.move_to.moving_away) == (WALK_BACKWARDS, True)
    assert playing(actor) == {WALK_FORWARD: -0.975}
    tick_at(actor, 0, -0.39)
    assert MOVE in actor.move_to.nodes
    tick_at(actor, 0, -0.41)
    assert MOVE not in actor.move_to.nodes


def test_20_fleeing(rig):
    actor = rig.spawn()
    actor.apply_movement(go(at(0, 3), 0x1ED0F, min_distance=5))
    assert (playing(actor), actor.move_to.moving_away) == ({WALK_FORWARD: 1}, True)
    tick_at(actor)
    assert playing(actor) == {WALK_FORWARD: 1, TURN_RIGHT: -1}
    tick_at(actor, 0, 3 - 5.49)
    assert actor.move_to.active
    tick_at(actor, 0, 3 - 5.51)
    assert actor.move_to.outcome is Outcome.OK


def test_21_fail_distance(rig):
    actor = rig.spawn()
    actor.apply_movement(go(at(0, 40), fail_distance=15))
    tick_at(actor, 0, 15)
    assert actor.move_to.active
    tick_at(actor, 0, 15.25)
    assert actor.move_to.outcome is Outcome.CHARGED_TOO_FAR


def test_22_no_arrival_without_progress(rig):
    actor = rig.spawn()
    actor.apply_movement(go(at(0, 10.5)))
    rig.world.now = 1.5
    tick_at(actor, 0, 0.1)
    assert (actor.move_to.stalled_ticks, playing(actor)) == (1, {WALK_FORWARD: 1})
    rig.world.now = 60.0
    tick_at(actor, 0, 9.5)
    assert actor.move_to.active


def test_23_target_updates(rig):
    actor, target = rig.spawn(), rig.spawn(at(0, 10))
    actor.apply_movement(chase(target))
    move_to, nodes = actor.move_to, list(actor.move_to.nodes)
    target.place(at(0.4, 10))
    actor.targets.check()
    assert (actor.targets.position, move_to.first_distance) == (approx(at(0, 10).world), approx(9))
    target.place(at(0.6, 10))
    actor.targets.check()
    assert actor.targets.position == approx(at(0.6, 10).world)
    assert (move_to.first_distance, move_to.last_distance, move_to.nodes) == (FAR, FAR, nodes)
    rig.world.remove(target.guid)
    assert move_to.outcome is Outcome.OBJECT_GONE


@pytest.mark.parametrize(("guid", "goal"), [(0x80000123, 90), (0x80000124, 45)])
def test_24_turn_to_object(rig, guid, goal):
    actor = rig.spawn()
    rig.spawn(at(10, 0), guid=guid)
    actor.apply_movement(
        read_movement(Reader(bytes.fromhex("08003d00 23010080 00003442 0fee0100 0000803f 00002041")))
    )
    assert actor.move_to.nodes == [goal]


def test_25_a_jump_cancels_a_move(rig):
    player = rig.player()
    move_to, arrivals = player.actor.move_to, []
    move_to.on_arrival = lambda: arrivals.append(True)
    player.apply_movement(go(at(0, 30)))
    player.set_keys(["jump"])
    rig.run(0.5)
    assert move_to.active
    player.set_keys([])
    assert (move_to.outcome, move_to.nodes, arrivals) == (Outcome.CANCELLED, [], [])
    assert rig.jumps[0].velocity[:2] == (0, 0)


def test_26_a_message_that_passes_the_gate_replaces_all_before_it(rig):
    actor, target = rig.spawn(), rig.spawn(at(0, 3))
    actor.apply_movement(state(flags=1, sticky_to=target.guid))
    assert actor.sticky.guid == target.guid
    actor.apply_movement(go(at(9, 0)))
    assert (actor.sticky.guid, actor.move_to.active) == (0, True)


def test_27_the_server_moves_the_player(rig):
    player, target = rig.player(), rig.spawn(at(0, 30))
    player.apply_movement(chase(target))
    rig.run(1)
    assert player.actor.move_to.active
    player.apply_movement(state(SITTING))
    rig.run(1)
    assert (player.outcome, playing(player.actor)) == (Outcome.CANCELLED, {SITTING: 1})
    assert rig.positions
    assert not rig.states


def test_28_forced_position_and_teleport(rig):
    player = rig.player(at(heading=90))
    actor = player.actor
    player.force_position(at(5, 0))
    assert (offset(actor), actor.heading) == (approx((5, 0)), approx(90))
    assert [report.position for report in rig.positions] == [actor.position]
    player.jump(1.0)
    player.teleport(at(9, 0))
    assert (offset(actor), actor.heading, actor.body.velocity) == (approx((9, 0)), 0, ZERO)


def test_29_when_reports_go_out(rig):
    """The retail client's third position comes a second after the release. Ours comes on coming to rest."""
    player = rig.player(at(0, 20 - 4.15), interval=1.0)
    start = rig.world.now
    player.set_keys(["forward"])
    rig.run(2)
    player.set_keys([])
    rig.run(5)
    assert [time - start for time in rig.times(MoveToState)] == approx([0, 2])
    assert [time - start for time in rig.times(AutonomousPosition)] == approx([1, 1.4, 2 + 1 / 30])


def test_30_interpolation(rig):
    rig.player(at(9, 0))
    actor = rig.spawn()
    actor.correct(at(0, 2))
    assert [step(rig, actor, 0.1) for _ in range(3)] == approx([0.8, 0.8, 0.4], abs=1e-4)
    assert actor.interpolation.waypoints
    assert (step(rig, actor, 0.1), actor.interpolation.waypoints) == (0, [])


def test_31_sticking(rig):
    actor, target = rig.spawn(), rig.spawn(at(3, 0))
    actor.interpreter.remembered_run_rate = 1.5
    actor.sticky.stick_to(target.guid)
    assert [step(rig, actor, 0.04) for _ in range(24)] == approx([1.2, 0.5] + [0] * 22, abs=1e-4)
    assert (offset(actor), actor.heading) == (approx((1.7, 0), abs=1e-4), approx(90))
    assert actor.sticky.guid
    step(rig, actor, 0.05)
    assert not actor.sticky.guid
