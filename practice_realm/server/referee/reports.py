"""Checks each movement report of one player against the reports before it.

Reports arrive in order and none is lost, but any may be late. So no check trusts a single gap between two
arrivals, and a report that was made before the client could know of a teleport is not held against it.
"""

import math
from collections.abc import Callable
from typing import Final, NamedTuple

from msgspec.structs import astuple

from common.coordinates import loc_text
from common.geometry import Vec3
from common.messages.position_reports import AutonomousPosition, Jump, MoveToState, Stamps
from common.motion_commands import RUN_FORWARD
from common.position import Position
from common.world.static_world import StaticWorld
from practice_realm.server.referee.fouls import Foul, Offence, Referee
from practice_realm.server.referee.ground import depth_underground, is_perched, is_supported, right_cell
from practice_realm.server.referee.walls import ShutDoor, has_path

JITTER: Final = 1.5  # seconds by which a report may be late though nothing was lost
MAX_UPDATE_DELAY: Final = 20.0  # the longest that a message takes to reach a client through heavy loss
LONGEST_INTERVAL: Final = 5.2  # between the reports of a client that moves
LONGEST_DRIFT: Final = 2.0  # the same, where nothing that the server knows of would move it

_GRAVITY: Final = 9.8
_RUN, _SIDESTEP, _FASTEST_SIDESTEP = 4.0, 1.56, 3.75  # metres a second; the first two at run rate 1
_MARGIN: Final = 1.05
_ROUNDING: Final = 1e-6
_BURST: Final = 0.1  # reports this close together were held up together
_STEEPEST: Final = 1.15  # the rise for each metre of the steepest walkable slope
_STEP_UP: Final = 0.7
_FURTHEST: Final = 1e6

Report = AutonomousPosition | MoveToState | Jump


class PlayerFacts(NamedTuple):
    """What the server holds true of the player as a report arrives."""

    now: float
    prompt: bool  # the report was neither resent nor held up behind a lost packet
    stamps: Stamps
    run_rate: float
    jump_height: float


class WorldQueries(NamedTuple):
    """What the referee may ask about the world."""

    static_world: StaticWorld
    shut_doors: Callable[[Position, float], list[ShutDoor]]  # those near a place, and shut since that time
    object_underfoot: Callable[[Position], bool]


class _RecentMaximum:
    """The highest recent value of a figure. A client keeps its old speed until it hears of a lower one."""

    def __init__(self) -> None:
        self.best = 0.0
        self._lower_since = math.inf

    def note(self, value: float, now: float) -> None:
        self._lower_since = min(self._lower_since, now)
        if value >= self.best or now - self._lower_since > MAX_UPDATE_DELAY:
            self.best, self._lower_since = value, math.inf


