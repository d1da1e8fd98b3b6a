"""A reliable, ordered stream of messages to and from ACE, once its ConnectRequest has given the keys."""

import math
import struct
from collections import deque
from dataclasses import dataclass
from itertools import islice
from typing import Final

from msgspec.structs import replace

from common.wire.fragments import COUNTER_MASK, Fragment, split, unwrap
from common.wire.isaac import key_stream
from common.wire.packet import (
    FIRST_SEQUENCE,
    FRAGMENT_HEADER_SIZE,
    MAX_PAYLOAD,
    ConnectRequest,
    Packet,
    write_packet,
)
from services.net.errors import Cause, SessionError
from services.net.inbound import STUCK_SECONDS, Inbound

HEARTBEAT_SECONDS: Final = 2.0
SILENCE_SECONDS: Final = 15.0  # ACE sends something every 2 s
MAX_IN_FLIGHT: Final = 240  # ACE ends a session whose sequence runs more than 257 ahead
MAX_QUEUED: Final = 8192  # fragments that wait for room in flight
_ACK_OVERDUE: Final = 2.4  # ACE acks every 2 s, and never asks for the last packet or two before a silence
_RESEND_BURST: Final = 32
_HEARTBEAT_SIZE: Final = 8
_F32: Final = struct.Struct("<f")


@dataclass(slots=True)
class _InFlight:
    packet: Packet
    first_sent: float
    last_sent: float


