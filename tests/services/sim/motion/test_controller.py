import math
from itertools import pairwise

import pytest
from pytest import approx

from common import motion_commands as c
from common.errors import DrudgeError
from common.geometry import heading_gap
from common.messages.codec import decode_client, encode_action
from common.messages.movement import MotionAction, MotionState, StateMovement
from common.messages.position_reports import AutonomousPosition, MoveToState, RawState
from services.sim.motion.controller import Controller
from services.sim.motion.formulas import Abilities
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import CAN_CHARGE, DEFAULT_FLAGS, MovementParameters
from tests.reference import PUBLIC, json_lines, needs_public
from tests.services.sim.motion.rig import (
    HUMAN,
    HUMAN_TABLE,
    STAMPS,
    STANDING,
    WAVE,
    at,
    chase,
    go,
    offset,
    playing,
    state,
)

RUNNING = RawState(hold_key=2, forward=c.WALK_FORWARD)
CHARGE = MovementParameters(DEFAULT_FLAGS | CAN_CHARGE)


@pytest.fixture
def player(rig):
    return rig.human()


def raw_states(rig):
    return [report.state for report in rig.states]


def test_a_press_is_reported_before_any_tick(rig, player):
    player.set_keys(["forward"], run=True)
    assert rig.states == [MoveToState(RUNNING, player.actor.position, STAMPS)]


def test_repeated_keys_send_nothing(rig, player):
    for _ in range(3):
        player.set_keys(["forward"], run=True)
        rig.tick()
    assert raw_states(rig) == [RUNNING]


def test_the_newest_key_of_an_axis_wins_until_it_is_released(rig, player):
    for held in (["forward"], ["forward", "back"], ["forward"], []):
        player.set_keys(held)
    assert [s.forward for s in raw_states(rig)] == [c.WALK_FORWARD, c.WALK_BACKWARDS, c.WALK_FORWARD, None]


def test_positions_go_out_five_times_a_second_and_at_rest(rig, player):
    player.set_keys(["forward"])
    rig.run(2)
    assert [b - a for a, b in pairwise(rig.times(AutonomousPosition))] == approx([0.2] * 9)
    player.set_keys([])
    rig.run(1)
    assert rig.positions[-1].position == player.actor.position
    rig.sent.clear()
    rig.run(5)
    assert not rig.sent


def test_a_jump_on_the_spot_sends_only_its_charge_and_itself(rig, player):
    player.set_keys(["jump"])
    rig.run(0.5)
    player.set_keys([])
    rig.run(3)
    (charge,), (jump,) = rig.states, rig.jumps
    assert (charge.standing_long_jump, jump.extent, rig.positions) == (True, approx(0.5), [])


def test_a_running_jump_is_silent_in_the_air_and_runs_on(rig, player):
    player.set_keys(["forward"], run=True)
    rig.run(1)
    player.jump(0.3)
    rig.sent.clear()
    rig.run_until(lambda: player.actor.body.on_walkable)
    assert [type(report) for _, report in rig.sent] in ([MoveToState], [MoveToState, AutonomousPosition])
    rig.run(1)
    assert (raw_states(rig), playing(player.actor)) == ([RUNNING], {c.RUN_FORWARD: 2.375})


def test_a_charge_is_full_after_a_second_and_dropped_with_the_hands(rig, player):
    player.set_keys(["jump"])
    rig.run(3)
    assert player.jump_extent == 1.0
    player.release_keys()
    assert (rig.jumps, player.jump_extent, rig.states[-1].standing_long_jump) == ([], None, False)


def test_what_forbids_a_jump(rig, player):
    player.perform(c.CROUCH)
    assert player.jump(1.0) is Outcome.CANNOT_JUMP_FROM_THIS_POSE
    rig.run(1)
    player.set_keys(["forward"])
    assert player.jump(1.0) is Outcome.CANNOT_JUMP_FROM_THIS_POSE  # still getting up
    rig.run(1)
    player.set_abilities(Abilities(burden=2.0))
    assert player.jump(1.0) is Outcome.TOO_BURDENED_TO_JUMP
    player.set_abilities(Abilities())
    assert [player.jump(1.0), player.jump(1.0)] == [Outcome.OK, Outcome.AIRBORNE]
    assert len(rig.jumps) == 1
    with pytest.raises(DrudgeError, match="from 0 to 1"):
        player.jump(math.nan)


def test_an_emote_is_reported_once_and_its_echo_is_not_played(rig, player):
    assert player.emote("wave") is Outcome.OK
    player.set_keys(["turn_left"])
    action = MotionAction(WAVE & 0xFFFF, 1, autonomous=True)
    assert [s.actions for s in raw_states(rig)] == [(action,), ()]
    player.apply_movement(state(actions=(action,)))
    assert sum(request.command == WAVE for request in player.actor.playback.pending) == 1


