"""Knows which bot started each asyncio task, so that a bot can be ended with all that it has started."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine, Hashable
from contextvars import ContextVar, copy_context
from typing import Any, Generic, TypeVar

Owner = TypeVar("Owner", bound=Hashable)


class TaskOwners(Generic[Owner]):
    def __init__(self) -> None:
        """It becomes the running loop's task factory."""
        self._owner = ContextVar[Owner | None]("owner", default=None)
        self._tasks: defaultdict[Owner, set[asyncio.Task[Any]]] = defaultdict(set)
        asyncio.get_running_loop().set_task_factory(self._make_task)

    def start(self, owner: Owner, work: Coroutine[Any, Any, None]) -> None:
        context = copy_context()
        context.run(self._owner.set, owner)
        context.run(asyncio.create_task, work)

    def cancel(self, owner: Owner) -> set[asyncio.Task[Any]]:
        """Cancels and gives the owner's tasks, but for the one that calls."""
        tasks = self._tasks[owner] - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        return tasks

    def _make_task(self, loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> asyncio.Task[Any]:
        task = asyncio.Task(work, loop=loop, **options)
        if (owner := self._owner.get()) is not None:
            self._tasks[owner].add(task)
            task.add_done_callback(self._tasks[owner].discard)
        return task
