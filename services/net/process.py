"""The net process: a Net between real sockets, the bus and the clock."""

import logging
import math
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Final

import msgspec

from common.batching import Batching
from common.bus.node import Bus
from common.bus.topics import LinkChanged, NetHealth
from common.dat.library import Dats
from common.errors import DrudgeError
from common.instance import Instance
from common.messages import login
from services.net import holds
from services.net.buses import BusPerSim
from services.net.capture.recorder import Recorder
from services.net.config import FAILURES_FILE, AccountConfig, NetConfig, roster
from services.net.connection import Server
from services.net.core import NO_DATS, Net
from services.net.final_report import FinalReport, final_report
from services.net.sockets import Sockets, resolve

log = logging.getLogger(__name__)

_LONGEST_SLEEP: Final = 0.1  # the stop event cannot wake a poll
_LONGEST_BATCH: Final = 0.016  # seconds, which a ping may seem longer by
_OTHER_DESCRIPTORS: Final = 256
_DAT_OF_ROLE: Final = {
    "portal": login.PORTAL_DAT,
    "cell": login.CELL_DAT,
    "language": login.LANGUAGE_DAT,
    "highres": login.HIGH_RES_DAT,
}


def run(config: NetConfig, stop: threading.Event) -> None:
    """Until `stop` is set and every account has logged off.

    Raises DrudgeError once all have failed, unless a roster may bring others.
    """
    instance, fleet = Instance(config.instance), config.fleet
    following = _Roster(instance, fleet.roster_login) if fleet.roster_login else None
    if not (config.accounts or following):
        raise DrudgeError("There is no account to log in to. Name one with --account.")
    _allow_sockets(len(config.accounts))
    dats = describe_dats(Path(config.dats)) if config.dats else NO_DATS
    # One that is restarted waits for a name that cannot be found just now, as for a server that is away.
    server = (Server if config.restarted else resolve)(config.host, config.port)
    net = Net(server, config.accounts, dats, config.restarted)
    if following:
        following.apply(net)
    holds.heed(net, time.perf_counter(), time.time())
    if fleet.ramp:
        net.ramp(fleet.ramp, time.perf_counter())
    if config.restarted:
        with suppress(msgspec.DecodeError):  # there were none
            net.inherit(msgspec.json.decode(instance.files.read(FAILURES_FILE), type=dict[str, str]))
    with ExitStack() as stack:
        recorder = None
        if config.record:
            recorder = stack.enter_context(closing(Recorder(Path(config.record), resume=config.restarted)))
        sockets = stack.enter_context(closing(Sockets(net, recorder)))
        bus = (
            stack.enter_context(BusPerSim(instance, fleet.sims))
            if fleet.sims
            else stack.enter_context(Bus.serve(instance, "net"))
        )
        batching = Batching(_LONGEST_BATCH)
        try:
            while not stop.is_set():
                batching.pause(len(net.accounts))
                playing = turn(net, sockets, bus, instance)
                if following:
                    following.apply(net)
                elif not playing:
                    raise DrudgeError(net.failure())
        finally:
            links = net.figures()  # before the log-off, which hurries the server with resends
            net.stop(time.perf_counter(), fleet.closing_seconds)
            while turn(net, sockets, bus, instance):
                pass
            holds.record(net, time.perf_counter(), time.time())
            unanswered = [name for name, account in net.accounts.items() if account.unanswered]
            with suppress(DrudgeError):  # a fleet then makes do with the figures of a second ago
                final_report(instance).set(FinalReport(links, unanswered))


class _Roster:
    """Keeps a Net's accounts to those that the launcher lists."""

    def __init__(self, instance: Instance, login: AccountConfig) -> None:
        self._names, self._login = roster(instance), login
        self._read_at = -math.inf

    def apply(self, net: Net) -> None:
        if (now := time.perf_counter()) - self._read_at >= _LONGEST_SLEEP:
            self._read_at = now
            if (names := self._names.changed()) is not None:
                _allow_sockets(len(names))
                net.set_accounts((msgspec.structs.replace(self._login, account=name) for name in names), now)


def turn(net: Net, sockets: Sockets, bus: Bus | BusPerSim, instance: Instance) -> bool:
    """Wait for work and do it. False once every account has ended."""
    bus.wait(min(net.deadline - time.perf_counter(), _LONGEST_SLEEP), *sockets.waitables())
    sockets.receive()
    now = time.perf_counter()
    for sender, message in bus.receive_with_senders(now):
        net.handle(message, now, sender)
    datagrams, messages = net.poll(now)
    sockets.send(datagrams)
    if any(isinstance(message, LinkChanged) and message.state == "failed" for message in messages):
        try:
            instance.files.write(FAILURES_FILE, msgspec.json.encode(net.failures()).decode())
        except DrudgeError as error:
            log.warning("%s", error)
    bus.send(*messages)
    if any(isinstance(message, NetHealth) for message in messages):  # once a second is often enough
        sockets.prune()
    return not net.ended


def _allow_sockets(accounts: int) -> None:
    """The usual limit of 1,024 open files, or 256 on macOS, is too low for a large fleet."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = (
            2 * accounts + _OTHER_DESCRIPTORS
        )  # a new connection's socket opens before the old one closes
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):  # opening a socket then says what to do
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))


def describe_dats(folder: Path) -> login.DatResponse:
    """The answer to the server's DAT check: the real iterations of each file that is there."""
    with closing(Dats(folder)) as dats:
        iterations = dats.iterations()
    files = [login.DatIterations.of(_DAT_OF_ROLE[role], found.runs) for role, found in iterations.items()]
    return login.DatResponse(files=tuple(files))
