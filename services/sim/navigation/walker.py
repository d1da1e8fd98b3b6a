"""Takes a local player to a goal: it plans, and hands one straight leg at a time to the MoveToManager.

The MoveToManager steers only when it is 20 degrees off course, which would cut every corner. So the body
stops at each corner, turns on the spot, and sets off exactly along the next leg.
"""

import math
from collections.abc import Callable
from enum import Enum
from typing import Final

from common.bus.poses import TICK_SECONDS
from common.commands import WALK_FORWARD
from common.geometry import bearing, heading_gap
from common.position import Position
from services.sim.motion.actor import Actor
from services.sim.motion.controller import Controller, Driver
from services.sim.motion.outcome import Outcome
from services.sim.motion.parameters import CAN_CHARGE, CAN_WALK, MOVE_TOWARDS, MovementParameters
from services.sim.navigation.goal import Goal
from services.sim.navigation.planner import Plan, Planner
from services.sim.navigation.probe import Probe, Spot, Walk, finish
from services.sim.physics.body import INTANGIBLE, Body

NEAREST: Final = 0.3  # metres; a body cannot be stopped more exactly

_TRIES: Final = 5  # plans in a row that leave no less of the way than an earlier one
_PATIENCE: Final = 10.0  # seconds to wait for a footing, or for the server to let go
_DOOR_WAIT: Final = 3.0  # seconds for each request to open a door
_DOOR_TRIES: Final = 2
_DOOR_GAP: Final = 0.4  # metres from a shut door at which to stop
_LOOK_AHEAD: Final = 6.0
_LOOK_EVERY: Final = 4  # ticks
_OFF_COURSE: Final = 15.0  # degrees; slopes push a walker sideways
_SHORT_LEG: Final = 2.0  # is walked, which stops more exactly
_CHASE_RANGE: Final = 20.0
_FOLLOW_SLACK: Final = 0.5
_RUN_SPEED: Final = 4.0  # at run rate 1; with _WALK_SPEED, only a guess at the stride for braking
_WALK_SPEED: Final = 3.12


