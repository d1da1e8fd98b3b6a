"""The requirements of a loot rule. Each class has its type number, and a field for each of its lines."""

import math
from typing import Final

from msgspec import Struct

from common.rules.float32 import float32
from drudge.loot import keys, weapons
from drudge.loot.candidate import Candidate
from drudge.loot.colours import ARMOUR_PARTS, Colour, is_near
from drudge.loot.keys import ObjectClass
from drudge.loot.patterns import Pattern

_WEAPONS: Final = (ObjectClass.MELEE_WEAPON, ObjectClass.MISSILE_WEAPON)
_RATINGS: Final = (*range(370, 377), 379)  # the integer keys of the gear ratings
_PALETTE_NUMBER: Final = 0xFFFFFF


class Requirement(Struct, frozen=True, tag_field="type"):
    def holds(self, item: Candidate) -> bool:
        """Raises NotAppraised if only an appraisal can tell."""
        return False


class Unknown(Struct, frozen=True):
    """A type that only a later VirindiTank knows. Its rule never matches."""

    type: int
    lines: tuple[str, ...]

    def holds(self, item: Candidate) -> bool:
        return False


class SpellNamed(Requirement, frozen=True, tag=0):
    pattern: Pattern

    def holds(self, item: Candidate) -> bool:
        return item.magical and any(item.search(self.pattern, name) for name in item.spell_names())


class TextMatches(Requirement, frozen=True, tag=1):
    pattern: Pattern
    key: int

    def holds(self, item: Candidate) -> bool:
        return item.search(self.pattern, keys.text(item, self.key))


class IntegerAtMost(Requirement, frozen=True, tag=2):
    number: int
    key: int

    def holds(self, item: Candidate) -> bool:
        return keys.integer(item, self.key) <= self.number


class IntegerAtLeast(Requirement, frozen=True, tag=3):
    number: int
    key: int

    def holds(self, item: Candidate) -> bool:
        return keys.integer(item, self.key) >= self.number


class RealAtMost(Requirement, frozen=True, tag=4):
    number: float
    key: int

    def holds(self, item: Candidate) -> bool:
        return float32(keys.real(item, self.key)) <= float32(self.number)


class RealAtLeast(Requirement, frozen=True, tag=5):
    number: float
    key: int

    def holds(self, item: Candidate) -> bool:
        return float32(keys.real(item, self.key)) >= float32(self.number)


class DamagePercent(Requirement, frozen=True, tag=6):
    """VirindiTank has retired it, and it never holds."""

    number: float


class OfClass(Requirement, frozen=True, tag=7):
    object_class: int

    def holds(self, item: Candidate) -> bool:
        return keys.object_class(item) == self.object_class


class SpellCount(Requirement, frozen=True, tag=8):
    number: int

    def holds(self, item: Candidate) -> bool:
        return item.magical and len(item.spell_names()) >= self.number


class SpellsNamed(Requirement, frozen=True, tag=9):
    pattern: Pattern
    excluded: Pattern
    number: int

    def holds(self, item: Candidate) -> bool:
        if not item.magical:
            return False
        names = [name for name in item.spell_names() if item.search(self.pattern, name)]
        if str(self.excluded).strip():
            names = [name for name in names if not item.search(self.excluded, name)]
        return len(names) >= max(self.number, 1)


class LeastDamage(Requirement, frozen=True, tag=10):
    number: float

    def holds(self, item: Candidate) -> bool:
        if keys.object_class(item) != ObjectClass.MELEE_WEAPON:
            return False
        damage = keys.integer(item, keys.DAMAGE)
        return damage - damage * keys.real(item, keys.VARIANCE) >= self.number


class AnyBit(Requirement, frozen=True, tag=11):
    mask: int
    key: int

    def holds(self, item: Candidate) -> bool:
        return bool(keys.integer(item, self.key) & self.mask)


class IntegerEqual(Requirement, frozen=True, tag=12):
    number: int
    key: int

    def holds(self, item: Candidate) -> bool:
        return keys.integer(item, self.key) == self.number


class IntegerNotEqual(Requirement, frozen=True, tag=13):
    number: int
    key: int

    def holds(self, item: Candidate) -> bool:
        return keys.integer(item, self.key) != self.number


