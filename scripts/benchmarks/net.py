"""Messages from datagram to bus, decoding them, and reading captures of two sizes."""

import contextlib
import itertools
import os
import socket
import tempfile
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

from common.bus.node import Bus
from common.bus.topics import EnterWorld, Received
from common.geometry import facing
from common.instance import Instance
from common.messages import login
from common.messages.codec import decode_server, encode
from common.messages.movement import MotionState, StateMovement, UpdateMotion, UpdatePosition
from common.messages.objects import PlayerCreate
from common.position import Position
from common.wire.fragments import split
from common.wire.isaac import key_stream
from common.wire.packet import FIRST_SEQUENCE, ConnectRequest, Packet, write_packet
from services.net.capture.decode import decode_lines
from services.net.capture.recorder import Recorder
from services.net.config import AccountConfig
from services.net.connection import Server
from services.net.core import Net
from services.net.process import turn
from services.net.sockets import Sockets

POSITION = encode(UpdatePosition(0x50000001, Position(0xA9B40019, 84.0, 7.1, 94.0, facing(30.0)), 1, 2, 3, 4))
MOTION = encode(
    UpdateMotion(0x50000001, 1, 2, 3, True, StateMovement(61, MotionState(61, 7, forward_speed=2.0)))
)
FULL = 7  # positions that fit in a packet
OFFER = write_packet(Packet(connect=ConnectRequest(0.0, bytes(8), 0, server_seed=1, client_seed=2)))
WELCOME = [
    login.CharacterList(characters=(login.ListedCharacter(1, "Alda"),)),
    login.DatCheckEnd(),
    login.EnterWorldReady(),
    PlayerCreate(1),
]
BURST = 100  # datagrams that arrive between two turns of the loop, over all the accounts
BURSTS = 200


def server_datagrams(per_packet: int) -> Iterator[bytes]:
    """A login, one step a datagram, and then positions without end."""
    yield OFFER
    keys, numbers = key_stream(1), itertools.count()
    bundles = itertools.chain(
        ([encode(message)] for message in WELCOME), itertools.repeat([POSITION] * per_packet)
    )
    for sequence, bundle in enumerate(bundles, FIRST_SEQUENCE):
        fragments = tuple(split(message, next(numbers), 10)[0] for message in bundle)
        yield write_packet(Packet(sequence, 0x0B, key=next(keys), fragments=fragments))


def messages_per_second(accounts: int, per_packet: int) -> float:
    """The net process's own loop, on real sockets and a real bus. Only its turns are timed."""
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(mock.patch.dict(os.environ, DRUDGE_HOME=home))
        stack.enter_context(mock.patch("services.net.core.LOGIN_GAP", 0.0))
        server = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        server.bind(("127.0.0.1", 0))
        server.settimeout(5.0)
        net = Net(Server(*server.getsockname()), [AccountConfig(f"bot{n}", "x") for n in range(accounts)])
        sockets = stack.enter_context(contextlib.closing(Sockets(net)))
        bus = stack.enter_context(Bus.serve(instance := Instance(), "net"))
        sim = stack.enter_context(Bus.join(Instance(), "net"))
        while not (bus.has_peers and sim.has_peers):
            bus.wait(0.01, sim)
            bus.receive(time.perf_counter())
            sim.receive(time.perf_counter())
        turn(net, sockets, bus, instance)
        for name in net.accounts:
            net.handle(EnterWorld(name), time.perf_counter())
        clients = [server.recvfrom(2048)[1] for _ in range(accounts)]
        script = server_datagrams(per_packet)

        def burst(each: int) -> tuple[float, int]:
            for datagram, client in itertools.product(itertools.islice(script, each), clients):
                server.sendto(datagram, client)
            began = time.process_time()
            turn(net, sockets, bus, instance)
            spent = time.process_time() - began
            return spent, positions_heard()

        def positions_heard() -> int:
            batches = (news for news in sim.receive(time.perf_counter()) if isinstance(news, Received))
            return sum(batch.messages.count(POSITION) for batch in batches)

        for _ in range(1 + len(WELCOME)):
            burst(1)
        spent, heard = map(sum, zip(*[burst(BURST // accounts) for _ in range(BURSTS)], strict=True))
        sent, give_up = BURSTS * BURST * per_packet, time.perf_counter() + 2.0
        while heard < sent and time.perf_counter() < give_up:
            heard += positions_heard()
        assert heard == sent, f"{heard} of {sent} messages reached the bus"
        return float(heard / spent)


def datagram_to_bus() -> dict[str, float]:
    return {
        "full_packets_messages_per_s": messages_per_second(1, FULL),
        "one_a_packet_messages_per_s": messages_per_second(1, 1),
        "100_accounts_messages_per_s": messages_per_second(100, FULL),
    }


def message_decoding() -> dict[str, float]:
    def microseconds(data: bytes) -> float:
        return min(timeit.repeat(lambda: decode_server(data), number=10_000, repeat=7)) * 100

    return {"update_position_us": microseconds(POSITION), "update_motion_us": microseconds(MOTION)}


def decode_cost(packets: int) -> tuple[float, float]:
    """Seconds and peak bytes for all of `drudge decode` but the printing."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "capture.pcap")
        with contextlib.closing(Recorder(path)) as recorder:
            for index, datagram in enumerate(itertools.islice(server_datagrams(FULL), packets)):
                recorder.write(index / 60, ("10.0.0.1", 9001), ("10.0.0.2", 5000), datagram)
        began = time.process_time()
        sum(1 for _ in decode_lines(path))
        seconds = time.process_time() - began
        tracemalloc.start()
        sum(1 for _ in decode_lines(path))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return seconds, peak


def capture_decoding() -> dict[str, float]:
    packets = 2000
    (seconds, peak), (seconds_tenfold, peak_tenfold) = decode_cost(packets), decode_cost(10 * packets)
    return {
        "messages_per_s": 10 * packets * FULL / seconds_tenfold,
        "peak_mib": peak_tenfold / 2**20,
        "tenfold_time_ratio": seconds_tenfold / seconds,
        "tenfold_memory_ratio": peak_tenfold / peak,
    }


BENCHMARKS: dict[str, Callable[[], dict[str, float]]] = {
    "datagram_to_bus": datagram_to_bus,
    "message_decoding": message_decoding,
    "capture_decoding": capture_decoding,
}
