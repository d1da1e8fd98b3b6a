"""Decides whether a child process is frozen or keeps crashing, and how soon to restart it."""

from typing import Final

from common.liveness import FreezeDetector

FROZEN_AFTER: Final = 8.0  # seconds with no heartbeat and no CPU use, so that a pause of 5 is safe
FROZEN_AT_START_AFTER: Final = 60.0  # before its first heartbeat it may be waiting for a disk or for DNS
LOOPING_AFTER: Final = 60.0  # seconds of CPU time with no heartbeat
BACK_OFF: Final = (0.0, 0.5, 1.0, 2.0, 4.0)
STEADY_AFTER: Final = 30.0  # a process that lives this long starts the back-off anew
MOST_CRASHES_IN_A_ROW: Final = 5

# Exit statuses of a process that something else has ended: on request; by SIGHUP, SIGINT, SIGKILL or SIGTERM;
# and on Windows by the Task Manager, taskkill, Stop-Process or os.kill.
_ENDED_FROM_OUTSIDE: Final = frozenset((0, -1, -2, -9, -15, 1, 9, 15, 0xFFFFFFFF))


class ProcessHealth:
    """The record of one process, through all its restarts. Times are by the launcher's AwakeClock."""

    def __init__(self) -> None:
        self._deaths = self._crashes = 0
        self.started(0.0, 0)

    @property
    def keeps_crashing(self) -> bool:
        return self._crashes >= MOST_CRASHES_IN_A_ROW

    def started(self, now: float, heartbeat: int) -> None:
        """`heartbeat` is the one that its predecessor left."""
        self._started_at, self._old_heartbeat = now, heartbeat
        self._starting = FreezeDetector(FROZEN_AT_START_AFTER, LOOPING_AFTER)
        self._running = FreezeDetector(FROZEN_AFTER, LOOPING_AFTER)

    def frozen(self, now: float, heartbeat: int, cpu_seconds: float) -> bool:
        detector = self._starting if heartbeat == self._old_heartbeat else self._running
        return detector.frozen(now, heartbeat, cpu_seconds)

    def died(self, now: float, heartbeat: int, status: int) -> float:
        """The seconds to wait before the next start. It is a crash, unless it came up and was then killed."""
        if now - self._started_at > STEADY_AFTER and heartbeat != self._old_heartbeat:
            self._deaths = self._crashes = 0
        self._crashes += heartbeat == self._old_heartbeat or status not in _ENDED_FROM_OUTSIDE
        self._deaths += 1
        return BACK_OFF[min(self._deaths, len(BACK_OFF)) - 1]
