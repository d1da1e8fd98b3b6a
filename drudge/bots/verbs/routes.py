"""Walks a VirindiTank route with a bot."""

import asyncio
import itertools
import logging
import math
import os
from collections.abc import Awaitable, Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final, TypeVar

from common.bus import topics
from common.coordinates import MAP_UNIT, world_from_map
from common.geometry import Vec3, dot, scale, subtract, unit
from common.position import Position
from common.text import printable
from drudge.bots import arguments
from drudge.bots.errors import (
    ActionError,
    DisconnectedError,
    OverriddenError,
    TargetGoneError,
)
from drudge.bots.verbs.base import PATIENCE
from drudge.bots.verbs.casting import CastingVerbs
from drudge.bots.verbs.chat import ChatVerbs
from drudge.bots.verbs.combat import CombatVerbs
from drudge.bots.verbs.movement import MovementVerbs
from drudge.bots.verbs.objects import ObjectVerbs
from drudge.bots.verbs.presence import PresenceVerbs
from drudge.bots.verbs.travel import TravelVerbs
from drudge.bots.verbs.use import UseVerbs
from drudge.bots.world import Place, WorldObject, place_of
from drudge.routes import Route, RouteType, Waypoint, WaypointType, read_in_steps

log = logging.getLogger(__name__)

_POINTS: Final = (WaypointType.POINT, WaypointType.CHECKPOINT)
_JOIN_WITHIN: Final = 3.0  # metres from a point at which a looping route is taken up there
_ON_THE_WAY: Final = 0.3  # metres from the straight line
_MOST_PASSED: Final = 20  # in a row
_OBJECT_WITHIN: Final = 10.0  # metres from its recorded place at which an object still counts as the one
_OBJECT_PATIENCE: Final = 3.0
_DUNGEON_REACH: Final = 1000.0  # a dungeon's points lie outside its landblock, but never this far off
_RECALL_RETRIES: Final = 10
_MOST_REPORTED: Final = 50
_SLICE: Final = 100  # waypoints, between which other bots get their turn

T = TypeVar("T")


class RouteVerbs(
    PresenceVerbs, ObjectVerbs, MovementVerbs, TravelVerbs, UseVerbs, ChatVerbs, CombatVerbs, CastingVerbs
):
    async def run_route(
        self,
        file: str | os.PathLike[str],
        *,
        allow_chat: bool = False,
        laps: int | None = None,
        timeout: float | None = None,
    ) -> None:
        """Walk a VirindiTank route. Circular and linear ones go on for ever, or for so many `laps`."""
        path, allow_chat = arguments.path("file", file), arguments.flag("allow_chat", allow_chat)
        laps = None if laps is None else arguments.whole("laps", laps, most=1e12)
        async with self._session.deadline(timeout, f"walking {file}"):
            await _run_route(self, path, allow_chat, laps)


def limitations(route: Route, allow_chat: bool) -> list[str]:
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
    if waypoint.type is WaypointType.CHAT:
        if (waypoint.text or "/").startswith("/"):
            return f"'{waypoint.text}' is a command for the retail client or a plugin"
        if not allow_chat:
            return f"the chat line '{waypoint.text}' is sent only with --allow-chat or allow_chat=True"
    return ""


async def _run_route(bot: RouteVerbs, file: Path, allow_chat: bool, laps: int | None) -> None:
    route = await _in_slices(read_in_steps(file))
    for line in limitations(route, allow_chat):
        log.warning("%s: %s", printable(file.name), line)
    await bot.wait_in_world()
    while route.type is RouteType.FOLLOW:  # after a teleport, the leader is looked for again
        await _persist(bot, partial(_follow, bot, route))
    doable = [not _why_skipped(waypoint, allow_chat) for waypoint in route.waypoints]
    first = await _in_slices(_joining_point(bot, route))
    passed = await _in_slices(_passed_on_the_way(route.waypoints)) - {first}
    for index in _order(route, first, laps) if any(doable) else ():
        if doable[index] and index not in passed:
            try:
                await _persist(bot, partial(_carry_out, bot, route.waypoints[index]))
            except ActionError as error:
                error.args = (f"{printable(file.name)}, waypoint {index + 1}: {error}",)
                raise error from None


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


def _passed_on_the_way(waypoints: list[Waypoint]) -> Generator[None, None, set[int]]:
    """The points that lie on a straight stretch. A character stops at each goal, so these are none."""
    points = [(each.ew * MAP_UNIT, each.ns * MAP_UNIT, each.height * MAP_UNIT) for each in waypoints]
    passed, start = set(), 0
    for index in range(1, len(points) - 1):
        kinds = {waypoints[at].type for at in (start, index, index + 1)}
        between, end = points[start + 1 : index + 1], points[index + 1]
        if (
            kinds == {WaypointType.POINT}
            and len(between) <= _MOST_PASSED
            and all(_distance_from_line(point, points[start], end) <= _ON_THE_WAY for point in between)
        ):
            passed.add(index)
        else:
            start = index
        yield
    return passed


def _distance_from_line(point: Vec3, start: Vec3, end: Vec3) -> float:
    way, offset = unit(subtract(end, start)), subtract(point, start)
    return math.dist(offset, scale(way, min(max(dot(offset, way), 0.0), math.dist(start, end))))


def _joining_point(bot: RouteVerbs, route: Route) -> Generator[None, None, int]:
    """A looping route is taken up where the character already stands on it, and otherwise at its start."""
    candidates = [] if route.type is RouteType.ONCE else route.waypoints[:-1]
    for index, point in enumerate(candidates):
        if point.type in _POINTS and bot.position.distance_to(_place(bot, point)) <= _JOIN_WITHIN:
            return index
        yield
    return 0


