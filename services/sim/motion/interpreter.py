"""The motion interpreter: turns requested motions into those that the ground and the current pose allow."""

from collections.abc import Callable
from typing import Final, NamedTuple

from common.geometry import EPSILON, Vec3, length, rotate, scale
from common.motion_commands import (
    ACTION,
    CHAT_EMOTE,
    CROUCH,
    DEAD,
    FALLEN,
    FALLING,
    NON_COMBAT,
    READY,
    RUN_FORWARD,
    SIDESTEP_LEFT,
    SIDESTEP_RIGHT,
    SITTING,
    SLEEPING,
    STYLE,
    SUBSTATE,
    TURN_LEFT,
    TURN_RIGHT,
    WALK_BACKWARDS,
    WALK_FORWARD,
)
from services.sim.motion.formulas import OVERBURDENED, Abilities, jump_height, launch_speed
from services.sim.motion.outcome import Outcome
from services.sim.motion.playback import MotionPlayback
from services.sim.physics.body import GRAVITY, Body

# Metres a second at speed 1, as the game assumes on leaving the ground. On it, the animations decide.
_WALK_SPEED: Final = 3.12
_RUN_SPEED: Final = 4.0
_SIDESTEP_SPEED: Final = 1.25

_BACKWARD_FACTOR: Final = 0.65
_SIDESTEP_FACTOR: Final = 0.5 * _WALK_SPEED / _SIDESTEP_SPEED
_MAX_SIDESTEP: Final = 3.0
RUN_TURN_FACTOR: Final = 1.5
_MAX_ACTIONS: Final = 6

_PEACEFUL_POSES: Final = {
    CROUCH: Outcome.CANNOT_CROUCH_IN_COMBAT,
    SITTING: Outcome.CANNOT_SIT_IN_COMBAT,
    SLEEPING: Outcome.CANNOT_LIE_IN_COMBAT,
}
_LOW_POSES: Final = frozenset([FALLEN, CROUCH, SITTING, SLEEPING])
_NO_JUMP_POSES: Final = _LOW_POSES.union(
    range(0x40000016, 0x40000019),  # reloading, unloading, picking up
    range(0x4000001E, 0x4000003A),  # aiming, casting
    range(0x1000006F, 0x10000079),  # winding up a spell
    range(0x1000012B, 0x10000135),
)


class RawMotionState(NamedTuple):
    """The motions that the player asks for, which are also what the client reports."""

    style: int = NON_COMBAT
    forward: int = READY
    sidestep: int = 0
    turn: int = 0
    run: bool = False

    @property
    def moving(self) -> bool:
        return self.forward in (WALK_FORWARD, WALK_BACKWARDS) or self.sidestep != 0 or self.turn != 0


class InterpretedMotionState:
    """The motions that the body makes, which are also what the server broadcasts.

    Backward and left are forward and right at a negative speed.
    """

    def __init__(self, style: int = NON_COMBAT) -> None:
        self.style = style
        self.forward = READY
        self.forward_speed = 1.0
        self.sidestep = 0
        self.sidestep_speed = 1.0
        self.turn = 0
        self.turn_speed = 1.0

    @property
    def moving(self) -> bool:
        return self.forward in (WALK_FORWARD, RUN_FORWARD) or self.sidestep != 0 or self.turn != 0

    def record_start(self, command: int, speed: float) -> None:
        if command == TURN_RIGHT:
            self.turn, self.turn_speed = command, speed
        elif command == SIDESTEP_RIGHT:
            self.sidestep, self.sidestep_speed = command, speed
        elif command & SUBSTATE:
            self.forward, self.forward_speed = command, speed
        elif command & STYLE:
            self.style, self.forward, self.forward_speed = command, READY, 1.0

    def record_stop(self, command: int) -> None:
        if command == TURN_RIGHT:
            self.turn = 0
        elif command == SIDESTEP_RIGHT:
            self.sidestep = 0
        elif command == self.forward:
            self.forward, self.forward_speed = READY, 1.0


def adjust(command: int, speed: float, run: bool, run_rate: float) -> tuple[int, float]:
    """The interpreted form of a raw motion."""
    if command in (WALK_FORWARD, WALK_BACKWARDS):
        if command == WALK_BACKWARDS:
            speed *= -_BACKWARD_FACTOR
        if not run:
            return WALK_FORWARD, speed
        return RUN_FORWARD if speed > 0.0 else WALK_FORWARD, speed * run_rate
    if command in (TURN_RIGHT, TURN_LEFT):
        speed *= RUN_TURN_FACTOR if run else 1.0
        return TURN_RIGHT, speed if command == TURN_RIGHT else -speed
    if command in (SIDESTEP_RIGHT, SIDESTEP_LEFT):
        speed *= _SIDESTEP_FACTOR if command == SIDESTEP_RIGHT else -_SIDESTEP_FACTOR
        return SIDESTEP_RIGHT, min(max(speed * run_rate, -_MAX_SIDESTEP), _MAX_SIDESTEP) if run else speed
    return command, speed


