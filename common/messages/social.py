"""Titles, friends and chat channels, which ACE lists at each login."""

from typing import Annotated, ClassVar

from common.messages.layout import (
    U32,
    Record,
    ServerEvent,
    Text,
    counted,
    nested,
    row,
    u32,
)


class Titles(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0029
    version: U32 = 1
    shown: U32 = 1
    titles: Annotated[tuple[int, ...], counted(u32)] = (1,)


class Friend(Record, frozen=True):
    guid: U32
    online: U32
    appears_offline: U32
    name: Text
    friends: Annotated[tuple[int, ...], counted(u32)] = ()
    friend_of: Annotated[tuple[int, ...], counted(u32)] = ()


class Friends(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0021
    friends: Annotated[tuple[Friend, ...], counted(nested(Friend))] = ()
    kind: U32 = 0


class ChatChannels(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0295
    channels: Annotated[tuple[int, ...], row(*[u32] * 10)] = (0, 2, 3, 4, 5, 10, 0, 7, 8, 9)
