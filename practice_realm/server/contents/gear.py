"""Weapons, clothes, armour and jewellery."""

from typing import Final

from msgspec.structs import replace

from common.messages.flags import (
    CombatUse,
    DamageType,
    EquipLocation,
    ItemType,
    PhysicsState,
    PropertyFloat,
    PropertyInt,
    SkillId,
)
from practice_realm.content.weenies import WeenieTemplate, WeenieType
from practice_realm.island.ids import SetupId
from practice_realm.island.tables.manoeuvres import SLASH, THRUST
from practice_realm.server.contents.templates import (
    GOLD,
    IRON,
    ITEM_STATE,
    LEATHER,
    OAK,
    SILVER,
    STEEL,
    described,
    having,
    item,
    made_of,
    weenie,
)

_ONE_HANDED, _BOW, _MAGIC = 0x2, 0x10, 0x200  # combat styles
_SWORD, _AXE, _MACE, _DAGGER, _LAUNCHER = 2, 3, 4, 6, 8  # weapon types
_ARROWS: Final = 1  # a type of ammunition
_BY_LEVEL: Final = 7  # a kind of wield requirement
_PROTECTIONS: Final = {key: 1.0 for key in PropertyFloat if key.name.startswith("ARMOR_MOD_VS_")}
_HANDLING: Final = {
    PropertyFloat.WEAPON_OFFENSE: 1.0,
    PropertyFloat.WEAPON_DEFENSE: 1.0,
    PropertyFloat.DAMAGE_MOD: 1.0,
}
_BLOWS: Final = {  # by weapon type: the attacks, and their damage
    _SWORD: (SLASH | THRUST, DamageType.SLASH | DamageType.PIERCE),
    _AXE: (SLASH, DamageType.SLASH),
    _MACE: (SLASH, DamageType.BLUDGEON),
    _DAGGER: (THRUST, DamageType.PIERCE),
}


def _melee(
    weenie_class: int, name: str, setup: SetupId, kind: int, damage: int, value: int, burden: int
) -> WeenieTemplate:
    attack_type, damage_type = _BLOWS[kind]
    ints: dict[PropertyInt, int] = {
        PropertyInt.VALID_LOCATIONS: EquipLocation.MELEE_WEAPON,
        PropertyInt.COMBAT_USE: CombatUse.MELEE,
        PropertyInt.DEFAULT_COMBAT_STYLE: _ONE_HANDED,
        PropertyInt.WEAPON_SKILL: SkillId.LIGHT_WEAPONS,
        PropertyInt.WEAPON_TYPE: kind,
        PropertyInt.WEAPON_TIME: 10 + burden // 10,
        PropertyInt.ATTACK_TYPE: attack_type,
        PropertyInt.DAMAGE_TYPE: damage_type,
        PropertyInt.DAMAGE: damage,
    }
    plain = item(
        weenie(weenie_class, name, WeenieType.MELEE_WEAPON, setup), ItemType.MELEE_WEAPON, value, burden
    )
    return having(plain, ints, _HANDLING | {PropertyFloat.DAMAGE_VARIANCE: 0.4})


def _bow(
    weenie_class: int, name: str, setup: SetupId, factor: float, value: int, burden: int
) -> WeenieTemplate:
    ints: dict[PropertyInt, int] = {
        PropertyInt.VALID_LOCATIONS: EquipLocation.MISSILE_WEAPON,
        PropertyInt.COMBAT_USE: CombatUse.MISSILE,
        PropertyInt.DEFAULT_COMBAT_STYLE: _BOW,
        PropertyInt.WEAPON_SKILL: SkillId.MISSILE_WEAPONS,
        PropertyInt.WEAPON_TYPE: _LAUNCHER,
        PropertyInt.WEAPON_TIME: 30,
        PropertyInt.AMMO_TYPE: _ARROWS,
    }
    plain = item(
        weenie(weenie_class, name, WeenieType.MISSILE_LAUNCHER, setup), ItemType.MISSILE_WEAPON, value, burden
    )
    return having(
        plain, ints, _HANDLING | {PropertyFloat.DAMAGE_MOD: factor, PropertyFloat.MAXIMUM_VELOCITY: 24.0}
    )


def _worn(
    weenie_class: int, name: str, setup: SetupId, where: int, covers: int, armor: int, value: int, burden: int
) -> WeenieTemplate:
    """Two things that cover the same part of the body in the same layer cannot be worn together."""
    plain = weenie(weenie_class, name, WeenieType.CLOTHING, setup)
    ints: dict[PropertyInt, int] = {
        PropertyInt.VALID_LOCATIONS: where,
        PropertyInt.CLOTHING_PRIORITY: covers,
        PropertyInt.ARMOR_LEVEL: armor,
    }
    return having(
        item(plain, ItemType.ARMOR if armor else ItemType.CLOTHING, value, burden), ints, _PROTECTIONS
    )


def _jewel(weenie_class: int, name: str, setup: SetupId, where: int, value: int) -> WeenieTemplate:
    plain = item(weenie(weenie_class, name, WeenieType.GENERIC, setup), ItemType.JEWELRY, value, 15)
    return having(plain, {PropertyInt.VALID_LOCATIONS: where})


def _enchanted(template: WeenieTemplate, spell: int) -> WeenieTemplate:
    """Its mana lasts for ten hours of wearing."""
    ints: dict[PropertyInt, int] = {
        PropertyInt.UI_EFFECTS: 1,
        PropertyInt.ITEM_SPELLCRAFT: 50,
        PropertyInt.ITEM_CUR_MANA: 360,
        PropertyInt.ITEM_MAX_MANA: 360,
    }
    return replace(having(template, ints, {PropertyFloat.MANA_RATE: -0.01}), spell_book={spell: 2.0})


