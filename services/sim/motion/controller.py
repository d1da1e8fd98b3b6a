"""Drives the local player: by keys, by a move of its own choosing, or as the server orders."""

import math
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Final

from common import motion_commands
from common.bus.poses import TICK_SECONDS
from common.bus.topics import Key
from common.errors import DrudgeError
from common.messages.movement import Movement
from common.messages.position_reports import Stamps
from common.position import Position
from services.sim.motion.actor import Actor
from services.sim.motion.formulas import Abilities
from services.sim.motion.interpreter import RawMotionState
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import MovementParameters
from services.sim.motion.reports import Report, Reporter

_FORWARD_KEYS: Final = {"forward": motion_commands.WALK_FORWARD, "back": motion_commands.WALK_BACKWARDS}
_SIDESTEP_KEYS: Final = {
    "step_right": motion_commands.SIDESTEP_RIGHT,
    "step_left": motion_commands.SIDESTEP_LEFT,
}
_TURN_KEYS: Final = {"turn_right": motion_commands.TURN_RIGHT, "turn_left": motion_commands.TURN_LEFT}

_CHARGE_SECONDS: Final = 1.0
_DUAL_WIELD_CHARGE_SECONDS: Final = 0.8
_LEAST_EXTENT: Final = 0.001
_CROSSING_SECONDS: Final = 2.0  # longer than any round trip
_REBOUND_SECONDS: Final = 0.15  # less time in the air than this is the bounce after a landing


class Driver(Enum):
    """What is in control of the player's movement."""

    KEYS = "keys"
    PLAN = "plan"  # a move or turn that this client began
    SERVER = "server"


_KEYS, _SERVER = Driver.KEYS, Driver.SERVER  # for each tick, since looking up an enum's member is slow


