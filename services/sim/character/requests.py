"""Requests whose answers name no request, such as UseDone. Only one of them may be out at a time."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from common import motion_commands
from common.messages.movement import Movement, StateMovement
from services.sim.character.tasks import Signal, Task, Wait

_CANCELLED_PATIENCE: Final = 5.0  # seconds
_LONGEST_RISE: Final = 2.0
_STOOPS: Final = frozenset(  # as the wire has them
    motion_commands.from_name(f"Pickup{height}") & 0xFFFF for height in ("", 5, 10, 15, 20)
)

Answer = type | Callable[[object], bool]  # the kind of message that ends a request, or a test for it


@dataclass
class Request:
    answered_by: Answer
    patience: float
    deadline: float  # after which no answer will come
    answer: object = None

    def is_answered_by(self, message: object) -> bool:
        test = self.answered_by
        return isinstance(message, test) if isinstance(test, type) else test(message)


class RequestQueue:
    """A request holds up the next until it is answered, even if its task has been cancelled meanwhile."""

    def __init__(
        self, transmit: Callable[[bytes], None], now: Callable[[], float], net_back_at: Callable[[], float]
    ) -> None:
        self._transmit, self._now, self._net_back_at = transmit, now, net_back_at
        self._waiting: deque[Signal] = deque()
        self._last: Request | None = None
        self._stooped_at: float | None = None
        self.busy_until = -math.inf  # as far as we can tell, for the server never says

    @property
    def unanswered(self) -> bool:
        return self._last is not None and self.is_out(self._last)

    def is_out(self, request: Request) -> bool:
        """Whether its answer may still come. The time for which net has stalled does not count."""
        deadline = max(request.deadline, self._net_back_at() + request.patience)
        return request.answer is None and self._now() < deadline - 1e-6

    def turn(self, also: Callable[[], object] = lambda: True) -> Task[None]:
        """Waits for the answers to all earlier requests, and for `also`. Send before yielding again."""
        self._waiting.append(turn := Signal())
        try:
            while self._waiting[0] is not turn or self.unanswered or not also():
                turn.raised = False
                yield Wait(-math.inf if self._waiting[0] is turn else math.inf, turn)
        finally:
            self._waiting.remove(turn)
            if self._waiting:
                self._waiting[0].raised = True

    def send(self, action: bytes, answered_by: Answer, patience: float) -> Task[Request]:
        yield from self.turn()
        self._transmit(action)
        return self.expect(answered_by, patience)

    def expect(self, answered_by: Answer, patience: float) -> Request:
        """Holds up the queue for an answer that is on its way."""
        self._last = Request(answered_by, patience, self._now() + patience)
        return self._last

    def cancel(self, request: Request) -> None:
        """It has been broken off, so its answer comes soon if at all."""
        request.patience = min(request.patience, _CANCELLED_PATIENCE)
        request.deadline = min(request.deadline, self._now() + _CANCELLED_PATIENCE)

    def offer(self, message: object) -> None:
        if self._last and not self.is_out(self._last):
            self._last = None
        elif self._last and self._last.is_answered_by(message):
            self._last.answer, self._last = message, None

    def note_motion(self, movement: Movement) -> None:
        """After picking something up, a character is busy for about as long as it took to stoop."""
        now = self._now()
        if isinstance(movement, StateMovement) and (movement.state.forward or 0) & 0xFFFF in _STOOPS:
            self._stooped_at = now
        elif self._stooped_at is not None:
            self.busy_until, self._stooped_at = now + min(now - self._stooped_at, _LONGEST_RISE), None
