"""What ACE makes of the keys that a client says it holds, for everyone to see."""

import struct
from typing import Final

from common import motion_commands
from common.messages.movement import STANDING_LONG_JUMP, MotionAction, MotionState, StateMovement
from common.messages.position_reports import HOLD_RUN, MoveToState
from practice_realm.server.world.objects import command_index

_SINGLE: Final = struct.Struct("<f")
_BACKWARDS: Final = -0.65
_FASTEST_SIDESTEP: Final = 3.0
_RUNNING_TURN: Final = 1.5


def relayed(report: MoveToState, run_rate: float, actions: tuple[MotionAction, ...] = ()) -> StateMovement:
    """Only the first hold key counts, and of the client's speeds only that of a turn."""
    keys = report.state
    running = keys.hold_key == HOLD_RUN
    rate = _single(run_rate) if running else 1.0
    forward = sidestep = turn = None
    forward_speed = sidestep_speed = turn_speed = 1.0

    if keys.forward and not report.standing_long_jump:
        forward = command_index(keys.forward)
        if keys.forward == motion_commands.WALK_FORWARD:
            forward, forward_speed = (
                command_index(motion_commands.RUN_FORWARD if running else keys.forward),
                rate,
            )
        elif keys.forward == motion_commands.WALK_BACKWARDS:
            forward, forward_speed = command_index(motion_commands.WALK_FORWARD), rate * _single(_BACKWARDS)
    if keys.sidestep is not None and not report.standing_long_jump:
        sidestep = command_index(motion_commands.SIDESTEP_RIGHT)
        # Half of walking speed, in units of the sidestep's own, rounded step by step as ACE rounds it.
        sidestep_speed = min(_single(_single(rate * _single(3.12)) / 1.25) / 2, _FASTEST_SIDESTEP)
        sidestep_speed *= -1 if keys.sidestep == motion_commands.SIDESTEP_LEFT else 1
    if keys.turn is not None:
        turn, turn_speed = command_index(motion_commands.TURN_RIGHT), _RUNNING_TURN if running else 1.0
        if keys.turn_speed and keys.turn_speed <= _RUNNING_TURN:
            turn_speed = keys.turn_speed
        turn_speed *= -1 if keys.turn == motion_commands.TURN_LEFT else 1

    style = command_index(keys.style or 0)
    speeds = [None if speed == 1.0 else speed for speed in (forward_speed, sidestep_speed, turn_speed)]
    state = MotionState(style or None, forward, sidestep, turn, speeds[0], speeds[1], speeds[2], actions)
    return StateMovement(style, state, STANDING_LONG_JUMP * report.standing_long_jump)


def gestures(report: MoveToState) -> list[int]:
    """The actions that ACE passes on: emotes at their own speed."""
    asked = [
        motion_commands.from_index(action.command) for action in report.state.actions if action.speed == 1.0
    ]
    return [command for command in asked if command & motion_commands.CHAT_EMOTE]


def _single(number: float) -> float:
    value: float = _SINGLE.unpack(_SINGLE.pack(number))[0]
    return value
