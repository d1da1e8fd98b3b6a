"""The realm's sense of time: the present moment, and what is to happen later."""

import heapq
import itertools
import math
from collections.abc import Callable


class Scheduler:
    """Nothing is ever taken off it. A task that may have been overtaken checks that for itself."""

    def __init__(self, now: float) -> None:
        self.now = now
        self._order = itertools.count()
        self._tasks: list[tuple[float, int, Callable[[], object]]] = []

    @property
    def deadline(self) -> float:
        return self._tasks[0][0] if self._tasks else math.inf

    def after(self, delay: float, task: Callable[[], object]) -> None:
        heapq.heappush(self._tasks, (self.now + delay, next(self._order), task))

    def next_tick(self, task: Callable[[], object]) -> None:
        self.after(1e-3, task)

    def every(self, period: float, task: Callable[[], object], *, as_long_as: Callable[[], bool]) -> None:
        """Turns that were missed, as on a suspended machine, are not made up."""

        def turn() -> None:
            if as_long_as():
                self.after(period, turn)
                task()

        self.after(period, turn)

    def run_due(self) -> None:
        while self.deadline <= self.now:
            heapq.heappop(self._tasks)[2]()
