"""The keys and object classes of Decal, by which loot profiles ask about an item.

A small key is the server's own number for a property. Decal made up the large ones, for the fields of an
object's description and of an appraisal's weapon and armour parts.
"""

from enum import IntEnum
from typing import Final

from common.messages.flags import DescriptionFlag, ItemType
from common.messages.layout import flags_of
from drudge.loot.candidate import Candidate

_INTEGERS, _REALS, _TEXTS = 0x0D000000, 0x0A000000, 0x0B000000  # where the made-up keys begin

DAMAGE: Final = _INTEGERS + 34
VARIANCE: Final = _REALS + 11
ATTACK_FACTOR: Final = _REALS + 12
DAMAGE_FACTOR: Final = _REALS + 14

_DESCRIBED_INTEGERS: Final = {
    5: "burden",
    10: "wielded_location",
    19: "value",
    91: "max_structure",
    92: "structure",
    131: "material_type",
    _INTEGERS + 0: "weenie_class",
    _INTEGERS + 4: "items_capacity",
    _INTEGERS + 5: "containers_capacity",
    _INTEGERS + 6: "stack_size",
    _INTEGERS + 7: "max_stack_size",
    _INTEGERS + 8: "spell",
    _INTEGERS + 12: "monarch",
    _INTEGERS + 13: "priority",
    _INTEGERS + 14: "valid_locations",
    _INTEGERS + 15: "combat_use",
    _INTEGERS + 16: "ui_effects",
    _INTEGERS + 17: "ammo_type",
    _INTEGERS + 18: "target_type",
    _INTEGERS + 20: "hook_type",
    _INTEGERS + 26: "item_type",
    _INTEGERS + 27: "description_flags",
    _INTEGERS + 35: "usable",
}
_ICONS: Final = {_INTEGERS + 1: "icon", _INTEGERS + 41: "icon_overlay", _INTEGERS + 42: "icon_underlay"}
_ICON_NUMBER: Final = 0xFFFFFF
_CONTAINER, _SLOT, _FLAGS, _SECOND_FLAGS = _INTEGERS + 2, _INTEGERS + 9, _INTEGERS + 24, _INTEGERS + 25
_SPELL_COUNT, _ENCHANTMENT_COUNT = _INTEGERS + 30, _INTEGERS + 40
_WEAPON_INTEGERS: Final = {
    _INTEGERS + 31: "speed",
    _INTEGERS + 32: "skill",
    _INTEGERS + 33: "damage_type",
    DAMAGE: "damage",
}
_DESCRIBED_REALS: Final = {_REALS + 8: "use_radius", _REALS + 9: "workmanship"}
_WEAPON_REALS: Final = {
    VARIANCE: "variance",
    ATTACK_FACTOR: "attack_factor",
    _REALS + 13: "launch_speed",
    DAMAGE_FACTOR: "damage_factor",
}
_ARMOUR_REALS: Final = dict(
    enumerate(("slash", "pierce", "bludgeon", "acid", "lightning", "fire", "cold"), _REALS)
)
_DESCRIBED_TEXTS: Final = {1: "name", _TEXTS: "plural_name"}


class ObjectClass(IntEnum):
    """The classes that Drudge itself has to name. The tables below have the rest."""

    MELEE_WEAPON = 1
    MONSTER = 5
    MISSILE_WEAPON = 9
    BOOK = 33
    JOURNAL = 34
    SIGN = 35
    NPC = 37
    SCROLL = 42


