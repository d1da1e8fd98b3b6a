"""The island's content: what a new character has, and what stands or lies where."""

from typing import Final

from common.geometry import facing
from common.position import Position
from practice_realm.content.catalog import Content, KitItem, PlacedObject, by_class
from practice_realm.island import layout
from practice_realm.island.tables.spells import SPELLS, VITAE
from practice_realm.server.contents import creatures, fixtures, gear, goods

DRUDGE_RESPAWN: Final = 45.0  # seconds

_BULLY_RESPAWN: Final = 120.0
_ITEM_RESPAWN: Final = 30.0
_LOST_PROPERTY: Final = (goods.KEY, goods.TOKEN, goods.APPLE, gear.DAGGER, goods.JADE)

# Each thing goes into the pack's first slot, so the last comes first.
_KIT: Final = (
    *(KitItem(garment.weenie_class, 1, True) for garment in (gear.SHIRT, gear.TROUSERS, gear.SHOES)),
    *(KitItem(each.weenie_class) for each in (goods.PACK, goods.BAG_OF_STONES)),
    *(KitItem(component.weenie_class, 40) for component in reversed(goods.COMPONENTS)),
    KitItem(goods.PYREAL.weenie_class, 500),
    KitItem(goods.BREAD.weenie_class, 10),
    *[KitItem(goods.HEALING_KIT.weenie_class)] * 2,
    KitItem(gear.ARROW.weenie_class, 250),
    *(KitItem(weapon.weenie_class) for weapon in (gear.WAND, gear.BOW, gear.SWORD)),
)


def village(
    grocer: Position, warden: Position, chest: Position, lost_property: Position
) -> tuple[PlacedObject, ...]:
    x, y, z = lost_property.world
    spots = [
        Position.outdoors(x + 0.9 * (k - 2), y + 0.5 * (k % 2), z, facing(70.0 * k))
        for k in range(len(_LOST_PROPERTY))
    ]
    return (
        PlacedObject(creatures.GROCER.weenie_class, grocer),
        PlacedObject(creatures.WARDEN.weenie_class, warden),
        PlacedObject(fixtures.CHEST.weenie_class, chest),
        *(
            PlacedObject(thing.weenie_class, spot, _ITEM_RESPAWN)
            for thing, spot in zip(_LOST_PROPERTY, spots, strict=True)
        ),
    )


ISLAND_CONTENT: Final = Content(
    by_class(
        (
            *gear.WEAPONS,
            *gear.APPAREL,
            *goods.PROVISIONS,
            *goods.COMPONENTS,
            *goods.SUNDRIES,
            *goods.SALVAGE,
            *creatures.CREATURES,
            *fixtures.FIXTURES,
        )
    ),
    {spell.id: spell.effect for spell in SPELLS},
    _KIT,
    tuple(spell.id for spell in SPELLS if spell.id != VITAE),
    (
        *(PlacedObject(creatures.DRUDGE.weenie_class, home, DRUDGE_RESPAWN) for home in layout.DRUDGE_HOMES),
        *(
            PlacedObject(creatures.FORAGER.weenie_class, home, DRUDGE_RESPAWN)
            for home in layout.FORAGER_HOMES
        ),
        PlacedObject(creatures.BULLY.weenie_class, layout.BULLY_HOME, _BULLY_RESPAWN),
        *village(layout.GROCER, layout.WARDEN, layout.CHEST, layout.LOST_PROPERTY),
    ),
)
