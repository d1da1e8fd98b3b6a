"""A VirindiTank route as a script loads, builds and saves it."""

import os
from collections.abc import Iterable, Iterator
from typing import Final, Literal, Self, cast, get_args

from common.bus.topics import RecallPlace, Spell
from common.position import Position
from common.routes import waypoints
from common.routes.nav import NavRoute, RouteType, read_route, write_route
from common.routes.waypoints import JumpDirection, Waypoint
from drudge.bots import arguments
from drudge.bots.world import Place, WorldObject, position_of, spot_of

RouteKind = Literal["once", "circular", "linear", "follow"]
Where = Place | WorldObject | str  # text is a `/loc` string or map coordinates

_LONGEST_PAUSE: Final = 1e6  # seconds


class Route:
    """A list of `waypoints`, and the `kind` of walk along them. Each `add_` method gives the route back."""

    def __init__(self, points: Iterable[Where | Waypoint] = (), kind: RouteKind = "once") -> None:
        if isinstance(points, str | os.PathLike | Place):
            raise arguments.wrong_type("points", "a list of places (Route.load reads a file)", points)
        self.kind = arguments.choice("kind", kind, get_args(RouteKind))
        self.waypoints: list[Waypoint] = []
        self.target_name: str | None = None  # whom a route of the kind "follow" follows
        self._target_id: int | None = None
        self._last_point: Position | None = None  # VirindiTank draws each waypoint somewhere
        for each in points:
            if isinstance(each, Waypoint):
                self._add(each)
            else:
                self.add_point(each)

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> Self:
        stored = read_route(arguments.path("file", file))
        route = cls(stored.waypoints, cast(RouteKind, stored.type.name.lower()))
        route.target_name, route._target_id = stored.target_name, stored.target_id
        return route

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write it as VirindiTank does, in place of any file of that name."""
        write_route(arguments.path("file", file), as_stored(self))

    def add_point(self, place: Where) -> Self:
        self._last_point = _position(place)
        return self._add(waypoints.point(self._last_point))

    def add_portal(self, portal: WorldObject | str, place: Where | None = None) -> Self:
        """Use a portal. One that is given by its name needs its `place` too."""
        return self._add(waypoints.portal(self._last_point, *_name_and_position(portal, place)))

    def add_npc(self, npc: WorldObject | str, place: Where | None = None) -> Self:
        return self._add(waypoints.npc(self._last_point, *_name_and_position(npc, place)))

    def add_vendor(self, vendor: WorldObject | str, place: Where | None = None) -> Self:
        name, position = _name_and_position(vendor, place)
        guid = vendor.guid if isinstance(vendor, WorldObject) else 0
        return self._add(waypoints.vendor(position, name, guid))

    def add_recall(self, how: Spell | int | RecallPlace = "lifestone") -> Self:
        """By a spell or its id, or without one to a place that `Bot.recall` takes."""
        if isinstance(how, str):
            how = arguments.choice("how", how, get_args(RecallPlace))
        else:
            how = arguments.whole("how", how.id if isinstance(how, Spell) else how, most=0x7FFFFFFF)
        return self._add(waypoints.recall(self._last_point, how))

    def add_jump(
        self, heading: float, power: float = 1.0, *, direction: JumpDirection = "forward", run: bool = True
    ) -> Self:
        """Face the heading and jump, from the point before."""
        heading, power = arguments.finite("heading", heading), arguments.number("power", power, most=1)
        direction = arguments.choice("direction", direction, get_args(JumpDirection))
        walk = not arguments.flag("run", run)
        return self._add(waypoints.jump(self._last_point, heading, power, walk, direction))

    def add_pause(self, seconds: float) -> Self:
        seconds = arguments.number("seconds", seconds, most=_LONGEST_PAUSE)
        return self._add(waypoints.pause(self._last_point, seconds))

    def add_chat(self, text: str) -> Self:
        return self._add(waypoints.chat(self._last_point, _one_line("text", text)))

    def __len__(self) -> int:
        return len(self.waypoints)

    def __bool__(self) -> bool:
        """Whether there is anything to walk. A route that follows someone has no waypoints."""
        return bool(self.waypoints) or self.kind == "follow"

    def __iter__(self) -> Iterator[Waypoint]:
        return iter(self.waypoints)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Route) and as_stored(other) == as_stored(self)

    def __repr__(self) -> str:
        return f"<Route {self.kind}, {len(self):,} waypoints>"

    def _add(self, waypoint: Waypoint) -> Self:
        self.waypoints.append(waypoint)
        return self


def as_stored(route: Route) -> NavRoute:
    """A copy, checked, since a script may have changed any part of it."""
    kind = RouteType[arguments.choice("a route's kind", route.kind, get_args(RouteKind)).upper()]
    for each in route.waypoints:
        if not isinstance(each, Waypoint):
            raise arguments.wrong_type("each of a route's waypoints", "a Waypoint", each)
    if kind is not RouteType.FOLLOW:
        return NavRoute(kind, list(route.waypoints))
    name = arguments.text("a follow route's target_name", route.target_name)
    return NavRoute(kind, list(route.waypoints), name, route._target_id or 0)


def _position(place: Where) -> Position:
    place = Place.parse(place) if isinstance(place, str) else place
    if not isinstance(place, Place | WorldObject):
        raise arguments.wrong_type("place", "a Place, text or an object", place)
    return spot_of(place).position if isinstance(place, Place) else position_of(place)


def _name_and_position(thing: WorldObject | str, place: Where | None) -> tuple[str, Position]:
    if isinstance(thing, WorldObject):
        return thing.name, _position(thing if place is None else place)
    name = _one_line("the object or its name", thing)
    if place is None:
        raise TypeError(f"{name!r} is only a name. Give its place too, or give the object itself")
    return name, _position(place)


def _one_line(name: str, value: object) -> str:
    text = arguments.text(name, value).strip()
    if len(text.splitlines()) != 1:
        raise ValueError(f"{name} must be one line of text, not {text[:40]!r}")
    return text
