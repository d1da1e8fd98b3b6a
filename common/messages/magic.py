"""Spells and recalls."""

from typing import ClassVar

from common.messages.layout import (
    U32,
    Action,
)


class CastUntargetedSpell(Action, frozen=True):
    """ACE casts only in MAGIC_MODE, which needs a wielded caster, and ends with a UseDone."""

    code: ClassVar[int] = 0x0048
    spell: U32


class CastTargetedSpell(Action, frozen=True):
    code: ClassVar[int] = 0x004A
    target: U32
    spell: U32


class RecallToLifestone(Action, frozen=True):
    code: ClassVar[int] = 0x0063
