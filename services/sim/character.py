"""One visit of a hosted character to the world: what its connection says, and what it answers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import Final

from msgspec import Struct

from common.bus import topics
from common.messages import objects, ping, position_reports, questions, stats, use
from common.messages.codec import GameEvent, code_at, encode_action
from common.messages.layout import Action, Message
from common.messages.movement import UpdateMotion, UpdatePosition, VectorUpdate
from services.sim.awareness import Awareness
from services.sim.gate import Verdict, is_newer
from services.sim.hearing import line_for
from services.sim.motion.controller import Controller
from services.sim.navigation.planner import Planner
from services.sim.physics.body import HIDDEN
from services.sim.questions import Questions
from services.sim.sheet import Sheet
from services.sim.table import ObjectTable
from services.sim.things import Thing
from services.sim.use_queue import UseQueue

# Seconds after which only a relog helps. ACE says where a teleport leads at once, but holds the character
# until the landblock's objects are loaded, which takes long on a slow server. It allows five minutes.
PLACE_LIMIT: Final = 20.0
ARRIVAL_LIMIT: Final = 300.0
_REVIEW_TICKS: Final = 15


class Passage(Enum):
    """The way into the world, after a login or a teleport. Each step leads to the next."""

    AWAITING_PLACE = auto()
    LOADING_LAND = auto()
    AWAITING_REVEAL = auto()  # ACE ignores a character until it has answered LoginComplete
    ARRIVED = auto()


class Character:
    def __init__(
        self,
        account: str,
        table: ObjectTable,
        planner: Planner,
        publish: Callable[[Struct], None],
        transmit: Callable[[bytes], None],
        report_interval: float | None,
    ) -> None:
        """With no `report_interval` the character is only watched, as in a replay: the server moves it."""
        self.account, self.table, self.stage = account, table, table.stage
        self.planner, self.publish, self._transmit = planner, publish, transmit
        self._report_interval = report_interval
        self.awareness = Awareness(account, table, self.stage.dats, publish)
        self.guid = 0
        self.thing: Thing | None = None
        self.controller: Controller | None = None
        self.sheet: Sheet | None = None
        self.sheet_changed = False
        self.passage = Passage.AWAITING_PLACE
        self.passage_since = self.stage.now
        self.arrivals = 0
        self.questions = Questions(self.send)
        self.uses = UseQueue(lambda: self.stage.now)
        self.use_committed = False  # the server is about to carry out a Use, so it must not be begun again
        self.pings_sent = self.pings_answered = 0
        self._inboxes: list[list[object]] = []

    @property
    def stuck_in_portal_space(self) -> bool:
        limit = PLACE_LIMIT if self.passage is Passage.AWAITING_PLACE else ARRIVAL_LIMIT
        return self.passage is not Passage.ARRIVED and self.stage.now - self.passage_since > limit

    def send(self, action: Action) -> None:
        self.transmit(encode_action(action))

    def transmit(self, action: bytes) -> None:
        self.pings_sent += code_at(action) == ping.Ping.code
        self._transmit(action)

    @contextmanager
    def listening(self) -> Iterator[list[object]]:
        """A list that fills with the server's words and answers."""
        inbox: list[object] = []
        self._inboxes.append(inbox)
        try:
            yield inbox
        finally:
            self._inboxes = [other for other in self._inboxes if other is not inbox]

    def leave(self) -> None:
        if self.thing and self.thing.hosted:
            self.table.give_up_hosting(self.thing)
        self.awareness.forget_all()

    def tick(self) -> None:
        if not (self.thing and self.thing.actor):
            return
        if self.passage is Passage.LOADING_LAND and self.thing.actor.settled:
            self.send(position_reports.LoginComplete())
            self._pass_to(Passage.AWAITING_REVEAL)
        elif self.passage is Passage.AWAITING_REVEAL and not self.thing.state & HIDDEN:
            self._arrive(self.thing)
        if self.controller:
            self.controller.tick()
        if (self.stage.ticks + self.guid) % _REVIEW_TICKS == 0:  # by guid, to spread a fleet's reviews
            self.awareness.review(self.thing.actor.position, self.stage.now)

    def receive(self, message: Message) -> None:
        match message:
            case UpdatePosition() | UpdateMotion() | VectorUpdate():
                self._receive_movement(message)
            case objects.CreateObject():
                self._receive_description(message)
            case objects.PlayerCreate():
                self.guid = self.guid or message.guid
            case objects.PlayerTeleport():
                if self.thing and is_newer(message.teleport_sequence, self.thing.gate.teleport):
                    self._pass_to(Passage.AWAITING_PLACE)
            case objects.SetState():
                if thing := self._subject(message.guid, message.instance_sequence):
                    self.table.set_state(thing, message)
            case objects.ObjDescEvent():
                if thing := self._subject(message.guid, message.instance_sequence):
                    self.table.restyle(thing, message)
            case objects.PickupEvent():
                if thing := self._subject(message.guid, message.instance_sequence):
                    self.table.pick_up(thing, message)
            case objects.ParentEvent():
                if thing := self._subject(message.child):
                    self.table.attach(thing, message)
            case objects.DeleteObject():
                thing = self.awareness.known.get(message.guid)
                current = thing and (
                    thing.hosted or not is_newer(thing.gate.instance, message.instance_sequence)
                )
                if thing and current and thing is not self.thing:
                    self.awareness.forget(thing)
            case objects.InventoryRemoveObject():
                if (thing := self.awareness.known.get(message.guid)) and not thing.in_world:
                    self.awareness.forget(thing)
            case GameEvent(event=objects.PutInContainer() as event):
                if thing := self._subject(event.item):
                    self.table.hand_over(thing, container=event.container)
            case GameEvent():
                self._receive_news(message.event)
            case _:
                self._receive_news(message)

    def _subject(self, guid: int, instance: int | None = None) -> Thing | None:
        """The object that a message is about, unless this connection has no say over it."""
        thing = self.awareness.known.get(guid)
        if thing is None or instance not in (None, thing.gate.instance):
            return None
        self.awareness.notice(thing)
        return None if thing.hosted and thing is not self.thing else thing

    def _receive_movement(self, message: UpdatePosition | UpdateMotion | VectorUpdate) -> None:
        thing = self._subject(message.guid, message.instance_sequence)
        if thing is None:
            return
        if isinstance(message, VectorUpdate):
            self.table.launch(thing, message)
        elif thing is self.thing and self.controller:
            self._receive_own_movement(thing, self.controller, message)
        elif isinstance(message, UpdateMotion):
            self.table.animate(thing, message)
        else:
            self.table.move(thing, message)
            if thing is self.thing and self.passage is Passage.AWAITING_PLACE:
                self._pass_to(Passage.LOADING_LAND)

    def _receive_own_movement(
        self, thing: Thing, controller: Controller, message: UpdatePosition | UpdateMotion
    ) -> None:
        """Most of these only echo what we sent, a round trip late, and must not move us."""
        if isinstance(message, UpdateMotion):
            if thing.gate.admit_motion(message) and not message.autonomous:
                controller.obey(message.movement)
            return
        verdict = thing.gate.admit_position(message, own=True)
        if verdict is Verdict.FORCED:
            controller.force_position(message.position)
        elif verdict is Verdict.TELEPORTED:
            controller.teleport(message.position)
            self._pass_to(Passage.LOADING_LAND)

    def _receive_description(self, message: objects.CreateObject) -> None:
        own = message.guid == self.guid
        thing = self.table.create(message, self.account, own) if message.guid else None
        if thing is None:
            return
        self.awareness.described(thing)
        if own and thing.actor and not self.thing:
            self.thing = thing
            if self._report_interval is not None:
                thing.hosted = True
                self.controller = Controller(thing.actor, self.send, thing.gate.stamps, self._report_interval)
            self._heed_sheet()
            self._pass_to(Passage.LOADING_LAND)

    def _receive_news(self, news: object) -> None:
        if isinstance(news, stats.PlayerDescription):
            self.sheet = Sheet(news, self.stage.dats.skill_table(), self.stage.now)
            self._heed_sheet()
        elif self.sheet and self.sheet.apply(news, self.stage.now):
            self._heed_sheet()
        else:
            match news:
                case use.UseDone():
                    self.uses.answered(news)
                case ping.Pong():
                    self.pings_answered = min(self.pings_answered + 1, self.pings_sent)
                case questions.ConfirmationRequest():
                    self.publish(topics.Heard(self.account, "system", self.questions.ask(news).text))
                case questions.ConfirmationDone():
                    self.questions.lapse(news)
            if line := line_for(news, self.account, self.guid):
                self.publish(line)
            for inbox in self._inboxes:
                inbox.append(news)

    def _heed_sheet(self) -> None:
        self.sheet_changed = True
        if self.sheet and self.controller:
            self.controller.set_abilities(self.sheet.abilities())

    def _pass_to(self, passage: Passage) -> None:
        self.passage, self.passage_since = passage, self.stage.now
        if self.controller and passage is Passage.AWAITING_PLACE:
            self.controller.enter_portal_space()
        if self.thing and self.thing.position and passage is Passage.LOADING_LAND:
            self.awareness.review(self.thing.position, self.stage.now, teleported=True)

    def _arrive(self, thing: Thing) -> None:
        self._pass_to(Passage.ARRIVED)
        if self.controller:
            self.controller.leave_portal_space()
        if self.arrivals and thing.position:
            self.publish(topics.Teleported(self.account, thing.position))
        self.arrivals += 1
