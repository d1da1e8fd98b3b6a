"""Waiting by polling, under a time limit that leaves out this process's own pauses."""

import time
from collections.abc import Iterator

from common.liveness import AwakeClock


def polls(seconds: float, interval: float) -> Iterator[None]:
    """Yields at once, and then after each `interval`, until this process has run for `seconds`."""
    clock = AwakeClock()
    yield
    while clock.read(time.perf_counter()) < seconds:
        time.sleep(interval)
        yield
