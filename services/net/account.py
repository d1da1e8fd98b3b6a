"""One account through any number of connections: logging in, reconnecting, and leaving for good."""

import logging
import math
from typing import Final, NamedTuple

from msgspec import Struct

from common.binary import Malformed
from common.bus.topics import (
    CharactersOffered,
    LinkChanged,
    LinkFigures,
    LinkState,
    Received,
    TakeCharacter,
    Traffic,
)
from common.messages.codec import decode_client
from common.messages.login import CharacterCreate, DatResponse
from common.text import printable
from common.wire.packet import MAX_ACCOUNT, MAX_PASSWORD, LoginRequest
from services.net.auto_stop import AutoStop
from services.net.config import CLOSING_SECONDS, AccountConfig
from services.net.connection import Connection, Server
from services.net.errors import POLICIES, Cause, Retries, SessionError
from services.net.login import Login, LoginGoal, LoginPhase
from services.net.login_timer import LoginTimer
from services.net.neighbours import Echoes, Neighbours

log = logging.getLogger(__name__)

MAX_ACTION: Final = 16_384  # bytes
HELD_SECONDS: Final = POLICIES[Cause.IN_USE].least_wait  # for which ACE holds an account after a disconnect
_HURRY_EVERY: Final = 0.25

_STATE_OF: Final[dict[LoginPhase, LinkState]] = {
    LoginPhase.CHOOSING: "choosing",
    LoginPhase.ENTERING: "entering",
    LoginPhase.IN_WORLD: "in_world",
    LoginPhase.LEAVING: "leaving",
}


class Endpoint(NamedTuple):
    """Stands for one local UDP socket. Each connection of each account has its own."""

    account: str
    attempt: int


class Datagram(NamedTuple):
    endpoint: Endpoint
    port: int  # the server's
    data: bytes


