"""Reassembles game messages from captured packets, where some may be missing and the login not included."""

import heapq
import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Final, Literal, NamedTuple

from common.binary import Malformed
from common.messages.layout import CLIENT_MESSAGES, SERVER_MESSAGES
from common.wire.fragments import Assembler, unwrap
from common.wire.isaac import ACE_REACH, KeyWindow
from common.wire.packet import ConnectRequest, Packet, read_packet
from services.net.capture.layers import Address, Udp, udp_in
from services.net.capture.pcap import CapturedFrame

Direction = Literal["c2s", "s2c"]

PATIENCE: Final = 130.0  # seconds of the capture that a missing message is awaited; ACE can resend for 120
MAX_WAITING: Final = 4096  # fragments behind a missing one, in one direction of one session
MAX_SESSIONS: Final = 1024  # at one time
_MAX_DELAYED: Final = 8192  # messages held back so that the directions interleave by time
_MAX_UNSEEN_KEYS: Final = 512
_EARLIER_MESSAGES: Final = 1 << 16  # how far before the first one seen a resent message may lie
_ACE_ID: Final = 0x0B
_ACTION_QUEUE: Final = 3
_SERVER_QUEUES: Final = (9, 10)


class Captured(NamedTuple):
    time: float  # seconds from the start of the capture
    direction: Direction
    data: bytes
    session: int = 0  # counts the connections, in the order that they appear
    line: int = 0  # from 1, in a file of JSON lines


def direction_of(message: bytes) -> Direction | None:
    """The way that messages with this opcode travel, if it is known to be only one."""
    opcode = int.from_bytes(message[:4], "little")
    if (opcode in CLIENT_MESSAGES) == (opcode in SERVER_MESSAGES):
        return None
    return "c2s" if opcode in CLIENT_MESSAGES else "s2c"


def messages_in(frames: Iterable[CapturedFrame]) -> Iterator[Captured]:
    """Whatever could be read comes out before a Malformed from the frames does."""
    tracker = _SessionTracker()
    start = None
    try:
        for frame in frames:
            start = frame.time if start is None else start
            if udp := udp_in(frame):
                yield from tracker.see(udp, frame.time - start)
    except Malformed:
        yield from tracker.finish()
        raise
    yield from tracker.finish()


class _Stream:
    """One direction of one session."""

    def __init__(self, direction: Direction, session: int, seed: int | None) -> None:
        self._direction, self._session = direction, session
        self._keys = None if seed is None else KeyWindow(seed)
        self._assembler = None if seed is None else Assembler(first=1 if direction == "c2s" else 0)
        self._keys_used = self._last_sequence = 0
        self._arrivals: dict[int, float] = {}
        self._last_out = 0.0

    def add(self, packet: Packet, now: float) -> list[Captured]:
        if not self._genuine(packet) or not packet.fragments:
            return []
        assembler = self._assembler = self._assembler or Assembler(
            packet.fragments[0].number - _EARLIER_MESSAGES
        )
        out = []
        for fragment in packet.fragments:
            number = unwrap(fragment.number, assembler.expected)
            before = assembler.held
            try:
                due = assembler.add((fragment,))
            except Malformed:
                continue
            if due or assembler.held > before:
                self._arrivals[number] = now
            out += self._stamp(due, assembler)
            while assembler.held > MAX_WAITING:
                out += self._skip(assembler)
        return out

    def give_up_before(self, moment: float) -> list[Captured]:
        """Stop waiting for the messages that have held others up since that moment."""
        out = []
        while (assembler := self._assembler) and assembler.blocked:
            if max(self._last_out, min(self._arrivals.values())) > moment:
                break
            out += self._skip(assembler)
        return out

    def _skip(self, assembler: Assembler) -> list[Captured]:
        out = self._stamp(assembler.skip(), assembler)
        first = assembler.expected if assembler.held else math.inf
        for number in [number for number in self._arrivals if number < first]:
            del self._arrivals[number]
        return out

    def _stamp(self, due: list[bytes], assembler: Assembler) -> list[Captured]:
        out = []
        for number, data in enumerate(due, assembler.expected - len(due)):
            self._last_out = max(self._last_out, self._arrivals.pop(number))
            out.append(Captured(self._last_out, self._direction, data, self._session))
        return out

    def _genuine(self, packet: Packet) -> bool:
        """Checksums are checked while the keys are known, and the capture has not missed too many."""
        if self._keys is None or packet.key is None:
            return True
        unseen = packet.sequence - self._keys_used
        follows_on = 0 <= packet.sequence - self._last_sequence < ACE_REACH
        self._last_sequence = packet.sequence
        if unseen > _MAX_UNSEEN_KEYS and follows_on:
            self._keys = None
            return True
        accepted = self._keys.accept(packet.key, ACE_REACH + min(unseen, _MAX_UNSEEN_KEYS))
        self._keys_used += accepted
        return accepted


