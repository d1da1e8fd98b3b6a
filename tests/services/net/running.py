"""The real net process in a thread, with the test in the place of its sim."""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from common.bus.node import Bus, Joined
from common.bus.topics import EnterWorld, LinkChanged, NetHealth, Received, Transmit
from common.instance import Instance
from common.messages.codec import decode_server, encode_action
from common.messages.objects import PlayerCreate
from common.messages.position_reports import LoginComplete
from services.net import process


class StandIn:
    def __init__(self, bus, account, outcome):
        self.account, self._bus, self._outcome = account, bus, outcome
        self.news, self.messages = [], []

    def until(self, done, limit=20.0):
        deadline = time.perf_counter() + limit
        while not done():
            if self._outcome.done():
                self._outcome.result()
            assert time.perf_counter() < deadline, self.latest(LinkChanged)
            self._bus.wait(0.05)
            for news in self._bus.receive(time.perf_counter()):
                self.news.append(news)
                if isinstance(news, Received):
                    self.messages += map(decode_server, news.messages)

    def latest(self, kind):
        return next((news for news in reversed(self.news) if isinstance(news, kind)), None)

    def received(self, kind):
        return [message for message in self.messages if isinstance(message, kind)]

    def act(self, action):
        self._bus.send(Transmit(self.account, encode_action(action)))

    def enter(self, limit=20.0):
        self.until(lambda: self.latest(Joined) and self.latest(NetHealth))
        self._bus.send(EnterWorld(self.account))
        self.until(lambda: self.received(PlayerCreate), limit)
        self.act(LoginComplete())


@contextlib.contextmanager
def running_net(config):
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool, Bus.join(Instance(config.instance), "net") as bus:
        outcome = pool.submit(process.run, config, stop)
        try:
            yield StandIn(bus, config.accounts[0].account, outcome)
        finally:
            stop.set()
        outcome.result()