# In each table the first bit that is set decides, and a description flag wins over an item type.
_CLASS_BY_FLAG: Final[dict[int, int]] = {
    DescriptionFlag.PLAYER: 24,
    DescriptionFlag.VENDOR: 25,
    DescriptionFlag.DOOR: 26,
    DescriptionFlag.CORPSE: 27,
    DescriptionFlag.LIFE_STONE: 28,
    DescriptionFlag.FOOD: 6,
    DescriptionFlag.HEALER: 29,
    DescriptionFlag.LOCKPICK: 30,
    DescriptionFlag.PORTAL: 14,
    DescriptionFlag.REQUIRES_PACK_SLOT: 38,
    DescriptionFlag.OPENABLE: 10,
}
_CLASS_BY_TYPE: Final[dict[int, int]] = {
    ItemType.MELEE_WEAPON: ObjectClass.MELEE_WEAPON,
    ItemType.ARMOR: 2,
    ItemType.CLOTHING: 3,
    ItemType.JEWELRY: 4,
    ItemType.CREATURE: ObjectClass.MONSTER,
    ItemType.FOOD: 6,
    ItemType.MONEY: 7,
    ItemType.MISC: 8,
    ItemType.MISSILE_WEAPON: ObjectClass.MISSILE_WEAPON,
    ItemType.CONTAINER: 10,
    ItemType.USELESS: 32,
    ItemType.GEM: 11,
    ItemType.SPELL_COMPONENTS: 12,
    ItemType.KEY: 13,
    ItemType.CASTER: 31,
    ItemType.PORTAL: 14,
    ItemType.PROMISSORY_NOTE: 15,
    ItemType.MANA_STONE: 16,
    ItemType.SERVICE: 41,
    ItemType.MAGIC_WIELDABLE: 17,
    ItemType.CRAFT_COOKING_BASE: 18,
    ItemType.CRAFT_ALCHEMY_BASE: 19,
    0x1000000: 20,  # Decal calls this a fletching base, and the next bit cooked food
    ItemType.CRAFT_FLETCHING_BASE: 21,
    ItemType.CRAFT_ALCHEMY_INTERMEDIATE: 22,
    ItemType.CRAFT_FLETCHING_INTERMEDIATE: 23,
    ItemType.TINKERING_TOOL: 40,
    ItemType.TINKERING_MATERIAL: 39,
}


def object_class(item: Candidate) -> int:
    weenie = item.weenie
    flags = weenie.description_flags
    found = _first_set(flags, _CLASS_BY_FLAG) or _first_set(weenie.item_type, _CLASS_BY_TYPE)
    if weenie.item_type & ItemType.WRITABLE:
        if weenie.spell:
            return ObjectClass.SCROLL
        if not found and flags & DescriptionFlag.BOOK:
            if flags & DescriptionFlag.INSCRIBABLE:
                return ObjectClass.JOURNAL
            return ObjectClass.SIGN if flags & DescriptionFlag.STUCK else ObjectClass.BOOK
    if found == ObjectClass.MONSTER and not flags & DescriptionFlag.ATTACKABLE:
        return ObjectClass.NPC
    return found


def _first_set(bits: int, classes: dict[int, int]) -> int:
    return next((found for bit, found in classes.items() if bits & int(bit)), 0)


def text(item: Candidate, key: int) -> str:
    if key in _DESCRIBED_TEXTS:
        return getattr(item.weenie, _DESCRIBED_TEXTS[key]) or ""
    return item.appraised().strings.get(key, "")


def integer(item: Candidate, key: int) -> int:
    return find_integer(item, key) or 0


def real(item: Candidate, key: int) -> float:
    return find_real(item, key) or 0.0


def find_integer(item: Candidate, key: int) -> int | None:
    """None if the item lacks it. Decal's integers are signed, so a mask with its top bit set is negative."""
    value = _unsigned_integer(item, key)
    return value - (1 << 32) if value is not None and value >= 1 << 31 else value


def _unsigned_integer(item: Candidate, key: int) -> int | None:
    weenie = item.weenie
    value: int | None
    if key in _DESCRIBED_INTEGERS:
        value = getattr(weenie, _DESCRIBED_INTEGERS[key])
    elif key in _ICONS:
        value = (icon := getattr(weenie, _ICONS[key])) and icon & _ICON_NUMBER
    elif key == _CONTAINER:
        value = weenie.container or weenie.wielder
    elif key == _SLOT:
        value = -1 if weenie.wielded_location else item.slot
    elif key in (_FLAGS, _SECOND_FLAGS):
        value = flags_of(weenie) & 0xFFFFFFFF if key == _FLAGS else flags_of(weenie) >> 32
    elif key in _WEAPON_INTEGERS:
        value = getattr(item.appraised().weapon, _WEAPON_INTEGERS[key], None)
    elif key == _SPELL_COUNT:
        value = len(item.spell_ids())
    elif key == _ENCHANTMENT_COUNT:
        value = len(item.appraised().spells) - len(item.spell_ids())
    else:
        value = item.appraised().ints.get(key)
    return value


def find_real(item: Candidate, key: int) -> float | None:
    value: float | None
    if key in _DESCRIBED_REALS:
        value = getattr(item.weenie, _DESCRIBED_REALS[key])
    elif key in _WEAPON_REALS:
        value = getattr(item.appraised().weapon, _WEAPON_REALS[key], None)
    elif key in _ARMOUR_REALS:
        value = getattr(item.appraised().armor, _ARMOUR_REALS[key], None)
    else:
        value = item.appraised().floats.get(key)
    return value
