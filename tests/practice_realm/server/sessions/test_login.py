"""Refusals, time-outs and limits, each as ACE was recorded giving it."""

import pytest
from msgspec.structs import replace

from common.messages import login
from common.messages.chat import Speech, SystemChat, Talk
from common.messages.codec import decode_client
from common.messages.objects import CreateObject, DeleteObject, PlayerCreate
from common.position import Position
from tests.practice_realm.server.probe import Bench, Probe
from tests.practice_realm.server.recorded import recordings


@pytest.fixture
def bench():
    return Bench(populated=False)


def recorded(scenario, name):
    return [data for _, data in recordings(scenario)[name].answered]


def said(probe):
    return [data for _, data in probe.inbox]


def test_any_account_gets_a_character_and_its_first_password_sticks(bench):
    first = bench.log_in("ALDA", "one")
    (listing,) = first.got(login.CharacterList)
    assert (listing.account, [character.name for character in listing.characters]) == ("alda", ["Alda"])
    wrong = bench.log_in("alda", "two")
    assert said(wrong) == recorded("login_failures", "login_failures_wrong_password")
    assert [(port, packet.sequence) for _, port, packet in wrong.packets] == [(0, 0), (0, 2)]


def test_the_answer_to_connect_response_comes_from_the_second_port(bench):
    ports = [(port, packet.time_sync is not None) for _, port, packet in bench.log_in("alda").packets]
    assert ports == [(0, False), (1, True), (1, False), (1, False)]


def test_a_wrong_version_is_booted_without_a_greeting(bench):
    probe = bench.probe()
    probe.request("alda", version="1801")
    bench.wait(0.1)
    assert said(probe) == recorded("login_failures", "login_failures_wrong_version")
    assert [(packet.sequence, packet.key is None) for _, _, packet in probe.packets] == [(0, False)]


@pytest.mark.parametrize(("account", "password", "error"), [("a" * 51, "secret", 0x09), ("alda", "", 0x0A)])
def test_a_login_that_names_no_account(bench, account, password, error):
    assert bench.log_in(account, password).got(login.CharacterError) == [login.CharacterError(error)]


def test_connect_response_is_ignored_during_the_password_check_and_on_the_login_port(bench):
    probe = bench.probe()
    probe.request("alda")
    bench.wait(0.017)
    probe.respond()
    bench.wait(1)
    probe.respond(port=0)
    bench.wait(1)
    assert said(probe) == []
    probe.respond()
    bench.wait(0.1)
    assert probe.got(login.CharacterList)


def test_a_repeated_login_request_discards_the_session(bench):
    probe = bench.probe()
    probe.request("alda")
    bench.wait(0.4)
    probe.request("alda")
    probe.respond()
    bench.wait(5)
    assert len(probe.packets) == 1
    assert bench.log_in("alda").got(login.CharacterList)


def test_an_unfinished_login_frees_its_slot():
    bench = Bench(populated=False, max_sessions=1)
    silent = bench.probe()
    silent.keeps_alive = False
    silent.request("alda")
    bench.wait(16)
    assert said(bench.log_in("borin")) == recorded("session_limit", "session_limit")
    bench.wait(1)
    assert bench.log_in("borin").got(login.CharacterList)


def test_a_second_login_ends_both_and_the_character_takes_a_moment_to_leave(bench):
    first = bench.enter("alda")
    second = bench.log_in("alda")
    assert said(first) == said(second) == recorded("account_in_use", "account_in_use_second")
    bench.wait(1.9)
    third = bench.log_in("alda")
    choice = login.EnterWorldAs(0x50000001, "alda")
    third.send(choice)
    bench.wait(1)
    assert third.got(login.CharacterError) == [login.CharacterError(login.STILL_IN_WORLD)]
    third.send(choice)
    bench.wait(0.1)
    assert third.got(CreateObject)[0].physics.sequences.instance == 2


@pytest.mark.parametrize("name", ["login_failures_old_dat", "login_failures_bad_skill_count"])
def test_boots_after_connecting(bench, name):
    recording = recordings("login_failures")[name]
    probe = bench.log_in("testacct5")
    for _, data in recording.sent:
        probe.send(data)
    bench.wait(0.1)
    assert said(probe)[-1] == recording.answered[-1][1]


