"""Delivery over a medium that drops things, with no socket and no clock.

A bus has one hub and any number of clients. Each hears only the other side.
"""

import logging
from collections import deque
from dataclasses import dataclass, field
from itertools import islice
from typing import Final

from msgspec import Struct

from common.bus import frames
from common.bus.frames import BadFrame, Beat, Envelope, Goodbye, Refill
from common.bus.topics import TOPICS, Delivery
from common.liveness import AwakeClock
from common.text import printable

log = logging.getLogger(__name__)

BEAT_SECONDS: Final = 0.25
STALLED_AFTER: Final = 3.0  # seconds of silence
HISTORY_SECONDS: Final = 30.0
HISTORY_BYTES: Final = 32 << 20
REFILL_WINDOW: Final = 200  # well under the sockets' high-water mark, so that a refill is not dropped itself
REFILL_RETRY: Final = 0.1
MAX_EARLY: Final = 20_000
MAX_PEERS: Final = 1024


class Joined(Struct, frozen=True):
    """A peer is heard. If `fresh`, what was known of it is void: it is new, or has come back from leaving."""

    peer: int
    fresh: bool = True


class Stalled(Struct, frozen=True):
    """A peer has gone silent. If it speaks again, a Joined that is not fresh follows, and nothing is lost."""

    peer: int


class Missed(Struct, frozen=True):
    """Some of a peer's stream is lost for good: we fell further behind than its history reaches."""

    peer: int


class Left(Struct, frozen=True):
    """A peer has said goodbye, or its process has ended."""

    peer: int


@dataclass(slots=True)
class _Peer:
    due: int  # the number of the next stream message to hand on
    newest: int = 0
    heard_at: float = 0.0
    present: bool = True
    left: bool = False
    early: dict[int, Struct | None] = field(default_factory=dict)
    asked_until: int = 0
    asked_at: float = 0.0


