"""One account across its visits to the world: the state of its link, and the results of its commands."""

import logging
import math
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Final, NamedTuple

from msgspec import Struct, structs

from common.binary import Malformed
from common.bus import topics
from common.faults import log_fault
from common.handlers import Dispatcher
from common.messages.codec import GameEvent, decode_server
from common.messages.objects import CreateObject
from services.sim.character.character import Character
from services.sim.character.entry import EntryPhase
from services.sim.character.feature import Feature
from services.sim.character.idling import Idling
from services.sim.character.lobby import LobbyRelay
from services.sim.character.pacing import Pacer
from services.sim.character.scheduler import CommandScheduler
from services.sim.character.states import StateStore
from services.sim.character.tasks import NEXT_TICK, TaskFailed
from services.sim.motion.actor import Actor
from services.sim.navigation.planner import Planner
from services.sim.portals.portal_map import PortalMap
from services.sim.world.object_table import ObjectTable

log = logging.getLogger(__name__)

_MAX_COMPLAINTS: Final = 20  # of malformed messages, in one visit
_RESULTS_KEPT: Final = 100  # for a client that has missed them
_STATE_WITHOUT_A_BODY: Final[dict[topics.LinkState, topics.CharacterState]] = {
    "offline": "offline",
    "failed": "failed",
}
_CREATE_OBJECT: Final = CreateObject.opcode.to_bytes(4, "little")
_description: Final = lru_cache(maxsize=2048)(decode_server)  # all who see an object get the same bytes


class SimServices(NamedTuple):
    """What the sim gives to all its accounts."""

    table: ObjectTable
    planner: Planner
    portals: PortalMap
    room_pacer: Pacer
    features: Sequence[type[Feature]]
    publish: Callable[[Struct], None]
    tell_net: Callable[[Struct], None]
    report_interval: float | None


