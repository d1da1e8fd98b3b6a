"""One character's own state, as views and bots have been told it."""

from collections.abc import Callable
from typing import TypeVar, cast

from msgspec import Struct

from common.bus.topics import CharacterInfo, State

S = TypeVar("S", bound=State)


class StateStore:
    def __init__(self, account: str, publish: Callable[[Struct], None]) -> None:
        self._account, self._publish = account, publish
        self._states: dict[type[State], State] = {CharacterInfo: CharacterInfo(account)}

    def get(self, kind: type[S]) -> S:
        return cast(S, self._states.get(kind) or kind(self._account))

    def set(self, state: State) -> None:
        """Publishes it if it has changed."""
        if state != self.get(type(state)):
            self._states[type(state)] = state
            self._publish(state)

    def publish_all(self, bulky_too: bool) -> None:
        for state in self._states.values():
            if bulky_too or not state.bulky:
                self._publish(state)

    def reset(self) -> None:
        """At the end of a visit to the world. Only the CharacterInfo outlasts that."""
        for kind in [kind for kind in self._states if kind is not CharacterInfo]:
            self.set(kind(self._account))
