"""Bots, sims, net and the realm in one thread on a fake clock, for tests written as people write bots."""

import asyncio
import selectors
from contextlib import AsyncExitStack
from unittest import mock

from common.bus import frames, topics
from common.bus.reliable_channel import Joined, Left
from common.instance import Instance
from common.messages.codec import decode_action
from drudge.bots.connection import SimConnection
from services.net.config import AccountConfig
from services.sim.simulation import Simulation
from tests.services.net.fake_network import CLEAN, FakeNetwork, empty_realm, reference_dats

PERSON = 99  # the bus epoch of a view


def through_the_bus(message):
    return frames.read_body(*frames.open_envelope(frames.pack(message, 1, 1, 1)))


class Line:
    """Stands in for a client's Bus."""

    def __init__(self, game, instance, epoch):
        self.game, self.instance, self.epoch = game, instance, epoch
        self.inbox = [Joined(1)]

    def send(self, message):
        self.game.sims[self.instance].from_client(self.epoch, through_the_bus(message))

    def receive(self, now):
        messages, self.inbox = self.inbox, []
        return messages

    async def arrival(self):
        await asyncio.sleep(self.game.bus_delay)

    def close(self):
        self.game.sims[self.instance].from_client(self.epoch, Left(self.epoch))


class Game:
    """Each of `instances` lists the accounts that share a sim. An observer is an instance of its own."""

    def __init__(
        self, *instances, dats=None, realm=None, faults=CLEAN, seed=0, report_interval=0.2, **options
    ):
        self.instances = instances or (["alda"],)
        self._dats, self._report_interval = dats or reference_dats(), report_interval
        self.realm = realm or empty_realm(**{"populated": True, **options})
        self.sims = [self._new_sim() for _ in self.instances]
        self.accounts = [AccountConfig(name, "secret") for names in self.instances for name in names]
        self.network = FakeNetwork(self.realm, self.accounts, faults, seed, sim=self)
        self.for_net = []
        self.sent = []  # every game action, with its time and account
        self.keys = None  # what a person holds; repeated as a view repeats it
        self.filter = lambda message: message  # of what net tells the sims
        self.lines = []
        self.bus_delay = 0.01  # the longest that a message waits for a bot

    def _new_sim(self):
        sim = Simulation(self._dats, self._report_interval)
        ticks = iter(range(1 << 62))
        sim.motion_world.space.land.clock = lambda: next(ticks) * 5e-5  # land loads by slices, not by seconds
        return sim

    @property
    def now(self):
        return self.network.now

    def actions(self, *kinds, since=0.0, account="alda"):
        return [a for at, who, a in self.sent if at >= since and who == account and isinstance(a, kinds)]

    def hold(self, *held, run=False, turn=0.0, tap=()):
        before = self.keys or topics.Keys("alda")
        if self.keys is None:
            self.sims[0].from_client(PERSON, before)
        presses = dict(before.presses)
        for key in [*tap, *(key for key in held if key not in before.held)]:
            presses[key] = presses.get(key, 0) + 1
        self.keys = topics.Keys("alda", held, run, presses, before.mouse_turn + turn)
        self.sims[0].from_client(PERSON, self.keys)
        self._collect()

    def restart_sim(self):
        self.sims[0] = self._new_sim()
        for line in self.lines:
            if line.instance == 0:
                line.inbox += [Left(1), Joined(2)]

    def restart_net(self):
        self.network.restart_net(self.accounts)
        for sim in self.sims:
            sim.from_net(Left(1))
            sim.from_net(Joined(2))

    # What FakeNetwork takes for a sim

    def from_net(self, message):
        message = self.filter(message)
        for names, sim in zip(self.instances, self.sims, strict=True):
            if isinstance(message, topics.NetHealth):
                sim.from_net(topics.NetHealth([link for link in message.links if link.account in names]))
            elif message and message.account in names:
                sim.from_net(message)
        self._collect()

    def tick(self):
        if self.keys and self.sims[0].motion_world.ticks % 3 == 0:
            self.sims[0].from_client(PERSON, self.keys)
        for number, sim in enumerate(self.sims):
            messages = sim.tick()
            for line in self.lines:
                if line.instance == number:
                    line.inbox += messages
        self._collect()
        self.network.news.clear()
        return []

    def _collect(self):
        for sim in self.sims:
            for message in sim.for_net:
                if isinstance(message, topics.Transmit):
                    self.sent.append((self.now, message.account, decode_action(message.action)))
            # Net takes all these sims for one, and so would keep their characters' movement from each other.
            alone = len(self.sims) == 1
            self.for_net += [m for m in sim.for_net if alone or not isinstance(m, topics.SkipNeighbours)]
            sim.for_net.clear()

    # Playing

    def play(self, script, limit=600.0):
        """Await `script` with a bot for each account, and give what it returns."""

        async def main():
            async with AsyncExitStack() as stack, asyncio.timeout(limit):
                bots = []
                for number, names in enumerate(self.instances):
                    self.lines.append(Line(self, number, 10 + len(self.lines)))
                    with mock.patch("drudge.bots.connection.AsyncBus", return_value=self.lines[-1]):
                        connection = await stack.enter_async_context(SimConnection(Instance("fake")))
                    bots += [await connection.bot(name) for name in names]
                return await script(*bots)

        with asyncio.Runner(loop_factory=lambda: _FakeTimeLoop(self.network)) as runner:
            return runner.run(main())


class _FakeTimeLoop(asyncio.SelectorEventLoop):
    """Runs the network for as long as the loop would have slept."""

    def __init__(self, network):
        class Selector(selectors.SelectSelector):
            def select(self, timeout=None):
                if timeout:
                    network.run(timeout)
                return []

        self._network = network
        super().__init__(Selector())
        self._clock_resolution = 1e-9  # not the real clock's, which is coarse on Windows

    def time(self):
        return self._network.now
