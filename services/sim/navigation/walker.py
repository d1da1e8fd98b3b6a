"""Takes a local player to a goal: it plans, and hands one straight leg at a time to the MoveToManager.

The MoveToManager steers only when it is 20 degrees off course, which would cut every corner. So the body
stops at each corner, turns on the spot, and sets off exactly along the next leg.
"""

import math
from collections.abc import Callable
from enum import Enum
from typing import Final

from common.bus.poses import TICK_SECONDS
from common.geometry import bearing, heading_gap
from common.motion_commands import WALK_FORWARD
from common.position import Position
from services.sim.motion.controller import Controller, Driver
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import CAN_CHARGE, CAN_WALK, MOVE_TOWARDS, MovementParameters
from services.sim.navigation.destination import NEAREST, Destination
from services.sim.navigation.planner import Plan, Planner
from services.sim.navigation.probe import GroundPoint, Probe, WalkResult
from services.sim.physics.body import INTANGIBLE, Body

_TRIES: Final = 5  # plans in a row that leave no less of the way than an earlier one
_PATIENCE: Final = 10.0  # seconds to wait for a footing, or for the server to let go
_LEG_GRACE: Final = 4.0  # seconds for a leg, on top of one for each metre
_SHORT_LEG: Final = 2.0  # is walked, which stops more exactly
_OFF_COURSE: Final = 15.0  # degrees; slopes push a walker sideways
_LOOK_AHEAD: Final = 6.0
_LOOK_EVERY: Final = 4  # ticks

_DOOR_WAIT: Final = 3.0  # seconds for each request to open a door
_DOOR_TRIES: Final = 2
_DOOR_GAP: Final = 0.4  # metres from a shut door at which to stop

_CHASE_RANGE: Final = 50.0
_CHASE_OFF_COURSE: Final = 60.0  # further off, it is quicker to stop and turn than to steer
_CHASE_LOOK_EVERY: Final = 12
_FOLLOW_SLACK: Final = 0.5

_RUN_SPEED: Final = 4.0  # at run rate 1; like _WALK_SPEED, only a guess at the stride for braking
_WALK_SPEED: Final = 3.12


class Ending(Enum):
    """Why a walk ended."""

    ARRIVED = "arrived"
    NO_PATH = "no_path"
    STUCK = "stuck"
    TARGET_GONE = "target_gone"
    OVERRIDDEN = "overridden"
    TELEPORTED = "teleported"