class Controller:
    """Starts in portal space. It passes each report for the server to `send` as soon as it arises.

    `stamps` gives the server's latest sequence numbers for the player. Call `tick` after each
    `MotionWorld.tick`.
    """

    __slots__ = (
        "_charging_since", "_held", "_interpreter", "_jump_held", "_left_ground_at", "_pose", "_released_at",
        "_resume_silently", "_run", "_slope", "actor", "driver", "holding_forward", "in_portal_space",
        "on_interruption", "reporter", "use_pending",
    )  # fmt: skip

    def __init__(
        self,
        actor: Actor,
        send: Callable[[Report], None],
        stamps: Callable[[], Stamps],
        report_interval: float = 0.2,
    ) -> None:
        self.actor = actor
        self.reporter = Reporter(actor, send, stamps, report_interval)
        self.driver = Driver.SERVER
        self.in_portal_space = True
        # Set it from a Use until its UseDone: ACE drops the Use on any MoveToState. A key press clears it.
        self.use_pending = False
        self.holding_forward = False  # for a path; anything else that takes control ends it
        # Called when that is upset, by a change of driver, speed, slope or place.
        self.on_interruption: Callable[[], None] | None = None
        self._slope = actor.body.ground[:3]
        self._interpreter = actor.interpreter
        self._held: list[Key] = []  # oldest first, without the jump key
        self._run = False
        self._pose = motion_commands.READY  # what the forward axis holds until a key for it is pressed
        self._jump_held = False
        self._charging_since: float | None = None
        self._resume_silently = False
        self._released_at = -math.inf  # when the last key went up
        self._left_ground_at = math.inf  # infinite while it is on the ground
        actor.world.players[actor.guid] = actor
        actor.move_to.on_arrival = self._arrived
        self._interpreter.abilities = Abilities()

    @property
    def outcome(self) -> Outcome | None:
        """How the last move or turn ended; None while it is under way."""
        return self.actor.move_to.outcome

    @property
    def dead(self) -> bool:
        return self._interpreter.motions.forward == motion_commands.DEAD

    @property
    def jump_extent(self) -> float | None:
        """How far a jump is charged, if one is."""
        if self._charging_since is None:
            return None
        dual_wield = self._interpreter.motions.style == motion_commands.DUAL_WIELD_COMBAT
        seconds = _DUAL_WIELD_CHARGE_SECONDS if dual_wield else _CHARGE_SECONDS
        return min(max((self.actor.world.now - self._charging_since) / seconds, _LEAST_EXTENT), 1.0)

    @property
    def due(self) -> float:
        """When `tick` is next needed, if the body stays at rest, or on the move on one plane in its cell."""
        actor, reporter = self.actor, self.reporter
        settled = actor.body.on_walkable if actor.awake else not self.holding_forward
        if not settled or self._held or self._charging_since is not None or self._left_ground_at < math.inf:
            return -math.inf
        if actor.move_to.active or self._interpreter.motions.moving != self.holding_forward:
            return -math.inf
        return reporter.due

    def set_abilities(self, abilities: Abilities) -> None:
        faster_or_slower = abilities.run_rate != self._interpreter.run_rate
        self._interpreter.abilities = abilities
        if faster_or_slower and (self.driver is Driver.KEYS or self.holding_forward):
            self._interpreter.reapply()
            self._interrupt()

    # Keys and mouse

    def set_keys(self, held: Sequence[Key], run: bool = False) -> None:
        """Take the keys that are down now, oldest first. On each axis the newest wins."""
        keys: list[Key] = [key for key in held if key != "jump"]
        pressed = [key for key in keys if key not in self._held]
        changed, run_changed = keys != self._held, run != self._run
        self._held, self._run = keys, run
        if changed and not keys:
            self._released_at = self.actor.world.now
        if any(key in _FORWARD_KEYS for key in pressed):
            self._pose = motion_commands.READY
        if pressed and self._take_control():
            self._follow_keys(True)
        elif self.driver is Driver.KEYS and (changed or run_changed):
            self._follow_keys(changed or not self._interpreter.standing_still)
        elif run_changed:
            self._interpreter.raw_state = self._interpreter.raw_state._replace(run=run)
        if ("jump" in held) != self._jump_held:
            self._jump_held = not self._jump_held
            if self._jump_held:
                self._charge()
            elif (extent := self.jump_extent) is not None:
                self.jump(extent)

    def release_keys(self) -> None:
        """Release every key because its sender has gone. A jump that is charging is abandoned."""
        if self._charging_since is not None:
            self._abandon_charge()
        self.set_keys((), self._run)

    def turn_by(self, degrees: float) -> None:
        """Turn to the right at once, as the mouse does."""
        if degrees and math.isfinite(degrees) and self._able():
            self.actor.set_heading(self.actor.heading + degrees)
            self.reporter.note_mouse_turn(degrees)

    def jump(self, extent: float) -> Outcome:
        """Jump now, the way the held keys point. The extent is from 0 to 1."""
        if not math.isfinite(extent):
            raise DrudgeError(f"A jump's extent must be from 0 to 1, not {extent}.")
        if not self._able():
            return Outcome.CANNOT_JUMP_FROM_THIS_POSE
        extent = min(max(extent, _LEAST_EXTENT), 1.0)
        aiming = self._interpreter.standing_long_jump
        if self.actor.move_to.active or (self._held and self.driver is not Driver.KEYS):
            self._take_control()
            self._follow_keys(False)
        outcome = self._interpreter.jump(extent)
        self._charging_since = None
        if outcome is Outcome.OK:
            self.use_pending, self._left_ground_at = False, -math.inf
            self.reporter.send_jump(extent)
        elif aiming:
            self._abandon_charge()
        return outcome

    def emote(self, name: str) -> Outcome:
        """Make a gesture such as `wave`, or take a pose such as `sitting`."""
        command = motion_commands.from_name(name)
        if not motion_commands.is_emote(command):
            raise DrudgeError(
                f"There is no emote called {name[:40]!r}. Try wave, bow_deep, cheer or sitting."
            )
        return self.perform(command)

    def perform(self, command: int) -> Outcome:
        """Take a stance or a pose, or play an action, and let others see it."""
        if not self._take_control():
            return Outcome.CANCELLED
        self._follow_keys(False)
        outcome = self._interpreter.perform(command)
        if outcome is Outcome.OK:
            if command & motion_commands.SUBSTATE:
                self._pose = command
            elif command & motion_commands.STYLE:
                self._pose = motion_commands.READY
                self._follow_keys(False)
            self.reporter.send_state(
                self._interpreter.raw_state, command if command & motion_commands.ACTION else 0
            )
        return outcome

    # The client's own moves. Unless a Use is pending, observers see them as if keys were being pressed.

    def move_to(self, target: Position | int, parameters: MovementParameters) -> None:
        """Walk or run straight to a position, or to the object with this guid."""
        if not self._begin_plan():
            return
        if isinstance(target, Position):
            self.actor.move_to.to_position(target, parameters)
        else:
            self.actor.move_to.to_object(target, parameters)

    def hold_forward(self, run: bool) -> None:
        """Go straight ahead, as by the forward key, until `release_forward`."""
        if self._begin_plan():
            self.holding_forward = True
            style = self._interpreter.raw_state.style
            self._interpreter.set_raw_state(RawMotionState(style, motion_commands.WALK_FORWARD, run=run))
            self.reporter.send_state(self._interpreter.raw_state)
            self.reporter.send_position()  # after it: ACE seldom passes on a position that a state follows

    def release_forward(self) -> None:
        self._released_at = self.actor.world.now
        if self.holding_forward:
            self.stop()

    def steer(self, heading: float) -> None:
        """Face that way at once. Observers are shown no turning motion, which would outlast a corner."""
        if self._able():
            self.actor.set_heading(heading)
            if self.holding_forward:
                self.reporter.report_heading()

    def turn_to_object(self, guid: int) -> None:
        if self._begin_plan():
            self.actor.move_to.turn_to_object(guid, MovementParameters())

    def turn_to_heading(self, heading: float) -> None:
        if self._begin_plan():
            self.actor.move_to.turn_to_heading(MovementParameters(desired_heading=heading))

    def stop(self) -> None:
        """End any move or turn, and with it a Use. Held keys stay in force."""
        if (self.use_pending or self.holding_forward or self.actor.move_to.active) and self._take_control():
            self._follow_keys(self.reporter.state_owed or self.reporter.last_sent.moving)

    # Messages from the server

    def apply_movement(self, movement: Movement) -> None:
        """Let the server move the player. Not for the echo of its own state, which is autonomous."""
        self._yield_to(Driver.SERVER)
        self._resume_silently = not self.use_pending  # as the retail client does
        self.actor.apply_movement(movement)
        self.reporter.server_took_over()

    def force_position(self, position: Position) -> None:
        self.actor.place(Position(position.cell, *position.origin, self.actor.body.rotation))
        self._interrupt()
        if not self.in_portal_space:
            self.reporter.send_position()

    def enter_portal_space(self) -> None:
        """Stand, and send nothing until `leave_portal_space`."""
        self.in_portal_space = True
        self._yield_to(Driver.SERVER)
        self.actor.move_to.cancel(Outcome.TELEPORTED)
        if self._interpreter.motions.moving:
            self._interpreter.stop_completely()

    def teleport(self, position: Position) -> None:
        self.enter_portal_space()
        self.actor.teleport(position)
        self.actor.playback.strip_links()  # or the stop would carry it on from where it arrives

    def leave_portal_space(self) -> None:
        """Call this after sending LoginComplete, before which ACE ignores all positions."""
        self.in_portal_space = self.use_pending = False
        self._left_ground_at = math.inf
        self.reporter.start_afresh()
        if self._held and self._take_control():
            self._follow_keys(False)
        self.reporter.send_state(self._shown())

    def tick(self) -> None:
        if self.in_portal_space:
            return
        actor, reporter = self.actor, self.reporter
        if self.driver is not _KEYS and not (
            actor.move_to.active or self.use_pending or self.holding_forward
        ):
            self._resume()
        if self._slope != (slope := actor.body.ground[:3]):
            self._slope = slope
            self._interrupt()
        now = actor.world.now
        if actor.body.on_walkable:
            if now - self._left_ground_at > _REBOUND_SECONDS and reporter.last_sent.moving:
                reporter.state_owed = True  # ACE shows a jump as an empty state, and leaves it at that
            self._left_ground_at = math.inf
        else:
            self._left_ground_at = min(self._left_ground_at, now - TICK_SECONDS)
        if not self.use_pending and self.driver is not _SERVER:
            shown = self._shown() if actor.move_to.command else self._interpreter.raw_state
            if reporter.state_owed or (
                shown is not reporter.last_sent and _looks_different(shown, reporter.last_sent)
            ):
                reporter.send_state(shown)
        if reporter.mouse_turning:
            reporter.report_mouse_turn_if_due(self._interpreter.raw_state, self._mouse_shows())
        reporter.report_position_if_due(now)

    def _able(self) -> bool:
        return not (self.in_portal_space or self.dead)

    def _take_control(self) -> bool:
        if not self._able():
            return False
        if self.use_pending or (self.driver is Driver.SERVER and self.actor.move_to.active):
            self.reporter.state_owed = True  # so that the server gives up its side of the move
        self._interrupt()
        self.use_pending = self.holding_forward = False
        if self.driver is not Driver.KEYS:
            self.driver = Driver.KEYS
            self._interpreter.stop_completely()
        return True

    def _interrupt(self) -> None:
        if self.holding_forward and self.on_interruption:
            self.on_interruption()

    def _yield_to(self, driver: Driver) -> None:
        self._interrupt()
        self.holding_forward = False
        self.driver, self._pose, self._resume_silently = driver, motion_commands.READY, False
        self._charging_since, self._interpreter.standing_long_jump = None, False

    def _begin_plan(self) -> bool:
        if self._able():
            self._yield_to(Driver.PLAN)
            return True
        self.actor.move_to.cancel()
        self.actor.move_to.outcome = Outcome.CANCELLED
        return False

    def _resume(self) -> None:
        """Give control back to keys that were held all along, once the last motion has played."""
        # ACE answers exhaustion by ordering the run that it last heard of, which can cross a release.
        crossed = self.actor.world.now - self._released_at < _CROSSING_SECONDS
        runaway = crossed and not self._held and self._interpreter.motions.moving
        if (runaway or (self._held and not self.actor.playback.pending)) and self._take_control():
            self._follow_keys(runaway)
            if self._resume_silently:
                self.reporter.last_sent = self._interpreter.raw_state

    def _follow_keys(self, report: bool) -> None:
        forward = self._pose if self._pose != motion_commands.READY else self._newest(_FORWARD_KEYS)
        sidestep, turn = self._newest(_SIDESTEP_KEYS), self._newest(_TURN_KEYS)
        style = self._interpreter.raw_state.style
        self._interpreter.set_raw_state(
            RawMotionState(style, forward or motion_commands.READY, sidestep, turn, self._run)
        )
        if report and not self.use_pending:
            self.reporter.send_state(self._interpreter.raw_state)

    def _newest(self, axis: dict[str, int]) -> int:
        return next((axis[key] for key in reversed(self._held) if key in axis), 0)

    def _shown(self) -> RawMotionState:
        """The raw state to report: the keys that would make the body do what it is doing."""
        raw_state, move_to = self._interpreter.raw_state, self.actor.move_to
        if self.driver is not Driver.PLAN or not move_to.command:
            return raw_state
        run = raw_state.run if move_to.run is None else move_to.run
        if move_to.command in (motion_commands.TURN_LEFT, motion_commands.TURN_RIGHT):
            return RawMotionState(raw_state.style, motion_commands.READY, 0, move_to.command, run)
        return RawMotionState(raw_state.style, move_to.command, 0, move_to.steering, run)

    def _mouse_shows(self) -> bool:
        """Whether mouse turning may be reported as a turn motion."""
        return not (self.use_pending or self.actor.move_to.active)

    def _charge(self) -> None:
        if self._able() and self._interpreter.charge_jump() is Outcome.OK:
            self._charging_since = self.actor.world.now
            if self._interpreter.standing_long_jump and self._take_control():
                self._follow_keys(True)

    def _abandon_charge(self) -> None:
        self._charging_since = None
        self._interpreter.standing_long_jump = False
        if self.driver is Driver.KEYS:
            self._follow_keys(True)

    def _arrived(self) -> None:
        if not self.in_portal_space:
            self.reporter.send_position()


def _looks_different(a: RawMotionState, b: RawMotionState) -> bool:
    """Whether observers could tell the two apart. The run key changes nothing for one who stands."""
    return a != b and (a.moving or b.moving or a.forward != b.forward)
