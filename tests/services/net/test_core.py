"""Logging in, staying in and leaving, against the realm on a fake clock."""

from itertools import pairwise
from random import Random

import pytest
from msgspec.structs import replace

from common.bus.exchange import Joined, Left
from common.bus.topics import EnterWorld, LinkChanged, NetHealth, Received, Transmit
from common.errors import DrudgeError
from common.messages import actions, login
from common.messages.chat import Speech
from common.messages.codec import GameEvent, decode_client, decode_server, encode
from common.messages.objects import PlayerCreate
from common.messages.stats import PlayerDescription
from services.net.account import CLOSING_SECONDS, MAX_ACTION
from services.net.config import AccountConfig
from services.net.core import ABANDONED_SECONDS, LOGIN_GAP, Net
from services.net.packet import Packet, write_packet
from tests.services.net.fake_network import ALDA, SERVER, FakeNetwork, Faults, damaged, empty_realm

WALK_FORWARD = 0x45000005


def failure_of(network, limit=70.0):
    network.run_until(lambda: network.net.ended, limit)
    assert network.state(next(iter(network.net.accounts))) == "failed"
    return network.net.failure()


def logins_in(flights):
    return [flight for flight in flights if flight.to_server and flight.packet.login]


def server_says(network, message):
    network.realm.player("Alda").connection.waiting.append(
        (9, message if isinstance(message, bytes) else encode(message))
    )
    network.run(0.1)


def hears_itself(network, text="still here"):
    network.act(actions.Talk(text))
    return network.run_until(lambda: [speech.text for speech in network.received(Speech)][-1:] == [text])


def start_running(network):
    player = network.realm.player("Alda")
    state = actions.RawState(actions.HOLD_RUN, forward=WALK_FORWARD)
    network.act(actions.MoveToState(state, player.position, player.stamps))
    network.run(0.1)
    assert player.keys.state.forward == WALK_FORWARD
    return player


# Getting in


def test_it_waits_at_the_list_until_a_sim_asks():
    network = FakeNetwork()
    network.run(200.0)
    assert network.news[-1].links[0].state == "choosing"
    assert not network.realm.world.players
    network.enter()
    assert network.states() == ["choosing", "entering", "in_world"]
    news = [news for news in network.news if not isinstance(news, NetHealth)]
    assert news[1] == LinkChanged("alda", "entering", "Alda")
    assert isinstance(decode_server(news[2].messages[0]).event, PlayerDescription)


def test_the_handshake_waits_for_nothing_but_the_server():
    network = FakeNetwork().enter()
    assert network.now < 0.2  # six round trips, each to the realm's next tick, and the password check


def test_actions_are_counted_from_one_and_sent_only_in_the_world():
    network = FakeNetwork()
    flights = network.watch()
    network.tell_net(EnterWorld("alda"))
    network.act(actions.Talk("too early"))
    network.run_until(lambda: network.state() == "in_world")
    for action in (b"abc", bytes(MAX_ACTION + 1)):
        network.tell_net(Transmit("alda", action))
    network.tell_net(Transmit("nobody", b"abcd"))
    network.act(actions.LoginComplete())
    hears_itself(network)
    sent = [
        decode_client(piece.data)
        for f in flights
        if f.to_server
        for piece in f.packet.fragments
        if piece.queue == 3
    ]
    assert [(message.sequence, message.action) for message in sent] == [
        (1, actions.LoginComplete()),
        (2, actions.Talk("still here")),
    ]


def test_the_action_counter_wraps():
    network = FakeNetwork().enter()
    network.net.accounts["alda"].login._action_number = 2**32 - 2
    for text in ("one", "two", "three"):
        hears_itself(network, text)


def handshake_length():
    network = FakeNetwork()
    flights = network.watch()
    network.enter()
    return len(flights)