class ReportChecker:
    def __init__(self, referee: Referee, name: str, world: WorldQueries, start: Position, now: float) -> None:
        self._referee = referee
        self._name = name
        self._world = world
        self._stamps: Stamps | None = None  # the last that were in order
        self._completed_teleport: int | None = None
        self._behind_since = math.inf
        self._keys_held = False
        self._walk_until = -math.inf
        self._pull = 0.0  # metres that the player may yet be drawn, beyond what it can run
        self._run_rate, self._jump_height = _RecentMaximum(), _RecentMaximum()
        self.moved_by_server(start, now)

    def moved_by_server(self, position: Position, now: float) -> None:
        """Starts afresh from the position at which the server has put the player."""
        self._last = self._last_supported = position
        self._heard_at, self._prompt = now, True
        self._time_budget = JITTER  # seconds of running not yet used
        self._highest_z = position.z  # since it last stood
        self._just_placed, self._falling, self._jump = True, False, 0.0

    def walk_ordered(self, until: float) -> None:
        """The server has told the player to walk somewhere, so it will move with no keys held."""
        self._walk_until = until + MAX_UPDATE_DELAY

    def pulled(self, metres: float, now: float) -> None:
        """The server has ordered a charge or a sticky swing. What such orders allow does not add up."""
        self._pull = max(metres, self._pull if now < self._walk_until else 0.0)
        self._walk_until = max(self._walk_until, now + MAX_UPDATE_DELAY)

    def left_portal_space(self, stamps: Stamps) -> None:
        """A LoginComplete has ended a teleport, so the client must know that teleport's sequence number."""
        if self._completed_teleport is None:
            self._completed_teleport = 0
        elif _ahead(stamps.teleport, self._completed_teleport):
            self._completed_teleport += 1

    def judge(self, report: Report, facts: PlayerFacts) -> None:
        position = report.position or self._last
        if isinstance(report, MoveToState) and report.state.forward == RUN_FORWARD:
            self._foul(Offence.RAW_RUN, "a client runs by WalkForward with the run key", position)
        self._run_rate.note(facts.run_rate, facts.now)
        self._jump_height.note(facts.jump_height, facts.now)
        if not (position.finite and math.hypot(*position.origin) < _FURTHEST):
            self._foul(Offence.WRONG_CELL, "the position is not in the world", position)
        elif self._judge_stamps(report.stamps, facts, position):
            self._judge_step(position, facts, standing=not isinstance(report, Jump) and report.contact)
            if isinstance(report, Jump):
                self._judge_jump(report.velocity, position)
        if isinstance(report, MoveToState):
            self._keys_held = bool(report.state.forward or report.state.sidestep)

    def _judge_stamps(self, stamps: Stamps, facts: PlayerFacts, position: Position) -> bool:
        """True if the report was made from where the server last put the player."""
        given, last = facts.stamps, self._stamps or stamps
        if stamps == given == self._stamps and self._completed_teleport in (
            None,
            stamps.teleport,
        ):  # nearly all
            self._behind_since = math.inf
            return True
        if stamps == given:
            self._behind_since = math.inf
        elif stamps != last or self._behind_since == math.inf:
            self._behind_since = facts.now
        pairs = list(zip(astuple(last), astuple(stamps), astuple(given), strict=True))
        if stamps.instance != given.instance or any(_ahead(said, true) for _, said, true in pairs):
            fault = "the server never gave these"
        elif any(_ahead(before, said) for before, said, _ in pairs):
            fault = "it has already used newer ones"
        elif _ahead(self._completed_teleport or 0, stamps.teleport):
            fault = "they are from before a teleport that it has completed"
        elif facts.now - self._behind_since > MAX_UPDATE_DELAY:
            fault = f"newer ones were given over {MAX_UPDATE_DELAY:.0f} s ago"
        else:
            self._stamps = stamps
            self._completed_teleport = None if self._completed_teleport is None else stamps.teleport
            return (stamps.teleport, stamps.force_position) == (given.teleport, given.force_position)
        self._foul(Offence.STALE_STAMPS, f"{astuple(stamps)} against {astuple(given)}: {fault}", position)
        return False

    def _judge_step(self, position: Position, facts: PlayerFacts, standing: bool) -> None:
        static_world = self._world.static_world
        cell = right_cell(static_world, position)
        if cell != position.cell:
            holder = f"it lies in 0x{cell:08X}" if cell else "no cell holds it"
            self._foul(Offence.WRONG_CELL, holder, position)
        reach = self._judge_speed(position, facts)
        if cell == position.cell:
            self._judge_height(position, standing)
        if reach and cell and not self._just_placed:
            self._judge_path(position, reach, facts.now)
        if self._last_supported is position and standing:
            self._jump = 0.0
        self._last, self._heard_at, self._prompt, self._just_placed = position, facts.now, facts.prompt, False

    def _judge_speed(self, position: Position, facts: PlayerFacts) -> float:
        """How far the player can have come since the last report; 0, with a foul, if it came further."""
        self._highest_z = max(self._highest_z, self._last.z)
        drop = max(self._highest_z + self._jump - position.z, 0.0)
        speed = math.sqrt(self._top_speed() ** 2 + 2.0 * _GRAVITY * drop)  # a slide turns height into speed
        distance, waited = math.hypot(*self._last.offset_to(position)[:2]), facts.now - self._heard_at
        if self._prompt and waited > _BURST:
            self._time_budget = min(
                self._time_budget, JITTER
            )  # nothing was on its way, so time unused is lost
        self._time_budget += waited - distance / speed
        if self._time_budget < 0.0 and facts.now < self._walk_until:
            drawn = min(self._pull, _ROUNDING - self._time_budget * speed)
            self._pull, self._time_budget = self._pull - drawn, self._time_budget + drawn / speed
        expected = self._keys_held or facts.now < self._walk_until or self._last_supported is not self._last
        interval = LONGEST_INTERVAL if expected else LONGEST_DRIFT
        if self._time_budget < 0.0 or distance > speed * interval:
            self._time_budget = JITTER / 2
            self._foul(Offence.TOO_FAST, f"{distance:.1f} m at a top speed of {speed:.1f} m/s", position)
            return 0.0
        if self._prompt and facts.prompt:
            interval = min(max(waited + 0.2, 1.2), interval)
        return max(speed * interval, 1.5 * distance)

    def _judge_height(self, position: Position, standing: bool) -> None:
        static_world = self._world.static_world
        if depth := depth_underground(static_world, position):
            if not self._just_placed:
                self._foul(Offence.OFF_THE_GROUND, f"{depth:.1f} m too deep in the ground", position)
        elif not is_supported(static_world, position):
            fault = "it claims to stand on nothing" if standing else self._fault_in_flight(position)
            if fault is None:
                return
            if not (self._world.object_underfoot(position) or is_perched(static_world, position)):
                self._foul(Offence.OFF_THE_GROUND, fault, position)
                return
        self._last_supported, self._falling = position, False
        if standing:
            self._highest_z = position.z

    def _fault_in_flight(self, position: Position) -> str | None:
        east, north, rise = self._last_supported.offset_to(position)
        if rise > self._jump + _STEP_UP + _STEEPEST * min(math.hypot(east, north), self._top_speed()):
            return f"it is {rise:.1f} m above where it last stood"
        if self._last is not self._last_supported and self._last.distance_to(position) > 0.01:
            was_falling, self._falling = self._falling, self._falling or position.z <= self._last.z
            if was_falling and position.z >= self._last.z:
                return "it has stopped falling in mid-air"
        return None

    def _judge_path(self, position: Position, reach: float, now: float) -> None:
        static_world, last = self._world.static_world, self._last
        doors = self._world.shut_doors(position, now - MAX_UPDATE_DELAY)
        if not has_path(static_world, last, position, reach, self._jump, doors):
            by_door = doors and has_path(static_world, last, position, reach, self._jump, [])
            offence = Offence.THROUGH_A_DOOR if by_door else Offence.THROUGH_A_WALL
            self._foul(offence, f"no way leads here from {loc_text(last)}", position)

    def _judge_jump(self, velocity: Vec3, position: Position) -> None:
        height = velocity[2] * velocity[2] / (2.0 * _GRAVITY)
        highest = self._jump_height.best * _MARGIN
        if not height <= highest:
            self._foul(
                Offence.OFF_THE_GROUND, f"a jump of {height:.1f} m, with skill for {highest:.1f}", position
            )
        if not math.hypot(*velocity[:2]) <= self._top_speed():
            self._foul(Offence.TOO_FAST, f"a jump at {math.hypot(*velocity[:2]):.1f} m/s", position)
        self._jump, self._falling = min(highest, height), False

    def _top_speed(self) -> float:
        rate = self._run_rate.best
        return math.hypot(_RUN * rate, min(_SIDESTEP * rate, _FASTEST_SIDESTEP)) * _MARGIN

    def _foul(self, offence: Offence, detail: str, position: Position) -> None:
        self._referee.note(Foul(self._name, offence, detail, loc_text(position)))


def _ahead(a: int, b: int) -> bool:
    """Whether sequence number `a` is newer than `b`, allowing for wrapping at 16 bits."""
    return 0 < (a - b) & 0xFFFF < 0x8000
