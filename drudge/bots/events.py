"""What happens to a character, and the queue through which a bot hears of it."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Final, Generic, Self, TypeVar

from drudge.bots.world import Place, WorldObject

MAX_WAITING_EVENTS: Final = 10_000


@dataclass(frozen=True)
class Event:
    pass


@dataclass(frozen=True)
class Chat(Event):
    """Any line for the chat pane. `kind` is 'speech', 'tell', 'emote' or 'system'."""

    text: str
    sender: str
    sender_guid: int
    kind: str
    code: int = 0  # the server's number for a notice, if the line is our wording of one


@dataclass(frozen=True)
class Tell(Chat):
    """A private line to this character."""


@dataclass(frozen=True)
class Question(Event):
    """A yes/no question from the server. If nobody answers, it lapses after 30 s and the answer is no."""

    text: str
    _answer: Callable[[bool, float | None], Awaitable[None]] = field(repr=False, compare=False)

    async def answer(self, yes: bool, *, timeout: float | None = 30.0) -> None:
        """Raises RefusedError if the question has lapsed, or has been answered already."""
        await self._answer(yes, timeout)


@dataclass(frozen=True)
class Appeared(Event):
    object: WorldObject


@dataclass(frozen=True)
class Disappeared(Event):
    object: WorldObject


@dataclass(frozen=True)
class Teleported(Event):
    """The character has come out of portal space."""

    position: Place


@dataclass(frozen=True)
class Disconnected(Event):
    """The character has left the world. Unless this is `final`, Drudge is trying to bring it back."""

    reason: str
    final: bool


@dataclass(frozen=True)
class Reconnected(Event):
    pass


@dataclass(frozen=True)
class RawMessage(Event):
    """A game message from the server. `data` begins with the four bytes of the opcode."""

    opcode: int
    data: bytes


E = TypeVar("E", bound=Event)


class Events(Generic[E]):
    """The events of some kinds since it was made, for `async for`. The oldest go when 10,000 wait unread."""

    def __init__(self, kinds: tuple[type[E], ...]) -> None:
        self._kinds = kinds
        self._waiting: deque[E] = deque(maxlen=MAX_WAITING_EVENTS)
        self._stirred = asyncio.Event()
        self._error: Exception | None = None

    def _offer(self, event: Event) -> None:
        if isinstance(event, self._kinds):
            self._waiting.append(event)
            self._stirred.set()

    def _end(self, error: Exception) -> None:
        self._error = error
        self._stirred.set()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> E:
        while not self._waiting:
            if self._error:
                raise self._error
            self._stirred.clear()
            await self._stirred.wait()
        return self._waiting.popleft()
