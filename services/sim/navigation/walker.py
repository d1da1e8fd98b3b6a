"""Takes a local player to a goal: it has a path planned, runs along it, and deals with what it meets."""

import math
from collections import deque
from collections.abc import Callable
from enum import Enum
from typing import Final

from msgspec.structs import replace

from common.geometry import bearing, heading_gap
from common.position import Position
from services.sim.motion.controller import Controller, Driver
from services.sim.navigation import jumps
from services.sim.navigation.destination import Destination
from services.sim.navigation.edges import Traveller
from services.sim.navigation.itinerary import Itinerary
from services.sim.navigation.obstacles import Contact
from services.sim.navigation.path import ROOMY, Spot
from services.sim.navigation.planner import Planner
from services.sim.navigation.probe import at_once
from services.sim.navigation.runner import Moves, Runner
from services.sim.physics.body import INTANGIBLE, Body

_TRIES: Final = 5  # plans in a row that leave no less of the way than an earlier one
_FOLLOW_SLACK: Final = 0.5
_DOOR_TRIES: Final = 2
_RUNNING_JUMP: Final = 30.0  # degrees; for a jump that is further off its course, it halts first
_RUNNING_LANDING: Final = 60.0

# Seconds
_SKID: Final = 0.5  # of running, which it takes for the speed of a landing to wear off
_BACK_OFF: Final = 0.5  # more before each try, in which whatever is in the way may leave
_DOOR_WAIT: Final = 3.0
_GLANCE: Final = 0.1  # between looks at an object that it is going to
_SIGHT: Final = 0.9  # of the way ahead, in which it looks for doors and new obstacles
_PAUSE: Final = 0.5  # at most, between two such looks
_OPEN_SIGHT: Final = 1.5  # with no object at all so near, it may pause for longer
_OPEN_PAUSE: Final = 1.0
_LEAD: Final = 0.25  # of the old way that it keeps to, while a new one is planned

# Metres
_NO_WAY: Final = 0.15  # is not worth a step
_WRONG_FLOOR: Final = 1.5
_OBSTACLE_GAP: Final = 1.5  # before an obstacle, from where the way round it begins
_SNAG_AHEAD: Final = 0.5
_OFF_TRACK: Final = 1.5
_DOOR_GAP: Final = 0.5  # from a shut door at which to stop
_SHORT_WAY: Final = 1.5  # is walked, which stops more exactly


class Ending(Enum):
    """Why a walk ended."""

    ARRIVED = "arrived"
    NO_PATH = "no_path"
    STUCK = "stuck"
    TARGET_GONE = "target_gone"
    OVERRIDDEN = "overridden"
    TELEPORTED = "teleported"


