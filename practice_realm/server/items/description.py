"""How templates and items are described to clients."""

from typing import Final, NamedTuple

from msgspec.structs import replace

from common.dat.models import RESTING
from common.messages.flags import (
    DescriptionFlag,
    EquipLocation,
    ItemType,
    PhysicsState,
    PropertyBool,
    PropertyDataId,
    PropertyFloat,
    PropertyInt,
    PropertyString,
)
from common.messages.objects import Attachment, CreateObject, Model, Physics, Weenie
from common.position import Position
from practice_realm.content.weenies import WeenieTemplate, WeenieType
from practice_realm.server.items.item import Item

MAIN_HAND: Final = (
    EquipLocation.MELEE_WEAPON
    | EquipLocation.MISSILE_WEAPON
    | EquipLocation.CASTER
    | EquipLocation.TWO_HANDED
).value
HANDS: Final = MAIN_HAND | EquipLocation.SHIELD.value
SEEN_BY_OTHERS: Final = HANDS | EquipLocation.AMMUNITION.value

_ITEM_STATE: Final = PhysicsState.ETHEREAL | PhysicsState.IGNORE_COLLISIONS | PhysicsState.GRAVITY
_NO_ICON: Final = 0x06000000
_CONTAINER_RADIUS: Final = 0.5  # to ACE a creature is a container too
_BOWS: Final = (0x10, 0x20)  # combat styles
_TYPE_FLAGS: Final = {
    WeenieType.CONTAINER: DescriptionFlag.OPENABLE,
    WeenieType.CHEST: DescriptionFlag.OPENABLE,
    WeenieType.CORPSE: DescriptionFlag.OPENABLE | DescriptionFlag.CORPSE,
    WeenieType.VENDOR: DescriptionFlag.VENDOR,
    WeenieType.DOOR: DescriptionFlag.DOOR,
    WeenieType.LIFE_STONE: DescriptionFlag.LIFE_STONE,
    WeenieType.PORTAL: DescriptionFlag.PORTAL,
    WeenieType.FOOD: DescriptionFlag.FOOD,
    WeenieType.HEALER: DescriptionFlag.HEALER,
    WeenieType.LOCKPICK: DescriptionFlag.LOCKPICK,
}
_BOOL_FLAGS: Final = (  # the property, its value when it is absent, and the flag that it sets
    (PropertyBool.ATTACKABLE, True, DescriptionFlag.ATTACKABLE.value),
    (PropertyBool.STUCK, False, DescriptionFlag.STUCK.value),
    (PropertyBool.INSCRIBABLE, False, DescriptionFlag.INSCRIBABLE.value),
    (PropertyBool.RETAINED, False, DescriptionFlag.RETAINED.value),
    (PropertyBool.REQUIRES_BACKPACK_SLOT, False, DescriptionFlag.REQUIRES_PACK_SLOT.value),
)
_INT_FIELDS: Final[dict[int, str]] = {
    PropertyInt.ITEM_TYPE: "item_type",
    PropertyInt.AMMO_TYPE: "ammo_type",
    PropertyInt.ITEM_USEABLE: "usable",
    PropertyInt.TARGET_TYPE: "target_type",
    PropertyInt.UI_EFFECTS: "ui_effects",
    PropertyInt.COMBAT_USE: "combat_use",
    PropertyInt.MAX_STRUCTURE: "max_structure",
    PropertyInt.MAX_STACK_SIZE: "max_stack_size",
    PropertyInt.VALID_LOCATIONS: "valid_locations",
    PropertyInt.CLOTHING_PRIORITY: "priority",
    PropertyInt.RADAR_BLIP_COLOR: "radar_color",
    PropertyInt.SHOWABLE_ON_RADAR: "radar_behavior",
    PropertyInt.MATERIAL_TYPE: "material_type",
    PropertyInt.SHARED_COOLDOWN: "cooldown",
}


class Grip(NamedTuple):
    """How an item is held: a holding point in the wielder's Setup, and a placement in the item's."""

    holding_point: int
    placement: int


