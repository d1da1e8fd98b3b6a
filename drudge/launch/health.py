"""The launcher's judgement of one of its processes: whether it is frozen, and whether it keeps crashing."""

from typing import Final

from common.liveness import FreezeDetector

FROZEN_AFTER: Final = 8.0  # seconds with no pulse and no CPU use: a pause of 5, a pulse's 1, and a margin
FROZEN_AT_START_AFTER: Final = 60.0  # until its first pulse it may be waiting for a disk or a name server
LOOPING_AFTER: Final = 60.0  # seconds of CPU time with no pulse
BACK_OFF: Final = (0.0, 0.5, 1.0, 2.0, 4.0)
STEADY_AFTER: Final = 30.0  # a process that lives this long starts the back-off anew
MOST_CRASHES_IN_A_ROW: Final = 5

# Exit statuses of a process that something else has ended: on request; by SIGHUP, SIGINT, SIGKILL or SIGTERM;
# and on Windows by the Task Manager, taskkill, Stop-Process or os.kill.
_ENDED_FROM_OUTSIDE: Final = frozenset((0, -1, -2, -9, -15, 1, 9, 15, 0xFFFFFFFF))


class Health:
    """Of one process, through all its restarts. Times are by the launcher's AwakeClock."""

    def __init__(self) -> None:
        self._deaths = self._crashes = 0
        self.started(0.0, 0)

    @property
    def keeps_crashing(self) -> bool:
        return self._crashes >= MOST_CRASHES_IN_A_ROW

    def started(self, now: float, pulse: int) -> None:
        """`pulse` is the one that its forerunner left."""
        self._started_at, self._old_pulse = now, pulse
        self._starting = FreezeDetector(FROZEN_AT_START_AFTER, LOOPING_AFTER)
        self._running = FreezeDetector(FROZEN_AFTER, LOOPING_AFTER)

    def frozen(self, now: float, pulse: int, cpu_seconds: float) -> bool:
        detector = self._starting if pulse == self._old_pulse else self._running
        return detector.frozen(now, pulse, cpu_seconds)

    def died(self, now: float, pulse: int, status: int) -> float:
        """The seconds to wait before the next start. It is a crash, unless it came up and was then killed."""
        if now - self._started_at > STEADY_AFTER and pulse != self._old_pulse:
            self._deaths = self._crashes = 0
        self._crashes += pulse == self._old_pulse or status not in _ENDED_FROM_OUTSIDE
        self._deaths += 1
        return BACK_OFF[min(self._deaths, len(BACK_OFF)) - 1]
