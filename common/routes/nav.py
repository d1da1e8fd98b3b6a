"""VirindiTank's route files (.nav): plain text, one value a line."""

import math
from collections.abc import Generator
from enum import IntEnum
from pathlib import Path
from typing import Any, Final

from msgspec import Struct

from common.errors import DrudgeError
from common.files import remedy_for, write_atomically
from common.line_reader import GREATEST, LineReader
from common.routes.waypoints import Waypoint, WaypointType
from common.text import printable, read_user_text

MAX_BYTES: Final = 16 << 20
MAX_WAYPOINTS: Final = 100_000
_HEADER: Final = "uTank2 NAV 1.2"
_AXES: Final = ("east-west", "north-south", "height")
_JUMP_DIRECTIONS: Final = {3: "forward", 4: "left", 5: "right"}  # in the fifth decimal of the charge
_JUMP_CODES: Final = {direction: code for code, direction in _JUMP_DIRECTIONS.items()}


class RouteType(IntEnum):
    CIRCULAR = 1
    LINEAR = 2  # there and back, for ever
    FOLLOW = 3
    ONCE = 4


class NavRoute(Struct, frozen=True, omit_defaults=True):
    type: RouteType
    waypoints: list[Waypoint]
    target_name: str | None = None
    target_id: int | None = None


def read_route(path: Path) -> NavRoute:
    return _finish(read_in_steps(path))


def parse_route(text: str, source: str = "the route") -> NavRoute:
    return _finish(_parse_in_steps(text, source))


def read_in_steps(path: Path) -> Generator[None, None, NavRoute]:
    """Yields after each waypoint, since the longest routes take seconds to read."""
    return _parse_in_steps(read_user_text(path, "route", MAX_BYTES), str(path))


def _finish(steps: Generator[None, None, NavRoute]) -> NavRoute:
    try:
        while True:
            next(steps)
    except StopIteration as done:
        route: NavRoute = done.value
        return route


def _parse_in_steps(text: str, source: str) -> Generator[None, None, NavRoute]:
    if not text.strip():
        raise DrudgeError(f"{source} is empty. Save the route again.")
    lines = LineReader(text, source, "route")
    if lines.word("the header").lower().replace(",", ".").split() != _HEADER.lower().split():
        raise lines.fault(f"a VirindiTank route begins with '{_HEADER}'")
    if (number := lines.whole("the route type")) not in list(RouteType):
        raise lines.fault(f"there is no route type {number}; they are 1 to 4")
    if (kind := RouteType(number)) is RouteType.FOLLOW:
        route = NavRoute(kind, [], lines.text("the name to follow"), lines.whole("the id to follow"))
    elif 0 <= (count := lines.whole("the number of waypoints")) <= MAX_WAYPOINTS:
        route = NavRoute(kind, [])
        for _ in range(count):
            route.waypoints.append(_waypoint(lines))
            yield
    else:
        raise lines.fault(f"a route has 0 to {MAX_WAYPOINTS:,} waypoints, not {count}")
    if not lines.at_end:
        lines.word("the end")
        raise lines.fault("the route is complete, but the file goes on; the waypoint count may be too low")
    return route


def _waypoint(lines: LineReader) -> Waypoint:
    if not 0 <= (number := lines.whole("a waypoint's type")) <= max(WaypointType):
        raise lines.fault(f"there is no waypoint type {number}; they are 0 to {max(WaypointType)}")
    ew, ns, height = (lines.number(f"a waypoint's {axis}") for axis in _AXES)
    lines.number("a waypoint's fifth line")
    kind = WaypointType(number)
    return Waypoint(kind, ew, ns, height, **_further_fields(kind, lines))


