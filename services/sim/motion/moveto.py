"""The MoveToManager: walks or turns an object towards a position, a heading or another object."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from common.geometry import EPSILON, ZERO, Vec3, bearing, heading_of, length, subtract, wrap_heading
from common.motion_commands import TURN_LEFT, TURN_RIGHT
from common.position import Position
from services.sim.motion.measures import angle_turned, clockwise_gap, cylinder_distance, has_passed
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import (
    FAR,
    STICKY,
    STOP_COMPLETELY,
    USE_FINAL_HEADING,
    USE_SPHERES,
    MovementParameters,
    choose_command,
    heading_offset,
    should_run,
)
from services.sim.motion.targets import TargetStatus

if TYPE_CHECKING:
    from services.sim.motion.actor import Actor

MOVE: Final = -1.0  # a node of the plan is either this or a heading to turn to

_DEFAULTS: Final = MovementParameters()
_DEAD_BAND: Final = 0.36397023426620234  # tan 20°: a mover does not steer until it is further off course
_DEAD_BAND_COSINE: Final = 0.9396926207859084
_PROGRESS_SECONDS: Final = 1.0
_LEAST_PROGRESS: Final = 0.25  # metres a second
_MOVING_SPEED: Final = 0.1


class MoveToManager:
    """Follows a plan of turns and one move by giving the interpreter the motions that a player would.

    There is no timeout, as in the retail client: a mover that is blocked tries until it is cancelled.
    """

    __slots__ = (
        "_actor", "_backs_to_goal", "_body", "_first_time", "_goal", "_last_time", "_planned", "_start",
        "_target", "_target_height", "_target_radius", "_turn_only", "active", "command", "first_distance",
        "last_distance", "moving_away", "nodes", "on_arrival", "outcome", "parameters", "previous_heading",
        "run", "stalled_ticks", "steering",
    )  # fmt: skip

    def __init__(self, actor: "Actor") -> None:
        self._actor = actor
        self._body = actor.body
        self.on_arrival: Callable[[], None] | None = None
        self.active = False
        self.outcome: Outcome | None = None  # of the last request; None while it is under way
        self.parameters = _DEFAULTS
        self.nodes: list[float] = []
        self.command = 0  # the motion of the first node, as a player would ask for it
        self.steering = 0  # the turn that corrects the course of a move
        self.run: bool | None = None
        self.moving_away = False
        self.stalled_ticks = 0  # since it last made progress; for callers that want to give up
        self.previous_heading = 0.0
        self._start: Vec3 = ZERO
        self._goal: Vec3 = ZERO  # in world coordinates
        self._target = 0
        self._target_radius = 0.0
        self._target_height = 0.0
        self._turn_only = False
        self._planned = False
        self._backs_to_goal = False  # whether it should face away from it
        # Two records of the distance, for the progress check.
        self.first_distance = self.last_distance = FAR
        self._first_time = self._last_time = 0.0

    # Requests

    def to_object(self, guid: int, parameters: MovementParameters) -> None:
        self._accept(parameters, True)
        self._pursue(guid, False)

    def to_position(self, position: Position, parameters: MovementParameters) -> None:
        self._accept(parameters, True)
        self._goal = position.world
        # The retail client plans before it stores the parameters, so this once it measures from the centre.
        self._plan(self._bearing(self._goal), self._distance(False), 0.0)

    def turn_to_object(self, guid: int, parameters: MovementParameters) -> None:
        self._accept(parameters, parameters.flags & STOP_COMPLETELY != 0)
        self._pursue(guid, True)

    def turn_to_heading(self, parameters: MovementParameters) -> None:
        self._accept(parameters, parameters.flags & STOP_COMPLETELY != 0)
        self.nodes.append(wrap_heading(parameters.desired_heading))
        self._begin_node()

    def redirect(self, position: Position) -> bool:
        """Aim a move that is under way at another position, without the stop that a new request makes."""
        if self._target or not self.command or self.nodes[0] != MOVE:
            return False
        self._actor.wake()
        self._goal = position.world
        self._record_progress(self._distance(self.parameters.flags & USE_SPHERES != 0))
        return True

    def cancel(self, outcome: Outcome = Outcome.CANCELLED) -> None:
        if self.active:
            self._finish(outcome)

    # Events

    def tick(self) -> None:
        if self.nodes and self._body.contact:
            if self.nodes[0] == MOVE:
                self._move()
            else:
                self._turn()

    def leeway(self) -> tuple[float, float]:
        """How many metres the mover can go without turning, and until when, before a tick could matter."""
        if (
            not (self.command and self.nodes[0] == MOVE)
            or self.steering
            or self.stalled_ticks
            or self.moving_away
        ):
            return 0.0, 0.0
        body, parameters = self._body, self.parameters
        dx, dy, dz = self._goal[0] - body.x, self._goal[1] - body.y, self._goal[2] - body.z
        ahead, right = self._ahead_and_right(dx, dy)
        on_course = (ahead * _DEAD_BAND - abs(right)) * _DEAD_BAND_COSINE
        short = math.sqrt(dx * dx + dy * dy + dz * dz) - body.radius - self._target_radius
        room = parameters.fail_distance - self._strayed() if parameters.fail_distance < FAR else FAR
        metres = min(on_course, short - max(parameters.distance_to_object, 0.0), room)
        return metres - EPSILON, self._last_time + _PROGRESS_SECONDS

    def hit_ground(self) -> None:
        if self.nodes:
            self._begin_node()

    def target_changed(self, guid: int, status: TargetStatus) -> None:
        if not self.active or guid != self._target:
            return
        targets = self._actor.targets
        if status is not TargetStatus.OK:
            self.cancel(Outcome.OBJECT_GONE if self._planned else Outcome.NO_OBJECT)
        elif self._turn_only:
            if not self._planned:
                self._planned = True
                self.nodes.append(self._bearing(targets.position))
                self._begin_node()
        elif self._planned:
            self._goal = targets.position
            self._record_progress(FAR)
        else:
            self._planned, self._goal = True, targets.position
            aim = self._bearing(targets.predicted)
            self._plan(aim, self._distance(self.parameters.flags & USE_SPHERES != 0), aim)

    # Starting and ending

    def _accept(self, parameters: MovementParameters, stop_first: bool) -> None:
        actor = self._actor
        actor.wake()
        self.cancel()
        actor.sticky.release()
        if stop_first:
            actor.interpreter.stop_completely()  # before becoming active, or it would cancel this request
        actor.interpreter.autonomous = False
        self.active, self.outcome = True, None
        self.parameters, self.run = parameters, parameters.run
        self._start = actor.point

    def _pursue(self, guid: int, turn_only: bool) -> None:
        target = self._actor.world.find(guid)
        if target is self._actor:
            self._finish(Outcome.CANCELLED)
            return
        self._target, self._turn_only = guid if target is None else target.guid, turn_only
        if target is not None:
            self._target_radius, self._target_height = target.body.radius, target.body.height
        self._actor.targets.watch(self._target, 0.0)  # last, since the first update comes during the call

    def _plan(self, aim: float, distance: float, final_heading_from: float) -> None:
        if choose_command(self.parameters, distance)[0]:
            self.nodes += [aim, MOVE]
        if self.parameters.flags & USE_FINAL_HEADING:
            self.nodes.append(wrap_heading(final_heading_from + self.parameters.desired_heading))
        self._begin_node()

    def _begin_node(self) -> None:
        if not self.nodes:
            self._arrive()
        elif self.nodes[0] == MOVE:
            self._begin_move()
        else:
            self._begin_turn()

    def _next_node(self) -> None:
        del self.nodes[0]
        self._stop_motions()
        self._begin_node()

    def _arrive(self) -> None:
        stick_to = self._target if self.parameters.flags & STICKY else 0
        self._finish(Outcome.OK)
        if stick_to:
            self._actor.sticky.stick_to(stick_to)
        if self.on_arrival is not None:
            self.on_arrival()

    def _finish(self, outcome: Outcome) -> None:
        self.nodes.clear()
        self._stop_motions()
        if self._target:
            self._actor.targets.unwatch()
        self._target, self._target_radius, self._target_height = 0, 0.0, 0.0
        self._planned = self.moving_away = False
        self.stalled_ticks, self.previous_heading = 0, 0.0
        self.active, self.outcome = False, outcome
        self._actor.interpreter.stop_completely()  # which cancels in turn, and finds nothing left to cancel

    # Turning on the spot

    def _begin_turn(self) -> None:
        if self._actor.playback.pending:
            return
        gap = clockwise_gap(self.nodes[0], self._actor.heading)
        if gap <= EPSILON or gap >= 360.0 - EPSILON:
            self._next_node()
        elif self._start_motion(TURN_RIGHT if gap <= 180.0 else TURN_LEFT):
            self.previous_heading = gap  # not a heading, but what the retail client stores

    def _turn(self) -> None:
        if not self.command:
            self._begin_turn()
            return
        heading = heading_of(self._body.rotation)
        if has_passed(heading, self.nodes[0], self.command):
            self.stalled_ticks = 0
            self._actor.set_heading(self.nodes[0])
            self._next_node()
            return
        if EPSILON < angle_turned(heading, self.previous_heading, self.command) < 180.0:
            self.stalled_ticks = 0
        else:
            self._count_stall()
        self.previous_heading = heading

    # Moving

    def _begin_move(self) -> None:
        distance = self._distance(self.parameters.flags & USE_SPHERES != 0)
        command, moving_away = choose_command(self.parameters, distance)
        if not command:
            self._next_node()
            return
        self.run = should_run(self.parameters, distance)
        if self._start_motion(command):
            self.moving_away = moving_away
            self._backs_to_goal = heading_offset(command, moving_away) != 0.0
            self._record_progress(distance)

    def _move(self) -> None:
        actor, body, parameters = self._actor, self._body, self.parameters
        goal_x, goal_y, goal_z = self._goal
        dx, dy = goal_x - body.x, goal_y - body.y
        turn = 0 if actor.playback.pending else self._correction(dx, dy)
        if turn != self.steering:
            self._steer(turn)
        distance = self._measure(dx, dy, goal_z - body.z, parameters.flags & USE_SPHERES != 0)
        if actor.world.now - self._last_time > _PROGRESS_SECONDS and not self._making_progress(distance):
            self._count_stall()
        else:
            self.stalled_ticks = 0
            away = self.moving_away
            if distance >= parameters.min_distance if away else distance <= parameters.distance_to_object:
                self._next_node()
            elif parameters.fail_distance < FAR and self._strayed() > parameters.fail_distance:
                self.cancel(Outcome.CHARGED_TOO_FAR)
        if self._target:
            speed = length(actor.velocity)
            if speed > _MOVING_SPEED and not -1.0 <= distance / speed - actor.targets.look_ahead <= 1.0:
                actor.targets.look_ahead = distance / speed

    def _correction(self, dx: float, dy: float) -> int:
        """The turn that leads back on course, or 0 if the mover is near enough to it."""
        ahead, right = self._ahead_and_right(dx, dy)
        if -ahead * _DEAD_BAND <= right <= ahead * _DEAD_BAND:
            return 0
        return TURN_RIGHT if right > 0.0 else TURN_LEFT

    def _ahead_and_right(self, dx: float, dy: float) -> tuple[float, float]:
        """An offset, as seen by one who looks the way that the mover should be going."""
        w, x, y, z = self._body.rotation
        face_x, face_y = 2.0 * (x * y - w * z), w * w - x * x + y * y - z * z
        ahead, right = dx * face_x + dy * face_y, dx * face_y - dy * face_x
        return (-ahead, -right) if self._backs_to_goal else (ahead, right)

    def _steer(self, turn: int) -> None:
        if turn:
            self._dispatch(turn)
        else:
            self._stop_motion(self.steering)
        self.steering = turn

    def _making_progress(self, distance: float) -> bool:
        now, sign = self._actor.world.now, -1.0 if self.moving_away else 1.0
        if sign * (self.last_distance - distance) < _LEAST_PROGRESS * (now - self._last_time):
            return False
        self.last_distance, self._last_time = distance, now
        return sign * (self.first_distance - distance) >= _LEAST_PROGRESS * (now - self._first_time)

    def _record_progress(self, distance: float) -> None:
        self.first_distance = self.last_distance = distance
        self._first_time = self._last_time = self._actor.world.now

    def _count_stall(self) -> None:
        if not (self._actor.interpolation.waypoints or self._actor.playback.pending):
            self.stalled_ticks += 1

    def _bearing(self, point: Vec3) -> float:
        return bearing(point[0] - self._body.x, point[1] - self._body.y)

    def _distance(self, between_cylinders: bool) -> float:
        dx, dy, dz = subtract(self._goal, self._actor.point)
        return self._measure(dx, dy, dz, between_cylinders)

    def _measure(self, dx: float, dy: float, dz: float, between_cylinders: bool) -> float:
        distance, body = math.sqrt(dx * dx + dy * dy + dz * dz), self._body
        if not between_cylinders:
            return distance
        radii = body.radius + self._target_radius
        return cylinder_distance(distance, dz, radii, body.height, self._target_height)

    def _strayed(self) -> float:
        return math.dist(self._start, self._actor.point)

    # Motions

    def _start_motion(self, command: int) -> bool:
        """Make this the motion of the first node. A mover that cannot gives up."""
        outcome = self._dispatch(command)
        if outcome is Outcome.OK:
            self.command = command
        else:
            self.cancel(outcome)
        return self.active

    def _dispatch(self, command: int) -> Outcome:
        interpreter = self._actor.interpreter
        motion, speed = interpreter.adjusted(command, self.parameters.speed, self.run)
        return interpreter.start(motion, speed)

    def _stop_motion(self, command: int) -> None:
        interpreter = self._actor.interpreter
        interpreter.stop(interpreter.adjusted(command, self.parameters.speed, self.run)[0])

    def _stop_motions(self) -> None:
        for command in (self.command, self.steering):
            if command:
                self._stop_motion(command)
        self.command = self.steering = 0