class Walker:
    """Call `tick` after the controller's until it gives an ending. Someone must advance the planner.

    Ticks before it is `due` may be left out, unless it has called `wake` since the last. With `follow` it
    never arrives, but waits for its destination to move on. `open_door` is called with the guid of a shut
    door that the body stands before. `fall_damage` is the health that all its falls together may cost.
    """

    __slots__ = (
        "_bad_landings", "_body", "_controller", "_destination", "_fall_damage", "_itinerary", "_jump",
        "_locked", "_moves", "_noticed", "_open_door", "_probe", "_run", "_runner", "_snags", "_via", "_wake",
        "_world", "due",
    )  # fmt: skip

    def __init__(
        self,
        controller: Controller,
        planner: Planner,
        destination: Destination,
        open_door: Callable[[int], None],
        *,
        via: deque[Position] | None = None,
        run: bool = True,
        follow: bool = False,
        jump: bool = True,
        fall_damage: float = 0.0,
        wake: Callable[[], None] = lambda: None,
    ) -> None:
        self.due = -math.inf
        self._controller = controller
        self._world = controller.actor.world
        self._body = controller.actor.body
        self._destination = destination
        self._open_door = open_door
        self._via = deque() if via is None else via
        self._run, self._jump, self._fall_damage, self._wake = run, jump, fall_damage, wake

        self._locked: set[Body] = set()  # doors
        self._noticed: set[Body] = set()  # obstacles for which it has planned anew
        self._bad_landings: set[Spot] = set()
        self._snags: deque[Spot] = deque(maxlen=_TRIES)
        self._probe = planner.graph(self._body).probe
        self._runner = Runner(controller)
        self._itinerary = Itinerary(planner, self._body, self._via, destination)
        self._moves = self._follow() if follow else self._reach()
        controller.on_interruption = self._interrupted

    @property
    def corners(self) -> list[Position]:
        """Those still to be walked. It is a new list whenever they have changed."""
        return self._itinerary.corners

    def tick(self) -> Ending | None:
        ending = None
        if self._controller.in_portal_space:
            ending = Ending.TELEPORTED
        elif self._destination.gone:
            ending = Ending.TARGET_GONE
        elif self._runner.under_way and self._controller.driver is Driver.KEYS:
            ending = Ending.OVERRIDDEN
        elif self._world.now >= self.due - 1e-6:
            try:
                self.due = self._world.now + next(self._moves)
            except StopIteration as done:
                ending = done.value
        if ending:
            self.cancel()
        return ending

    def cancel(self) -> None:
        """Stop the body, and give up any planning."""
        self._runner.let_go()
        self._itinerary.cut_short(0.0)

    def _follow(self) -> Moves[Ending]:
        while (ending := (yield from self._reach())) is Ending.ARRIVED:
            self.cancel()
            while self._destination.reached(_FOLLOW_SLACK):
                yield _GLANCE
        return ending

    def _reach(self) -> Moves[Ending]:
        """Plan from a standstill and go, and again whenever that goes wrong."""
        itinerary, destination = self._itinerary, self._destination
        situation, aim, shortest, tries = None, destination.position, math.inf, 0
        while tries < _TRIES:
            if not (yield from self._runner.come_to_rest()):
                return Ending.STUCK
            if itinerary.complete and not self._via and destination.reached():
                return Ending.ARRIVED
            if tries:
                yield _BACK_OFF * tries
            before, situation = situation, (len(self._via), len(self._locked))
            if situation != before or aim.distance_to(destination.position) > destination.reach:
                aim, shortest = destination.position, math.inf
            itinerary.cut_short(0.0)
            yield from self._wait_for_steps()
            if itinerary.barred and not itinerary.steps:
                return Ending.NO_PATH
            length = itinerary.path.length
            shortest, tries = min(shortest, length), 0 if length < shortest - 1.0 else tries + 1
            while itinerary.steps and (yield from self._leap() if itinerary.steps[0].jump else self._cover()):
                yield from self._wait_for_steps()
            if self._has_caught_up():
                return Ending.ARRIVED
        return Ending.STUCK

    def _wait_for_steps(self) -> Moves[None]:
        itinerary = self._itinerary
        itinerary.update(self._traveller)
        while itinerary.planning and not itinerary.steps:
            yield 0.0
            itinerary.update(self._traveller)

    def _cover(self) -> Moves[bool]:
        """Take the steps up to the next halt, and open the door if one is there. False if it goes wrong."""
        runner, itinerary = self._runner, self._itinerary
        track, door = itinerary.lay_track(), None
        run = self._run and (track.length > _SHORT_WAY or not itinerary.complete or self._destination.moving)
        if track.length > _NO_WAY:
            yield from runner.turn_to(track.point_at(track.straight_ahead))
        while track.length > _NO_WAY or runner.under_way:
            itinerary.locate(runner.stride)
            if itinerary.track.error > _OFF_TRACK or runner.stalled():
                self._note_snag()
                return False
            if self._controller.actor.move_to.active or self._has_caught_up():  # the server's move, that is
                return False
            braking, speed = runner.braking, runner.speed_at(run)
            alone = itinerary.nothing_within(braking + speed * _OPEN_SIGHT)
            door = self._look_ahead(braking, speed, alone)
            itinerary.update(self._traveller)
            track = itinerary.track
            left = min(door.distance - _DOOR_GAP if door else math.inf, track.left)
            if not door and self._jumps_on_the_run():
                if left <= runner.stride / 2.0:
                    itinerary.finish_track()
                    return True
            elif left <= (braking if runner.under_way or door else 0.0):
                break
            runner.set_off(run)
            pause = min(runner.keep_to(track, left), _OPEN_PAUSE if alone else _PAUSE)
            if itinerary.planning or self._destination.moving:
                pause = min(pause, 0.0 if itinerary.planning else _GLANCE)
            yield pause
        if not (yield from runner.come_to_rest()):
            return False
        if door and door.distance - _DOOR_GAP < track.left:
            return (yield from self._open(door.body))
        itinerary.finish_track()
        return True

    def _look_ahead(self, braking: float, speed: float, alone: bool) -> Contact | None:
        """Gives the next shut door. For a new obstacle, or a destination that has moved, it plans anew."""
        itinerary = self._itinerary
        lead = braking + speed * _LEAD
        if itinerary.complete and self._destination.strayed:
            itinerary.cut_short(lead)
        for contact in () if alone else itinerary.collisions(braking + speed * _SIGHT):
            if contact.body.door and contact.body not in self._locked:
                return contact
            if contact.body not in self._noticed:
                self._noticed.add(contact.body)
                itinerary.cut_short(min(lead, contact.distance - _OBSTACLE_GAP))
                break
        return None

    def _note_snag(self) -> None:
        """So that the next plan does not lead the same way. A body that is in the way is seen anyway."""
        if not self._body.neighbours:
            track = self._itinerary.track
            x, y = track.point_at(track.progress + _SNAG_AHEAD)
            self._snags.append(replace(self._probe.spot_of(self._body), x=x, y=y))

    def _has_caught_up(self) -> bool:
        """With an object that moves. There would be no point in coming to rest first."""
        return not self._via and self._destination.moving and self._destination.reached()

    def _open(self, door: Body) -> Moves[bool]:
        for _ in range(_DOOR_TRIES):
            for guid in [actor.guid for actor in self._world.actors.values() if actor.body is door]:
                self._open_door(guid)
            deadline = self._world.now + _DOOR_WAIT
            while self._world.now < deadline:
                yield 0.0
                if not door.cell or door.state & INTANGIBLE:
                    return (yield from self._runner.come_to_rest())
        self._locked.add(door)
        return False

    def _jumps_on_the_run(self) -> bool:
        """Whether the track ends in a jump that goes much the same way, and none has gone wrong yet."""
        after = self._itinerary.after_track
        if not (after and after.jump and self._runner.under_way) or self._bad_landings:
            return False
        return abs(self._runner.turn_needed((after.jump.aim.x, after.jump.aim.y))) < _RUNNING_JUMP

    def _runs_on_after_jump(self) -> bool:
        """Whether the way from the landing is so long and straight that a skid does no harm."""
        steps, runner = self._itinerary.steps, self._runner
        if len(steps) < 2 or steps[1].jump or steps[1].margin < ROOMY:
            return False
        landing, corner = steps[0].end, steps[1].end
        onward = bearing(corner.x - landing.x, corner.y - landing.y)
        straight = abs(heading_gap(onward, self._controller.actor.heading)) < _RUNNING_LANDING
        return straight and landing.distance_to(corner.x, corner.y) > runner.speed * _SKID

    def _leap(self) -> Moves[bool]:
        """Nobody takes off exactly as planned, so the jump is proved again from where the body is."""
        step, jumper = self._itinerary.steps[0], self._traveller().jumper
        assert step.jump and jumper
        if not self._runner.under_way:
            yield from self._runner.turn_to((step.jump.aim.x, step.jump.aim.y))
        jump = at_once(jumps.adjusted(self._probe, self._probe.spot_of(self._body), step, jumper))
        if not (jump and (yield from self._runner.jump(jump, self._runs_on_after_jump()))):
            self._bad_landings.add(step.end)
            return False
        self._fall_damage -= jumps.damage(jump.impact)
        self._itinerary.advance(1)
        return jump.aim.z - _WRONG_FLOOR < self._body.z

    def _traveller(self) -> Traveller:
        jumper = jumps.Jumper(self._runner.abilities, self._fall_damage) if self._jump else None
        return Traveller(self._body, jumper, self._locked, self._bad_landings, self._snags)

    def _interrupted(self) -> None:
        self.due = -math.inf
        self._wake()