def _further_fields(kind: WaypointType, lines: LineReader) -> dict[str, Any]:
    match kind:
        case WaypointType.POINT | WaypointType.CHECKPOINT:
            return {}
        case WaypointType.OLD_PORTAL:
            return {"object_id": lines.whole("the portal's id")}
        case WaypointType.RECALL:
            return {"spell": lines.whole("the spell's id")}
        case WaypointType.PAUSE:
            return {"milliseconds": lines.number("the length of the pause")}
        case WaypointType.CHAT:
            return {"text": lines.text("the chat line")}
        case WaypointType.VENDOR:
            return {"object_id": lines.whole("the vendor's id"), "name": lines.text("the vendor's name")}
        case WaypointType.PORTAL | WaypointType.NPC:
            named = {
                "name": lines.text("the object's name"),
                "object_class": lines.whole("the object's class"),
            }
            lines.flag("the line after the object's class")
            ew, ns, height = (lines.number(f"the object's {axis}") for axis in _AXES)
            return named | {"object_ew": ew, "object_ns": ns, "object_height": height}
        case WaypointType.JUMP:
            heading, walk = lines.number("the jump's heading"), lines.flag("whether the jump is at a walk")
            charge, code = divmod(round(max(lines.number("the jump's charge"), 0) * 100_000), 10)
            direction = _JUMP_DIRECTIONS.get(code, "forward")
            return {"heading": heading, "walk": walk, "milliseconds": charge / 10_000, "direction": direction}


def write_route(path: Path, route: NavRoute) -> None:
    """Replaces the file whole, or leaves it as it was."""
    write_nav(path, nav_text(route, [waypoint_text(each, n) for n, each in enumerate(route.waypoints, 1)]))


def write_nav(path: Path, text: str) -> None:
    if len(text.encode()) + text.count("\n") > MAX_BYTES:
        raise DrudgeError(f"The route is over {MAX_BYTES:,} bytes, the limit for one. Split it.")
    try:
        write_atomically(path.resolve(), text, newline="\r\n")  # through a link, not over it
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError) -> DrudgeError:
    misnamed = isinstance(error, FileNotFoundError | NotADirectoryError | IsADirectoryError)
    remedy = "Check the path" if misnamed else f"{remedy_for(error)}, or choose another folder"
    return DrudgeError(f"Cannot write the route {path}: {error.strerror}. {remedy}.")


def nav_text(route: NavRoute, waypoints: list[str]) -> str:
    """The whole file, given the `waypoint_text` of each waypoint."""
    if len(waypoints) > MAX_WAYPOINTS:
        raise DrudgeError(f"A route has up to {MAX_WAYPOINTS:,} waypoints, not {len(waypoints):,}. Split it.")
    if route.type is not RouteType.FOLLOW:
        return "".join([_lines([_HEADER, route.type, len(waypoints)], "The route"), *waypoints])
    if waypoints:
        raise DrudgeError("A route that follows someone has no waypoints. Take them out, or start another.")
    return _lines([_HEADER, route.type, route.target_name, route.target_id or 0], "The route")


def waypoint_text(waypoint: Waypoint, number: int) -> str:
    head = [waypoint.type, waypoint.ew, waypoint.ns, waypoint.height, 0]
    return _lines([*head, *_further_values(waypoint)], f"Waypoint {number}")


def _further_values(waypoint: Waypoint) -> list[str | float | None]:
    match waypoint.type:
        case WaypointType.OLD_PORTAL:
            return [waypoint.object_id]
        case WaypointType.RECALL:
            return [waypoint.spell]
        case WaypointType.PAUSE:
            return [waypoint.milliseconds]
        case WaypointType.CHAT:
            return [waypoint.text]
        case WaypointType.VENDOR:
            return [waypoint.object_id, waypoint.name]
        case WaypointType.PORTAL | WaypointType.NPC:
            place = waypoint.object_ew, waypoint.object_ns, waypoint.object_height
            return [waypoint.name, waypoint.object_class, True, *place]
        case WaypointType.JUMP:
            code = _JUMP_CODES[waypoint.direction or "forward"]
            charge = round(round(waypoint.milliseconds or 0, 4) + code / 100_000, 5)
            return [waypoint.heading, bool(waypoint.walk), charge]
    return []


def _lines(values: list[str | float | None], whose: str) -> str:
    return "".join(f"{_line(value, whose)}\n" for value in values)


def _line(value: str | float | None, whose: str) -> str:
    if value is None:
        raise DrudgeError(f"{whose} lacks a value that its type needs. Make it again.")
    if isinstance(value, str) and ("\n" in value or "\r" in value):
        raise DrudgeError(f"{whose} has a line break in '{printable(value[:40])}'. Take it out.")
    if isinstance(value, str | bool):
        return str(value)
    if not (math.isfinite(value) and abs(value) <= GREATEST):
        raise DrudgeError(f"{whose} has the number {value}, which a route cannot hold. Make it again.")
    short = f"{value:.15G}"  # as .NET prints a double
    return short if float(short) == value else f"{value:.17G}"
