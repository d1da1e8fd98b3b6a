"""The realm's current time, and a queue of callbacks to run later."""

import heapq
import itertools
import math
from collections.abc import Callable, Generator

# A generator that does things in turn, and yields the seconds to wait between them. Closing it cancels it.
Steps = Generator[float, None, None]


class Scheduler:
    """A task cannot be cancelled. One that may be out of date when it runs checks that for itself."""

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
        """Repeats a task. Repeats that were missed, as on a suspended machine, are not made up."""

        def repeat() -> None:
            if as_long_as():
                self.after(period, repeat)
                task()

        self.after(period, repeat)

    def run(self, steps: Steps) -> None:
        """Takes the first step at once, and each of the others when its time comes."""
        delay = next(steps, None)
        if delay is not None:
            self.after(delay, lambda: self.run(steps))

    def run_due(self) -> None:
        while self.deadline <= self.now:
            heapq.heappop(self._tasks)[2]()