def _order(route: Route, first: int, laps: int | None) -> Iterator[int]:
    there = list(range(len(route.waypoints)))
    if route.type is RouteType.ONCE:
        return iter(there)
    lap = there + there[-2:0:-1] if route.type is RouteType.LINEAR else there
    # The last lap is closed, unless that would do something over again.
    closing = route.waypoints[first].type in _POINTS
    end = None if laps is None else first + laps * len(lap) + closing
    return itertools.islice(itertools.cycle(lap), first, end)


async def _persist(bot: RouteVerbs, attempt: Callable[[], Awaitable[None]]) -> None:
    """Try again after a lost connection."""
    while True:
        await bot.wait_in_world()
        try:
            return await attempt()
        except DisconnectedError:
            await asyncio.sleep(0.1)
        except OverriddenError as error:
            if not error.by_teleport:
                raise
            return None  # some routes simply run into their portal


async def _follow(bot: RouteVerbs, route: Route) -> None:
    known = bot.nearest(guid=(route.target_id or 0) & 0xFFFFFFFF)
    await bot.follow(known if known and known.name == route.target_name else route.target_name)


async def _carry_out(bot: RouteVerbs, waypoint: Waypoint) -> None:
    match waypoint.type:
        case WaypointType.POINT | WaypointType.CHECKPOINT:
            await bot.goto(_place(bot, waypoint))
        case WaypointType.PAUSE:
            await asyncio.sleep((waypoint.milliseconds or 0) / 1000)
        case WaypointType.CHAT:  # not by `say`, which would only speak a command that a stranger has named
            line = arguments.line(waypoint.text or "")
            await bot._do(topics.Say(line, account=bot.account), "speaking", PATIENCE)
        case WaypointType.RECALL:
            await _recall(bot, waypoint.spell or 0)
        case WaypointType.JUMP:
            sidestep = {"left": -1, "right": 1}.get(waypoint.direction or "", 0)
            power = min((waypoint.milliseconds or 0) / 1000, 1.0)
            await bot.face(waypoint.heading or 0.0)
            await bot.jump(power, forward=not sidestep, sidestep=sidestep, run=not waypoint.walk)
        case WaypointType.VENDOR:  # the shop stays open until the route leads away from it
            vendor = await _vendor_of(bot, waypoint)
            await bot._do(topics.Open(vendor, account=bot.account), "opening the shop", None)
        case _:
            await bot.use(await _object_of(bot, waypoint))


def _place(bot: RouteVerbs, waypoint: Waypoint) -> Place:
    """Where a waypoint, or the object that it names, is. Routes hold no cells, so the sim finds that."""
    ew, ns, height = waypoint.ew, waypoint.ns, waypoint.height
    if (
        waypoint.object_ew is not None
        and waypoint.object_ns is not None
        and waypoint.object_height is not None
    ):
        ew, ns, height = waypoint.object_ew, waypoint.object_ns, waypoint.object_height
    world = (*world_from_map(ew, ns), height * MAP_UNIT)
    beside_us = place_of(Position.in_cell(bot.position.cell, world))
    if bot.position.indoors and bot.position.distance_to(beside_us) < _DUNGEON_REACH:
        return beside_us
    return place_of(Position.outdoors(*world))


async def _object_of(bot: RouteVerbs, waypoint: Waypoint) -> WorldObject:
    place = _place(bot, waypoint)

    def look() -> WorldObject | None:
        def off(thing: WorldObject) -> float:
            return place.distance_to(thing.position) if thing.position else float("inf")

        if waypoint.type is WaypointType.OLD_PORTAL:  # its id may be that of another server
            by_id = bot.nearest(kind="portal", guid=(waypoint.object_id or 0) & 0xFFFFFFFF)
            return by_id or bot.nearest(kind="portal", within=_OBJECT_WITHIN)
        named = bot.find(waypoint.name or "")
        closest = min([thing for thing in named if thing.usable] or named, key=off, default=None)
        return (
            closest if closest and (waypoint.object_class == 37 or off(closest) <= _OBJECT_WITHIN) else None
        )

    if not look() and waypoint.type is not WaypointType.OLD_PORTAL:
        await bot.goto(place, within=_OBJECT_WITHIN)
    for _ in range(round(_OBJECT_PATIENCE / 0.1)):
        if found := look():
            return found
        await asyncio.sleep(0.1)
    await bot._session.surroundings_described(look)
    if found := look():
        return found
    if not bot.in_world:
        raise bot._session.absence()
    raise TargetGoneError(printable(f"There is no {waypoint.name or 'portal'} at {place}."))


async def _vendor_of(bot: RouteVerbs, waypoint: Waypoint) -> int:
    """The waypoint's place is where its author stood, and its id may be that of another server."""
    name = waypoint.name or ""
    if not bot.find(name, kind="vendor") and (waypoint.ew or waypoint.ns):
        await bot.goto(_place(bot, waypoint), within=_OBJECT_WITHIN)
    await bot._session.surroundings_described(lambda: bot.find(name, kind="vendor"))
    if vendors := bot.find(name, kind="vendor"):
        same = (each for each in vendors if each.guid == (waypoint.object_id or 0) & 0xFFFFFFFF)
        return next(same, vendors[0]).guid
    if not bot.in_world:
        raise bot._session.absence()
    raise TargetGoneError(printable(f"There is no vendor {name} in view."))


async def _recall(bot: RouteVerbs, spell: int) -> None:
    await bot.cast(spell & 0xFFFFFFFF, retries=_RECALL_RETRIES)
    with suppress(DisconnectedError):  # it comes back in peace, and must not recall again
        await bot.set_mode("peace")
