"""Declarative codecs: a record's annotated fields give both its attributes and its wire layout."""

import functools
import struct
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Final, NamedTuple, Self, get_type_hints

from msgspec import Struct
from msgspec.structs import astuple

from common.binary import Malformed, Reader, Writer
from common.geometry import Vec3
from common.position import Position

_POSITION: Final = struct.Struct("<I7f")

# Each kind enters its table by its code when it is declared.
SERVER_MESSAGES: Final[dict[int, type["Message"]]] = {}
CLIENT_MESSAGES: Final[dict[int, type["Message"]]] = {}
EVENTS: Final[dict[int, type["ServerEvent"]]] = {}
ACTIONS: Final[dict[int, type["Action"]]] = {}


class Codec(NamedTuple):
    read: Callable[[Reader], Any]
    write: Callable[[Writer, Any], None]


class Record(Struct, frozen=True):
    """Fields that follow one another on the wire in the order of their declaration."""

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(*[field.codec.read(reader) for field in fields_of(cls)])

    def write(self, writer: Writer) -> None:
        for field, value in zip(fields_of(type(self)), astuple(self), strict=True):
            field.codec.write(writer, value)


class Message(Record, frozen=True):
    """A whole game message. `read` and `write` cover what follows the opcode."""

    opcode: ClassVar[int]


class ServerMessage(Message, frozen=True):
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        _register(SERVER_MESSAGES, cls, "opcode")


class ClientMessage(Message, frozen=True):
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        _register(CLIENT_MESSAGES, cls, "opcode")


class ServerEvent(Record, frozen=True):
    """What a GameEvent carries."""

    code: ClassVar[int]

    def __init_subclass__(cls) -> None:
        _register(EVENTS, cls, "code")


class Action(Record, frozen=True):
    """What a GameAction carries."""

    code: ClassVar[int]

    def __init_subclass__(cls) -> None:
        _register(ACTIONS, cls, "code")


def _register(kinds: dict[int, Any], kind: type[Record], attribute: str) -> None:
    if (code := vars(kind)[attribute]) in kinds:
        raise TypeError(f"{kind.__name__} has the {attribute} of {kinds[code].__name__}")
    kinds[code] = kind


class Field(NamedTuple):
    name: str
    codec: Codec
    flag: int = 0  # the bit that says it is present, or 0 if it always is


@functools.cache
def fields_of(record: type[Record]) -> tuple[Field, ...]:
    """The fields that know their wire form: Records, and `Annotated[type, codec]` with perhaps a flag."""
    hints = get_type_hints(record, include_extras=True)
    fields = []
    for name in record.__struct_fields__:
        hint = hints[name]
        if hasattr(hint, "__metadata__"):
            fields.append(Field(name, *hint.__metadata__))
        elif isinstance(hint, type) and issubclass(hint, Record):
            fields.append(Field(name, nested(hint)))
    return tuple(fields)


def read_flagged(reader: Reader, fields: tuple[Field, ...], flags: int) -> dict[str, Any]:
    return {name: codec.read(reader) for name, codec, flag in fields if flag & flags}


def write_flagged(writer: Writer, fields: tuple[Field, ...], record: Record, flags: int) -> None:
    for name, codec, flag in fields:
        if flag & flags:
            codec.write(writer, getattr(record, name))


def flags_of(record: Record) -> int:
    """The flags of the optional fields that hold something."""
    flags = 0
    for name, _, flag in fields_of(type(record)):
        if (value := getattr(record, name)) is not None and value not in ((), {}):
            flags |= flag
    return flags


def nested(record: type[Record]) -> Codec:
    return Codec(record.read, lambda writer, value: value.write(writer))


def aligned(codec: Codec) -> Codec:
    """The value, then padding to a multiple of 4."""

    def read(reader: Reader) -> Any:
        value = codec.read(reader)
        reader.align()
        return value

    def write(writer: Writer, value: Any) -> None:
        codec.write(writer, value)
        writer.align()

    return Codec(read, write)


def row(*items: Codec) -> Codec:
    """A tuple of a fixed length."""

    def write(writer: Writer, values: tuple[Any, ...]) -> None:
        for item, value in zip(items, values, strict=True):
            item.write(writer, value)

    return Codec(lambda reader: tuple([item.read(reader) for item in items]), write)


def counted(item: Codec) -> Codec:
    """A tuple after its u32 length."""

    def read(reader: Reader) -> tuple[Any, ...]:
        return tuple([item.read(reader) for _ in range(reader.bounded(reader.u32(), 4))])

    def write(writer: Writer, values: tuple[Any, ...]) -> None:
        writer.u32(len(values))
        for value in values:
            item.write(writer, value)

    return Codec(read, write)


