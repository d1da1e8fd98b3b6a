"""A view's or a bot's copy of the sim's world, kept up to date from the sim's messages."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Final, TypeVar

from msgspec import Struct

from common.bus import topics
from common.bus.poses import Poses
from common.bus.reliable_channel import Joined, Left, Missed, Stalled
from common.cache import Cache
from common.errors import DrudgeError
from common.position import Position
from common.text import printable

BY_ACCOUNT: Final = "account:"  # before an account, where it must not be taken for a character's name

_FALLEN_KEPT: Final = 2000
_SHARED_KEPT: Final = 5000

S = TypeVar("S", bound=topics.State)


class WorldReplica:
    def __init__(self, send: Callable[[Struct], None]) -> None:
        """`send` reaches the sim, which is asked for its state whenever that is needed."""
        self._send = send
        self._subscribed: list[str] = []
        self.connected = False
        self.stalled = False  # the sim is there, but silent
        self._states: defaultdict[type[topics.State], dict[str, Any]] = defaultdict(dict)
        self.characters: dict[str, topics.CharacterInfo] = self._states[topics.CharacterInfo]
        self.objects: defaultdict[str, dict[int, topics.ObjectInfo]] = defaultdict(dict)
        # A creature may die and vanish before anyone has looked at it again.
        self.fallen: Cache[int, topics.ObjectInfo] = Cache(_FALLEN_KEPT)
        self._latest: Cache[int, topics.ObjectInfo] = Cache(_SHARED_KEPT)
        self.links: dict[str, topics.LinkFigures] = {}
        self.lateness: tuple[float, ...] = ()  # of the sim's ticks, over the last second that it reported
        self.snapshot = topics.Snapshot(0, b"")
        self.poses = Poses()
        self.described = False  # every character is known
        self.listed: set[str] = set()  # the accounts whose `objects` are complete

    def subscribe(self, account: str) -> None:
        """Keep this character's objects complete from now on. Listing every character's is costly."""
        if account not in self._subscribed:
            self._subscribed.append(account)
            self._send(topics.Describe((account,), others=False))

    def apply(self, message: Struct) -> None:
        match message:
            case topics.Snapshot():
                self.snapshot, self.poses = message, Poses(message.poses)
            case topics.ObjectSeen():
                self.objects[message.account][message.object.guid] = self._shared(message.object)
            case topics.ObjectGone():
                if (last := self.objects[message.account].pop(message.guid, None)) and last.dead:
                    self.fallen.put(last.guid, last)
            case topics.ObjectsListed():
                self.objects[message.account] = {thing.guid: self._shared(thing) for thing in message.objects}
                self.listed.add(message.account)
            case topics.State():
                self._states[type(message)][message.account] = message
            case topics.Described():
                self.described = len(self.characters) >= message.characters
            case topics.SimHealth():
                self.links = {link.account: link for link in message.links}
                self.lateness = message.lateness or self.lateness
            case Joined():
                self.connected, self.stalled = True, False
                if message.fresh:
                    self._forget()
                    self._send(topics.Describe(tuple(self._subscribed)))
            case Missed():
                self._send(topics.Describe(tuple(self._subscribed)))
            case Stalled():
                self.stalled = True
            case Left():
                self.connected = self.stalled = False

    def state(self, kind: type[S], account: str) -> S:
        state: S = self._states[kind].get(account) or kind(account)
        return state

    def find(self, name: str) -> topics.CharacterInfo | None:
        """The hosted character with this name or account, in any letter case; for "" the first."""
        if name.startswith(BY_ACCOUNT):
            return self.characters.get(name.removeprefix(BY_ACCOUNT))
        wanted = name.strip().casefold()
        everyone = self.characters.values()
        named = (
            c for c in everyone if not wanted or wanted in (c.name.casefold(), c.name.casefold().lstrip("+"))
        )
        return next(named, None) or next((c for c in everyone if c.account.casefold() == wanted), None)

    def choose(self, name: str) -> topics.CharacterInfo | None:
        """As `find`, but None only while it may yet turn up. Raises DrudgeError once it cannot."""
        if not (self.described and self.links.keys() <= self.characters.keys()):
            return None
        everyone, found = self.characters.values(), self.find(name)
        if found is None and everyone and all(each.name or each.state == "failed" for each in everyone):
            names = ", ".join(each.name or each.account for each in everyone)
            raise DrudgeError(printable(f"There is no character '{name}' here. Choose from: {names}."))
        return found

    def position_of(self, guid: int) -> Position | None:
        pose = self.poses.get(guid)
        return pose.position if pose else None

    def _shared(self, info: topics.ObjectInfo) -> topics.ObjectInfo:
        """One copy for all the characters who see an object, of whom a crowd has hundreds."""
        if (latest := self._latest.get(info.guid)) and latest == info:
            return latest
        self._latest.put(info.guid, info)
        return info

    def _forget(self) -> None:
        self.described, self.links = False, {}
        for states in self._states.values():
            states.clear()
        self.objects.clear()
        self.listed.clear()
