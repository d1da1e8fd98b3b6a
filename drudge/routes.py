"""VirindiTank's route files (.nav): plain text, one value a line."""

from collections.abc import Generator
from enum import IntEnum
from pathlib import Path
from typing import Any, Final

from msgspec import Struct

from common.errors import DrudgeError
from common.text import read_user_text
from drudge.line_reader import LineReader

MAX_BYTES: Final = 16 << 20
MAX_WAYPOINTS: Final = 100_000
_HEADER: Final = "uTank2 NAV 1.2"
_AXES: Final = ("east-west", "north-south", "height")
_JUMP_DIRECTIONS: Final = {4: "left", 5: "right"}


class RouteType(IntEnum):
    CIRCULAR = 1
    LINEAR = 2  # there and back, for ever
    FOLLOW = 3
    ONCE = 4


class WaypointType(IntEnum):
    POINT = 0
    OLD_PORTAL = 1
    RECALL = 2
    PAUSE = 3
    CHAT = 4
    VENDOR = 5
    PORTAL = 6
    NPC = 7
    CHECKPOINT = 8
    JUMP = 9


class Waypoint(Struct, frozen=True, omit_defaults=True):
    """Places are in map units. Each type fills in its own further fields."""

    type: WaypointType
    ew: float
    ns: float
    height: float
    object_id: int | None = None
    spell: int | None = None
    milliseconds: float | None = None
    text: str | None = None
    name: str | None = None
    object_class: int | None = None
    object_ew: float | None = None
    object_ns: float | None = None
    object_height: float | None = None
    heading: float | None = None
    walk: bool | None = None
    direction: str | None = None  # of a jump: forward, left or right


class Route(Struct, frozen=True, omit_defaults=True):
    type: RouteType
    waypoints: list[Waypoint]
    target_name: str | None = None
    target_id: int | None = None


def read_route(path: Path) -> Route:
    return _finish(read_in_steps(path))


def parse_route(text: str, source: str = "the route") -> Route:
    return _finish(_parse_in_steps(text, source))


def read_in_steps(path: Path) -> Generator[None, None, Route]:
    """Yields after each waypoint, since the longest routes take seconds to read."""
    return _parse_in_steps(read_user_text(path, "route", MAX_BYTES), str(path))


def _finish(steps: Generator[None, None, Route]) -> Route:
    try:
        while True:
            next(steps)
    except StopIteration as done:
        route: Route = done.value
        return route


def _parse_in_steps(text: str, source: str) -> Generator[None, None, Route]:
    if not text.strip():
        raise DrudgeError(f"{source} is empty. Save the route again.")
    lines = LineReader(text, source, "route")
    if lines.word("the header").lower().replace(",", ".").split() != _HEADER.lower().split():
        raise lines.fault(f"a VirindiTank route begins with '{_HEADER}'")
    if (number := lines.whole("the route type")) not in list(RouteType):
        raise lines.fault(f"there is no route type {number}; they are 1 to 4")
    if (kind := RouteType(number)) is RouteType.FOLLOW:
        route = Route(kind, [], lines.text("the name to follow"), lines.whole("the id to follow"))
    elif 0 <= (count := lines.whole("the number of waypoints")) <= MAX_WAYPOINTS:
        route = Route(kind, [])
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
            direction = _JUMP_DIRECTIONS.get(code, "forward")  # it hides in the charge's fifth decimal
            return {"heading": heading, "walk": walk, "milliseconds": charge / 10_000, "direction": direction}
