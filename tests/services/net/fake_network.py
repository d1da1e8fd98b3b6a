"""Net, the realm and perhaps a sim, joined by a network with seeded faults, all on a fake clock."""

import functools
import heapq
import itertools
import math
from random import Random
from typing import NamedTuple

from common.bus.poses import TICK_SECONDS
from common.bus.topics import EnterWorld, LinkChanged, Received, Transmit
from common.dat.library import Dats
from common.messages.codec import decode_server, encode_action
from common.messages.position_reports import LoginComplete
from common.wire.packet import read_packet
from practice_realm.server.admin import AdminRealm
from services.net.account import Endpoint
from services.net.config import AccountConfig
from services.net.connection import Server
from services.net.core import NO_DATS, Net
from tests.reference import WORLD

SERVER = Server("127.0.0.1", 9000)
ALDA = AccountConfig("alda", "secret")


class Faults(NamedTuple):
    """Chances for each datagram, either way, and its delay in seconds. Jitter reorders."""

    loss: float = 0.0
    duplicates: float = 0.0
    corruption: float = 0.0
    jitter: float = 0.0
    latency: float = 0.005

    def copies(self, data, chance):
        """Each copy that arrives, after its delay."""
        for _ in range(1 + (chance.random() < self.duplicates)):
            if chance.random() < self.loss:
                continue
            copy = damaged(data, chance) if chance.random() < self.corruption else data
            yield self.latency + chance.random() * self.jitter, copy


CLEAN = Faults()
STORM = Faults(loss=0.10, duplicates=0.05, corruption=0.03, jitter=0.5)


def damaged(data, chance):
    at = chance.randrange(len(data))
    if chance.random() < 0.2:
        return data[:at]
    return data[:at] + bytes([data[at] ^ chance.randrange(1, 256)]) + data[at + 1 :]


class Flight(NamedTuple):
    """A datagram as it was sent, before any fault."""

    to_server: bool
    endpoint: Endpoint
    port: int  # the server's
    data: bytes

    @property
    def packet(self):
        return read_packet(self.data)


@functools.cache
def reference_dats():
    return Dats(WORLD)


def empty_realm(**options):
    return AdminRealm(reference_dats(), **{"populated": False, "seed": 1, **options})


class FakeNetwork:
    """Net's bus messages go to `on_news`, which keeps them in `news`, and to the `sim` if there is one."""

    def __init__(self, realm=None, accounts=(ALDA,), faults=CLEAN, seed=0, sim=None, dats=NO_DATS):
        self.now = 0.0
        self.realm = realm or empty_realm()
        self.net = Net(SERVER, accounts, dats)
        self.faults = faults
        self.sim = sim
        self.news = []
        self.on_news = self.news.append
        self.on_sim_message = lambda message: None  # gets what the sim says to views and bots
        self.tamper = lambda flight: flight.data  # sees each datagram first; None loses it
        self._chance = Random(seed)
        self._under_way = []
        self._order = itertools.count()
        self._endpoints = {}  # by the local port
        self._ports = {}
        self._ticks = 0

    def run(self, seconds):
        self.run_until(lambda: False, seconds, may_time_out=True)

    def run_until(self, done, limit=30.0, may_time_out=False):
        """Gives the seconds that it took."""
        began = self.now
        self._stir()
        while not done():
            if self.now >= began + limit:
                assert may_time_out, (
                    f"not done after {limit} s: {[a.status for a in self.net.accounts.values()]}"
                )
                break
            arrival = self._under_way[0][0] if self._under_way else math.inf
            tick = self._ticks * TICK_SECONDS if self.sim else math.inf
            soonest = min(arrival, tick, self.net.deadline, self.realm.deadline, began + limit)
            self.now = max(soonest, self.now + 1e-6)
            self._step()
        return self.now - began

    def tell_net(self, message, sender=0):
        self.net.handle(message, self.now, sender)
        self._stir()

    def act(self, action, account="alda"):
        self.tell_net(Transmit(account, encode_action(action)))

    def enter(self, account="alda", limit=30.0):
        """Do a sim's part in entering the world."""
        logins = self.figures(account).logins
        self.tell_net(EnterWorld(account))
        self.run_until(lambda: self.figures(account).logins > logins, limit)
        self.act(LoginComplete(), account)
        return self

    def figures(self, account="alda"):
        return self.net.accounts[account].figures()

    def state(self, account="alda"):
        return self.net.accounts[account].status.state

    def states(self, account="alda"):
        return [news.state for news in self.news if isinstance(news, LinkChanged) and news.account == account]

    def received(self, kind, account="alda"):
        batches = [news for news in self.news if isinstance(news, Received) and news.account == account]
        messages = [decode_server(data) for batch in batches for data in batch.messages]
        return [message for message in messages if isinstance(message, kind)]

    def watch(self):
        """A list that gathers every datagram from now on."""
        flights, tamper = [], self.tamper
        self.tamper = lambda flight: flights.append(flight) or tamper(flight)
        return flights

    def restart_net(self, accounts=(ALDA,)):
        """As if the process had been killed: no goodbye, and new sockets."""
        self.net = Net(SERVER, accounts, restarted=True)
        self._endpoints = dict.fromkeys(self._endpoints)
        self._ports.clear()

    def _step(self):
        while self._under_way and self._under_way[0][0] <= self.now:
            _, _, to_server, local_port, port, data = heapq.heappop(self._under_way)
            if to_server:
                self.realm.receive(data, (SERVER.host, local_port), port - SERVER.port, self.now)
            elif endpoint := self._endpoints[local_port]:
                self.net.receive(endpoint, data, (SERVER.host, port), self.now)
        if self.realm.deadline <= self.now:
            for data, (_, local_port), port in self.realm.tick(self.now):
                self._launch(Flight(False, self._endpoints[local_port], SERVER.port + port, data), local_port)
        if self.sim and self._ticks * TICK_SECONDS <= self.now:
            self._ticks = math.floor(self.now / TICK_SECONDS + 1e-6) + 1
            for message in self.sim.tick():
                self.on_sim_message(message)
        self._stir()

    def _stir(self):
        while self.sim and self.sim.for_net:
            self.net.handle(self.sim.for_net.pop(0), self.now)
        if self.net.deadline > self.now:
            return
        datagrams, messages = self.net.poll(self.now)
        assert self.net.deadline > self.now, "the net process would spin"
        for endpoint, port, data in datagrams:
            if endpoint not in self._ports:
                self._ports[endpoint] = 20_000 + len(self._endpoints)
                self._endpoints[self._ports[endpoint]] = endpoint
            self._launch(Flight(True, endpoint, port, data), self._ports[endpoint])
        for message in messages:
            self.on_news(message)
            if self.sim:
                self.sim.from_net(message)

    def _launch(self, flight, local_port):
        if (data := self.tamper(flight)) is None:
            return
        for delay, copy in self.faults.copies(data, self._chance):
            entry = (self.now + delay, next(self._order), flight.to_server, local_port, flight.port, copy)
            heapq.heappush(self._under_way, entry)
