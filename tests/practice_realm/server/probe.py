"""A scripted client that sends exactly what it is told, on a bench with a fake clock."""

import functools
import itertools

from msgspec.structs import replace

from common.dat.library import Dats
from common.messages import login
from common.messages.codec import GameAction, GameEvent, decode_server, encode
from common.messages.position_reports import AutonomousPosition, LoginComplete, MoveToState, RawState
from common.wire.fragments import Assembler, split
from common.wire.isaac import key_stream
from common.wire.packet import LoginRequest, Packet, read_packet, write_packet
from practice_realm.server.admin import AdminRealm
from tests.reference import WORLD


@functools.cache
def reference_dats():
    return Dats(WORLD)


class Bench:
    def __init__(self, dats=None, **options):
        self.now = 0.0
        self.realm = AdminRealm(dats or reference_dats(), seed=1, **options)
        self.probes = {}
        self._ports = itertools.count(40000)

    def run_to(self, moment):
        """Ticks the realm only when it asks to be, so that a deadline it forgets shows."""
        while (deadline := self.realm.deadline) <= moment:
            self.now = max(self.now, deadline)
            self._deliver(self.realm.tick(self.now))
        self.now = max(self.now, moment)
        self._deliver(self.realm.tick(self.now))  # so that what a test does next happens at this time

    def _deliver(self, datagrams):
        for data, address, port in datagrams:
            self.probes[address].take(data, port)

    def wait(self, seconds):
        self.run_to(self.now + seconds)

    def probe(self):
        probe = Probe(self, ("127.0.0.1", next(self._ports)))
        self.probes[probe.address] = probe
        return probe

    def log_in(self, account, password="secret"):
        probe = self.probe()
        probe.request(account, password)
        self.wait(0.1)
        probe.respond()
        self.wait(0.1)
        return probe

    def enter(self, account, at=None):
        """A probe in the world, past its LoginComplete, with nothing in its inbox."""
        probe = self.log_in(account)
        probe.enter()
        if at is not None:
            probe.teleport(at)
        probe.inbox.clear()
        return probe

    @property
    def offences(self):
        return [str(foul.offence) for foul in self.realm.referee.log]


class Probe:
    def __init__(self, bench, address):
        self.bench = bench
        self.address = address
        self.offer = None
        self.packets = []  # when, from which port, what
        self.inbox = []  # when, bytes
        self.sequence = 1
        self.keeps_alive = True
        self._numbers = itertools.count(1)
        self._assembler = Assembler(first=0)

    def take(self, data, port):
        packet = read_packet(data)
        self.packets.append((self.bench.now, port, packet))
        if packet.connect:
            self.offer = packet.connect
            self.keys = key_stream(self.offer.client_seed)
        self.inbox += [(self.bench.now, message) for message in self._assembler.add(packet.fragments)]
        if packet.ack is not None and self.offer and self.keeps_alive:
            self.put(Packet(self.sequence, self.offer.client_id, ack=packet.sequence))

    def put(self, packet, port=0):
        self.bench.realm.receive(write_packet(packet), self.address, port, self.bench.now)

    def request(self, account, password="secret", **more):
        self.put(Packet(login=LoginRequest(account, password, **more)))

    def respond(self, port=1):
        self.put(Packet(cookie=self.offer.cookie), port)

    def packet(self, **contents):
        self.sequence += 1
        return Packet(self.sequence, self.offer.client_id, key=next(self.keys), **contents)

    def packets_of(self, data):
        return [self.packet(fragments=(piece,)) for piece in split(data, next(self._numbers), 3)]

    def send(self, message):
        for packet in self.packets_of(message if isinstance(message, bytes) else encode(message)):
            self.put(packet)

    def act(self, action, wait=0.05):
        self.send(GameAction(0, action))
        self.bench.wait(wait)

    def disconnect(self):
        self.put(self.packet(disconnect=True))

    def enter(self):
        listing = self.got(login.CharacterList)[-1]
        self.name = listing.characters[0].name
        self.send(login.EnterWorldAs(listing.characters[0].guid, listing.account))
        self.bench.wait(0.1)
        self.act(LoginComplete())

    @property
    def player(self):
        return self.bench.realm.player(self.name)

    def teleport(self, position):
        self.bench.realm.teleport(self.name, position)
        self.bench.wait(0.1)
        self.act(LoginComplete(), wait=1.1)

    def report(self, position, wait=0.05, contact=True, **stamps):
        self.act(AutonomousPosition(position, replace(self.player.stamps, **stamps), contact), wait)

    def hold(self, wait=0.05, **keys):
        self.act(MoveToState(RawState(**keys), self.player.position, self.player.stamps), wait)

    def got(self, kind):
        """The messages of one kind, or the events."""
        messages = [decode_server(data) for _, data in self.inbox]
        bare = [message.event if isinstance(message, GameEvent) else message for message in messages]
        return [message for message in bare if isinstance(message, kind)]
