"""Requests whose answers name no request, such as UseDone. Only one of them may be out at a time."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from services.sim.character.tasks import Signal, Task, Wait

_CANCELLED_PATIENCE: Final = 5.0  # seconds


@dataclass
class Request:
    answered_by: type
    deadline: float  # after which no answer will come
    answer: object = None


class RequestQueue:
    """A request holds up the next until it is answered, even if its task has been cancelled meanwhile."""

    def __init__(self, transmit: Callable[[bytes], None], now: Callable[[], float]) -> None:
        self._transmit, self._now = transmit, now
        self._waiting: deque[Signal] = deque()
        self._last = Request(object, -math.inf)

    @property
    def unanswered(self) -> bool:
        return self._last.answer is None and self._now() < self._last.deadline - 1e-6

    def send(self, action: bytes, answered_by: type, patience: float) -> Task[Request]:
        """Waits for the answers to all earlier requests, and then sends this one."""
        self._waiting.append(turn := Signal())
        try:
            while self.unanswered or self._waiting[0] is not turn:
                turn.raised = False
                yield Wait(self._last.deadline if self._waiting[0] is turn else math.inf, turn)
        finally:
            self._waiting.remove(turn)
            self._wake_next()
        self._transmit(action)
        return self.expect(answered_by, patience)

    def expect(self, answered_by: type, patience: float) -> Request:
        """Holds up the queue for an answer that is on its way."""
        self._last = Request(answered_by, self._now() + patience)
        return self._last

    def cancel(self, request: Request) -> None:
        """It has been broken off, so its answer comes soon if at all."""
        request.deadline = min(request.deadline, self._now() + _CANCELLED_PATIENCE)
        self._wake_next()

    def offer(self, message: object) -> None:
        if self._last.answer is None and isinstance(message, self._last.answered_by):
            self._last.answer = message
            self._wake_next()

    def _wake_next(self) -> None:
        if self._waiting:
            self._waiting[0].raised = True
