"""A bus message as bytes: the topic's name, a zero byte, and a MessagePack envelope.

msgpack packs and unpacks it, and msgspec checks what was unpacked against the topic's type.
"""

from typing import Any, Final, TypeVar

import msgpack
import msgspec
from msgspec import Struct, inspect

from common.bus.topics import STAND_INS, TOPICS, Delivery, topic

VERSION: Final = 1
MAX_FRAME_BYTES: Final = 16 << 20

T = TypeVar("T")


@topic("bus.beat", Delivery.LATEST)
class Beat(Struct, frozen=True):
    """A sign of life. Its envelope's number is the last of the stream, which shows up a lost tail."""

    oldest: int  # the first number that could still be sent again


@topic("bus.refill", Delivery.LATEST)
class Refill(Struct, frozen=True):
    """Asks `sender` for its stream again from `first` on."""

    sender: int
    first: int


@topic("bus.goodbye", Delivery.LATEST)
class Goodbye(Struct, frozen=True):
    pass


class UnreadableCommand(Struct, frozen=True):
    """Takes the place of a command that could not be read, so that its sender still gets an answer."""

    account: str
    id: int = 0
    why: str = ""


_TYPE_OF: Final = {each.name.encode(): message for message, each in TOPICS.items()}
_PREFIX_OF: Final = {message: each.name.encode() + b"\0" for message, each in TOPICS.items()}
_LATEST: Final = frozenset(each.name.encode() for each in TOPICS.values() if each.delivery is Delivery.LATEST)


class Envelope(Struct, array_like=True, frozen=True):
    version: int
    sender: int  # the sender's epoch: a random number drawn when it starts
    hub: int  # the epoch of the process that bound the sockets, as the sender knows it
    number: int  # a stream message's own; otherwise that of the sender's last stream message
    body: Any  # as unpacked; None if that failed


class BadFrame(ValueError):
    pass


class UnknownTopic(BadFrame):
    """As a later release may send."""


_UNREADABLE: Final = (ValueError, TypeError, msgpack.UnpackException, RecursionError)
_pack: Final = msgpack.Packer(default=msgspec.structs.asdict).pack


def pack(message: Struct, sender: int, hub: int, number: int) -> bytes:
    packed: bytes = _pack((VERSION, sender, hub, number, message))
    return _PREFIX_OF[type(message)] + packed


def is_stream(name: bytes) -> bool:
    """A topic that we do not know is one too: only streams are ever added."""
    return name not in _LATEST


def open_envelope(frame: bytes) -> tuple[bytes, Envelope]:
    """The topic's name, and the rest."""
    name, _, packed = frame.partition(b"\0")
    try:
        envelope = msgspec.convert(_unpack(packed), Envelope)
    except _UNREADABLE as error:
        raise BadFrame(f"its envelope is malformed: {error}") from None
    if envelope.version != VERSION:
        raise BadFrame(
            f"it is of bus version {envelope.version}, and this is {VERSION}; "
            "restart every process from the same installation"
        )
    return name, envelope


def read_body(name: bytes, envelope: Envelope) -> Struct:
    if (kind := _TYPE_OF.get(name)) is None:
        raise UnknownTopic(f"there is no topic {name[:40]!r}")
    try:
        try:
            return typed(envelope.body, kind)
        except msgspec.ValidationError:
            return typed(_with_known_values(envelope.body, inspect.type_info(kind)), kind)
    except _UNREADABLE as error:
        raise BadFrame(f"it is no valid {name.decode()}: {error}") from None


def typed(unpacked: Any, kind: type[T]) -> T:
    """Raises msgspec.ValidationError if it is no such thing."""
    return msgspec.convert(unpacked, kind, builtin_types=(bytes,))


def unreadable_command(envelope: Envelope, why: BadFrame) -> UnreadableCommand | None:
    """None if it does not even say whose it is."""
    try:
        command = typed(envelope.body, UnreadableCommand)
    except _UNREADABLE:
        return None
    return UnreadableCommand(command.account, command.id, str(why))


def _unpack(packed: bytes) -> Any:
    try:
        return msgpack.unpackb(packed, strict_map_key=False)
    except _UNREADABLE:  # if only the body is at fault, the message must still use up its number
        unpacker = msgpack.Unpacker()
        unpacker.feed(packed)
        unpacker.read_array_header()
        return [*(unpacker.unpack() for _ in range(4)), None]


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