def test_a_pose_lasts_until_a_step(rig, player):
    player.emote("crouch")
    player.set_keys(["turn_left"])
    player.set_keys(["forward"])
    player.set_keys([])
    assert [s.forward for s in raw_states(rig)] == [c.CROUCH, c.CROUCH, c.WALK_FORWARD, None]


def test_emotes_that_cannot_be_made(rig, player):
    with pytest.raises(DrudgeError, match="no emote called 'dead'"):
        player.emote("dead")
    assert player.emote("cheer") is Outcome.NOT_IN_MOTION_TABLE
    player.apply_movement(StateMovement(0x3C, MotionState(style=0x3C)))
    assert player.emote("wave") is Outcome.CANNOT_EMOTE_IN_COMBAT
    assert player.emote("sitting") is Outcome.CANNOT_SIT_IN_COMBAT
    assert not rig.states


def test_the_mouse_turns_at_once_and_is_shown_at_most_twice_a_second(rig, player):
    player.turn_by(10)
    assert player.actor.heading == approx(10)
    for tick in range(90):
        player.turn_by(-1 - tick // 15 % 2 * 2)
        rig.tick()
    rig.run(2)
    turns = raw_states(rig)
    assert min(b - a for a, b in pairwise(rig.times(MoveToState))) >= 0.5 - 1e-6
    assert {s.turn for s in turns[1:-1]} == {c.TURN_LEFT}
    assert max(s.turn_speed for s in turns[:-1]) <= 1.5
    assert turns[-1] == RawState()
    assert rig.sent[-1][1] == AutonomousPosition(player.actor.position, STAMPS)


def test_a_twitch_of_the_mouse_is_only_a_position(rig, player):
    player.turn_by(0.5)
    rig.run(2)
    assert (len(rig.positions), rig.states) == (1, [])


def test_a_path_is_shown_to_observers_as_keys(rig, player):
    player.move_to(at(10, 0), CHARGE)
    rig.run(2)
    assert player.actor.move_to.redirect(at(20, 20))
    rig.run_until(lambda: not player.actor.awake)
    assert raw_states(rig)[:3] == [
        RawState(turn=c.TURN_RIGHT),
        RUNNING,
        RawState(hold_key=2, forward=c.WALK_FORWARD, turn=c.TURN_LEFT),
    ]
    assert (raw_states(rig)[-1], player.outcome) == (RawState(), Outcome.OK)
    assert rig.positions[-1].position == player.actor.position


def test_turning_to_a_heading_and_an_object(rig, player):
    player.turn_to_heading(200)
    rig.run(3)
    assert player.actor.heading == approx(200)
    player.turn_to_object(rig.spawn(at(5, 0)).guid)
    rig.run(3)
    assert (player.outcome, heading_gap(rig.positions[-1].position.heading, 90)) == (
        Outcome.OK,
        approx(0, abs=1e-6),
    )


def test_a_position_follows_the_stop_since_observers_turn_on_until_they_hear_it(rig, player):
    player.turn_to_heading(90)
    rig.run(3)
    assert [type(report) for _, report in rig.sent[-2:]] == [MoveToState, AutonomousPosition]


def begin_use(rig, player):
    door = rig.spawn(at(8, 8))
    player.use_pending = True
    player.move_to(door.guid, CHARGE)
    rig.tick(3)
    player.apply_movement(chase(door, DEFAULT_FLAGS))
    rig.run(1)


def test_a_use_sends_positions_alone_with_one_on_arrival(rig):
    player = rig.human(interval=60.0)
    begin_use(rig, player)
    player.turn_by(5)
    player.set_keys([], run=True)
    rig.run_until(lambda: player.outcome is Outcome.OK)
    assert rig.sent == [(rig.world.now, AutonomousPosition(player.actor.position, STAMPS))]
    rig.run(1)
    player.use_pending = False
    rig.run(1)
    assert not rig.states


def test_a_key_held_through_a_use_waits_for_its_end(rig, player):
    player.set_keys(["forward"], run=True)
    begin_use(rig, player)
    rig.run(8)
    assert (raw_states(rig), playing(player.actor)) == ([RUNNING], STANDING)
    player.use_pending = False
    rig.tick()
    assert (raw_states(rig), playing(player.actor)) == ([RUNNING] * 2, {c.RUN_FORWARD: 2.375})


def test_a_release_does_not_end_a_use(rig, player):
    player.set_keys(["forward"], run=True)
    begin_use(rig, player)
    player.set_keys([], run=True)
    assert (player.actor.move_to.active, raw_states(rig)) == (True, [RUNNING])


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda player: player.set_keys(["turn_left"]),
        lambda player: player.jump(0.1),
        lambda player: player.emote("wave"),
        lambda player: player.emote("cheer"),
        lambda player: player.stop(),
    ],
)
def test_the_server_hears_once_of_whatever_ends_a_use(rig, player, interrupt):
    begin_use(rig, player)
    interrupt(player)
    rig.run(2)
    assert (player.outcome, player.use_pending) == (Outcome.CANCELLED, False)
    assert len(rig.states + rig.jumps) == 1