class AnyColour(Requirement, frozen=True, tag=14):
    red: int
    green: int
    blue: int
    hue_limit: float
    shade_limit: float

    def holds(self, item: Candidate) -> bool:
        wanted: Colour = self.red, self.green, self.blue
        colours = (dye.colour for slot, dye in enumerate(item.dyes) if self.looks_at(slot))
        return any(colour and is_near(colour, wanted, self.hue_limit, self.shade_limit) for colour in colours)

    def looks_at(self, slot: int) -> bool:
        return True


class PartColour(AnyColour, frozen=True, tag=15):
    part: str

    def looks_at(self, slot: int) -> bool:
        return slot in ARMOUR_PARTS.get(self.part, ())


class SlotColour(AnyColour, frozen=True, tag=16):
    slot: int

    def looks_at(self, slot: int) -> bool:
        return slot == self.slot


class SlotPalette(Requirement, frozen=True, tag=17):
    slot: int
    palette: int

    def holds(self, item: Candidate) -> bool:
        if not 0 <= self.slot < len(item.dyes):
            return False
        return item.dyes[self.slot].palette & _PALETTE_NUMBER == self.palette & _PALETTE_NUMBER


class SkillAtLeast(Requirement, frozen=True, tag=1000):
    number: int
    skill: int

    def holds(self, item: Candidate) -> bool:
        return item.looter.buffed_skills.get(self.skill, 0) >= self.number


class FreeSlots(Requirement, frozen=True, tag=1001):
    number: int

    def holds(self, item: Candidate) -> bool:
        return item.looter.free_main_slots >= self.number


class LevelAtLeast(Requirement, frozen=True, tag=1002):
    number: int

    def holds(self, item: Candidate) -> bool:
        return item.looter.level >= self.number


class LevelAtMost(Requirement, frozen=True, tag=1003):
    number: int

    def holds(self, item: Candidate) -> bool:
        return item.looter.level <= self.number


class BaseSkillBetween(Requirement, frozen=True, tag=1004):
    skill: int
    least: int
    greatest: int

    def holds(self, item: Candidate) -> bool:
        return self.least <= item.looter.base_skills.get(self.skill, 0) <= self.greatest


class MeanDamage(Requirement, frozen=True, tag=2000):
    number: float

    def holds(self, item: Candidate) -> bool:
        return keys.object_class(item) in _WEAPONS and weapons.mean_damage(item) >= self.number


class MissileDamage(Requirement, frozen=True, tag=2001):
    number: float

    def holds(self, item: Candidate) -> bool:
        is_missile = keys.object_class(item) == ObjectClass.MISSILE_WEAPON
        return is_missile and weapons.missile_damage(item) >= self.number


class BuffedInteger(Requirement, frozen=True, tag=2003):
    number: float
    key: int

    def holds(self, item: Candidate) -> bool:
        return weapons.buffed_integer(item, self.key) >= self.number


class BuffedReal(Requirement, frozen=True, tag=2005):
    number: float
    key: int

    def holds(self, item: Candidate) -> bool:
        return float32(weapons.buffed_real(item, self.key)) >= float32(self.number)


class TinkeredScore(Requirement, frozen=True, tag=2006):
    number: float

    def holds(self, item: Candidate) -> bool:
        is_weapon = keys.object_class(item) in _WEAPONS
        return is_weapon and weapons.can_be_tinkered_to(item, self.number, -math.inf, -math.inf)


class TotalRatings(Requirement, frozen=True, tag=2007):
    number: float

    def holds(self, item: Candidate) -> bool:
        return sum(keys.integer(item, key) for key in _RATINGS) >= self.number


class TinkeredTargets(Requirement, frozen=True, tag=2008):
    score: float
    defence: float
    attack: float

    def holds(self, item: Candidate) -> bool:
        is_melee = keys.object_class(item) == ObjectClass.MELEE_WEAPON
        return is_melee and weapons.can_be_tinkered_to(item, self.score, self.defence, self.attack)


class Switch(Requirement, frozen=True, tag=9999):
    off: bool

    def holds(self, item: Candidate) -> bool:
        return not self.off


BY_TYPE: Final[dict[object, type[Requirement]]] = {
    kind.__struct_config__.tag: kind for kind in (*Requirement.__subclasses__(), *AnyColour.__subclasses__())
}
