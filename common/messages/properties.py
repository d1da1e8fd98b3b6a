"""Changes to one property: of the player's own character or, in the public forms, of any object.

The sequence counts the changes to that property of that object. `UpdateInt` is in `stats`.
"""

from typing import Annotated, ClassVar

from common.messages.layout import (
    F64,
    I32,
    I64,
    U8,
    U32,
    Bool,
    Place,
    ServerMessage,
    Text,
    aligned,
    u32,
)


class PublicUpdateInt(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02CE
    sequence: U8
    guid: U32
    key: U32
    value: I32


class UpdateInt64(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02CF
    sequence: U8
    key: U32
    value: I64


class PublicUpdateInt64(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D0
    sequence: U8
    guid: U32
    key: U32
    value: I64


class UpdateBool(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D1
    sequence: U8
    key: U32
    value: Bool


class PublicUpdateBool(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D2
    sequence: U8
    guid: U32
    key: U32
    value: Bool


class UpdateFloat(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D3
    sequence: U8
    key: U32
    value: F64


class PublicUpdateFloat(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D4
    sequence: U8
    guid: U32
    key: U32
    value: F64


class UpdateString(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D5
    sequence: U8
    key: Annotated[int, aligned(u32)]
    value: Text


class PublicUpdateString(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D6
    sequence: U8
    key: U32  # before the guid, in this message alone
    guid: Annotated[int, aligned(u32)]
    value: Text


class UpdateDataId(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D7
    sequence: U8
    key: U32
    value: U32


class PublicUpdateDataId(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D8
    sequence: U8
    guid: U32
    key: U32
    value: U32


class UpdateGuid(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02D9
    sequence: U8
    key: U32
    value: U32


class PublicUpdateGuid(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02DA
    sequence: U8
    guid: U32
    key: U32
    value: U32


class UpdatePositionProperty(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02DB
    sequence: U8
    key: U32
    value: Place


class PublicUpdatePositionProperty(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02DC
    sequence: U8
    guid: U32
    key: U32
    value: Place
