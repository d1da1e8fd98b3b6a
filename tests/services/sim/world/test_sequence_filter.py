import pytest

from common.messages.movement import StateMovement, UpdateMotion, UpdatePosition
from common.messages.objects import Sequences
from common.position import Position
from services.sim.world.sequence_filter import SequenceFilter, Verdict, is_newer


@pytest.mark.parametrize(
    ("stamp", "than", "newer"),
    [
        (1, 0, True),
        (0, 0, False),
        (0, 0xFFFF, True),
        (0x7FFF, 0, True),
        (0x8000, 0, False),
        (0, 0x8000, True),
    ],
)
def test_stamps_wrap(stamp, than, newer):
    assert is_newer(stamp, than) is newer


def test_scenario_26_movement_stamps():
    gate = SequenceFilter(Sequences(instance=1, movement=0xFFFF, server_control=5))
    messages = [
        UpdateMotion(1, 1, movement, control, False, StateMovement())
        for movement, control in ((0, 5), (0, 5), (1, 4))
    ]
    assert [gate.admit_motion(message) for message in messages] == [True, False, False]
    assert (gate.movement, gate.server_control) == (1, 5)


def verdicts(own, *stamps):
    gate = SequenceFilter(Sequences(position=10, teleport=2))
    return [gate.admit_position(UpdatePosition(1, Position(1, 0, 0, 0), 0, *each), own) for each in stamps]


def test_scenario_28_position_stamps():
    assert verdicts(True, (11, 2, 0), (12, 2, 1), (13, 3, 1), (14, 2, 1)) == [
        Verdict.MOVED,
        Verdict.FORCED,
        Verdict.TELEPORTED,
        Verdict.STALE,
    ]


def test_only_the_own_character_is_forced():
    assert verdicts(False, (11, 2, 1)) == [Verdict.MOVED]


def test_a_teleport_that_is_forced_as_well_is_a_teleport():
    assert verdicts(True, (11, 3, 1)) == [Verdict.TELEPORTED]
