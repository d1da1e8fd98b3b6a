"""One run straight after another, against the realm on a fake clock."""

import math

import pytest

from common.bus.topics import EnterWorld, LinkChanged
from services.net import holds
from services.net.account import HELD_SECONDS
from services.net.config import AccountConfig
from services.net.connection import Server
from services.net.core import Net
from tests.services.net.fake_network import ALDA, SERVER, FakeNetwork, Faults

pytestmark = pytest.mark.usefixtures("home")

EPOCH = 1_800_000_000.0


def stop(network):
    network.net.stop(network.now)
    network.run_until(lambda: network.net.ended)
    holds.record(network.net, network.now, EPOCH + network.now)


def start_again(network, heed=True):
    """Whether the new run is told that the account is in use."""
    network.restart_net()
    network.news.clear()
    if heed:
        holds.heed(network.net, network.now, EPOCH + network.now)
    network.enter()
    return any("in use" in news.detail for news in network.news if isinstance(news, LinkChanged))


def first_login(accounts, server=SERVER, unix_time=EPOCH):
    net = Net(server, accounts)
    holds.heed(net, 0.0, unix_time)
    return max(net.accounts[accounts[0].account].connect_at, 0.0)


@pytest.mark.parametrize(("pause", "in_use"), [(0.0, True), (1.9, True), (2.1, False)])
def test_the_realm_holds_an_account_for_two_seconds_after_a_disconnect_as_ace_does(pause, in_use):
    network = FakeNetwork().enter()
    stop(network)
    network.run(pause)
    assert start_again(network, heed=False) == in_use


@pytest.mark.parametrize("latency", [0.001, 0.3])
@pytest.mark.parametrize("pause", [0.0, 1.0, 3.0])
@pytest.mark.parametrize("stop_after", [0.01, 0.7, 8.0], ids=["in the handshake", "early", "in the world"])
def test_a_start_after_a_stop_is_never_told_that_the_account_is_in_use(stop_after, pause, latency):
    network = FakeNetwork(faults=Faults(latency=latency))
    network.tell_net(EnterWorld("alda"))
    network.run(stop_after)
    stop(network)
    network.run(pause)
    assert not start_again(network)


def test_nor_is_a_start_after_a_run_that_failed_at_the_character_list():
    network = FakeNetwork(accounts=[AccountConfig("alda", "secret", "Nobody")])
    network.run_until(lambda: network.net.ended)
    stop(network)
    assert not start_again(network)


def test_a_wrong_password_leaves_nothing_held():
    network = FakeNetwork().enter()
    network.restart_net([AccountConfig("alda", "wrong")])
    network.run_until(lambda: network.net.ended)
    assert "password" in network.net.failure()
    assert network.net.accounts["alda"].held_until == -math.inf


def test_only_that_account_on_that_server_waits_and_only_for_what_is_left():
    network = FakeNetwork().enter()
    stop(network)
    then = EPOCH + network.now
    assert first_login([AccountConfig("ALDA", "secret")], unix_time=then + 1) == pytest.approx(1.3, abs=0.01)
    assert first_login([ALDA], unix_time=then + 3) == 0
    assert first_login([ALDA], unix_time=then - 3600) == HELD_SECONDS
    assert first_login([AccountConfig("berit", "secret")], unix_time=then) == 0
    assert first_login([ALDA], Server(SERVER.host, SERVER.port + 2), then) == 0


def test_holds_that_have_ended_are_cleared_away(home):
    stop(FakeNetwork().enter())
    assert len(list((home / "holds").iterdir())) == 1
    holds.record(Net(SERVER, []), 0.0, EPOCH + 60)
    assert list((home / "holds").iterdir()) == []


def test_a_record_that_cannot_be_written_costs_only_a_retry(home):
    (home / "holds").write_text("a file in the folder's place")
    network = FakeNetwork().enter()
    stop(network)
    assert start_again(network)
    assert network.state() == "in_world"