@pytest.mark.parametrize("harm", ["lost", "damaged", "doubled", "late"])
def test_login_survives_harm_to_each_datagram_in_turn(harm):
    for victim in range(handshake_length()):
        network, chance = FakeNetwork(), Random(victim)
        harmed = {
            "lost": lambda data: [],
            "damaged": lambda data, chance=chance: [(0.005, damaged(data, chance))],
            "doubled": lambda data: [(0.005, data), (0.035, data)],
            "late": lambda data: [(0.4, data)],
        }[harm]
        counter = iter(range(10**6))

        class OneFault:
            def copies(self, data, _, harmed=harmed, counter=counter, victim=victim):
                return harmed(data) if next(counter) == victim else [(0.005, data)]

        network.faults = OneFault()
        flights = network.watch()
        network.enter(limit=15.0)
        hears_itself(network)
        attempts = [flight.endpoint for flight in logins_in(flights)]
        assert len(attempts) == len(set(attempts)), "ACE discards a session whose LoginRequest is repeated"


def test_a_slow_password_check_is_waited_out(monkeypatch):
    monkeypatch.setattr("drudge.realm.gate.PASSWORD_CHECK", 3.0)
    network = FakeNetwork()
    flights = network.watch()
    network.enter(limit=3.5)
    assert len(logins_in(flights)) == 1


def test_logins_are_staggered_and_one_failure_leaves_the_others_alone():
    accounts = [AccountConfig(f"bot{n}", "secret", character="Nobody" if n == 3 else "") for n in range(12)]
    network, times = FakeNetwork(accounts=accounts), []
    network.tamper = lambda flight: times.extend(network.now for _ in logins_in([flight])) or flight.data
    for account in accounts:
        network.net.handle(EnterWorld(account.account), 0.0)
    network.run(3.0)
    assert [network.state(account.account) for account in accounts] == ["in_world"] * 3 + ["failed"] + [
        "in_world"
    ] * 8
    assert times == pytest.approx([n * LOGIN_GAP for n in range(12)], abs=1e-3)
    assert len(network.net.endpoints) == 11
    assert not network.net.ended


def test_a_missing_character_is_created_once_and_then_found():
    wish = AccountConfig("alda", "secret", "Zoë d'Or", create=True)
    network = FakeNetwork(accounts=[wish]).enter()
    network.restart_net([replace(wish, character=" zoë D'OR", create=False)])
    network.enter()
    assert network.figures().name == "Zoë d'Or"


def test_an_empty_account_gets_a_character_of_its_own_name():
    network = FakeNetwork(empty_realm(starter_characters=False), [replace(ALDA, create=True)]).enter()
    assert network.figures().name == "Alda"


# Being refused


def test_a_wrong_password_is_never_tried_again():
    network = FakeNetwork().enter()
    network.restart_net([replace(ALDA, password="wrong")])
    flights = network.watch()
    assert "password entered for this account was not correct. Check" in failure_of(network, 1.0)
    network.run(100.0)
    assert len(logins_in(flights)) == 1


def test_a_wrong_password_is_understood_without_the_connect_request():
    network = FakeNetwork().enter()
    network.restart_net([replace(ALDA, password="wrong")])
    network.tamper = lambda flight: None if flight.packet.connect else flight.data
    assert "password" in failure_of(network, 2.1)


def test_a_server_that_wants_another_version_is_understood(monkeypatch):
    monkeypatch.setattr("drudge.realm.gate.CLIENT_VERSION", "9999")
    assert "not the correct version" in failure_of(FakeNetwork(), 2.1)


@pytest.mark.parametrize(
    ("realm", "account", "words"),
    [
        ({}, replace(ALDA, character="Borin"), "no character 'Borin'. Choose one of: Alda."),
        ({"starter_characters": False}, ALDA, "drudge character create"),
        ({"max_sessions": 0}, ALDA, "full"),
        ({}, replace(ALDA, character="x" * 33, create=True), "1 to 32"),
        ({}, replace(ALDA, account="a" * 51), "1 to 50"),
        ({}, replace(ALDA, password=""), "DRUDGE_PASSWORD"),
        ({}, replace(ALDA, password="p" * 256), "1 to 255"),
    ],
)
def test_refusals_are_quick_and_say_what_to_do(realm, account, words):
    assert words in failure_of(FakeNetwork(empty_realm(**realm), [account]), 1.0)


