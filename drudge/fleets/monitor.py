"""Gathers a running fleet's figures from its processes."""

import time
from collections import ChainMap
from collections.abc import Mapping
from typing import Final

from common.bus.replica import WorldReplica
from common.instance import Instance
from common.settings import Settings
from drudge.bots.timings import timings_spool
from drudge.fleets.overload import OverloadWatch
from drudge.fleets.stats import FleetStats
from drudge.launch import os_processes
from services.net.final_report import final_report

# A server sends something every 2 s. One that is silent for twice that has dropped the connection.
CLOSING_SECONDS: Final = 4.0


class Monitor:
    def __init__(self, instance: Instance, settings: Settings, stats: FleetStats) -> None:
        """Make it once the instance is ours, and before its processes start."""
        self.stats, self.overload = stats, OverloadWatch()
        self._instance, self._own_realm = instance, not settings.server
        self._timings, self._net_report = timings_spool(instance), final_report(instance)
        self._timings.take()  # an earlier run may have been killed
        self._net_report.clear()

    def observe(self, sims: Mapping[str, WorldReplica]) -> None:
        """Call it several times a second, with the state of each sim by the name of its process."""
        characters = ChainMap(*(replica.characters for replica in sims.values()))
        self.stats.update(characters, ChainMap(*(replica.links for replica in sims.values())))
        pids = {name: self._instance.pids.get(name) for name in ("net", "realm", "bot")}
        for name in ("net", "realm"):
            self.stats.record_process(name, pids[name])
        self._take_timings()
        for name, replica in sims.items():
            self.overload.record_ticks(name, replica.lateness)
        if "sim" not in sims:  # it is then their relay
            pids["relay"] = self._instance.pids.get("sim")
        for name in ("net", "bot", "relay"):
            if process := os_processes.find(pids.get(name)):
                self.overload.record_cpu(name, os_processes.cpu_seconds(process), time.perf_counter())

    def finish(self) -> None:
        """Once the processes have ended: takes what they learned in their last moments."""
        self._take_timings()
        if report := self._net_report.changed():
            self.stats.record_links({link.account: link for link in report.links})
            # Net takes 15 s of silence to give a server up, so only the log-off shows up a later crash.
            if not self._own_realm:  # which may have been told to end at the same moment as net
                self.stats.lose_connections(
                    "The server had stopped answering when the run ended.", report.unanswered
                )

    def _take_timings(self) -> None:
        for batch in self._timings.take():
            for timing in batch:
                self.stats.record_action(timing)
