"""Runs the realm on two loopback sockets and the real clock."""

import contextlib
import logging
import select
import socket
import threading
import time
from collections.abc import Callable
from typing import Final

import msgspec

from common.batching import Batching
from common.dat.library import Dats
from common.errors import DrudgeError
from practice_realm.island import ensure_island
from practice_realm.server.config import ServerConfig
from practice_realm.server.realm import TICK, Realm
from practice_realm.server.referee.fouls import Foul

log = logging.getLogger(__name__)

HOST: Final = "127.0.0.1"

_STOP_CHECK: Final = 0.1  # seconds
_READING_SECONDS: Final = 0.002  # what is read after a tick is due waits for the next
_MAX_READS: Final = 2000  # from one socket between ticks
_RECEIVE_BUFFER: Final = 4 << 20


def run(config: ServerConfig, stop: threading.Event, on_ready: Callable[[int], None]) -> None:
    """Serve until `stop` is set. `on_ready` gets the login port."""
    if config.max_sessions < 1:
        raise DrudgeError(f"Nobody could log in with --max-sessions {config.max_sessions}. Give 1 or more.")
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(each) for each in _listen(config.port)]
        dats = stack.enter_context(contextlib.closing(Dats(config.dats or ensure_island())))
        realm = Realm(
            dats,
            time.perf_counter(),
            spawn=config.spawn,
            spawn_on_ground=config.spawn_on_ground,
            max_sessions=config.max_sessions,
            on_foul=_file_for_fouls(config.referee_log, stack) if config.referee_log else None,
        )
        port = sockets[0].getsockname()[1]
        log.info("The realm listens on %s:%d, with the world in %s", HOST, port, dats.folder)
        on_ready(port)
        batching = Batching(TICK)
        while not stop.is_set():
            batching.pause(len(realm.world.players), until=realm.deadline - _READING_SECONDS)
            _serve(realm, sockets)


def _serve(realm: Realm, sockets: list[socket.socket]) -> None:
    wait = min(max(realm.deadline - time.perf_counter(), 0.0), _STOP_CHECK)
    readable = select.select(sockets, [], [], wait)[0]
    now = time.perf_counter()
    for each in readable:
        for _ in range(_MAX_READS):
            try:
                data, address = each.recvfrom(65536)
            except BlockingIOError:
                break
            except ConnectionError:  # how Windows says that an earlier datagram found nobody
                continue
            realm.receive(data, address, sockets.index(each), now)
    for data, address, port in realm.tick(time.perf_counter()):
        with contextlib.suppress(OSError):  # then it is lost, as any datagram may be
            sockets[port].sendto(data, address)


def _listen(port: int) -> list[socket.socket]:
    if not 0 <= port < 0xFFFF:
        raise DrudgeError(f"The realm cannot use port {port}. Give one from 1 to 65534, or 0 for any.")
    for _ in range(1 if port else 100):
        with contextlib.ExitStack() as stack:
            pair = [stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM)) for _ in range(2)]
            try:
                pair[0].bind((HOST, port))
                pair[1].bind((HOST, pair[0].getsockname()[1] + 1))
            except (OSError, OverflowError) as error:
                fault = getattr(error, "strerror", error)
                continue
            for each in pair:
                each.setblocking(False)
                with contextlib.suppress(OSError):  # the system's limit may be lower
                    each.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
            stack.pop_all()
            return pair
    ports = f"ports {port} and {port + 1}" if port else "any two ports in a row"
    raise DrudgeError(f"The realm cannot listen on {ports}: {fault}. Choose another with --port.")


def _file_for_fouls(path: str, stack: contextlib.ExitStack) -> Callable[[Foul], None]:
    try:
        file = stack.enter_context(open(path, "ab", buffering=0))  # noqa: SIM115
    except OSError as error:
        raise DrudgeError(
            f"Cannot write the referee's log {path}: {error.strerror}. Check the path."
        ) from None

    def write(foul: Foul) -> None:
        with contextlib.suppress(OSError):  # the entry is in the ordinary log too
            file.write(msgspec.json.encode(foul) + b"\n")

    return write
