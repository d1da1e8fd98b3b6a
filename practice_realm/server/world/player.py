"""A character while it is in the world. State that belongs to one feature is kept in its rule."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any, Final, TypeVar

from msgspec.structs import replace

from common.dat.library import Dats
from common.handlers import Dispatcher
from common.messages import stats
from common.messages.chat import SystemChat
from common.messages.codec import GameEvent
from common.messages.flags import ChatType, DescriptionFlag, PhysicsState, SkillId
from common.messages.layout import ServerEvent
from common.messages.objects import Sequences
from common.messages.position_reports import Stamps
from practice_realm.server.accounts.store import CharacterRecord
from practice_realm.server.connection import ServerConnection
from practice_realm.server.world.objects import ServerModel, ServerObject, creature_weenie
from services.sim.motion import formulas

_BODY: Final = PhysicsState.GRAVITY | PhysicsState.EDGE_SLIDE
IN_PORTAL_SPACE: Final = _BODY | PhysicsState.HIDDEN | PhysicsState.IGNORE_COLLISIONS
IN_THE_WORLD: Final = _BODY | PhysicsState.REPORT_COLLISIONS

_Rule = TypeVar("_Rule")


class Player(ServerObject):
    def __init__(
        self, dats: Dats, character: CharacterRecord, connection: ServerConnection, model: ServerModel
    ) -> None:
        weenie = creature_weenie(character.name, 1, DescriptionFlag.PLAYER)
        weenie = replace(weenie, items_capacity=102, containers_capacity=7)
        super().__init__(dats, character.guid, weenie, model, character.position, IN_PORTAL_SPACE)
        character.logins += 1
        self.character = character
        self.sheet = character.sheet
        self.connection = connection
        self.sequences = Sequences(instance=character.logins & 0xFFFF)
        self.known: dict[ServerObject, float] = {}  # the objects that it knows, and when it will forget each
        self.teleported_at = -math.inf
        self.busy = False  # with something that a Use or a spell may not interrupt
        self.leaving = False
        self._dats = dats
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
    def run_rate(self) -> float:
        skill = self.sheet.skill(SkillId.RUN, self._dats.skill_table())
        return formulas.run_rate(skill, self.sheet.burden, self.sheet.vitals[stats.STAMINA])

    @property
    def jump_skill(self) -> int:
        return self.sheet.skill(SkillId.JUMP, self._dats.skill_table())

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

    def set_int(self, key: int, value: int) -> None:
        self.connection.send(stats.UpdateInt(self.next_update(stats.UpdateInt.opcode, key), key, value))

    def next_update(self, opcode: int, key: int) -> int:
        """The sequence number for an update to a property. Each property counts its own, in one byte."""
        self._updates[opcode, key] += 1
        return self._updates[opcode, key] - 1 & 0xFF
