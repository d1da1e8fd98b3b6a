"""A bot's hold on one character: its commands on their way, and its listeners."""

import asyncio
import logging
import secrets
from collections import OrderedDict
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Final
from weakref import WeakSet

import msgspec
from msgspec import Struct

from common.bus import topics
from common.bus.mirror import Mirror
from common.text import printable
from drudge.bots import arguments, events
from drudge.bots.errors import DisconnectedError, RefusedError, error_for
from drudge.bots.heard_commands import HeardCommands
from drudge.bots.timeouts import deadline, pause_before_failing
from drudge.bots.world import WorldObject, place_of

log = logging.getLogger(__name__)

_DESCRIBING_SECONDS: Final = 2.0  # ACE sends a new place's objects a second after the teleport
_SPEAKERS_KEPT: Final = 1000


class Seat:
    def __init__(
        self,
        account: str,
        mirror: Mirror,
        send: Callable[[Struct], None],
        clock: Callable[[], float],
        instance: str,
    ) -> None:
        """`clock` leaves out this process's pauses."""
        self.account, self.mirror, self.instance = account, mirror, instance
        self._send, self._clock = send, clock
        self.info = mirror.characters[account]
        self.heard_commands = HeardCommands()
        self.speakers: OrderedDict[int, str] = OrderedDict()  # the names of those last heard, by guid
        self._listeners: WeakSet[events.Events[events.Event]] = WeakSet()
        self._results: dict[int, asyncio.Future[topics.Result]] = {}
        self._changed = asyncio.Event()
        self._announced: dict[int, WorldObject] = {}
        self._questions: dict[int, object] = {}  # a token for each, since ids repeat after a new login
        self._watching_raw = False
        self._present = self.info.state == "in_world"
        self._was_ever_present = self._present
        self._arrived_at = clock()
        self._relist()
        self._announce_questions()

    def deadline(self, timeout: float | None, doing: str) -> AbstractAsyncContextManager[None]:
        return deadline(self._clock, timeout, doing)

    async def perform(self, command: topics.Command) -> None:
        """Have the sim carry it out. If we are cancelled meanwhile, so is it."""
        if self.info.state not in ("in_world", "portal_space"):
            await pause_before_failing()
            raise self._absence()
        number = secrets.randbits(52)
        self._send(msgspec.structs.replace(command, id=number))
        self._results[number] = answer = asyncio.get_running_loop().create_future()
        try:
            result = await answer
        except asyncio.CancelledError:
            self._send(topics.Cancel(number, account=self.account))
            raise
        finally:
            del self._results[number]
        if error := error_for(result):
            raise error

    def settle(self, result: topics.Result) -> None:
        if (answer := self._results.get(result.id)) and not answer.done():
            answer.set_result(result)

    async def in_world(self) -> None:
        while self.info.state != "in_world":
            if self.info.state == "failed":
                await pause_before_failing()
                raise self._absence()
            self._changed.clear()
            await self._changed.wait()

    async def surroundings_described(self, enough: Callable[[], object]) -> None:
        """Gives the server its moment to describe a place that we are coming to, or have just come to."""
        while not enough() and (
            self.info.state == "portal_space" or self._clock() < self._arrived_at + _DESCRIBING_SECONDS
        ):
            await asyncio.sleep(0.05)
            if self.mirror.stalled:
                self._arrived_at = self._clock()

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
        """A new sim knows nothing of our wishes."""
        if self._watching_raw:
            self._send(topics.WatchRaw(account=self.account))

    def catch_up(self) -> None:
        """Part of the sim's stream is lost, and with it perhaps the end of an action."""
        if self._results:
            self._send(topics.RepeatResults(self.account, tuple(self._results)))

    def take(self, message: Struct) -> None:
        """A message about this character, which the mirror has had already."""
        match message:
            case topics.Result():
                self.settle(message)
            case topics.CharacterInfo():
                self.change(message)
            case topics.Heard():
                self._hear(message)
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
            self._arrived_at = self._clock()
        failed_before, self.info = self.info.state == "failed", info
        self._changed.set()
        self._announce_questions()
        if info.state == "in_world" and not self._present:
            self._present = True
            if self._was_ever_present:
                self._emit(events.Reconnected())
            self._was_ever_present = True
        elif info.state not in ("in_world", "portal_space"):
            if self._present or (info.state == "failed" and not failed_before):
                log.info("%s", self._absence())
                self._emit(events.Disconnected(info.detail or "the connection ended", info.state == "failed"))
            self._present = False
            for number in self._results:
                self._send(topics.Cancel(number, account=self.account))  # the sim may only be frozen
                self.settle(topics.Result(self.account, number, "disconnected", str(self._absence())))
            if info.state == "failed":
                for listener in self._listeners:
                    listener._end(self._absence())

    def _hear(self, heard: topics.Heard) -> None:
        self.heard_commands.note(heard, self.info.guid)
        if heard.sender_guid:
            self.speakers[heard.sender_guid] = heard.sender
            self.speakers.move_to_end(heard.sender_guid)
            if len(self.speakers) > _SPEAKERS_KEPT:
                self.speakers.popitem(last=False)
        kind = events.Tell if heard.kind == "tell" else events.Chat
        self._emit(kind(heard.text, heard.sender, heard.sender_guid, heard.kind, heard.code))

    def _announce_questions(self) -> None:
        before, self._questions = self._questions, {}
        for question in self.info.questions:
            token = self._questions[question.id] = before.get(question.id) or object()
            if question.id not in before:
                self._emit(events.Question(question.text, partial(self._answer, question.id, token)))

    async def _answer(self, number: int, token: object, yes: bool, timeout: float | None) -> None:
        if yes is None:
            raise arguments.wrong_type("yes", "True or False", yes)
        command = topics.Answer(number, arguments.flag("yes", yes), account=self.account)
        async with self.deadline(timeout, "answering"):
            if self._present and self._questions.get(number) is not token:
                raise RefusedError("That question has lapsed, or has been answered already.")
            await self.perform(command)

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
        if info.guid not in self._announced and info.guid != self.info.guid and not info.ui_hidden:
            self._announced[info.guid] = WorldObject(self.mirror, self.account, info)
            self._emit(events.Appeared(self._announced[info.guid]))

    def _disappear(self, guid: int) -> None:
        if gone := self._announced.pop(guid, None):
            self._emit(events.Disappeared(gone))

    def _emit(self, event: events.Event) -> None:
        for listener in self._listeners:
            listener._offer(event)
