"""Lets a fleet's work pile up for a moment, since waking a process costs more than handling a message."""

import math
import time
from typing import Final

_FOR_EACH_NEIGHBOUR: Final = 0.0002  # seconds


class Batching:
    """For a loop that wakes on every arrival. One with a single account is never held up."""

    def __init__(self, longest: float) -> None:
        """`longest` is the most seconds by which an arrival may be held up."""
        self._longest, self._turned_at = longest, -math.inf

    def pause(self, accounts: int, until: float = math.inf) -> None:
        """Call it before each turn. It sleeps if the last began only just now, but not beyond `until`."""
        if (left := min(self._turned_at + self.gap(accounts), until) - time.perf_counter()) > 0.0:
            time.sleep(left)
        self._turned_at = time.perf_counter()

    def gap(self, accounts: int) -> float:
        """The least seconds from one turn to the next."""
        return min(max(accounts - 1, 0) * _FOR_EACH_NEIGHBOUR, self._longest)
