"""One account across its visits to the world: the state of its link, and what is published of it."""

import logging
from collections import deque
from collections.abc import Callable
from typing import Final

from msgspec import Struct, structs

from common.binary import Malformed
from common.bus import topics
from common.faults import log_fault
from common.messages.codec import decode_server
from common.messages.stats import HEALTH, MANA, STAMINA
from services.sim.character import Character, Passage
from services.sim.navigation.planner import Planner
from services.sim.pilot import Pilot
from services.sim.table import ObjectTable
from services.sim.tasks.task import TaskFailed

log = logging.getLogger(__name__)

_MAX_COMPLAINTS: Final = 20  # of malformed messages, in one visit
_RESULTS_KEPT: Final = 100  # for a client that has missed them
_STATE_WITHOUT_A_BODY: Final[dict[topics.LinkState, topics.CharacterState]] = {
    "offline": "offline",
    "failed": "failed",
}


class Account:
    def __init__(
        self,
        name: str,
        table: ObjectTable,
        planner: Planner,
        publish: Callable[[Struct], None],
        tell_net: Callable[[Struct], None],
        report_interval: float | None,
    ) -> None:
        self.name, self._table, self._publish, self._tell_net = name, table, publish, tell_net
        self._planner, self._report_interval = planner, report_interval
        self.character: Character | None = None
        self.raw_watchers: set[int] = set()
        self.info = topics.CharacterInfo(name, "connecting")
        self._pilot: Pilot | None = None
        self._link = topics.LinkChanged(name, "connecting")
        self._net_is_there = True
        self._complaints = 0
        self._results: deque[topics.Result] = deque(maxlen=_RESULTS_KEPT)
        self._publish(self.info)

    def link_changed(self, link: topics.LinkChanged) -> None:
        self._link = link
        if link.state != "in_world":
            self._end_visit(link.detail or "The character has left the world.")
        if link.state == "entering":
            self._complaints = 0
            self.character = Character(
                self.name, self._table, self._planner, self._publish, self._transmit, self._report_interval
            )
        self._announce()

    def net_is_there(self, there: bool) -> None:
        self._net_is_there = there
        if self._pilot and not there:
            self._pilot.abandon(TaskFailed("disconnected", "The net process has stopped."))
        self._announce()

    def net_stalled(self, stalled: bool) -> None:
        if self._pilot:
            self._pilot.net_stalled(stalled)

    def receive(self, messages: list[bytes]) -> None:
        for data in messages if self.character else ():
            assert self.character
            if self.raw_watchers:
                self._publish(topics.RawMessage(self.name, data))
            try:
                if message := decode_server(data):
                    self.character.receive(message)
            except Malformed as error:
                self._complain(data, error)
            except Exception as error:
                log_fault(log, error, f"handling message 0x{_opcode(data):04X} for {self.name}")

    def take_keys(self, sender: int, keys: topics.Keys) -> None:
        if self._pilot and self._net_is_there:
            self._pilot.take_keys(sender, keys)

    def take_command(self, sender: int, command: topics.Command) -> None:
        if isinstance(command, topics.WatchRaw):
            self.raw_watchers.add(sender)
            self.report(command, None)
        elif self._pilot and self._net_is_there:
            self._pilot.take_command(sender, command)
        else:
            self.report(command, TaskFailed("disconnected", "The character is not in the world."))

    def report(self, command: topics.Command, failure: TaskFailed | None) -> None:
        result = topics.Result(self.name, command.id)
        if failure:
            log.info("%s: %s failed: %s", self.name, type(command).__name__, failure.detail)
            result = topics.Result(self.name, command.id, failure.kind, failure.detail, failure.code)
        if not isinstance(command, topics.Cancel) or not command.which:
            self._results.append(result)
        self._publish(result)

    def repeat_results(self, numbers: tuple[int, ...]) -> None:
        ended = {result.id: result for result in self._results}
        for number in numbers:
            if number in ended:
                self._publish(ended[number])
            elif not (self._pilot and self._pilot.is_running(number)):
                lost = TaskFailed("refused", "How it ended was lost in a stall of over 30 s.")
                self.report(topics.Command(account=self.name, id=number), lost)

    def sender_stalled(self, sender: int, stalled: bool) -> None:
        if self._pilot:
            self._pilot.sender_stalled(sender, stalled)

    def sender_left(self, sender: int) -> None:
        self.raw_watchers.discard(sender)
        if self._pilot:
            self._pilot.sender_left(sender)

    def tick(self) -> None:
        try:
            if self.character:
                self._tick(self.character)
        except Exception as error:
            failure = TaskFailed("refused", log_fault(log, error, f"moving {self.name}"))
            if self._pilot:
                self._pilot.abandon(failure)

    def _tick(self, character: Character) -> None:
        character.tick()
        if character.controller and not self._pilot:
            self._pilot = Pilot(character, character.controller, self.report)
        if (
            character.sheet_changed
            or self._state() != self.info.state
            or character.questions.open != self.info.questions
        ):
            self._announce()
        if self._pilot:
            self._pilot.tick()
        if character.stuck_in_portal_space and self._report_interval is not None:
            log.warning(
                "%s is stuck in portal space, and is logged off and on again.", self.info.name or self.name
            )
            self.link_changed(
                topics.LinkChanged(self.name, "leaving", self._link.name, "Stuck in portal space.")
            )
            self._tell_net(topics.EnterWorld(self.name))

    def describe(self, with_objects: bool) -> None:
        self._publish(self.info)
        if with_objects:
            listed = self.character.awareness.listed.values() if self.character else ()
            self._publish(topics.ObjectsListed(self.name, list(listed)))

    def _transmit(self, action: bytes) -> None:
        if self._link.state in ("entering", "in_world"):
            self._tell_net(topics.Transmit(self.name, action))

    def _end_visit(self, why: str) -> None:
        if self._pilot:
            self._pilot.abandon(TaskFailed("disconnected", why))
        if self.character:
            self.character.leave()
        self.character = self._pilot = None

    def _state(self) -> topics.CharacterState:
        if not self._net_is_there and self._link.state != "failed":
            return "offline"
        if not (self.character and self.character.thing):
            return _STATE_WITHOUT_A_BODY.get(self._link.state, "connecting")
        return "in_world" if self.character.passage is Passage.ARRIVED else "portal_space"

    def _announce(self) -> None:
        character, state = self.character, self._state()
        thing = character.thing if character else None
        detail = (
            "The net process has stopped."
            if state == "offline" and not self._net_is_there
            else self._link.detail
        )
        name = thing.name if thing else self._link.name or self.info.name
        info = topics.CharacterInfo(self.name, state, name, detail, thing.guid if thing else 0)
        if character and (sheet := character.sheet):
            character.sheet_changed = False
            vitals = sheet.vital(HEALTH), sheet.vital(STAMINA), sheet.vital(MANA)
            info = topics.CharacterInfo(
                self.name, state, name, detail, info.guid, sheet.abilities().run_rate, *vitals
            )
        if character:
            info = structs.replace(info, questions=character.questions.open)
        if info != self.info:
            self.info = info
            self._publish(info)

    def _complain(self, data: bytes, error: Malformed) -> None:
        self._complaints += 1
        if self._complaints <= _MAX_COMPLAINTS:
            log.warning("Skipped a malformed message 0x%04X: %s", _opcode(data), error)


def _opcode(data: bytes) -> int:
    return int.from_bytes(data[:4], "little")
