"""The requests that ACE answers with UseDone, which names no request. So only one may be out at a time."""

import math
from collections import deque
from collections.abc import Callable, Generator
from typing import Final

from common.messages import magic, use, weenie_errors

# The actions, each with the seconds after which no answer will come. Some casts are never answered.
PATIENCE: Final = {
    use.Use.code: 30.0,
    0x0035: 30.0,  # use with a target
    magic.CastUntargetedSpell.code: 10.0,
    magic.CastTargetedSpell.code: 10.0,
    0x005F: 10.0,  # buy
    0x0060: 10.0,  # sell
}
_CANCELLED_PATIENCE: Final = 5.0
_SECOND_ANSWER_PATIENCE: Final = 1.5


class UseQueue:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._waiting: deque[object] = deque()
        self._taken_until = -math.inf

    @property
    def unanswered(self) -> bool:
        return self._now() < self._taken_until

    def take_turn(self, code: int) -> Generator[None, None, None]:
        """Waits for the answers to all earlier requests. The caller must then send its action at once."""
        self._waiting.append(ticket := object())
        try:
            while self.unanswered or self._waiting[0] is not ticket:
                yield
        finally:
            self._waiting.remove(ticket)
        self._taken_until = self._now() + PATIENCE[code]

    def cancelled(self) -> None:
        """The request that is out has been broken off, so its answer comes soon if at all."""
        self._taken_until = min(self._taken_until, self._now() + _CANCELLED_PATIENCE)

    def answered(self, done: use.UseDone) -> None:
        # A spell whose target has left its range is answered twice, a second apart.
        twice = done.error == weenie_errors.OUT_OF_RANGE
        self._taken_until = self._now() + _SECOND_ANSWER_PATIENCE if twice else -math.inf
