"""The state of one client's session, from its LoginRequest until its slot is free again."""

import logging
from enum import Enum, auto
from typing import Final

from common.messages.layout import Message
from common.text import printable
from practice_realm.server.accounts.store import AccountRecord
from practice_realm.server.connection import ServerConnection
from practice_realm.server.world.player import Player

log = logging.getLogger(__name__)

Address = tuple[str, int]


class SessionState(Enum):
    CHECKING = auto()  # the password
    GREETED = auto()  # and waiting for the ConnectResponse
    CHOOSING = auto()  # a character
    PLAYING = auto()
    LOGGING_OFF = auto()
    ENDING = auto()


_NEXT: Final = {
    SessionState.CHECKING: {SessionState.GREETED, SessionState.ENDING},
    SessionState.GREETED: {SessionState.CHOOSING, SessionState.ENDING},
    SessionState.CHOOSING: {SessionState.PLAYING, SessionState.ENDING},
    SessionState.PLAYING: {SessionState.LOGGING_OFF, SessionState.ENDING},
    SessionState.LOGGING_OFF: {SessionState.CHOOSING, SessionState.ENDING},
    SessionState.ENDING: {SessionState.ENDING},
}

LOGIN_TIMEOUT: Final = 15.0
SILENCE_TIMEOUT: Final = 60.0
LINGERS_FOR: Final = 2.0  # after its end, holding its account and its slot


class ClockCheck:
    """ACE's test for a client whose clock runs fast or slow, which it sees in the echo requests."""

    def __init__(self) -> None:
        self._offset: float | None = None
        self._worst = 0.0
        self._strikes = 0

    def fails(self, client_time: float, now: float) -> bool:
        if self._offset is None:
            self._offset = now - client_time
        error = abs(now - client_time - self._offset)
        worse = error > 2.0 and error - self._worst > 0.01
        self._worst, self._strikes = (error, self._strikes + 1) if worse else (0.0, 0)
        return self._strikes >= 10


class Session:
    def __init__(self, connection: ServerConnection, address: Address, now: float) -> None:
        self.connection = connection
        self.address = address  # the only one that is listened to
        self.reply_address: Address | None = None  # known from the ConnectResponse on
        self.state = SessionState.CHECKING
        self.expires = now + LOGIN_TIMEOUT
        self.account: AccountRecord | None = None
        self.player: Player | None = None
        self.clock_check = ClockCheck()

    def become(self, state: SessionState) -> None:
        assert state in _NEXT[self.state], f"{self.state} cannot lead to {state}"
        self.state = state

    def heard(self, now: float) -> None:
        """Puts off the time-out, since a packet has come."""
        if self.state is not SessionState.ENDING:
            self.expires = now + (LOGIN_TIMEOUT if self.state is SessionState.CHECKING else SILENCE_TIMEOUT)

    def end(self, now: float, why: str, last_message: Message | None = None) -> None:
        who = printable(self.account.name) if self.account else f"port {self.address[1]}"
        log.info("The session of %s ends: %s", who, why)
        self.become(SessionState.ENDING)
        self.expires = now + LINGERS_FOR
        if last_message is not None:
            self.connection.send(last_message)