def test_a_held_key_takes_over_silently_after_a_change_of_stance(rig, player):
    player.set_keys(["forward"], run=True)
    player.apply_movement(StateMovement(0x3C, MotionState(style=0x3C)))
    assert playing(player.actor) == STANDING
    rig.run(2)
    assert (playing(player.actor), raw_states(rig)) == ({c.RUN_FORWARD: 2.375}, [RUNNING])
    player.set_keys([], run=True)
    assert raw_states(rig)[-1] == RawState(hold_key=2, style=c.HAND_COMBAT)


def test_an_order_to_run_that_crosses_a_release_does_not_run_away(rig, player):
    player.set_keys(["forward"], run=True)
    player.set_keys([], run=True)
    rig.tick(3)
    player.apply_movement(state(c.RUN_FORWARD))
    rig.run(1)
    assert (playing(player.actor), raw_states(rig)[-1]) == (STANDING, RawState(hold_key=2))


def test_the_dead_do_not_move(rig, player):
    player.apply_movement(state(c.DEAD))
    player.set_keys(["forward", "jump"])
    player.turn_by(30)
    player.move_to(at(0, 9), CHARGE)
    rig.run(2)
    assert (rig.sent, player.outcome, playing(player.actor)) == ([], Outcome.CANCELLED, {c.DEAD: 1})


def test_the_player_runs_at_its_own_rate_whatever_a_move_says(rig, player):
    player.apply_movement(go(at(0, 30), run_rate=0.0))
    assert playing(player.actor) == {c.RUN_FORWARD: 2.375}


@pytest.mark.parametrize(("keys", "afterwards"), [([], RawState(hold_key=2)), (["forward"], RUNNING)])
def test_portal_space_is_silent_and_heeds_the_keys(rig, player, keys, afterwards):
    player.set_keys(["forward"], run=True)
    rig.run(1)
    rig.sent.clear()
    player.enter_portal_space()
    rig.tick(2)
    player.teleport(at(20, 0, heading=90))
    player.set_keys(["turn_left", "jump"], run=True)
    player.set_keys(keys, run=True)
    player.turn_by(20)
    rig.run(1)
    assert (rig.sent, offset(player.actor), player.actor.heading) == ([], approx((20, 0)), approx(90))
    player.leave_portal_space()
    assert rig.states == [MoveToState(afterwards, player.actor.position, STAMPS)]
    rig.run(1)
    assert rig.positions
    assert (offset(player.actor)[0] > 25) == bool(keys)


def test_a_run_that_the_server_ordered_ends_in_portal_space(rig, player):
    player.apply_movement(state(c.RUN_FORWARD))
    player.teleport(at(20, 0))
    rig.run(1)
    assert offset(player.actor) == approx((20, 0))


def retail_actions():
    for path in sorted(PUBLIC.glob("*.jsonl")):
        for line in json_lines(path):
            data = bytes.fromhex(line["hex"])
            if line["dir"] == "c2s" and data[8:12].hex() in ("1cf60000", "53f70000", "1bf60000"):
                yield decode_client(data).action, data[8:]


@needs_public
def test_reports_equal_the_retail_clients_byte_for_byte(rig):
    """Each recorded state is reached by keys. Only the place is set by hand, as the land is not ours."""
    keys_for = {c.WALK_FORWARD: "forward", c.TURN_LEFT: "turn_left", c.TURN_RIGHT: "turn_right"}
    count = 0
    for retail, data in retail_actions():
        actor, sent = rig.spawn(setup=HUMAN, table=HUMAN_TABLE, guid=1), []
        player = Controller(actor, sent.append, lambda retail=retail: retail.stamps)
        player.leave_portal_space()
        body = actor.body
        body.cell, (body.x, body.y, body.z) = retail.position.cell, retail.position.world
        body.rotation = retail.position.rotation
        if isinstance(retail, MoveToState):
            raw, body.on_walkable = retail.state, retail.contact
            player.apply_movement(StateMovement(0, MotionState(style=raw.style and raw.style & 0xFFFF)))
            keys = [keys_for[command] for command in (raw.forward, raw.turn) if command]
            player.set_keys(["back"], raw.hold_key == 2)
            player.set_keys(keys + ["jump"] * retail.standing_long_jump, raw.hold_key == 2)
        elif isinstance(retail, AutonomousPosition):
            player.tick()
            rig.world.now += 1.0
            player.tick()
        else:
            player.set_abilities(Abilities(jump_skill=75))
            player.jump(retail.extent)
        assert encode_action(sent[-1]).hex() == data.hex()
        count += 1
    assert count == 77
