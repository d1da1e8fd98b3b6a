"""A bus message as bytes: the topic's name, a zero byte, and a MessagePack envelope."""

from typing import Final

import msgspec
from msgspec import Raw, Struct

from common.bus.topics import TOPICS, Delivery, Topic

VERSION: Final = 1
MAX_FRAME_BYTES: Final = 16 << 20


class Beat(Struct, frozen=True):
    """A sign of life. Its envelope's number is the last of the stream, which shows up a lost tail."""

    oldest: int  # the first number that could still be sent again


class Refill(Struct, frozen=True):
    """Asks `sender` for its stream again from `first` on."""

    sender: int
    first: int


class Goodbye(Struct, frozen=True):
    pass


_ALL_TOPICS: Final = (
    *TOPICS,
    Topic("bus.beat", "any", Beat, Delivery.LATEST),
    Topic("bus.refill", "any", Refill, Delivery.LATEST),
    Topic("bus.goodbye", "any", Goodbye, Delivery.LATEST),
)
TOPIC_OF: Final = {topic.message: topic for topic in _ALL_TOPICS}
_DECODERS: Final = {topic.name.encode(): msgspec.msgpack.Decoder(topic.message) for topic in _ALL_TOPICS}


class Envelope(Struct, array_like=True, frozen=True):
    version: int
    sender: int  # the sender's epoch: a random number drawn when it starts
    hub: int  # the epoch of the process that bound the sockets, as the sender knows it
    number: int  # a stream message's own; otherwise that of the sender's last stream message
    body: Raw


class BadFrame(ValueError):
    pass


_encode: Final = msgspec.msgpack.Encoder().encode
_decode_envelope: Final = msgspec.msgpack.Decoder(Envelope).decode


def pack(message: Struct, sender: int, hub: int, number: int) -> bytes:
    return TOPIC_OF[type(message)].name.encode() + b"\0" + _encode((VERSION, sender, hub, number, message))


def open_envelope(frame: bytes) -> tuple[bytes, Envelope]:
    topic, _, packed = frame.partition(b"\0")
    try:
        envelope = _decode_envelope(packed)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadFrame(f"its envelope is malformed: {error}") from None
    if envelope.version != VERSION:
        raise BadFrame(
            f"it is of bus version {envelope.version}, and this is {VERSION}; "
            "restart every process from the same installation"
        )
    return topic, envelope


def read_body(topic: bytes, envelope: Envelope) -> Struct:
    if topic not in _DECODERS:
        raise BadFrame(f"there is no topic {topic[:40]!r}")
    try:
        message: Struct = _DECODERS[topic].decode(envelope.body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadFrame(f"it is no valid {topic.decode()}: {error}") from None
    return message
