"""The login state machine: from the character list into the world and back, in whole game messages."""

import logging
import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from common.binary import Malformed
from common.messages import login as wire
from common.messages.codec import GameAction, decode_server, encode
from common.messages.layout import Message
from common.messages.objects import PlayerCreate
from common.rules.creation import PLAIN_CHARACTER
from common.wire.fragments import COUNTER_MASK
from services.net import characters
from services.net.errors import Cause, SessionError
from services.net.refusals import Refusal, creation_refused, error_in

log = logging.getLogger(__name__)


class LoginPhase(Enum):
    LISTING = auto()  # awaits the character list and the end of the DAT check
    OFFERING = auto()  # rests at the list until the player has chosen
    CREATING = auto()
    CHOOSING = auto()  # rests at the list until the world is wanted
    ASKING = auto()
    ENTERING = auto()
    PAUSING = auto()  # the character has yet to finish leaving after its last visit
    IN_WORLD = auto()
    LEAVING = auto()


class LoginEvent(Enum):
    FOUND = auto()
    MISSING = auto()
    UNDECIDED = auto()
    WANTED = auto()
    READY = auto()
    BUSY = auto()
    ARRIVED = auto()
    UNWANTED = auto()
    LISTED = auto()
    TIME_UP = auto()


_AT_THE_LIST: Final = {
    LoginEvent.FOUND: LoginPhase.CHOOSING,
    LoginEvent.MISSING: LoginPhase.CREATING,
    LoginEvent.UNDECIDED: LoginPhase.OFFERING,
}
# An event that a phase does not list is ignored, except TIME_UP, which ends the connection.
TRANSITIONS: Final = {
    LoginPhase.LISTING: _AT_THE_LIST,
    LoginPhase.OFFERING: _AT_THE_LIST,
    LoginPhase.CREATING: {LoginEvent.FOUND: LoginPhase.CHOOSING, LoginEvent.UNDECIDED: LoginPhase.OFFERING},
    LoginPhase.CHOOSING: {LoginEvent.WANTED: LoginPhase.ASKING},
    LoginPhase.ASKING: {LoginEvent.READY: LoginPhase.ENTERING},
    LoginPhase.ENTERING: {LoginEvent.ARRIVED: LoginPhase.IN_WORLD, LoginEvent.BUSY: LoginPhase.PAUSING},
    LoginPhase.PAUSING: {LoginEvent.TIME_UP: LoginPhase.CHOOSING},
    LoginPhase.IN_WORLD: {LoginEvent.UNWANTED: LoginPhase.LEAVING, LoginEvent.LISTED: LoginPhase.CHOOSING},
    LoginPhase.LEAVING: {LoginEvent.LISTED: LoginPhase.CHOOSING},
}
TIME_LIMITS: Final = {
    LoginPhase.LISTING: 30.0,
    LoginPhase.CREATING: 30.0,
    LoginPhase.ASKING: 30.0,
    LoginPhase.ENTERING: 30.0,
    LoginPhase.PAUSING: 0.5,
    LoginPhase.LEAVING: 60.0,  # 6 s as a rule, but a player killer is held for 20 s more after a fight
}
VISITING: Final = (LoginPhase.ENTERING, LoginPhase.IN_WORLD)

_MOST_PAUSES: Final = 120
_ACTION_QUEUE, _LOGIN_QUEUE, _DAT_QUEUE = 3, 4, 5
_ACTION_HEAD: Final = struct.Struct("<II")
_CONCERNS: Final[tuple[type[Message], ...]] = (
    wire.AccountBanned,
    wire.BootAccount,
    wire.CharacterCreateResult,
    wire.CharacterError,
    wire.CharacterList,
    wire.DatCheckEnd,
    wire.DatInterrogation,
    wire.DatPatchBegin,
    wire.EnterWorldReady,
)
_PLAYER_CREATE: Final = PlayerCreate.opcode.to_bytes(4, "little")
_OPCODES: Final = {_PLAYER_CREATE, *(kind.opcode.to_bytes(4, "little") for kind in _CONCERNS)}


