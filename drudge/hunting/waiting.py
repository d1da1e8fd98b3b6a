"""Breaking an action off when something else matters more, and putting off what has failed."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Final

_GLANCE: Final = 0.25  # seconds between two looks at a condition
_LONGEST_PAUSE: Final = 600.0
_MOST_REMEMBERED: Final = 500


def now() -> float:
    return asyncio.get_running_loop().time()


async def until(condition: Callable[[], object], action: Coroutine[Any, Any, object]) -> bool:
    """Carries the action out, but cancels it once the condition holds. Gives whether it ran to its end."""
    task = asyncio.create_task(action)
    try:
        while not (await asyncio.wait([task], timeout=_GLANCE))[0] and not condition():
            pass
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
    if task.cancelled():
        return False
    task.result()
    return True


class Backoff:
    """Says when to try something again. The pause doubles with each failure in a row."""

    def __init__(self, first_pause: float) -> None:
        self._first_pause = first_pause
        self._failed: dict[Hashable, tuple[float, float]] = {}  # when, and the pause

    def allows(self, what: Hashable = None) -> bool:
        return what not in self._failed or now() >= sum(self._failed[what])

    def fail(self, what: Hashable = None) -> None:
        _, pause = self._failed.pop(what, (0.0, self._first_pause / 2))
        self._failed[what] = now(), min(2 * pause, _LONGEST_PAUSE)
        if len(self._failed) > _MOST_REMEMBERED:
            del self._failed[next(iter(self._failed))]

    def succeed(self, what: Hashable = None) -> None:
        self._failed.pop(what, None)
