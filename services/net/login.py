"""From the character list into the world and back, in game messages alone."""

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
from common.wire.fragments import COUNTER_MASK
from services.net import roster
from services.net.refusals import Refusal, creation_refused, trouble_in
from services.net.trouble import Cause, Trouble

log = logging.getLogger(__name__)


class Stage(Enum):
    LISTING = auto()  # awaits the character list and the end of the DAT check
    CREATING = auto()
    CHOOSING = auto()  # rests at the list until the world is wanted
    ASKING = auto()
    ENTERING = auto()
    PAUSING = auto()  # the character has yet to finish leaving after its last visit
    IN_WORLD = auto()
    LEAVING = auto()


class Cue(Enum):
    FOUND = auto()
    MISSING = auto()
    WANTED = auto()
    READY = auto()
    BUSY = auto()
    ARRIVED = auto()
    UNWANTED = auto()
    LISTED = auto()
    TIME_UP = auto()


# A cue that a stage does not list is ignored, except TIME_UP, which ends the connection.
TRANSITIONS: Final = {
    Stage.LISTING: {Cue.FOUND: Stage.CHOOSING, Cue.MISSING: Stage.CREATING},
    Stage.CREATING: {Cue.FOUND: Stage.CHOOSING},
    Stage.CHOOSING: {Cue.WANTED: Stage.ASKING},
    Stage.ASKING: {Cue.READY: Stage.ENTERING},
    Stage.ENTERING: {Cue.ARRIVED: Stage.IN_WORLD, Cue.BUSY: Stage.PAUSING},
    Stage.PAUSING: {Cue.TIME_UP: Stage.CHOOSING},
    Stage.IN_WORLD: {Cue.UNWANTED: Stage.LEAVING, Cue.LISTED: Stage.CHOOSING},
    Stage.LEAVING: {Cue.LISTED: Stage.CHOOSING},
}
TIME_LIMITS: Final = {
    Stage.LISTING: 30.0,
    Stage.CREATING: 30.0,
    Stage.ASKING: 30.0,
    Stage.ENTERING: 30.0,
    Stage.PAUSING: 0.5,
    Stage.LEAVING: 60.0,  # 6 s as a rule, but a player killer is held for 20 s more after a fight
}
VISITING: Final = (Stage.ENTERING, Stage.IN_WORLD)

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
class Wish:
    """What is asked of an account. It outlives each connection."""

    character: str | None  # None wants only the list
    create: bool = False
    in_world: bool = False


class Login:
    """`take` and `poll` may raise Trouble."""

    def __init__(
        self, wish: Wish, dats: wire.DatResponse, send: Callable[[bytes, int], None], now: float
    ) -> None:
        self.stage = Stage.LISTING
        self.deadline = now + TIME_LIMITS[self.stage]
        self.roster: wire.CharacterList | None = None
        self.character: wire.ListedCharacter | None = None
        self.news: list[Stage | list[bytes]] = []  # stages reached and the world's messages, in their order
        self._wish, self._dats, self._send = wish, dats, send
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
                self._heed(message, now)
        self._pass_on(messages[start:])

    def poll(self, now: float) -> None:
        if now >= self.deadline:
            if Cue.TIME_UP not in TRANSITIONS[self.stage]:
                doing = self.stage.name.lower()
                raise Trouble(
                    Cause.BROKEN, f"The server stopped short while {doing}. Try again, or ask its owner."
                )
            self._cue(Cue.TIME_UP, now)
        self._cue(Cue.WANTED if self._wish.in_world and not self._visit_void else Cue.UNWANTED, now)

    def start_over(self) -> None:
        """Leave the world if any of it has been described: ACE describes it only once a visit."""
        self._visit_void = self.stage in VISITING

    def act(self, action: bytes) -> None:
        """Send a game action. This is the one place that counts them."""
        if self.stage is Stage.IN_WORLD and not self._visit_void:
            self._action_number = (self._action_number + 1) & COUNTER_MASK
            self._send(_ACTION_HEAD.pack(GameAction.opcode, self._action_number) + action, _ACTION_QUEUE)

    def _pass_on(self, messages: list[bytes]) -> None:
        if not messages or self.stage not in VISITING or self._visit_void:
            return
        if self.news and isinstance(self.news[-1], list):
            self.news[-1] += messages
        else:
            self.news.append(messages)

    def _heed(self, data: bytes, now: float) -> None:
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
                self.roster = message
                self._cue(Cue.LISTED, now)
            case wire.CharacterCreateResult(result, character) if self.stage is Stage.CREATING:
                if character is None:
                    raise creation_refused(self._wish.character or "", result)
                self._choose(character, now)
            case wire.EnterWorldReady():
                self._cue(Cue.READY, now)
            case wire.CharacterError(wire.STILL_IN_WORLD) if self._pauses < _MOST_PAUSES:
                self._pauses += 1
                self._cue(Cue.BUSY, now)
            case wire.CharacterError(wire.ACCOUNT_IN_USE) if self.stage in (Stage.IN_WORLD, Stage.LEAVING):
                raise Trouble(
                    Cause.FINAL, "Someone else has logged in to the account. Give each client its own."
                )
            case PlayerCreate():
                self._pauses = 0
                self._cue(Cue.ARRIVED, now)
            case _ if isinstance(message, Refusal):
                raise trouble_in(message)
        if self.stage is Stage.LISTING and self.roster is not None and self._dats_checked:
            self._look_up(self.roster, now)

    def _look_up(self, listed: wire.CharacterList, now: float) -> None:
        name = self._wish.character
        if name is None:
            self._cue(Cue.FOUND, now)
        elif character := roster.find(listed, name):
            self._choose(character, now)
        elif self._wish.create:
            self._wish.character = name.strip() or listed.account.capitalize()
            self._cue(Cue.MISSING, now)
        else:
            raise roster.missing(listed, name)

    def _choose(self, character: wire.ListedCharacter, now: float) -> None:
        self.character = character
        self._wish.character = character.name  # a later connection must pick the same one
        self._cue(Cue.FOUND, now)

    def _cue(self, cue: Cue, now: float) -> None:
        stage = TRANSITIONS[self.stage].get(cue)
        if stage is None:
            return
        self.stage, self.deadline = stage, now + TIME_LIMITS.get(stage, math.inf)
        self._visit_void = self._visit_void and stage in VISITING
        self.news.append(stage)
        if (request := self._request_on_reaching(stage)) is not None:
            self._send(encode(request), _LOGIN_QUEUE)

    def _request_on_reaching(self, stage: Stage) -> Message | None:
        assert self.roster is not None  # LISTING ends only once there is one
        match stage:
            case Stage.CREATING:
                return roster.new_character(self.roster, self._wish.character or "")
            case Stage.ASKING:
                return wire.EnterWorldRequest()
            case Stage.ENTERING if self.character:
                return wire.EnterWorldAs(self.character.guid, self.roster.account)
            case Stage.LEAVING:
                return wire.LogOff()
        return None
