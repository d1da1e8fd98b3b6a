"""A fleet's summary, with the whole client on a fake clock."""

import pytest

from common.bus.reliable_channel import Joined
from common.bus.replica import WorldReplica
from common.bus.topics import CharacterInfo, LinkFigures
from drudge.fleets.histogram import Histogram
from drudge.fleets.monitor import CLOSING_SECONDS
from drudge.fleets.overload import OverloadWatch
from drudge.fleets.report import json_report, summary
from drudge.fleets.stats import FleetStats
from services.net.config import AccountConfig
from tests.game import Game, Line
from tests.services.net.fake_network import CLEAN, FakeNetwork, Faults

ACCOUNTS = ["alda", "berit"]


class Run:
    """Looks at the sim ten times a second, as a fleet does."""

    def __init__(self, faults=CLEAN):
        self.game, self.stats = Game(ACCOUNTS, faults=faults, populated=False), FleetStats(ACCOUNTS)
        self._line = Line(self.game, 0, 10)
        self.game.lines.append(self._line)
        self._replica = WorldReplica(self._line.send)
        self._net_pid = 100

    def wait(self, seconds):
        for _ in range(seconds * 10):
            self.game.network.run(0.1)
            for message in self._line.receive(self.game.now):
                self._replica.apply(message)
            self.stats.update(self._replica.characters, self._replica.links)
            self.stats.record_process("net", self._net_pid)
        return self

    def restart_net(self):
        self.game.restart_net()
        self._net_pid += 1

    def restart_sim(self):
        self.game.restart_sim()
        self.game.sims[0].from_net(Joined(1))

    def resends(self):
        return sum(self.game.network.figures(name).resends for name in ACCOUNTS)

    def figures(self):
        self.stats.end()
        return dict(line.split(": ", 1) for line in summary(self.stats, 0)[1:])


def test_a_quiet_run():
    stats = Run().wait(10).stats
    stats.end()
    assert summary(stats, 10.2) == [
        "Fleet of 2, run for 10 s",
        "logins: 2",
        "failures: 0",
        "ping: median 17 ms, worst 17 ms",
        "resends: 0",
        "lost connections: 0",
    ]


@pytest.mark.parametrize(
    ("fault", "seconds", "lost", "failures"),
    [
        (Run.restart_sim, 12, "0", "0"),
        (Run.restart_net, 20, "4", "2"),
        (lambda run: run.game.realm.restart(), 30, "4", "2"),
    ],
    ids=["sim", "net", "server"],
)
def test_the_counts_outlast_two_restarts(fault, seconds, lost, failures):
    run = Run().wait(5)
    for _ in range(2):
        fault(run)
        run.wait(seconds)
    figures = run.figures()
    assert (figures["logins"], figures["lost connections"], figures["failures"]) == ("6", lost, failures)


def test_a_server_that_never_comes_back():
    run = Run().wait(5)
    run.game.network.tamper = lambda flight: None
    figures = run.wait(60).figures()
    assert (figures["logins"], figures["lost connections"], figures["failures"]) == ("2", "2", "2")
    assert figures["ping"] == "median 17 ms, worst 17 ms"
    assert figures["alda failed"].startswith("It lost its connection once. The server has gone silent")


def test_a_server_that_was_never_there():
    run = Run()
    run.game.network.tamper = lambda flight: None
    figures = run.wait(5).figures()
    assert (figures["logins"], figures["lost connections"], figures["failures"]) == ("0", "0", "2")


def test_resends_and_the_worst_ping_outlast_a_restart_of_net():
    run = Run(Faults(loss=0.1, latency=0.1)).wait(40)
    run.game.network.faults = CLEAN
    before = run.wait(5).resends()
    run.restart_net()
    figures = run.wait(60).figures()
    assert before > 0
    assert figures["resends"] == str(before + run.resends())
    assert run.game.network.figures().ping < 0.03
    assert figures["ping"].endswith("worst 217 ms")


def test_a_ping_that_is_only_repeated_counts_once():
    stats = FleetStats(["alda"])
    for ping in [0.010, 0.011, *[0.5] * 100]:
        stats.update({}, {"alda": LinkFigures("alda", "in_world", ping=ping)})
    assert (stats.pings.percentile(50), stats.pings.max) == (0.011, 0.5)


def test_percentiles_take_bounded_memory():
    pings = Histogram()
    for number in range(100_001):
        pings.add(number / 1000)
    assert (pings.count, pings.percentile(50), pings.percentile(99), pings.max) == (100_001, 50, 99, 100)
    assert len(pings.bins) == 1 + 999 + 2 * 900 + 1


