"""The view's copy of the sim's state, for the one character that it shows."""

import secrets
from collections import deque
from collections.abc import Callable
from typing import Any, Final

from msgspec import Struct

from common.bus import topics
from common.bus.node import Joined
from common.bus.replica import WorldReplica
from common.errors import DrudgeError
from common.position import Position
from common.text import printable
from services.view.controls.chat_box import ChatBox
from services.view.interpolation import SnapshotInterpolator

_STATES: Final = {
    "connecting": "Connecting to the server…",
    "portal_space": "In portal space…",
    "offline": "Not connected to the server. Trying again…",
    "failed": "The connection has ended.",
}
_FAILURES: Final = {
    "no_path": "There is no way there.",
    "stuck": "Something is in the way.",
    "target_gone": "It is gone.",
    "refused": "That did not work.",
    "disconnected": "The character is not in the world.",
}


class ClientState:
    def __init__(self, wanted: str, send: Callable[[Struct], None]) -> None:
        """`wanted` is a character's name or account, or "" for the first."""
        self._wanted, self._send = wanted, send
        self.replica = WorldReplica(send)
        self.interpolator = SnapshotInterpolator()
        self.chat = ChatBox()
        self.account = ""  # kept once found, since a new sim does not know the names at first
        self.objects_version = 0  # goes up whenever an object changes
        self.ever_connected = False
        self._awaited: deque[int] = deque(maxlen=32)  # the ids of our own commands

    @property
    def character(self) -> topics.CharacterInfo | None:
        return self.replica.characters.get(self.account)

    @property
    def question(self) -> topics.OpenQuestion | None:
        """The one to be answered next. It is the oldest, so that a new one cannot take its answer."""
        return next(iter(self.replica.state(topics.OpenQuestions, self.account).questions), None)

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

    def apply(self, message: Struct, arrived: float) -> None:
        """Raises DrudgeError once it is clear that the wanted character is not among the sim's."""
        self.replica.apply(message)
        match message:
            case topics.Snapshot():
                self.interpolator.add(message, arrived)
            case topics.ObjectSeen() | topics.ObjectGone() | topics.ObjectsListed():
                self.objects_version += message.account == self.account
            case topics.CharacterInfo() | topics.Described():
                self._choose()
            case topics.Heard() if message.account == self.account:
                self.chat.add_heard(message, arrived)
            case topics.Result() if message.id in self._awaited and message.failure in _FAILURES:
                self.chat.add("note", message.detail or _FAILURES[message.failure], arrived)
            case Joined():
                self.ever_connected = True

    def command(self, kind: type[topics.Command[Any]], **fields: Any) -> None:
        """Send one in the person's name. If it fails, the chat says why."""
        if self.account:
            self._awaited.append(secrets.randbits(52))
            self._send(kind(account=self.account, id=self._awaited[-1], by_person=True, **fields))

    def _choose(self) -> None:
        if self.character or not self.replica.described:
            return
        everyone = self.replica.characters.values()
        if found := self.replica.find(self._wanted):
            self.account = found.account
            self.replica.subscribe(found.account)
            self.objects_version += 1
        elif everyone and all(other.name or other.state == "failed" for other in everyone):
            known = ", ".join(printable(other.name or other.account) for other in everyone)
            raise DrudgeError(
                f"There is no character '{printable(self._wanted)}' here. Choose from: {known}."
            )
