"""Carries out the server's movement messages."""

import math
from typing import TYPE_CHECKING, Final

from common.messages import movement as wire
from common.motion_commands import NON_COMBAT, READY, SIDESTEP_LEFT, TURN_LEFT, from_index
from common.position import Position
from services.sim.motion.interpreter import InterpretedMotionState
from services.sim.motion.parameters import MovementParameters

if TYPE_CHECKING:
    from services.sim.motion.actor import Actor

_MAX_SPEED: Final = 32.0  # times the animation's own; the fastest runner has 4.5
_MAX_COORDINATE: Final = 1e6


class BadOrder(Exception):
    """A message that cannot be obeyed."""


def is_plausible(position: Position) -> bool:
    return position.finite and abs(position.x) + abs(position.y) + abs(position.z) < _MAX_COORDINATE


def carry_out(actor: "Actor", movement: wire.Movement) -> None:
    interpreter = actor.interpreter
    interpreter.autonomous = interpreter.standing_long_jump = False
    actor.move_to.cancel()
    actor.sticky.release()
    stance = _command(movement.stance, 0)
    if stance and stance != interpreter.motions.style:
        interpreter.perform(stance)
    if isinstance(movement, wire.StateMovement):
        _adopt(actor, movement, stance)
    elif isinstance(movement, wire.MoveTo):
        _move(actor, movement)
    else:
        _turn(actor, movement)


def _adopt(actor: "Actor", movement: wire.StateMovement, stance: int) -> None:
    state, interpreter = movement.state, actor.interpreter
    motions = InterpretedMotionState(_command(state.style, stance or NON_COMBAT))
    motions.forward, motions.forward_speed = _command(state.forward, READY), _speed(state.forward_speed)
    motions.sidestep, motions.sidestep_speed = _command(state.sidestep, 0), _speed(state.sidestep_speed)
    motions.turn, motions.turn_speed = _command(state.turn, 0), _speed(state.turn_speed)
    # ACE's own players never go left, only right at a negative speed, but its scripted creatures may.
    if motions.sidestep == SIDESTEP_LEFT:
        motions.sidestep_speed = -motions.sidestep_speed
    if motions.turn == TURN_LEFT:
        motions.turn_speed = -motions.turn_speed
    interpreter.standing_long_jump = movement.flags & wire.STANDING_LONG_JUMP != 0
    interpreter.adopt(motions)
    for action in state.actions:
        if not (action.autonomous and actor.local):  # those were its own doing
            interpreter.adopt_action(_command(action.command, 0), action.sequence, _speed(action.speed))
    if movement.flags & wire.STICKY:
        actor.sticky.stick_to(movement.sticky_to)


def _move(actor: "Actor", order: wire.MoveTo) -> None:
    if not is_plausible(order.destination) or math.isnan(order.fail_distance):
        raise BadOrder("a move to a place that is not a number")
    parameters = MovementParameters(
        order.options,
        _number(order.distance),
        _number(order.min_distance),
        order.fail_distance,
        _speed(order.speed),
        _number(order.walk_run_threshold),
        _number(order.heading),
    )
    actor.interpreter.remembered_run_rate = _speed(order.run_rate)
    if isinstance(order, wire.MoveToObject) and actor.world.find(order.target) is not None:
        actor.move_to.to_object(order.target, parameters)
    else:
        actor.move_to.to_position(order.destination, parameters)


def _turn(actor: "Actor", order: wire.TurnTo) -> None:
    target, heading = 0, order.heading
    if isinstance(order, wire.TurnToObject):
        target, heading = order.target, order.target_heading
    parameters = MovementParameters(
        order.options, speed=_speed(order.speed), desired_heading=_number(heading)
    )
    if actor.world.find(target) is not None:
        actor.move_to.turn_to_object(target, parameters)
    else:
        actor.move_to.turn_to_heading(parameters)


def _command(index: int | None, default: int) -> int:
    if not index:
        return default
    command = from_index(index)
    if not command:
        raise BadOrder(f"the unknown motion command 0x{index:X}")
    return command


def _number(value: float) -> float:
    if not math.isfinite(value):
        raise BadOrder(f"a motion with the number {value}")
    return value


def _speed(value: float | None) -> float:
    return 1.0 if value is None else min(max(_number(value), -_MAX_SPEED), _MAX_SPEED)
