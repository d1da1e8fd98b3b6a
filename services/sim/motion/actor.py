"""Actor: one moving object, with its motion layers and the step that runs them in order."""

import logging
import math
from typing import TYPE_CHECKING, Final

from common.bus.poses import TICK_SECONDS
from common.geometry import (
    ZERO,
    Quat,
    Vec3,
    bearing,
    facing,
    heading_of,
    length,
    multiply,
    normalized,
    rotate,
    scale,
    subtract,
)
from common.messages import movement as wire
from common.position import Position
from services.sim.motion import server_movement
from services.sim.motion.interpolation import InterpolationManager
from services.sim.motion.interpreter import MotionInterpreter
from services.sim.motion.moveto import MoveToManager
from services.sim.motion.outcome import Outcome
from services.sim.motion.playback import MotionPlayback
from services.sim.motion.prepared_table import MotionClip, PreparedMotionTable
from services.sim.motion.sticky import StickyManager
from services.sim.motion.targets import TargetManager, TargetStatus
from services.sim.physics.body import GRAVITY, INTANGIBLE, MAX_SPEED, Body
from services.sim.physics.loaded_landblock import WALKABLE
from services.sim.physics.straight_walk import StraightWalk

if TYPE_CHECKING:
    from services.sim.motion.motion_world import MotionWorld

log = logging.getLogger(__name__)

_ALIGN_PATH: Final = 0x100  # the physics state of an arrow, which points the way that it flies
_ROUNDING: Final = 1e-6  # seconds; the clock is a sum of thirtieths
_INTERPOLATION_RANGE: Final = 96.0  # metres from a local player; beyond it, positions are taken as they come


