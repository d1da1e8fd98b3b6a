"""What a combatant fights with and is protected by, by its items, its template and its enchantments."""

from typing import Final, NamedTuple

from common import motion_commands
from common.messages.flags import (
    DamageType,
    EnchantmentType,
    EquipLocation,
    PropertyFloat,
    PropertyInt,
    SkillId,
)
from practice_realm.content.weenies import BodyPart
from practice_realm.server.items.appraisal import armor_level
from practice_realm.server.items.item import Item
from practice_realm.server.rules.combat_formulas import UNARMED_TIME, armour_factor
from practice_realm.server.world.combatant import Combatant

MELEE_WEAPON: Final = (EquipLocation.MELEE_WEAPON | EquipLocation.TWO_HANDED).value
IN_THE_HANDS: Final = (
    EquipLocation.MISSILE_WEAPON | EquipLocation.CASTER | EquipLocation.SHIELD | MELEE_WEAPON
).value
THRUST, SLASH = 0x2, 0x4  # attack types

_FISTS: Final = BodyPart(DamageType.BLUDGEON, damage=2, variance=0.75)
_MELEE_SKILLS: Final = (SkillId.LIGHT_WEAPONS, SkillId.HEAVY_WEAPONS, SkillId.FINESSE_WEAPONS)
_STANCE_OF_STYLE: Final = {
    style: motion_commands.from_name(f"{name}Combat")
    for style, name in (
        (0x2, "Sword"),
        (0x8, "TwoHandedSword"),
        (0x10, "Bow"),
        (0x20, "Crossbow"),
        (0x80, "ThrownWeapon"),
        (0x400, "Atlatl"),
    )
}
_SWORD_AND_SHIELD: Final = motion_commands.from_name("SwordShieldCombat")
_MAGIC: Final = motion_commands.from_name("Magic")
# Where the clothes and the armour are worn that cover each part of the body, from the head to the foot.
_COVERINGS: Final = (0x1, 0x202, 0x404, 0x808, 0x1010, 0x20, 0x2040, 0x4080, 0x100)
_PROTECTIONS: Final[dict[int, tuple[int, int]]] = {  # the float properties of armour, and of resistance
    DamageType.SLASH: (PropertyFloat.ARMOR_MOD_VS_SLASH, PropertyFloat.RESIST_SLASH),
    DamageType.PIERCE: (PropertyFloat.ARMOR_MOD_VS_PIERCE, PropertyFloat.RESIST_PIERCE),
    DamageType.BLUDGEON: (PropertyFloat.ARMOR_MOD_VS_BLUDGEON, PropertyFloat.RESIST_BLUDGEON),
    DamageType.COLD: (PropertyFloat.ARMOR_MOD_VS_COLD, PropertyFloat.RESIST_COLD),
    DamageType.FIRE: (PropertyFloat.ARMOR_MOD_VS_FIRE, PropertyFloat.RESIST_FIRE),
    DamageType.ACID: (PropertyFloat.ARMOR_MOD_VS_ACID, PropertyFloat.RESIST_ACID),
    DamageType.LIGHTNING: (PropertyFloat.ARMOR_MOD_VS_ELECTRIC, PropertyFloat.RESIST_ELECTRIC),
}


class Weapon(NamedTuple):
    """The figures of a sword, of a bow with its arrows, or of bare hands."""

    skill: int
    damage_types: int
    damage: float  # the most
    variance: float
    time: int = UNARMED_TIME
    offence: float = 1.0
    attack_types: int = 0  # none for bare hands
    ranged: bool = False


def melee_weapon(wielder: Combatant, natural: BodyPart = _FISTS) -> Weapon:
    if item := wielder.wielded_at(MELEE_WEAPON):
        return _weapon_of(wielder, item, item)
    skill = max(_MELEE_SKILLS, key=wielder.sheet.skill)
    return Weapon(skill, natural.damage_type, natural.damage, natural.variance)


def missile_weapon(wielder: Combatant) -> Weapon | None:
    launcher, missile = wielder.wielded_at(EquipLocation.MISSILE_WEAPON), ammunition(wielder)
    return _weapon_of(wielder, launcher, missile)._replace(ranged=True) if launcher and missile else None


