"""What a bot does at each waypoint of a route."""

import asyncio
from contextlib import suppress
from typing import Final

from common.bus import topics
from common.position import Position
from common.routes.waypoints import NPC_CLASS, Waypoint, WaypointType, recall_place_of, world_of
from common.text import printable
from drudge.bots import arguments
from drudge.bots.errors import DiedError, DisconnectedError, TargetGoneError, TimedOutError
from drudge.bots.verbs.base import PATIENCE
from drudge.bots.verbs.casting import CastingVerbs
from drudge.bots.verbs.chat import ChatVerbs
from drudge.bots.verbs.combat import CombatVerbs, Died
from drudge.bots.verbs.movement import MovementVerbs, Teleported
from drudge.bots.verbs.objects import ObjectVerbs
from drudge.bots.verbs.presence import PresenceVerbs
from drudge.bots.verbs.travel import TravelVerbs
from drudge.bots.verbs.use import UseVerbs
from drudge.bots.world import Place, WorldObject, place_of, position_of

_OBJECT_WITHIN: Final = 10.0  # metres from its recorded place at which an object still counts as the one
_OBJECT_PATIENCE: Final = 3.0
_SENDING_PATIENCE: Final = 15.0  # seconds for which an NPC may talk before it teleports
_DUNGEON_REACH: Final = 1000.0  # a dungeon's points lie outside its landblock, but never this far off
_RECALL_RETRIES: Final = 10


class WaypointVerbs(
    PresenceVerbs, ObjectVerbs, MovementVerbs, TravelVerbs, UseVerbs, ChatVerbs, CombatVerbs, CastingVerbs
):
    """The verbs that waypoints need."""


async def carry_out(bot: WaypointVerbs, waypoint: Waypoint) -> None:
    """Any but a point or a checkpoint, which are walked several at a time."""
    match waypoint.type:
        case WaypointType.PAUSE:
            await _pause(bot, (waypoint.milliseconds or 0) / 1000)
        case WaypointType.CHAT if place := recall_place_of(waypoint):
            await bot.recall(place)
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
        case WaypointType.PORTAL:
            await _pass_through(bot, await _object_of(bot, waypoint))
        case _:
            await bot.use(await _object_of(bot, waypoint))


def place_of_waypoint(bot: WaypointVerbs, waypoint: Waypoint) -> Place:
    """Where a waypoint, or the object that it names, is. Routes hold no cells, so the sim finds that."""
    here, world = position_of(bot.position), world_of(waypoint)
    beside_us = Position.in_cell(here.cell, world)
    in_reach = here.indoors and here.distance_to(beside_us) < _DUNGEON_REACH
    return place_of(beside_us if in_reach else Position.outdoors(*world))


async def _pause(bot: WaypointVerbs, seconds: float) -> None:
    with suppress(TimedOutError):
        await bot.wait_for(Died, timeout=max(seconds, 0.0))
        raise DiedError("The character has died.")


async def _pass_through(bot: WaypointVerbs, thing: WorldObject) -> None:
    """Unlike a portal, an NPC or a statue answers the use first, and teleports when it is ready."""
    arrivals = bot.events(Teleported)
    await bot.use(thing)
    if thing.kind != "portal":
        with suppress(TimedOutError):
            async with bot._session.deadline(_SENDING_PATIENCE, "waiting to be teleported"):
                await anext(arrivals)


async def _object_of(bot: WaypointVerbs, waypoint: Waypoint) -> WorldObject:
    place = place_of_waypoint(bot, waypoint)

    def look() -> WorldObject | None:
        def off(thing: WorldObject) -> float:
            return place.distance_to(thing.position) if thing.position else float("inf")

        if waypoint.type is WaypointType.OLD_PORTAL:  # its id may be that of another server
            by_id = bot.nearest(kind="portal", guid=(waypoint.object_id or 0) & 0xFFFFFFFF)
            return by_id or bot.nearest(kind="portal", within=_OBJECT_WITHIN)
        named = bot.find(waypoint.name or "")
        closest = min([thing for thing in named if thing.usable] or named, key=off, default=None)
        return (
            closest
            if closest and (waypoint.object_class == NPC_CLASS or off(closest) <= _OBJECT_WITHIN)
            else None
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


async def _vendor_of(bot: WaypointVerbs, waypoint: Waypoint) -> int:
    """The waypoint's place is where its author stood, and its id may be that of another server."""
    name = waypoint.name or ""
    if not bot.find(name, kind="vendor") and (waypoint.ew or waypoint.ns):
        await bot.goto(place_of_waypoint(bot, waypoint), within=_OBJECT_WITHIN)
    await bot._session.surroundings_described(lambda: bot.find(name, kind="vendor"))
    if vendors := bot.find(name, kind="vendor"):
        same = (each for each in vendors if each.guid == (waypoint.object_id or 0) & 0xFFFFFFFF)
        return next(same, vendors[0]).guid
    if not bot.in_world:
        raise bot._session.absence()
    raise TargetGoneError(printable(f"There is no vendor {name} in view."))


async def _recall(bot: WaypointVerbs, spell: int) -> None:
    await bot.cast(spell & 0xFFFFFFFF, retries=_RECALL_RETRIES)
    with suppress(DisconnectedError):  # it comes back in peace, and must not recall again
        await bot.set_mode("peace")
