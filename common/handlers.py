"""Methods that handle messages, declared with `@on` and called by the message's type."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, TypeVar

Method = TypeVar("Method", bound=Callable[..., Any])


def on(*kinds: type) -> Callable[[Method], Method]:
    """Marks a method as a handler of these kinds of message, and of their subclasses."""

    def mark(method: Method) -> Method:
        method.__dict__["handles"] = kinds
        return method

    return mark


def marked(owner: object, mark: str) -> Iterator[tuple[Any, Callable[..., Any]]]:
    """The methods that a decorator has given this attribute, each with its value, in order of declaration."""
    return ((value, getattr(owner, name)) for name, value in _marks(type(owner), mark))  # type: ignore[arg-type]


@cache
def _marks(kind: type, mark: str) -> list[tuple[str, Any]]:
    members = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
    return [(name, getattr(member, mark)) for name, member in members.items() if hasattr(member, mark)]


class Dispatcher:
    """Calls every handler of a message, in the order of their owners."""

    def __init__(self, owners: Iterable[object]) -> None:
        self._handlers = [pair for owner in owners for pair in marked(owner, "handles")]
        self._by_type: dict[type, list[Callable[[Any], None]]] = {}

    def dispatch(self, message: object) -> None:
        if (handlers := self._by_type.get(kind := type(message))) is None:
            handlers = self._by_type[kind] = [
                each for kinds, each in self._handlers if issubclass(kind, kinds)
            ]
        for handler in handlers:
            handler(message)
