import math

import pytest
from msgspec.structs import replace
from pytest import approx

from common import motion_commands as c
from common.dat.hooks import Hook, HookType
from common.dat.models import MotionData, Segment
from common.geometry import Frame, facing
from common.messages.movement import MotionAction
from services.sim.motion.outcome import Outcome
from services.sim.motion.playback import MAX_PENDING
from services.sim.physics.body import ETHEREAL
from tests.services.sim.motion.rig import (
    DOOR,
    DOOR_TABLE,
    HUMAN,
    HUMAN_TABLE,
    LINK,
    PLAIN,
    STANDING,
    STILL,
    STRIDE,
    WAVE,
    animation,
    offset,
    plain_table,
    playing,
    plays,
    reference_dats,
    state,
)

# The human's animations.
START_RUNNING, STOP_RUNNING, RUNNING, TURNING = 0x03000108, 0x03000109, 0x03000101, 0x03000103
DRAW, WAVING, DYING = 0x0300010D, 0x03000110, 0x0300010E
OTHER = 0x0300F00F


@pytest.fixture
def human(rig):
    return rig.spawn(setup=HUMAN, table=HUMAN_TABLE)


def links(actor):
    return [(clip.animation, rate) for clip, rate in actor.sequence.links]


def test_a_turn_rides_on_a_run_and_gets_its_own_cycle_back(human):
    human.playback.start(c.TURN_RIGHT, 1.0)
    assert human.animation == TURNING
    human.playback.start(c.RUN_FORWARD, 1.0)
    assert (human.sequence.loop.animation, human.sequence.omega) == (RUNNING, (0, 0, -1.5))
    human.playback.stop(c.RUN_FORWARD)
    assert (human.sequence.loop.animation, playing(human)) == (TURNING, {c.TURN_RIGHT: 1})


def test_two_modifiers_both_outlive_a_change_of_cycle(human):
    for command in (c.WALK_FORWARD, c.TURN_RIGHT, c.SIDESTEP_RIGHT, c.RUN_FORWARD):
        human.playback.start(command, 1.0)
    assert (human.sequence.velocity, human.sequence.omega) == ((1.25, 0, 0), (0, 0, -1.5))


def test_a_crouch_drops_and_refuses_modifiers(human):
    for command in (c.WALK_FORWARD, c.TURN_RIGHT, c.CROUCH):
        human.playback.start(command, 1.0)
    assert not human.playback.start(c.TURN_RIGHT, 1.0)
    assert playing(human) == {c.CROUCH: 1}


def test_tapping_a_key_does_not_pile_up_links(human):
    for _ in range(5):
        human.playback.start(c.RUN_FORWARD, 1.0)
        human.playback.stop(c.RUN_FORWARD)
    assert links(human) == [(START_RUNNING, 30), (STOP_RUNNING, 30)]


def test_an_action_between_two_requests_is_not_cut(human):
    for command in (c.RUN_FORWARD, c.READY, WAVE, c.RUN_FORWARD):
        human.playback.start(command, 1.0)
    assert [id for id, _ in links(human)] == [START_RUNNING, STOP_RUNNING, WAVING, START_RUNNING]


def test_an_action_while_running_goes_by_way_of_standing(rig, human):
    human.apply_movement(state(c.RUN_FORWARD))
    rig.run(1)
    human.playback.start(WAVE, 2.0)
    assert links(human) == [(STOP_RUNNING, 30), (WAVING, 60), (START_RUNNING, 30)]
    assert playing(human) == {c.RUN_FORWARD: 1}


def test_one_stance_leads_to_another_by_way_of_peace(rig, human):
    human.playback.start(c.HAND_COMBAT, 1.0)
    human.playback.strip_links()
    human.playback.start(c.from_name("Magic"), 1.0)
    assert links(human) == [(DRAW, -30), (DRAW, 30)]


def test_a_stance_that_the_table_lacks_is_refused(human):
    assert human.interpreter.perform(c.from_name("BowCombat")) is Outcome.NOT_IN_MOTION_TABLE
    assert human.interpreter.raw_state.style == human.playback.style == c.NON_COMBAT


def test_death_does_not_wait_for_an_emote(rig, human):
    human.interpreter.perform(WAVE)
    human.apply_movement(state(c.DEAD))
    assert links(human) == [(DYING, 30)]
    rig.run(2)
    assert (human.animation, human.frame, human.frame_rate, human.awake) == (DYING, 19, 0, False)


def test_a_seventh_action_is_refused(human):
    outcomes = [human.interpreter.perform(WAVE) for _ in range(7)]
    assert outcomes == [Outcome.OK] * 6 + [Outcome.TOO_MANY_ACTIONS]


