"""A bot's hold on one character: its commands on their way, and its listeners."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Final
from weakref import WeakSet

import msgspec
from msgspec import Struct

from common.bus import topics
from common.bus.mirror import Mirror
from common.text import printable
from drudge.bots import events
from drudge.bots.errors import DisconnectedError, TimedOutError, error_for
from drudge.bots.world import WorldObject, place_of

_DESCRIBING_SECONDS: Final = 2.0  # ACE sends a new place's objects a second after the teleport


@asynccontextmanager
async def deadline(timeout: float | None, doing: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(timeout) as limit:
            yield
    except TimeoutError:
        if not limit.expired():
            raise
        raise TimedOutError(f"Timed out after {timeout:g} s: {printable(doing)}.") from None


async def pause_before_failing() -> None:
    """A loop that retries at once must still let the bus be read, or what it waits for could never come."""
    await asyncio.sleep(0.05)


class Seat:
    def __init__(self, account: str, mirror: Mirror, send: Callable[[Struct], None], instance: str) -> None:
        self.account, self.mirror, self.instance = account, mirror, instance
        self._send = send
        self.info = mirror.characters[account]
        self._listeners: WeakSet[events.Events[events.Event]] = WeakSet()
        self._results: dict[int, asyncio.Future[topics.Result]] = {}
        self._changed = asyncio.Event()
        self._announced: dict[int, WorldObject] = {}
        self._watching_raw = False
        self._present = self.info.state == "in_world"
        self._was_ever_present = self._present
        self._arrived_at = asyncio.get_running_loop().time()
        self._relist()

    async def perform(self, command: topics.Command) -> None:
        """Have the sim carry it out. If we are cancelled meanwhile, so is it."""
        if self.info.state not in ("in_world", "portal_space"):
            await pause_before_failing()
            raise self._absence()
        number = secrets.randbits(52)
        self._results[number] = answer = asyncio.get_running_loop().create_future()
        self._send(msgspec.structs.replace(command, id=number))
        try:
            result = await answer
        except asyncio.CancelledError:
            self._send(topics.Cancel(number, account=self.account))
            raise
        finally:
            del self._results[number]
        if result.failure:
            raise error_for(result.failure, printable(result.detail))

    async def in_world(self) -> None:
        while self.info.state != "in_world":
            if self.info.state == "failed":
                await pause_before_failing()
                raise self._absence()
            self._changed.clear()
            await self._changed.wait()

    async def surroundings_described(self, enough: Callable[[], object]) -> None:
        """Gives the server its moment to describe a place that we have only just come to."""
        while not enough() and asyncio.get_running_loop().time() < self._arrived_at + _DESCRIBING_SECONDS:
            await asyncio.sleep(0.05)

    def listen(self, kinds: tuple[type[events.E], ...]) -> events.Events[events.E]:
        listener = events.Events(kinds)
        self._listeners.add(listener)  # type: ignore[arg-type]
        if self.info.state == "failed":
            listener._end(self._absence())
        if events.RawMessage in kinds and not self._watching_raw:
            self._watching_raw = True
            self.renew()
        return listener

    def let_go(self) -> None:
        """The script is over, so its listeners end quietly."""
        for listener in self._listeners:
            listener._end(StopAsyncIteration())
        self._listeners.clear()

    def renew(self) -> None:
        """The sim forgets our wishes when it loses sight of us."""
        if self._watching_raw:
            self._send(topics.WatchRaw(account=self.account))

    def take(self, message: Struct) -> None:
        """A message about this character, which the mirror has had already."""
        match message:
            case topics.Result():
                if (answer := self._results.get(message.id)) and not answer.done():
                    answer.set_result(message)
            case topics.CharacterInfo():
                self.change(message)
            case topics.Heard():
                kind = events.Tell if message.kind == "tell" else events.Chat
                self._emit(kind(message.text, message.sender, message.sender_guid, message.kind))
            case topics.ObjectSeen():
                self._appear(message.object)
            case topics.ObjectGone():
                self._disappear(message.guid)
            case topics.ObjectsListed():
                self._relist()
            case topics.Teleported():
                self._emit(events.Teleported(place_of(message.position)))
            case topics.RawMessage():
                for listener in self._listeners:
                    if events.RawMessage in listener._kinds:  # only when asked for by name
                        listener._offer(
                            events.RawMessage(int.from_bytes(message.data[:4], "little"), message.data)
                        )

    def change(self, info: topics.CharacterInfo) -> None:
        if info.state != self.info.state:
            self._arrived_at = asyncio.get_running_loop().time()
        failed_before, self.info = self.info.state == "failed", info
        self._changed.set()
        if info.state == "in_world" and not self._present:
            self._present = True
            if self._was_ever_present:
                self._emit(events.Reconnected())
            self._was_ever_present = True
        elif info.state not in ("in_world", "portal_space"):
            if self._present or (info.state == "failed" and not failed_before):
                self._emit(events.Disconnected(info.detail or "the connection ended", info.state == "failed"))
            self._present = False
            for number in self._results:
                self._send(topics.Cancel(number, account=self.account))  # the sim may only be frozen
                self.take(topics.Result(self.account, number, "disconnected", str(self._absence())))
            if info.state == "failed":
                for listener in self._listeners:
                    listener._end(self._absence())

    def _absence(self) -> DisconnectedError:
        why = self.info.detail or self.info.state
        return DisconnectedError(printable(f"{self.info.name or self.account} is not in the world: {why}"))

    def _relist(self) -> None:
        listed = self.mirror.objects[self.account]
        for guid in self._announced.keys() - listed.keys():
            self._disappear(guid)
        for info in listed.values():
            self._appear(info)

    def _appear(self, info: topics.ObjectInfo) -> None:
        if info.guid not in self._announced and info.guid != self.info.guid:
            self._announced[info.guid] = WorldObject(self.mirror, self.account, info)
            self._emit(events.Appeared(self._announced[info.guid]))

    def _disappear(self, guid: int) -> None:
        if gone := self._announced.pop(guid, None):
            self._emit(events.Disappeared(gone))

    def _emit(self, event: events.Event) -> None:
        for listener in self._listeners:
            listener._offer(event)
