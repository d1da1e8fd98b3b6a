"""From what a script names to the object or place that it means."""

from collections.abc import Callable, Iterable
from typing import Final, NamedTuple, Protocol, runtime_checkable

from common.bus import topics
from common.coordinates import ParsedPlace
from common.errors import DrudgeError
from common.messages.flags import DescriptionFlag
from common.text import printable
from drudge.bots import arguments
from drudge.bots.errors import DisconnectedError, TargetGoneError
from drudge.bots.session import CharacterSession
from drudge.bots.timeouts import pause_before_failing
from drudge.bots.world import Place, WorldObject, spot_of


@runtime_checkable
class HasGuid(Protocol):
    """An object, or what stands for one, such as a bot for its character."""

    @property
    def guid(self) -> int: ...


@runtime_checkable
class Named(HasGuid, Protocol):
    """A player as an object, a Fellow or a bot."""

    @property
    def name(self) -> str: ...


# An object, its name or its guid. None is what `nearest` failed to find.
Target = HasGuid | str | int | None

PLAYER_GUIDS: Final = range(0x50000000, 0x70000000)


class Purpose(NamedTuple):
    """Which of the objects that a name fits an action can work on."""

    suits: Callable[[WorldObject], bool]
    carried: bool = False  # it works on carried things too
    strictly: bool = False  # one that suits it and has the name in part beats one that has only the name
    creatures_first: bool = False  # of those that are otherwise equal, however far


def _alive(thing: WorldObject) -> bool:
    return thing.kind in ("player", "npc", "monster")


USING = Purpose(lambda thing: thing.usable, carried=True, strictly=True)
FOLLOWING = Purpose(_alive, strictly=True)
OPENING = Purpose(lambda thing: thing._info.role in ("container", "corpse"), strictly=True)
SHOPPING = Purpose(lambda thing: thing._info.role == "vendor", strictly=True)
APPROACHING = Purpose(lambda thing: _alive(thing) or thing.usable)


def surrounding(
    session: CharacterSession, kind: arguments.Kind | None = None, part_of_name: str = ""
) -> list[WorldObject]:
    """What stands in the world and is not hidden, in no order."""
    return [
        WorldObject(session.replica, session.account, info)
        for info in session.replica.objects[session.account].values()
        if kind in (None, info.kind, info.role) and part_of_name in info.name.casefold()
        if not (
            info.guid == session.info.guid or info.hidden or info.ui_hidden or info.parent or info.container
        )
    ]


def carried(session: CharacterSession) -> list[WorldObject]:
    """In the order of the packs and their slots, and then what is wielded."""
    possessions = session.replica.state(topics.Possessions, session.account)
    return objects_of(session, [*contents(possessions.packs), *possessions.wielded])


def on_view(session: CharacterSession) -> list[WorldObject]:
    """What is in the open chest or corpse, in the packs there too."""
    return objects_of(session, contents(session.replica.state(topics.ContainerView, session.account).packs))


def contents(packs: Iterable[topics.PackInfo]) -> list[int]:
    return [guid for pack in packs for guid in (*pack.items, *pack.packs)]


def objects_of(session: CharacterSession, guids: Iterable[int]) -> list[WorldObject]:
    known = session.replica.objects[session.account]
    return [WorldObject(session.replica, session.account, known[guid]) for guid in guids if guid in known]


def matching(things: Iterable[WorldObject], name: str) -> list[WorldObject]:
    """Those with just this name, or if there are none, those whose names contain it."""
    wanted = name.strip().casefold()
    partly = [thing for thing in things if wanted in thing.name.casefold()]
    return [thing for thing in partly if has_name(thing, name)] or partly


def is_portable(thing: WorldObject) -> bool:
    return thing.kind == "item" and not thing._weenie.description_flags & DescriptionFlag.STUCK


def has_name(thing: WorldObject, name: str) -> bool:
    """An admin's name begins with a +, which may be left out."""
    return name.strip().casefold() in (thing.name.casefold(), thing.name.casefold().lstrip("+"))


async def guid_of(session: CharacterSession, target: Target, purpose: Purpose) -> int:
    if isinstance(target, HasGuid):
        return target.guid
    if isinstance(target, str):
        if arguments.text("target", target).strip():
            await session.surroundings_described(
                lambda: (best := _named(session, target, purpose)) and purpose.suits(best)
            )
            if found := _named(session, target, purpose):
                return found.guid
    elif isinstance(target, Place | float | bytes):
        raise arguments.wrong_type("target", "an object, its name or its guid", target)
    elif target is not None and (guid := arguments.guid("target", target)):
        return guid
    await pause_before_failing()
    if session.info.state != "in_world":
        raise DisconnectedError(printable(f"{session.info.name} is not in the world, and so sees nothing."))
    raise _not_in_view(target)


async def goal_of(session: CharacterSession, place: Place | Target) -> ParsedPlace | int:
    """A spot, or an object's guid."""
    meant = _place_or_target(session, place)
    return spot_of(meant) if isinstance(meant, Place) else await guid_of(session, meant, APPROACHING)


def located(session: CharacterSession, place: Place | Target) -> Place | WorldObject:
    """What `goal_of` means, without waiting for the server to describe it."""
    meant = _place_or_target(session, place)
    if isinstance(meant, Place | WorldObject):
        return meant
    if isinstance(meant, str):
        found = _named(session, meant, APPROACHING) if arguments.text("place", meant).strip() else None
    else:
        guid = meant.guid if isinstance(meant, HasGuid) else meant
        guids = [] if guid is None else [arguments.guid("place", guid)]
        found = next(iter(objects_of(session, guids)), None)
    if found is None:
        raise _not_in_view(meant)
    return found


def _place_or_target(session: CharacterSession, place: Place | Target) -> Place | Target:
    if isinstance(place, str) and any(char.isdigit() for char in place):
        named = _named(session, place, APPROACHING)
        try:
            if not (named and has_name(named, place)):
                return Place.parse(place)
        except DrudgeError:
            if not named:
                raise
    elif isinstance(place, tuple | list) and not isinstance(place, Place):
        raise arguments.wrong_type("place", "a Place, text, an object or a guid", place)
    return place


def _not_in_view(target: Target) -> TargetGoneError:
    name = printable(repr(target)[:80]) if target else "such target"
    return TargetGoneError(f"There is no {name} in view.")


def _named(session: CharacterSession, name: str, purpose: Purpose) -> WorldObject | None:
    def rank(thing: WorldObject) -> tuple[bool, bool, bool, bool, bool, float]:
        partly, unsuited = not has_name(thing, name), not purpose.suits(thing)
        first, second = (unsuited, partly) if purpose.strictly else (partly, unsuited)
        loose = purpose.carried and thing.holder is None and is_portable(thing)  # eat the apple in the pack
        lifeless = purpose.creatures_first and not _alive(thing)
        return first, second, lifeless, loose, thing.holder is not None, thing.distance

    candidates = surrounding(session, None, name.strip().casefold())
    if purpose.carried:
        candidates += [thing for thing in carried(session) if has_name(thing, name)]
    return min(candidates, key=rank, default=None)
