"""What the templates of all the island's weenies have in common."""

from collections.abc import Mapping
from typing import Final

from msgspec.structs import replace

from common.messages.flags import (
    ItemType,
    PhysicsState,
    PropertyDataId,
    PropertyFloat,
    PropertyInt,
    PropertyString,
    Usable,
)
from practice_realm.content.weenies import Supply, WeenieTemplate, WeenieType
from practice_realm.island.ids import SetupId

ITEM_STATE: Final = PhysicsState.ETHEREAL | PhysicsState.IGNORE_COLLISIONS | PhysicsState.GRAVITY

# ACE's numbers for materials
JADE, GARNET, SAPPHIRE, IVORY, LEATHER, GOLD, IRON, SILVER, STEEL, OAK = (
    24,
    35,
    39,
    51,
    52,
    60,
    61,
    63,
    64,
    75,
)


def weenie(weenie_class: int, name: str, weenie_type: WeenieType, setup: SetupId) -> WeenieTemplate:
    return WeenieTemplate(
        weenie_class,
        name.lower().replace(" ", ""),
        weenie_type,
        ints={PropertyInt.ITEM_USEABLE: int(Usable.NO)},
        strings={PropertyString.NAME: name},
        data_ids={PropertyDataId.SETUP: int(setup), PropertyDataId.ICON: setup.icon},
    )


def having(
    template: WeenieTemplate,
    ints: Mapping[PropertyInt, int] = {},
    floats: Mapping[PropertyFloat, float] = {},
    strings: Mapping[PropertyString, str] = {},
    data_ids: Mapping[PropertyDataId, int] = {},
) -> WeenieTemplate:
    """The template with these properties added or changed."""
    return replace(
        template,
        ints=template.ints | {int(key): int(value) for key, value in ints.items()},
        floats=template.floats | {int(key): value for key, value in floats.items()},
        strings=template.strings | {int(key): value for key, value in strings.items()},
        data_ids=template.data_ids | {int(key): int(value) for key, value in data_ids.items()},
    )


def item(
    template: WeenieTemplate, item_type: ItemType, value: int, burden: int, stack: int = 1
) -> WeenieTemplate:
    """Something that can be carried. `stack` is the most that one slot holds."""
    ints = {
        PropertyInt.PHYSICS_STATE: ITEM_STATE,
        PropertyInt.ITEM_TYPE: item_type,
        PropertyInt.VALUE: value,
        PropertyInt.BURDEN: burden,
    }
    if stack > 1:
        ints |= {
            PropertyInt.MAX_STACK_SIZE: stack,
            PropertyInt.STACK_SIZE: 1,
            PropertyInt.STACK_UNIT_VALUE: value,
            PropertyInt.STACK_UNIT_ENCUMBRANCE: burden,
        }
    return having(template, ints)


def made_of(template: WeenieTemplate, material: int, workmanship: int) -> WeenieTemplate:
    """Only what has a material and a workmanship can be salvaged."""
    return having(template, {PropertyInt.MATERIAL_TYPE: material, PropertyInt.ITEM_WORKMANSHIP: workmanship})


def described(template: WeenieTemplate, text: str) -> WeenieTemplate:
    return having(template, strings={PropertyString.LONG_DESC: text})


def some(template: WeenieTemplate, count: int = 1, chance: float = 1.0) -> Supply:
    return Supply(template.weenie_class, count, chance)
