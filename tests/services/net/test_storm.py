"""Long play through every fault at once. scripts/storm.py runs this for hundreds of seeds."""

import os
from random import Random

import pytest

from common.bus import topics
from common.messages.codec import ACTION_CODE_AT, GameAction, code_at
from common.wire.fragments import Assembler
from practice_realm.server.sessions.lobby import Lobby
from services.sim.simulation import Simulation
from tests.services.net.fake_network import STORM, FakeNetwork, reference_dats

SEEDS = range(*map(int, os.environ.get("DRUDGE_STORM_SEEDS", "0:3").split(":")))
HOUR = 3600.0


class Ledger:
    """What each end sent and what the other took in, during one visit to the world."""

    def __init__(self, network, monkeypatch):
        self.client_sent, self.server_took, self.server_sent, self.client_took = [], [], [], []
        self._before_faults = {}
        handle, receive = network.net.handle, Lobby.receive

        def note_action(message, now, sender=0):
            if isinstance(message, topics.Transmit):
                self.client_sent.append(message.action)
            handle(message, now, sender)

        def note_arrival(lobby, session, arrival):
            actions = [data for data in arrival.messages if code_at(data) == GameAction.opcode]
            self.server_took += [data[ACTION_CODE_AT:] for data in actions]
            receive(lobby, session, arrival)

        monkeypatch.setattr(network.net, "handle", note_action)
        monkeypatch.setattr(Lobby, "receive", note_arrival)
        network.tamper, network.on_news = self._note_datagram, self._note_news

    def _note_datagram(self, flight):
        if not flight.to_server:
            assembler = self._before_faults.setdefault(flight.endpoint, Assembler(first=0))
            self.server_sent += assembler.add(flight.packet.fragments)
        return flight.data

    def _note_news(self, news):
        if isinstance(news, topics.Received):
            self.client_took += news.messages


@pytest.mark.parametrize("seed", SEEDS, ids="seed={}".format)
def test_an_hour_of_play_loses_nothing(seed, monkeypatch):
    chance = Random(seed)
    sim = Simulation(reference_dats(), report_interval=1.0, stream_land=False)
    network = FakeNetwork(faults=STORM, seed=seed, sim=sim)
    ledger = Ledger(network, monkeypatch)
    network.run_until(lambda: "alda" in sim.accounts, 90.0)
    sim.from_client(1, topics.WatchRaw(account="alda"))  # or net would leave the position echoes out
    network.run_until(lambda: sim.accounts["alda"].info.state == "in_world", 90.0)

    while network.now < HOUR:
        seconds = chance.uniform(0.2, 3.0)
        axes = [chance.choice((-1, 0, 1)) for _ in range(3)]
        sim.from_client(1, topics.Move(seconds, *axes, run=chance.random() < 0.5, account="alda"))
        sim.from_client(1, topics.Say("é" * chance.choice((1, 30, 250)), account="alda"))
        network.run(seconds + chance.uniform(0.0, 20.0))
    sent_in_time = len(ledger.server_sent)
    network.run(20.0)

    assert network.figures().logins == 1
    assert network.figures().resends > 100
    assert len(ledger.client_sent) > 1000
    assert ledger.server_took == ledger.client_sent
    start = ledger.server_sent.index(ledger.client_took[0])
    assert ledger.client_took == ledger.server_sent[start : start + len(ledger.client_took)]
    assert start + len(ledger.client_took) >= sent_in_time
    ours = sim.accounts["alda"].character.player.actor.body.position
    theirs = network.realm.player("Alda").position
    assert ours.cell == theirs.cell
    assert ours.distance_to(theirs) < 0.001
    assert network.realm.referee.log == []
