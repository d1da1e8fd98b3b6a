"""Walks a VirindiTank route with a bot."""

import asyncio
import itertools
import logging
import math
import os
from collections import deque
from collections.abc import Generator, Iterator
from typing import Final, TypeVar

from common.bus import topics
from common.handlers import on
from common.routes.nav import NavRoute, RouteType, read_in_steps
from common.routes.waypoints import Waypoint, WaypointType, recall_place_of, world_of
from common.text import printable
from drudge.bots import arguments
from drudge.bots.errors import ActionError, DisconnectedError, OverriddenError
from drudge.bots.route import Route, as_stored
from drudge.bots.session import CharacterSession
from drudge.bots.verbs.waypoints import WaypointVerbs, carry_out, place_of_waypoint
from drudge.bots.world import position_of

log = logging.getLogger(__name__)

_POINTS: Final = (WaypointType.POINT, WaypointType.CHECKPOINT)
_MOST_IN_A_RUN: Final = 200  # points that go to the sim as one command
_MOST_REPORTED: Final = 50
_SLICE: Final = 100  # waypoints, between which other bots get their turn

# Metres
_JOIN_WITHIN: Final = 3.0  # from a point at which a looping route is taken up there
_POINT_WITHIN: Final = 1.0
_TAKE_OFF_WITHIN: Final = 0.3
_LONGEST_LEG: Final = 150.0  # points further apart may have a teleport between them

T = TypeVar("T")