def table(item: Codec, buckets: int, *, sorted_into: int = 0) -> Codec:
    """A dict with u32 keys. ACE writes it in the order of the retail client's hash buckets."""

    def read(reader: Reader) -> dict[int, Any]:
        count = reader.u16()
        reader.u16()
        return {reader.u32(): item.read(reader) for _ in range(count)}

    def write(writer: Writer, values: dict[int, Any]) -> None:
        writer.u16(len(values), buckets)
        for key in sorted(values, key=lambda key: (key % (sorted_into or buckets), key)):
            writer.u32(key)
            item.write(writer, values[key])

    return Codec(read, write)


def hashed(item: Codec, buckets: int) -> Codec:
    """A tuple with the header of a `table`, for items that begin with their own key."""

    def read(reader: Reader) -> tuple[Any, ...]:
        count = reader.u16()
        reader.u16()
        return tuple([item.read(reader) for _ in range(reader.bounded(count, 4))])

    def write(writer: Writer, values: tuple[Any, ...]) -> None:
        writer.u16(len(values), buckets)
        for value in values:
            item.write(writer, value)

    return Codec(read, write)


def packed(base: int = 0) -> Codec:
    """A number in two bytes if it is small, else four. A DAT id leaves out the `base` of its type."""

    def read(reader: Reader) -> int:
        value = reader.u16()
        if value & 0x8000:
            value = (value & 0x7FFF) << 16 | reader.u16()
        return base + value

    def write(writer: Writer, value: int) -> None:
        if value >= base:
            value -= base
        if value >= 0x8000:
            writer.u16(value >> 16 | 0x8000)
        writer.u16(value & 0xFFFF)

    return Codec(read, write)


def _read_position(reader: Reader) -> Position:
    values = reader.unpack(_POSITION)
    return Position(values[0], values[1], values[2], values[3], values[4:])


def _write_position(writer: Writer, position: Position) -> None:
    writer.pack(_POSITION, position.cell, position.x, position.y, position.z, *position.rotation)


def _text_padding(length: int) -> int:
    return -(2 + length) % 4


def _skip_text_padding(reader: Reader, length: int) -> None:
    reader.at += min(_text_padding(length), reader.left)


def _read_text(reader: Reader) -> str:
    data = reader.take(reader.u16())
    _skip_text_padding(reader, len(data))
    return data.decode("cp1252", errors="replace")


def _write_counted_text(writer: Writer, length: int, data: bytes) -> None:
    if length > 0xFFFF:
        raise Malformed(f"a text of {length:,} characters is over the limit of 65,535")
    writer.u16(length)
    writer.put(data + bytes(_text_padding(length)))


def _write_text(writer: Writer, text: str) -> None:
    _write_counted_text(writer, len(text), text.encode("cp1252", errors="replace"))


def _read_client_text(reader: Reader) -> str:
    """Text as we write it or, where it is not UTF-8, as the retail client does."""
    start = reader.at
    length = reader.u16()
    ahead = reader.data[reader.at : reader.at + 3 * length].decode("utf-8", errors="surrogateescape")
    units = ahead.encode("utf-16-le", errors="surrogatepass")[: 2 * length]
    try:
        text = units.decode("utf-16-le")
    except UnicodeDecodeError:
        text = None
    if text is None or len(units) < 2 * length:
        reader.at = start
        return _read_text(reader)
    reader.at += len(text.encode())
    _skip_text_padding(reader, length)
    return text


def _write_client_text(writer: Writer, text: str) -> None:
    """ACE reads UTF-8, but takes the length, and so the padding, as a count of UTF-16 characters."""
    length = len(text.encode("utf-16-le", errors="replace")) // 2
    _write_counted_text(writer, length, text.encode(errors="replace"))


u8: Final = Codec(Reader.u8, Writer.u8)
u16: Final = Codec(Reader.u16, Writer.u16)
u32: Final = Codec(Reader.u32, Writer.u32)
i32: Final = Codec(Reader.i32, Writer.i32)
i64: Final = Codec(
    lambda reader: int.from_bytes(reader.take(8), "little", signed=True),
    lambda writer, value: writer.put(value.to_bytes(8, "little", signed=True)),
)
f32: Final = Codec(Reader.f32, Writer.f32)
f64: Final = Codec(Reader.f64, Writer.f64)
bool8: Final = Codec(lambda reader: reader.u8() != 0, Writer.u8)
bool32: Final = Codec(lambda reader: reader.u32() != 0, Writer.u32)
vec: Final = Codec(Reader.vec, lambda writer, value: writer.f32(*value))
place: Final = Codec(_read_position, _write_position)
server_text: Final = Codec(_read_text, _write_text)
client_text: Final = Codec(_read_client_text, _write_client_text)

U8 = Annotated[int, u8]
U16 = Annotated[int, u16]
U32 = Annotated[int, u32]
I32 = Annotated[int, i32]
I64 = Annotated[int, i64]
F32 = Annotated[float, f32]
F64 = Annotated[float, f64]
Vec = Annotated[Vec3, vec]
Place = Annotated[Position, place]
Text = Annotated[str, server_text]
ClientText = Annotated[str, client_text]
Bool = Annotated[bool, bool32]
Guids = Annotated[tuple[int, ...], counted(u32)]
