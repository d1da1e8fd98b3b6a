"""Builds the local player's movement reports for the server, and decides when to send them."""

import math
from collections.abc import Callable
from typing import Final

from common.geometry import EPSILON, heading_gap, inverse, rotate
from common.messages.movement import MotionAction
from common.messages.position_reports import HOLD_RUN, AutonomousPosition, Jump, MoveToState, RawState, Stamps
from common.motion_commands import NON_COMBAT, READY, TURN_LEFT, TURN_RIGHT
from services.sim.motion.actor import Actor
from services.sim.motion.interpreter import RUN_TURN_FACTOR, RawMotionState

Report = MoveToState | AutonomousPosition | Jump

_MOUSE_SECONDS: Final = 0.5  # between reports of mouse turning
_SLOWEST_MOUSE_TURN: Final = 0.1  # of the turn key's rate; position reports carry anything slower
_SHARP_TURN: Final = 6.0  # degrees
_SLIGHT_TURN: Final = 1.0
_REPEAT_SECONDS: Final = 0.1
_ROUNDING: Final = 1e-6  # seconds; the clock is a sum of thirtieths


class Reporter:
    __slots__ = (
        "_action_stamp", "_actor", "_mouse_degrees", "_mouse_reported_at", "_mouse_since", "_mouse_speed",
        "_position_owed", "_repeat_at", "_reported", "_reported_at", "_reported_point", "_send", "_stamps",
        "_was_moving", "interval", "last_sent", "mouse_turning", "state_owed",
    )  # fmt: skip

    def __init__(
        self, actor: Actor, send: Callable[[Report], None], stamps: Callable[[], Stamps], interval: float
    ) -> None:
        self._actor = actor
        self._send = send
        self._stamps = stamps
        self.interval = interval
        self.last_sent = RawMotionState()  # the motions that observers are playing, the mouse aside
        self._reported, self._reported_point = actor.position, actor.point
        self._reported_at = actor.world.now  # a state counts too
        self.state_owed = False  # the server must hear a state, even the same one again
        self._position_owed = False  # likewise
        self._repeat_at = math.inf  # when a position is due before the interval is over
        self._was_moving = False
        self._action_stamp = 0
        self.mouse_turning = False  # or was, and observers have yet to see it end
        self._mouse_degrees = 0.0  # since `_mouse_since`
        self._mouse_since = actor.world.now
        self._mouse_reported_at = -math.inf
        self._mouse_speed = 0.0  # as observers were told; to the right is positive

    @property
    def due(self) -> float:
        """When there will next be something to report, if the body goes on as it is."""
        actor = self._actor
        if self.state_owed or self.mouse_turning or actor.awake != self._was_moving:
            return -math.inf
        if actor.body.cell != self._reported.cell:
            return -math.inf
        if actor.awake or self._position_owed or self._has_moved():
            return min(self._reported_at + self.interval, self._repeat_at)
        return math.inf

    def send_state(self, raw_state: RawMotionState, action: int = 0) -> None:
        """Send a MoveToState. Like the retail client, it leaves out every field that has its default."""
        actor = self._actor
        if raw_state.turn:
            self._mouse_speed = 0.0
        mouse = self._mouse_speed
        if action:
            self._action_stamp = (self._action_stamp + 1) & 0x7FFF
        state = RawState(
            hold_key=HOLD_RUN if raw_state.run else None,
            style=None if raw_state.style == NON_COMBAT else raw_state.style,
            forward=None if raw_state.forward == READY else raw_state.forward,
            sidestep=raw_state.sidestep or None,
            turn=(TURN_RIGHT if mouse > 0.0 else TURN_LEFT) if mouse else raw_state.turn or None,
            turn_hold_key=HOLD_RUN if mouse else None,
            turn_speed=abs(mouse) or None,
            actions=(MotionAction(action & 0xFFFF, self._action_stamp, True),) if action else (),
        )
        if self.last_sent.moving and not raw_state.moving:
            self._position_owed = True  # observers overshoot, and ACE seldom passes on a state's position
        self.last_sent, self._reported_at, self.state_owed = raw_state, actor.world.now, False
        long_jump = actor.interpreter.standing_long_jump
        self._send(MoveToState(state, actor.position, self._stamps(), actor.body.on_walkable, long_jump))

    def send_position(self) -> None:
        """Send an AutonomousPosition, unless the body is in the air."""
        actor = self._actor
        if actor.body.on_walkable:
            self._reported, self._reported_at, self._position_owed = actor.position, actor.world.now, False
            self._reported_point, self._repeat_at = actor.point, math.inf
            self._send(AutonomousPosition(self._reported, self._stamps()))

    def send_jump(self, extent: float) -> None:
        body, self.state_owed = self._actor.body, False
        self._send(Jump(extent, rotate(inverse(body.rotation), body.velocity), body.position, self._stamps()))

    def server_took_over(self) -> None:
        """Note that observers now play the server's motion, not the last one that we sent."""
        self.last_sent = RawMotionState(self._actor.interpreter.motions.style, run=self.last_sent.run)
        self._mouse_speed, self.state_owed = 0.0, False

    def start_afresh(self) -> None:
        """After portal space, the server knows where the body is, but not that it is on the ground."""
        self._reported, self._reported_point, self._position_owed = (
            self._actor.position,
            self._actor.point,
            True,
        )
        self._mouse_speed = self._mouse_degrees = 0.0

    def report_heading(self) -> None:
        """Observers carry a runner straight on along the last heading, so a new one is reported at once.

        One who has the runner at the right place already takes no heading from it, so it is repeated.
        """
        gap = abs(heading_gap(self._actor.heading, self._reported.heading))
        if gap > _SHARP_TURN:
            self.send_position()
        if gap > _SLIGHT_TURN:
            self._repeat_at = self._actor.world.now + _REPEAT_SECONDS

    def note_mouse_turn(self, degrees: float) -> None:
        if not self.mouse_turning:
            self.mouse_turning, self._mouse_since = True, self._actor.world.now
        self._mouse_degrees += degrees

    def report_position_if_due(self, now: float) -> None:
        """Once a tick: report at the interval while it changes, in a new cell, and on coming to rest."""
        actor = self._actor
        came_to_rest = self._was_moving and not actor.awake
        self._was_moving = actor.awake
        overdue = now + _ROUNDING >= self._reported_at + self.interval or now + _ROUNDING >= self._repeat_at
        if actor.body.cell != self._reported.cell or (
            (overdue or came_to_rest) and (self._position_owed or self._has_moved())
        ):
            self.send_position()

    def report_mouse_turn_if_due(self, raw_state: RawMotionState, allowed: bool) -> None:
        """Once a tick: report mouse turning as a turn motion, at its recent mean rate."""
        now = self._actor.world.now
        if now - self._mouse_reported_at < _MOUSE_SECONDS - _ROUNDING:
            return
        degrees, seconds = self._mouse_degrees, now - self._mouse_since
        if not (degrees or self._mouse_speed):
            self.mouse_turning = False
        elif seconds >= _MOUSE_SECONDS / 2.0:  # enough to tell a turn from a twitch
            self._mouse_degrees, self._mouse_since = 0.0, now
            if allowed and not raw_state.turn:
                self._show_mouse_turn(raw_state, degrees / seconds)

    def _show_mouse_turn(self, raw_state: RawMotionState, degrees_a_second: float) -> None:
        key_rate = self._actor.playback.table.turn_rate
        speed = min(max(degrees_a_second / key_rate, -RUN_TURN_FACTOR), RUN_TURN_FACTOR) if key_rate else 0.0
        if abs(speed) < _SLOWEST_MOUSE_TURN:
            speed = 0.0
        if abs(speed - self._mouse_speed) >= _SLOWEST_MOUSE_TURN:
            self._mouse_speed, self._mouse_reported_at = speed, self._actor.world.now
            self.send_state(raw_state)
            self.send_position()  # ACE seldom passes on the heading that comes with a state

    def _has_moved(self) -> bool:
        body, last = self._actor.body, self._reported
        if math.dist(self._reported_point, (body.x, body.y, body.z)) > EPSILON:
            return True
        return (
            body.rotation != last.rotation and abs(heading_gap(self._actor.heading, last.heading)) > EPSILON
        )