class Actor:
    """Made by `MotionWorld.spawn`. The caller must pass the server's messages in order, and each once."""

    __slots__ = (
        "_came_from", "_has_meshes", "_leeway", "_played_until", "_posed", "_steady_until", "_walk",
        "_warned", "awake", "body", "guid", "interpolation", "interpreter", "move_to", "playback", "sequence",
        "settled", "sticky", "targets", "world",
    )  # fmt: skip

    def __init__(self, world: "MotionWorld", guid: int, body: Body, table: PreparedMotionTable) -> None:
        self.world = world
        self.guid = guid
        self.body = body
        self.targets = TargetManager(self)
        self.sticky = StickyManager(self)
        self.interpolation = InterpolationManager(body)
        self.move_to = MoveToManager(self)
        self.playback = MotionPlayback(table, self.sticky.release)
        self.interpreter = MotionInterpreter(body, self.playback, self.wake, self.move_to.cancel)
        self.sequence = self.playback.sequence
        self._came_from: Vec3 | None = None  # in its last step, unless it has slept or been placed since
        # While it runs straight ahead, no layer need look at it before this time or within these metres.
        self._walk: StraightWalk | None = None
        self._steady_until = self._leeway = 0.0
        self.awake = False
        self.settled = False  # it has a place, and the land there was loaded
        self._played_until = world.now  # while asleep
        self._warned = False
        self._posed: tuple[MotionClip, int] | None = None  # the frame that its meshes collide in
        self._has_meshes = body.setup is not None and bool(world.space.static_world.shape(body.setup).parts)
        body.on_ground_change = self._ground_changed

    # What it is doing

    @property
    def position(self) -> Position:
        return self.body.position

    @property
    def point(self) -> Vec3:
        """Where it stands, in world coordinates."""
        return (self.body.x, self.body.y, self.body.z)

    @property
    def velocity(self) -> Vec3:
        """What the last step achieved."""
        return scale(subtract(self.point, self._came_from), 1.0 / TICK_SECONDS) if self._came_from else ZERO

    @property
    def heading(self) -> float:
        return heading_of(self.body.rotation)

    @property
    def local(self) -> bool:
        """Whether a Controller drives it."""
        return self.guid in self.world.players

    @property
    def animation(self) -> int:
        """The id of the animation that is playing, or 0."""
        return 0 if self.sequence.clip is None else self.sequence.clip.animation

    @property
    def frame(self) -> float:
        if not self.awake:
            self._catch_up()
        return self.sequence.frame

    @property
    def frame_rate(self) -> float:
        return self.sequence.rate

    # What the server says

    def apply_movement(self, movement: wire.Movement) -> None:
        """Start the motion, move-to or turn that the server has sent."""
        self.wake()
        self.interpolation.reported = None
        try:
            self._begin_movement(movement)
        except server_movement.BadMovement as fault:
            self.reject(str(fault))
        if not self.settled:
            self.playback.strip_links()  # nobody saw it begin
        self.playback.complete()

    def correct(self, position: Position, grounded: bool = True) -> None:
        """Move towards a position from the server. Not for a teleport, nor for a local player's echoes."""
        body = self.body
        if not server_movement.is_plausible(position):
            self.reject("a position that is not a number")
        elif not self.settled or not (body.contact or body.state & GRAVITY):
            self.place(position)  # it has no ground to be drawn along
        elif not grounded:
            self.interpolation.reported = None  # gravity and its jump vector carry it
        elif self.world.near_a_player(self, _INTERPOLATION_RANGE):
            self.wake()
            self.interpolation.add(position, self.move_to.active)
            by_its_client = body.player and not self.move_to.active
            self.interpolation.reported = (position, self.world.now) if by_its_client else None
        else:
            self.place(position)

    def teleport(self, position: Position) -> None:
        self.move_to.cancel(Outcome.TELEPORTED)
        self.sticky.release()
        self.targets.tell_watchers(TargetStatus.TELEPORTED)
        self.place(position)
        self.body.velocity = ZERO

    def set_vector(self, velocity: Vec3, omega: Vec3 = ZERO) -> None:
        """Set the velocity and the angular velocity, both in world axes."""
        speed, body = length(velocity), self.body
        if not math.isfinite(speed + length(omega)):
            self.reject("a velocity that is not a number")
            return
        self.wake()
        self.interpolation.reported = None
        if speed > MAX_SPEED:
            velocity = scale(velocity, MAX_SPEED / speed)
        if velocity[2] > 0.0 and body.on_walkable:
            # Leaving the ground would put the speed of its gait in the place of the jump's, so leave first.
            self.interpolation.clear()
            body.launch(velocity)
            self.interpreter.leave_ground()
        body.velocity, body.omega = velocity, omega

    def set_state(self, state: int) -> None:
        """Set the physics-state bits."""
        changed = self.body.state ^ state
        self.body.state = state
        self.wake()
        self.pose()
        if changed & GRAVITY and self.body.creature:
            self.interpreter.reapply()

    def reject(self, what: str) -> None:
        """Stop and warn once, because the server has sent something invalid."""
        if not self._warned:
            self._warned = True
            log.warning("Object 0x%08X stands still: the server sent %s", self.guid, what)
        self.interpreter.stop_completely()

    def _begin_movement(self, movement: wire.Movement) -> None:
        interpreter = self.interpreter
        interpreter.autonomous = interpreter.standing_long_jump = False
        self.move_to.cancel()
        self.sticky.release()
        stance = server_movement.command(movement.stance, 0)
        if stance and stance != interpreter.motions.style:
            interpreter.perform(stance)
        if isinstance(movement, wire.StateMovement):
            self._begin_state(movement, stance)
        elif isinstance(movement, wire.MoveTo):
            self._begin_move(movement)
        else:
            self._begin_turn(movement)

    def _begin_state(self, movement: wire.StateMovement, stance: int) -> None:
        motions = server_movement.interpreted_state(movement.state, stance)
        self.interpreter.standing_long_jump = movement.flags & wire.STANDING_LONG_JUMP != 0
        self.interpreter.adopt(motions)
        for action in movement.state.actions:
            if not (action.autonomous and self.local):  # those were its own doing
                command = server_movement.command(action.command, 0)
                self.interpreter.adopt_action(command, action.sequence, server_movement.speed(action.speed))
        if movement.flags & wire.STICKY:
            self.sticky.stick_to(movement.sticky_to)

    def _begin_move(self, move: wire.MoveTo) -> None:
        parameters = server_movement.move_parameters(move)
        self.interpreter.remembered_run_rate = server_movement.speed(move.run_rate)
        if isinstance(move, wire.MoveToObject) and self.world.find(move.target) is not None:
            self.move_to.to_object(move.target, parameters)
        else:
            self.move_to.to_position(move.destination, parameters)

    def _begin_turn(self, turn: wire.TurnTo) -> None:
        parameters = server_movement.turn_parameters(turn)
        target = turn.target if isinstance(turn, wire.TurnToObject) else 0
        if self.world.find(target) is not None:
            self.move_to.turn_to_object(target, parameters)
        else:
            self.move_to.turn_to_heading(parameters)

    # Moving it

    def place(self, position: Position) -> None:
        """Put it here at once, on the ground if that is near. Its velocity and motions stay."""
        if not server_movement.is_plausible(position):
            self.reject("a position that is not a number")
            return
        self.wake()
        self.interpolation.clear()
        self.interpolation.reported = None
        body, space = self.body, self.world.space
        stood, was_settled = body.on_walkable, self.settled
        body.on_ground_change = None  # only the sum of the two changes counts
        space.place(body, Position(position.cell, *position.origin, normalized(position.rotation)))
        self.settled = space.ready(body.cell)
        if self.settled:
            space.settle(body)
        body.on_ground_change = self._ground_changed
        self._came_from = None
        if self.settled and (body.on_walkable != stood or not was_settled):
            self._ground_changed(body.on_walkable)

    def set_heading(self, heading: float) -> None:
        self.wake()
        self.body.rotation = facing(heading)

    def pose(self) -> None:
        """Move its collision meshes into the animation frame that is playing."""
        clip = self.sequence.clip
        if self._has_meshes and clip is not None and not self.body.state & INTANGIBLE:
            frame = min(max(int(self.sequence.frame), clip.low), clip.high)
            if self._posed != (clip, frame):
                self._posed = (clip, frame)
                self.world.space.set_pose(self.body, clip.pose(frame))

    def wake(self) -> None:
        """Have the world step it until it is at rest again. Call this before changing it."""
        self._walk = None
        if not self.awake:
            self._catch_up()
            self.awake = True
            self.world.mark_awake(self)

    def step(self, seconds: float) -> None:
        """One tick. Afterwards `awake` says whether it needs another."""
        body, walk, now = self.body, self._walk, self.world.now
        self._came_from = (body.x, body.y, body.z)
        if walk is not None:
            ahead = self.sequence.advance_steadily(seconds)
            walk.step(ahead, seconds)
            self._leeway -= ahead
            if self._leeway <= 0.0 or now >= self._steady_until or self._walk is None:
                self._react(now)
        elif self.settled:
            self._move(seconds)
            self._react(now)
        else:
            self._wait_for_land()

    def _move(self, seconds: float) -> None:
        body, sequence = self.body, self.sequence
        links_ended = sequence.advance(seconds)
        pull = self._pull(seconds) if self.interpolation.waypoints or self.sticky.guid else None
        if pull is not None:
            dx, dy, dz = pull
        else:
            dx = dy = dz = 0.0
            if body.on_walkable and (sequence.dy != 0.0 or sequence.dx != 0.0 or sequence.dz != 0.0):
                dx, dy, dz = self._root_motion()
            if sequence.turned:
                body.rotation = normalized(multiply(body.rotation, sequence.turn))
        if sequence.spin is not None:
            body.omega, sequence.spin = sequence.spin, None
        if links_ended:
            self.playback.complete(links_ended)
        if dx != 0.0 or dy != 0.0 or dz != 0.0 or not body.at_rest:
            self.world.space.step(body, dx, dy, dz, seconds)
            if body.state & _ALIGN_PATH and body.velocity != ZERO and not body.contact:
                body.rotation = _pointing_along(body.velocity)

    def _react(self, now: float) -> None:
        """Let each layer respond to where the step has led, and see for how long none will need to again."""
        move_to = self.move_to
        if now >= self.targets.due:
            self.targets.check()
        if move_to.active:
            move_to.tick()
        if self.playback.pending:
            self.playback.complete()
        if self.interpolation.snap is not None:
            self.place(self.interpolation.snap)
        if self.sticky.guid and now > self.sticky.until:
            self.sticky.release()
        if self._has_meshes:
            self.pose()
        elif self.sequence.steady and self.body.on_walkable and not self._busy():
            self._go_steadily()
        if not move_to.active and self.sequence.idle and self.body.at_rest:
            self._try_to_sleep()

    def _go_steadily(self) -> None:
        """Until `wake`, which comes before any change."""
        body = self.body
        metres, until = self.move_to.leeway() if self.move_to.active else (math.inf, math.inf)
        self._leeway = metres * WALKABLE / body.scale  # downhill, a stride covers more than its length
        # The step before a check of the target tells the move-to how far to look ahead.
        self._steady_until = min(until, self.targets.due - TICK_SECONDS) - _ROUNDING
        if self._walk is None:
            self._walk = StraightWalk(self.world.space, body, rotate(body.rotation, (0.0, body.scale, 0.0)))

    def _root_motion(self) -> Vec3:
        """The animation's step in world axes."""
        sequence, size = self.sequence, self.body.scale
        right, ahead, up = sequence.dx * size, sequence.dy * size, sequence.dz * size
        w, x, y, z = self.body.rotation
        if x != 0.0 or y != 0.0:
            return rotate(self.body.rotation, (right, ahead, up))
        cos, sin = w * w - z * z, 2.0 * w * z  # upright, as nearly everything is
        return (right * cos - ahead * sin, right * sin + ahead * cos, up)

    def _pull(self, seconds: float) -> Vec3 | None:
        """The offset from interpolation or sticking that replaces the animation's, if there is one."""
        pull = None
        if self.interpolation.waypoints and self.body.contact:
            pull = self.interpolation.pull(
                seconds, self.interpreter.adjusted_max_speed, self.sticky.guid != 0
            )
        if self.sticky.guid and self.targets.target is not None:
            pull = self.sticky.pull(self.targets.target, seconds)
        return pull

    def _ground_changed(self, on_walkable: bool) -> None:
        self._walk = None
        if on_walkable:
            self.interpreter.hit_ground()
            self.move_to.hit_ground()
        else:
            self.interpreter.leave_ground()

    def _wait_for_land(self) -> None:
        if not self.body.cell:
            self._sleep()
        elif self.world.space.ready(self.body.cell):
            self.place(self.body.position)

    def _try_to_sleep(self) -> None:
        if not (self._busy() or self._meshes_move()) and self.interpolation.settle(self.world.now):
            self._sleep()

    def _busy(self) -> bool:
        return bool(self.playback.pending or self.interpolation.waypoints or self.sticky.guid)

    def _meshes_move(self) -> bool:
        clip = self.sequence.clip
        if not self._has_meshes or self.body.state & INTANGIBLE or clip is None:
            return False
        return self.sequence.rate != 0.0 and not clip.still

    def _sleep(self) -> None:
        self.awake = False
        self._came_from = None
        self._played_until = self.world.now

    def _catch_up(self) -> None:
        self.sequence.skip(self.world.now - self._played_until)
        self._played_until = self.world.now


def _pointing_along(velocity: Vec3) -> Quat:
    x, y, z = velocity
    half_pitch = math.atan2(z, math.hypot(x, y)) / 2.0
    return multiply(facing(bearing(x, y)), (math.cos(half_pitch), math.sin(half_pitch), 0.0, 0.0))