class Ending(Enum):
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
        self._goal = goal
        self._open_door = open_door
        self._within = max(within, NEAREST)
        self._run = run
        self._on_ground = on_ground
        self._follow = follow

        self._phase: Callable[[], Ending | None] = self._stand
        self._since = self._actor.stage.now
        self._plan: Plan | None = None
        self._plan_is_fresh = False
        self._path: list[Spot] = []
        self._aim = (0.0, 0.0)  # where the goal was when the path was planned
        self._shortest = math.inf
        self._tries = 0
        self._locked: set[Body] = set()
        self._door: Body | None = None
        self._knocks = 0
        self._probe = Probe(planner.space, self._body, self._locked)
        # How far the stopping animation carries the body, walking and running. Corrected at each stop.
        self._coast = {False: 0.3, True: 0.5}
        self._braked: tuple[float, float, bool] | None = None
        self._leg_is_run = False

    def tick(self) -> Ending | None:
        if self._controller.in_portal_space:
            ending: Ending | None = Ending.TELEPORTED
        elif isinstance(self._goal, int) and self._quarry() is None:
            ending = Ending.TARGET_GONE
        else:
            ending = self._phase()
        if ending:
            self.cancel()
        return ending

    def cancel(self) -> None:
        """Stop the body, and give up any planning."""
        if self._plan:
            self._planner.abandon(self._plan)
        self._halt()
        self._set_path([])

    # The phases

    def _stand(self) -> Ending | None:
        """Come to rest, then choose what to do next."""
        actor = self._actor
        if (
            actor.playback.pending
            or actor.move_to.active
            or self._controller.hushed
            or not self._body.on_walkable
        ):
            return Ending.STUCK if self._waited() > _PATIENCE else None
        if self._braked:
            x, y, ran = self._braked
            self._coast[ran], self._braked = math.hypot(self._body.x - x, self._body.y - y), None
        if self._path and not self._goal_has_moved():
            return self._set_off()
        if (
            self._plan
            and self._plan.done
            and not self._path
            and self._gap() <= self._reach()
            and self._level()
        ):
            self._shortest, self._tries = math.inf, 0
            return self._enter(self._keep_company) if self._follow else Ending.ARRIVED
        return self._replan()

    def _think(self) -> Ending | None:
        plan = self._plan
        if plan is None or not plan.done:
            return None
        if plan.corners is None:
            return Ending.NO_PATH
        self._set_path(plan.corners)
        self._plan_is_fresh = True
        length, x, y = 0.0, self._body.x, self._body.y
        for corner in self._path:
            length, x, y = length + corner.distance_to(x, y), corner.x, corner.y
        self._tries = 0 if length < self._shortest - 1.0 else self._tries + 1
        self._shortest = min(self._shortest, length)
        if self._tries >= _TRIES:
            return Ending.STUCK
        self._enter(self._stand)
        return self._stand()

    def _walk(self) -> Ending | None:
        controller, body, corner = self._controller, self._body, self._path[0]
        if controller.outcome is Outcome.OK:
            if self._waited() > 1.0 and body.wall is None:
                self._braked = (body.x, body.y, self._leg_is_run)
            self._set_path(self._path[1:])
            return self._enter(self._stand)
        if controller.outcome is not None or controller.driver is not Driver.PLAN:
            return self._interrupted()
        if self._actor.move_to.stalled_ticks:
            self._set_path([])
            return self._pause()
        if self._actor.move_to.command != WALK_FORWARD:
            return None
        if abs(heading_gap(bearing(corner.x - body.x, corner.y - body.y), self._actor.heading)) > _OFF_COURSE:
            if corner.distance_to(body.x, body.y) < 2.0 * self._coast[True]:
                self._set_path(self._path[1:])
            return self._pause()
        if self._actor.stage.ticks % _LOOK_EVERY == 0:
            if self._goal_has_moved():
                return self._pause()
            if self._door_near():
                ahead = self._look_ahead(corner)
                if (
                    ahead.door
                    and ahead.door_distance < self._braking(self._leg_is_run, _LOOK_EVERY) + _DOOR_GAP
                ):
                    return self._pause()
        return None

    def _chase(self) -> Ending | None:
        """The MoveToManager itself follows a moving object that is in plain reach."""
        controller = self._controller
        if controller.outcome is Outcome.OK:
            return self._enter(self._stand)
        if controller.outcome is not None or controller.driver is not Driver.PLAN:
            return self._interrupted()
        if self._actor.move_to.stalled_ticks or self._gap() <= self._reach() / 2.0:
            return self._pause()
        if self._actor.stage.ticks % (2 * _LOOK_EVERY) == 0 and not self._in_plain_reach():
            return self._pause()
        return None

    def _wait_for_door(self) -> Ending | None:
        door = self._door
        if door is None or not door.cell or door.state & INTANGIBLE:
            return self._enter(self._stand)
        if self._waited() > _DOOR_WAIT:
            if self._knocks < _DOOR_TRIES:
                return self._knock(door)
            self._locked.add(door)
            self._shortest = math.inf
            self._set_path([])
            self._enter(self._stand)
        return None

    def _keep_company(self) -> Ending | None:
        if self._gap() > self._reach() + _FOLLOW_SLACK or not self._level():
            self._enter(self._stand)
        return None

    # Changes of phase

    def _enter(self, phase: Callable[[], Ending | None]) -> Ending | None:
        self._phase, self._since = phase, self._actor.stage.now
        return None

    def _pause(self) -> Ending | None:
        self._halt()
        return self._enter(self._stand)

    def _interrupted(self) -> Ending | None:
        if self._controller.driver is Driver.KEYS:
            return Ending.OVERRIDDEN
        if self._controller.driver is Driver.PLAN:  # the body refuses to move, as when dead
            self._tries += 1
        return Ending.STUCK if self._tries >= _TRIES else self._enter(self._stand)

    def _replan(self) -> Ending | None:
        quarry = self._quarry()
        if self._goal_has_moved():
            self._shortest = math.inf
        position = quarry.position if quarry else self._goal
        assert isinstance(position, Position)
        self._set_path([])
        self._aim = position.world[:2]
        if quarry and quarry.awake and self._plan and self._gap() > self._reach() and self._in_plain_reach():
            self._tries += 1 if self._shortest < math.inf else 0
            self._shortest = self._gap()
            if self._tries < _TRIES - 2:
                self._controller.move_to(quarry.guid, self._gait(self._run, self._reach() * 0.9))
                return self._enter(self._chase)
        goal = Goal(position, self._reach(), self._on_ground)
        self._plan = self._planner.plan(self._body, goal, self._locked)
        return self._enter(self._think)

    def _set_off(self) -> Ending | None:
        body, corner = self._body, self._path[0]
        ahead = self._look_ahead(corner)
        if ahead.door and ahead.door_distance < self._braking(True, _LOOK_EVERY) + _DOOR_GAP:
            self._knocks = 0
            return self._knock(ahead.door)
        leg = corner.distance_to(body.x, body.y)
        hindered = not ahead.complete and ahead.end.distance_to(corner.x, corner.y) > NEAREST
        if hindered and not self._plan_is_fresh:
            return self._replan()
        self._plan_is_fresh = False
        self._leg_is_run = self._run and leg > _SHORT_LEG
        short = min(self._braking(self._leg_is_run, 0.5), leg * 0.9)
        if len(self._path) == 1:
            # A goal that may be reached from afar is not walked up to.
            short += max(self._reach() - 1.0 - corner.distance_to(*self._aim), 0.0)
        self._controller.move_to(corner.position, self._gait(self._leg_is_run, short))
        return self._enter(self._walk)

    def _knock(self, door: Body) -> Ending | None:
        self._door, self._knocks = door, self._knocks + 1
        for actor in self._actor.stage.actors.values():
            if actor.body is door:
                self._open_door(actor.guid)
                break
        return self._enter(self._wait_for_door)

    def _halt(self) -> None:
        if self._controller.driver is Driver.PLAN:
            self._controller.stop()

    def _set_path(self, path: list[Spot]) -> None:
        if path or self._path:
            self._path, self.corners = path, [corner.position for corner in path]

    # Measures

    def _waited(self) -> float:
        return self._actor.stage.now - self._since

    def _quarry(self) -> Actor | None:
        return self._actor.stage.find(self._goal) if isinstance(self._goal, int) else None

    def _gap(self) -> float:
        quarry = self._quarry()
        x, y = (quarry.body.x, quarry.body.y) if quarry else self._aim
        return math.hypot(x - self._body.x, y - self._body.y)

    def _reach(self) -> float:
        """How near is near enough. A solid object cannot be come nearer to than touching it."""
        quarry = self._quarry()
        if quarry is None or not (quarry.body.bulk and quarry.body.blocks(self._body)):
            return self._within
        return max(self._within, self._probe.girth + quarry.body.bulk + 0.4)

    def _level(self) -> bool:
        """Whether the body is on the goal's floor."""
        quarry, target = self._quarry(), self._plan and self._plan.target
        z = target.z if target else None
        if quarry and (z is None or self._goal_has_moved()):
            z = quarry.body.z if quarry.body.contact else None
        return z is None or abs(z - self._body.z) <= 1.0 + self._gap()

    def _goal_has_moved(self) -> bool:
        quarry = self._quarry()
        if quarry is None:
            return False
        moved = math.hypot(quarry.body.x - self._aim[0], quarry.body.y - self._aim[1])
        return moved > max(self._reach() / 2.0, self._gap() / 3.0)

    def _in_plain_reach(self) -> bool:
        quarry = self._quarry()
        if quarry is None or self._gap() > _CHASE_RANGE:
            return False
        there = quarry.body
        end, _, door, _ = finish(self._probe.walk(self._probe.here(), there.x, there.y, 0.0))
        return door is None and math.dist(end[1:4], (there.x, there.y, there.z)) <= self._reach()

    def _door_near(self) -> bool:
        body = self._body
        return any(
            other.door for other in self._planner.space.crowd.blockers(body, body.x, body.y, _LOOK_AHEAD)
        )

    def _look_ahead(self, corner: Spot) -> Walk:
        here = self._probe.here()
        share = min(_LOOK_AHEAD / max(here.distance_to(corner.x, corner.y), 0.01), 1.0)
        x, y = here.x + (corner.x - here.x) * share, here.y + (corner.y - here.y) * share
        return finish(self._probe.walk(here, x, y, 0.0))

    def _braking(self, running: bool, ticks: float) -> float:
        """How far the body goes on if it is told to stop in this many ticks."""
        speed = _RUN_SPEED * self._actor.interpreter.run_rate if running else _WALK_SPEED
        return self._coast[running] + speed * TICK_SECONDS * ticks

    @staticmethod
    def _gait(running: bool, distance: float) -> MovementParameters:
        flags = MOVE_TOWARDS | (CAN_CHARGE if running else CAN_WALK)
        return MovementParameters(flags, distance_to_object=distance, run=True)
