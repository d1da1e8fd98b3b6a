"""The log fills for each cheat, and stays empty for an honest client however bad its line."""

import logging
import math

import pytest
from msgspec.structs import replace

from common.geometry import Frame, facing
from common.messages.codec import GameAction, encode
from common.messages.position_reports import HOLD_RUN, AutonomousPosition, Jump, LoginComplete
from common.messages.use import Use
from common.motion_commands import RUN_FORWARD, WALK_FORWARD
from common.position import Position, block_corner
from practice_realm.server.referee.reports import MAX_UPDATE_DELAY
from tests.practice_realm.server.probe import Bench, reference_dats
from tests.practice_realm.server.roaming import roam
from tests.services.net.fake_network import CLEAN, STORM

RUN_SPEED = 7.9
HUT = Frame((108.0, 60.0, 94.005), facing(30.0))
WALL = Frame((26.0, 82.0, 94.005), facing(20.0))  # 16 m long and 3 m high
UPPER_ROOM = Position(0x01D90102, 20.0, -44.0, 0.005)


def town(x, y, z=94.005):
    west, south = block_corner(0xA9B4)
    return Position.outdoors(west + x, south + y, z)


def beside(frame, x, y, z=0.0):
    return town(*frame.to_outer((x, y, z)))


def in_hut(x, y):
    return Position(0xA9B40101, *HUT.to_outer((x, y, 0.1)))


@pytest.fixture
def bench():
    return Bench()


def run_west(probe, speed, seconds, interval=1.0):
    probe.hold(forward=WALK_FORWARD, hold_key=HOLD_RUN)
    start = probe.player.position
    for step in range(1, round(seconds / interval) + 1):
        probe.bench.wait(interval)
        probe.report(town(start.x - speed * interval * step, start.y), wait=0.0)


def test_a_leap_is_too_fast_however_long_one_stood_before(bench, caplog):
    probe = bench.enter("alda")
    bench.wait(30)
    with caplog.at_level(logging.WARNING):
        probe.report(town(44.0, 7.1))
    assert bench.offences == ["too fast"]
    assert caplog.messages[0].startswith("referee: Alda: too fast: 40.0 m")
    assert probe.player.position.x == 44.0  # the realm believes it all the same, as ACE does


@pytest.mark.parametrize("interval", [0.2, 1.0])
def test_running_half_again_as_fast_is_caught_within_seconds(bench, interval):
    probe = bench.enter("alda")
    bench.wait(30)
    run_west(probe, 1.5 * RUN_SPEED, 7, interval)
    assert set(bench.offences) == {"too fast"}


def test_the_same_pace_is_fair_with_a_spell_and_until_its_end_can_be_known(bench):
    probe = bench.enter("alda", at=town(160.0, 7.1))
    bench.realm.buff("Alda", 500, seconds=4)
    run_west(probe, 1.5 * RUN_SPEED, 12)
    assert bench.offences == []


def test_reports_held_up_behind_a_lost_one_are_not_too_fast(bench):
    probe = bench.enter("alda")
    probe.hold(forward=WALK_FORWARD, hold_key=HOLD_RUN)
    packets = []
    for step in range(1, 10):
        bench.wait(1.0)
        report = AutonomousPosition(town(84.0 - RUN_SPEED * step, 7.1), probe.player.stamps)
        packets += probe.packets_of(encode(GameAction(0, report)))
    probe.keeps_alive = False
    for packet in packets:  # each comes only as a resend, and so in its own time
        probe.put(replace(packet, retransmission=True))
        bench.wait(0.3)
    assert probe.player.position.x == pytest.approx(84.0 - RUN_SPEED * 9)
    assert bench.offences == []


def test_a_burst_after_a_stall_is_not_too_fast(bench):
    probe = bench.enter("alda")
    probe.hold(forward=WALK_FORWARD, hold_key=HOLD_RUN)
    bench.wait(9.0)
    for step in range(1, 10):
        probe.report(town(84.0 - RUN_SPEED * step, 7.1), wait=0.01)
    assert bench.offences == []


@pytest.mark.parametrize(
    ("start", "claim"),
    [
        (None, Position(0xA9B40020, 85.0, 7.0, 94.005)),
        (None, Position(0xA9B40000, 85.0, 7.0, 94.005)),
        (None, Position(0xA9B40100, 85.0, 7.0, 94.005)),
        (None, Position(0xA9B40777, 85.0, 7.0, 94.005)),
        (None, Position(0xA9B30020, 85.0, 199.0, 94.005)),
        (None, Position(0xA9B40019, math.nan, 7.0, 94.005)),
        (in_hut(0.0, -3.0), beside(HUT, 0.5, -3.0, 0.1)),
        (UPPER_ROOM, replace(UPPER_ROOM, cell=0x01D90107)),
    ],
)
def test_a_wrong_cell(bench, start, claim):
    bench.enter("alda", at=start).report(claim)
    assert bench.offences == ["wrong cell"]


def test_either_cell_is_right_on_a_border(bench):
    probe = bench.enter("alda", at=town(95.0, 7.0))
    probe.report(Position(0xA9B40019, 96.0, 7.0, 94.005))
    probe.report(Position(0xA9B40021, 96.0, 7.5, 94.005))
    assert bench.offences == []


