"""The view's copy of the sim's state, for the one character that it shows."""

import secrets
from collections import deque
from collections.abc import Callable
from typing import Any, Final, TypeVar

from msgspec import Struct

from common.bus import topics
from common.bus.reliable_channel import Joined
from common.bus.replica import WorldReplica
from common.position import Position
from common.text import printable

_STATES: Final = {
    "connecting": "Connecting to the server…",
    "portal_space": "In portal space…",
    "offline": "Not connected to the server. Trying again…",
    "failed": "The connection has ended.",
}

S = TypeVar("S", bound=topics.State)


class ClientState:
    def __init__(self, wanted: str, send: Callable[[Struct], None]) -> None:
        """`wanted` is a character's name or account, or "" for the first."""
        self._wanted, self.send = wanted, send
        self.replica = WorldReplica(send)
        self.account = ""  # kept once found, since a new sim does not know the names at first
        self.objects_version = 0  # goes up whenever an object changes
        self.ever_connected = False
        self.sent_commands: deque[int] = deque(maxlen=32)  # the latest ids, to tell our Results from bots'

    @property
    def character(self) -> topics.CharacterInfo | None:
        return self.replica.characters.get(self.account)

    @property
    def objects(self) -> dict[int, topics.ObjectInfo]:
        return self.replica.objects[self.account]

    @property
    def position(self) -> Position | None:
        """The character's, as the sim last gave it."""
        return (
            self.replica.position_of(self.character.guid)
            if self.character and self.replica.connected
            else None
        )

    @property
    def in_world(self) -> bool:
        return self.replica.connected and self.character is not None and self.character.state == "in_world"

    @property
    def status_message(self) -> str:
        """Why the character cannot be played just now; empty if it can."""
        if not self.replica.connected:
            return (
                "The sim is gone. Waiting for it to come back…"
                if self.ever_connected
                else "Waiting for the sim…"
            )
        if self.replica.stalled:
            return "The sim has stalled. Waiting for it…"
        if self.character is None or self.account not in self.replica.listed:
            return "Waiting for a character…"
        if self.character.state == "in_world":
            return ""
        return f"{_STATES[self.character.state]} {printable(self.character.detail[:300])}".strip()

    def state(self, kind: type[S]) -> S:
        """A piece of the character's own state."""
        return self.replica.state(kind, self.account)

    def apply(self, message: Struct) -> None:
        """Raises DrudgeError once it is clear that the wanted character is not among the sim's."""
        self.replica.apply(message)
        match message:
            case topics.ObjectSeen() | topics.ObjectGone() | topics.ObjectsListed():
                self.objects_version += message.account == self.account
            case topics.CharacterInfo() | topics.Described():
                self._choose_character()
            case Joined():
                self.ever_connected = True

    def command(self, kind: type[topics.Command[Any]], /, **fields: Any) -> int:
        """Sends the sim a command as the player's, and gives its id. If it fails, the chat says why."""
        self.sent_commands.append(number := self.ask(kind, **fields))
        return number

    def ask(self, kind: type[topics.Command[Any]], /, **fields: Any) -> int:
        """As `command`, for what the view wants to know by itself. A failure is not shown."""
        number = secrets.randbits(52)
        if self.account:
            self.send(kind(account=self.account, id=number, by_person=True, **fields))
        return number

    def _choose_character(self) -> None:
        if not self.character and (found := self.replica.choose(self._wanted)):
            self.account = found.account
            self.replica.subscribe(found.account)
            self.objects_version += 1
