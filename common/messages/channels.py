"""Chat beyond earshot: the channels of a fellowship or an allegiance, and the rooms of Turbine chat."""

import struct
from enum import IntEnum
from typing import ClassVar, Final, NamedTuple, Self

from common.binary import Malformed, Reader, Writer
from common.messages.layout import (
    U32,
    Action,
    ClientMessage,
    ClientText,
    Record,
    ServerEvent,
    ServerMessage,
    Text,
)
from common.messages.options import CharacterOption


class ChannelId(IntEnum):
    FELLOWSHIP = 0x800
    VASSALS = 0x1000
    PATRON = 0x2000
    MONARCH = 0x4000
    CO_VASSALS = 0x1000000
    ALLEGIANCE = 0x2000000
    FELLOWSHIP_NOTICES = 0x4000000  # the server's own, such as a quest's


class RoomKind(IntEnum):
    """The id of a room is its kind, but for an allegiance's and a society's: see `social.ChatChannels`."""

    ALLEGIANCE = 1
    GENERAL = 2
    TRADE = 3
    LFG = 4
    ROLEPLAY = 5
    SOCIETY = 6
    OLTHOI = 10


class PublicRoom(NamedTuple):
    name: str
    option: CharacterOption  # which must be on for it to be heard


PUBLIC_ROOMS: Final = {
    RoomKind.GENERAL: PublicRoom("General", CharacterOption.HEAR_GENERAL),
    RoomKind.TRADE: PublicRoom("Trade", CharacterOption.HEAR_TRADE),
    RoomKind.LFG: PublicRoom("LFG", CharacterOption.HEAR_LFG),
    RoomKind.ROLEPLAY: PublicRoom("Roleplay", CharacterOption.HEAR_ROLEPLAY),
}


class TalkOnChannel(Action, frozen=True):
    code: ClassVar[int] = 0x0147
    channel: U32  # ChannelId
    text: ClientText


class ChannelSpeech(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0147
    channel: U32
    sender: Text  # empty for one's own line
    text: Text


_HEADER: Final = struct.Struct("<9I")  # size, type, method, five words of routing, the body's size
_TRAILER: Final = struct.Struct("<4I")  # the size of the rest, the sender's guid, 0, the RoomKind
_REST: Final = _TRAILER.size - 4
_HEARD, _REQUEST, _RECEIPT = 1, 3, 5
_BY_ROOM_ID: Final = 2
_SERVER_ROUTING: Final = (1, 0x000B00B5, 1, 0x000B00B5, 0)
_CLIENT_ROUTING: Final = (1, 0, 0, 0, 0)
_LONGEST_TEXT: Final = 0x7FFF


def _read_length(reader: Reader) -> int:
    first = reader.u8()
    return (first & 0x7F) << 8 | reader.u8() if first & 0x80 else first


def _read_wide(reader: Reader, length: int) -> str:
    return reader.take(2 * length).decode("utf-16-le", errors="replace")


def _write_wide(writer: Writer, text: str, length_mask: int = _LONGEST_TEXT) -> None:
    data = text.encode("utf-16-le", errors="replace")
    length = len(data) // 2
    if length > _LONGEST_TEXT:
        raise Malformed(f"a text of {length:,} characters is over the limit of {_LONGEST_TEXT:,}")
    writer.put(bytes([length]) if length < 0x80 else (0x8000 | length & length_mask).to_bytes(2, "big"))
    writer.put(data)


class RoomSpeech(Record, frozen=True):
    room: int
    sender: str
    text: str
    sender_guid: int  # whatever the sender wrote, so trust only the name
    kind: int  # RoomKind

    @classmethod
    def read(cls, reader: Reader) -> Self:
        room, sender = reader.u32(), _read_wide(reader, _read_length(reader))
        # ACE writes the text's length modulo 256, so the true length is whatever the trailer leaves.
        stated = _read_length(reader)
        surplus = reader.left - _TRAILER.size - 2 * stated
        text = _read_wide(reader, stated + max(surplus, 0) // 512 * 256)
        size, sender_guid, _, kind = reader.unpack(_TRAILER)
        if size != _REST:
            raise Malformed("a line of Turbine chat does not end where its length says")
        return cls(room, sender, text, sender_guid, kind)

    def write(self, writer: Writer) -> None:
        writer.u32(self.room)
        _write_wide(writer, self.sender)
        _write_wide(writer, self.text, length_mask=0xFF)
        writer.pack(_TRAILER, _REST, self.sender_guid, 0, self.kind)


class RoomReceipt(Record, frozen=True):
    """The answer to a TalkInRoom. It is the same when the server has dropped the line."""

    context: U32
    response: U32 = _BY_ROOM_ID
    method: U32 = _BY_ROOM_ID
    result: U32 = 0


class TurbineChat(ServerMessage, frozen=True):
    """A room is heard, one's own lines too, only while its CharacterOption is on."""

    opcode: ClassVar[int] = 0xF7DE
    body: RoomSpeech | RoomReceipt

    @classmethod
    def read(cls, reader: Reader) -> Self:
        body_type = reader.unpack(_HEADER)[1]
        if body_type not in (_HEARD, _RECEIPT):
            raise Malformed(f"a server's Turbine chat cannot be of type {body_type}")
        return cls(RoomSpeech.read(reader) if body_type == _HEARD else RoomReceipt.read(reader))

    def write(self, writer: Writer) -> None:
        body = Writer()
        self.body.write(body)
        size = len(body.data) + 8  # ACE's two sizes are each 8 too large
        body_type = _HEARD if isinstance(self.body, RoomSpeech) else _RECEIPT
        writer.pack(_HEADER, size + 32, body_type, 1, *_SERVER_ROUTING, size)
        writer.put(bytes(body))


class TalkInRoom(ClientMessage, frozen=True):
    """A message of its own, and not an action. ACE garbles the length of a text of over 255 characters."""

    opcode: ClassVar[int] = 0xF7DE
    context: int  # comes back in the RoomReceipt
    room: int
    text: str
    sender_guid: int
    kind: int  # RoomKind

    @classmethod
    def read(cls, reader: Reader) -> Self:
        if (body_type := reader.unpack(_HEADER)[1]) != _REQUEST:
            raise Malformed(f"a client's Turbine chat cannot be of type {body_type}")
        context, _, _, room = (reader.u32() for _ in range(4))
        text = _read_wide(reader, _read_length(reader))
        _, sender_guid, _, kind = reader.unpack(_TRAILER)
        return cls(context, room, text, sender_guid, kind)

    def write(self, writer: Writer) -> None:
        body = Writer()
        body.u32(self.context, _BY_ROOM_ID, _BY_ROOM_ID, self.room)
        _write_wide(body, self.text)
        body.pack(_TRAILER, _REST, self.sender_guid, 0, self.kind)
        size = len(body.data)
        writer.pack(_HEADER, size + 32, _REQUEST, _BY_ROOM_ID, *_CLIENT_ROUTING, size)
        writer.put(bytes(body))