@pytest.mark.parametrize(("z", "contact"), [(95.0, True), (91.0, True), (91.0, False), (99.0, False)])
def test_off_the_ground(bench, z, contact):
    probe = bench.enter("alda")
    probe.report(town(84.0, 7.5))
    probe.report(town(84.0, 8.0, z), contact=contact)
    assert bench.offences == ["off the ground"]


def test_standing_with_the_rim_on_a_corner_is_fair(bench):
    probe = bench.enter("alda", at=town(12.0, 36.0, 94.405))
    probe.report(town(10.535, 34.924, 94.405))
    assert bench.offences == []
    probe.report(town(10.0, 34.4, 94.405))
    assert bench.offences == ["off the ground"]


def test_hovering_after_a_fair_jump(bench):
    probe = bench.enter("alda")
    probe.act(Jump(1.0, (0.0, 2.0, 4.8), probe.player.position, probe.player.stamps), wait=0.5)
    for step in range(1, 4):
        assert bench.offences == []
        probe.report(town(84.0, 7.1 + step, 95.1), wait=0.5, contact=False)
    assert bench.offences == ["off the ground"]


@pytest.mark.parametrize(("velocity", "offence"), [((0, 0, 18), "off the ground"), ((0, 20, 3), "too fast")])
def test_a_jump_beyond_ones_skill(bench, velocity, offence):
    probe = bench.enter("alda")
    probe.act(Jump(1.0, velocity, probe.player.position, probe.player.stamps))
    assert bench.offences == [offence]


@pytest.mark.parametrize("stamp", ["instance", "server_control", "teleport", "force_position"])
def test_stamps_that_were_never_given(bench, stamp):
    bench.enter("alda").report(town(84.0, 8.0), **{stamp: 7})
    assert bench.offences == ["stale stamps"]


def test_an_old_teleport_stamp_is_fair_only_until_login_complete(bench):
    probe = bench.enter("alda")
    bench.realm.teleport("Alda", town(20.0, 7.0))
    probe.report(town(84.0, 8.0), teleport=0)
    probe.act(LoginComplete())
    assert bench.offences == []
    probe.report(town(84.0, 9.0), teleport=0)
    assert bench.offences == ["stale stamps"]


def test_a_forced_position_may_be_ignored_only_for_a_while(bench):
    probe = bench.enter("alda")
    bench.realm.force_position("Alda", town(20.0, 7.0))
    probe.report(town(84.0, 8.0), force_position=0, wait=MAX_UPDATE_DELAY + 1)
    assert bench.offences == []
    probe.report(town(84.0, 9.0), force_position=0)
    assert bench.offences == ["stale stamps"]


def test_raw_run_forward(bench):
    bench.enter("alda").hold(forward=RUN_FORWARD, forward_speed=1.75)
    assert bench.offences == ["raw RunForward"]


def offences_of_a_step(bench, start, end, before=lambda probe: None):
    probe = bench.enter("alda", at=start)
    before(probe)
    probe.report(start, wait=1.0)
    probe.report(end)
    return bench.offences


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (beside(WALL, 0.0, -1.0), beside(WALL, 0.0, 1.0)),
        (beside(WALL, 0.0, -1.0), beside(WALL, 0.0, 0.0)),
        (beside(HUT, 6.0, 0.0), in_hut(2.0, -1.0)),
        (in_hut(2.0, -1.0), beside(HUT, 6.0, 0.0)),
        (town(132.0, 37.0), town(132.0, 40.0)),
        (UPPER_ROOM, Position(0x01D90107, 20.0, -44.0, -5.995)),
    ],
)
def test_through_a_wall(bench, start, end):
    assert "through a wall" in offences_of_a_step(bench, start, end)


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (beside(WALL, 6.5, -1.0), beside(WALL, 6.5, 1.0)),
        (town(38.0, 60.0), town(38.0, 64.0)),
        (Position(0x01D90108, 20.0, -32.0, 0.005), Position(0x01D90103, 24.0, -28.5, 0.005)),
    ],
)
def test_round_a_corner_or_a_tree_within_one_report(bench, start, end):
    assert offences_of_a_step(bench, start, end) == []


def test_through_a_shut_door(bench):
    assert offences_of_a_step(bench, beside(HUT, 0.0, -7.5), in_hut(0.0, -4.0)) == ["through a shut door"]


def test_through_an_open_door(bench):
    def open_it(probe):
        probe.act(Use(bench.realm.objects_named("Door")[0].guid), wait=2.0)

    assert offences_of_a_step(bench, beside(HUT, 0.0, -7.5), in_hut(0.0, -4.0), open_it) == []


@pytest.mark.parametrize(("faults", "interval", "seed"), [(CLEAN, 0.2, 1), (STORM, 1.0, 2), (STORM, 0.2, 3)])
def test_our_own_client_is_never_faulted(faults, interval, seed):
    stairs, ramp, steep_slope = town(12.0, 54.0), town(56.0, 36.0), town(170.0, 30.0, 130.0)
    places = [beside(HUT, 0.0, -8.0), in_hut(0.0, -3.0), stairs, ramp, steep_slope, UPPER_ROOM]
    realm, covered = roam(reference_dats(), places, 20, faults, interval, seed)
    assert realm.referee.log == []
    assert covered > 150
