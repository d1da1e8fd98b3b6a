"""Staying in the world and leaving it, against the realm on a fake clock."""

from itertools import pairwise

import pytest
from msgspec.structs import replace

from common.bus.reliable_channel import Joined, Left
from common.bus.topics import EnterWorld, LinkChanged, Received
from common.messages import chat, login, position_reports
from common.messages.chat import Speech
from common.messages.codec import GameEvent, encode
from common.messages.objects import PlayerCreate
from common.messages.stats import PlayerDescription
from common.wire.packet import Packet, write_packet
from practice_realm.server.rules.keys import KeysRule
from services.net.config import CLOSING_SECONDS, AccountConfig
from services.net.core import ABANDONED_SECONDS, Net
from tests.services.net.fake_network import ALDA, SERVER, FakeNetwork, Faults
from tests.services.net.steps import failure_of, hears_itself, logins_in, server_says

WALK_FORWARD = 0x45000005


def start_running(network):
    player = network.realm.player("Alda")
    state = position_reports.RawState(position_reports.HOLD_RUN, forward=WALK_FORWARD)
    network.act(position_reports.MoveToState(state, player.position, player.stamps))
    network.run(0.1)
    assert player.rule(KeysRule).keys.state.forward == WALK_FORWARD
    return player


# Staying in


def test_after_a_crash_the_account_is_in_use_and_then_ours_again():
    network = FakeNetwork().enter()
    network.restart_net()
    network.enter(limit=12.0)
    assert LinkChanged("alda", "connecting", "", "The account is in use. Trying again.") in network.news
    assert "failed" not in network.states()
    hears_itself(network)


def test_someone_else_logging_in_stops_us():
    network = FakeNetwork().enter()
    rival = Net(SERVER, [ALDA]).poll(0.0).datagrams[0]
    flights = network.watch()
    network.realm.receive(rival.data, ("127.0.0.2", 5), 0, network.now)
    network._endpoints[5] = None
    assert "Someone else has logged in" in failure_of(network, 1.0)
    network.run(60.0)
    assert logins_in(flights) == []


def test_a_restarted_server_is_noticed_and_the_world_entered_again():
    network = FakeNetwork().enter()
    network.realm.restart()
    network.run_until(lambda: network.figures().logins == 2, 21.0)
    assert network.states()[3:] == ["offline", "choosing", "entering", "in_world"]
    assert len(network.received(PlayerCreate)) == 2


def test_a_long_outage_is_retried_with_back_off_and_without_end():
    network, times = FakeNetwork().enter(), []
    network.tamper = lambda flight: times.extend(network.now for _ in logins_in([flight]))
    network.run(3600.0)
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert gaps[:6] == pytest.approx([4.5, 7.0, 11.5, 20.0, 34.0, 34.0], abs=0.01)
    assert network.state() == "offline"
    network.tamper = lambda flight: flight.data
    network.run_until(lambda: network.state() == "in_world", 35.0)


def test_a_server_that_shuts_down_politely_is_waited_for():
    network = FakeNetwork().enter()
    server_says(network, login.CharacterError(4))
    assert network.state() == "offline"
    network.run_until(lambda: network.state() == "in_world")


def test_a_character_that_the_server_logs_off_enters_again():
    network = FakeNetwork()
    network.tell_net(EnterWorld("alda"))  # and never LoginComplete, which ACE allows for five minutes
    network.run_until(lambda: network.figures().logins == 2, 320.0)
    assert "offline" not in network.states()


@pytest.mark.parametrize("phase", [0.0, 0.5, 1.0, 1.5, 1.95])
def test_the_last_packet_before_a_silence_arrives_within_3_seconds(phase):
    network = FakeNetwork(faults=Faults(latency=0.1)).enter()
    network.run(4.0 + phase)
    network.tamper = lambda flight: (
        flight.data
        if not flight.packet.fragments or flight.packet.retransmission or not flight.to_server
        else None
    )
    assert hears_itself(network) < 3.0


def test_datagrams_from_strangers_are_ignored():
    network = FakeNetwork().enter()
    network.tamper = lambda flight: flight.data if flight.to_server else None
    flights = network.watch()
    network.act(chat.Talk("hello"))
    network.run(0.1)
    genuine = next(flight for flight in flights if not flight.to_server and b"hello" in flight.data)

    def arrives_from(source, endpoint=genuine.endpoint):
        network.net.receive(endpoint, genuine.data, source, network.now)
        network.run(0.001)
        return bool(network.received(Speech))

    assert not any(map(arrives_from, [("127.0.0.2", 9001), ("127.0.0.1", 9002), ("127.0.0.1", 8999)]))
    assert not arrives_from(("127.0.0.1", 9001), genuine.endpoint._replace(attempt=0))
    assert arrives_from(("127.0.0.1", 9001))


def test_a_second_connect_request_does_not_change_the_keys():
    network = FakeNetwork()
    flights = network.watch()
    network.enter()
    offer = next(flight for flight in flights if flight.packet.connect)
    forged = write_packet(Packet(connect=replace(offer.packet.connect, server_seed=1, client_seed=2)))
    network.net.receive(offer.endpoint, forged, SERVER, network.now)
    hears_itself(network)


def test_an_unknown_message_is_passed_on_and_a_malformed_one_skipped(caplog):
    network = FakeNetwork().enter()
    unknown, malformed = b"\xef\xbe\xad\xde", encode(login.CharacterList())[:6]
    server_says(network, malformed)
    server_says(network, unknown)
    assert [news for news in network.news if isinstance(news, Received)][-1].messages == [unknown]
    assert "Skipped a malformed message" in caplog.text
    assert network.state() == "in_world"


