"""Other objects: rest, corrections, targets and bad input."""

import math
import random

import pytest
from msgspec.structs import replace
from pytest import approx

from common import motion_commands as c
from common.dat.models import MotionData, Segment
from common.geometry import heading_gap
from common.messages.movement import MotionAction, MotionState, StateMovement, TurnToHeading, TurnToObject
from common.position import Position
from services.sim.motion.motion_world import MotionWorld
from services.sim.motion.moveto import MOVE
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import DEFAULT_FLAGS, STOP_COMPLETELY, MovementParameters
from services.sim.physics.space import Space
from tests.services.sim.motion.rig import (
    HUMAN,
    HUMAN_TABLE,
    MONSTER,
    MONSTER_TABLE,
    STANDING,
    STRIDE,
    WAVE,
    at,
    chase,
    go,
    offset,
    plain_table,
    playing,
    plays,
    reference_dats,
    state,
)

NAN = math.nan


@pytest.fixture
def remote(rig):
    """Another player, in sight of ours."""
    rig.player(at(20, 0))
    return rig.spawn(setup=HUMAN, table=HUMAN_TABLE)


def test_an_actor_at_rest_is_not_stepped_yet_its_frame_goes_on(rig):
    actor = rig.spawn()
    assert rig.world.tick() == [actor]
    assert [rig.world.tick() for _ in range(12)] == [[]] * 12
    assert actor.frame == approx(3)
    actor.apply_movement(state(c.WALK_FORWARD))
    assert rig.world.tick() == [actor]


def test_an_actor_waits_for_its_land():
    dats = reference_dats()
    world = MotionWorld(dats, Space(dats))
    world.space.stream([], 1.0)
    actor = world.spawn(1, at(), HUMAN, HUMAN_TABLE)
    actor.apply_movement(go(at(0, 5)))
    for _ in range(30):
        world.tick()
    assert (actor.settled, offset(actor)) == (False, approx((0, 0)))
    world.space.stream([at().cell], math.inf)
    for _ in range(90):
        world.tick()
    assert (actor.settled, actor.move_to.outcome) == (True, Outcome.OK)


def test_a_move_inside_create_object_is_made(rig):
    actor = rig.spawn(setup=MONSTER, table=MONSTER_TABLE, movement=go(at(8, 0)))
    rig.run_until(lambda: not actor.awake)
    assert offset(actor) == approx((8, 0), abs=actor.body.radius + 0.6)


def test_a_chase_follows_a_target_that_moves(rig):
    actor, target = rig.spawn(), rig.spawn(at(0, 10, heading=90), movement=state(c.WALK_FORWARD))
    actor.apply_movement(chase(target, run_rate=2.0))
    rig.run_until(lambda: not actor.move_to.active)
    assert actor.move_to.outcome is Outcome.OK
    rig.run(0.5)
    assert math.dist(actor.point, target.point) == approx(1.3, abs=0.11)
    assert offset(actor)[0] > 5


def test_a_landing_chooses_the_pace_again(rig):
    actor = rig.spawn()
    actor.apply_movement(go(at(0, 17)))
    rig.run(0.5)
    assert playing(actor) == {c.RUN_FORWARD: 2.375}  # although it is within the threshold by now
    actor.set_vector((0, 0, 2))
    rig.run(1)
    assert playing(actor) == {c.WALK_FORWARD: 1}


def test_a_target_that_teleports_ends_the_chase_and_the_stick(rig):
    chaser, attacker, target = rig.spawn(), rig.spawn(at(2, 10)), rig.spawn(at(0, 10))
    chaser.apply_movement(chase(target))
    attacker.apply_movement(state(flags=1, sticky_to=target.guid))
    target.teleport(at(20, 0))
    assert (chaser.move_to.outcome, attacker.sticky.guid) == (Outcome.OBJECT_GONE, 0)
    assert target.targets.watchers == []


def test_a_removed_chaser_lets_go_of_its_target(rig):
    chaser, target = rig.spawn(), rig.spawn(at(0, 10))
    chaser.apply_movement(chase(target))
    rig.world.remove(chaser.guid)
    assert (target.targets.watchers, rig.world.tick()) == ([], [target])


def test_a_finished_attack_ends_the_stick(rig):
    actor, target = rig.spawn(), rig.spawn(at(0, 2))
    actor.apply_movement(state(WAVE, flags=1, sticky_to=target.guid))
    rig.tick(4)
    assert actor.sticky.guid
    rig.tick(2)
    assert not actor.sticky.guid


