"""A bus message as bytes: the topic's name, a zero byte, and a MessagePack envelope."""

from typing import Any, Final

import msgspec
from msgspec import Raw, Struct, inspect

from common.bus.topics import STAND_INS, TOPICS, Delivery, Topic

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


class UnreadableCommand(Struct, frozen=True):
    """Takes the place of a command that could not be read, so that its sender still gets an answer."""

    account: str
    id: int = 0
    why: str = ""


_ALL_TOPICS: Final = (
    *TOPICS,
    Topic("bus.beat", "any", Beat, Delivery.LATEST),
    Topic("bus.refill", "any", Refill, Delivery.LATEST),
    Topic("bus.goodbye", "any", Goodbye, Delivery.LATEST),
)
TOPIC_OF: Final = {topic.message: topic for topic in _ALL_TOPICS}
_LATEST: Final = frozenset(t.name.encode() for t in _ALL_TOPICS if t.delivery is Delivery.LATEST)
_DECODERS: Final = {topic.name.encode(): msgspec.msgpack.Decoder(topic.message) for topic in _ALL_TOPICS}


class Envelope(Struct, array_like=True, frozen=True):
    version: int
    sender: int  # the sender's epoch: a random number drawn when it starts
    hub: int  # the epoch of the process that bound the sockets, as the sender knows it
    number: int  # a stream message's own; otherwise that of the sender's last stream message
    body: Raw


class BadFrame(ValueError):
    pass


class UnknownTopic(BadFrame):
    """As a later release may send."""


_UNREADABLE: Final = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_encode: Final = msgspec.msgpack.Encoder().encode
_decode_envelope: Final = msgspec.msgpack.Decoder(Envelope).decode


def pack(message: Struct, sender: int, hub: int, number: int) -> bytes:
    return TOPIC_OF[type(message)].name.encode() + b"\0" + _encode((VERSION, sender, hub, number, message))


def is_stream(topic: bytes) -> bool:
    """A topic that we do not know is one too: only streams are ever added."""
    return topic not in _LATEST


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
    if (decoder := _DECODERS.get(topic)) is None:
        raise UnknownTopic(f"there is no topic {topic[:40]!r}")
    try:
        try:
            message: Struct = decoder.decode(envelope.body)
        except msgspec.ValidationError:
            body = _with_known_values(msgspec.msgpack.decode(envelope.body), inspect.type_info(decoder.type))
            message = decoder.decode(_encode(body))
    except _UNREADABLE as error:
        raise BadFrame(f"it is no valid {topic.decode()}: {error}") from None
    return message


def unreadable_command(envelope: Envelope, why: BadFrame) -> UnreadableCommand | None:
    """None if it does not even say whose it is."""
    try:
        command = msgspec.msgpack.decode(envelope.body, type=UnreadableCommand)
    except _UNREADABLE:
        return None
    return UnreadableCommand(command.account, command.id, str(why))


def _with_known_values(value: Any, kind: inspect.Type) -> Any:
    """A word that we do not know gives way to its stand-in, or is left out of the list or map that has it."""
    match kind, value:
        case inspect.LiteralType(values=known), str() if value not in known:
            return next((word for word in STAND_INS if word in known), value)
        case inspect.UnionType(types=(first, *_)), _:
            return _with_known_values(value, first)
        case inspect.StructType(fields=fields), dict():
            kinds = {field.encode_name: field.type for field in fields}
            return {name: _with_known_values(value[name], kinds[name]) for name in kinds if name in value}
        case inspect.CollectionType(item_type=item), list():
            return [_with_known_values(each, item) for each in value if not _is_unknown(each, item)]
        case inspect.DictType(key_type=key), dict():
            return {name: each for name, each in value.items() if not _is_unknown(name, key)}
    return value


def _is_unknown(value: object, kind: inspect.Type) -> bool:
    return isinstance(kind, inspect.LiteralType) and value not in kind.values
