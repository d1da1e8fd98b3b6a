"""One process's line to a sim, shared by all its bots."""

import asyncio
import threading
import time
from typing import Final, Self

import msgspec
from msgspec import Struct

from common.bus import topics
from common.bus.exchange import PEER_TIMEOUT
from common.bus.mirror import Mirror
from common.bus.node import Bus, Joined, Left
from common.errors import DrudgeError
from common.instance import Instance
from common.text import printable
from drudge.bots.seat import Seat

# Polled, because Windows' event loop cannot watch ZeroMQ's sockets. It is a third of a tick.
_POLL_SECONDS: Final = 0.01
_GRACE_SECONDS: Final = 3.0  # for a sim that is being started by hand at the same moment


class Connection:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._lock = threading.Lock()
        self._bus = Bus.join(instance, "sim")
        self._unread: list[Struct] = []
        self.mirror = Mirror(self._send)
        self.polled_at = time.perf_counter()
        self._seats: dict[str, Seat] = {}
        self._alive_at = time.perf_counter()
        self._ended = ""

    async def __aenter__(self) -> Self:
        self._pump = asyncio.create_task(self._keep_polling())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._pump.cancel()
        for seat in self._seats.values():
            seat.let_go()
        self._tell_seats("failed", "the script has let go of it")
        with self._lock:
            self._bus.close()

    async def seat(self, character: str) -> Seat:
        """The seat of the character with this name or account, once it is in the world; for "" the first."""
        while not (info := self.mirror.find(character) if self.mirror.described else None):
            if self._ended:
                raise DrudgeError(self._ended)
            everyone = self.mirror.characters.values()
            if self.mirror.described and everyone and all(c.name or c.state == "failed" for c in everyone):
                names = ", ".join(c.name or c.account for c in everyone)
                raise DrudgeError(
                    printable(f"There is no character '{character}' here. Choose from: {names}.")
                )
            await asyncio.sleep(_POLL_SECONDS)
        seat = self._seats.setdefault(
            info.account, Seat(info.account, self.mirror, self._send, self._instance.name)
        )
        await seat.in_world()
        return seat

    def keep_alive(self) -> None:
        """From another thread, while a bot blocks the loop: keeps the sim from giving up on the others."""
        with self._lock:
            self._unread += self._bus.receive(time.perf_counter())

    def end(self, reason: str) -> None:
        self._ended = reason
        self._tell_seats("failed", reason)

    def _send(self, message: Struct) -> None:
        with self._lock:
            self._bus.send(message)

    async def _keep_polling(self) -> None:
        while not self._ended:
            if (now := time.perf_counter()) - self.polled_at > PEER_TIMEOUT / 2:  # the sim may have lost us
                for seat in self._seats.values():
                    seat.renew()
            self.polled_at = now
            with self._lock:
                messages, self._unread = self._unread + self._bus.receive(now), []
            for message in messages:
                self._take(message)
            if self.mirror.connected or self._instance.pid_of("launcher") or self._instance.pid_of("sim"):
                self._alive_at = now
            elif now - self._alive_at > _GRACE_SECONDS:
                name, flag = self._instance.name, self._instance.flag
                self.end(f"Instance '{name}' is not running. Start it with `drudge play --headless{flag}`.")
            await asyncio.sleep(_POLL_SECONDS)

    def _take(self, message: Struct) -> None:
        self.mirror.apply(message)
        match message:
            case Left():
                self._tell_seats("offline", "the sim has stopped")
            case Joined(fresh=fresh):
                if fresh:
                    self._tell_seats("offline", "the sim has started afresh")
                else:
                    self._send(topics.Describe())
                for seat in self._seats.values():
                    seat.renew()
            case _:
                if addressee := self._seats.get(getattr(message, "account", "")):
                    addressee.take(message)

    def _tell_seats(self, state: topics.CharacterState, detail: str) -> None:
        for seat in self._seats.values():
            if seat.info.state != "failed":
                seat.change(msgspec.structs.replace(seat.info, state=state, detail=detail))
