"""What casting a spell takes: its skill, its components, its words, its range and its chance."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

from common.dat.spells import ComponentKind, ComponentTable, School, SpellDefinition, text_hash
from common.messages.flags import PropertyInt, SkillId

LONGEST_RANGE: Final = 75.0
PRISMATIC_TAPER: Final = 188

_FIRST_TAPER: Final = 63
_TAPER_COLOURS: Final = 12
_CHORIZITE: Final = 111
_PRISMATIC_TAPERS_BY_SCARAB: Final = {1: 1, 2: 2, 3: 3, 4: 3, 110: 3, 5: 4, 6: 4, 112: 4, 192: 4, 193: 4}
_SEED_MODULUS: Final = 0x13D573
_SLOT_MODULI: Final = {0: _SEED_MODULUS, 1: 0x4AEFD, 2: 0x96A7F, 4: 0x100A03, 5: 0xEB2EF, 7: 0x121E7D}


class SchoolNeeds(NamedTuple):
    skill: int
    foci: int  # the class id of the item which, in the main pack, shortens the school's formulas
    augmentation: int  # the integer property that does the same


SCHOOLS: Final[dict[int, SchoolNeeds]] = {
    School.WAR: SchoolNeeds(SkillId.WAR_MAGIC, 15271, PropertyInt.AUGMENTATION_INFUSED_WAR_MAGIC),
    School.LIFE: SchoolNeeds(SkillId.LIFE_MAGIC, 15270, PropertyInt.AUGMENTATION_INFUSED_LIFE_MAGIC),
    School.ITEM: SchoolNeeds(SkillId.ITEM_ENCHANTMENT, 15269, PropertyInt.AUGMENTATION_INFUSED_ITEM_MAGIC),
    School.CREATURE: SchoolNeeds(
        SkillId.CREATURE_ENCHANTMENT, 15268, PropertyInt.AUGMENTATION_INFUSED_CREATURE_MAGIC
    ),
    School.VOID: SchoolNeeds(SkillId.VOID_MAGIC, 43173, PropertyInt.AUGMENTATION_INFUSED_VOID_MAGIC),
}


def cast_range(spell: SpellDefinition, initial_and_ranks: int) -> float:
    """Metres, on the level. Of a player's skill only the initial bonus and the ranks count."""
    return min(spell.base_range + spell.range_per_skill * initial_and_ranks, LONGEST_RANGE)


def cast_chance(spell: SpellDefinition, skill: int) -> float:
    """The chance that a caster with this buffed skill does not fizzle."""
    if skill <= 0 or skill < spell.power - 50:
        return 0.0
    return 1 / (1 + math.exp(0.07 * (spell.power - skill)))


def spell_words(spell: SpellDefinition, table: ComponentTable) -> str:
    used = [table.components[id] for id in spell.formula if id in table.components]
    words = {component.kind: component.word for component in used}
    second = words.get(ComponentKind.POWDER, "") + words.get(ComponentKind.POTION, "").lower()
    return f"{words.get(ComponentKind.HERB, '')} {second[:1].upper()}{second[1:]}".strip()


def foci_formula(spell: SpellDefinition) -> tuple[int, ...]:
    """The components that a caster with the school's foci needs."""
    formula = spell.formula
    kept = [id for id in formula if id in _PRISMATIC_TAPERS_BY_SCARAB or id == _CHORIZITE]
    tapers = _PRISMATIC_TAPERS_BY_SCARAB.get(formula[0], 0) if formula else 0
    return (*kept, *[PRISMATIC_TAPER] * tapers)


def personal_formula(spell: SpellDefinition, account: str) -> tuple[int, ...]:
    """The components that a caster without foci needs. The tapers depend on the account's name.

    Give the name as the server keeps it, which on ACE is in lower case.
    """
    formula = spell.formula
    shortest, colours_of = _VERSIONS.get(spell.formula_version, (0, None))
    if colours_of is None or len(formula) < shortest or 0 in formula:
        return formula
    colours = colours_of(formula, text_hash(account))
    tapers = {slot: _FIRST_TAPER + (colour & 0xFFFFFFFF) % _TAPER_COLOURS for slot, colour in colours.items()}
    return tuple([tapers.get(slot, id) for slot, id in enumerate(formula)])


def _colours_1(formula: Sequence[int], key: int) -> dict[int, int]:
    """By slot. Each component beyond the five that every such spell has is a taper."""
    slots = (1, 3, 6)[: len(formula) - 5]
    scarab, herb, powder, potion, talisman = (id for slot, id in enumerate(formula) if slot not in slots)
    total, seed = scarab + herb + powder + potion + talisman, key % _SEED_MODULUS
    colours = (
        total + herb,
        (total + powder + potion) * (seed // (scarab + powder + potion)),
        (total + talisman) * (seed // (scarab + talisman)),
    )
    return dict(zip(slots, colours, strict=False))


def _colours_2(formula: Sequence[int], key: int) -> dict[int, int]:
    scarab, taper, herb, _, powder, potion, _, talisman = formula
    multiplier = key % _SEED_MODULUS // (taper * talisman + 2 * powder)
    return {
        3: 3 * scarab + taper + herb + 2 * powder * potion + talisman,
        6: (3 * scarab * herb + powder + 2 * potion + talisman) * multiplier,
    }


def _colours_3(formula: Sequence[int], key: int) -> dict[int, int]:
    padded = (*formula, 0)  # a few have no eighth component
    scarab, taper, herb, powder, potion, talisman = (
        (key % modulus + padded[slot]) % _TAPER_COLOURS for slot, modulus in _SLOT_MODULI.items()
    )
    total = scarab + taper + herb + powder + potion + talisman
    first, second = scarab * taper, herb * potion
    return {
        3: total + first + second + talisman * powder,
        6: total + 5 * first + 11 * second + talisman * powder * (first * second + 7) + key % 0x65039,
    }


# By formula version: the fewest components of a formula with tapers, and what chooses their colours.
_VERSIONS: Final = {1: (6, _colours_1), 2: (8, _colours_2), 3: (7, _colours_3)}
