"""A fleet's summary, with the whole client on a fake clock."""

import pytest

from common.bus.reliable_channel import Joined
from common.bus.replica import WorldReplica
from common.bus.topics import CharacterInfo, LinkFigures
from drudge.fleets.report import summary
from drudge.fleets.stats import FleetStats, PingHistogram
from tests.game import Game, Line
from tests.services.net.fake_network import CLEAN, Faults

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
    assert (stats.pings.median(), stats.pings.worst) == (11, 500)


def test_pings_take_bounded_memory():
    pings = PingHistogram()
    for number in range(100_001):
        pings.add(number / 1000)
    assert (pings.median(), pings.worst, len(pings.counts)) == (50_000, 100_000, 60_001)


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