@dataclass(slots=True)
class LoginGoal:
    """Which character to play, and whether it should be in the world. It outlives each connection."""

    character: str | None  # None wants only the list
    create: bool = False
    in_world: bool = False
    design: wire.CharacterCreate = PLAIN_CHARACTER  # of the character to create
    ask: bool = False  # the player is there to choose


class Login:
    """`take` and `poll` may raise SessionError."""

    __slots__ = (
        "_action_number", "_dats", "_dats_checked", "_goal", "_pauses", "_send", "_visit_void", "character",
        "character_list", "deadline", "news", "offer", "phase",
    )  # fmt: skip

    def __init__(
        self, goal: LoginGoal, dats: wire.DatResponse, send: Callable[[bytes, int], None], now: float
    ) -> None:
        self.phase = LoginPhase.LISTING
        self.deadline = now + TIME_LIMITS[self.phase]
        self.character_list: wire.CharacterList | None = None
        self.character: wire.ListedCharacter | None = None
        self.news: list[
            LoginPhase | list[bytes]
        ] = []  # phases reached and the world's messages, in their order
        self.offer = characters.Offer()
        self._goal, self._dats, self._send = goal, dats, send
        self._dats_checked = False
        self._visit_void = False
        self._pauses = 0
        self._action_number = 0

    def take(self, messages: list[bytes], now: float) -> None:
        start = 0
        for index, message in enumerate(messages):
            if message[:4] in _OPCODES:
                self._pass_on(messages[start:index])
                start = index if message[:4] == _PLAYER_CREATE else index + 1  # the sim needs that one too
                self._handle(message, now)
        self._pass_on(messages[start:])

    def poll(self, now: float) -> None:
        if now >= self.deadline:
            if LoginEvent.TIME_UP not in TRANSITIONS[self.phase]:
                doing = self.phase.name.lower()
                raise SessionError(
                    Cause.BROKEN, f"The server stopped short while {doing}. Try again, or ask its owner."
                )
            self._advance(LoginEvent.TIME_UP, now)
        self._advance(
            LoginEvent.WANTED if self._goal.in_world and not self._visit_void else LoginEvent.UNWANTED, now
        )

    def take_choice(self, name: str, design: wire.CharacterCreate | None, now: float) -> None:
        """The player's answer to the offer. With a design, the character is to be created."""
        if self.phase is not LoginPhase.OFFERING or (listed := self.character_list) is None:
            return
        if design:
            try:
                self._goal.design = characters.new_character(listed, name.strip(), design)
            except SessionError as error:
                self._ask_player(now, name, str(error))
            else:
                self._goal.character = name.strip()
                self._advance(LoginEvent.MISSING, now)
        elif character := characters.find(listed, name):
            self._choose(character, now)
        else:
            self._ask_player(now, name, characters.lacking(name))

    def start_over(self) -> None:
        """Leave the world if any of it has been described: ACE describes it only once a visit."""
        self._visit_void = self.phase in VISITING

    def act(self, action: bytes) -> None:
        """Send a game action. This is the one place that counts them."""
        if self.phase is LoginPhase.IN_WORLD and not self._visit_void:
            self._action_number = (self._action_number + 1) & COUNTER_MASK
            self._send(_ACTION_HEAD.pack(GameAction.opcode, self._action_number) + action, _ACTION_QUEUE)

    def send_message(self, message: bytes) -> None:
        """Send a game message that is not an action, such as a line of Turbine chat."""
        if self.phase is LoginPhase.IN_WORLD and not self._visit_void:
            self._send(message, _LOGIN_QUEUE)

    def _pass_on(self, messages: list[bytes]) -> None:
        if not messages or self.phase not in VISITING or self._visit_void:
            return
        if self.news and isinstance(self.news[-1], list):
            self.news[-1] += messages
        else:
            self.news.append(messages)

    def _handle(self, data: bytes, now: float) -> None:
        try:
            message = decode_server(data)
        except Malformed as error:
            log.warning("Skipped a malformed message %s: %s", data[:4].hex(), error)
            return
        match message:
            case wire.DatInterrogation():
                self._send(encode(self._dats), _DAT_QUEUE)
            case wire.DatCheckEnd():
                self._dats_checked = True
            case wire.CharacterList():
                self.character_list = message
                self._advance(LoginEvent.LISTED, now)
            case wire.CharacterCreateResult(result, character) if self.phase is LoginPhase.CREATING:
                name = self._goal.character or ""
                if character:
                    self._choose(character, now)
                elif self._goal.ask:
                    self._goal.character = ""
                    self._ask_player(now, name, str(creation_refused(name, result)))
                else:
                    raise creation_refused(name, result)
            case wire.EnterWorldReady():
                self._advance(LoginEvent.READY, now)
            case wire.CharacterError(wire.STILL_IN_WORLD) if self._pauses < _MOST_PAUSES:
                self._pauses += 1
                self._advance(LoginEvent.BUSY, now)
            case wire.CharacterError(wire.ACCOUNT_IN_USE) if self.phase in (
                LoginPhase.IN_WORLD,
                LoginPhase.LEAVING,
            ):
                raise SessionError(
                    Cause.FINAL, "Someone else has logged in to the account. Give each client its own."
                )
            case PlayerCreate():
                self._pauses = 0
                self._advance(LoginEvent.ARRIVED, now)
            case _ if isinstance(message, Refusal):
                raise error_in(message)
        if self.phase is LoginPhase.LISTING and self.character_list is not None and self._dats_checked:
            self._look_up(self.character_list, now)

    def _look_up(self, listed: wire.CharacterList, now: float) -> None:
        name = self._goal.character
        if name is None:
            self._advance(LoginEvent.FOUND, now)
        elif self._goal.ask and not name.strip() and len(characters.playable(listed)) != 1:
            self._ask_player(now)
        elif character := characters.find(listed, name):
            self._choose(character, now)
        elif self._goal.ask:
            self._ask_player(now, name, characters.lacking(name))
        elif self._goal.create:
            self._goal.character = name.strip() or listed.account.capitalize()
            self._advance(LoginEvent.MISSING, now)
        else:
            raise characters.missing(listed, name)

    def _ask_player(self, now: float, wanted: str = "", refusal: str = "") -> None:
        assert self.character_list is not None
        self.offer = characters.offer(self.character_list, wanted, refusal)
        self._advance(LoginEvent.UNDECIDED, now)

    def _choose(self, character: wire.ListedCharacter, now: float) -> None:
        self.character = character
        self._goal.character = character.name  # a later connection must pick the same one
        self._advance(LoginEvent.FOUND, now)

    def _advance(self, event: LoginEvent, now: float) -> None:
        phase = TRANSITIONS[self.phase].get(event)
        if phase is None:
            return
        self.phase, self.deadline = phase, now + TIME_LIMITS.get(phase, math.inf)
        self._visit_void = self._visit_void and phase in VISITING
        self.news.append(phase)
        if (request := self._request_on_reaching(phase)) is not None:
            self._send(encode(request), _LOGIN_QUEUE)

    def _request_on_reaching(self, phase: LoginPhase) -> Message | None:
        assert self.character_list is not None  # LISTING ends only once there is one
        match phase:
            case LoginPhase.CREATING:
                return characters.new_character(
                    self.character_list, self._goal.character or "", self._goal.design
                )
            case LoginPhase.ASKING:
                return wire.EnterWorldRequest()
            case LoginPhase.ENTERING if self.character:
                return wire.EnterWorldAs(self.character.guid, self.character_list.account)
            case LoginPhase.LEAVING:
                return wire.LogOff()
        return None
