"""The things that cannot be picked up: the chest, corpses and the bolt of a spell."""

from typing import Final

from msgspec.structs import replace

from common.messages.flags import (
    ItemType,
    PhysicsState,
    PropertyBool,
    PropertyDataId,
    PropertyFloat,
    PropertyInt,
    PropertyString,
    Usable,
)
from practice_realm.content.weenies import CORPSE_CLASS, WeenieTemplate, WeenieType
from practice_realm.island import ids
from practice_realm.island.ids import SetupId
from practice_realm.island.tables.spells import FLAME_BOLT_CLASS
from practice_realm.server.contents import gear, goods
from practice_realm.server.contents.templates import ITEM_STATE, having, item, some, weenie

_BOLT_STATE: Final = (
    0x28B48  # a lit missile that faces along its path, reports what it hits, and does not fall
)


def _container(plain: WeenieTemplate, state: int, reach: float) -> WeenieTemplate:
    ints = {
        PropertyInt.PHYSICS_STATE: state | PhysicsState.REPORT_COLLISIONS,
        PropertyInt.ITEM_USEABLE: Usable.VIEWED | Usable.REMOTE,
        PropertyInt.ITEMS_CAPACITY: 120,
        PropertyInt.CONTAINERS_CAPACITY: 10,
    }
    container = having(item(plain, ItemType.CONTAINER, 0, 6000), ints, {PropertyFloat.USE_RADIUS: reach})
    return replace(container, bools={PropertyBool.STUCK: True})


CORPSE: Final = _container(weenie(CORPSE_CLASS, "Corpse", WeenieType.CORPSE, SetupId.BAG), ITEM_STATE, 2.0)
CHEST: Final = replace(
    having(
        _container(
            weenie(900120, "Chest", WeenieType.CHEST, SetupId.CHEST),
            PhysicsState.IGNORE_COLLISIONS | PhysicsState.GRAVITY,
            1.0,
        ),
        {PropertyInt.RESIST_LOCKPICK: 50},
        {PropertyFloat.RESET_INTERVAL: 60.0},
        {PropertyString.LOCK_CODE: goods.LOCK_CODE},
        {PropertyDataId.MOTION_TABLE: ids.CHEST_MOTIONS},
    ),
    bools={PropertyBool.STUCK: True, PropertyBool.LOCKED: True},
    contents=(
        some(goods.PYREAL, 250),
        some(gear.SHIELD),
        some(gear.JERKIN),
        some(goods.GARNET),
        some(goods.HEALTH_POTION, 3),
    ),
)
FLAME_BOLT: Final = replace(
    having(
        weenie(FLAME_BOLT_CLASS, "Flame Bolt", WeenieType.PROJECTILE_SPELL, SetupId.FLAME_BOLT),
        {PropertyInt.PHYSICS_STATE: _BOLT_STATE},
        {PropertyFloat.MAXIMUM_VELOCITY: 15.0, PropertyFloat.ELASTICITY: 0.0, PropertyFloat.FRICTION: 1.0},
    ),
    bools={PropertyBool.STUCK: True},
)

FIXTURES: Final = (CORPSE, CHEST, FLAME_BOLT)
