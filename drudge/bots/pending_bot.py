"""What `start` and `attach` return, which works with both `await` and `async with`."""

import os
from collections.abc import Awaitable, Callable, Coroutine, Generator
from functools import cached_property
from typing import Any

from drudge.bots.bot import Bot


class PendingBot(Coroutine[Any, Any, Bot]):
    """`await` gives the bot, which the caller must close. `async with` closes it when the block ends.

    It is a whole coroutine, so that `asyncio.create_task` takes it too.
    """

    def __init__(self, open: Callable[[], Awaitable[Bot]], close: Callable[[bool], Awaitable[None]]) -> None:
        """`close` is told whether something has failed. It may be called again, and after half an `open`."""
        self._open, self._close = open, close
        self._pid = os.getpid()

    async def __aenter__(self) -> Bot:
        return await self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        await self._end(failed=kind is not None)

    def __await__(self) -> Generator[Any, None, Bot]:
        return self._coroutine.__await__()

    def send(self, value: Any, /) -> Any:
        return self._coroutine.send(value)

    def throw(self, *error: Any) -> Any:
        return self._coroutine.throw(*error)

    def close(self) -> None:
        self._coroutine.close()

    @cached_property
    def _coroutine(self) -> Coroutine[Any, Any, Bot]:
        return self._begin()

    async def _begin(self) -> Bot:
        self._pid = os.getpid()
        try:
            bot = await self._open()
        except GeneratorExit:  # its loop has gone, so nothing can be awaited
            raise
        except BaseException:
            await self._end(failed=True)
            raise
        bot._close = self._end
        return bot

    async def _end(self, failed: bool = False) -> None:
        if os.getpid() == self._pid:  # a child made by fork leaves its parent's character alone
            await self._close(failed)