def test_sticking_backs_off_when_too_near(rig):
    actor, target = rig.spawn(), rig.spawn(at(0, 1.05))
    actor.apply_movement(state(flags=1, sticky_to=target.guid))
    rig.tick(2)
    assert offset(actor) == approx((0, -0.25), abs=0.001)


def test_a_move_to_a_held_object_leads_to_its_holder(rig):
    actor, sword, holder = rig.spawn(), rig.spawn(at(0, 9)), rig.spawn(at(9, 0))
    order = chase(sword)
    rig.world.remove(sword.guid, holder=holder.guid)
    actor.apply_movement(order)
    assert actor.targets.target is holder


def test_a_move_to_an_unknown_object_leads_to_where_it_stood(rig):
    actor, target = rig.spawn(), rig.spawn(at(9, 0))
    order = chase(target)
    rig.world.remove(target.guid)
    actor.apply_movement(order)
    assert actor.move_to.nodes == [90, MOVE, 0]
    rig.run_until(lambda: not actor.move_to.active)
    assert (actor.move_to.outcome, actor.sticky.guid) == (Outcome.OK, 0)


def test_waiting_for_an_unknown_target_ends_after_ten_seconds(rig):
    actor = rig.spawn()
    actor.move_to.to_object(0x7777, MovementParameters())
    rig.run(9.9)
    assert (actor.move_to.active, playing(actor)) == (True, STANDING)
    rig.run(0.2)
    assert actor.move_to.outcome is Outcome.NO_OBJECT


def test_a_move_to_itself_is_no_move(rig):
    actor = rig.spawn()
    actor.apply_movement(chase(actor))
    assert (actor.move_to.active, playing(actor)) == (False, STANDING)


def test_a_turn_to_an_object_keeps_its_first_goal(rig):
    actor, target = rig.spawn(), rig.spawn(at(9, 0))
    actor.apply_movement(TurnToObject(0, DEFAULT_FLAGS, 1.0, 0.0, target=target.guid))
    target.place(at(0, 9))
    rig.run(2)
    assert actor.heading == approx(90)


def test_a_turn_need_not_stop_the_body(rig):
    actor = rig.spawn(movement=state(c.WALK_FORWARD))
    actor.apply_movement(TurnToHeading(0, DEFAULT_FLAGS & ~STOP_COMPLETELY, 1.0, 90.0))
    assert playing(actor) == {c.WALK_FORWARD: 1, c.TURN_RIGHT: 1}


def test_arrival_is_told_once_and_last(rig):
    actor, seen = rig.spawn(), []
    actor.move_to.on_arrival = lambda: seen.append((actor.move_to.active, playing(actor)))
    actor.apply_movement(go(at(3, 3)))
    rig.run(5)
    assert seen == [(False, STANDING)]


def test_a_position_is_approached_and_gives_its_heading(rig, remote):
    remote.correct(at(0, 3, heading=45))
    rig.tick()
    assert (offset(remote), remote.heading) == (approx((0, 8 / 30), abs=1e-4), approx(45))
    rig.run(1)
    assert (offset(remote), remote.awake) == (approx((0, 3), abs=0.05), False)


def stop_with_its_position(rig, player):
    """A runner of whom the stop and the last position arrive together. Gives it, and that position."""
    rig.player(at(-5, 0))
    runner = rig.spawn(at(), HUMAN, HUMAN_TABLE)
    runner.body.player = player
    runner.apply_movement(state(c.RUN_FORWARD))
    rig.run(1)
    runner.apply_movement(state())
    runner.correct(last := runner.position)
    rig.run(1)
    assert runner.position.distance_to(last) > 0.1
    return runner, last


@pytest.mark.parametrize("player", [True, False])
def test_only_a_player_is_drawn_back_to_a_position_that_its_stop_has_overshot(rig, player):
    runner, last = stop_with_its_position(rig, player)
    rig.run(1)
    assert (runner.position.distance_to(last) < 0.05, runner.awake) == (player, False)


def test_a_player_is_not_drawn_back_to_a_position_from_before_a_later_motion(rig):
    runner, last = stop_with_its_position(rig, player=True)
    runner.apply_movement(state())
    rig.run(2)
    assert runner.position.distance_to(last) > 0.1 and not runner.awake


def test_a_player_is_not_drawn_back_to_a_position_from_the_middle_of_a_move_to(rig, remote):
    remote.body.player = True
    remote.apply_movement(go(at(0, 7)))
    remote.correct(at(0, 1))
    rig.run(6)
    assert offset(remote)[1] > 6


