"""Takes the datagrams of both ports: the handshake, ACE's ways of refusing one, and the table of sessions."""

import itertools
import logging
import math
from random import Random
from typing import Final, NamedTuple

from common.binary import Malformed
from common.messages import login
from common.messages.login import BootAccount, CharacterError
from common.wire.packet import CLIENT_VERSION, MAX_ACCOUNT, LoginRequest, Packet, read_packet
from practice_realm.server.accounts.store import AccountRecord
from practice_realm.server.connection import ServerConnection
from practice_realm.server.scheduler import Scheduler
from practice_realm.server.sessions.lobby import WRONG_VERSION, Lobby
from practice_realm.server.sessions.session import Address, Session, SessionState

log = logging.getLogger(__name__)

LOGIN_PORT, WORLD_PORT = 0, 1  # counted from the first
MAX_DATAGRAM: Final = 1024
PASSWORD_CHECK: Final = 0.02  # seconds, during which a ConnectResponse is ignored

_CROWD: Final = 30  # sessions, beyond which it costs less to tick than to ask each whether that is needed
_SERVER_TIME_AT_START: Final = 312_296_500.0
_WRONG_PASSWORD: Final = BootAccount(" because the password entered for this account was not correct")
_BAD_HANDSHAKE, _ACCOUNT_INVALID, _NO_SUCH_ACCOUNT = 0x04, 0x09, 0x0A


class OutgoingDatagram(NamedTuple):
    data: bytes
    address: Address
    port: int  # LOGIN_PORT or WORLD_PORT: where it is sent from


class Listener:
    def __init__(self, lobby: Lobby, scheduler: Scheduler, rng: Random) -> None:
        self._lobby = lobby
        self._scheduler = scheduler
        self._rng = rng
        self._clock_offset = _SERVER_TIME_AT_START - scheduler.now
        self._sessions: dict[Address, Session] = {}
        self._refusals: list[OutgoingDatagram] = []

    @property
    def deadline(self) -> float:
        if self._refusals or len(self._sessions) > _CROWD:
            return -math.inf
        return min(
            (min(s.expires, s.connection.deadline - self._clock_offset) for s in self._sessions.values()),
            default=math.inf,
        )

    @property
    def _server_time(self) -> float:
        return self._scheduler.now + self._clock_offset

    def receive(self, data: bytes, address: Address, port: int) -> None:
        try:
            packet = read_packet(data[:MAX_DATAGRAM])
        except Malformed as error:
            log.debug("A datagram from port %d is dropped: %s", address[1], error)
            return
        session = self._sessions.get(address)
        if port == WORLD_PORT:
            if packet.cookie is not None:
                self._on_connect_response(packet.cookie, address)
            elif packet.command is None or packet.id != 0:
                log.warning("Port %d sent the second port a packet that ACE logs as an error", address[1])
        elif packet.login:
            self._on_login_request(packet.login, address)
        elif session and packet.id == session.connection.connect_request.client_id:
            self._on_packet(session, packet)

    def flush(self) -> list[OutgoingDatagram]:
        datagrams, self._refusals = self._refusals, []
        now, server_time = self._scheduler.now, self._server_time
        for session in list(self._sessions.values()):
            if session.connection.deadline <= server_time:
                datagrams += self._datagrams(session)
            if now >= session.expires and session.state is SessionState.ENDING:
                del self._sessions[session.address]
                self._lobby.dropped(session)
            elif now >= session.expires:
                session.end(now, "it fell silent")
        return datagrams

    def _datagrams(self, session: Session) -> list[OutgoingDatagram]:
        address, port = session.reply_address, WORLD_PORT
        if address is None:
            address, port = session.address, LOGIN_PORT
        return [OutgoingDatagram(data, address, port) for data in session.connection.flush(self._server_time)]

    def _on_login_request(self, request: LoginRequest, address: Address) -> None:
        now, session = self._scheduler.now, self._sessions.get(address)
        if session:
            if session.state is SessionState.GREETED:
                log.warning("Port %d repeated its LoginRequest, so its session is discarded", address[1])
                del self._sessions[address]
            elif session.state is SessionState.CHECKING:
                session.end(now, "it repeated its LoginRequest", CharacterError(_BAD_HANDSHAKE))
            return

        taken = {session.connection.connect_request.client_id for session in self._sessions.values()}
        client_id = next(id for id in itertools.count() if id not in taken)
        session = Session(ServerConnection(client_id, self._rng, self._server_time), address, now)
        if len(self._sessions) >= self._lobby.max_sessions:
            session.connection.greet(self._server_time)
            session.end(now, "the realm is full", CharacterError(login.SERVER_FULL))
            self._refusals += self._datagrams(session)
            return

        self._sessions[address] = session
        if request.version != CLIENT_VERSION:
            session.connection.refuse_without_greeting(WRONG_VERSION, self._server_time)
            session.end(now, "its client has the wrong version")
            return
        session.connection.greet(self._server_time)
        if len(request.account) > MAX_ACCOUNT:
            session.end(now, "its account name is too long", CharacterError(_ACCOUNT_INVALID))
        else:
            account = self._lobby.accounts.open(request.account, request.password)
            self._scheduler.after(
                PASSWORD_CHECK, lambda: self._check_password(session, account, request.password)
            )

    def _check_password(self, session: Session, account: AccountRecord | None, password: str) -> None:
        now = self._scheduler.now
        if session.state is not SessionState.CHECKING:
            return
        if account is None:
            session.end(now, "it gave no password", CharacterError(_NO_SUCH_ACCOUNT))
        elif password != account.password:
            session.end(now, "the password is wrong", _WRONG_PASSWORD)
        elif earlier := next((other for other in self._sessions.values() if other.account is account), None):
            for each in (earlier, session):
                each.end(now, "the account logged in twice", CharacterError(login.ACCOUNT_IN_USE))
        else:
            session.account = account
            session.become(SessionState.GREETED)

    def _on_connect_response(self, cookie: bytes, address: Address) -> None:
        for session in self._sessions.values():
            offered = (
                session.state is SessionState.GREETED and session.connection.connect_request.cookie == cookie
            )
            if offered and session.address[0] == address[0]:
                session.reply_address = address
                session.connection.start_time_sync(self._server_time)
                self._lobby.welcome(session)

    def _on_packet(self, session: Session, packet: Packet) -> None:
        now = self._scheduler.now
        if packet.cookie or not session.connection.checksum_ok(packet):
            return
        if packet.disconnect:
            session.end(now, "it disconnected")
            return
        if not packet.requests:
            session.heard(now)
        try:
            in_order = session.connection.receive(packet, self._server_time)
        except Malformed as error:
            session.end(now, str(error))
            return
        for delivered in in_order:
            self._lobby.receive(session, delivered)
