"""Moving, wielding, stacking and giving items.

No UseDone ends these actions. Each ends with the change that it asked for, or with an InventoryRefused.
`PutInContainer` and `InventoryRemoveObject`, which also change the scene, are in `objects`.
"""

from typing import ClassVar

from common.messages.layout import I32, U8, U32, Action, ServerEvent, ServerMessage


class MoveItem(Action, frozen=True):
    """Picks up, moves between packs, stores or unwields. It does not overflow into a side pack."""

    code: ClassVar[int] = 0x0019
    item: U32
    container: U32
    slot: I32 = 0


class Wield(Action, frozen=True):
    """ACE does not put away what is in the way."""

    code: ClassVar[int] = 0x001A
    item: U32
    location: U32  # EquipLocation


class DropItem(Action, frozen=True):
    code: ClassVar[int] = 0x001B
    item: U32


class MergeStacks(Action, frozen=True):
    code: ClassVar[int] = 0x0054
    source: U32
    target: U32
    amount: I32


class SplitToContainer(Action, frozen=True):
    code: ClassVar[int] = 0x0055
    stack: U32
    container: U32
    slot: I32
    amount: I32


class SplitToGround(Action, frozen=True):
    code: ClassVar[int] = 0x0056
    stack: U32
    amount: I32


class SplitToWield(Action, frozen=True):
    code: ClassVar[int] = 0x019B
    stack: U32
    location: U32
    amount: I32


class GiveItem(Action, frozen=True):
    code: ClassVar[int] = 0x00CD
    receiver: U32
    item: U32
    amount: I32 = 1


class Wielded(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0023
    item: U32
    location: U32


class ItemDropped(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x019A
    item: U32


class InventoryRefused(ServerEvent, frozen=True):
    """The error is often 0. The item is the player for a vendor's refusal, and 0 for a quest timer's."""

    code: ClassVar[int] = 0x00A0
    item: U32
    error: U32 = 0


class SetStackSize(ServerMessage, frozen=True):
    """The stack's burden changes in proportion, with no message."""

    opcode: ClassVar[int] = 0x0197
    sequence: U8
    item: U32
    size: U32
    value: U32  # of the whole stack