class Walker:
    """Call `tick` after each of the controller's until it gives an ending. Someone must advance the planner.

    The goal is a position or the guid of an object, which may move. With `follow` it never arrives, but waits
    for the object to move on. `open_door` is called with the guid of a shut door that the body stands before.
    """

    def __init__(
        self,
        controller: Controller,
        planner: Planner,
        goal: Position | int,
        open_door: Callable[[int], None],
        *,
        within: float = 1.0,
        run: bool = True,
        on_ground: bool = False,
        follow: bool = False,
    ) -> None:
        self.corners: list[Position] = []  # still to be walked; a new list whenever they change
        self._controller = controller
        self._actor = controller.actor
        self._body = controller.actor.body
        self._planner = planner
        self._destination = Destination(self._actor, goal, within, on_ground)
        self._open_door = open_door
        self._run = run
        self._follow = follow

        self._phase: Callable[[], Ending | None] = self._stand
        self._deadline = self._actor.world.now + _PATIENCE
        self._plan: Plan | None = None
        self._path: list[GroundPoint] = []
        self._path_is_fresh = False
        self._shortest = math.inf
        self._tries = 0
        self._may_chase = True

        self._locked: set[Body] = set()
        self._door: Body | None = None
        self._door_tries = 0
        self._probe = Probe(planner.space, self._body, self._locked)

        self._running = False  # the present leg
        # How far the stopping animation carries the body, walking and running. Corrected at each stop.
        self._coast = {False: 0.3, True: 0.5}
        self._braked_at: tuple[float, float] | None = None

    def tick(self) -> Ending | None:
        if self._controller.in_portal_space:
            ending: Ending | None = Ending.TELEPORTED
        else:
            ending = Ending.TARGET_GONE if self._destination.gone else self._phase()
        if ending:
            self.cancel()
        return ending

    def cancel(self) -> None:
        """Stop the body, and give up any planning."""
        if self._plan:
            self._planner.abandon(self._plan)
        self._pause()
        self._set_path([])

    # The phases

    def _stand(self) -> Ending | None:
        """Come to rest, then choose what to do next."""
        actor, body, destination = self._actor, self._body, self._destination
        if (
            actor.playback.pending
            or actor.move_to.active
            or self._controller.use_pending
            or not body.on_walkable
        ):
            return Ending.STUCK if self._overdue() else None
        if self._braked_at:
            self._coast[self._running], self._braked_at = math.dist(self._braked_at, (body.x, body.y)), None
        if self._plan and not self._path and destination.reached():
            return self._arrive()
        if self._in_plain_reach():
            self._set_path([])
            self._move(destination.position, self._run, 0.0)
            self._enter(self._chase)
        elif self._path and not destination.strayed:
            self._set_off()
        else:
            self._replan()
        return None

    def _wait_for_plan(self) -> Ending | None:
        plan = self._plan
        if plan is None or not plan.done:
            return None
        if plan.fault:
            raise plan.fault
        if plan.corners is None:
            return Ending.NO_PATH
        self._set_path(plan.corners)
        self._destination.target, self._path_is_fresh = plan.target, True
        length, x, y = 0.0, self._body.x, self._body.y
        for corner in self._path:
            length, x, y = length + corner.distance_to(x, y), corner.x, corner.y
        self._tries = 0 if length < self._shortest - 1.0 else self._tries + 1
        self._shortest = min(self._shortest, length)
        if self._tries >= _TRIES:
            return Ending.STUCK
        self._enter(self._stand, _PATIENCE)
        return self._stand()

    def _walk(self) -> Ending | None:
        controller, body, corner = self._controller, self._body, self._path[0]
        if controller.driver is Driver.KEYS:
            return Ending.OVERRIDDEN
        if controller.driver is Driver.PLAN and controller.outcome is Outcome.OK:
            unhindered = body.wall is None and math.hypot(self._actor.vx, self._actor.vy) > 2.0
            self._braked_at = (body.x, body.y) if unhindered else None
            self._may_chase = True
            self._pause(self._path[1:])
        elif self._hindered():
            self._pause([])
        elif self._off_course(corner.x, corner.y) > _OFF_COURSE:
            passed = corner.distance_to(body.x, body.y) < 2.0 * self._coast[True]
            self._pause(self._path[1:] if passed else self._path)
        elif self._sees_reason_to_stop(corner):
            self._pause()
        return None

    def _chase(self) -> Ending | None:
        """Head straight for a moving object while nothing is in the way."""
        destination = self._destination
        if self._controller.driver is Driver.KEYS:
            return Ending.OVERRIDDEN
        if destination.reached():
            return self._arrive()
        position = destination.position
        if self._hindered():
            self._may_chase = False
            self._pause()
        elif self._off_course(*position.world[:2]) > _CHASE_OFF_COURSE:
            self._pause()
        elif self._every(_CHASE_LOOK_EVERY) and not self._clear_to_destination():
            self._may_chase = False
            self._pause()
        else:
            self._controller.redirect(position)
        return None

    def _wait_for_door(self) -> Ending | None:
        door = self._door
        if door is None or not door.cell or door.state & INTANGIBLE:
            self._pause()
        elif self._overdue() and self._door_tries < _DOOR_TRIES:
            self._try_door(door)
        elif self._overdue():
            self._locked.add(door)
            self._shortest = math.inf
            self._pause([])
        return None

    def _wait_beside_target(self) -> Ending | None:
        if not self._destination.reached(_FOLLOW_SLACK):
            self._pause()
        return None

    # Changes of phase

    def _enter(self, phase: Callable[[], Ending | None], seconds: float = math.inf) -> None:
        self._phase, self._deadline = phase, self._actor.world.now + seconds

    def _pause(self, path: list[GroundPoint] | None = None) -> None:
        if path is not None:
            self._set_path(path)
        if self._controller.driver is Driver.PLAN and self._actor.move_to.active:
            self._controller.stop()
        self._enter(self._stand, _PATIENCE)

    def _arrive(self) -> Ending | None:
        if not self._follow:
            return Ending.ARRIVED
        self._pause()
        self._shortest, self._tries, self._may_chase = math.inf, 0, True
        self._enter(self._wait_beside_target)
        return None

    def _replan(self) -> None:
        if self._destination.moved:
            self._shortest = math.inf
        self._set_path([])
        goal = self._destination.pin()
        self._probe.goal = goal.position.world[:2]
        self._plan = self._planner.plan(self._body, goal, self._locked)
        self._enter(self._wait_for_plan)

    def _set_off(self) -> None:
        body, corner, destination = self._body, self._path[0], self._destination
        if door := self._door_ahead(corner):
            self._door_tries = 0
            self._try_door(door)
            return
        # It may have stopped a little off the last corner, from where the leg is not clear.
        ahead = None if self._path_is_fresh else self._look_ahead(corner)
        if ahead and not ahead.complete and ahead.end.distance_to(corner.x, corner.y) > NEAREST:
            self._replan()
            return
        self._path_is_fresh = False
        leg = corner.distance_to(body.x, body.y)
        running = self._run and leg > _SHORT_LEG
        short = min(self._braking(running, 0.5), leg * 0.9)
        if len(self._path) == 1:  # a goal that may be reached from afar is not walked up to
            short += max(destination.reach - 1.0 - destination.gap_from(corner.x, corner.y), 0.0)
        self._move(corner.position, running, short)
        self._enter(self._walk, _LEG_GRACE + leg)

    def _move(self, position: Position, running: bool, short: float) -> None:
        self._running = running
        flags = MOVE_TOWARDS | (CAN_CHARGE if running else CAN_WALK)
        self._controller.move_to(position, MovementParameters(flags, distance_to_object=short, run=True))

    def _try_door(self, door: Body) -> None:
        self._door, self._door_tries = door, self._door_tries + 1
        self._enter(self._wait_for_door, _DOOR_WAIT)
        for guid in [actor.guid for actor in self._actor.world.actors.values() if actor.body is door]:
            self._open_door(guid)

    def _set_path(self, path: list[GroundPoint]) -> None:
        if path != self._path:
            self._path, self.corners = path, [corner.position for corner in path]

    # Measures

    def _overdue(self) -> bool:
        return self._actor.world.now > self._deadline

    def _every(self, ticks: int) -> bool:
        """True once in so many ticks, on different ticks for different walkers."""
        return (self._actor.world.ticks + self._actor.guid) % ticks == 0

    def _hindered(self) -> bool:
        """Whether the move is blocked, has been refused, or has been replaced by one of the server's."""
        move_to = self._actor.move_to
        ours = self._controller.driver is Driver.PLAN and move_to.active
        return not ours or move_to.stalled_ticks > 0 or self._overdue()

    def _off_course(self, x: float, y: float) -> float:
        """In degrees; 0 until it has turned and set off."""
        if self._actor.move_to.command != WALK_FORWARD:
            return 0.0
        return abs(heading_gap(bearing(x - self._body.x, y - self._body.y), self._actor.heading))

    def _sees_reason_to_stop(self, corner: GroundPoint) -> bool:
        if self._every(_LOOK_EVERY) and (self._destination.strayed or self._door_ahead(corner)):
            return True
        return self._every(_CHASE_LOOK_EVERY) and self._in_plain_reach()

    def _in_plain_reach(self) -> bool:
        target_actor, destination = self._destination.target_actor, self._destination
        moving = target_actor is not None and math.hypot(target_actor.vx, target_actor.vy) > 0.0
        return (
            moving
            and self._may_chase
            and destination.gap > destination.reach
            and self._clear_to_destination()
        )

    def _clear_to_destination(self) -> bool:
        destination = self._destination
        there = destination.position.world
        walk = self._probe.quick_walk(there[0], there[1]) if destination.gap < _CHASE_RANGE else None
        return walk is not None and walk.door is None and math.dist(walk.end[1:4], there) <= destination.reach

    def _door_ahead(self, corner: GroundPoint) -> Body | None:
        """A shut door that the body would run into before it next looks."""
        body = self._body
        if any(
            other.door for other in self._planner.space.body_index.blockers(body, body.x, body.y, _LOOK_AHEAD)
        ):
            ahead = self._look_ahead(corner)
            if ahead and ahead.door_distance < self._braking(self._run, _LOOK_EVERY) + _DOOR_GAP:
                return ahead.door
        return None

    def _look_ahead(self, corner: GroundPoint) -> WalkResult | None:
        x, y = self._body.x, self._body.y
        share = _LOOK_AHEAD / max(corner.distance_to(x, y), _LOOK_AHEAD)
        return self._probe.quick_walk(x + (corner.x - x) * share, y + (corner.y - y) * share)

    def _braking(self, running: bool, ticks: float) -> float:
        """How far the body goes on if it is told to stop in this many ticks."""
        speed = _RUN_SPEED * self._actor.interpreter.run_rate if running else _WALK_SPEED
        return self._coast[running] + speed * TICK_SECONDS * ticks
