"""Timeouts that leave out the time for which this process was paused."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Final

from common.liveness import LONGEST_STEP
from common.text import printable
from drudge.bots import arguments
from drudge.bots.errors import TimedOutError

_limits: Final = ContextVar[tuple[asyncio.Timeout, ...]](
    "limits", default=()
)  # of the deadlines that we are within


@asynccontextmanager
async def deadline(clock: Callable[[], float], timeout: float | None, doing: str) -> AsyncIterator[None]:
    """Raises TimedOutError once `clock`, which runs no faster than the loop's, has gone on by `timeout`."""
    if (seconds := arguments.timeout(timeout)) is None:
        yield
        return
    loop, end = asyncio.get_running_loop(), clock() + seconds

    timer: asyncio.TimerHandle

    def check() -> None:
        nonlocal timer
        if (left := end - clock()) > 1e-3:
            timer = loop.call_later(min(left, LONGEST_STEP), check)
        else:
            limit.reschedule(loop.time())

    try:
        async with asyncio.timeout(None) as limit:
            timer = loop.call_later(seconds, check)
            _limits.set((*(outer := _limits.get()), limit))
            try:
                yield
            finally:
                _limits.set(outer)
                timer.cancel()
    except TimeoutError:
        if not limit.expired():
            raise
        raise TimedOutError(f"Timed out after {seconds:g} s: {printable(doing)}.") from None


def timed_out() -> bool:
    """Whether it is a `deadline` that is cancelling this task."""
    return any(limit.expired() for limit in _limits.get())


async def pause_before_failing() -> None:
    """A loop that retries at once must still let the bus be read, or what it waits for could never come."""
    await asyncio.sleep(0.05)
