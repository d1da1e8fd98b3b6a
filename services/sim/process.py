"""The sim's loop: the two buses and the clock around a Simulation."""

import gc
import threading
import time
from collections import deque
from pathlib import Path
from typing import Final

from msgspec import Struct

from common.batching import Batching
from common.bus.node import Bus, private_bus
from common.bus.poses import TICK_SECONDS
from common.bus.relaying import RelayedClients
from common.bus.topics import Snapshot
from common.dat.library import Dats
from common.instance import Instance
from services.sim.config import MOST_TICKS_BEHIND, SimConfig
from services.sim.garbage import collecting_on_growth
from services.sim.portals.portal_file import PortalFile
from services.sim.simulation import Simulation

_SLICE_SECONDS: Final = 0.1  # for a burst of the server's messages, between two ticks


class TickTimer:
    """Says when a tick is due. Time lost beyond a few ticks, as when the machine sleeps, is not made up."""

    def __init__(self, now: float, period: float = TICK_SECONDS) -> None:
        self.due_at, self._period = now, period

    def due(self, now: float) -> bool:
        if now < self.due_at:
            return False
        if now - self.due_at > MOST_TICKS_BEHIND * self._period:
            self.due_at = now
        self.due_at += self._period
        return True


def run(config: SimConfig, stop: threading.Event) -> None:
    instance = Instance(config.instance)
    simulation = Simulation(Dats(config.dats), config.report_interval, sims=config.sims)
    instance.files.write("dats", str(Path(config.dats).absolute()))
    gc.freeze()  # the collector need not walk the program itself in the middle of a tick
    timer, tick_seconds = TickTimer(time.perf_counter()), 0.0
    backlog: deque[Struct] = deque()
    relayed, batching = RelayedClients(), Batching(TICK_SECONDS)
    with (
        PortalFile(Path(config.portal_file), simulation.portals) as portal_file,
        Bus.join(instance, "net" if config.sims == 1 else private_bus("net", config.name)) as net,
        Bus.serve(instance, config.name) as clients,
        collecting_on_growth(time.perf_counter()) as collect_garbage,
    ):
        while not stop.is_set():
            batching.pause(len(simulation.accounts), until=timer.due_at)
            net.wait(0.0 if backlog else timer.due_at - time.perf_counter(), clients)
            now = time.perf_counter()
            for sender, message in relayed.unwrap(clients.receive_with_senders(now)):
                simulation.from_client(sender, message)
            backlog += net.receive(now)
            slice_ends = time.perf_counter() + _SLICE_SECONDS
            while backlog and time.perf_counter() < slice_ends:
                simulation.from_net(backlog.popleft())
            _pass_to_net(simulation, net)
            due_at = timer.due_at
            if timer.due(now):
                began = time.perf_counter()
                messages = simulation.tick(tick_seconds, began - due_at)
                tick_seconds = time.perf_counter() - began
                _pass_to_net(simulation, net)
                clients.send(
                    *(each for each in messages if not isinstance(each, Snapshot) or clients.has_peers)
                )
                portal_file.poll(now)
                collect_garbage(now)


def _pass_to_net(simulation: Simulation, net: Bus) -> None:
    net.send(*simulation.for_net)
    simulation.for_net.clear()