class Account:
    """Appends its outgoing datagrams and bus messages to the two lists that it is given."""

    __slots__ = (
        "_auto_stop", "_bytes_received", "_bytes_sent", "_close_by", "_closed_at", "_connection",
        "_credentials", "_datagrams", "_dats", "_earlier_resends", "_echoes", "_guid", "_hurry_at",
        "_login_timer", "_logins", "_neighbours", "_news", "_packets_received", "_packets_sent", "_restarted",
        "_retries", "_server", "_skips_neighbours", "connect_at", "endpoint", "goal", "held_until", "login",
        "status", "unanswered",
    )  # fmt: skip

    def __init__(
        self,
        config: AccountConfig,
        server: Server,
        dats: DatResponse,
        datagrams: list[Datagram],
        news: list[Struct],
        restarted: bool,
    ) -> None:
        self.goal = LoginGoal(config.character, config.create, ask=config.ask)
        self.endpoint = Endpoint(config.account, 0)
        self.status = LinkChanged(config.account, "connecting", config.character)
        self.login: Login | None = None
        self.connect_at = -math.inf  # infinite while it is connected, and once it has ended
        self.held_until = -math.inf  # a login before then would be told that the account is in use
        self.unanswered = False  # the server said nothing at all while it was logging off
        self._credentials = LoginRequest(config.account, config.password)
        self._server, self._dats, self._datagrams, self._news = server, dats, datagrams, news
        self._connection: Connection | None = None
        self._retries: Retries | None = None
        self._auto_stop = AutoStop()
        self._closed_at = self._close_by = self._hurry_at = math.inf
        self._logins = self._earlier_resends = 0
        self._packets_sent = self._bytes_sent = self._packets_received = self._bytes_received = 0
        self._login_timer = LoginTimer()
        self._restarted = restarted
        self._neighbours: Neighbours | None = None  # if it is one of them
        self._guid, self._skips_neighbours, self._echoes = 0, False, Echoes(0)

    @property
    def connected(self) -> bool:
        return self._connection is not None

    @property
    def ended(self) -> bool:
        return self._connection is None and self.connect_at == math.inf

    @property
    def deadline(self) -> float:
        if self._connection is None:
            return math.inf
        phase_ends = self.login.deadline if self.login else math.inf
        return min(self._connection.deadline, phase_ends, self._hurry_at, self._close_by)

    def figures(self) -> LinkFigures:
        link = self._connection and self._connection.link
        ping, resends = (link.ping, link.resends) if link else (None, 0)
        status = self.status
        return LinkFigures(
            status.account,
            status.state,
            status.name,
            status.detail,
            ping,
            self._earlier_resends + resends,
            self._logins,
            self._login_timer.latest,
            Traffic(self._packets_sent, self._bytes_sent),
            Traffic(self._packets_received, self._bytes_received),
        )

    def connect(self, now: float) -> None:
        self.connect_at = math.inf
        if fault := _fault_in(self._credentials):
            self._give_way_to(SessionError(Cause.FINAL, fault), now)
            return
        self.endpoint = Endpoint(self.endpoint.account, self.endpoint.attempt + 1)
        failures = self._retries.failures if self._retries else 0
        self._connection = Connection(self._server, self._credentials, failures, now)

    def stay_failed(self, reason: str) -> None:
        """Before any login: an earlier net gave this account up, and a second try could get it locked."""
        self.connect_at = math.inf
        self.status = LinkChanged(self.status.account, "failed", self.status.name, reason)
        self._news.append(self.status)
        log.info("%s: not tried again", printable(self.status.account))

    def receive(self, datagram: bytes, now: float) -> bool:
        """Whether that has left anything for `poll` to do."""
        if (connection := self._connection) is None:
            return False
        self._packets_received += 1
        self._bytes_received += len(datagram)
        try:
            messages = connection.receive(datagram, now)
            if self._neighbours and self._skips_neighbours:
                if messages := self._neighbours.news_for(self._guid, messages):
                    messages = [message for message in messages if not self._echoes.is_echo(message)]
                if not messages and connection.link and connection.link.idle:
                    return False
            if self.login is None and connection.link:
                self.login = Login(self.goal, self._dats, connection.link.send, now)
            if messages and self.login:
                self.login.take(messages, now)
        except SessionError as error:
            self._give_way_to(error, now)
        return True

    def poll(self, now: float) -> None:
        connection = self._connection
        if connection is None:
            return
        try:
            if self.login:
                self.login.poll(now)
            if now >= self._hurry_at:
                self._hurry_at = now + _HURRY_EVERY
                if connection.link:
                    connection.link.hurry(now)
            if (freed := connection.poll(now)) and self.login:
                self.login.take(freed, now)
        except SessionError as error:
            self._give_way_to(error, now)
            return
        self._login_timer.note(self.login.phase if self.login else None, now)
        self._flush(connection)
        if self._close_by < math.inf and (now >= self._close_by or self._may_hang_up(connection)):
            self._hang_up(now)
            self._announce("offline", "Logged off.")

    def discount(self, pause: float, now: float) -> None:
        """Leave our own pause out of every time limit that the server has."""
        if self._connection:
            self._connection.discount(pause, now)
        if self.login and self.login.phase is not LoginPhase.PAUSING:
            self.login.deadline += pause
        if self._retries:
            self._retries.discount(pause)

    def enter_world(self) -> None:
        """Enter, or if the character is there already, leave and enter again."""
        self._report()
        self._leave_neighbours()
        self.goal.in_world = self._close_by == math.inf
        if self.login:
            self.auto_stop(applied=True)
            self.login.start_over()
            self._offer()  # a new sim has not heard it

    def join(self, neighbours: Neighbours, skip: bool) -> None:
        """For the rest of this visit to the world."""
        if self.status.state == "in_world" and self.login and self.login.character:
            self._neighbours, self._skips_neighbours = neighbours, skip
            self._guid = self.login.character.guid
            self._echoes = Echoes(self._guid)
            neighbours.add(self._guid)

    def take_character(self, choice: TakeCharacter, now: float) -> None:
        try:
            design = decode_client(choice.design) if choice.design else None
        except Malformed as error:
            log.warning("Dropped a malformed design of a character: %s", error)
            design = None
        if self.login:
            self.login.take_choice(choice.name, design if isinstance(design, CharacterCreate) else None, now)

    def act(self, action: bytes) -> None:
        if _fits(action, "an action") and self.login:
            self._auto_stop.note(action)
            self.login.act(action)

    def send_message(self, message: bytes) -> None:
        if _fits(message, "a message") and self.login:
            self.login.send_message(message)

    def auto_stop(self, *, applied: bool) -> None:
        if self.login and (action := self._auto_stop.action(applied=applied)):
            self.login.act(action)

    def close(self, now: float, seconds: float = CLOSING_SECONDS) -> None:
        """Log off and disconnect. ACE finishes the log-off by itself, so only its delivery is awaited."""
        self.auto_stop(applied=True)
        self._leave_neighbours()
        self.goal.in_world = False
        self.connect_at = math.inf
        self._closed_at, self._close_by, self._hurry_at = now, now + seconds, now

    def _leave_neighbours(self) -> None:
        if self._neighbours:
            self._neighbours.discard(self._guid)
        self._neighbours = None

    def _may_hang_up(self, connection: Connection) -> bool:
        if self.login is None or connection.link is None:
            return False  # the server may have made a session, and only its answer lets us end that
        return (
            self.login.phase not in (LoginPhase.ENTERING, LoginPhase.IN_WORLD) and connection.link.delivered
        )

    def _give_way_to(self, error: SessionError, now: float) -> None:
        refused = error.cause is not Cause.IN_USE and not (self.login and self.login.character_list)
        self._hang_up(now, refused=refused)
        if self._close_by < math.inf:
            self._announce("offline", "Logged off.")
            return
        self._retries = self._retries or Retries(now)
        wait = self._retries.wait_after(error.cause, now, has_logged_in=self._restarted or self._logins > 0)
        if wait is None:
            self._announce("failed", str(error))
        else:
            self.connect_at = now + wait
            cause, _, _ = str(error).partition(". ")  # the remedy is not the user's to apply yet
            self._announce("offline" if self._logins else "connecting", f"{cause.rstrip('.')}. Trying again.")

    def _hang_up(self, now: float, *, refused: bool = False) -> None:
        """A connection that the server `refused` never had the account, so it leaves none held."""
        if connection := self._connection:
            if connection.link and not refused:
                self.held_until = now + HELD_SECONDS
            if (link := connection.link) and self._close_by < math.inf:
                self.unanswered = not link.delivered and link.heard_at < self._closed_at
            connection.close(now)
            self._flush(connection)
            self._earlier_resends += connection.link.resends if connection.link else 0
        self._connection = self.login = None

    def _flush(self, connection: Connection) -> None:
        for port, data in connection.outbox:
            self._datagrams.append(Datagram(self.endpoint, port, data))
            self._packets_sent += 1
            self._bytes_sent += len(data)
        connection.outbox.clear()
        self._report()

    def _report(self) -> None:
        if self.login is None:
            return
        for news in self.login.news:
            if isinstance(news, list):
                self._news.append(Received(self.status.account, news))
            elif news is LoginPhase.PAUSING:
                self._announce("connecting", "Waiting for the character to finish leaving the world.")
            elif news is LoginPhase.OFFERING:
                self._retries = None  # the player may take any time
                self._announce("choosing", "Choose a character in the window.")
                self._offer()
            elif news in _STATE_OF:
                self._reach(news)
        self.login.news.clear()

    def _offer(self) -> None:
        if self.login and self.login.phase is LoginPhase.OFFERING:
            self._news.append(CharactersOffered(self.status.account, *self.login.offer))

    def _reach(self, phase: LoginPhase) -> None:
        if phase is LoginPhase.IN_WORLD:
            self._logins += 1
            self._retries = None
            self._auto_stop = AutoStop()
        self._announce(_STATE_OF[phase])

    def _announce(self, state: LinkState, detail: str = "") -> None:
        if state != "in_world":
            self._leave_neighbours()
        status = LinkChanged(self.status.account, state, self.goal.character or "", detail)
        if status != self.status:
            self.status = status
            self._news.append(status)
            log.info("%s: %s%s", printable(status.account), state, detail and f": {detail}")


def _fault_in(credentials: LoginRequest) -> str:
    if not (0 < len(credentials.account) <= MAX_ACCOUNT and credentials.account.isprintable()):
        return f"An account name has 1 to {MAX_ACCOUNT} printable characters. Choose another."
    if not 0 < len(credentials.password.encode("utf-16-le", errors="replace")) // 2 <= MAX_PASSWORD:
        return f"A password has 1 to {MAX_PASSWORD} characters. Set DRUDGE_PASSWORD to the account's."
    return ""


def _fits(data: bytes, what: str) -> bool:
    if not (fits := 4 <= len(data) <= MAX_ACTION):
        log.warning("Dropped %s of %d bytes: the limits are 4 and %d.", what, len(data), MAX_ACTION)
    return fits
