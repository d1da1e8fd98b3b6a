"""Wielding and moving items."""

from typing import ClassVar

from common.messages.layout import (
    U32,
    Action,
    ServerEvent,
)


class Wield(Action, frozen=True):
    code: ClassVar[int] = 0x001A
    item: U32
    location: U32


class Wielded(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0023
    item: U32
    location: U32


class InventoryRefused(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x00A0
    item: U32
    error: U32 = 0
