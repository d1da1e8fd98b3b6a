"""A session behind a NAT, against the realm on a fake clock."""

import math

import pytest

from common.wire.packet import Packet, write_packet
from tests.services.net.fake_network import SERVER, FakeNetwork, empty_realm
from tests.services.net.steps import hears_itself

SECOND_PORT = SERVER.port + 1


def behind_a_nat(network, forgets_after, lose=lambda flight: False):
    """The NAT lets in only what comes from a port to which something went out within that many seconds."""
    last_out = {}

    def translate(flight):
        flow = flight.endpoint, flight.port
        if flight.to_server:
            if lose(flight):
                return None
            last_out[flow] = network.now
        return flight.data if network.now - last_out.get(flow, -math.inf) <= forgets_after else None

    network.tamper = translate
    return network


@pytest.mark.parametrize("forgets_after", [10.0, 30.0, 120.0])
def test_the_session_outlives_the_nats_memory(forgets_after):
    network = behind_a_nat(FakeNetwork(), forgets_after).enter()
    network.run(600.0)
    assert (network.figures().logins, network.figures().resends) == (1, 0)
    assert hears_itself(network)


def test_also_at_the_character_list_and_with_two_keep_alives_in_three_lost():
    keep_alives = []

    def lose(flight):
        if flight.packet.command is None:
            return False
        keep_alives.append(flight)
        return len(keep_alives) % 3 != 0

    network = behind_a_nat(FakeNetwork(), 30.0, lose)
    network.run(300.0)
    assert keep_alives
    assert (network.state(), network.net.accounts["alda"].endpoint.attempt) == ("choosing", 1)


def test_the_second_port_gets_only_what_ace_ignores_there(caplog):
    network = FakeNetwork().enter()
    flights = network.watch()
    network.run(60.0)
    sent = {flight.packet for flight in flights if flight.to_server and flight.port == SECOND_PORT}
    assert sent == {Packet(sequence=0, id=0, command=bytes(8))}
    assert "second port" not in caplog.text


@pytest.mark.parametrize("packet", [Packet(), Packet(2, ack=2), Packet(id=1, command=bytes(8))])
def test_the_realm_objects_to_anything_else_there_as_ace_does(packet, caplog):
    empty_realm().receive(write_packet(packet), (SERVER.host, 20_000), 1, 0.0)
    assert "second port" in caplog.text
