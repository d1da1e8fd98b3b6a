"""One attempt at a session, from one local port: the handshake over the server's two ports, then a link.

ACE discards a session whose LoginRequest is repeated from the same port. So a connection sends just one,
and the next try is a new connection from a new port.
"""

import contextlib
from typing import Final, NamedTuple

from common.binary import Malformed
from common.messages.codec import decode_server
from common.messages.login import AccountBanned, BootAccount
from common.wire.packet import ConnectRequest, LoginRequest, Packet, read_packet, write_packet
from services.net.errors import Cause, SessionError
from services.net.link import Link
from services.net.refusals import error_in

_ANSWER_SECONDS: Final = (2.0, 2.5, 3.0, 3.5, 4.0)  # by the failures so far: the server may only be slow
PASSWORD_CHECK_SECONDS: Final = 6.0
_MAX_EARLY: Final = 16

# After the handshake ACE sends only from its second port, and listens only on its first. A NAT forgets a flow
# on which nothing goes out, some after 30 s, and then drops all that the server sends. ACE ignores a command
# packet with id 0 on the second port, and logs an error for anything else but a ConnectResponse.
KEEP_ALIVE_SECONDS: Final = 8.0  # so that two in a row may be lost
_KEEP_ALIVE: Final = write_packet(Packet(command=bytes(8)))


class Server(NamedTuple):
    host: str  # a name or an IPv4 address
    port: int  # the login port; the server also uses the next one

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    def owns(self, address: tuple[str, int]) -> bool:
        return address[0] == self.host and 0 <= address[1] - self.port <= 1


class Connection:
    """`receive` and `poll` may raise SessionError. The caller sends and clears the outbox."""

    __slots__ = (
        "_early", "_handshake_due", "_keep_alive_due", "_response", "_server", "_step_began", "link",
        "outbox",
    )  # fmt: skip

    def __init__(self, server: Server, login: LoginRequest, failures: int, now: float) -> None:
        self.link: Link | None = None
        self.outbox = [(server.port, write_packet(Packet(login=login)))]
        self._server = server
        self._step_began = now
        self._handshake_due = now + _ANSWER_SECONDS[min(failures, len(_ANSWER_SECONDS) - 1)]
        self._keep_alive_due = now + KEEP_ALIVE_SECONDS
        self._response = b""
        self._early: list[Packet] = []  # these overtook the ConnectRequest, and need its keys

    @property
    def deadline(self) -> float:
        if self.link and self.link.established:
            return min(self.link.deadline, self._keep_alive_due)
        return self._handshake_due

    def receive(self, datagram: bytes, now: float) -> list[bytes]:
        try:
            packet = read_packet(datagram)
        except Malformed:
            return []
        if self.link:
            return [] if packet.connect else self.link.receive(packet, now)
        if packet.connect and packet.key is None:
            return self._begin_link(packet.connect, now)
        if len(self._early) < _MAX_EARLY:
            self._early.append(packet)
        return []

    def poll(self, now: float) -> list[bytes]:
        """Fills the outbox, and gives any messages that the link has freed."""
        if self.link and self.link.established:
            datagrams, messages = self.link.poll(now)
            self.outbox += [(self._server.port, datagram) for datagram in datagrams]
            if now >= self._keep_alive_due:
                self._keep_alive_due = now + KEEP_ALIVE_SECONDS
                self.outbox.append((self._server.port + 1, _KEEP_ALIVE))
            return messages
        if now >= self._handshake_due:
            if not self.link:
                raise self._unanswered()
            self._respond(now)
        return []

    def discount(self, pause: float, now: float) -> None:
        self._step_began = min(self._step_began + pause, now)
        if self.link:
            self.link.discount(pause, now)
        else:
            self._handshake_due += pause

    def close(self, now: float) -> None:
        if self.link:
            self.outbox += [
                (self._server.port, self.link.disconnect_datagram(now))
            ] * 2  # nothing says if it was lost

    def _begin_link(self, connect: ConnectRequest, now: float) -> list[bytes]:
        self.link = link = Link(connect, now)
        self._response = write_packet(Packet(id=connect.client_id & 0xFFFF, cookie=connect.cookie))
        self._step_began = now
        self._respond(now)
        return [message for packet in self._early for message in link.receive(packet, now)]

    def _respond(self, now: float) -> None:
        """ACE ignores a ConnectResponse while it checks the password, so repeat it, briskly at first."""
        waited = now - self._step_began
        if waited > PASSWORD_CHECK_SECONDS:
            raise SessionError(
                Cause.BROKEN,
                f"The server at {self._server} answered, but did not finish the login. "
                f"Check that UDP port {self._server.port + 1} is open too.",
            )
        self.outbox.append((self._server.port + 1, self._response))
        self._handshake_due = now + min(max(waited / 4, 0.015), 0.25)

    def _unanswered(self) -> SessionError:
        """A server that wants another client version says so under a key that it never sent."""
        for fragment in (fragment for packet in self._early for fragment in packet.fragments):
            with contextlib.suppress(Malformed):
                if isinstance(message := decode_server(fragment.data), BootAccount | AccountBanned):
                    return error_in(message)
        if self._early:
            return SessionError(
                Cause.BROKEN, f"The login to {self._server} was lost on the way. Check the network."
            )
        return SessionError(
            Cause.SILENT,
            f"The server at {self._server} does not answer. Check the address, that the server is running, "
            f"and that UDP ports {self._server.port} and {self._server.port + 1} are open.",
        )
