"""The whole product, with real processes on the practice island."""

import itertools
import json
import math
import multiprocessing
import os
import queue
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Final
from unittest.mock import patch

import psutil
import zmq

from common.bus import topics
from common.bus.node import Bus
from common.bus.replica import WorldReplica
from common.dat.library import Dats
from common.instance import Instance
from common.messages.position_reports import MoveToState
from common.position import Position
from common.routes.nav import parse_route
from common.world.static_world import StaticWorld
from practice_realm.island import ensure_island, layout
from practice_realm.server import process as realm_process
from practice_realm.server.accounts.store import AccountRecord, AccountStore
from practice_realm.server.config import ServerConfig
from practice_realm.server.realm import Realm

MIB: Final = 1 << 20
FLEET_SECONDS: Final = float(os.environ.get("FLEET_SECONDS", "30"))
WANDERER: Final = Path(__file__).with_name("wanderer.py")
CLIENT: Final = ("net", "sim", "bot")


@contextmanager
def private_home() -> Iterator[Instance]:
    ensure_island()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DRUDGE_HOME=home, DRUDGE_PASSWORD="bench")
        yield Instance()


@contextmanager
def running(*words: str) -> Iterator["subprocess.Popen[str]"]:
    command = [sys.executable, "-P", "-m", "drudge", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.communicate()


def watch(bus: Bus, replica: WorldReplica, until: Callable[[], object], seconds: float = 120.0) -> bool:
    deadline = time.perf_counter() + seconds
    while not until() and (left := deadline - time.perf_counter()) > 0:
        bus.wait(left)
        for message in bus.receive(time.perf_counter()):
            replica.apply(message)
    return bool(until())


def wait_in_world(bus: Bus, count: int = 1) -> WorldReplica:
    replica = WorldReplica(bus.send)
    if not watch(
        bus, replica, lambda: sum(c.state == "in_world" for c in replica.characters.values()) >= count
    ):
        raise RuntimeError("the characters did not enter the world")
    return replica


def resident_mib(instance: Instance, *names: str) -> float:
    return float(sum(psutil.Process(instance.pids.get(name)).memory_info().rss for name in names) / MIB)


def start_up() -> dict[str, float]:
    """From the command to a playable character, the realm's own start included; the median of five."""
    seconds, memory = [], 0.0
    for _ in range(5):
        with private_home() as instance, Bus.join(instance, "sim") as bus:
            began = time.perf_counter()
            with running("play", "--headless"):
                replica = wait_in_world(bus)
                seconds.append(time.perf_counter() - began)
                watch(bus, replica, lambda: False, 1.0)
                memory = max(memory, resident_mib(instance, "net", "sim"))
    return {"command_to_in_world_s": statistics.median(seconds), "net_and_sim_mib": memory}


@contextmanager
def realm_here() -> Iterator[list[str]]:
    """The realm in a thread here, where a benchmark can watch it. Gives the flags that lead to it."""
    stop = threading.Event()
    ports: queue.Queue[int] = queue.Queue()
    thread = threading.Thread(
        target=realm_process.run, args=(ServerConfig(max_sessions=1000), stop, ports.put)
    )
    thread.start()
    try:
        yield ["--server", f"127.0.0.1:{ports.get(timeout=60)}"]
    finally:
        stop.set()
        thread.join()


def key_to_datagram() -> dict[str, float]:
    """From a view publishing a key to the server reading the MoveToState, 500 times."""
    arrivals: list[float] = []
    delays, receive = [], Realm.receive

    def overhear(realm: Realm, datagram: bytes, *rest: Any) -> None:
        if MoveToState.code.to_bytes(4, "little") in datagram:
            arrivals.append(time.perf_counter())
        receive(realm, datagram, *rest)

    with (
        private_home() as instance,
        patch.object(Realm, "receive", overhear),
        realm_here() as server,
        running("play", "--headless", *server, "--account", "alda"),
        Bus.join(instance, "sim") as bus,
    ):
        replica = wait_in_world(bus)
        for press in range(500):
            watch(bus, replica, lambda: False, random.uniform(0.02, 0.053))
            arrivals.clear()
            began = time.perf_counter()
            bus.send(topics.Keys("alda", () if press % 2 else ("turn_left",)))
            if not watch(bus, replica, lambda: arrivals, 5):
                raise RuntimeError("a key press was lost")
            delays.append((arrivals[0] - began) * 1000)
    return {"median_ms": statistics.median(delays), "p99_ms": statistics.quantiles(delays, n=100)[98]}


def _echo(folder: str, bare: bool) -> None:
    if bare:
        context = zmq.Context()
        mouth, ear = context.socket(zmq.PUB), context.socket(zmq.SUB)
        mouth.bind(f"ipc://{folder}/out")
        ear.bind(f"ipc://{folder}/in")
        ear.subscribe(b"")
        while True:
            mouth.send(ear.recv())
    with Bus.serve(Instance(), "sim") as bus:
        while True:
            bus.wait(1)
            for message in bus.receive(time.perf_counter()):
                if isinstance(message, topics.Say):
                    bus.send(topics.Heard(message.account, "speech", message.text))


def bus_round_trip() -> dict[str, float]:
    """A stream message to another process and one back, against a bare pyzmq echo."""

    def median_us(trip: Callable[[], object]) -> float:
        times = []
        for _ in range(5000):
            began = time.perf_counter()
            trip()
            times.append(time.perf_counter() - began)
        return statistics.median(times) * 1e6

    def ours() -> None:
        bus.send(topics.Say("hello", account="a"))
        while not any(isinstance(message, topics.Heard) for message in bus.receive(time.perf_counter())):
            bus.wait(1)

    def bare() -> None:
        mouth.send(bytes(80))
        ear.recv()

    with private_home() as instance, Bus.join(instance, "sim") as bus:
        folder, context = str(instance.files.make_folder()), zmq.Context()
        echoes = [
            multiprocessing.get_context("spawn").Process(target=_echo, args=(folder, b))
            for b in (False, True)
        ]
        for echo in echoes:
            echo.start()
        mouth, ear = context.socket(zmq.PUB), context.socket(zmq.SUB)
        mouth.connect(f"ipc://{folder}/in")
        ear.connect(f"ipc://{folder}/out")
        ear.subscribe(b"")
        while not ear.poll(200):
            mouth.send(b"")
        while ear.poll(200):
            ear.recv()
        watch(bus, WorldReplica(lambda _: None), lambda: bus.has_peers)
        figures = {"bus_us": median_us(ours), "bare_pyzmq_us": median_us(bare)}
        for echo in echoes:
            echo.kill()
        context.destroy(linger=0)
    return figures | {"ratio": figures["bus_us"] / figures["bare_pyzmq_us"]}


def camps() -> list[Position]:
    """Level places on the island, too far apart for those at one to see those at another."""
    atlas, (x, y, _) = StaticWorld(Dats(ensure_island())), layout.SPAWN.world
    places = []
    for i, j in sorted(itertools.product(range(-5, 6), repeat=2), key=lambda at: math.hypot(*at)):
        east, north = x + 142 * i, y + 142 * j
        heights = [
            atlas.height_at(east + dx, north + dy) or 0.0 for dx in (0, -10, 10) for dy in (0, -10, 10)
        ]
        if min(heights) > layout.SEA_LEVEL and max(heights) - min(heights) < 12:
            places.append(Position.outdoors(east, north, heights[0] + 0.005))
    return places


@contextmanager
def wandering_fleet(count: int, group: int) -> Iterator[tuple[Instance, Bus, WorldReplica]]:
    """Bots that walk without a pause, so many to a camp."""
    places, open_account = camps(), AccountStore.open

    def open_in_camp(accounts: AccountStore, name: str, password: str) -> AccountRecord | None:
        if account := open_account(accounts, name, password):  # the fleet's last probe opens none
            camp = (int(name.removeprefix("bot")) - 1) // group
            account.characters[0].position = places[camp % len(places)]
        return account

    with (
        private_home() as instance,
        patch.object(AccountStore, "open", open_in_camp),
        realm_here() as server,
        running("fleet", *server, "--count", str(count), "--bot", str(WANDERER)),
        Bus.join(instance, "sim") as bus,
    ):
        yield instance, bus, wait_in_world(bus, count)


def still_walking(instance: Instance) -> int:
    return sum(outcome == "running" for outcome in json.loads(instance.files.read("bots")).values())


def fleet(count: int, group: int = 10) -> dict[str, float]:
    """Net, sim and the bots are counted; the server is not."""
    with wandering_fleet(count, group) as (instance, bus, replica):
        bus.send(topics.Describe())
        watch(bus, replica, lambda: False, 5)
        processes = [psutil.Process(instance.pids.get(name)) for name in CLIENT]
        cpu = [sum(process.cpu_times()[:2]) for process in processes]
        began, first_tick, ticks = time.perf_counter(), replica.snapshot.tick, {}

        def note_tick() -> None:
            ticks[replica.snapshot.tick] = replica.snapshot.tick_seconds * 1000

        watch(bus, replica, note_tick, FLEET_SECONDS)
        seconds = time.perf_counter() - began
        cores = [
            (sum(p.cpu_times()[:2]) - before) / seconds for p, before in zip(processes, cpu, strict=True)
        ]
        players = sum(
            thing.kind == "player" for known in replica.objects.values() for thing in known.values()
        )
        return {
            "ticks_per_s": (replica.snapshot.tick - first_tick) / seconds,
            "tick_median_ms": statistics.median(ticks.values()),
            "tick_p99_ms": statistics.quantiles(ticks.values(), n=100)[98],
            "cores": sum(cores),
            **{f"{name}_cores": share for name, share in zip(CLIENT, cores, strict=True)},
            "memory_mib": resident_mib(instance, *CLIENT),
            "players_in_sight": players / count,
            "bots_still_walking": still_walking(instance),
        }


def route_scaling() -> dict[str, float]:
    def cost(points: int) -> tuple[float, float]:
        text = f"uTank2 NAV 1.2\n1\n{points}\n" + "0\n33.6125\n42.0795833333333\n0.3916875\n0\n" * points
        seconds = min(timeit.repeat(lambda: parse_route(text), number=1, repeat=3))
        tracemalloc.start()
        parse_route(text)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return seconds, peak

    (seconds, memory), (more_seconds, more_memory) = cost(4000), cost(40_000)
    return {
        "4000_points_ms": seconds * 1000,
        "tenfold_time_ratio": more_seconds / seconds,
        "tenfold_memory_ratio": more_memory / memory,
    }


BENCHMARKS: Final[dict[str, Callable[[], dict[str, float]]]] = {
    "start_up": start_up,
    "key_to_datagram": key_to_datagram,
    "bus_round_trip": bus_round_trip,
    "route_scaling": route_scaling,
    **{f"fleet_{count}": partial(fleet, count) for count in (1, 10, 100, 200, 500)},
    "fleet_50_in_one_spot": partial(fleet, 50, 50),
}