def ammunition(wielder: Combatant) -> Item | None:
    """What the wielded missile weapon shoots. One that is thrown is its own ammunition."""
    launcher = wielder.wielded_at(EquipLocation.MISSILE_WEAPON)
    if launcher and launcher.ints.get(PropertyInt.AMMO_TYPE):
        return wielder.wielded_at(EquipLocation.AMMUNITION)
    return launcher


def fighting_stance(wielder: Combatant) -> int:
    if wielder.wielded_at(EquipLocation.CASTER):
        return _MAGIC
    weapon = wielder.wielded_at(MELEE_WEAPON | EquipLocation.MISSILE_WEAPON)
    style = weapon.ints.get(PropertyInt.DEFAULT_COMBAT_STYLE, 0) if weapon else 0
    if style == 0x2 and wielder.wielded_at(EquipLocation.SHIELD):
        return _SWORD_AND_SHIELD
    return _STANCE_OF_STYLE.get(style, motion_commands.HAND_COMBAT)


def weapon_defence(wielder: Combatant) -> float:
    """The factor by which the weapon in hand raises Melee Defense."""
    item = wielder.wielded_at(IN_THE_HANDS & ~EquipLocation.SHIELD.value)
    return _figure(item, PropertyFloat.WEAPON_DEFENSE, wielder=wielder) if item else 1.0


def armour(wearer: Combatant, body_part: int, damage_type: int, shielded: bool) -> float:
    """The share of a blow to that part of the body which gets through hide, clothes, armour and shield."""
    key, _ = _PROTECTIONS.get(damage_type, (0, 0))

    def level_of(item: Item) -> float:
        return armor_level(item) * _figure(item, key)

    level = sum(level_of(item) for item in wearer.wielded if item.location & _COVERINGS[body_part])
    level += sum(wearer.sheet.enchantments.values(EnchantmentType.BODY_ARMOR, 0))
    if wearer.template and (hide := wearer.template.body_parts.get(body_part)):
        level += hide.armor * wearer.template.floats.get(key, 1.0)
    shield = wearer.wielded_at(EquipLocation.SHIELD) if shielded else None
    return armour_factor(level) * armour_factor(level_of(shield) if shield else 0)


def resistance(target: Combatant, damage_type: int) -> float:
    """The share of that kind of damage which it suffers, by its nature and its protections."""
    _, key = _PROTECTIONS.get(damage_type, (0, 0))
    enchanted, _ = target.sheet.enchantments.modifiers(EnchantmentType.FLOAT, key)
    return enchanted * (target.template.floats.get(key, 1.0) if target.template else 1.0)


def _weapon_of(wielder: Combatant, held: Item, striking: Item) -> Weapon:
    """A launcher is held and its arrow strikes. A sword does both."""
    damage = sum(item.ints.get(PropertyInt.DAMAGE, 0) for item in {held, striking})
    damage += int(_enchanted(held, wielder, EnchantmentType.INT, PropertyInt.DAMAGE))
    slower = int(_enchanted(held, wielder, EnchantmentType.INT, PropertyInt.WEAPON_TIME))
    return Weapon(
        held.ints.get(PropertyInt.WEAPON_SKILL) or max(_MELEE_SKILLS, key=wielder.sheet.skill),
        striking.ints.get(PropertyInt.DAMAGE_TYPE) or DamageType.BLUDGEON,
        damage * _figure(held, PropertyFloat.DAMAGE_MOD),
        _figure(striking, PropertyFloat.DAMAGE_VARIANCE, 0.0),
        max(held.ints.get(PropertyInt.WEAPON_TIME, UNARMED_TIME) + slower, 0),
        _figure(held, PropertyFloat.WEAPON_OFFENSE, wielder=wielder),
        held.ints.get(PropertyInt.ATTACK_TYPE, SLASH),
    )


def _figure(item: Item, key: int, default: float = 1.0, wielder: Combatant | None = None) -> float:
    return item.template.floats.get(key, default) + _enchanted(item, wielder, EnchantmentType.FLOAT, key)


def _enchanted(item: Item, wielder: Combatant | None, kind: int, key: int) -> float:
    """What spells add to a property: those on the item, and the auras on its wielder."""
    registries = (item.enchantments, wielder.sheet.enchantments if wielder else None)
    return sum(sum(each.values(kind | EnchantmentType.ADDITIVE, key)) for each in registries if each)
