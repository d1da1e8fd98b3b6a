"""The server's end of one client's packet stream, with ACE's rules for order, loss and resending."""

import math
from collections.abc import Iterator
from operator import itemgetter
from random import Random
from typing import Any, Final, NamedTuple

from msgspec.structs import replace

from common.binary import Malformed
from common.messages.codec import encode
from common.messages.layout import Message
from common.wire.fragments import FRAGMENT_DATA, Assembler, Fragment, split
from common.wire.isaac import ACE_REACH, KeyWindow, key_stream
from common.wire.packet import (
    FRAGMENT_HEADER_SIZE,
    MAX_PAYLOAD,
    MAX_REQUESTS,
    ConnectRequest,
    Packet,
    write_packet,
)

SERVER_ID: Final = 0x0B
ACK_PERIOD: Final = 2.0
TIME_SYNC_PERIOD: Final = 20.0
REQUEST_PERIOD: Final = 1.0
KEEP_SENT_FOR: Final = 120.0
MAX_EARLY: Final = 4096  # packets held behind a missing one

OBJECT_OPCODES: Final = (0xF625, *range(0xF745, 0xF756))

_LOGIN_QUEUE, _DAT_QUEUE, _INTERFACE_QUEUE, _OBJECT_QUEUE = 4, 5, 9, 10
_QUEUES: Final = {
    0xF7DE: _LOGIN_QUEUE,  # Turbine chat
    **dict.fromkeys((0xF7E5, 0xF7EA), _DAT_QUEUE),
    **dict.fromkeys(OBJECT_OPCODES, _OBJECT_QUEUE),
}


class DeliveredPacket(NamedTuple):
    """The contents of one of the client's packets, handed on in sequence order."""

    messages: list[bytes]
    echo: float | None  # the client's clock
    prompt: bool  # it was neither resent nor held up behind another


QueuedMessage = tuple[int, bytes]  # the number of the game's queue, and the message's bytes


def queued(message: Message) -> QueuedMessage:
    return _QUEUES.get(message.opcode, _INTERFACE_QUEUE), encode(message)


