"""The sim's world as a view or a bot knows it, folded from the sim's messages."""

from collections import defaultdict
from collections.abc import Callable
from typing import Final

from msgspec import Struct

from common.bus import topics
from common.bus.exchange import Joined, Left, Missed, Stalled
from common.bus.poses import Poses
from common.position import Position

BY_ACCOUNT: Final = "account:"  # before an account, where it must not be taken for a character's name


class Mirror:
    def __init__(self, send: Callable[[Struct], None]) -> None:
        """`send` reaches the sim, which is asked for its state whenever that is needed."""
        self._send = send
        self._subscribed: list[str] = []
        self.connected = False
        self.stalled = False  # the sim is there, but silent
        self.characters: dict[str, topics.CharacterInfo] = {}
        self.objects: defaultdict[str, dict[int, topics.ObjectInfo]] = defaultdict(dict)
        self.paths: dict[str, list[Position]] = {}
        self.links: dict[str, topics.LinkFigures] = {}
        self.snapshot = topics.Snapshot(0, b"")
        self.poses = Poses()
        self.described = False  # every character is known
        self.listed: set[str] = set()  # the accounts whose `objects` are complete

    def subscribe(self, account: str) -> None:
        """Keep this character's objects complete from now on. Listing every character's is costly."""
        if account not in self._subscribed:
            self._subscribed.append(account)
            self._send(topics.Describe((account,)))

    def apply(self, message: Struct) -> None:
        match message:
            case topics.Snapshot():
                self.snapshot, self.poses = message, Poses(message.poses)
            case topics.ObjectSeen():
                self.objects[message.account][message.object.guid] = message.object
            case topics.ObjectGone():
                self.objects[message.account].pop(message.guid, None)
            case topics.ObjectsListed():
                self.objects[message.account] = {thing.guid: thing for thing in message.objects}
                self.listed.add(message.account)
            case topics.CharacterInfo():
                self.characters[message.account] = message
            case topics.Described():
                self.described = len(self.characters) >= message.characters
            case topics.PathChanged():
                self.paths[message.account] = message.corners
            case topics.SimHealth():
                self.links = {link.account: link for link in message.links}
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

    def position_of(self, guid: int) -> Position | None:
        pose = self.poses.get(guid)
        return pose.position if pose else None

    def _forget(self) -> None:
        self.described = False
        self.characters.clear()
        self.objects.clear()
        self.listed.clear()
        self.paths.clear()