@pytest.mark.parametrize(
    ("dat", "iteration", "answer"),
    [
        (login.PORTAL_DAT, 2073, "older than yours"),
        (login.PORTAL_DAT, 0, "incomplete"),
        (login.CELL_DAT, 0, None),
        (login.LANGUAGE_DAT, 5, None),  # the realm has no such file to compare
    ],
)
def test_the_dat_check(bench, dat, iteration, answer):
    probe = bench.log_in("alda")
    probe.send(
        login.DatResponse(files=(login.DatIterations(*dat, iteration, (-iteration, 1) if iteration else ()),))
    )
    bench.wait(0.1)
    assert bool(probe.got(login.DatCheckEnd)) == (answer is None)
    assert [answer in boot.reason for boot in probe.got(login.BootAccount)] == [True] * bool(answer)


def test_more_characters_can_be_made_up_to_the_slots(bench):
    order = decode_client(recordings("login_to_logoff")["login_to_logoff"].sent[2][1])
    probe = bench.log_in("testacct1")
    for name in ("", "\x1b[2J", *(f"Borin {letter}" for letter in "abcdefghijk")):
        probe.send(replace(order, name=name))
    bench.wait(0.1)
    results = [answer.result for answer in probe.got(login.CharacterCreateResult)]
    assert results == [login.NAME_BANNED] * 2 + [login.CREATED] * 10 + [login.INVALID_CHARACTER]
    assert bench.log_in("borin a").got(login.CharacterList)[0].characters[0].name == "Borin a 2"


def test_a_place_is_kept_across_a_log_off_a_disconnect_and_a_restart(bench):
    def log_off(probe):
        probe.send(login.LogOff())

    probe = bench.enter("alda")
    for x, leave in enumerate([log_off, Probe.disconnect, lambda _: bench.realm.restart()], 85):
        probe.report(Position(0xA9B40019, x, 7.0, 94.0))
        leave(probe)
        bench.wait(6.1)
        if not probe.got(login.LogOff):
            probe = bench.log_in("alda")
        probe.enter()
        assert probe.got(CreateObject)[0].physics.position.x == x
        probe.inbox.clear()


def test_silence_ends_a_session_without_notice_but_a_bare_ack_is_enough(bench):
    silent, acking = bench.enter("alda"), bench.enter("borin")
    silent.keeps_alive = False
    silent.act(Talk("Farewell."))
    went_quiet = bench.now
    bench.wait(70)
    gone_at = next(when for when, data in acking.inbox if data[:2] == b"\x47\xf7")
    assert gone_at - went_quiet == pytest.approx(62.5, abs=0.2)
    assert silent.packets[-1][0] - went_quiet <= 62
    assert not silent.got(login.CharacterError | login.BootAccount | DeleteObject)
    for probe in (silent, acking):
        probe.act(Talk("Anyone?"))
    assert [speech.sender for speech in acking.got(Speech)] == ["Alda", "Borin"]


@pytest.mark.parametrize(("rate", "logged_off"), [(1.0, False), (1.5, True)])
def test_a_fast_clock_logs_the_character_off_and_keeps_the_session(bench, rate, logged_off):
    probe = bench.enter("alda")
    for second in range(1, 25):
        probe.put(probe.packet(echo_request=second * rate))
        bench.wait(1)
    assert sum(packet.echo_response is not None for _, _, packet in probe.packets) == 24
    assert probe.got(SystemChat) == [SystemChat("TimeSync: client speed error")] * logged_off
    assert bool(probe.got(login.CharacterList)) == logged_off


def test_no_login_complete_for_five_minutes_logs_off(bench):
    probe = bench.log_in("alda")
    probe.send(login.EnterWorldAs(0x50000001, "alda"))
    bench.wait(299)
    assert probe.got(PlayerCreate)
    assert bench.realm.player("Alda").in_portal_space
    bench.wait(13)
    assert probe.got(login.LogOff)
