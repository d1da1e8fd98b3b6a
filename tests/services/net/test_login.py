"""Getting in and being refused, against the realm on a fake clock."""

from random import Random

import pytest
from msgspec.structs import replace

from common.bus.topics import EnterWorld, LinkChanged, NetHealth, Transmit
from common.errors import DrudgeError
from common.messages import chat, login, position_reports
from common.messages.codec import decode_client, decode_server
from common.messages.stats import PlayerDescription
from services.net.account import MAX_ACTION
from services.net.config import AccountConfig
from services.net.core import LOGIN_GAP, Net
from tests.services.net.fake_network import ALDA, SERVER, FakeNetwork, Faults, damaged, empty_realm
from tests.services.net.steps import failure_of, hears_itself, logins_in, server_says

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
    network.act(chat.Talk("too early"))
    network.run_until(lambda: network.state() == "in_world")
    for action in (b"abc", bytes(MAX_ACTION + 1)):
        network.tell_net(Transmit("alda", action))
    network.tell_net(Transmit("nobody", b"abcd"))
    network.act(position_reports.LoginComplete())
    hears_itself(network)
    sent = [
        decode_client(piece.data)
        for f in flights
        if f.to_server
        for piece in f.packet.fragments
        if piece.queue == 3
    ]
    assert [(message.sequence, message.action) for message in sent] == [
        (1, position_reports.LoginComplete()),
        (2, chat.Talk("still here")),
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
    monkeypatch.setattr("practice_realm.server.sessions.listener.PASSWORD_CHECK", 3.0)
    network = FakeNetwork()
    flights = network.watch()
    network.enter(limit=3.5)
    assert len(logins_in(flights)) == 1


def test_a_server_too_slow_for_the_first_try_is_given_longer():
    FakeNetwork(faults=Faults(latency=1.2)).enter(limit=45.0)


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
    goal = AccountConfig("alda", "secret", "Zoë d'Or", create=True)
    network = FakeNetwork(accounts=[goal]).enter()
    network.restart_net([replace(goal, character=" zoë D'OR", create=False)])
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
    monkeypatch.setattr("practice_realm.server.sessions.listener.CLIENT_VERSION", "9999")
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
    assert "127.0.0.1:9000 does not answer" in failure_of(network, 16.0)


def test_a_firewall_that_passes_only_the_login_port():
    network = FakeNetwork()
    network.tamper = lambda flight: flight.data if flight.port == SERVER.port else None
    assert "port 9001" in failure_of(network, 45.0)


def test_an_account_that_stays_in_use_is_tried_for_15_seconds(monkeypatch):
    def always_in_use(listener, session, account, password):
        session.end(listener._scheduler.now, "a test says so", login.CharacterError(login.ACCOUNT_IN_USE))

    monkeypatch.setattr("practice_realm.server.sessions.listener.Listener._check_password", always_in_use)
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
