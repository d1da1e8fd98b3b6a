"""Notices when it is Drudge that cannot keep up, so that its delays are not taken for the server's."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

from common.bus.poses import TICK_SECONDS
from drudge.fleets.histogram import Histogram
from services.sim.config import MOST_TICKS_BEHIND

WINDOW_SECONDS: Final = 5.0  # shorter spells, as when land is loaded, do not count
_MOST_TIME_BEHIND: Final = 0.25  # of a window, for a sim
_MOST_OF_A_CORE: Final = 0.9  # for net and the bots' process, which can each use only one


class OverloadWatch:
    """Judges each process by its name, so there may be any number of sims."""

    def __init__(self) -> None:
        self.lateness = Histogram()  # of every sim's ticks
        self.overloaded: Counter[str] = Counter()  # for how many whole seconds each process was
        self._latest_ticks: dict[str, Sequence[float]] = {}
        self._tick_windows: dict[str, tuple[float, float]] = {}  # the seconds so far, and those spent behind
        self._cpu_windows: dict[str, tuple[float, float]] = {}  # the time and the CPU time when each began

    def record_ticks(self, sim: str, lateness: Sequence[float]) -> None:
        """A report that is given again counts once."""
        if lateness is self._latest_ticks.get(sim):
            return
        self._latest_ticks[sim] = lateness
        seconds, behind = self._tick_windows.get(sim, (0.0, 0.0))
        for late in lateness:
            self.lateness.add(late)
            # A sim makes up a short delay with quick ticks, and gives a long one up as lost.
            lasted = late if late > MOST_TICKS_BEHIND * TICK_SECONDS else TICK_SECONDS
            seconds += lasted
            behind += lasted if late > TICK_SECONDS else 0.0
        if seconds >= WINDOW_SECONDS:
            if behind > _MOST_TIME_BEHIND * seconds:
                self.overloaded[sim] += round(seconds)
            seconds = behind = 0.0
        self._tick_windows[sim] = seconds, behind

    def record_cpu(self, process: str, cpu_seconds: float, now: float) -> None:
        began, cpu_then = self._cpu_windows.setdefault(process, (now, cpu_seconds))
        if (seconds := now - began) >= WINDOW_SECONDS:
            if cpu_seconds - cpu_then > _MOST_OF_A_CORE * seconds:
                self.overloaded[process] += round(seconds)
            self._cpu_windows[process] = now, cpu_seconds

    def warning(self) -> str:
        """Empty if Drudge has kept up."""
        if not self.overloaded:
            return ""
        spells = " and ".join(
            f"its {name} process for {seconds} s" for name, seconds in self.overloaded.items()
        )
        return (
            f"Drudge itself was overloaded: {spells}. The times then include its own delays, not only "
            "the server's. Run fewer bots on this machine, or spread them out."
        )