class RouteVerbs(WaypointVerbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._unfinished: _RouteWalk | None = None
        self._points_passed = 0  # of the run of points under way

    async def run_route(
        self,
        file: Route | str | os.PathLike[str],
        *,
        allow_chat: bool = False,
        laps: int | None = None,
        resume: bool = False,
        timeout: float | None = None,
    ) -> None:
        """Walk a VirindiTank route. Circular and linear ones go on for ever, or for so many `laps`.

        With `resume`, it goes on from where the last call was cancelled or failed, if that had this route.
        """
        source = file if isinstance(file, Route) else arguments.path("file", file)
        name = "The route" if isinstance(source, Route) else printable(source.name)
        allow_chat, resume = arguments.flag("allow_chat", allow_chat), arguments.flag("resume", resume)
        laps = None if laps is None else arguments.whole("laps", laps, most=1e12)
        async with self._session.deadline(timeout, f"walking {file}"):
            route = (
                as_stored(source) if isinstance(source, Route) else await _in_slices(read_in_steps(source))
            )
            walk = self._unfinished
            if not (resume and walk and (walk.route, walk.allow_chat) == (route, allow_chat)):
                for line in limitations(route, allow_chat):
                    log.warning("%s: %s", name, line)
                await self.wait_in_world()
                first = await _in_slices(_joining_point(self, route))
                order = _order(route, first, laps)
                self._unfinished = walk = _RouteWalk(self, route, allow_chat, order)
            await walk.go_on(name)
            self._unfinished = None

    @on(topics.PointsPassed)
    def _note_points_passed(self, passed: topics.PointsPassed) -> None:
        if self._session.awaits(passed.command):
            self._points_passed = passed.count


class _RouteWalk:
    """One walk along a route, which remembers how far it has come."""

    def __init__(self, bot: RouteVerbs, route: NavRoute, allow_chat: bool, order: Iterator[int]) -> None:
        self._bot, self.route, self.allow_chat = bot, route, allow_chat
        doable = [not _why_skipped(waypoint, allow_chat) for waypoint in route.waypoints]
        self._later = filter(doable.__getitem__, order if any(doable) else ())
        self._ahead: deque[int] = deque()  # the next waypoints, by their index

    async def go_on(self, name: str) -> None:
        while self.route.type is RouteType.FOLLOW or self._look_ahead():
            await self._bot.wait_in_world()
            try:
                await self._step()
            except DisconnectedError:
                await asyncio.sleep(0.1)
            except ActionError as error:
                if not (isinstance(error, OverriddenError) and error.by_teleport):
                    if self._ahead:
                        error.args = (f"{name}, waypoint {self._ahead[0] + 1}: {error}",)
                    raise
                self._pass(1)  # some routes simply run into their portal

    def _look_ahead(self) -> bool:
        self._ahead += itertools.islice(self._later, _MOST_IN_A_RUN + 1 - len(self._ahead))
        return bool(self._ahead)

    def _pass(self, count: int) -> None:
        for _ in range(min(count, len(self._ahead))):
            self._ahead.popleft()

    async def _step(self) -> None:
        bot, route = self._bot, self.route
        if route.type is RouteType.FOLLOW:  # after a teleport, the leader is looked for again
            known = bot.nearest(guid=(route.target_id or 0) & 0xFFFFFFFF)
            await bot.follow(known if known and known.name == route.target_name else route.target_name)
            return
        ahead = [route.waypoints[index] for index in self._ahead]
        await (self._run_through(ahead) if ahead[0].type in _POINTS else carry_out(bot, ahead[0]))
        self._pass(1)

    async def _run_through(self, ahead: list[Waypoint]) -> None:
        """To the last of the points that come in a row, with no stop at the others."""
        bot, count = self._bot, 1
        while count < min(len(ahead), _MOST_IN_A_RUN) and _leads_on(ahead[count - 1], ahead[count]):
            count += 1
        *via, goal = (position_of(place_of_waypoint(bot, point)) for point in ahead[:count])
        before_a_jump = count < len(ahead) and ahead[count].type is WaypointType.JUMP
        within = _TAKE_OFF_WITHIN if before_a_jump else _POINT_WITHIN
        bot._points_passed = 0
        try:
            await bot._session.perform(topics.GoTo(goal, 0, within, via=tuple(via), account=bot.account))
            bot._points_passed = len(via)
        finally:
            self._pass(bot._points_passed)


def _leads_on(waypoint: Waypoint, following: Waypoint) -> bool:
    if waypoint.type is not WaypointType.POINT or following.type not in _POINTS:
        return False
    return waypoint is not following and math.dist(world_of(waypoint), world_of(following)) <= _LONGEST_LEG


def limitations(route: NavRoute, allow_chat: bool) -> list[str]:
    """What will be left out, a line for each waypoint, up to a screenful."""
    reasons = (
        (number, _why_skipped(waypoint, allow_chat)) for number, waypoint in enumerate(route.waypoints, 1)
    )
    skipped = [(number, why) for number, why in reasons if why]
    lines = [
        printable(f"Waypoint {number} will be skipped: {why}.") for number, why in skipped[:_MOST_REPORTED]
    ]
    if more := len(skipped[_MOST_REPORTED:]):
        lines.append(f"So will {more:,} more.")
    return lines


def _why_skipped(waypoint: Waypoint, allow_chat: bool) -> str:
    if waypoint.type is WaypointType.CHAT and not recall_place_of(waypoint):
        if (waypoint.text or "/").startswith("/"):
            return f"'{waypoint.text}' is a command for the retail client or a plugin"
        if not allow_chat:
            return f"the chat line '{waypoint.text}' is sent only with --allow-chat or allow_chat=True"
    return ""


async def _in_slices(steps: Generator[None, None, T]) -> T:
    """Long work, which yields after each waypoint, without holding up the loop."""
    while True:
        try:
            for _ in range(_SLICE):
                next(steps)
        except StopIteration as done:
            result: T = done.value
            return result
        await asyncio.sleep(0)


def _joining_point(bot: RouteVerbs, route: NavRoute) -> Generator[None, None, int]:
    """A looping route is taken up where the character already stands on it, and otherwise at its start."""
    candidates = [] if route.type is RouteType.ONCE else route.waypoints[:-1]
    for index, point in enumerate(candidates):
        if point.type in _POINTS and bot.distance_to(place_of_waypoint(bot, point)) <= _JOIN_WITHIN:
            return index
        yield
    return 0


def _order(route: NavRoute, first: int, laps: int | None) -> Iterator[int]:
    there = list(range(len(route.waypoints)))
    if route.type is RouteType.ONCE or not there:
        return iter(there)
    lap = there + there[-2:0:-1] if route.type is RouteType.LINEAR else there
    # The last lap is closed, unless that would do something over again.
    closing = route.waypoints[first].type in _POINTS
    end = None if laps is None else first + laps * len(lap) + closing
    return itertools.islice(itertools.cycle(lap), first, end)
