"""The one rule for telling a slow process from a dead one.

A judge counts only the time for which it was running itself, since it cannot hear its peers while it is
paused. Silence makes a peer stalled, and its work waits. It is frozen only if it uses no CPU either.
"""

import math
from typing import Final

LONGEST_STEP: Final = 0.5  # seconds; a longer gap between two looks at the clock was our own pause
_BUSY_SECONDS: Final = 0.1  # of CPU; more than idle background threads use while a freeze is judged


class AwakeClock:
    """The seconds for which this process has been running. Read it at least every LONGEST_STEP."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._read_at = math.inf

    def read(self, now: float) -> float:
        self._seconds += min(max(now - self._read_at, 0.0), LONGEST_STEP)
        self._read_at = now
        return self._seconds


class FreezeDetector:
    """Judges a process or a thread by its progress and by the CPU time that it uses."""

    def __init__(self, idle_limit: float, busy_limit: float) -> None:
        """It is frozen after `idle_limit` seconds without progress or CPU use.

        It is caught in an endless loop, which comes to the same, after `busy_limit` seconds of CPU time
        without progress.
        """
        self._idle_limit, self._busy_limit = idle_limit, busy_limit
        self._clock = AwakeClock()
        self._progress: object = object()
        self._cpu_at_progress = self._cpu_when_active = self._active_at = 0.0

    def frozen(self, now: float, progress: object, cpu_seconds: float) -> bool:
        """`progress` is any value that changes whenever work gets done."""
        awake = self._clock.read(now)
        if progressed := progress != self._progress:
            self._progress, self._cpu_at_progress = progress, cpu_seconds
        if progressed or cpu_seconds - self._cpu_when_active >= _BUSY_SECONDS:
            self._active_at, self._cpu_when_active = awake, cpu_seconds
        return (
            awake - self._active_at >= self._idle_limit
            or cpu_seconds - self._cpu_at_progress >= self._busy_limit
        )
