"""The relay's loop: it serves the bus `sim`, and is a client of each real sim."""

import threading
import time
from contextlib import ExitStack
from pathlib import Path

from common.bus.node import Bus
from common.bus.reliable_channel import BEAT_SECONDS
from common.bus.topics import Snapshot
from common.instance import Instance
from services.relay.config import RelayConfig
from services.relay.relay import Relay


def run(config: RelayConfig, stop: threading.Event) -> None:
    instance = Instance(config.instance)
    instance.files.write("dats", str(Path(config.dats).absolute()))  # a view may come before any sim has
    relay = Relay(config.sims, time.perf_counter())
    with ExitStack() as stack:
        sims = {name: stack.enter_context(Bus.join(instance, name)) for name in config.sims}
        clients = stack.enter_context(Bus.serve(instance, "sim"))
        while not stop.is_set():
            clients.wait(BEAT_SECONDS, *sims.values())
            now = time.perf_counter()
            for name, bus in sims.items():
                for message in bus.receive(now):
                    relay.from_sim(name, message, now)
            for sender, message in clients.receive_with_senders(now):
                relay.from_client(sender, message)
            for name, message in relay.for_sims:
                sims[name].send(message)
            for message in relay.for_clients:
                if not isinstance(message, Snapshot) or clients.has_peers:
                    clients.send(message)
            relay.for_sims.clear()
            relay.for_clients.clear()
