"""The base of every event, and the queue through which a bot hears of them."""

import asyncio
from collections import deque
from dataclasses import dataclass
from typing import ClassVar, Final, Generic, Self, TypeVar

MAX_WAITING_EVENTS: Final = 10_000


@dataclass(frozen=True)
class Event:
    """Something that happens to a character."""

    _only_by_name: ClassVar[bool] = False  # whether a listener for all events goes without these


E = TypeVar("E", bound=Event)


class Events(Generic[E]):
    """The events of some kinds since it was made, for `async for`. The oldest go when 10,000 wait unread."""

    def __init__(self, kinds: tuple[type[E], ...]) -> None:
        self._kinds = kinds
        self._waiting: deque[E] = deque(maxlen=MAX_WAITING_EVENTS)
        self._stirred = asyncio.Event()
        self._error: Exception | None = None

    def _offer(self, event: Event) -> None:
        if isinstance(event, self._kinds) and (not event._only_by_name or type(event) in self._kinds):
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
