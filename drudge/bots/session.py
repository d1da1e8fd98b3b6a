"""One character as a script has it: the commands that await their results, and the listeners for events."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, Final, TypeVar
from weakref import WeakSet

import msgspec
from msgspec import Struct

from common.bus import frames, topics
from common.bus.replica import WorldReplica
from common.handlers import Dispatcher
from common.messages.ping import Ping
from common.text import printable
from drudge.bots.echo_guard import EchoGuard
from drudge.bots.errors import DisconnectedError, error_for
from drudge.bots.events import E, Event, Events
from drudge.bots.timeouts import deadline, pause_before_failing, timed_out
from drudge.bots.timings import Timing, action_name

_DESCRIBING_SECONDS: Final = 2.0  # ACE sends a new place's objects a second after the teleport
_SLOW_ANSWER: Final = 0.5  # seconds

Value = TypeVar("Value")


class CharacterSession:
    def __init__(
        self,
        account: str,
        replica: WorldReplica,
        send: Callable[[Struct], None],
        clock: Callable[[], float],
        instance: str,
        echo_guard: EchoGuard,
    ) -> None:
        """`clock` leaves out this process's pauses."""
        self.account, self.replica, self.send, self.instance = account, replica, send, instance
        self.info = replica.characters[account]  # unlike the replica's, it also says when the sim is gone
        self.echo_guard = echo_guard
        self.handlers = Dispatcher(())
        self.timings: list[Timing] | None = None  # in a fleet, gets one for each command that ends
        self._clock = clock
        self._listeners: WeakSet[Events[Event]] = WeakSet()
        self._results: dict[int, asyncio.Future[topics.Result]] = {}
        self._changed = asyncio.Event()
        self._described_by = clock() + _DESCRIBING_SECONDS
        self._heard_since_arrival = False  # from the server, after it has had those seconds

    # For verbs

    def deadline(self, timeout: float | None, doing: str) -> AbstractAsyncContextManager[None]:
        return deadline(self._clock, timeout, doing)

    async def perform(self, command: topics.Command[Value]) -> Value:
        """Has the sim carry it out. If we are cancelled meanwhile, so is it."""
        if self.info.state not in ("in_world", "portal_space"):
            await pause_before_failing()
            raise self.absence()
        number, began = secrets.randbits(52), asyncio.get_running_loop().time()
        self.send(msgspec.structs.replace(command, id=number))
        self._results[number] = answer = asyncio.get_running_loop().create_future()
        try:
            result = await answer
        except asyncio.CancelledError:
            self.send(topics.Cancel(number, account=self.account))
            if timed_out():
                self._time(command, began, "TimedOutError")
            raise
        finally:
            del self._results[number]
        if error := error_for(result):
            self._time(command, began, f"{type(error).__name__}: {error}")
            if result.failure == "disconnected":
                await self._hear_of_absence()
            raise error
        self._time(command, began)
        value: Value = frames.typed(result.value, topics.value_type(command))
        return value

    def awaits(self, number: int) -> bool:
        """Whether the command with this id is one of ours that has not ended."""
        return number in self._results

    async def in_world(self) -> None:
        while self.info.state != "in_world":
            if self.info.state == "failed":
                await pause_before_failing()
                raise self.absence()
            self._changed.clear()
            await self._changed.wait()

    async def surroundings_described(self, enough: Callable[[], object]) -> None:
        """Gives the server its moment to describe a place that we are coming to, or have just come to."""
        while self.info.state == "portal_space" or (not enough() and self._clock() < self._described_by):
            await asyncio.sleep(0.05)
        if self.info.state == "in_world" and not (self._heard_since_arrival or enough()):
            # The sim, net or the server may have stalled. If so, the answer to a ping waits too.
            asked_at = self._clock()
            await self.perform(topics.SendAction(Ping.code, account=self.account))
            self._heard_since_arrival = True
            if self._clock() - asked_at > _SLOW_ANSWER:
                self._described_by = self._clock() + _DESCRIBING_SECONDS
            await self.surroundings_described(enough)

    def listen(self, kinds: tuple[type[E], ...]) -> Events[E]:
        listener = Events(kinds)
        self._listeners.add(listener)  # type: ignore[arg-type]
        if self.info.state == "failed":
            listener._end(self.absence())
        return listener

    def emit(self, event: Event) -> None:
        for listener in self._listeners:
            listener._offer(event)

    def absence(self) -> DisconnectedError:
        why = self.info.detail or self.info.state
        return DisconnectedError(printable(f"{self.info.name or self.account} is not in the world: {why}"))

    # For the connection

    def take(self, message: Struct) -> None:
        """A message about this character, which the replica has had already."""
        if isinstance(message, topics.Result):
            self.settle(message)
        elif isinstance(message, topics.CharacterInfo):
            self._change(message)
        else:
            self.handlers.dispatch(message)

    def settle(self, result: topics.Result) -> None:
        if (answer := self._results.get(result.id)) and not answer.done():
            answer.set_result(result)

    def catch_up(self) -> None:
        """A long stall at either end of the bus may have lost a command, or its result."""
        if self._results:
            self.send(topics.RepeatResults(self.account, tuple(self._results)))

    def let_go(self) -> None:
        """The script is over, so its listeners end quietly."""
        for listener in self._listeners:
            listener._end(StopAsyncIteration())
        self._listeners.clear()

    async def _hear_of_absence(self) -> None:
        """The sim fails a command just before it says that the character has left.

        A script that went on between the two would find `wait_in_world` returning at once.
        """
        with suppress(TimeoutError):  # it may have left and come back already
            async with asyncio.timeout(_SLOW_ANSWER):
                while self.info.state == "in_world":
                    self._changed.clear()
                    await self._changed.wait()

    def _time(self, command: topics.Command[Any], began: float, failure: str = "") -> None:
        if self.timings is not None:
            self.timings.append(
                Timing(action_name(command), asyncio.get_running_loop().time() - began, failure)
            )

    def _change(self, info: topics.CharacterInfo) -> None:
        if info.state != self.info.state:
            self._described_by, self._heard_since_arrival = self._clock() + _DESCRIBING_SECONDS, False
        self.info = info
        self._changed.set()
        self.handlers.dispatch(info)
        if info.state not in ("in_world", "portal_space"):
            for number in self._results:
                self.send(topics.Cancel(number, account=self.account))  # the sim may only be frozen
                self.settle(topics.Result(self.account, number, "disconnected", str(self.absence())))
        if info.state == "failed":
            for listener in self._listeners:
                listener._end(self.absence())
