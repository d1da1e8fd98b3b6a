"""Speech, tells, emotes and the server's own lines."""

from typing import ClassVar

from common.messages.layout import (
    F32,
    U32,
    Action,
    ClientText,
    ServerEvent,
    ServerMessage,
    Text,
)


class Speech(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02BB
    text: Text
    sender: Text
    sender_guid: U32
    chat_type: U32 = 2


class RangedSpeech(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02BC
    text: Text
    sender: Text
    sender_guid: U32
    range: F32
    chat_type: U32 = 2


class EmoteText(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x01E0
    sender_guid: U32
    sender: Text
    text: Text


class SoulEmoteText(EmoteText, frozen=True):
    """The words that go with an animated emote."""

    opcode: ClassVar[int] = 0x01E2


class SystemChat(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF7E0
    text: Text
    chat_type: U32 = 0


class Told(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x02BD
    text: Text
    sender: Text
    sender_guid: U32
    target_guid: U32
    chat_type: U32 = 3
    secret: U32 = 0


class TransientText(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x02EB
    text: Text


class PopUp(ServerEvent, frozen=True):
    """Text that the retail client shows in a dialog: a welcome, a server's rules, directions."""

    code: ClassVar[int] = 0x0004
    text: Text


class Talk(Action, frozen=True):
    """Text that starts with @ is a command to the server."""

    code: ClassVar[int] = 0x0015
    text: ClientText


class Tell(Action, frozen=True):
    code: ClassVar[int] = 0x005D
    text: ClientText
    to: ClientText


class TellByGuid(Action, frozen=True):
    """A tell to a creature in view, which some NPCs need."""

    code: ClassVar[int] = 0x0032
    text: ClientText
    to: U32


class Emote(Action, frozen=True):
    """Those nearby get an EmoteText."""

    code: ClassVar[int] = 0x01DF
    text: ClientText


class SoulEmote(Action, frozen=True):
    """Those nearby get a SoulEmoteText. The animation goes separately, in a MoveToState."""

    code: ClassVar[int] = 0x01E1
    text: ClientText
