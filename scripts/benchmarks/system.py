"""The whole product, with real processes on the practice island."""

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
from typing import Any, Final
from unittest.mock import patch

import psutil
import zmq

from common.bus import topics
from common.bus.node import Bus
from common.bus.replica import WorldReplica
from common.instance import Instance
from common.messages.position_reports import MoveToState
from common.routes.nav import parse_route
from practice_realm.island import ensure_island
from practice_realm.server import process as realm_process
from practice_realm.server.config import ServerConfig
from practice_realm.server.realm import Realm

MIB: Final = 1 << 20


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
        target=realm_process.run, args=(ServerConfig(max_sessions=2000), stop, ports.put)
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
}
