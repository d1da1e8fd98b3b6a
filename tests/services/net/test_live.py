"""Against ACE itself, set up as docs/testing-on-ace.md says."""

import contextlib
import heapq
import itertools
import math
import select
import socket
import threading
import time
from random import Random

import pytest
from msgspec.structs import replace

from common.bus.topics import NetHealth
from common.errors import DrudgeError
from common.messages import chat, position_reports
from common.messages.chat import Speech
from common.messages.movement import UpdatePosition
from common.messages.objects import CreateObject, PlayerCreate, SetState
from services.net import account_tools
from services.net.config import AccountConfig, NetConfig
from services.net.connection import KEEP_ALIVE_SECONDS
from tests.live import LIVE_SERVER, PASSWORD, live_server, new_name
from tests.services.net.fake_network import CLEAN, STORM
from tests.services.net.running import running_net

pytestmark = [pytest.mark.live, pytest.mark.skipif(not LIVE_SERVER, reason="DRUDGE_LIVE_SERVER is not set")]


@pytest.fixture
def server():
    return live_server()


@pytest.fixture
def account():
    """A new one, whose character net creates at the first login."""
    return AccountConfig(new_name().lower(), PASSWORD, create=True)


def udp_socket(stack, host="127.0.0.1", port=0):
    udp = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
    udp.bind((host, port))
    return udp


@contextlib.contextmanager
def lossy_relay(server, faults, seed, forgets_after=math.inf):
    """Gives a loopback port that, with the next one, stands for the server's two.

    Like a NAT, it drops what comes from a port to which nothing has gone for `forgets_after` seconds.
    """
    stop, chance, order = threading.Event(), Random(seed), itertools.count()
    outward, under_way = {}, []  # a socket for each of the client's
    last_out = {}

    def relay():
        while not stop.is_set():
            for udp in select.select([*front, *outward.values()], [], [], 0.005)[0]:
                data, source = udp.recvfrom(2048)
                if udp in front:
                    if source not in outward:
                        outward[source] = udp_socket(stack, host="")
                    route = outward[source], (server.host, server.port + front.index(udp))
                    last_out[route] = time.perf_counter()
                elif time.perf_counter() - last_out[udp, source] > forgets_after:
                    continue
                else:
                    client = next(address for address, each in outward.items() if each is udp)
                    route = front[source[1] - server.port], client
                for delay, copy in faults.copies(data, chance):
                    heapq.heappush(under_way, (time.perf_counter() + delay, next(order), copy, *route))
            while under_way and under_way[0][0] <= time.perf_counter():
                _, _, data, udp, target = heapq.heappop(under_way)
                udp.sendto(data, target)

    with contextlib.ExitStack() as stack:
        front = []
        while len(front) < 2:
            front = [udp_socket(stack)]
            with contextlib.suppress(OSError, OverflowError):
                front.append(udp_socket(stack, port=front[0].getsockname()[1] + 1))
        thread = threading.Thread(target=relay)
        thread.start()
        try:
            yield front[0].getsockname()[1]
        finally:
            stop.set()
            thread.join()


def own_body(sim):
    guid = sim.received(PlayerCreate)[-1].guid
    sim.until(lambda: any(message.guid == guid for message in sim.received(SetState)))
    body = next(message for message in sim.received(CreateObject) if message.guid == guid)
    known = body.physics.sequences
    return body, position_reports.Stamps(
        known.instance, known.server_control, known.teleport, known.force_position
    )


def step_east(sim, body, stamps, metres):
    there = replace(body.physics.position, x=body.physics.position.x + metres)
    sim.act(position_reports.AutonomousPosition(there, stamps))
    return there


def seen_at(sim, body, there):
    places = [message.position for message in sim.received(UpdatePosition) if message.guid == body.guid]
    return bool(places) and places[-1].distance_to(there) < 0.001


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_is_lost_through_a_lossy_relay(home, server, account, seed):
    said = [f"{number} " + "é" * (number % 4 * 150) for number in range(150)]
    with (
        lossy_relay(server, STORM, seed) as port,
        running_net(NetConfig("live", "127.0.0.1", port, [account])) as sim,
    ):
        sim.enter(limit=70.0)
        body, stamps = own_body(sim)
        for number, text in enumerate(said):
            sim.act(chat.Talk(text))
            there = step_east(sim, body, stamps, number / 50)
            later = time.perf_counter() + 0.2
            sim.until(lambda later=later: time.perf_counter() > later)

        def heard():
            return [speech.text for speech in sim.received(Speech) if speech.sender_guid == body.guid]

        sim.until(lambda: len(heard()) >= len(said) and seen_at(sim, body, there))
        assert heard() == said
        (link,) = sim.latest(NetHealth).links
        assert link.logins == 1 and link.resends > 10


def test_the_session_outlives_a_nats_memory(home, server, account):
    forgets_after = KEEP_ALIVE_SECONDS + 2
    with (
        lossy_relay(server, CLEAN, 1, forgets_after) as port,
        running_net(NetConfig("live", "127.0.0.1", port, [account])) as sim,
    ):
        sim.enter()
        later = time.perf_counter() + 2 * forgets_after
        sim.until(lambda: time.perf_counter() > later, limit=3 * forgets_after)
        sim.act(chat.Talk("still here"))
        sim.until(lambda: "still here" in [speech.text for speech in sim.received(Speech)], limit=5.0)
        assert sim.latest(NetHealth).links[0].logins == 1


def test_a_quick_stop_saves_the_character_and_the_next_start_gets_in(home, server, account, caplog):
    caplog.set_level("INFO")
    config = NetConfig("live", *server, [account])
    with running_net(config) as sim:
        sim.enter()
        body, stamps = own_body(sim)
        there = step_east(sim, body, stamps, 2.0)
        sim.until(lambda: seen_at(sim, body, there))
    with running_net(config) as sim:
        sim.enter()
        assert own_body(sim)[0].physics.position.distance_to(there) < 0.01
    assert "in_world" in caplog.text and "in use" not in caplog.text


def test_the_account_tools_leave_the_account_free(home, server, account, caplog):
    caplog.set_level("INFO")
    name = new_name()
    assert account_tools.probe(*server) is not None
    assert account_tools.list_characters(*server, account.account, account.password) == []
    assert account_tools.create_character(*server, account.account, account.password, name) == name
    assert name in account_tools.list_characters(*server, account.account, account.password)
    with pytest.raises(DrudgeError, match="password"):
        account_tools.list_characters(*server, account.account, "password")
    with running_net(NetConfig("live", *server, [account])) as sim:
        sim.enter()
    assert "in_world" in caplog.text and "in use" not in caplog.text
