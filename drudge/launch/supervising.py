"""The launcher's loop, which minds the processes and follows the state of the sims."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Final

from common.bus.node import Bus
from common.bus.reliable_channel import REFILL_WINDOW
from common.bus.replica import WorldReplica
from common.bus.topics import ObjectGone, ObjectSeen, ObjectsListed
from common.waiting import polls
from drudge.launch.launcher import Launcher

_POLL_SECONDS: Final = 0.1
_POLL_SECONDS_AT_START: Final = (
    0.01  # net is waiting to be told the realm's port, and the player for the world
)
_LONGEST_START: Final = 3.0  # seconds
_LONGEST_CATCHING_UP: Final = 0.5  # seconds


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
        start_ends_at = time.perf_counter() + _LONGEST_START
        while not (stop.is_set() or launcher.instance.pids.asked_to_stop("launcher")):
            launcher.poll()
            for name, bus in buses.items():
                _catch_up(replicas[name], bus)
            yield replicas
            if any(each.state == "in_world" for sim in replicas.values() for each in sim.characters.values()):
                start_ends_at = 0.0
            stop.wait(_POLL_SECONDS_AT_START if time.perf_counter() < start_ends_at else _POLL_SECONDS)


def _catch_up(replica: WorldReplica, bus: Bus) -> None:
    """A crowd's logins bring more than the bus holds between two polls, and the rest comes in refills."""
    for _ in polls(_LONGEST_CATCHING_UP, _POLL_SECONDS_AT_START):
        messages = bus.receive(time.perf_counter())
        for message in messages:
            if not isinstance(message, ObjectSeen | ObjectGone | ObjectsListed):
                replica.apply(message)
        if len(messages) < REFILL_WINDOW:
            return