class HostedAccount:
    __slots__ = (
        "_announced_phase", "_complaints", "_features", "_handlers", "_idling", "_link", "_net_is_there",
        "_raw_watchers", "_results", "_sim", "_states", "actor", "character", "lobby", "name", "scheduler",
    )  # fmt: skip

    def __init__(self, name: str, sim: SimServices) -> None:
        self.name, self._sim = name, sim
        self.character: Character | None = None
        self.actor: Actor | None = None  # the character's, kept at hand since the sim needs it on every tick
        self.scheduler: CommandScheduler | None = None  # once the character can be steered
        self._features: list[Feature] = []
        self._handlers = Dispatcher(())
        self._states = StateStore(name, sim.publish)
        self.lobby = LobbyRelay(name, self._states, sim.table.motion_world.dats, sim.tell_net)
        self._raw_watchers: set[int] = set()
        self._link = topics.LinkChanged(name, "connecting")
        self._net_is_there = True
        self._announced_phase: EntryPhase | None = None
        self._idling: Idling | None = None
        self._complaints = 0
        self._results: deque[topics.Result] = deque(maxlen=_RESULTS_KEPT)
        self.describe(with_objects=True)  # for whoever asked before net had named this account

    @property
    def info(self) -> topics.CharacterInfo:
        return self._states.get(topics.CharacterInfo)

    # From net

    def link_changed(self, link: topics.LinkChanged) -> None:
        self._link, self._idling = link, None
        self.lobby.link_changed(link)
        if link.state != "in_world":
            self._end_visit(link.detail or "The character has left the world.")
        if link.state == "entering":
            self._begin_visit()
        self._announce()

    def net_is_there(self, there: bool) -> None:
        self._idling = None
        self._net_is_there = there
        if self.scheduler and not there:
            self.scheduler.abandon(TaskFailed("disconnected", "The net process has stopped."))
        self._announce()

    def net_stalled(self, stalled: bool) -> None:
        self._idling = None
        if self.character:
            self.character.net_back_at = math.inf if stalled else self.character.now
        if self.scheduler:
            self.scheduler.net_stalled(stalled)

    def receive(self, messages: list[bytes]) -> None:
        if not (character := self.character):
            return
        self._idling = None
        for data in messages:
            if self._raw_watchers:
                self._sim.publish(topics.RawMessage(self.name, data))
            try:
                if message := (_description if data[:4] == _CREATE_OBJECT else decode_server)(data):
                    news = message.event if isinstance(message, GameEvent) else message
                    character.offer(news)  # tasks resume only at the tick, and so after the handlers
                    self._handlers.dispatch(news)
            except Malformed as error:
                self._complain(data, error)
            except Exception as error:
                log_fault(log, error, f"handling message 0x{_opcode(data):04X} for {self.name}")
        self.actor = character.player.actor if character.player else None

    # From views and bots

    def take_keys(self, sender: int, keys: topics.Keys) -> None:
        self._idling = None
        if self.scheduler and self._net_is_there:
            self.scheduler.take_keys(sender, keys)

    def take_command(self, sender: int, command: topics.Command[Any]) -> None:
        self._idling = None
        if isinstance(command, topics.WatchRaw):  # it outlasts a visit, as no task does
            self._raw_watchers.add(sender)
            self._skip_neighbours()
            self._report(command, None)
        elif self.scheduler and self._net_is_there:
            self.scheduler.take_command(sender, command)
        else:
            self._report(command, TaskFailed("disconnected", "The character is not in the world."))

    def describe(self, with_objects: bool) -> None:
        self._states.publish_all(bulky_too=with_objects)
        if with_objects:
            listed = self.character.known_objects.listed.values() if self.character else ()
            self._sim.publish(topics.ObjectsListed(self.name, list(listed)))

    def repeat_results(self, numbers: tuple[int, ...]) -> None:
        ended = {result.id: result for result in self._results}
        for number in numbers:
            if number in ended:
                self._sim.publish(ended[number])
            elif not (self.scheduler and self.scheduler.is_running(number)):
                lost = TaskFailed("refused", "The command or its result was lost in a stall of over 30 s.")
                self._report(topics.Command(account=self.name, id=number), lost)

    def sender_stalled(self, sender: int, stalled: bool) -> None:
        self._idling = None
        if self.scheduler:
            self.scheduler.sender_stalled(sender, stalled)

    def sender_left(self, sender: int) -> None:
        self._idling = None
        if sender in self._raw_watchers:
            self._raw_watchers.remove(sender)
            self._skip_neighbours()
        if self.scheduler:
            self.scheduler.sender_left(sender)

    def tick(self, now: float) -> None:
        if self._idling and self._idling.lasts(now):
            return
        self._idling = None
        try:
            if self.character:
                self._tick(self.character)
        except Exception as error:
            failure = TaskFailed("refused", log_fault(log, error, f"moving {self.name}"))
            if self.scheduler:
                self.scheduler.abandon(failure)

    def _tick(self, character: Character) -> None:
        character.tick()
        if character.controller and not self.scheduler:
            self.scheduler = CommandScheduler(character, character.controller, self._features, self._report)
            self._skip_neighbours()
        if character.phase is not self._announced_phase:
            self._announce()
        if self.scheduler:
            self.scheduler.tick()
        if character.arrived:
            self._idling = self._idle(character)
        elif self._sim.report_interval is not None:
            self._relog_if_stuck(character)

    def _idle(self, character: Character) -> Idling | None:
        controller, scheduler = character.controller, self.scheduler
        if not (controller and scheduler) or NEXT_TICK in (waits := scheduler.waits()):
            return None
        if (due := controller.due) == -math.inf:
            return None
        return Idling(controller.actor, min(due, character.next_review), waits + character.background_waits())

    def _relog_if_stuck(self, character: Character) -> None:
        if character.phase.is_overdue(character.now - max(character.phase_since, character.net_back_at)):
            log.warning(
                "%s is stuck in portal space, and is logged off and on again.", self._link.name or self.name
            )
            self.link_changed(
                topics.LinkChanged(self.name, "leaving", self._link.name, "Stuck in portal space.")
            )
            self._sim.tell_net(topics.EnterWorld(self.name))

    def _begin_visit(self) -> None:
        sim, self._complaints = self._sim, 0
        self.character = Character(
            self.name,
            sim.table,
            sim.planner,
            sim.portals,
            self._states,
            sim.publish,
            self._tell_net,
            sim.room_pacer,
            sim.report_interval,
        )
        self._features = [feature(self.character) for feature in sim.features]
        self._handlers = Dispatcher(self._features)

    def _end_visit(self, why: str) -> None:
        if self.scheduler:
            self.scheduler.abandon(TaskFailed("disconnected", why))
        if self.character:
            self.character.leave()
        self.character = self.actor = self.scheduler = None
        self._features, self._handlers = [], Dispatcher(())

    def _skip_neighbours(self) -> None:
        """Their own connections move them, so only a watcher of raw messages wants to hear of it."""
        if self.scheduler:
            self._tell_net(topics.SkipNeighbours(self.name, skip=not self._raw_watchers))

    def _tell_net(self, message: Struct) -> None:
        if self._link.state in ("entering", "in_world"):
            self._sim.tell_net(message)

    def _report(self, command: topics.Command[Any], failure: TaskFailed | None, value: object = None) -> None:
        result = topics.Result(self.name, command.id, value=value)
        if failure:
            log.info("%s: %s failed: %s", self.name, type(command).__name__, failure.detail)
            result = topics.Result(
                self.name, command.id, failure.kind, failure.detail, failure.code, reason=failure.reason
            )
        if not isinstance(command, topics.Cancel) or not command.which:
            self._results.append(result)
        self._sim.publish(result)

    def _state(self) -> topics.CharacterState:
        if not self._net_is_there and self._link.state != "failed":
            return "offline"
        if not (self.character and self.character.player):
            return _STATE_WITHOUT_A_BODY.get(self._link.state, "connecting")
        return "in_world" if self.character.arrived else "portal_space"

    def _announce(self) -> None:
        before, state = self.info, self._state()
        self._announced_phase = self.character.phase if self.character else None
        player = self.character.player if self.character else None
        info = structs.replace(
            before if self.character else topics.CharacterInfo(self.name),
            state=state,
            name=player.name if player else self._link.name or before.name,
            detail="The net process has stopped."
            if state == "offline" and not self._net_is_there
            else self._link.detail,
            guid=player.guid if player else 0,
        )
        self._states.set(info)

    def _complain(self, data: bytes, error: Malformed) -> None:
        self._complaints += 1
        if self._complaints <= _MAX_COMPLAINTS:
            log.warning("Skipped a malformed message 0x%04X: %s", _opcode(data), error)


def _opcode(data: bytes) -> int:
    return int.from_bytes(data[:4], "little")
