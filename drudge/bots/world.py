"""What a bot sees: places and objects."""

from dataclasses import dataclass
from typing import Final, NamedTuple

from common.bus.replica import WorldReplica
from common.bus.topics import ItemInfo, ObjectInfo, ObjectKind
from common.coordinates import ParsedPlace, loc_text, map_text, map_units, parse_place
from common.geometry import facing, length
from common.messages.objects import Weenie, weenie_from
from common.position import Position, is_indoors
from drudge.bots import arguments
from drudge.bots.categories import Category, category_of
from drudge.bots.errors import TargetGoneError

_NO_ITEM: Final = ItemInfo()


class Place(NamedTuple):
    """A cell id, metres east, north and up within its landblock, and degrees clockwise from north."""

    cell: int
    x: float
    y: float
    z: float
    heading: float = 0.0

    @staticmethod
    def parse(text: str) -> "Place":
        """From a `/loc` string or map coordinates. The latter give no height, so `z` is then 0."""
        position, on_ground = parse_place(arguments.text("text", text))
        return _OnGround(*place_of(position)) if on_ground else place_of(position)

    @property
    def indoors(self) -> bool:
        return is_indoors(self.cell)

    @property
    def map(self) -> str | None:
        """Map coordinates such as '42.1N, 33.6E'; None indoors."""
        return map_text(position_of(self))

    @property
    def ns(self) -> float:
        """Exact map units north, or south if negative. Indoors too, as a route has them."""
        return map_units(position_of(self))[1]

    @property
    def ew(self) -> float:
        """Exact map units east, or west if negative."""
        return map_units(position_of(self))[0]

    def distance_to(self, other: "Place | WorldObject | str") -> float:
        """Metres in a straight line. If either has no height, it is measured on the level."""
        other = Place.parse(other) if isinstance(other, str) else other
        east, north, up = position_of(self).offset_to(position_of(other))
        return length((east, north, 0.0 if _has_no_height(self) or _has_no_height(other) else up))

    def bearing_to(self, other: "Place | WorldObject | str") -> float:
        other = Place.parse(other) if isinstance(other, str) else other
        return position_of(self).bearing_to(position_of(other))

    def offset(self, east: float = 0.0, north: float = 0.0) -> "Place":
        """The place so many metres away. Outdoors, `goto` takes its height from the ground there."""
        east, north = arguments.finite("east", east), arguments.finite("north", north)
        x, y, z = position_of(self).world
        if self.indoors:
            return self._replace(x=self.x + east, y=self.y + north)
        moved = place_of(Position.outdoors(x + east, y + north, z, facing(self.heading)))
        return _OnGround(*moved) if _has_no_height(self) else moved

    def __str__(self) -> str:
        if _has_no_height(self):
            return f"{abs(self.ns):.5f}{'NS'[self.ns < 0]}, {abs(self.ew):.5f}{'EW'[self.ew < 0]}"
        return loc_text(position_of(self))


class _OnGround(Place):
    """A place from map coordinates, whose height is that of whatever ground is there."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Place.parse({str(self)!r})" if _has_no_height(self) else repr(Place(*self))


def _has_no_height(where: object) -> bool:
    return isinstance(where, _OnGround) and where.z == 0  # `_replace` may have given it one


def spot_of(place: Place) -> ParsedPlace:
    """A script's place, checked."""
    arguments.whole("a place's cell", place.cell, most=0xFFFFFFFF)
    if not position_of(place).finite:
        raise ValueError(f"{place!r} is nowhere in the world")
    return ParsedPlace(position_of(place), _has_no_height(place))


def place_of(position: Position) -> Place:
    return Place(position.cell, position.x, position.y, position.z, position.heading)


def position_of(where: "Place | WorldObject") -> Position:
    if not isinstance(where, Place | WorldObject):
        raise arguments.wrong_type("other", "a Place, text or a WorldObject", where)
    if (place := where if isinstance(where, Place) else where.position) is None:
        raise TargetGoneError(f"{where!r} is nowhere.")
    return Position(place.cell, float(place.x), float(place.y), float(place.z), facing(place.heading))


