"""The view's connection to the bus, on its own thread so that a slow frame never releases a held key."""

import contextlib
import socket
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import Final

from msgspec import Struct, structs

from common.bus.node import Bus
from common.bus.topics import Keys, RawMessage, Snapshot
from common.instance import Instance

REPEAT_SECONDS: Final = 0.08
HUNG_SECONDS: Final = 3.0  # a window that has not read its keyboard for this long cannot know what is held


class BusThread:
    def __init__(self, instance: Instance) -> None:
        self._bus = Bus.join(instance, "sim")
        self._outbox: deque[Struct] = deque()
        self._inbox: deque[tuple[Struct, float]] = deque()
        self._snapshots: deque[tuple[Struct, float]] = deque(maxlen=8)
        self._keys: Keys | None = None
        self._keys_read_at = 0.0
        self._closing = False
        self._pool = ThreadPoolExecutor(1, "bus")
        self._wake_writer, self._wake_reader = socket.socketpair()
        self._wake_writer.setblocking(False)
        self._wake_reader.setblocking(False)
        self._serving = self._pool.submit(self._serve)

    def __enter__(self) -> "BusThread":
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._wake()
        self._pool.shutdown()
        self._wake_writer.close()
        self._wake_reader.close()

    def send(self, message: Struct) -> None:
        self._outbox.append(message)
        self._wake()

    def set_keys(self, keys: Keys) -> None:
        """Sets the state of the movement keys. It is sent at once if it has changed, and repeated anyway."""
        self._keys_read_at = time.perf_counter()
        if keys != self._keys:
            self._keys = keys
            self._wake()

    def receive(self) -> list[tuple[Struct, float]]:
        """Messages, each with the time of its arrival. Raises whatever has ended the thread."""
        if self._serving.done():
            self._serving.result()
        return [queue.popleft() for queue in (self._inbox, self._snapshots) for _ in range(len(queue))]

    def _wake(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self._wake_writer.send(b".")

    def _serve(self) -> None:
        sent: Keys | None = None
        due = 0.0
        with self._bus as bus:
            while True:
                closing, now = self._closing, time.perf_counter()
                for message in bus.receive(now):
                    if not isinstance(message, RawMessage):
                        (self._snapshots if isinstance(message, Snapshot) else self._inbox).append(
                            (message, now)
                        )
                while self._outbox:
                    bus.send(self._outbox.popleft())
                keys = self._keys
                if keys and (closing or now - self._keys_read_at > HUNG_SECONDS):
                    keys = structs.replace(keys, held=())
                if keys != sent or now >= due:
                    sent, due = keys, now + REPEAT_SECONDS
                    if keys:
                        bus.send(keys)
                if closing:
                    return
                bus.wait(due - now, self._wake_reader)
                with contextlib.suppress(BlockingIOError):
                    self._wake_reader.recv(4096)
