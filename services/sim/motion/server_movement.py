"""Checks the server's movement messages, and turns them into motion states and move-to parameters."""

import math
from typing import Final

from common.messages import movement as wire
from common.motion_commands import NON_COMBAT, READY, SIDESTEP_LEFT, TURN_LEFT, from_index
from common.position import Position
from services.sim.motion.interpreter import InterpretedMotionState
from services.sim.motion.parameters import MovementParameters

_MAX_SPEED: Final = 32.0  # times the animation's own; the fastest runner has 4.5
_MAX_COORDINATE: Final = 1e6


class BadMovement(Exception):
    """The message holds an unknown command, or a number that is not finite."""


def is_plausible(position: Position) -> bool:
    return position.finite and abs(position.x) + abs(position.y) + abs(position.z) < _MAX_COORDINATE


def interpreted_state(state: wire.MotionState, stance: int) -> InterpretedMotionState:
    motions = InterpretedMotionState(command(state.style, stance or NON_COMBAT))
    motions.forward, motions.forward_speed = command(state.forward, READY), speed(state.forward_speed)
    motions.sidestep, motions.sidestep_speed = command(state.sidestep, 0), speed(state.sidestep_speed)
    motions.turn, motions.turn_speed = command(state.turn, 0), speed(state.turn_speed)
    # ACE's own players never go left, only right at a negative speed, but its scripted creatures may.
    if motions.sidestep == SIDESTEP_LEFT:
        motions.sidestep_speed = -motions.sidestep_speed
    if motions.turn == TURN_LEFT:
        motions.turn_speed = -motions.turn_speed
    return motions


def move_parameters(move: wire.MoveTo) -> MovementParameters:
    if not is_plausible(move.destination) or math.isnan(move.fail_distance):
        raise BadMovement("a move to a place that is not a number")
    return MovementParameters(
        move.options,
        _finite(move.distance),
        _finite(move.min_distance),
        move.fail_distance,
        speed(move.speed),
        _finite(move.walk_run_threshold),
        _finite(move.heading),
    )


def turn_parameters(turn: wire.TurnTo) -> MovementParameters:
    heading = turn.target_heading if isinstance(turn, wire.TurnToObject) else turn.heading
    return MovementParameters(turn.options, speed=speed(turn.speed), desired_heading=_finite(heading))


def command(index: int | None, default: int) -> int:
    """The full motion command for the 16 bits that the wire carries."""
    if not index:
        return default
    full = from_index(index)
    if not full:
        raise BadMovement(f"the unknown motion command 0x{index:X}")
    return full


def speed(value: float | None) -> float:
    return 1.0 if value is None else min(max(_finite(value), -_MAX_SPEED), _MAX_SPEED)


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise BadMovement(f"a motion with the number {value}")
    return value
