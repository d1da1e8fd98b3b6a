"""Fleets of running bots in real processes: the metres that they cover for each CPU second.

FLEET_CHECKOUT names another checkout of Drudge to measure, which gets the same realm, world and bot file.
"""

import itertools
import math
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Final
from unittest.mock import patch

import psutil

from common.bus.node import Bus
from common.bus.topics import Snapshot
from common.dat.library import Dats
from common.instance import Instance
from common.position import Position
from common.waiting import polls
from common.world.static_world import StaticWorld
from practice_realm.island import ensure_island, layout
from practice_realm.server.accounts.store import AccountRecord, AccountStore
from scripts.benchmarks.runner import REACH
from scripts.benchmarks.system import MIB, private_home, realm_here

SECONDS: Final = float(os.environ.get("FLEET_SECONDS", "30"))
CHECKOUT: Final = os.environ.get("FLEET_CHECKOUT", str(Path(__file__).parents[2]))
RUNNER: Final = Path(__file__).with_name("runner.py")

_CAMP_SPACING: Final = 155.0  # metres, so that the runners of one never come within sight of the next
_LOGIN_PATIENCE: Final = 600.0  # seconds
_WARM_UP: Final = 5.0


def camps() -> list[Position]:
    """Places on the island with dry, gentle ground all around, and out of its monsters' way."""
    world, (x, y, _) = StaticWorld(Dats(ensure_island())), layout.SPAWN.world
    places = []
    for i, j in sorted(itertools.product(range(-5, 6), repeat=2), key=lambda at: math.hypot(*at)):
        east, north = x + _CAMP_SPACING * i, y + _CAMP_SPACING * j
        around = itertools.product((0.0, -REACH, REACH), repeat=2)
        heights = [world.height_at(east + dx, north + dy) or 0.0 for dx, dy in around]
        place = Position.outdoors(east, north, heights[0] + 0.005)
        gentle = min(heights) > layout.SEA_LEVEL and max(heights) - min(heights) < REACH
        if gentle and place.distance_to(layout.DRUDGE_CAMP) > 100.0:
            places.append(place)
    return places


class Fleet:
    """A `drudge fleet` of runners, and the legs that they have printed."""

    def __init__(self, launcher: "subprocess.Popen[str]", instance: Instance) -> None:
        self.metres, self.arrivals, self.failures = 0.0, 0, 0
        self.runners: set[str] = set()  # the accounts that have ended a leg
        self.other_lines: list[str] = []
        self._launcher, self._instance = psutil.Process(launcher.pid), instance
        threading.Thread(target=self._count, args=[launcher.stdout], daemon=True).start()

    def cpu_seconds(self) -> dict[str, float]:
        seconds = dict.fromkeys(("net", "sim", "bot"), 0.0)
        for process in self._launcher.children():
            words = process.cmdline()
            kind, _, _ = words[words.index("drudge.launch.child") + 1].partition("-")  # as in sim-2
            seconds["sim" if kind == "relay" else kind] += sum(process.cpu_times()[:2])
        return seconds

    def resident_mib(self) -> float:
        return float(sum(process.memory_info().rss for process in self._launcher.children()) / MIB)

    def tick(self) -> int:
        """The sim's, or the first one's of several. Each listener is work for it, so this is brief."""
        with Bus.join(self._instance, "sim-1" if self._instance.pids.get("sim-1") else "sim") as bus:
            for _ in polls(30.0, 0.002):
                for message in bus.receive(time.perf_counter()):
                    if isinstance(message, Snapshot):
                        return message.tick
        raise RuntimeError("the sim is silent")

    def _count(self, lines: Iterable[str]) -> None:
        for line in lines:
            match line.split():
                case [account, "NoPathError" | "StuckError"]:
                    self.failures += 1
                    self.runners.add(account)
                case [account, metres] if metres[0].isdigit():
                    self.metres += float(metres)
                    self.arrivals += 1
                    self.runners.add(account)
                case _:
                    self.other_lines.append(line)


@contextmanager
def running_fleet(count: int, group: int) -> Iterator[Fleet]:
    """At least so many bots to a camp, once each has run its first leg.

    The realm is a thread of this process.
    """
    places, open_account = camps(), AccountStore.open
    group = max(group, math.ceil(count / len(places)))

    def open_in_camp(accounts: AccountStore, name: str, password: str) -> AccountRecord | None:
        if account := open_account(accounts, name, password):  # the fleet's last probe opens none
            account.characters[0].position = places[(int(name.removeprefix("bot")) - 1) // group]
        return account

    command = [sys.executable, "-P", "-m", "drudge", "fleet", "--count", str(count), "--bot", str(RUNNER)]
    with (
        private_home() as instance,
        patch.object(AccountStore, "open", open_in_camp),
        realm_here() as server,
        subprocess.Popen(
            [*command, *server, "--dats", str(ensure_island())],
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": CHECKOUT},
            text=True,
        ) as launcher,
    ):
        try:
            fleet = Fleet(launcher, instance)
            if not any(len(fleet.runners) == count for _ in polls(_LOGIN_PATIENCE, 0.1)):
                said = "".join(fleet.other_lines[-20:])
                raise RuntimeError(f"only {len(fleet.runners)} of the {count} bots have set off\n{said}")
            yield fleet
        finally:
            launcher.terminate()
            launcher.wait()


def measure(count: int, group: int = 10) -> dict[str, float]:
    """The metres are those of the legs that end within the time, as the crow flies."""
    launched = time.perf_counter()
    with running_fleet(count, group) as fleet:
        all_running = time.perf_counter() - launched
        time.sleep(_WARM_UP)
        first_tick, began = fleet.tick(), time.perf_counter()
        before = fleet.cpu_seconds() | {"realm": time.process_time()}
        fleet.metres, fleet.arrivals, fleet.failures, fleet.runners = 0.0, 0, 0, set()
        time.sleep(SECONDS)
        metres, after = fleet.metres, fleet.cpu_seconds() | {"realm": time.process_time()}
        cores = {name: (after[name] - before[name]) / SECONDS for name in after}
        client_cores = sum(cores.values()) - cores["realm"]
        return {
            "metres_per_cpu_s": metres / SECONDS / client_cores,
            "metres_per_s_each": metres / SECONDS / count,
            "ticks_per_s": (fleet.tick() - first_tick) / (time.perf_counter() - began),
            "cores": client_cores,
            **{f"{name}_cores": share for name, share in cores.items()},
            "memory_mib": fleet.resident_mib(),
            "legs": fleet.arrivals,
            "failed_legs": fleet.failures,
            "bots_that_ran": len(fleet.runners),
            "all_running_after_s": all_running,
        }


BENCHMARKS: Final[dict[str, Callable[[], dict[str, float]]]] = {
    "one": partial(measure, 1),
    "100_in_one_spot": partial(measure, 100, 100),
    "200_in_tens": partial(measure, 200),
    "500_in_groups": partial(measure, 500),
    "1000_in_groups": partial(measure, 1000),
}