class _Session:
    def __init__(self, number: int, connect: ConnectRequest | None) -> None:
        self.connect = connect
        self.streams = {
            "c2s": _Stream("c2s", number, connect.client_seed if connect else None),
            "s2c": _Stream("s2c", number, connect.server_seed if connect else None),
        }

    def give_up_before(self, moment: float) -> list[Captured]:
        return [message for stream in self.streams.values() for message in stream.give_up_before(moment)]


class _SessionTracker:
    def __init__(self) -> None:
        # By the client's address and the server's host, which has two ports. The longest idle comes first.
        self._sessions: dict[tuple[Address, bytes], _Session] = {}
        self._numbers, self._order = itertools.count(), itertools.count()
        self._delayed: list[tuple[float, int, Captured]] = []
        self._swept_at = 0.0

    def see(self, udp: Udp, now: float) -> Iterator[Captured]:
        try:
            packet = read_packet(udp.payload)
        except Malformed:
            return
        if found := self._session_of(udp, packet):
            session, direction = found
            self._delay(session.streams[direction].add(packet, now))
        if now >= self._swept_at + PATIENCE / 4:
            self._swept_at = now
            for session in self._sessions.values():
                self._delay(session.give_up_before(now - PATIENCE))
        while self._delayed and (
            len(self._delayed) > _MAX_DELAYED or self._delayed[0][0] < self._swept_at - PATIENCE
        ):
            yield heapq.heappop(self._delayed)[2]

    def finish(self) -> Iterator[Captured]:
        for session in self._sessions.values():
            self._delay(session.give_up_before(math.inf))
        return (message for _, _, message in sorted(self._delayed))

    def _delay(self, messages: list[Captured]) -> None:
        for message in messages:
            heapq.heappush(self._delayed, (message.time, next(self._order), message))

    def _session_of(self, udp: Udp, packet: Packet) -> tuple[_Session, Direction] | None:
        keys = {"c2s": (udp.source, udp.target[0]), "s2c": (udp.target, udp.source[0])}
        direction: Direction
        if packet.connect or keys["s2c"] in self._sessions:
            direction = "s2c"
        elif keys["c2s"] in self._sessions:
            direction = "c2s"
        elif packet.fragments:
            direction = _guess_direction(packet)
        else:
            return None
        session = self._sessions.pop(keys[direction], None)
        if session and packet.connect and packet.connect != session.connect:
            self._delay(session.give_up_before(math.inf))
            session = None
        if len(self._sessions) >= MAX_SESSIONS:
            self._delay(self._sessions.pop(next(iter(self._sessions))).give_up_before(math.inf))
        session = self._sessions[keys[direction]] = session or _Session(next(self._numbers), packet.connect)
        return session, direction


def _guess_direction(packet: Packet) -> Direction:
    """For a session whose handshake is not in the capture. Ports say nothing: a server may use any."""
    for fragment in packet.fragments:
        if fragment.index == 0 and (direction := direction_of(fragment.data)):
            return direction
    queue = packet.fragments[0].queue
    if queue in _SERVER_QUEUES or (packet.id == _ACE_ID and queue != _ACTION_QUEUE):
        return "s2c"
    return "c2s"