def test_health_is_sent_at_once_to_a_newcomer():
    network = FakeNetwork().enter()
    network.run(0.3)
    network.news.clear()
    network.tell_net(Joined(9))
    (link,) = network.news[0].links
    assert (link.state, link.name, link.logins, link.resends) == ("in_world", "Alda", 1, 0)
    assert 0.01 <= link.ping < 0.04


# The sim coming and going


@pytest.mark.parametrize("moment", ["entering", "in_world"])
def test_a_new_sim_gets_a_new_visit_and_nothing_of_the_old(moment):
    network = FakeNetwork()
    network.tell_net(EnterWorld("alda"))
    network.run_until(lambda: network.state() == moment)
    network.news.clear()
    network.tell_net(EnterWorld("alda"), sender=2)
    network.run(7.0)
    assert network.states()[-4:] == ["leaving", "choosing", "entering", "in_world"]
    before_entering = network.news[: network.news.index(LinkChanged("alda", "entering", "Alda"))]
    assert not any(isinstance(news, Received) for news in before_entering)
    assert sum(isinstance(message.event, PlayerDescription) for message in network.received(GameEvent)) == 1


def test_a_character_stops_when_its_sim_goes_and_runs_again_when_it_thaws():
    network = FakeNetwork().enter()
    player = start_running(network)
    there = replace(player.position, y=player.position.y + 0.2)
    network.act(position_reports.AutonomousPosition(there, player.stamps))
    network.tell_net(Left(77))  # some other listener
    network.run(0.1)
    assert player.rule(KeysRule).keys.state.forward == WALK_FORWARD
    network.tell_net(Left(0))
    network.run(0.1)
    assert player.rule(KeysRule).keys.state.forward is None
    assert player.position.distance_to(there) < 1e-4
    network.tell_net(Joined(0, fresh=False))
    network.run(0.1)
    assert player.rule(KeysRule).keys.state.forward == WALK_FORWARD
    network.run(ABANDONED_SECONDS + 10.0)
    assert network.figures().logins == 1 and network.state() == "in_world"


def test_stopping_a_character_never_undoes_a_teleport():
    network = FakeNetwork().enter()
    player = start_running(network)
    far = replace(player.position, x=player.position.x + 5.0)
    network.realm.teleport("Alda", far)
    network.run(0.5)
    network.act(position_reports.LoginComplete())
    network.tell_net(Left(0))
    network.run(0.5)
    assert player.position.distance_to(far) < 0.1


def test_a_character_with_no_sim_is_logged_off_until_it_is_back():
    network = FakeNetwork().enter()
    network.tell_net(Left(0))
    network.run(ABANDONED_SECONDS + 20.0)
    assert (network.state(), network.realm.world.players) == ("choosing", {})
    network.tell_net(Joined(0, fresh=False))
    network.run_until(lambda: network.state() == "in_world", 1.0)


# Leaving


@pytest.mark.parametrize("lose_first", [False, True])
def test_stop_logs_off_and_disconnects_without_waiting_for_the_animation(lose_first):
    network = FakeNetwork().enter()
    network.run(0.5)
    player, flights = start_running(network), []
    network.tamper = lambda flight: (
        flights.append(flight) or (None if lose_first and len(flights) == 1 else flight.data)
    )
    network.net.stop(network.now)
    network.run_until(lambda: network.net.ended, 0.4 if lose_first else 0.05)
    assert player.leaving and player.rule(KeysRule).keys.state.forward is None
    assert [flight for flight in flights if flight.to_server][-1].packet.disconnect
    assert (network.state(), network.net.failure(), network.net.endpoints) == ("offline", "", set())


def test_stop_at_any_moment_of_the_login_leaves_no_session_behind():
    for moment in range(0, 200, 10):
        network = FakeNetwork()
        network.tell_net(EnterWorld("alda"))
        network.run(moment / 1000)
        network.net.stop(network.now)
        network.run_until(lambda network=network: network.net.ended, 0.3)
        network.run(10.0)
        assert (network.realm._listener._sessions, network.realm.world.players) == ({}, {})


@pytest.mark.parametrize("dies_after", [0.0, 1.0])
def test_stop_does_not_wait_long_for_a_dead_server(dies_after):
    network = FakeNetwork()
    network.tamper = lambda flight: flight.data if network.now < dies_after else None
    network.tell_net(EnterWorld("alda"))
    network.run(1.1)
    network.net.stop(network.now)
    network.run_until(lambda: network.net.ended, CLOSING_SECONDS + 0.01)


@pytest.mark.parametrize("seconds", [5, 20, 50])
def test_a_pause_of_our_own_is_not_taken_for_the_servers_silence(seconds):
    network = FakeNetwork().enter()
    network.run(3)
    start_running(network)
    network.now += seconds  # the realm pauses too, so nothing waits to be read
    network.run(20)
    assert (network.state(), network.figures().logins) == ("in_world", 1)
    assert network.figures().ping < 0.1


def test_a_restarted_net_does_not_try_an_account_that_failed():
    network = FakeNetwork()
    network.restart_net([ALDA, AccountConfig("berit", "wrong")])
    network.net.inherit({"berit": "The password is wrong."})
    network.enter()
    network.run(60)
    assert network.net.accounts["berit"].endpoint.attempt == 0
    assert (network.states("berit"), network.net.failures()) == (
        ["failed"],
        {"berit": "The password is wrong."},
    )