RIGHT_HAND: Final = Grip(1, 1)
_LEFT_HAND, _SHIELD_ARM, _SECOND_WEAPON = Grip(2, 3), Grip(3, 6), Grip(8, 2)


def grip_on(item: Item) -> Grip | None:
    """None for an item that is not in a hand."""
    if item.location == EquipLocation.SHIELD:
        return _SHIELD_ARM if item.item_type == ItemType.ARMOR else _SECOND_WEAPON
    if not item.location & MAIN_HAND:
        return None
    return _LEFT_HAND if item.ints.get(PropertyInt.DEFAULT_COMBAT_STYLE) in _BOWS else RIGHT_HAND


def state_of(template: WeenieTemplate) -> int:
    return template.ints.get(PropertyInt.PHYSICS_STATE, _ITEM_STATE)


def weenie_of(template: WeenieTemplate) -> Weenie:
    """What all objects of a class have in common."""
    ints, floats = template.ints, template.floats
    flags = int(_TYPE_FLAGS.get(template.weenie_type, 0))
    for key, otherwise, flag in _BOOL_FLAGS:
        flags |= flag * template.bools.get(key, otherwise)
    items, packs = ints.get(PropertyInt.ITEMS_CAPACITY), ints.get(PropertyInt.CONTAINERS_CAPACITY)
    weenie = Weenie(
        template.name,
        template.weenie_class,
        template.data_ids.get(PropertyDataId.ICON, _NO_ICON),
        description_flags=flags,
        plural_name=template.strings.get(PropertyString.PLURAL_NAME),
        items_capacity=items and items & 0xFF,  # a creature's are -1
        containers_capacity=packs and packs & 0xFF,
        use_radius=floats.get(PropertyFloat.USE_RADIUS, None if items is None else _CONTAINER_RADIUS),
        spell=template.data_ids.get(PropertyDataId.SPELL),
        cooldown_duration=floats.get(PropertyFloat.COOLDOWN_DURATION),
    )
    return replace(weenie, **{_INT_FIELDS[key]: value for key, value in ints.items() if key in _INT_FIELDS})


def workmanship_of(item: Item) -> float | None:
    """For a bag of salvage, the mean of what went into it."""
    total = item.ints.get(PropertyInt.ITEM_WORKMANSHIP)
    return total / item.ints.get(PropertyInt.NUM_ITEMS_IN_MATERIAL, 1) if total else None


def item_weenie(item: Item) -> Weenie:
    return replace(
        weenie_of(item.template),
        name=item.name,
        value=item.value or None,
        burden=item.burden & 0xFFFF or None,  # the field has 16 bits, and ACE lets it wrap
        ui_effects=item.ints.get(PropertyInt.UI_EFFECTS),
        structure=item.ints.get(PropertyInt.STRUCTURE),
        stack_size=item.count if item.stackable else None,
        workmanship=workmanship_of(item),
        container=item.pack.guid if item.pack else None,
        wielder=item.wielder or None,
        wielded_location=item.location or None,
    )


def item_description(item: Item, wielder_at: Position | None = None) -> CreateObject:
    """Of an item that is not on the ground. One in a hand has its wielder's position."""
    template, grip = item.template, grip_on(item)
    physics = Physics(
        state_of(template),
        placement=grip.placement if grip else RESTING,
        position=wielder_at if grip else None,
        setup=template.data_ids.get(PropertyDataId.SETUP) or None,
        parent=Attachment(item.wielder, grip.holding_point) if grip else None,
        scale=template.floats.get(PropertyFloat.DEFAULT_SCALE),
        friction=template.floats.get(PropertyFloat.FRICTION),
        elasticity=template.floats.get(PropertyFloat.ELASTICITY),
        sequences=item.sequences,
    )
    return CreateObject(item.guid, Model(), physics, item_weenie(item))


def counted_name(item: Item) -> str:
    """As chat names a stack: "Apple", or "1,200 Apples"."""
    if item.count == 1:
        return item.name
    ending = "es" if item.name.endswith(("s", "x", "ch", "sh")) else "s"
    return f"{item.count:,} {item.strings.get(PropertyString.PLURAL_NAME, item.name + ending)}"
