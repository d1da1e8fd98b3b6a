"""What every feature of Bot builds on."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Final, TypeVar, overload

from common.bus import topics
from drudge.bots import arguments
from drudge.bots.events import E, Event, Events
from drudge.bots.session import CharacterSession

PATIENCE: Final = 30.0  # the default timeout of whatever should be over in a moment

Value = TypeVar("Value")
S = TypeVar("S", bound=topics.State)


class Verbs:
    """Besides its public methods, a feature may have `@on` handlers of the sim's messages."""

    def __init__(self, session: CharacterSession) -> None:
        self._session = session

    @property
    def name(self) -> str:
        return self._session.info.name

    @property
    def account(self) -> str:
        return self._session.account

    @property
    def guid(self) -> int:
        return self._session.info.guid

    @overload
    def events(self) -> Events[Event]: ...

    @overload
    def events(self, *kinds: type[E]) -> Events[E]: ...

    def events(self, *kinds: type[Any]) -> Events[Any]:
        """The events of these kinds from now on, for `async for`. With none named, all but raw messages."""
        for kind in kinds:
            if not (isinstance(kind, type) and issubclass(kind, Event)):
                raise arguments.wrong_type("An event's kind", "a class such as drudge.Tell", kind)
        return self._listen(kinds or (Event,))

    def wait_for(
        self, kind: type[E], where: Callable[[E], object] | None = None, *, timeout: float | None = None
    ) -> Coroutine[Any, Any, E]:
        """The next such event. Listening begins with the call, so one can act first and await it later."""
        passes, timeout = arguments.condition(where), arguments.timeout(timeout)
        listener = self.events(kind)

        async def first() -> E:
            async with self._session.deadline(timeout, f"waiting for {kind.__name__}"):
                async for event in listener:
                    if passes(event):
                        return event
            raise asyncio.CancelledError  # the script has let go of the character

        return first()

    def _listen(self, kinds: tuple[type[E], ...]) -> Events[E]:
        return self._session.listen(kinds)

    def _state(self, kind: type[S]) -> S:
        return self._session.replica.state(kind, self.account)

    async def _do(self, command: topics.Command[Value], doing: str, timeout: float | None) -> Value:
        async with self._session.deadline(timeout, doing):
            return await self._session.perform(command)
