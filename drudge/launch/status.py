"""Asks a running sim for its state, for `drudge status`."""

import time
from typing import Final

from common.bus.node import Bus
from common.bus.replica import WorldReplica
from common.instance import Instance
from common.waiting import polls

_TIMEOUT: Final = 2.0


def query_sim(instance: Instance) -> WorldReplica:
    """The sim's present state; empty if it does not answer in time."""
    with Bus.join(instance, "sim") as bus:
        replica = WorldReplica(bus.send)
        for _ in polls(_TIMEOUT, 0.0):
            if replica.described or not instance.pids.get("sim"):
                break
            bus.wait(0.05)
            for message in bus.receive(time.perf_counter()):
                replica.apply(message)
    return replica
