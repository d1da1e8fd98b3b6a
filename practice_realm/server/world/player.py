"""A character while it is in the world. State that belongs to one feature is kept in its rule."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, Final, NamedTuple, TypeVar

from msgspec.structs import replace

from common.dat.library import Dats
from common.handlers import Dispatcher
from common.messages import stats
from common.messages.chat import SystemChat, TransientText
from common.messages.codec import GameEvent
from common.messages.combat import PEACE_MODE
from common.messages.flags import ChatType, DescriptionFlag, PhysicsState, SkillId
from common.messages.layout import Message, ServerEvent, ServerMessage
from common.messages.objects import Sequences
from common.messages.position_reports import Stamps
from common.messages.properties import UpdateGuid
from practice_realm.server.accounts.store import CharacterRecord
from practice_realm.server.connection import ServerConnection, queued
from practice_realm.server.world.combatant import Combatant, Harm
from practice_realm.server.world.objects import ServerModel, ServerObject, creature_weenie

_BODY: Final = PhysicsState.GRAVITY | PhysicsState.EDGE_SLIDE
IN_PORTAL_SPACE: Final = _BODY | PhysicsState.HIDDEN | PhysicsState.IGNORE_COLLISIONS
IN_THE_WORLD: Final = _BODY | PhysicsState.REPORT_COLLISIONS

_CURRENT_ATTACKER: Final = 11  # a guid property

_Rule = TypeVar("_Rule")


class ExhaustionChanged:
    """The player's stamina has run out, or has begun to come back."""


class VitalReported:
    """The client has been told of one of its vitals."""


class Slain(NamedTuple):
    """The player's health has run out."""

    harm: Harm


class Player(Combatant):
    def __init__(
        self, dats: Dats, character: CharacterRecord, connection: ServerConnection, model: ServerModel
    ) -> None:
        weenie = creature_weenie(character.name, 1, DescriptionFlag.PLAYER)
        weenie = replace(weenie, items_capacity=102, containers_capacity=7)
        super().__init__(
            dats, character.guid, weenie, model, character.position, IN_PORTAL_SPACE, character.sheet
        )
        character.logins += 1
        self.character = character
        self.connection = connection
        self.possessions = character.possessions
        self.wielded = character.possessions.wielded
        self.sequences = Sequences(instance=character.logins & 0xFFFF)
        self.known: dict[ServerObject, float] = {}  # the objects that it knows, and when it will forget each
        self.teleported_at = -math.inf
        self.busy = False  # with something that a Use or a spell may not interrupt
        self.leaving = False
        self.trade_partner = 0  # TradeRule changes it
        self.mode = PEACE_MODE  # CombatRule changes it
        self._last_attacker = 0
        self._rules: dict[type, Any] = {}
        self._dispatcher = Dispatcher(())
        self._events = 0
        self._updates: Counter[tuple[int, int]] = Counter()

    @property
    def in_portal_space(self) -> bool:
        return self.state == IN_PORTAL_SPACE

    @property
    def stamps(self) -> Stamps:
        """The sequence numbers that a client which is up to date puts in its reports."""
        now = self.sequences
        return Stamps(now.instance, now.server_control, now.teleport, now.force_position)

    @property
    def vulnerable(self) -> bool:
        return super().vulnerable and not (self.leaving or self.in_portal_space)

    @property
    def jump_skill(self) -> int:
        return self.sheet.skill(SkillId.JUMP)

    def attach(self, rules: Iterable[object]) -> None:
        """Gives the player its rules, which can only be made once it exists."""
        self._rules = {type(rule): rule for rule in rules}
        self._dispatcher = Dispatcher(self._rules.values())

    def rule(self, kind: type[_Rule]) -> _Rule:
        """This player's rule of that class."""
        rule: _Rule = self._rules[kind]
        return rule

    def dispatch(self, message: object) -> None:
        """Hands an action of the client's, or an event of a rule's, to the rules that handle it."""
        self._dispatcher.dispatch(message)

    def send_event(self, event: ServerEvent) -> None:
        """Sends the client a numbered game event, unless the player is already leaving."""
        if not self.leaving:
            self._events += 1
            self.connection.send(GameEvent(self.guid, self._events, event))

    def inform(self, text: str, chat_type: int = ChatType.BROADCAST) -> None:
        """Puts a line from the server in the client's chat."""
        self.connection.send(SystemChat(text, chat_type))

    def notify(self, text: str) -> None:
        """Shows the client a passing notice, which is how ACE gives the reason for many refusals."""
        self.send_event(TransientText(text))

    def broadcast_to_others(self, message: Message) -> None:
        entry = queued(message)
        for guid, connection in self.observers.items():
            if guid != self.guid:
                connection.send_queue.append(entry)

    def set_int(self, key: int, value: int) -> None:
        self.send_update(stats.UpdateInt, key, value)

    def store_int(self, key: int, value: int) -> None:
        """Like `set_int`, for a property that the sheet keeps."""
        self.sheet.ints[key] = value
        self.set_int(key, value)

    def send_update(self, kind: type[ServerMessage], key: int, value: object) -> None:
        """Sends one of the messages that hold a sequence number, a key and its new value."""
        make: Callable[..., ServerMessage] = kind
        self.connection.send(make(self.next_update(kind.opcode, key), key, value))

    def report_vital(self, vital: int) -> None:
        self.send_update(stats.UpdateCurrentVital, vital + 1, self.sheet.current(vital))
        self.dispatch(VitalReported())

    def refill_vitals(self) -> None:
        """As in ACE, each is reported even if it was full."""
        for vital in stats.VITALS:
            if not self.set_vital(vital, self.sheet.max_vital(vital)):
                self.report_vital(vital)

    def attacked_by(self, attacker: Combatant) -> None:
        if attacker.guid not in (self.guid, self._last_attacker):
            self._last_attacker = attacker.guid
            self.send_update(UpdateGuid, _CURRENT_ATTACKER, attacker.guid)

    def _vital_changed(self, vital: int, before: int) -> None:
        self.report_vital(vital)
        if vital == stats.STAMINA and 0 in (before, self.sheet.current(vital)):
            if before:
                self.notify("You're Exhausted!")
            self.dispatch(ExhaustionChanged())

    def _die(self, harm: Harm) -> None:
        self.dispatch(Slain(harm))

    def next_update(self, opcode: int, key: int) -> int:
        """The sequence number for an update to a property. Each property counts its own, in one byte."""
        self._updates[opcode, key] += 1
        return self._updates[opcode, key] - 1 & 0xFF