SWORD: Final = _melee(900020, "Practice Sword", SetupId.SWORD, _SWORD, 10, 40, 200)
DAGGER: Final = made_of(_melee(900022, "Iron Dagger", SetupId.DAGGER, _DAGGER, 7, 60, 60), IRON, 2)
CLUB: Final = made_of(_melee(900023, "Spiked Club", SetupId.CLUB, _MACE, 6, 70, 300), OAK, 1)
AXE: Final = made_of(_melee(900024, "Bearded Axe", SetupId.AXE, _AXE, 13, 260, 350), IRON, 4)
BROADSWORD: Final = having(
    made_of(_melee(900025, "Steel Broadsword", SetupId.BROADSWORD, _SWORD, 17, 900, 320), STEEL, 7),
    {
        PropertyInt.WIELD_REQUIREMENTS: _BY_LEVEL,
        PropertyInt.WIELD_SKILL_TYPE: 1,
        PropertyInt.WIELD_DIFFICULTY: 4,
    },
    {PropertyFloat.WEAPON_OFFENSE: 1.1},
)
BOW: Final = _bow(900030, "Practice Bow", SetupId.BOW, 1.0, 40, 200)
LONGBOW: Final = made_of(_bow(900031, "Oak Longbow", SetupId.LONGBOW, 1.5, 600, 300), OAK, 6)
ARROW: Final = having(
    item(weenie(900032, "Arrow", WeenieType.AMMUNITION, SetupId.ARROW), ItemType.MISSILE_WEAPON, 1, 1, 1000),
    {
        PropertyInt.PHYSICS_STATE: ITEM_STATE | PhysicsState.INELASTIC,
        PropertyInt.VALID_LOCATIONS: EquipLocation.AMMUNITION,
        PropertyInt.COMBAT_USE: CombatUse.AMMUNITION,
        PropertyInt.AMMO_TYPE: _ARROWS,
        PropertyInt.DAMAGE_TYPE: DamageType.PIERCE,
        PropertyInt.DAMAGE: 14,
    },
    {PropertyFloat.DAMAGE_VARIANCE: 0.3, PropertyFloat.ELASTICITY: 0.0, PropertyFloat.FRICTION: 1.0},
)
WAND: Final = having(
    item(weenie(900035, "Practice Wand", WeenieType.CASTER, SetupId.WAND), ItemType.CASTER, 40, 30),
    {
        PropertyInt.VALID_LOCATIONS: EquipLocation.CASTER,
        PropertyInt.DEFAULT_COMBAT_STYLE: _MAGIC,
        PropertyInt.TARGET_TYPE: ItemType.CREATURE,
    },
    {PropertyFloat.WEAPON_DEFENSE: 1.0},
)
SHIELD: Final = having(
    item(weenie(900036, "Round Shield", WeenieType.GENERIC, SetupId.SHIELD), ItemType.ARMOR, 150, 400),
    {
        PropertyInt.VALID_LOCATIONS: EquipLocation.SHIELD,
        PropertyInt.COMBAT_USE: CombatUse.SHIELD,
        PropertyInt.ARMOR_LEVEL: 25,
    },
    _PROTECTIONS,
)

SHIRT: Final = _worn(900010, "Shirt", SetupId.SHIRT, 0x1A, 0x68, 0, 10, 75)
TROUSERS: Final = _worn(900011, "Trousers", SetupId.TROUSERS, 0xC4, 0x16, 0, 10, 90)
SHOES: Final = _worn(900012, "Shoes", SetupId.SHOES, 0x100, 0x10000, 0, 10, 60)
JERKIN: Final = made_of(
    _worn(900013, "Leather Jerkin", SetupId.JERKIN, 0xE00, 0x1C00, 25, 180, 300), LEATHER, 3
)
LEGGINGS: Final = made_of(
    _worn(900014, "Leather Leggings", SetupId.LEGGINGS, 0x6000, 0x300, 25, 140, 250), LEATHER, 3
)
GAUNTLETS: Final = made_of(
    _worn(900015, "Leather Gauntlets", SetupId.GAUNTLETS, 0x20, 0x8000, 20, 70, 80), LEATHER, 2
)
HELM: Final = made_of(_worn(900016, "Iron Helm", SetupId.HELM, 0x1, 0x4000, 45, 220, 200), IRON, 4)
BREASTPLATE: Final = made_of(
    _worn(900017, "Steel Breastplate", SetupId.BREASTPLATE, 0x600, 0xC00, 70, 800, 700), STEEL, 6
)

_FINGER: Final = EquipLocation.LEFT_FINGER | EquipLocation.RIGHT_FINGER
_STRENGTH_OTHER_I, _FOCUS_OTHER_II = 1, 1428
RING: Final = made_of(_jewel(900040, "Gold Ring", SetupId.RING, _FINGER, 240), GOLD, 4)
RING_OF_STRENGTH: Final = described(
    _enchanted(
        made_of(_jewel(900041, "Ring of Strength", SetupId.RING, _FINGER, 500), GOLD, 6), _STRENGTH_OTHER_I
    ),
    "The Warden's thanks for the return of a token.",
)
AMULET: Final = _enchanted(
    made_of(_jewel(900042, "Amulet of Focus", SetupId.AMULET, EquipLocation.NECK, 700), SILVER, 8),
    _FOCUS_OTHER_II,
)

WEAPONS: Final = (SWORD, DAGGER, CLUB, AXE, BROADSWORD, BOW, LONGBOW, ARROW, WAND, SHIELD)
APPAREL: Final = (
    SHIRT,
    TROUSERS,
    SHOES,
    JERKIN,
    LEGGINGS,
    GAUNTLETS,
    HELM,
    BREASTPLATE,
    RING,
    RING_OF_STRENGTH,
    AMULET,
)
