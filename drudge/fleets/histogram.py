"""Percentiles of any number of measurements, in bounded memory."""

import math
from collections import Counter
from typing import Final

_SMALLEST: Final = 1e-6  # seconds; with three digits, there are at most 900 bins for each power of ten above


class Histogram:
    """Durations in seconds, to three significant digits. The count and the maximum are exact."""

    def __init__(self) -> None:
        self.bins: Counter[float] = Counter()
        self.count = 0
        self.max = 0.0

    def add(self, seconds: float) -> None:
        self.bins[float(f"{seconds:.3g}") if seconds >= _SMALLEST else 0.0] += 1
        self.count += 1
        self.max = max(self.max, seconds)

    def percentile(self, percent: int) -> float:
        """The least value that so many in a hundred do not exceed. There must be at least one."""
        left = math.ceil(self.count * percent / 100)
        for value in sorted(self.bins):
            if (left := left - self.bins[value]) <= 0:
                break
        return min(value, self.max)