def test_a_move_to_keeps_its_own_heading_under_correction(rig, remote):
    remote.apply_movement(go(at(0, 30)))
    remote.correct(at(0, 1, heading=170))
    rig.tick(2)
    assert remote.heading == 0


def test_a_position_in_the_air_is_ignored(rig, remote):
    remote.correct(at(0, 3, 2), grounded=False)
    rig.run(1)
    assert offset(remote) == approx((0, 0))


def test_a_position_very_near_only_turns_the_body(remote):
    remote.correct(at(0, 3))
    remote.correct(at(0.01, 0, heading=30))
    assert (remote.interpolation.waypoints, remote.heading) == ([], approx(30))


def test_far_from_every_player_positions_are_taken_as_they_come(rig):
    rig.player(at(-60, 90))
    actor = rig.spawn()
    actor.correct(at(0, 3))
    assert offset(actor) == approx((0, 3))


def test_a_leap_is_a_snap(rig, remote):
    remote.correct(at(0, 101))
    rig.tick()
    assert offset(remote) == approx((0, 101))


def test_a_body_that_cannot_get_there_is_put_there(rig, remote):
    rig.spawn(at(0, 1.2), MONSTER, MONSTER_TABLE)
    remote.correct(at(0, 4))
    rig.run(0.5)
    assert offset(remote) == approx((0, 4))


def test_only_the_newest_waypoints_are_kept(remote):
    for index in range(1, 31):
        remote.correct(at(0, index))
    assert [waypoint.y - at().y for waypoint in remote.interpolation.waypoints] == approx(range(11, 31))


@pytest.mark.parametrize("state_cleared", [True, False])
def test_a_running_jump_follows_its_vector(rig, remote, state_cleared):
    remote.apply_movement(state(c.RUN_FORWARD, forward_speed=2.0))
    rig.run(1)
    start = offset(remote)[1]
    remote.correct(at(0, start - 1))
    if state_cleared:
        remote.apply_movement(state())
    remote.set_vector((0.0, 8.0, 4.9))
    rig.run(0.5)
    assert (remote.point[2] - at().z, playing(remote)) == (approx(1.225, abs=0.01), {c.FALLING: 1})
    rig.run_until(lambda: remote.body.on_walkable)
    assert offset(remote)[1] - start == approx(8, abs=0.3)
    assert not remote.interpolation.waypoints


def test_a_charging_player_does_not_step(rig, remote):
    remote.apply_movement(state(c.WALK_FORWARD, flags=2))
    rig.run(1)
    assert offset(remote) == approx((0, 0))


def test_a_left_turn_from_the_server_turns_left(rig, remote):
    remote.apply_movement(state(turn=c.TURN_LEFT & 0xFFFF))
    rig.run(1)
    assert heading_gap(remote.heading, 0) == approx(-85.9, abs=0.1)


