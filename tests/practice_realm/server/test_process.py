"""The realm on real sockets."""

import contextlib
import json
import queue
import socket
import threading

import pytest

from common.errors import DrudgeError
from common.messages import login
from common.messages.codec import GameAction
from common.messages.movement import UpdateMotion
from common.messages.position_reports import MoveToState, RawState, Stamps
from common.motion_commands import RUN_FORWARD
from common.position import Position
from common.wire.packet import write_packet
from practice_realm.server import process
from practice_realm.server.config import ServerConfig
from tests.practice_realm.server.probe import Probe
from tests.reference import WORLD


@contextlib.contextmanager
def serving(**settings):
    stop, ports = threading.Event(), queue.Queue()
    thread = threading.Thread(
        target=process.run, args=(ServerConfig(dats=str(WORLD), **settings), stop, ports.put)
    )
    thread.start()
    try:
        yield ports.get(timeout=30)
    finally:
        stop.set()
        thread.join()


class SocketProbe(Probe):
    now = 0.0

    def __init__(self, channel, port):
        super().__init__(self, None)
        self.channel, self.port = channel, port
        channel.settimeout(0.05)

    def put(self, packet, port=0):
        self.channel.sendto(write_packet(packet), (process.HOST, self.port + port))

    def until(self, done, meanwhile=lambda: None):
        for _ in range(600):
            if done():
                return
            try:
                data, (_, port) = self.channel.recvfrom(2048)
                self.take(data, port - self.port)
            except TimeoutError:
                meanwhile()
        pytest.fail("the realm did not answer")


def test_a_login_over_both_ports_and_a_foul_in_the_file(tmp_path):
    log = tmp_path / "referee.jsonl"
    with serving(referee_log=str(log)) as port, socket.socket(type=socket.SOCK_DGRAM) as channel:
        probe = SocketProbe(channel, port)
        probe.request("alda")
        probe.until(lambda: probe.offer)
        probe.until(lambda: probe.got(login.CharacterList), meanwhile=probe.respond)
        probe.send(login.EnterWorldAs(0x50000001, "alda"))
        spawn = Position(0xA9B40019, 84.0, 7.1, 94.005)
        probe.send(GameAction(0, MoveToState(RawState(forward=RUN_FORWARD), spawn, Stamps(instance=1))))
        probe.until(lambda: probe.got(UpdateMotion))
    assert [port for _, port, _ in probe.packets[:2]] == [0, 1]
    (foul,) = map(json.loads, log.read_text().splitlines())
    assert (foul["character"], foul["offence"]) == ("Alda", "raw RunForward")


def test_what_keeps_it_from_starting(tmp_path):
    def start(**settings):
        process.run(ServerConfig(**{"dats": str(WORLD), **settings}), threading.Event(), pytest.fail)

    with serving() as port, pytest.raises(DrudgeError, match=f"ports {port + 1} and {port + 2}.*--port"):
        start(port=port + 1)
    with pytest.raises(DrudgeError, match="port 65535"):
        start(port=65535)
    with pytest.raises(DrudgeError, match="referee's log"):
        start(referee_log=str(tmp_path / "absent" / "log"))
    with pytest.raises(DrudgeError, match="1 or more"):
        start(max_sessions=0)
    with pytest.raises(DrudgeError, match="no land"):
        start(spawn=Position(0x10100001, 1.0, 1.0, 0.0))
