"""Game messages to bytes and back. A message's bytes start at its opcode.

The decoders give None for an unknown kind, and raise Malformed for a damaged message of a known kind.
"""

from typing import ClassVar, Final, Self

from common.binary import Malformed, Reader, Writer
from common.messages.layout import (
    ACTIONS,
    CLIENT_MESSAGES,
    EVENTS,
    SERVER_MESSAGES,
    Action,
    ClientMessage,
    Message,
    ServerEvent,
    ServerMessage,
)


class GameEvent(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7B0
    guid: int  # the player's
    sequence: int
    event: ServerEvent

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(reader.u32(), reader.u32(), EVENTS[reader.u32()].read(reader))

    def write(self, writer: Writer) -> None:
        writer.u32(self.guid, self.sequence, self.event.code)
        self.event.write(writer)


class GameAction(ClientMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7B1
    sequence: int
    action: Action

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(reader.u32(), ACTIONS[reader.u32()].read(reader))

    def write(self, writer: Writer) -> None:
        writer.u32(self.sequence, self.action.code)
        self.action.write(writer)


EVENT_CODE_AT: Final = 12
ACTION_CODE_AT: Final = 8


def code_at(data: bytes, at: int = 0) -> int:
    """A message's opcode, or the code of the event or action in it."""
    if len(data) < at + 4:
        raise Malformed(f"{len(data)} bytes are too few for a message of this kind")
    return int.from_bytes(data[at : at + 4], "little")


def decode_server(data: bytes) -> Message | None:
    kind = SERVER_MESSAGES.get(code_at(data))
    if kind is None or (kind is GameEvent and code_at(data, EVENT_CODE_AT) not in EVENTS):
        return None
    return kind.read(Reader(data, 4))


def decode_client(data: bytes) -> Message | None:
    kind = CLIENT_MESSAGES.get(code_at(data))
    if kind is None or (kind is GameAction and code_at(data, ACTION_CODE_AT) not in ACTIONS):
        return None
    return kind.read(Reader(data, 4))


def encode(message: Message) -> bytes:
    writer = Writer()
    writer.u32(message.opcode)
    message.write(writer)
    return bytes(writer)


def encode_action(action: Action) -> bytes:
    """An action from its code on, as a Transmit carries it."""
    writer = Writer()
    writer.u32(action.code)
    action.write(writer)
    return bytes(writer)


def decode_action(data: bytes) -> Action | None:
    kind = ACTIONS.get(code_at(data))
    return None if kind is None else kind.read(Reader(data, 4))
