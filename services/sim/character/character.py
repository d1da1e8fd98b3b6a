"""One visit of a hosted character to the world: what its features share."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Final

from msgspec import Struct, structs

from common.binary import Malformed
from common.bus import topics
from common.messages import ping, position_reports
from common.messages.codec import code_at, decode_action, encode, encode_action
from common.messages.layout import Action, ClientMessage
from services.sim.character.combat_memory import CombatMemory
from services.sim.character.entry import EntryPhase
from services.sim.character.known_objects import KnownObjects
from services.sim.character.pacing import Pacer
from services.sim.character.requests import RequestQueue
from services.sim.character.states import StateStore
from services.sim.character.stats import CharacterStats
from services.sim.character.tasks import NEXT_TICK, Inbox, Signal, Task, TaskFailed, Wait
from services.sim.motion.controller import Controller
from services.sim.navigation.planner import Planner
from services.sim.physics.body import HIDDEN
from services.sim.portals.portal_map import PortalMap
from services.sim.world.game_object import GameObject
from services.sim.world.object_table import ObjectTable

_LINES_KEPT: Final = 100
_RECEIPT_PATIENCE: Final = 25.0  # seconds
_ARRIVED: Final = EntryPhase.ARRIVED  # since looking up an enum's member is slow


class Character:
    __slots__ = (
        "_action_watchers", "_background", "_inboxes", "_pings_answered", "_pings_sent", "_report_interval",
        "_tell_net", "account", "arrivals", "chat_history", "combat", "committed", "controller", "deaths",
        "dying", "guid", "inventory", "joining", "known_objects", "motion_world", "net_back_at", "phase",
        "phase_since", "planner", "player", "portals", "publish", "requests", "room_pacer", "states", "stats",
        "table",
    )  # fmt: skip

    def __init__(
        self,
        account: str,
        table: ObjectTable,
        planner: Planner,
        portals: PortalMap,
        states: StateStore,
        publish: Callable[[Struct], None],
        tell_net: Callable[[Struct], None],
        room_pacer: Pacer,
        report_interval: float | None,
    ) -> None:
        """With no `report_interval` the character is only watched, as in a replay: the server moves it."""
        self.account, self.table, self.motion_world = account, table, table.motion_world
        self.planner, self.states, self.publish = planner, states, publish
        self._tell_net, self._report_interval = tell_net, report_interval
        self.room_pacer = room_pacer  # shared by all the sim's characters
        self.portals = portals  # likewise
        self.known_objects = KnownObjects(account, table, self.motion_world.dats, publish)
        self.inventory = self.known_objects.inventory
        self.requests = RequestQueue(self.transmit, lambda: self.now, lambda: self.net_back_at)
        self.guid = 0
        self.player: GameObject | None = None
        self.controller: Controller | None = None
        self.stats: CharacterStats | None = None
        self.phase, self.phase_since = EntryPhase.AWAITING_PLACE, self.now
        self.arrivals = self.deaths = 0
        self.dying = False  # from the killing blow until the teleport to the life stone
        self.combat = CombatMemory()
        self.chat_history: deque[topics.Heard] = deque(maxlen=_LINES_KEPT)
        self.committed = False  # the movement under way is nearly over, and must not be begun again
        self.joining = False  # a request to form or join a fellowship is out
        self.net_back_at = -math.inf  # when its last stall ended; infinite during one
        self._pings_sent = self._pings_answered = 0
        self._action_watchers: dict[int, list[Callable[[Action], None]]] = {}  # by the action's code
        self._inboxes: list[Inbox] = []
        self._background: list[tuple[Task[None], Wait]] = []

    @property
    def now(self) -> float:
        return self.motion_world.now

    @property
    def arrived(self) -> bool:
        return self.phase is _ARRIVED

    @property
    def mode(self) -> topics.Mode:
        return self.states.get(topics.CombatState).mode

    @property
    def dead(self) -> bool:
        """This lasts a little beyond `dying`, until the server restores the vitals."""
        return self.states.get(topics.CombatState).dead

    def update_combat(self, **changes: object) -> None:
        self.states.set(structs.replace(self.states.get(topics.CombatState), **changes))

    def set_dead(self, dead: bool) -> None:
        if dead != self.dead:
            self.dying = dead and self.arrived
            self.deaths += dead
            self.update_combat(dead=dead)

    # Entering and leaving the world

    def embody(self, player: GameObject) -> None:
        """The server has described the character's own object."""
        assert player.actor
        self.player = player
        if self._report_interval is not None:
            player.hosted = True
            self.controller = Controller(
                player.actor, self.send, player.sequences.stamps, self._report_interval
            )
        self.enter(EntryPhase.LOADING_LAND)

    def enter(self, phase: EntryPhase) -> None:
        self.phase, self.phase_since, self.dying = phase, self.now, False
        position = self.player.position if self.player else None
        if phase is EntryPhase.AWAITING_PLACE and self.controller:
            self.controller.enter_portal_space()
        elif phase is EntryPhase.LOADING_LAND and position:
            self.known_objects.review(position, self.now, teleported=True)
        elif phase is EntryPhase.ARRIVED:
            if self.controller:
                self.controller.leave_portal_space()
            if self.arrivals and position:
                self.publish(topics.Teleported(self.account, position))
            self.arrivals += 1

    def leave(self) -> None:
        if self.player and self.player.hosted:
            self.table.give_up_hosting(self.player)
        self.known_objects.forget_all()
        self.states.reset()

    def tick(self) -> None:
        if not (self.player and self.player.actor):
            return
        if self.phase is not _ARRIVED:
            self._go_on_entering(self.player, self.player.actor.settled)
        if self.controller:
            self.controller.tick()
        if self.now >= self.next_review:
            self.known_objects.review(self.player.actor.position, self.now)
        if self._background:
            self._run_background()

    @property
    def next_review(self) -> float:
        """When `tick` will next look over what is in view, if the body stays in its cell."""
        return (
            self.known_objects.review_due(self.player.actor.body.cell)
            if self.player and self.player.actor
            else math.inf
        )

    def background_waits(self) -> list[Wait]:
        return [wait for _, wait in self._background]

    def start(self, task: Task[None]) -> None:
        """Runs a task that belongs to no command. Each tick, it comes before those that do."""
        self._background.append((task, NEXT_TICK))

    def _go_on_entering(self, player: GameObject, land_is_loaded: bool) -> None:
        if self.phase is EntryPhase.LOADING_LAND and land_is_loaded:
            self.send(position_reports.LoginComplete())
            self.enter(EntryPhase.AWAITING_REVEAL)
        elif self.phase is EntryPhase.AWAITING_REVEAL and not player.state & HIDDEN:
            self.enter(EntryPhase.ARRIVED)

    def _run_background(self) -> None:
        for _ in range(len(self._background)):
            task, wait = self._background.pop(0)
            if then := next(task, None) if wait.is_over(self.now) else wait:
                self._background.append((task, then))

    # To and from the server

    def send(self, action: Action) -> None:
        self.transmit(encode_action(action))

    def transmit(self, action: bytes) -> None:
        code = code_at(action)
        self._pings_sent += code == ping.Ping.code
        self._tell_net(topics.Transmit(self.account, action))
        for watcher in self._action_watchers.get(code, ()):
            with suppress(Malformed):  # a script may send any bytes
                if decoded := decode_action(action):
                    watcher(decoded)

    def watch_actions(self, watcher: Callable[[Action], None], *kinds: type[Action]) -> None:
        """It is called with each action of these kinds that is sent, whoever sends it."""
        for kind in kinds:
            self._action_watchers.setdefault(kind.code, []).append(watcher)

    def send_message(self, message: ClientMessage) -> None:
        self._tell_net(topics.TransmitMessage(self.account, encode(message)))

    def offer(self, message: object) -> None:
        """Hands one of the server's messages to whatever waits for it."""
        self.requests.offer(message)
        if isinstance(message, ping.Pong):
            self._pings_answered = min(self._pings_answered + 1, self._pings_sent)
        for inbox in self._inboxes:
            inbox.offer(message)

    def inform(self, text: str, code: int = 0, combat: bool = False) -> None:
        """Puts a line of the server's, or our wording of one, into the chat."""
        if text:
            self.hear(topics.Heard(self.account, "system", text, code=code, combat=combat))

    def hear(self, line: topics.Heard) -> None:
        self.chat_history.append(line)
        self.publish(line)

    # For tasks

    def object_in_view(self, guid: int) -> GameObject:
        if guid not in self.known_objects.listed:
            raise TaskFailed("target_gone", f"Object 0x{guid:08X} is not in view.")
        return self.known_objects.known[guid]

    @contextmanager
    def listening(self, *kinds: type) -> Iterator[Inbox]:
        self._inboxes.append(inbox := Inbox(kinds))
        try:
            yield inbox
        finally:
            self._inboxes.remove(inbox)

    @contextmanager
    def committing(self, at_once: bool = True) -> Iterator[None]:
        """While `committed`, a movement runs on through a stall, rather than waiting to be begun again."""
        self.committed = at_once
        try:
            yield
        finally:
            self.committed = False

    def sleep(self, seconds: float) -> Task[None]:
        if seconds > 1e-6:
            yield Wait(self.now + seconds)

    def wait_until(
        self, condition: Callable[[], object], seconds: float, signal: Signal | None = None
    ) -> Task[bool]:
        """Whether it came true in time. It is tested when the signal is raised, or else each tick."""
        limit = Wait(self.now + seconds)
        while not condition():
            if limit.is_over(self.now):
                return False
            if signal:
                signal.raised = False
            yield Wait(limit.deadline, signal) if signal else NEXT_TICK
        return True

    def receipt(self, *kinds: type) -> Task[list[object]]:
        """Waits until the server has acted on all that has been sent. Gives its answers to the last action.

        They name no request, but they come in order. So a ping follows, and what lies between its pong and
        the pong before is ours, along with whatever else of these kinds the server said just then.
        """
        with self.listening(ping.Pong, *kinds) as inbox:
            earlier = self._pings_sent - self._pings_answered
            self.send(ping.Ping())
            number = self._pings_sent
            while not (
                yield from self.wait_until(lambda: self._pings_answered >= number, _RECEIPT_PATIENCE, inbox)
            ):
                if self.now < self.net_back_at + _RECEIPT_PATIENCE:
                    continue
                # If pongs do come, a ping was lost, which would put all later ones out of step. If none
                # does they may only be late, and must not then be taken for the answers to later pings.
                if inbox.first(ping.Pong):
                    self._pings_answered = number
                raise TaskFailed("refused", f"The server did not answer within {_RECEIPT_PATIENCE:g} s.")
        answers: list[list[object]] = [[]]
        for message in inbox.messages:
            if isinstance(message, ping.Pong):
                answers.append([])
            else:
                answers[-1].append(message)
        return answers[min(earlier, len(answers) - 1)]
