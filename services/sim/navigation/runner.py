"""Works a local player's forward key, mouse and jump key, as a person would."""

import math
from collections.abc import Generator
from typing import Final, TypeVar

from common.bus.poses import TICK_SECONDS
from common.geometry import bearing, heading_gap
from services.sim.motion.controller import Controller
from services.sim.motion.formulas import Abilities
from services.sim.motion.outcome import Outcome
from services.sim.navigation.jumps import Jumper
from services.sim.navigation.path import Jump
from services.sim.navigation.track import Point, Track

T = TypeVar("T")
Moves = Generator[
    float, None, T
]  # yields the seconds for which nothing needs doing; 0 is until the next tick

_PATIENCE: Final = 10.0  # seconds to wait for a footing, or for the server to let go
_TURN_RATE: Final = 900.0  # degrees a second, on the spot
_LOOK_AHEAD: Final = 4.0  # metres of a straight piece over which an error is made good
_LONGEST_SLEEP: Final = 0.5  # seconds, while an animation plays out
_STALL: Final = 0.7  # seconds in which it must make headway
_HEADWAY: Final = 0.3  # metres
_DRIFT: Final = 0.05  # metres to one side, beyond which it steers often
_EXACT_ENOUGH: Final = 0.05  # degrees


class Runner:
    __slots__ = ("_actor", "_body", "_controller", "_mark", "_marked_at", "_run", "_speed", "under_way")

    def __init__(self, controller: Controller) -> None:
        self.under_way = False  # it has pressed the forward key, and not let go
        self._controller = controller
        self._actor = controller.actor
        self._body = controller.actor.body
        self._run = False
        self._speed: tuple[object, float] = None, 0.0  # and what it was worked out from
        self._mark, self._marked_at = self.here, 0.0  # where it last made headway

    @property
    def here(self) -> Point:
        return self._body.x, self._body.y

    @property
    def abilities(self) -> Abilities:
        return self._actor.interpreter.abilities or Abilities()

    @property
    def speed(self) -> float:
        """Metres a second, at the gait with which it last set off."""
        return self.speed_at(self._run)

    @property
    def stride(self) -> float:
        return self.speed * TICK_SECONDS

    @property
    def braking(self) -> float:
        """How far before a place it must let go of the key, so as to stop there."""
        return self._actor.playback.stopping_distance * self._body.scale + self.stride / 2.0

    def speed_at(self, run: bool) -> float:
        if self._speed[0] != (gait := (self._actor.interpreter.abilities, run)):
            self._speed = gait, Jumper(self.abilities).speed(run) * self._body.scale
        return self._speed[1]

    def turn_to(self, point: Point) -> Moves[None]:
        """On the spot."""
        most = _TURN_RATE * TICK_SECONDS
        while abs(gap := self.turn_needed(point)) > most:
            self._controller.steer(self._actor.heading + math.copysign(most, gap))
            yield 0.0
        self._controller.steer(self._actor.heading + gap)

    def turn_needed(self, point: Point) -> float:
        """In degrees, to the right."""
        return heading_gap(bearing(point[0] - self._body.x, point[1] - self._body.y), self._actor.heading)

    def set_off(self, run: bool) -> None:
        """Also after the server has ordered a motion of its own, which takes the key's place."""
        if not self._controller.holding_forward or run != self._run:
            self._controller.hold_forward(run)
        self.under_way, self._run = True, run

    def stalled(self) -> bool:
        now = self._actor.world.now
        if not self.under_way or math.dist(self._mark, self.here) > _HEADWAY:
            self._mark, self._marked_at = self.here, now
        return now - self._marked_at > _STALL

    def keep_to(self, track: Track, left: float) -> float:
        """Steer, so many metres before a stop. Gives the seconds until it must steer again, or brake.

        It must also steer again on another slope, which the controller reports as an interruption.
        """
        stride, straight = self.stride, track.straight_ahead
        x, y = track.point_at(track.progress + max(min(straight, _LOOK_AHEAD), stride))
        heading = self._heading_for(x - self._body.x, y - self._body.y)
        if abs(heading_gap(heading, self._actor.heading)) > _EXACT_ENOUGH:
            self._controller.steer(heading)
        free = min(straight - stride / 2.0, left - self.braking)
        if track.error > _DRIFT:
            free = min(free, _LOOK_AHEAD / 4.0)
        return max(free // stride, 0.0) * TICK_SECONDS

    def let_go(self) -> None:
        if self.under_way:
            self.under_way = False
            self._controller.release_forward()

    def come_to_rest(self) -> Moves[bool]:
        """False if it never does."""
        self.let_go()
        actor, body, deadline = self._actor, self._body, self._actor.world.now + _PATIENCE
        while (
            actor.playback.pending
            or actor.move_to.active
            or self._controller.use_pending
            or not (body.on_walkable and body.at_rest)
        ):
            if actor.world.now > deadline:
                return False
            yield min(actor.sequence.link_seconds, _LONGEST_SLEEP)
        return True

    def jump(self, jump: Jump, run_on: bool) -> Moves[bool]:
        """Until it has slid to rest, or only until it lands if it is to run on. False if it cannot."""
        self._controller.steer(self._actor.heading + self.turn_needed((jump.aim.x, jump.aim.y)))
        self.set_off(jump.run)
        self._controller.reporter.send_position()  # the server turns the jump by the last heading it has
        outcome = self._controller.jump(Jumper(self.abilities).extent(jump.height))
        if outcome is not Outcome.OK or not run_on:
            return (yield from self.come_to_rest()) and outcome is Outcome.OK
        deadline = self._actor.world.now + _PATIENCE
        while not self._body.on_walkable and self._actor.world.now < deadline:
            yield 0.0
        self._mark, self._marked_at = self.here, self._actor.world.now
        return self._body.on_walkable

    def _heading_for(self, east: float, north: float) -> float:
        """To go that way. Going uphill, a body is pushed aside by the slope, so it must face further up."""
        nx, ny, nz, _ = self._body.ground
        rise = max(-(nx * east + ny * north) / nz, 0.0) if self._body.on_walkable else 0.0
        return bearing(east - nx * rise / nz, north - ny * rise / nz) if rise else bearing(east, north)
