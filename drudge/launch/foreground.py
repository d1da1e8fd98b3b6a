"""Runs a launcher in the main thread of a terminal command, until Ctrl+C or `drudge stop`."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Final

from common.bus.node import Bus
from common.bus.reliable_channel import REFILL_WINDOW
from common.bus.replica import WorldReplica
from common.bus.topics import ObjectGone, ObjectSeen, ObjectsListed
from common.errors import DrudgeError
from common.instance import Instance
from common.waiting import polls
from drudge.launch import logs
from drudge.launch.console import exit_when, on_console_close, stop_on_signals
from drudge.launch.launcher import Launcher

log = logging.getLogger(__name__)

_POLL_SECONDS: Final = 0.1
_POLL_SECONDS_AT_START: Final = 0.01  # net is waiting to be told the realm's port
_LONGEST_CATCHING_UP: Final = 0.5  # seconds


@contextmanager
def preparing(instance: Instance) -> Iterator[None]:
    """Lets slow work before `launching`, such as making the island, be ended by Ctrl+C or `drudge stop`."""
    stop = threading.Event()
    with (
        stop_on_signals(stop),
        instance.pids.register("launcher"),
        _logging(instance),
        exit_when(lambda: stop.is_set() or instance.pids.asked_to_stop("launcher")),
    ):
        yield


@contextmanager
def launching(instance: Instance) -> Iterator[tuple[Launcher, threading.Event]]:
    """A launcher, and the event that Ctrl+C sets. Further presses do not cut the log-off short."""
    stop = threading.Event()
    with (
        on_console_close(stop.set),
        stop_on_signals(stop),
        Launcher(instance) as launcher,
        _logging(instance),
    ):
        yield launcher, stop


@contextmanager
def _logging(instance: Instance) -> Iterator[None]:
    logs.start(instance.log_file("launcher"))
    try:
        yield
    except DrudgeError as error:
        log.error("Cannot go on: %s", error, extra=logs.SHOWN)
        raise


def supervise(launcher: Launcher, stop: threading.Event) -> Iterator[WorldReplica]:
    """Keeps the processes running until told to stop. Yields the sim's state several times a second.

    That leaves out the objects that the characters know.
    """
    for sims in supervise_sims(launcher, stop, ["sim"]):
        yield sims["sim"]


def supervise_sims(
    launcher: Launcher, stop: threading.Event, names: Iterable[str]
) -> Iterator[dict[str, WorldReplica]]:
    """As `supervise`, with the state of each of these sims."""
    with ExitStack() as stack:
        buses = {name: stack.enter_context(Bus.join(launcher.instance, name)) for name in names}
        replicas = {name: WorldReplica(bus.send) for name, bus in buses.items()}
        while not (stop.is_set() or launcher.instance.pids.asked_to_stop("launcher")):
            launcher.poll()
            for name, bus in buses.items():
                _catch_up(replicas[name], bus)
            yield replicas
            started = any(replica.characters for replica in replicas.values())
            stop.wait(_POLL_SECONDS if started else _POLL_SECONDS_AT_START)


def _catch_up(replica: WorldReplica, bus: Bus) -> None:
    """A crowd's logins bring more than the bus holds between two polls, and the rest comes in refills."""
    for _ in polls(_LONGEST_CATCHING_UP, _POLL_SECONDS_AT_START):
        messages = bus.receive(time.perf_counter())
        for message in messages:
            if not isinstance(message, ObjectSeen | ObjectGone | ObjectsListed):
                replica.apply(message)
        if len(messages) < REFILL_WINDOW:
            return
