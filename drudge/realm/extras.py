"""Messages that ACE sends or takes, and that our client has no use for. It must step over them."""

from typing import Annotated, ClassVar

from common.messages.layout import F32, U32, Action, Event, Message, counted, row, u32


class Titles(Event, frozen=True):
    code: ClassVar[int] = 0x0029
    version: U32 = 1
    shown: U32 = 1
    titles: Annotated[tuple[int, ...], counted(u32)] = (1,)


class Friends(Event, frozen=True):
    code: ClassVar[int] = 0x0021
    count: U32 = 0
    kind: U32 = 0


class ChatChannels(Event, frozen=True):
    code: ClassVar[int] = 0x0295
    channels: Annotated[tuple[int, ...], row(*[u32] * 10)] = (0, 2, 3, 4, 5, 10, 0, 7, 8, 9)


class Wield(Action, frozen=True):
    code: ClassVar[int] = 0x001A
    item: U32
    location: U32


class Wielded(Event, frozen=True):
    code: ClassVar[int] = 0x0023
    item: U32
    location: U32


class RecallToLifestone(Action, frozen=True):
    code: ClassVar[int] = 0x0063


class Sound(Message, frozen=True):
    opcode: ClassVar[int] = 0xF750
    guid: U32
    sound: U32
    volume: F32 = 1.0


class Effect(Message, frozen=True):
    opcode: ClassVar[int] = 0xF755
    guid: U32
    script: U32
    intensity: F32 = 1.0
