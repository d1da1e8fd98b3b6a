"""Limits on how fast characters speak on the server's channels. ACE has none of its own."""

import math
from collections.abc import Callable
from typing import Final, NamedTuple

from services.sim.character.tasks import Signal, Task, Wait


class Rate(NamedTuple):
    burst: int  # the lines that may go at once after a silence
    interval: float  # seconds for each line after those

    def share(self, ways: int) -> "Rate":
        """For each of so many, who together must keep to this rate."""
        return Rate(self.burst // ways, self.interval * ways)


CHARACTER_RATE: Final = Rate(3, 1.0)
FLEET_RATE: Final = Rate(10, 2.0)  # for all characters together, in the rooms that reach beyond a fellowship


class Pacer:
    """A token bucket with a queue. A task that is closed while it waits uses up no token."""

    def __init__(self, rate: Rate, now: Callable[[], float], shared: "Pacer | None" = None) -> None:
        """Only the head of this queue waits in the `shared` one, so those who share that take turns."""
        self._rate, self._now, self._shared = rate, now, shared
        self._full_at = -math.inf
        self._queue: list[Signal] = []

    @property
    def waiting(self) -> int:
        return len(self._queue)

    def turn(self) -> Task[None]:
        """Waits until a line may go. Send it before yielding again."""
        burst, interval = self._rate
        self._queue.append(turn := Signal())
        try:
            while self._queue[0] is not turn:
                turn.raised = False
                yield Wait(math.inf, turn)
            if not (token := Wait(self._full_at - (burst - 1) * interval)).is_over(self._now()):
                yield token
            if self._shared:
                yield from self._shared.turn()
            self._full_at = max(self._full_at, self._now()) + interval
        finally:
            self._queue.remove(turn)
            if self._queue:
                self._queue[0].raised = True