class ServerConnection:
    """Every `now` here is the server's own time, which is also sent to the client."""

    def __init__(self, client_id: int, rng: Random, now: float) -> None:
        seeds = rng.getrandbits(32), rng.getrandbits(32)
        self.connect_request = ConnectRequest(now, rng.randbytes(8), client_id, *seeds)
        self.send_queue: list[QueuedMessage] = []
        self._keys = key_stream(self.connect_request.server_seed)
        self._client_keys = KeyWindow(self.connect_request.client_seed)
        self._ready: list[Packet] = []
        self._sent: dict[int, tuple[float, Packet]] = {}  # oldest first
        self._sequence = 0
        self._message_number = 0
        self._received = 1  # the last packet taken in order
        self._early: dict[int, Packet] = {}
        self._assembler = Assembler(first=1)
        self._echo: float | None = None
        self._requested_at = -math.inf
        self._ack_at = now + ACK_PERIOD
        self._time_sync_at = math.inf

    @property
    def deadline(self) -> float:
        if self.send_queue or self._ready or self._echo is not None:
            return -math.inf
        return self._ack_at if self._ack_at < self._time_sync_at else self._time_sync_at

    def greet(self, now: float) -> None:
        """Sends the ConnectRequest, which holds the seeds of both ends' checksum keys."""
        self._ready.append(Packet(0, SERVER_ID, int(now), connect=self.connect_request))
        self._sequence = 1

    def refuse_without_greeting(self, message: Message, now: float) -> None:
        """Sends a refusal as ACE does: as packet 0, under a checksum key that the client cannot know."""
        fragments = tuple(split(encode(message), 0, _INTERFACE_QUEUE))
        self._ready.append(Packet(0, SERVER_ID, int(now), key=next(self._keys), fragments=fragments))

    def start_time_sync(self, now: float) -> None:
        self._time_sync_at = now

    def send(self, message: Message) -> None:
        self.send_queue.append(queued(message))

    def checksum_ok(self, packet: Packet) -> bool:
        """A key is good only once, so a resend passes under its old key only if that never came."""
        return packet.key is None or self._client_keys.accept(packet.key)

    def receive(self, packet: Packet, now: float) -> list[DeliveredPacket]:
        """The packets that can now be handled in order. Raises Malformed if the stream is beyond repair."""
        if packet.requests and packet.key is None:
            self._resend(packet.requests, now)
            return []
        repeats = packet.sequence == 0 or (packet.sequence == self._received and _is_bare_ack(packet))
        if packet.sequence <= self._received and not repeats:
            return []
        if packet.sequence > self._received + 1:
            self._hold(packet, now)
            return []
        in_order = [self._deliver(packet, prompt=not packet.retransmission)]
        while self._received + 1 in self._early:
            in_order.append(self._deliver(self._early.pop(self._received + 1), prompt=False))
        return in_order

    def flush(self, now: float) -> list[bytes]:
        if now >= self._ack_at or now >= self._time_sync_at or self._echo is not None:
            self._send_headers(now)
        for fragments in self._bundles():
            self._send_numbered(now, key=next(self._keys), fragments=fragments)
        packets, self._ready = self._ready, []
        return [write_packet(packet) for packet in packets]

    def _deliver(self, packet: Packet, prompt: bool) -> DeliveredPacket:
        if packet.echo_request is not None:
            self._echo = packet.echo_request
        if packet.ack is not None:
            while self._sent and (oldest := next(iter(self._sent))) < packet.ack:
                del self._sent[oldest]
        if packet.sequence and not _is_bare_ack(packet):
            self._received = packet.sequence
        return DeliveredPacket(self._assembler.add(packet.fragments), packet.echo_request, prompt)

    def _hold(self, packet: Packet, now: float) -> None:
        """Keeps a packet that came early, and asks for those that are missing before it."""
        self._early.setdefault(packet.sequence, packet)
        wanted = self._received + 1
        if len(self._early) > MAX_EARLY:
            raise Malformed(f"more than {MAX_EARLY:,} packets wait for number {wanted}")
        if packet.sequence >= wanted + 2 and now - self._requested_at > REQUEST_PERIOD:
            if packet.sequence - wanted > ACE_REACH + 1:
                raise Malformed(f"its packet number jumped from {self._received} to {packet.sequence}")
            missing = [number for number in range(wanted, packet.sequence) if number not in self._early]
            self._requested_at = now
            self._send_under_last_number(now, requests=tuple(missing[:MAX_REQUESTS]))

    def _resend(self, numbers: tuple[int, ...], now: float) -> None:
        kept = [self._sent[number][1] for number in numbers if number in self._sent]
        self._ready += [replace(packet, retransmission=True) for packet in kept]
        if gone := tuple(number for number in numbers if number not in self._sent):
            self._send_numbered(now, rejects=gone)

    def _send_headers(self, now: float) -> None:
        ack = time_sync = echo_response = None
        if now >= self._ack_at:
            ack, self._ack_at = self._received, now + ACK_PERIOD
            while self._sent and now - self._sent[oldest := next(iter(self._sent))][0] > KEEP_SENT_FOR:
                del self._sent[oldest]
        if now >= self._time_sync_at:
            time_sync, self._time_sync_at = now, now + TIME_SYNC_PERIOD
        if self._echo is not None:
            echo_response, self._echo = (self._echo, now - self._echo), None
        if time_sync is not None or echo_response is not None:
            self._send_numbered(
                now, key=next(self._keys), ack=ack, time_sync=time_sync, echo_response=echo_response
            )
        elif ack is not None:
            self._send_under_last_number(now, ack=ack)

    def _bundles(self) -> Iterator[tuple[Fragment, ...]]:
        """The queued messages as fragments, one packet's worth at a time. Queues do not share packets."""
        send_queue, self.send_queue = self.send_queue, []
        send_queue.sort(key=itemgetter(0))
        bundle: list[Fragment] = []
        room = MAX_PAYLOAD
        for queue, data in send_queue:
            fragments = split(data, self._message_number, queue)
            self._message_number += 1
            if bundle and bundle[0].queue != queue:
                room = 0
            # A long message's tail fills up the packet before it. ACE takes a full tail for an empty one.
            if bundle and len(fragments) > 1 and FRAGMENT_HEADER_SIZE + len(data) % FRAGMENT_DATA <= room:
                bundle.append(fragments.pop())
                room = 0
            for fragment in fragments:
                size = FRAGMENT_HEADER_SIZE + len(fragment.data)
                if size > room:
                    yield tuple(bundle)
                    bundle, room = [], MAX_PAYLOAD
                bundle.append(fragment)
                room -= size
        if bundle:
            yield tuple(bundle)

    def _send_numbered(self, now: float, **contents: Any) -> None:
        self._sequence += 1
        packet = Packet(self._sequence, SERVER_ID, int(now), **contents)
        self._sent[self._sequence] = now, packet
        self._ready.append(packet)

    def _send_under_last_number(self, now: float, **contents: Any) -> None:
        sequence = self._sequence if self._sequence > 1 else 0
        self._ready.append(Packet(sequence, SERVER_ID, int(now), **contents))


def _is_bare_ack(packet: Packet) -> bool:
    return packet.ack is not None and packet == Packet(
        packet.sequence, packet.id, packet.time, packet.iteration, ack=packet.ack
    )
