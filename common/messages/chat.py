"""What the server says in words, and how it answers a Use."""

from typing import ClassVar

from common.messages.layout import F32, U32, Event, Message, Text


class Speech(Message, frozen=True):
    opcode: ClassVar[int] = 0x02BB
    text: Text
    sender: Text
    sender_guid: U32
    chat_type: U32 = 2


class RangedSpeech(Message, frozen=True):
    opcode: ClassVar[int] = 0x02BC
    text: Text
    sender: Text
    sender_guid: U32
    range: F32
    chat_type: U32 = 2


class EmoteText(Message, frozen=True):
    opcode: ClassVar[int] = 0x01E0
    sender_guid: U32
    sender: Text
    text: Text


class SoulEmoteText(EmoteText, frozen=True):
    """The words that go with an animated emote."""

    opcode: ClassVar[int] = 0x01E2


class SystemChat(Message, frozen=True):
    opcode: ClassVar[int] = 0xF7E0
    text: Text
    chat_type: U32 = 0


class Told(Event, frozen=True):
    code: ClassVar[int] = 0x02BD
    text: Text
    sender: Text
    sender_guid: U32
    target_guid: U32
    chat_type: U32 = 3
    secret: U32 = 0


class TransientText(Event, frozen=True):
    code: ClassVar[int] = 0x02EB
    text: Text


class PopUp(Event, frozen=True):
    """Text that the retail client shows in a dialog: a welcome, a server's rules, directions."""

    code: ClassVar[int] = 0x0004
    text: Text


class Pong(Event, frozen=True):
    code: ClassVar[int] = 0x01EA


class UseDone(Event, frozen=True):
    """ACE gives error 0 for success, cancellation, a timeout and an unknown guid alike."""

    code: ClassVar[int] = 0x01C7
    error: U32 = 0


class InventoryRefused(Event, frozen=True):
    code: ClassVar[int] = 0x00A0
    item: U32
    error: U32 = 0


class WeenieError(Event, frozen=True):
    """Not always a fault: 0x051D comes at login, and 0x003C on entering a portal."""

    code: ClassVar[int] = 0x028A
    error: U32


class WeenieErrorWithText(Event, frozen=True):
    code: ClassVar[int] = 0x028B
    error: U32
    text: Text