class WorldObject:
    """A live view of one object. Once the object is gone it keeps what was last read of it."""

    def __init__(self, replica: WorldReplica, account: str, info: ObjectInfo) -> None:
        self._replica, self._account, self._last_info = replica, account, info
        self._last_position = replica.position_of(info.guid)

    @property
    def _info(self) -> ObjectInfo:
        known = self._replica.objects[self._account].get(self.guid) or self._replica.fallen.get(self.guid)
        self._last_info = known or self._last_info
        return self._last_info

    @property
    def _item(self) -> ItemInfo:
        return self._info.item or _NO_ITEM

    @property
    def _weenie(self) -> Weenie:
        """Go by `container` and `_item.location` for where it is, which this does not follow."""
        data = self._item.weenie
        return weenie_from(data) if data else Weenie(self.name, self._info.weenie_class)

    @property
    def guid(self) -> int:
        return self._last_info.guid

    @property
    def name(self) -> str:
        return self._info.name

    @property
    def kind(self) -> ObjectKind:
        """'player', 'npc', 'monster', 'door', 'portal' or 'item'."""
        return self._info.kind

    @property
    def category(self) -> Category:
        """What sort of item it is, such as 'ammunition' or 'food'. Words may be added."""
        return category_of(self._weenie)

    @property
    def exists(self) -> bool:
        return self.guid in self._replica.objects[self._account]

    @property
    def usable(self) -> bool:
        return self._info.usable

    @property
    def is_open(self) -> bool:
        return self.kind == "door" and self._info.ethereal

    @property
    def health(self) -> float | None:
        """A creature's, from 0 to 1, as the server last told it. None if it has not: see `Bot.select`."""
        me = self._replica.characters.get(self._account)
        if me and me.guid == self.guid and me.health.maximum:
            return min(me.health.current / me.health.maximum, 1.0)
        return self._info.health

    @property
    def dead(self) -> bool:
        """Whether it is a creature that was seen to die. Its corpse is another object."""
        return self._info.dead

    @property
    def opponent(self) -> int | None:
        """The guid of the creature at which it last charged, swung or aimed, unless it has given up since."""
        return self._info.opponent or None

    @property
    def holder(self) -> int | None:
        """The guid of whoever or whatever holds or contains it."""
        return self._info.parent or self._info.container or None

    @property
    def container(self) -> int | None:
        """The guid of the pack, chest or corpse that it is in. For the main pack, the character's."""
        return self._info.container or None if self.exists and not self.wielded else None

    @property
    def wielded(self) -> bool:
        """Whether the character wields or wears it."""
        return self.exists and bool(self._item.location)

    @property
    def count(self) -> int:
        """How many are in the stack; 1 for what does not stack."""
        return self._item.count

    @property
    def value(self) -> int:
        """In pyreals, for the whole stack."""
        return self._item.value

    @property
    def burden(self) -> int:
        """For the whole stack."""
        return self._item.burden

    @property
    def position(self) -> Place | None:
        """Where it is. Something in a pack is where the pack is."""
        info = self._info
        if self.exists:
            outer = self._replica.objects[self._account].get(info.container)
            whereabouts = (info.guid, info.container, outer.container if outer else 0)
            found = next(filter(None, map(self._replica.position_of, whereabouts)), None)
            self._last_position = found or self._last_position
        return place_of(self._last_position) if self._last_position else None

    @property
    def distance(self) -> float:
        """Metres from the character, centre to centre; infinite if either is nowhere."""
        me = self._replica.characters.get(self._account)
        here, there = self._replica.position_of(me.guid if me else 0), self.position
        return here.distance_to(position_of(there)) if here and there else float("inf")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WorldObject) and other.guid == self.guid

    def __hash__(self) -> int:
        return self.guid

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r} 0x{self.guid:08X}>"


@dataclass(frozen=True)
class Ware:
    """Something that a vendor sells. The `price` is that of one, and a `stock` of None is unlimited."""

    guid: int
    name: str
    price: int
    stock: int | None