def test_a_name_that_another_account_has():
    network = FakeNetwork().enter()
    network.restart_net([AccountConfig("borin", "secret", "Alda", create=True)])
    assert "would not create 'Alda': that name is in use" in failure_of(network)


def test_other_dats_than_the_servers():
    old = login.DatResponse(files=(login.DatIterations.of(login.PORTAL_DAT, ((1, 5),)),))
    assert "--dats" in failure_of(FakeNetwork(dats=old), 1.0)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (login.DatPatchBegin(1000), "wants to patch the DAT files"),
        (login.AccountBanned(7200, " - \x1b[2Jcheating"), r"banned for 2.0 hours - \x1b[2Jcheating."),
        (login.BootAccount(), "ended the session. Ask"),
        (login.CharacterError(0x17), "error 0x17"),
    ],
)
def test_final_words_from_the_server(message, words):
    network = FakeNetwork().enter()
    server_says(network, message)
    assert words in failure_of(network, 0.1)


def test_a_silent_server():
    network = FakeNetwork(faults=Faults(loss=1.0))
    assert "127.0.0.1:9000 does not answer" in failure_of(network, 13.0)


def test_a_firewall_that_passes_only_the_login_port():
    network = FakeNetwork()
    network.tamper = lambda flight: flight.data if flight.port == SERVER.port else None
    assert "port 9001" in failure_of(network, 45.0)


def test_an_account_that_stays_in_use_is_tried_for_15_seconds(monkeypatch):
    def always_in_use(gate, session, account, password):
        session.end(gate._agenda.now, "a test says so", login.CharacterError(login.ACCOUNT_IN_USE))

    monkeypatch.setattr("drudge.realm.gate.Gate._check", always_in_use)
    network = FakeNetwork()
    assert "in use" in failure_of(network)
    assert 15.0 <= network.now < 18.0


def test_an_account_listed_twice():
    with pytest.raises(DrudgeError, match="listed twice"):
        Net(SERVER, [ALDA, replace(ALDA, account="ALDA")])


def test_failures_for_one_reason_are_told_once():
    network = FakeNetwork(
        accounts=[AccountConfig(f"bot{n}", "secret") for n in range(5)], faults=Faults(loss=1.0)
    )
    assert failure_of(network).startswith("bot0 and 4 more: The server")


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
    assert gaps[:6] == pytest.approx([4.0, 6.0, 10.0, 18.0, 32.0, 32.0], abs=0.01)
    assert network.state() == "offline"
    network.tamper = lambda flight: flight.data
    network.run_until(lambda: network.state() == "in_world", 33.0)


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
    network.act(actions.Talk("hello"))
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
    network.act(actions.AutonomousPosition(there, player.stamps))
    network.tell_net(Left(77))  # some other listener
    network.run(0.1)
    assert player.keys.state.forward == WALK_FORWARD
    network.tell_net(Left(0))
    network.run(0.1)
    assert player.keys.state.forward is None
    assert player.position.distance_to(there) < 1e-4
    network.tell_net(Joined(0, fresh=False))
    network.run(0.1)
    assert player.keys.state.forward == WALK_FORWARD
    network.run(ABANDONED_SECONDS + 10.0)
    assert network.figures().logins == 1 and network.state() == "in_world"


def test_stopping_a_character_never_undoes_a_teleport():
    network = FakeNetwork().enter()
    player = start_running(network)
    far = replace(player.position, x=player.position.x + 5.0)
    network.realm.teleport("Alda", far)
    network.run(0.5)
    network.act(actions.LoginComplete())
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
    assert player.leaving and player.keys.state.forward is None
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
        assert (network.realm._gate._sessions, network.realm.world.players) == ({}, {})


@pytest.mark.parametrize("dies_after", [0.0, 1.0])
def test_stop_does_not_wait_long_for_a_dead_server(dies_after):
    network = FakeNetwork()
    network.tamper = lambda flight: flight.data if network.now < dies_after else None
    network.tell_net(EnterWorld("alda"))
    network.run(1.1)
    network.net.stop(network.now)
    network.run_until(lambda: network.net.ended, CLOSING_SECONDS + 0.01)
