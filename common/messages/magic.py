"""Casting, the spell book and recalls. Enchantments are in `stats`."""

from typing import ClassVar

from common.messages.layout import (
    U16,
    U32,
    Action,
    ServerEvent,
)


class CastUntargetedSpell(Action, frozen=True):
    """ACE casts only in MAGIC_MODE, which needs a wielded caster, and ends with a UseDone."""

    code: ClassVar[int] = 0x0048
    spell: U32


class CastTargetedSpell(Action, frozen=True):
    code: ClassVar[int] = 0x004A
    target: U32
    spell: U32


class SpellLearned(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x02C1
    spell: U16
    layer: U16 = 0


class SpellForgotten(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x01A8
    spell: U16
    layer: U16 = 0


class ForgetSpell(Action, frozen=True):
    code: ClassVar[int] = 0x01A8
    spell: U32


class AddToSpellBar(Action, frozen=True):
    code: ClassVar[int] = 0x01E3
    spell: U32
    position: U32
    bar: U32


class RemoveFromSpellBar(Action, frozen=True):
    code: ClassVar[int] = 0x01E4
    spell: U32
    bar: U32


class RecallToLifestone(Action, frozen=True):
    code: ClassVar[int] = 0x0063


class RecallToMarketplace(Action, frozen=True):
    code: ClassVar[int] = 0x028D


class RecallToHouse(Action, frozen=True):
    code: ClassVar[int] = 0x0262


class RecallToMansion(Action, frozen=True):
    code: ClassVar[int] = 0x0278


class RecallToAllegianceTown(Action, frozen=True):
    code: ClassVar[int] = 0x02AB