class Link:
    """Every method but `send` may raise SessionError, after which only `disconnect_datagram` is of use."""

    __slots__ = (
        "_began", "_echoes", "_heard", "_heartbeat_at", "_id", "_in_flight", "_inbound", "_keys",
        "_message_number", "_queued", "_resends", "_round_trip", "_sequence", "_to_resend", "ping",
        "server_time",
    )  # fmt: skip

    def __init__(self, connect: ConnectRequest, now: float) -> None:
        self.ping: float | None = None  # seconds
        self.server_time = connect.server_time  # as last told
        self._id = connect.client_id & 0xFFFF
        self._began = self._heard = now
        self._inbound = Inbound(connect.server_seed)
        self._keys = key_stream(connect.client_seed)
        self._sequence = FIRST_SEQUENCE - 1  # the last one used
        self._message_number = 0
        self._queued: deque[Fragment] = deque()
        self._in_flight: dict[int, _InFlight] = {}  # in rising order of sequence
        self._to_resend: set[int] = set()
        self._resends = 0
        self._heartbeat_at = now
        self._echoes: dict[float, int] = {}  # the clock reading in each unanswered heartbeat; its sequence
        self._round_trip = 0.2  # smoothed

    @property
    def established(self) -> bool:
        """Whether the server has begun its own numbered packets."""
        return self._inbound.newest >= FIRST_SEQUENCE

    @property
    def delivered(self) -> bool:
        """Whether the server is known to have everything that was sent."""
        return not self._queued and not self._in_flight

    @property
    def idle(self) -> bool:
        """Whether it has nothing to send, and nothing to ask for."""
        return not (self._queued or self._to_resend) and self._inbound.deadline == math.inf

    @property
    def heard_at(self) -> float:
        return self._heard

    @property
    def resends(self) -> int:
        return self._resends + self._inbound.resends

    @property
    def deadline(self) -> float:
        """When `poll` is next needed, if nothing is sent or received before."""
        if not self.established:
            return math.inf
        oldest = next(iter(self._in_flight.values()), None)
        overdue = math.inf if oldest is None else oldest.last_sent + _ACK_OVERDUE
        return min(self._heartbeat_at, self._inbound.deadline, overdue)

    def send(self, message: bytes, queue: int) -> None:
        self._message_number += 1
        self._queued += split(message, self._message_number, queue)

    def hurry(self, now: float) -> None:
        """Send what is unconfirmed again, with a heartbeat, whose echo confirms sooner than an ack."""
        self._heartbeat_at = now
        self._to_resend.update(self._sent_before(now - self._grace))

    def receive(self, packet: Packet, now: float) -> list[bytes]:
        """The messages that are now due, in the server's order."""
        if not self._inbound.admit(packet, now):
            return []
        self._heard = now
        if packet.ack is not None:
            self._take_ack(unwrap(packet.ack, self._sequence), now)
        if packet.requests:
            self._to_resend.update(unwrap(sequence, self._sequence) for sequence in packet.requests)
        if packet.echo_response is not None:
            self._take_echo(packet.echo_response[0], now)
        if packet.time_sync is not None:
            self.server_time = packet.time_sync
        return self._inbound.messages_in(packet, now)

    def poll(self, now: float) -> tuple[list[bytes], list[bytes]]:
        """The datagrams to send, and any messages that waited behind one that will never come."""
        if not self.established:
            return [], []
        self._check_health(now)
        packets = self._resend(now) + self._send_new(now)
        freed: list[bytes] = []
        if now >= self._inbound.deadline:
            requests, freed = self._inbound.poll(now, ask_again_after=self._grace)
            if requests:
                packets.append(Packet(self._sequence, self._id, self._time(now), requests=requests))
        return [write_packet(packet) for packet in packets], freed

    def discount(self, pause: float, now: float) -> None:
        """Leave a pause of our own process out of the server's time limits."""
        self._heard = min(self._heard + pause, now)
        self._inbound.discount(pause)
        self._echoes.clear()  # or the pause would count as a ping
        for flight in self._in_flight.values():
            flight.first_sent = min(flight.first_sent + pause, now)

    def disconnect_datagram(self, now: float) -> bytes:
        """The datagram that ends the session."""
        return write_packet(Packet(self._sequence, self._id, self._time(now), disconnect=True))

    @property
    def _grace(self) -> float:
        """How long to wait for an answer before the request counts as lost."""
        return 1.5 * self._round_trip + 0.1

    def _time(self, now: float) -> int:
        return int(now - self._began)

    def _check_health(self, now: float) -> None:
        if now - self._heard > SILENCE_SECONDS:
            raise SessionError(
                Cause.BROKEN, "The server has gone silent. Check that it and the network are up."
            )
        oldest = next(iter(self._in_flight.values()), None)
        if len(self._queued) > MAX_QUEUED or (oldest and now - oldest.first_sent > STUCK_SECONDS):
            raise SessionError(
                Cause.BROKEN, "The server is not taking in what is sent. Send less, or check the network."
            )
        if oldest and now >= oldest.last_sent + _ACK_OVERDUE:
            self._to_resend.add(oldest.packet.sequence)

    def _sent_before(self, moment: float) -> list[int]:
        oldest = islice(self._in_flight.items(), _RESEND_BURST)
        return [sequence for sequence, flight in oldest if flight.last_sent <= moment]

    def _confirm_through(self, sequence: int) -> None:
        for confirmed in range(next(iter(self._in_flight), sequence + 1), sequence + 1):
            del self._in_flight[confirmed]

    def _take_ack(self, ack: int, now: float) -> None:
        if ack <= self._sequence:
            self._confirm_through(ack)
            if ack + 1 in self._in_flight:
                self._to_resend.update(self._sent_before(now - self._grace))

    def _take_echo(self, clock: float, now: float) -> None:
        """ACE answers an echo only once it has handled every packet before it."""
        sequence = self._echoes.pop(clock, None)
        if sequence is None:
            return
        flight = self._in_flight.get(sequence)
        if flight and flight.first_sent == flight.last_sent:
            sample = now - flight.first_sent
            self._round_trip += (sample - self._round_trip) / (1 if self.ping is None else 4)
            self.ping = sample
        self._confirm_through(sequence)

    def _resend(self, now: float) -> list[Packet]:
        if not self._to_resend:
            return []
        flights = [self._in_flight[sequence] for sequence in sorted(self._to_resend & self._in_flight.keys())]
        self._to_resend.clear()
        self._resends += len(flights)
        for flight in flights:
            flight.last_sent = now
        return [replace(flight.packet, retransmission=True) for flight in flights]

    def _send_new(self, now: float) -> list[Packet]:
        heartbeat = now >= self._heartbeat_at
        if heartbeat:
            self._heartbeat_at = now + HEARTBEAT_SECONDS
        packets = []
        while (heartbeat or self._queued) and len(self._in_flight) < MAX_IN_FLIGHT:
            self._sequence += 1
            fragments = self._take_fragments(MAX_PAYLOAD - _HEARTBEAT_SIZE * heartbeat)
            packet = Packet(self._sequence, self._id, self._time(now), 1, next(self._keys), fragments)
            if heartbeat:
                packet, heartbeat = self._with_heartbeat(packet, now), False
            self._in_flight[self._sequence] = _InFlight(packet, now, now)
            packets.append(packet)
        return packets

    def _with_heartbeat(self, packet: Packet, now: float) -> Packet:
        """Acks travel in numbered packets only.

        A bare ack repeats the last sequence number. If ACE is missing an earlier packet, it files the ack
        under that number, and then uses up the real packet's key while discarding it, so that no copy of
        that packet is ever accepted.
        """
        (clock,) = _F32.unpack(_F32.pack(now - self._began + 1.0))  # to ACE, 0 means no reading
        self._echoes = {
            old: sequence for old, sequence in self._echoes.items() if sequence in self._in_flight
        }
        self._echoes.setdefault(clock, packet.sequence)
        return replace(packet, ack=self._inbound.ack & COUNTER_MASK, echo_request=clock)

    def _take_fragments(self, room: int) -> tuple[Fragment, ...]:
        taken = []
        while self._queued and (room := room - FRAGMENT_HEADER_SIZE - len(self._queued[0].data)) >= 0:
            taken.append(self._queued.popleft())
        return tuple(taken)
