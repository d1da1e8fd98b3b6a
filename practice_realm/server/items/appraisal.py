"""What an appraisal shows of a template, and of an item."""

from typing import Final, TypeVar

from msgspec.structs import replace

from common.messages.appraisal import ENCHANTED_WITH, AppraisalInfo, ArmorProfile, Highlights, WeaponProfile
from common.messages.flags import CombatUse, EnchantmentType, PropertyDataId, PropertyFloat, PropertyInt
from common.rules.float32 import float32
from practice_realm.content.weenies import WeenieTemplate, WeenieType
from practice_realm.server.items.item import Item

# The properties that ACE shows, as far as a template might have them. It keeps the rest to itself.
_INTS: Final = frozenset(
    {2, 5, 19, 25, 28, 33, 36, 38, 45, 47, 86, 87, 89, 90, 91, 92, *range(105, 112), 113, 114, 115, 117, 131}
    | {134, 158, 159, 160, 166, 170, 171, 177, 178, 179, 188, 204, *range(270, 281), 292, 353}
)
_BOOLS: Final = frozenset({2, 3, 63, 69, 91, 99, 100})
_FLOATS: Final = frozenset({5, 29, 87, 100, 136, 137, 144, 147, 149, 150, 152, 167})
_STRINGS: Final = frozenset({5, 7, 8, 14, 15, 16, 25, 38})

_WEAPONS: Final = (
    WeenieType.MELEE_WEAPON,
    WeenieType.MISSILE,
    WeenieType.MISSILE_LAUNCHER,
    WeenieType.AMMUNITION,
)
_PROTECTIONS: Final = (  # in the order of their bits among the highlights, after that of the armour level
    PropertyFloat.ARMOR_MOD_VS_SLASH,
    PropertyFloat.ARMOR_MOD_VS_PIERCE,
    PropertyFloat.ARMOR_MOD_VS_BLUDGEON,
    PropertyFloat.ARMOR_MOD_VS_COLD,
    PropertyFloat.ARMOR_MOD_VS_FIRE,
    PropertyFloat.ARMOR_MOD_VS_ACID,
    PropertyFloat.ARMOR_MOD_VS_ELECTRIC,
)

_Value = TypeVar("_Value")


def template_appraisal(guid: int, template: WeenieTemplate, success: bool) -> AppraisalInfo:
    """The tables come even when the appraisal fails."""
    return AppraisalInfo(
        guid,
        success,
        ints=_shown(template.ints, _INTS),
        bools=_shown(template.bools, _BOOLS),
        floats=_shown(template.floats, _FLOATS),
        strings=_shown(template.strings, _STRINGS),
    )


def item_appraisal(item: Item, success: bool) -> AppraisalInfo:
    template = item.template
    ints = _shown(item.ints, _INTS)
    ints[PropertyInt.BURDEN] = item.burden
    ints[PropertyInt.VALUE] = template.ints.get(PropertyInt.VALUE, 0) if item.contents else item.value
    if PropertyInt.ARMOR_LEVEL in ints:
        ints[PropertyInt.ARMOR_LEVEL] = armor_level(item)
    own = template.data_ids.get(PropertyDataId.SPELL)
    info = replace(
        template_appraisal(item.guid, template, success),
        ints=ints,
        strings=_shown(item.strings, _STRINGS),
        spells=tuple(dict.fromkeys(filter(None, (own, *template.spell_book)))),
    )
    if not success:
        return info
    info = replace(info, spells=(*info.spells, *(e.spell | ENCHANTED_WITH for e in item.enchantments or ())))
    if item.weenie_type is WeenieType.CLOTHING or item.ints.get(PropertyInt.COMBAT_USE) == CombatUse.SHIELD:
        return _with_armor(info, item)
    return _with_weapon(info, item) if item.weenie_type in _WEAPONS else info


def armor_level(item: Item) -> int:
    return item.ints.get(PropertyInt.ARMOR_LEVEL, 0) + _int_bonus(item, PropertyInt.ARMOR_LEVEL)


def highlights(changes: list[float]) -> Highlights | None:
    """From the change to each figure, lowest bit first. A positive change is for the better."""
    enchanted = sum(1 << bit for bit, change in enumerate(changes) if change)
    improved = sum(1 << bit for bit, change in enumerate(changes) if change > 0)
    return Highlights(enchanted, improved) if enchanted else None


def _with_armor(info: AppraisalInfo, item: Item) -> AppraisalInfo:
    floats = item.template.floats
    bonuses = [_float_bonus(item, key) for key in _PROTECTIONS]
    slash, pierce, bludgeon, cold, fire, acid, lightning = (
        min(max(floats.get(key, 1.0) + bonus, -2.0), 2.0)
        for key, bonus in zip(_PROTECTIONS, bonuses, strict=True)
    )
    nether = floats.get(PropertyFloat.ARMOR_MOD_VS_NETHER, 1.0)
    return replace(
        info,
        armor=ArmorProfile(slash, pierce, bludgeon, cold, fire, acid, nether, lightning),
        armor_highlights=highlights([_int_bonus(item, PropertyInt.ARMOR_LEVEL), *bonuses]),
    )


def _with_weapon(info: AppraisalInfo, item: Item) -> AppraisalInfo:
    ints, floats = item.ints, item.template.floats
    attack = _float_bonus(item, PropertyFloat.WEAPON_OFFENSE)
    defence = _float_bonus(item, PropertyFloat.WEAPON_DEFENSE)
    slower, damage = _int_bonus(item, PropertyInt.WEAPON_TIME), _int_bonus(item, PropertyInt.DAMAGE)
    profile = WeaponProfile(
        ints.get(PropertyInt.DAMAGE_TYPE, 0),
        max(ints.get(PropertyInt.WEAPON_TIME, 0) + slower, 0),
        ints.get(PropertyInt.WEAPON_SKILL, 0),
        max(ints.get(PropertyInt.DAMAGE, 0) + damage, 0),
        float32(floats.get(PropertyFloat.DAMAGE_VARIANCE, 0.0)),
        float32(floats.get(PropertyFloat.DAMAGE_MOD, 1.0)),
        floats.get(PropertyFloat.WEAPON_LENGTH, 1.0),
        floats.get(PropertyFloat.MAXIMUM_VELOCITY, 1.0),
        float32(floats.get(PropertyFloat.WEAPON_OFFENSE, 1.0) + attack),
    )
    shown = {
        key: value + defence * (key == PropertyFloat.WEAPON_DEFENSE) for key, value in info.floats.items()
    }
    changes = highlights([attack, defence, -slower, damage])
    return replace(info, floats=shown, weapon=profile, weapon_highlights=changes)


def _shown(table: dict[int, _Value], keys: frozenset[int]) -> dict[int, _Value]:
    return {key: value for key, value in table.items() if key in keys}


def _bonus(item: Item, kind: int, key: int) -> float:
    return sum(item.enchantments.values(kind | EnchantmentType.ADDITIVE, key)) if item.enchantments else 0.0


def _int_bonus(item: Item, key: int) -> int:
    return int(_bonus(item, EnchantmentType.INT, key))


def _float_bonus(item: Item, key: int) -> float:
    return _bonus(item, EnchantmentType.FLOAT, key)
