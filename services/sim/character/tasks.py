"""A task is a generator that carries out one command. It yields what it is waiting for.

It is resumed on the first tick after that has happened, and closed if its command is cancelled.
"""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple, TypeVar

from common.bus.topics import Failure, Reason

T = TypeVar("T")


class Signal:
    """Wakes the task that waits for it."""

    def __init__(self) -> None:
        self.raised = False

    def set(self) -> None:
        self.raised = True


class Inbox(Signal):
    """The server's messages of some kinds since it was opened. Each one raises it."""

    def __init__(self, kinds: tuple[type, ...]) -> None:
        super().__init__()
        self.kinds = kinds
        self.messages: list[object] = []

    def offer(self, message: object) -> None:
        if isinstance(message, self.kinds):
            self.messages.append(message)
            self.raised = True

    def first(self, kind: type[T]) -> T | None:
        return next((message for message in self.messages if isinstance(message, kind)), None)


class Wait(NamedTuple):
    """Until the deadline, in the sim's seconds, or until the signal is raised."""

    deadline: float
    signal: Signal | None = None

    def is_over(self, now: float) -> bool:
        return now >= self.deadline - 1e-6 or (self.signal is not None and self.signal.raised)


NEXT_TICK = Wait(-math.inf)

Task = Generator[Wait, None, T]


class TaskFailed(Exception):
    def __init__(self, kind: Failure, detail: str, code: int = 0, reason: Reason = "") -> None:
        super().__init__(detail)
        self.kind, self.detail, self.code, self.reason = kind, detail, code, reason


def died() -> TaskFailed:
    return TaskFailed("overridden", "The character has died.", reason="died")


def until(condition: Callable[[], object], task: Task[object]) -> Task[None]:
    """Runs the task, but closes it once the condition holds. That is tested whenever it would resume."""
    with closing(task):
        while not condition() and (wait := next(task, None)):
            yield wait