def test_a_flood_of_actions_is_skipped(human):
    for stamp in range(1000):
        human.apply_movement(state(actions=(MotionAction(WAVE & 0xFFFF, stamp),)))
    assert len(human.playback.pending) <= MAX_PENDING


def test_every_known_command_can_be_ordered(rig, human, caplog):
    for command in c.NAMES:
        human.apply_movement(state(command))
        rig.tick()
        human.apply_movement(state(actions=(MotionAction(command & 0xFFFF, command & 0xFFF),)))
    human.apply_movement(state())
    rig.run_until(lambda: not human.awake)
    assert (playing(human), caplog.records) == (STANDING, [])


def test_a_door_swings_only_when_it_is_seen_to_open(rig):
    door = rig.spawn(setup=DOOR, table=DOOR_TABLE, state=ETHEREAL, creature=False, movement=state(c.ON))
    assert (door.frame, door.frame_rate) == (15, 0)
    door.apply_movement(state(c.OFF))
    rig.tick(5)
    assert (door.frame, door.frame_rate) == (approx(11, abs=0.001), -30)
    rig.run(1)
    assert (door.frame, door.frame_rate, door.awake) == (0, 0, False)


def test_a_cycle_without_clips_moves_by_its_velocity(make_rig):
    cycle, link = MotionData(velocity=(0.0, 2.0, 0.0)), (c.READY, c.WALK_FORWARD, plays(LINK))
    rig = make_rig(plain_table([link], [(c.WALK_FORWARD, cycle)]))
    actor = rig.spawn()
    actor.apply_movement(state(c.WALK_FORWARD))
    rig.run(2)
    assert offset(actor) == approx((0, 4), abs=0.07)
    assert not actor.playback.pending


def test_only_the_last_clip_of_a_cycle_loops(make_rig):
    rig = make_rig(plain_table(cycles=[(c.WALK_FORWARD, plays(LINK, STRIDE))]))
    actor = rig.spawn()
    actor.apply_movement(state(c.WALK_FORWARD))
    seen = []
    for _ in range(30):
        seen.append(actor.animation)
        rig.tick()
    assert seen == [LINK] * 5 + [STRIDE] * 25


def test_frames_that_turn_the_body_are_undone_in_reverse(make_rig):
    arc = animation(OTHER, 10, Frame((0.0, 0.1, 0.0), facing(3.0)))
    rig = make_rig(arc, plain_table(cycles=[(c.WALK_FORWARD, plays(OTHER))]))
    actor = rig.spawn(movement=state(c.WALK_FORWARD, forward_speed=3.0))
    rig.tick(10)
    radius = 0.1 / math.radians(3)
    assert (actor.heading, offset(actor)) == (approx(90), approx((radius, radius), abs=0.06))
    actor.apply_movement(state(c.WALK_FORWARD, forward_speed=-3.0))
    rig.tick(10)
    assert offset(actor) == approx((0, 0), abs=1e-6)


def test_frames_are_clamped_to_the_animation(make_rig):
    rig = make_rig(plain_table(cycles=[(c.READY, MotionData((Segment(STILL, 7, 99),)))]))
    actor = rig.spawn()
    frames = []
    for _ in range(6):
        frames.append(actor.frame)
        assert rig.world.tick() == [actor]  # a reader could not tell where a part of an animation loops
    assert frames == approx([7, 8, 9, 7, 8, 9])


@pytest.mark.parametrize(("direction", "spins"), [(0, True), (1, True), (-1, False)])
def test_a_default_animation_plays_and_its_hooks_fire(make_rig, direction, spins):
    hooks = [(), (Hook(HookType.SET_OMEGA, direction, (0.0, 0.0, -1.0)),)]
    model = replace(reference_dats().setup(DOOR), id=PLAIN, default_animation=OTHER, default_motion_table=0)
    rig = make_rig(model, animation(OTHER, 4, hooks=hooks))
    actor = rig.spawn(table=0, state=0, creature=False)
    rig.run(1)
    assert (actor.animation, actor.heading > 50) == (OTHER, spins)


@pytest.mark.parametrize("speed", [0.3, 1.0, 2.375, 40.0])
def test_a_steady_run_is_played_as_any_other(rig, speed):
    runners = [rig.spawn(setup=0x02000001, table=0x09000001) for _ in range(2)]
    quick, careful = (runner.sequence for runner in runners)
    for runner in runners:
        runner.interpreter.start(c.RUN_FORWARD, speed)
        assert not runner.sequence.steady
        runner.playback.strip_links()
    assert quick.steady
    for _ in range(100):
        careful.advance(0.031)
        assert (quick.advance_steadily(0.031), quick.frame) == pytest.approx((careful.dy, careful.frame))
