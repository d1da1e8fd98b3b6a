"""The UDP sockets behind a Net's endpoints."""

import contextlib
import logging
import math
import selectors
import socket
import sys
import time
from typing import Final, NamedTuple

import zmq

from common.errors import DrudgeError
from services.net.account import Datagram, Endpoint
from services.net.addresses import Addresses, look_up
from services.net.capture.recorder import Recorder
from services.net.connection import Server
from services.net.core import Net

log = logging.getLogger(__name__)

_MAX_DATAGRAM: Final = 2048
_RECEIVE_BUFFER: Final = 1 << 20  # entering a busy town brings hundreds of datagrams at once
_MOST_AT_ONCE: Final = 256  # from one socket, so that a flood starves no other


def resolve(host: str, port: int) -> Server:
    """The server by its name, once that is known to have an address. `Sockets` chooses among those."""
    if not 0 < port < 0xFFFF:
        raise DrudgeError(
            f"{port} cannot be the server's port. Use one from 1 to 65534; ACE's default is 9000."
        )
    look_up(host)
    return Server(host, port)


class _ZmqSelector(selectors.SelectSelector):
    """For Windows, where Python's own select takes only 512 sockets. It watches for reading alone."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        keys = self.get_map()
        milliseconds = -1 if timeout is None else math.ceil(max(timeout, 0.0) * 1000)
        ready = zmq.zmq_poll([(descriptor, zmq.POLLIN) for descriptor in keys], milliseconds)
        return [(keys[descriptor], selectors.EVENT_READ) for descriptor, _ in ready]


class _Channel(NamedTuple):
    udp: socket.socket
    server: Server  # at the address that this connection uses


class Sockets:
    def __init__(self, net: Net, recorder: Recorder | None = None) -> None:
        self._net, self._recorder = net, recorder
        self._open: dict[Endpoint, _Channel] = {}
        self._addresses = Addresses(lambda: look_up(net.server.host))
        self._selector = _ZmqSelector() if sys.platform == "win32" else selectors.DefaultSelector()

    def waitables(self) -> list[socket.socket | int]:
        """What to watch for arrivals: one descriptor for them all, where the system has such a thing."""
        fileno = getattr(self._selector, "fileno", None)
        return [fileno()] if fileno else [channel.udp for channel in self._open.values()]

    def receive(self, timeout: float = 0.0) -> None:
        """Give the Net whatever arrives within the timeout."""
        if not self._open:
            time.sleep(max(timeout, 0.0))  # Windows cannot select on nothing
            return
        # Most sockets hold just one datagram, and asking which hold more is cheaper than trying each again.
        if self._read_ready(timeout, most=1):
            self._read_ready(0.0, most=_MOST_AT_ONCE)

    def send(self, datagrams: list[Datagram]) -> None:
        for endpoint, port, data in datagrams:
            if not (channel := self._open.get(endpoint) or self._open_for(endpoint)):
                continue
            udp, address = channel.udp, (channel.server.host, port)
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
            self._addresses.refresh_in_background()  # the server may have moved

    def close(self) -> None:
        for endpoint in list(self._open):
            self._close(endpoint)
        self._selector.close()

    def _read_ready(self, timeout: float, most: int) -> bool:
        ready = self._selector.select(timeout)
        now = time.perf_counter()
        for key, _ in ready:
            self._read(key.data, most, now)
        return bool(ready)

    def _read(self, endpoint: Endpoint, most: int, now: float) -> None:
        (udp, server), net = self._open[endpoint], self._net
        for _ in range(most):
            try:
                data, source = udp.recvfrom(_MAX_DATAGRAM)
            except BlockingIOError:
                return
            except OSError:  # Windows reports a closed port and an oversized datagram here
                continue
            if not server.owns(source):
                continue
            self._addresses.answered(endpoint.account, server.host)
            if self._recorder:
                self._recorder.write(time.time(), source, udp.getsockname(), data)
            net.receive(endpoint, data, (net.server.host, source[1]), now)  # it knows only the name

    def _open_for(self, endpoint: Endpoint) -> _Channel | None:
        if not (address := self._addresses.choose(endpoint.account)):
            self._addresses.refresh_in_background()
            return None
        try:
            udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
            udp.bind(("127.0.0.1" if address.startswith("127.") else "", 0))
        except OSError as error:
            raise DrudgeError(
                f"Cannot open a UDP socket for each account: {error.strerror}. "
                "Raise the limit on open files, or run fewer accounts."
            ) from None
        with contextlib.suppress(OSError):
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        udp.setblocking(False)
        self._selector.register(udp, selectors.EVENT_READ, endpoint)
        self._open[endpoint] = _Channel(udp, Server(address, self._net.server.port))
        return self._open[endpoint]

    def _close(self, endpoint: Endpoint) -> None:
        udp = self._open.pop(endpoint).udp
        self._selector.unregister(udp)
        udp.close()
