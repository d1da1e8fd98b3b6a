"""What the practice realm costs with a crowd of bots, apart from its sockets."""

import itertools
import math
import time
from collections.abc import Callable

from common.dat.library import Dats
from common.geometry import facing
from common.messages.codec import GameAction, encode
from common.messages.layout import Message
from common.messages.login import EnterWorldAs
from common.messages.position_reports import (
    HOLD_RUN,
    AutonomousPosition,
    LoginComplete,
    MoveToState,
    RawState,
)
from common.motion_commands import WALK_FORWARD
from common.position import Position
from common.wire.fragments import split
from common.wire.isaac import key_stream
from common.wire.packet import LoginRequest, Packet, read_packet, write_packet
from practice_realm.island import ensure_island, layout
from practice_realm.server.admin import AdminRealm
from practice_realm.server.realm import TICK

SECONDS = 10
CIRCLE = 8.0  # metres
GROUP_SPACING = 130.0  # beyond first sight


class Crowd:
    """Bots that run in circles and report once a second. Only the time inside the realm is counted."""

    def __init__(self, count: int, group_size: int) -> None:
        self.realm = AdminRealm(Dats(ensure_island()), max_sessions=count, seed=0)
        self.now = self.spent = 0.0
        self.datagrams = 0
        self.bots: list[Bot] = []
        for number in range(count):
            column, row = divmod(number // group_size, 5)
            x, y, _ = layout.SPAWN.world
            self.bots.append(
                Bot(self, number, x - column * GROUP_SPACING, y + ((row + 2) % 5 - 2) * GROUP_SPACING)
            )
        self.wait(30.0)  # until they have forgotten one another from the spawn

    def put(self, number: int, packet: Packet, port: int = 0) -> None:
        data = write_packet(packet)
        began = time.process_time()
        self.realm.receive(data, ("127.0.0.1", number), port, self.now)
        self.spent += time.process_time() - began

    def wait(self, seconds: float) -> list[bytes]:
        sent = []
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            began = time.process_time()
            sent += self.realm.tick(self.now) if self.realm.deadline <= self.now + 1e-6 else []
            self.spent += time.process_time() - began
        self.datagrams += len(sent)
        return [datagram.data for datagram in sent]


class Bot:
    def __init__(self, crowd: Crowd, number: int, x: float, y: float) -> None:
        self._crowd, self._number, self._middle = crowd, number, (x, y)
        self._sequences = itertools.count(2)
        crowd.put(number, Packet(login=LoginRequest(f"bot{number}", "secret")))
        self._offer = next(filter(None, (read_packet(data).connect for data in crowd.wait(0.05))))
        self._keys = key_stream(self._offer.client_seed)
        crowd.put(number, Packet(cookie=self._offer.cookie), port=1)
        self._send(EnterWorldAs(0x50000001 + number, f"bot{number}"))
        self._player = crowd.realm.player(f"bot{number}")
        crowd.realm.teleport(self._player.name, self._place())
        self._send(GameAction(0, LoginComplete()))

    def report(self, with_keys: bool) -> None:
        place, stamps = self._place(), self._player.stamps
        keys = MoveToState(RawState(HOLD_RUN, forward=WALK_FORWARD), place, stamps)
        self._send(GameAction(0, keys if with_keys else AutonomousPosition(place, stamps)))

    def _place(self) -> Position:
        angle = self._number + self._crowd.now * 0.4
        x, y = self._middle[0] + CIRCLE * math.sin(angle), self._middle[1] + CIRCLE * math.cos(angle)
        z = self._crowd.realm.world.static_world.height_at(x, y) or 0.0
        return Position.outdoors(x, y, z, facing(math.degrees(angle) + 90.0))

    def _send(self, message: Message) -> None:
        sequence, everything = next(self._sequences), 0x7FFFFFFF
        fragments = tuple(split(encode(message), sequence - 1, 3))
        packet = Packet(
            sequence, self._offer.client_id, key=next(self._keys), fragments=fragments, ack=everything
        )
        self._crowd.put(self._number, packet)


def load(count: int, group_size: int) -> tuple[float, float]:
    """The share of one core, and the datagrams sent each second."""
    crowd = Crowd(count, group_size)
    for second in range(-2, SECONDS):
        if second == 0:
            crowd.spent, crowd.datagrams = 0.0, 0
        for tick in range(60):
            for number in range(tick, count, 60):
                crowd.bots[number].report(with_keys=(number + second) % 4 == 0)
            crowd.wait(TICK)
    return crowd.spent / SECONDS, crowd.datagrams / SECONDS


def crowds() -> dict[str, float]:
    figures = {}
    for name, group_size in (("200_in_tens", 10), ("200_in_one_spot", 200)):
        figures[f"{name}_cores"], figures[f"{name}_datagrams_per_s"] = load(200, group_size)
    return figures


BENCHMARKS: dict[str, Callable[[], dict[str, float]]] = {"realm_crowds": crowds}
