"""The waypoints of a route, and how each kind is made from places in the world."""

from enum import IntEnum
from typing import Final, Literal

from msgspec import Struct

from common.bus.topics import RecallPlace
from common.coordinates import MAP_UNIT, map_units, world_from_map
from common.geometry import Vec3
from common.position import Position

JumpDirection = Literal["forward", "left", "right"]

# Decal's numbers for the classes of object.
CONTAINER_CLASS: Final = 10
PORTAL_CLASS: Final = 14
NPC_CLASS: Final = 37

# A route holds a recall without a spell as the chat line that does it in the retail client.
_RECALL_LINES: Final[dict[RecallPlace, tuple[str, ...]]] = {
    "lifestone": ("/lifestone", "/ls", "/lif"),
    "marketplace": ("/marketplace", "/mp", "/mar"),
    "house": ("/house recall", "/hr", "/hor"),
    "mansion": ("/house mansion_recall", "/house alleg_recall", "/hom", "/hoa"),
    "hometown": ("/allegiance hometown", "/ah", "/alh"),
}
_RECALLS: Final = {line: place for place, lines in _RECALL_LINES.items() for line in lines}
_NOWHERE: Final = (0.0, 0.0, 0.0)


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
    """One step of a route. Places are in map units, and each type fills in its own further fields."""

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
    direction: JumpDirection | None = None

    @property
    def kind(self) -> str:
        """Its type as a word, such as 'point' or 'portal'."""
        return self.type.name.lower()


def world_of(waypoint: Waypoint) -> Vec3:
    """Where it is, or the object that it names, in metres from the corner of the map."""
    ew, ns, height = waypoint.object_ew, waypoint.object_ns, waypoint.object_height
    if ew is None or ns is None or height is None:
        ew, ns, height = waypoint.ew, waypoint.ns, waypoint.height
    return (*world_from_map(ew, ns), height * MAP_UNIT)


def recall_place_of(waypoint: Waypoint) -> RecallPlace | None:
    """Where a chat line such as /ls recalls to."""
    return _RECALLS.get(" ".join((waypoint.text or "").lower().split()))


def point(at: Position) -> Waypoint:
    return Waypoint(WaypointType.POINT, *_units(at))


def pause(at: Position | None, seconds: float) -> Waypoint:
    return Waypoint(WaypointType.PAUSE, *_units(at), milliseconds=round(seconds * 1000))


def chat(at: Position | None, text: str) -> Waypoint:
    return Waypoint(WaypointType.CHAT, *_units(at), text=text)


def recall(at: Position | None, how: int | RecallPlace) -> Waypoint:
    """By the spell with this id, or by the command for this place."""
    if isinstance(how, int):
        return Waypoint(WaypointType.RECALL, *_units(at), spell=how)
    return chat(at, _RECALL_LINES[how][0])


def vendor(at: Position | None, name: str, guid: int) -> Waypoint:
    signed = guid - (guid >> 31 << 32)
    return Waypoint(WaypointType.VENDOR, *_units(at), object_id=signed, name=name)


def portal(at: Position | None, name: str, where: Position, object_class: int = PORTAL_CLASS) -> Waypoint:
    """Anything that teleports whoever uses it."""
    return _using(WaypointType.PORTAL, at, name, where, object_class)


def npc(at: Position | None, name: str, where: Position) -> Waypoint:
    return _using(WaypointType.NPC, at, name, where, NPC_CLASS)


def jump(at: Position | None, heading: float, power: float, walk: bool, direction: JumpDirection) -> Waypoint:
    """A jump takes a second to charge fully."""
    return Waypoint(
        WaypointType.JUMP,
        *_units(at),
        heading=round(heading, 2) % 360,
        walk=walk,
        milliseconds=round(power * 1000),
        direction=direction,
    )


def _using(kind: WaypointType, at: Position | None, name: str, where: Position, number: int) -> Waypoint:
    ew, ns, height = _units(where)
    return Waypoint(
        kind,
        *_units(at or where),
        name=name,
        object_class=number,
        object_ew=ew,
        object_ns=ns,
        object_height=height,
    )


def _units(at: Position | None) -> Vec3:
    """To the 15 digits that VirindiTank writes."""
    ew, ns, height = (float(f"{each:.15g}") for each in (map_units(at) if at else _NOWHERE))
    return ew, ns, height
