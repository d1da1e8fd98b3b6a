"""The spells that a character knows, and the enchantments on it."""

from typing import ClassVar

from msgspec import Struct

from common.bus.topics.base import State, topic


class Spell(Struct, frozen=True, gc=False):
    id: int
    name: str
    school: str = ""  # war, life, item, creature or void
    category: int = 0  # spells of one category do the same thing, and only the most powerful counts
    power: int = 0
    mana: int = 0
    duration: float = 0.0  # seconds; 0 for a spell that does not last
    beneficial: bool = False
    self_targeted: bool = False


@topic("sim.spells")
class KnownSpells(State, frozen=True):
    bulky: ClassVar[bool] = True
    spells: tuple[Spell, ...] = ()


class EnchantmentInfo(Struct, frozen=True, gc=False):
    """A spell on the character, its vitae, or an item's cooldown."""

    spell: int
    layer: int
    name: str
    category: int = 0
    power: int = 0
    caster: int = 0  # the guid of a creature, or of a worn item
    duration: float | None = None  # seconds; None if it has no end
    started_at: float = 0.0  # seconds after the sim's tick 0
    beneficial: bool = False
    in_force: bool = True  # false while a stronger one of its category lasts


@topic("sim.enchantments")
class ActiveEnchantments(State, frozen=True):
    bulky: ClassVar[bool] = True
    enchantments: tuple[EnchantmentInfo, ...] = ()


@topic("sim.enchantment_removed")
class EnchantmentRemoved(Struct, frozen=True):
    account: str
    enchantment: EnchantmentInfo
