"""A ReliableChannel on ZeroMQ sockets. Use one from one thread only."""

import contextlib
import math
import secrets
import socket as udp
from typing import Any, Final

import zmq
from msgspec import Struct

from common.bus import endpoints, heartbeat, topics
from common.bus.frames import MAX_FRAME_BYTES, Goodbye
from common.bus.reliable_channel import BEAT_SECONDS, Joined, Left, Missed, ReliableChannel, Stalled
from common.instance import Instance

__all__ = ["Bus", "Joined", "Left", "Missed", "Stalled", "private_bus"]

HIGH_WATER_MARK: Final = 500
_MOST_AT_ONCE: Final = 4 * HIGH_WATER_MARK  # a flood must not keep the caller from its own work
_LOOK_FOR_HUB_SECONDS: Final = 0.02
_LINGER_MS: Final = 200
_NOBLOCK: Final = int(zmq.NOBLOCK)  # plain ints: flag enums cost more than the calls they go into
_POLLIN: Final = int(zmq.POLLIN)

# A client written for the first release may stall on any other topic, since it cannot tell whether that uses
# up a stream number. So a hub publishes these a second time, numbered among themselves, once anyone listens.
_FIRST_TOPICS: Final = frozenset(
    {Goodbye, topics.LinkChanged, topics.Received, topics.NetHealth, topics.SimHealth, topics.Snapshot}
    | {topics.CharacterInfo, topics.ObjectsListed, topics.ObjectSeen, topics.ObjectGone, topics.Described}
    | {topics.Heard, topics.Teleported, topics.PathChanged, topics.RawMessage, topics.Result}
)


def private_bus(hub: str, client: str) -> str:
    """The name of a further bus that the process `hub` serves, for that one client."""
    return f"{hub}.{client}"


class Bus:
    def __init__(self, instance: Instance, hub: str, is_hub: bool) -> None:
        self._instance, self._hub, self._is_hub = instance, hub, is_hub
        self.was_subscribed_to = False  # even by a program that only listens, and so is no peer
        self._channel = ReliableChannel(_new_epoch(), is_hub)
        self._first_channel: ReliableChannel | None = None  # for _FIRST_TOPICS
        self._context = zmq.Context()
        self._publisher = self._open(zmq.XPUB)  # XPUB tells us of each subscriber, whom we greet at once
        self._subscriber = self._open(zmq.SUB)
        self._subscriber.subscribe(b"")
        self._connected_to: endpoints.Endpoints | None = None
        self._looked_at = self._heartbeat_at = -math.inf
        self._readable = [(self._subscriber, _POLLIN), (self._publisher, _POLLIN)]
        if is_hub:
            self._first_publisher = self._open(zmq.XPUB)
            self._readable.append((self._first_publisher, _POLLIN))
            endpoints.bind(instance, hub, self._publisher, self._subscriber, self._first_publisher)

    @classmethod
    def serve(cls, instance: Instance, hub: str) -> "Bus":
        return cls(instance, hub, is_hub=True)

    @classmethod
    def join(cls, instance: Instance, hub: str) -> "Bus":
        """The hub need not be there yet. What is sent before `Joined` is dropped."""
        return cls(instance, hub, is_hub=False)

    def __enter__(self) -> "Bus":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def has_peers(self) -> bool:
        return self._channel.has_peers or bool(self._first_channel and self._first_channel.has_peers)

    def send(self, *messages: Struct) -> None:
        """Several at once are cheaper, since ZeroMQ's thread and the receiver then wake only once."""
        for message in messages:
            self._channel.send(message)
            if self._first_channel and type(message) in _FIRST_TOPICS:
                self._first_channel.send(message)
        self._flush()

    def receive(self, now: float) -> list[Struct]:
        """What has arrived, without waiting. Call it often: it also does the beats and refills."""
        return [message for _, message in self.receive_with_senders(now)]

    def receive_with_senders(self, now: float) -> list[tuple[int, Struct]]:
        if self._seeking and now - self._looked_at >= _LOOK_FOR_HUB_SECONDS:
            self._looked_at = now
            self._look_for_hub()
            if self._connected_to and not self._instance.pids.get(self._hub.partition(".")[0]):
                self._channel.hub_has_ended()
        if self._is_hub and now - self._heartbeat_at >= heartbeat.INTERVAL:
            self._heartbeat_at = now
            heartbeat.touch(self._instance, self._hub)
        ready = [socket for socket, _ in zmq.zmq_poll(self._readable, 0)]
        arrived = _drain(self._subscriber) if self._subscriber in ready else []
        messages = self._channel.receive(arrived, now)
        if self._publisher in ready and _drain(self._publisher):
            self.was_subscribed_to = True
            self._channel.beat()
        if self._is_hub and self._first_publisher in ready and _drain(self._first_publisher):
            self.was_subscribed_to = True
            self._first_channel = self._first_channel or ReliableChannel(_new_epoch(), is_hub=True)
            self._first_channel.beat()
        if self._first_channel:  # each channel takes only the frames that name its epoch
            messages += self._first_channel.receive(arrived, now)
        self._flush()
        return messages

    def wait(self, timeout: float, *others: "Bus | udp.socket | int") -> None:
        """Sleep until this bus or one of the others has something, at most until the next beat is due."""
        watched: list[tuple[Any, int]] = []
        for source in (self, *others):
            if isinstance(source, Bus):
                watched += [(source._subscriber, _POLLIN), (source._publisher, _POLLIN)]
                timeout = min(timeout, _LOOK_FOR_HUB_SECONDS if source._seeking else BEAT_SECONDS)
            else:
                watched.append((source, _POLLIN))
        zmq.zmq_poll(watched, math.ceil(max(timeout, 0.0) * 1000))

    def close(self) -> None:
        if not self._context.closed:
            linger = _LINGER_MS if self.has_peers else 0
            self.send(Goodbye())
            self._subscriber.close(linger=0)
            self._context.destroy(linger=linger)

    @property
    def _seeking(self) -> bool:
        return not self._is_hub and not self.has_peers

    def _open(self, kind: int) -> endpoints.Socket:
        socket: endpoints.Socket = self._context.socket(kind)
        socket.sndhwm = socket.rcvhwm = HIGH_WATER_MARK
        socket.maxmsgsize = MAX_FRAME_BYTES
        socket.reconnect_ivl = 20
        socket.linger = 0
        if kind == zmq.XPUB:
            socket.xpub_verbose = 1
        return socket

    def _look_for_hub(self) -> None:
        found = endpoints.find(self._instance, self._hub)
        if found and found != self._connected_to:
            if self._connected_to:
                with contextlib.suppress(zmq.ZMQError):  # a refused handshake has disconnected already
                    endpoints.disconnect(self._connected_to, self._publisher, self._subscriber)
            endpoints.connect(found, self._publisher, self._subscriber)
            self._connected_to = found

    def _flush(self) -> None:
        _publish(self._channel, self._publisher)
        if self._first_channel:
            _publish(self._first_channel, self._first_publisher)


def _new_epoch() -> int:
    return secrets.randbelow(1 << 52) + 1


def _publish(channel: ReliableChannel, socket: endpoints.Socket) -> None:
    for frame in channel.outbox:
        socket.send(frame, _NOBLOCK)
    channel.outbox.clear()


def _drain(socket: endpoints.Socket) -> list[bytes]:
    arrived: list[bytes] = []
    with contextlib.suppress(zmq.Again):
        while len(arrived) < _MOST_AT_ONCE:
            arrived.append(socket.recv(_NOBLOCK))
    return arrived
