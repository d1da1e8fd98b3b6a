"""Sounds, which Drudge does not play, and particle effects."""

from typing import ClassVar

from common.messages.layout import (
    F32,
    U32,
    ServerMessage,
)


class Sound(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF750
    guid: U32
    sound: U32
    volume: F32 = 1.0


class Effect(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF755
    guid: U32
    script: U32
    intensity: F32 = 1.0
