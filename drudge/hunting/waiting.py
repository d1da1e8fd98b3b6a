"""Waiting for the character, breaking an action off, and putting off what has failed."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Final

import drudge

SETTLING: Final = 2.0  # seconds that the server takes to describe the packs and the place

_GLANCE: Final = 0.25  # seconds between two looks at a condition
_LONGEST_PAUSE: Final = 600.0
_MOST_REMEMBERED: Final = 500


def now() -> float:
    return asyncio.get_running_loop().time()


async def settle(bot: drudge.Bot) -> None:
    """Waits out a death, a teleport or a login. Raises DisconnectedError if there is no coming back."""
    while True:
        await bot.wait_alive()
        await asyncio.sleep(SETTLING)
        if bot.in_world and not bot.dead:
            return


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