def test_a_failed_login_is_remembered_though_a_new_net_gets_in():
    stats = FleetStats(["alda"])
    for info in CharacterInfo("alda", "failed", detail="Banned."), CharacterInfo("alda", "in_world"):
        stats.update({"alda": info}, {})
    assert stats.failures() == {"alda": "Banned."}


@pytest.mark.parametrize(("status", "how"), [(-9, "by signal 9"), (0, "with status 0"), (7, "with status 7")])
def test_the_death_of_the_bots_process_fails_each_bot_that_had_not_finished(status, how):
    stats = FleetStats(["done", "running", "waiting", "broken", "no bot"])
    stats.record_bots({"done": "done", "running": "running", "broken": "failed: KeyError"})
    stats.end_bots(["done", "running", "waiting", "broken"], status)
    why = f"The bots' process ended {how}, with no result for it."
    assert stats.failures() == {"running": why, "waiting": why, "broken": "KeyError"}


def test_a_bots_process_that_crashes_on_its_way_out():
    stats = FleetStats(["alda"])
    stats.record_bots({"alda": "done"})
    stats.end_bots(["alda"], -11)
    assert stats.failures() == {"the bots' process": "It ended by signal 11."}


def test_a_run_that_is_cut_short_has_failed():
    stats = FleetStats(ACCOUNTS)
    stats.end("The sim keeps crashing.")
    assert stats.failures() == dict.fromkeys(ACCOUNTS, "The sim keeps crashing.")


def test_the_report_counts_the_logins_and_datagrams_of_every_net():
    run = Run(Faults(latency=0.05)).wait(5)
    before = run.stats.totals()
    run.restart_net()
    flights = run.game.network.watch()
    run.wait(20).stats.record_links({link.account: link for link in run.game.network.net.figures()})
    report = json_report(run.stats, OverloadWatch(), 25)
    sent = [len(flight.data) for flight in flights if flight.to_server]
    assert report["traffic"]["sent"] == {
        "packets": before["packets_sent"] + len(sent),
        "bytes": before["bytes_sent"] + sum(sent),
    }
    assert report["traffic"]["received"]["bytes"] > 1.9 * before["bytes_received"] > 0
    assert (report["logins"], report["login_s"]["count"], report["disconnects"]) == (4, 4, 2)
    assert 0.4 < report["login_s"]["p50"] < 1  # five round trips
    assert report["login_s"]["max"] > 2.3  # the server still held the account
    assert report["tick_lateness_ms"] == {"count": 0, "p50": None, "p99": None, "max": None}


def test_a_login_is_not_timed_while_it_waits_for_its_turn_or_for_the_sim():
    network = FakeNetwork(accounts=[AccountConfig(name, "secret") for name in "abc"])
    network.net.ramp(0.5, network.now)
    started = [network.run_until(lambda name=name: network.net.accounts[name].connected) for name in "abc"]
    assert started == pytest.approx([0, 2, 2], abs=0.001)
    for name in "abc":
        network.enter(name)
    assert all(0.04 < link.login_seconds < 0.3 for link in network.net.figures())


@pytest.mark.parametrize(
    ("fault", "unanswered"),
    [
        (lambda network: None, False),
        (lambda network: setattr(network, "faults", Faults(latency=1.5)), False),
        (lambda network: network.realm.restart(), True),
    ],
    ids=["well", "slow", "crashed and back"],
)
def test_the_log_off_shows_up_a_server_that_has_just_dropped_the_connection(fault, unanswered):
    network = FakeNetwork().enter()
    fault(network)
    network.run(3)
    network.net.stop(network.now, CLOSING_SECONDS)
    network.run_until(lambda: network.net.ended)
    assert network.net.accounts["alda"].unanswered == unanswered


def test_a_run_that_ends_before_anyone_is_in_has_failed():
    stats = FleetStats(["alda"])
    stats.time_is_up()
    stats.end()
    assert stats.failures() == {"alda": "It never entered the world. The time was up first."}


def test_a_run_that_ends_during_the_ramp_says_how_many_it_left_out():
    stats = FleetStats(["alda", "berit", "cara"])
    stats.accounts["alda"].entries = 1
    stats.time_is_up()
    stats.end()
    [warning] = json_report(stats, OverloadWatch(), 3.0)["warnings"]
    assert warning.startswith("The run ended before 2 of its 3 characters had logged in.")
    assert not stats.failures()