class ReliableChannel:
    def __init__(self, epoch: int, is_hub: bool) -> None:
        self.epoch = epoch
        self.outbox: list[bytes] = []
        self._is_hub = is_hub
        self._hub = epoch if is_hub else 0
        self._peers: dict[int, _Peer] = {}
        self._number = 0
        self._history: deque[tuple[float, bytes]] = deque()
        self._history_bytes = 0
        self._clock = AwakeClock()
        self._now = 0.0  # by that clock
        self._beat_at = -BEAT_SECONDS
        self._complained_at = -1e9
        self._inbox: list[tuple[int, Struct]] = []
        self._latest_at: dict[tuple[int, type, object], int] = {}

    @property
    def has_peers(self) -> bool:
        return any(peer.present for peer in self._peers.values())

    def hub_has_ended(self) -> None:
        """For a client that has other means than silence of knowing it."""
        if (hub := self._peers.get(self._hub)) and not hub.left:
            hub.present, hub.left = False, True
            self._announce(Left(self._hub))

    def send(self, message: Struct) -> None:
        """A client that has yet to hear its hub sends nothing: commands are meant for one epoch."""
        if not self._hub:
            return
        is_stream = TOPICS[type(message)].delivery is Delivery.STREAM
        frame = frames.pack(message, self.epoch, self._hub, self._number + is_stream)
        if is_stream:
            self._number += 1
            self._history.append((self._now, frame))
            self._history_bytes += len(frame)
        self.outbox.append(frame)

    def beat(self) -> None:
        self._beat_at = self._now
        self.send(Beat(oldest=self._number + 1 - len(self._history)))

    def receive(self, arrived: list[bytes], now: float) -> list[tuple[int, Struct]]:
        """Take in frames and do what is due. Returns each message with the epoch of its sender."""
        self._now = self._clock.read(now)
        for frame in arrived:
            try:
                self._take(*frames.open_envelope(frame))
            except BadFrame as error:
                self._complain(error)
        self._mind_peers()
        self._trim_history()
        if self._now - self._beat_at >= BEAT_SECONDS:
            self.beat()
        inbox, self._inbox = self._inbox, []
        self._latest_at.clear()
        return inbox

    def _take(self, topic: bytes, envelope: Envelope) -> None:
        if self._is_hub and envelope.hub != self.epoch:
            return  # meant for the process before us
        is_stream = frames.is_stream(topic)
        peer = self._greet(envelope, is_stream)
        peer.newest = max(peer.newest, envelope.number)
        if is_stream:
            self._take_numbered(peer, topic, envelope)
            return
        match frames.read_body(topic, envelope):
            case Beat(oldest=oldest):
                if oldest > peer.due:
                    self._skip_to(oldest, peer, envelope.sender)
            case Refill(sender=sender, first=first):
                if sender == self.epoch:
                    self._refill(first)
            case Goodbye():
                peer.present, peer.left = False, True
                self._announce(Left(envelope.sender))
            case message:
                self._keep_latest(envelope.sender, message)

    def _greet(self, envelope: Envelope, is_stream: bool) -> _Peer:
        peer = self._peers.get(envelope.sender)
        if peer is None:
            if not self._is_hub:
                self._change_hub(envelope.sender)
            # A hub wants every command ever meant for it; a client asks for the present state instead.
            peer = _Peer(due=1 if self._is_hub else envelope.number + (not is_stream))
            self._peers[envelope.sender] = peer
            self._announce(Joined(envelope.sender))
        elif not peer.present:
            self._announce(Joined(envelope.sender, fresh=peer.left))
            peer.present, peer.left = True, False
        peer.heard_at = self._now
        return peer

    def _change_hub(self, epoch: int) -> None:
        self.hub_has_ended()
        self._peers.clear()
        self._hub, self._number, self._history_bytes = epoch, 0, 0
        self._history.clear()
        self.beat()

    def _announce(self, change: Joined | Stalled | Missed | Left) -> None:
        self._inbox.append((change.peer, change))
        self._latest_at.clear()  # what follows must not move up in front of it

    def _skip_to(self, oldest: int, peer: _Peer, sender: int) -> None:
        """A hub wants every command that can still be had. A client asks for the present state instead."""
        peer.due = oldest if self._is_hub else peer.newest + 1
        peer.early.clear()
        self._announce(Missed(sender))

    def _keep_latest(self, sender: int, message: Struct) -> None:
        """The newest takes the place of the first, so it never falls behind a stream message."""
        key = (sender, type(message), getattr(message, "account", None))
        if key in self._latest_at:
            self._inbox[self._latest_at[key]] = (sender, message)
        else:
            self._latest_at[key] = len(self._inbox)
            self._inbox.append((sender, message))

    def _take_numbered(self, peer: _Peer, topic: bytes, envelope: Envelope) -> None:
        if not peer.due <= envelope.number <= peer.due + MAX_EARLY:
            return
        try:
            peer.early[envelope.number] = frames.read_body(topic, envelope)
        except BadFrame as error:
            self._complain(error)
            # It uses up its number, or we would ask for it for ever.
            peer.early[envelope.number] = frames.unreadable_command(envelope, error) if self._is_hub else None
        while peer.due in peer.early:
            if (message := peer.early.pop(peer.due)) is not None:
                self._inbox.append((envelope.sender, message))
            peer.due += 1

    def _refill(self, first: int) -> None:
        skip = first - (self._number + 1 - len(self._history))
        if 0 <= skip < len(self._history):
            self.outbox.extend(frame for _, frame in islice(self._history, skip, skip + REFILL_WINDOW))
        self.beat()

    def _mind_peers(self) -> None:
        for epoch, peer in self._peers.items():
            if not peer.present:
                continue
            if self._now - peer.heard_at > STALLED_AFTER:
                peer.present = False
                self._announce(Stalled(epoch))
            elif peer.due <= peer.newest and (
                peer.due >= peer.asked_until or self._now - peer.asked_at > REFILL_RETRY
            ):
                peer.asked_until, peer.asked_at = peer.due + REFILL_WINDOW, self._now
                self.send(Refill(epoch, peer.due))
        # Absent peers are remembered, so that one that thaws does not have its commands carried out again.
        while len(self._peers) > MAX_PEERS:
            epoch = min(self._peers, key=lambda epoch: self._peers[epoch].heard_at)
            if not self._peers.pop(epoch).left:
                self._announce(Left(epoch))

    def _trim_history(self) -> None:
        history = self._history
        while history and (
            self._history_bytes > HISTORY_BYTES or self._now - history[0][0] > HISTORY_SECONDS
        ):
            self._history_bytes -= len(history.popleft()[1])

    def _complain(self, error: BadFrame) -> None:
        if self._now - self._complained_at >= 1.0:
            self._complained_at = self._now
            level = logging.INFO if isinstance(error, frames.UnknownTopic) else logging.WARNING
            log.log(level, "Passed over a bus message: %s", printable(str(error)))
