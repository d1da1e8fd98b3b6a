"""The UDP sockets behind a Net's endpoints."""

import contextlib
import logging
import selectors
import socket
import time
from typing import Final

from common.errors import DrudgeError
from common.text import printable
from services.net.account import Datagram, Endpoint
from services.net.capture.recorder import Recorder
from services.net.connection import Server
from services.net.core import Net

log = logging.getLogger(__name__)

_MAX_DATAGRAM: Final = 2048
_RECEIVE_BUFFER: Final = 1 << 20  # entering a busy town brings hundreds of datagrams at once
_MOST_AT_ONCE: Final = 256  # from one socket, so that a flood starves no other


def resolve(host: str, port: int) -> Server:
    if not 0 < port < 0xFFFF:
        raise DrudgeError(
            f"{port} cannot be the server's port. Use one from 1 to 65534; ACE's default is 9000."
        )
    try:
        address = socket.getaddrinfo(host, port, socket.AF_INET, socket.SOCK_DGRAM)[0][4]
    except (OSError, ValueError):
        raise DrudgeError(
            f"Cannot find an IPv4 address for the server '{printable(host)}'. Check the name and the network."
        ) from None
    return Server(str(address[0]), port)


class Sockets:
    def __init__(self, net: Net, recorder: Recorder | None = None) -> None:
        self._net, self._recorder = net, recorder
        self._open: dict[Endpoint, socket.socket] = {}
        self._selector = selectors.DefaultSelector()

    def waitables(self) -> list[socket.socket | int]:
        """What to watch for arrivals: one descriptor for them all, where the system has such a thing."""
        fileno = getattr(self._selector, "fileno", None)
        return [fileno()] if fileno else list(self._open.values())

    def receive(self, timeout: float = 0.0) -> None:
        """Give the Net whatever arrives within the timeout."""
        if not self._open:
            time.sleep(max(timeout, 0.0))  # Windows cannot select on nothing
            return
        ready = self._selector.select(timeout)
        now = time.perf_counter()
        for key, _ in ready:
            self._drain(key.data, now)

    def send(self, datagrams: list[Datagram]) -> None:
        for endpoint, port, data in datagrams:
            udp = self._open.get(endpoint) or self._open_for(endpoint)
            address = (self._net.server.host, port)
            try:
                udp.sendto(data, address)
            except OSError as error:  # no route, or a full buffer: to the link it is a lost packet
                log.debug("Could not send to %s: %s", self._net.server, error)
            if self._recorder:
                self._recorder.write(time.time(), udp.getsockname(), address, data)
        if self._recorder:
            self._recorder.flush()

    def prune(self) -> None:
        """Close the sockets of connections that have ended."""
        for endpoint in self._open.keys() - self._net.endpoints:
            self._close(endpoint)

    def close(self) -> None:
        for endpoint in list(self._open):
            self._close(endpoint)
        self._selector.close()

    def _drain(self, endpoint: Endpoint, now: float) -> None:
        udp, net = self._open[endpoint], self._net
        for _ in range(_MOST_AT_ONCE):
            try:
                data, source = udp.recvfrom(_MAX_DATAGRAM)
            except BlockingIOError:
                return
            except OSError:  # Windows reports a closed port and an oversized datagram here
                continue
            if self._recorder and net.server.owns(source):
                self._recorder.write(time.time(), source, udp.getsockname(), data)
            net.receive(endpoint, data, source, now)

    def _open_for(self, endpoint: Endpoint) -> socket.socket:
        try:
            udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
            udp.bind(("127.0.0.1" if self._net.server.host.startswith("127.") else "", 0))
        except OSError as error:
            raise DrudgeError(
                f"Cannot open a UDP socket for each account: {error.strerror}. "
                "Raise the limit on open files, or run fewer accounts."
            ) from None
        with contextlib.suppress(OSError):
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        udp.setblocking(False)
        self._selector.register(udp, selectors.EVENT_READ, endpoint)
        self._open[endpoint] = udp
        return udp

    def _close(self, endpoint: Endpoint) -> None:
        udp = self._open.pop(endpoint)
        self._selector.unregister(udp)
        udp.close()
