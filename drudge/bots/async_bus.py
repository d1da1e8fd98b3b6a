"""A client's end of the bus that an asyncio loop can wait on."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Final

import zmq
from msgspec import Struct

from common.bus.node import Bus
from common.instance import Instance

_LONGEST_WAIT_MS: Final = 100
_SEEKING_WAIT_MS: Final = 20


class AsyncBus(Bus):
    """Windows' event loop cannot watch ZeroMQ's sockets, so a thread watches their descriptors for it."""

    def __init__(self, instance: Instance, hub: str) -> None:
        super().__init__(instance, hub, is_hub=False)
        self._descriptors = [(each.fileno(), zmq.POLLIN) for each in (self._subscriber, self._publisher)]
        self._watcher = ThreadPoolExecutor(1, "bus")
        self._more_to_read = False

    def receive(self, now: float) -> list[Struct]:
        messages = super().receive(now)
        self._more_to_read = bool(zmq.zmq_poll(self._readable, 0))  # a descriptor signals only what is new
        return messages

    async def arrival(self) -> None:
        """Returns when there may be something to receive, perhaps at once, or the next beat is nearly due.

        It touches no socket, so another thread may use the bus meanwhile.
        """
        if self._more_to_read or zmq.zmq_poll(self._descriptors, 0):
            return
        wait = _SEEKING_WAIT_MS if self._seeking else _LONGEST_WAIT_MS
        await asyncio.get_running_loop().run_in_executor(self._watcher, zmq.zmq_poll, self._descriptors, wait)

    def close(self) -> None:
        self._watcher.shutdown()
        super().close()