class MotionInterpreter:
    """Calls `wake` before it changes a motion, and `cancel_move_to` when a request replaces a move-to."""

    __slots__ = (
        "_action_stamp", "_body", "_cancel_move_to", "_wake", "abilities", "autonomous", "motions",
        "playback", "raw_state", "remembered_run_rate", "standing_long_jump",
    )  # fmt: skip

    def __init__(
        self,
        body: Body,
        playback: MotionPlayback,
        wake: Callable[[], None],
        cancel_move_to: Callable[[], None],
    ) -> None:
        self._body = body
        self._wake = wake
        self._cancel_move_to = cancel_move_to
        self.playback = playback
        self.raw_state = RawMotionState()
        self.motions = InterpretedMotionState()
        self.autonomous = False  # whether the motions follow the raw state, or come from elsewhere
        self.standing_long_jump = False  # the keys aim the jump, and do not move the body
        self.abilities: Abilities | None = None  # known only of the local player
        self.remembered_run_rate = 1.0
        self._action_stamp: int | None = None

    @property
    def run_rate(self) -> float:
        return self.remembered_run_rate if self.abilities is None else self.abilities.run_rate

    @property
    def max_speed(self) -> float:
        return _RUN_SPEED * self.run_rate

    @property
    def adjusted_max_speed(self) -> float:
        running = self.motions.forward == RUN_FORWARD
        return _RUN_SPEED * self.motions.forward_speed if running else self.max_speed

    @property
    def standing_still(self) -> bool:
        motions = self.motions
        return self._body.on_walkable and motions.forward == READY and not (motions.sidestep or motions.turn)

    def adjusted(self, command: int, speed: float, run: bool | None = None) -> tuple[int, float]:
        """The interpreted form of a raw motion for this object. `run` overrules its run key."""
        if not self._body.creature:
            return command, speed
        return adjust(command, speed, self.raw_state.run if run is None else run, self.run_rate)

    # Raw requests

    def set_raw_state(self, raw_state: RawMotionState) -> None:
        """Do what the player's keys ask, in place of whatever moved the body before."""
        self._cancel_move_to()
        self.raw_state, self.autonomous = raw_state, True
        self._apply(self.motions.forward in _NO_JUMP_POSES)
        self.playback.complete()

    def perform(self, command: int) -> Outcome:
        """Take a stance or a pose, or play an action."""
        self._cancel_move_to()
        if self.motions.style != NON_COMBAT:
            if command in _PEACEFUL_POSES:
                return _PEACEFUL_POSES[command]
            if command & CHAT_EMOTE:
                return Outcome.CANNOT_EMOTE_IN_COMBAT
        actions = sum(1 for request in self.playback.pending if request.command & ACTION)
        if command & ACTION and actions >= _MAX_ACTIONS:
            return Outcome.TOO_MANY_ACTIONS
        outcome = self.start(command, 1.0)
        if outcome is Outcome.OK and command & SUBSTATE:
            self.raw_state = self.raw_state._replace(forward=command)
        elif outcome is Outcome.OK and command & STYLE and command != self.raw_state.style:
            self.raw_state = self.raw_state._replace(style=command, forward=READY)
        self.playback.complete()
        return outcome

    def stop_completely(self) -> None:
        self._wake()
        self._cancel_move_to()
        forbids_jump = self.motions.forward in _NO_JUMP_POSES
        self.raw_state = RawMotionState(self.raw_state.style, run=self.raw_state.run)
        self.motions = InterpretedMotionState(self.motions.style)
        self.playback.stop_completely(forbids_jump)
        self.playback.complete()

    # Interpreted requests

    def start(self, command: int, speed: float) -> Outcome:
        outcome = self._play(command, speed, False)
        if outcome is Outcome.OK:
            self.motions.record_start(command, speed)
        return outcome

    def stop(self, command: int) -> None:
        self._wake()
        if not self._allows(command) or self._held_for_jump(command) or self.playback.stop(command):
            self.motions.record_stop(command)

    def adopt(self, motions: InterpretedMotionState) -> None:
        """Replace the interpreted state with one from the server."""
        self.raw_state = self.raw_state._replace(style=motions.style)
        self._cancel_move_to()
        forbids_jump = self.motions.forward in _NO_JUMP_POSES
        self.motions = motions
        self._apply(forbids_jump)

    def adopt_action(self, command: int, stamp: int, speed: float) -> None:
        """Play an action that the server lists, unless its 15-bit stamp shows that it was played already."""
        if self._action_stamp is None or 0 < (stamp - self._action_stamp) & 0x7FFF <= 0x3FFF:
            self._action_stamp = stamp
            self.start(command, speed)

    def reapply(self) -> None:
        """Apply the state again, after a change in the run rate or in contact with the ground."""
        self._apply(False)

    # Jumping and the ground

    def charge_jump(self) -> Outcome:
        outcome = self._may_charge()
        if outcome is Outcome.OK and self.standing_still:
            self.standing_long_jump = True
        return outcome

    def jump(self, extent: float) -> Outcome:
        self._cancel_move_to()
        outcome = self._may_jump()
        if outcome is not Outcome.OK:
            self.standing_long_jump = False
            return outcome
        abilities = self.abilities or Abilities()
        height = jump_height(abilities.jump_skill, extent, abilities.burden, abilities.stamina)
        self._body.launch(self._body.velocity)
        self.leave_ground(launch_speed(height) if extent >= EPSILON else 0.0)
        return Outcome.OK

    def leave_ground(self, upward: float = 0.0) -> None:
        if self._needs_ground():
            x, y, _ = self._state_velocity()
            if max(abs(x), abs(y), upward) >= EPSILON:
                self._body.velocity = rotate(self._body.rotation, (x, y, upward))
            self.standing_long_jump = False
            self.playback.strip_links()
            self.reapply()

    def hit_ground(self) -> None:
        if self._needs_ground():
            self.playback.strip_links()
            self.reapply()

    def _may_charge(self) -> Outcome:
        if self.abilities is not None and self.abilities.burden >= OVERBURDENED:
            return Outcome.TOO_BURDENED_TO_JUMP
        return Outcome.CANNOT_JUMP_FROM_THIS_POSE if self.motions.forward in _LOW_POSES else Outcome.OK

    def _may_jump(self) -> Outcome:
        if not self._body.on_walkable:
            return Outcome.AIRBORNE
        if self.playback.pending and self.playback.pending[0].forbids_jump:
            return Outcome.CANNOT_JUMP_FROM_THIS_POSE
        outcome = self._may_charge()
        if outcome is Outcome.OK and self.motions.forward in _NO_JUMP_POSES:
            return Outcome.CANNOT_JUMP_FROM_THIS_POSE
        return outcome

    def _state_velocity(self) -> Vec3:
        motions = self.motions
        pace = {WALK_FORWARD: _WALK_SPEED, RUN_FORWARD: _RUN_SPEED}.get(motions.forward, 0.0)
        sideways = _SIDESTEP_SPEED * motions.sidestep_speed if motions.sidestep else 0.0
        velocity = (sideways, pace * motions.forward_speed, 0.0)
        speed, limit = length(velocity), max(self.max_speed, 0.0)
        return scale(velocity, limit / speed) if speed > limit else velocity

    def _needs_ground(self) -> bool:
        return self._body.creature and self._body.state & GRAVITY != 0

    def _allows(self, command: int) -> bool:
        anywhere = command in (TURN_RIGHT, TURN_LEFT, FALLING, DEAD)
        return self._body.on_walkable or anywhere or not self._needs_ground()

    def _held_for_jump(self, command: int) -> bool:
        return self.standing_long_jump and command in (WALK_FORWARD, RUN_FORWARD, SIDESTEP_RIGHT)

    def _play(self, command: int, speed: float, forbids_jump: bool) -> Outcome:
        """Start a motion's animation, unless it must wait for the ground or for a jump."""
        self._wake()
        if not self._allows(command):
            return Outcome.AIRBORNE if command & ACTION else Outcome.OK
        if self._held_for_jump(command):
            return Outcome.OK
        if command == DEAD:
            self.playback.strip_links()
        leaves_low_pose = not command & ACTION and self.motions.forward in _NO_JUMP_POSES
        if self.playback.start(command, speed, forbids_jump or leaves_low_pose or command in _NO_JUMP_POSES):
            return Outcome.OK
        return Outcome.NOT_IN_MOTION_TABLE

    def _apply(self, forbids_jump: bool) -> None:
        """Start or stop the animations of every axis to match the state."""
        if self.autonomous:
            self.motions = InterpretedMotionState(self.raw_state.style)
            for command in (self.raw_state.forward, self.raw_state.sidestep, self.raw_state.turn):
                if command:
                    self.motions.record_start(*self.adjusted(command, 1.0))
        motions = self.motions
        if motions.forward == RUN_FORWARD:
            self.remembered_run_rate = motions.forward_speed
        self._play(motions.style, 1.0, forbids_jump)
        if not self._allows(motions.forward):
            self._play(FALLING, 1.0, forbids_jump)
        elif self.standing_long_jump:
            self._play(READY, 1.0, forbids_jump)
            self.playback.stop(SIDESTEP_RIGHT)
        else:
            outcome = self._play(motions.forward, motions.forward_speed, forbids_jump)
            if outcome is not Outcome.OK and self.playback.substate in (WALK_FORWARD, RUN_FORWARD):
                self.playback.stop(self.playback.substate)  # or a gap in the table would leave it walking
            self._apply_axis(SIDESTEP_RIGHT, motions.sidestep != 0, motions.sidestep_speed, forbids_jump)
        self._apply_axis(TURN_RIGHT, motions.turn != 0, motions.turn_speed, forbids_jump)

    def _apply_axis(self, command: int, in_force: bool, speed: float, forbids_jump: bool) -> None:
        if in_force:
            self._play(command, speed, forbids_jump)
        else:
            self.playback.stop(command)