FAULTS = {
    "unknown forward command": lambda actor: actor.apply_movement(state(0x7777)),
    "unknown stance": lambda actor: actor.apply_movement(StateMovement(0x7777, MotionState(forward=5))),
    "unknown action": lambda actor: actor.apply_movement(
        state(c.WALK_FORWARD, actions=(MotionAction(0x7777, 1),))
    ),
    "speed": lambda actor: actor.apply_movement(state(c.RUN_FORWARD, forward_speed=NAN)),
    "endless speed": lambda actor: actor.apply_movement(state(turn=13, turn_speed=math.inf)),
    "destination": lambda actor: actor.apply_movement(go(Position(at().cell, NAN, 0, 0))),
    "run rate": lambda actor: actor.apply_movement(go(at(0, 30), run_rate=NAN)),
    "fail distance": lambda actor: actor.apply_movement(go(at(0, 30), fail_distance=NAN)),
    "heading": lambda actor: actor.apply_movement(TurnToHeading(0, DEFAULT_FLAGS, 1.0, NAN)),
    "position": lambda actor: actor.correct(replace(at(), z=NAN)),
    "distant position": lambda actor: actor.correct(replace(at(), x=1e30)),
    "rotation": lambda actor: actor.correct(replace(at(), rotation=(NAN, 0, 0, 0))),
    "teleport": lambda actor: actor.teleport(replace(at(), y=math.inf)),
    "velocity": lambda actor: actor.set_vector((0, NAN, 0)),
    "spin": lambda actor: actor.set_vector((0, 0, 0), (0, 0, NAN)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_nonsense_from_the_server_leaves_the_object_standing(rig, caplog, fault):
    actor = rig.spawn(movement=state(c.WALK_FORWARD))
    for _ in range(3):
        FAULTS[fault](actor)
    rig.run(1)
    assert (playing(actor), offset(actor), actor.heading) == (STANDING, approx((0, 0)), 0)
    assert len(caplog.records) == 1
    actor.apply_movement(state(c.WALK_FORWARD))
    rig.run(1)
    assert offset(actor) == approx((0, 3))


def test_an_object_created_nowhere_takes_the_first_real_position(rig, caplog):
    actor = rig.spawn(replace(at(), x=NAN), scale=NAN)
    rig.run(1)
    assert (actor.settled, actor.awake, len(caplog.records)) == (False, False, 1)
    actor.correct(at(1, 1))
    assert (actor.settled, offset(actor)) == (True, approx((1, 1)))


def test_a_link_keeps_its_frame_while_an_object_is_nowhere(rig):
    actor = rig.spawn(
        replace(at(), x=NAN), HUMAN, HUMAN_TABLE, movement=state(c.WALK_FORWARD, forward_speed=-1)
    )
    actor.set_vector((NAN, 0, 0))  # which stops it, by a reversed link
    frame = actor.frame
    rig.run(1)
    assert actor.frame == frame


@pytest.mark.parametrize(
    ("table", "run"),
    [
        (0x0900DEAD, plays(STRIDE)),
        (plain_table().id, plays(0x0300DEAD)),
        (plain_table().id, plays(STRIDE, velocity=(NAN, 0.0, 0.0))),
        (plain_table().id, MotionData((Segment(STRIDE, 0, -1, NAN),))),
    ],
    ids=["no table", "no animation", "velocity", "frame rate"],
)
def test_a_gap_in_the_files_leaves_the_object_standing(make_rig, caplog, table, run):
    rig = make_rig(plain_table(cycles=[(c.RUN_FORWARD, run)]))
    actor = rig.spawn(table=table, movement=state(c.WALK_FORWARD))
    for order in (state(c.RUN_FORWARD), go(at(0, 30))):
        actor.apply_movement(order)
        rig.run(1)
        assert (offset(actor), actor.awake) == (approx((0, 0)), False)
    assert len(caplog.records) == 1


def test_an_absurd_speed_is_limited(rig):
    actor = rig.spawn(movement=state(c.RUN_FORWARD, forward_speed=1e30))
    rig.tick()
    assert offset(actor) == approx((0, 3.2))


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_messages_ends_at_rest(rig, caplog, seed):
    chance = random.Random(seed)
    rig.player(at(30, 0))
    kinds = [(HUMAN, HUMAN_TABLE), (MONSTER, MONSTER_TABLE)] * 2
    actors = [rig.spawn(at(3 * index, 10), *kind) for index, kind in enumerate(kinds)]
    forwards = [None, c.WALK_FORWARD, c.RUN_FORWARD, c.CROUCH, c.DEAD, WAVE, c.from_name("AttackMed1")]
    for stamp in range(400):
        actor, other = chance.choice(actors), chance.choice(actors)
        place, speed = at(chance.uniform(0, 9), chance.uniform(0, 15)), chance.choice([-1.0, 0.0, 0.65, 2.0])
        axes = {"style": chance.choice([0x3C, 0x3D, 0x3F]), "turn": chance.choice([None, 13])}
        match chance.randrange(9):
            case 0 | 1:
                actor.apply_movement(
                    state(
                        chance.choice(forwards), chance.randrange(4), other.guid, forward_speed=speed, **axes
                    )
                )
            case 2:
                actor.apply_movement(
                    state(sidestep=15, sidestep_speed=speed, actions=(MotionAction(0x87, stamp),))
                )
            case 3:
                actor.apply_movement(chase(other, chance.getrandbits(18)))
            case 4:
                actor.apply_movement(go(place, chance.getrandbits(18), min_distance=3.0))
            case 5:
                actor.apply_movement(TurnToObject(0, chance.getrandbits(18), speed, 0.0, target=other.guid))
            case 6:
                actor.correct(place)
            case 7:
                actor.teleport(place)
            case 8:
                actor.set_vector((speed, speed, 3.0))
        rig.tick(chance.randrange(4))
        assert sum(request.links for request in actor.playback.pending) == len(actor.sequence.links)
    for index, actor in enumerate(actors):
        actor.teleport(at(3 * index, 0))
        actor.apply_movement(state())
    rig.run_until(lambda: not any(actor.awake for actor in actors))
    assert [(playing(actor), actor.targets.watchers) for actor in actors] == [(STANDING, [])] * 4
    assert not caplog.records
