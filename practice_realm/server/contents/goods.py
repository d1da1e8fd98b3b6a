"""Coins, food, kits, components, loot, and the other things that are carried but not wielded."""

from typing import Final

from common.messages.flags import ItemType, PropertyDataId, PropertyFloat, PropertyInt, PropertyString, Usable
from practice_realm.content.weenies import COIN_CLASS, UST_CLASS, WeenieTemplate, WeenieType
from practice_realm.island.ids import SetupId
from practice_realm.island.tables import spells
from practice_realm.server.contents import templates
from practice_realm.server.contents.templates import described, having, item, made_of, weenie

LOCK_CODE: Final = "village"

_HEALTH, _STAMINA, _MANA = 2, 4, 6  # as the property that says what is restored numbers them
_DRINKING: Final = 65  # a sound
_ON_TARGET: Final = 16  # a use on something else has that thing's `Usable` bits so much higher
_SALVAGE_CLASSES: Final = {  # ACE knows the bag for each material by its number
    templates.JADE: (21051, "Jade"),
    templates.GARNET: (21069, "Garnet"),
    templates.SAPPHIRE: (21074, "Sapphire"),
    templates.IVORY: (21055, "Ivory"),
    templates.LEATHER: (21059, "Leather"),
    templates.GOLD: (20984, "Gold"),
    templates.IRON: (20986, "Iron"),
    templates.SILVER: (21077, "Silver"),
    templates.STEEL: (20993, "Steel"),
    templates.OAK: (20989, "Oak"),
}


def _restoring(template: WeenieTemplate, vital: int, points: int) -> WeenieTemplate:
    return having(
        template,
        {
            PropertyInt.ITEM_USEABLE: Usable.CONTAINED,
            PropertyInt.BOOSTER_ENUM: vital,
            PropertyInt.BOOST_VALUE: points,
        },
    )


def _food(weenie_class: int, name: str, setup: SetupId, stamina: int, value: int) -> WeenieTemplate:
    return _restoring(
        item(weenie(weenie_class, name, WeenieType.FOOD, setup), ItemType.FOOD, value, 10, 100),
        _STAMINA,
        stamina,
    )


def _potion(weenie_class: int, name: str, setup: SetupId, vital: int, points: int) -> WeenieTemplate:
    flask = item(weenie(weenie_class, name, WeenieType.FOOD, setup), ItemType.MISC, 20, 10, 100)
    return having(_restoring(flask, vital, points), data_ids={PropertyDataId.USE_SOUND: _DRINKING})


def _used_on(template: WeenieTemplate, targets: ItemType, reach: Usable, uses: int) -> WeenieTemplate:
    ints = {
        PropertyInt.ITEM_USEABLE: Usable.CONTAINED | reach << _ON_TARGET,
        PropertyInt.TARGET_TYPE: targets,
        PropertyInt.STRUCTURE: uses,
        PropertyInt.MAX_STRUCTURE: uses,
    }
    return having(template, ints)


def _kit(
    weenie_class: int, name: str, setup: SetupId, bonus: int, factor: float, value: int
) -> WeenieTemplate:
    """The bonus adds to the Healing skill, and the factor multiplies the health restored."""
    kit = _restoring(
        item(weenie(weenie_class, name, WeenieType.HEALER, setup), ItemType.MISC, value, 30), _HEALTH, bonus
    )
    return having(
        _used_on(kit, ItemType.CREATURE, Usable.SELF | Usable.REMOTE, 25),
        floats={PropertyFloat.HEALKIT_MOD: factor},
    )


def _component(component: spells.IslandComponent) -> WeenieTemplate:
    plain = weenie(component.weenie_class, component.name, WeenieType.SPELL_COMPONENT, component.setup)
    return having(
        item(plain, ItemType.SPELL_COMPONENTS, 2, 1, 100),
        data_ids={PropertyDataId.SPELL_COMPONENT: component.id},
    )


def _gem(
    weenie_class: int, name: str, setup: SetupId, material: int, workmanship: int, value: int
) -> WeenieTemplate:
    return made_of(
        item(weenie(weenie_class, name, WeenieType.GEM, setup), ItemType.GEM, value, 5), material, workmanship
    )


def _trinket(weenie_class: int, name: str, setup: SetupId, value: int, burden: int) -> WeenieTemplate:
    return item(weenie(weenie_class, name, WeenieType.GENERIC, setup), ItemType.MISC, value, burden)


def _salvage(material: int, weenie_class: int, name: str) -> WeenieTemplate:
    bag = weenie(weenie_class, f"Salvaged {name}", WeenieType.CRAFT_TOOL, SetupId.SALVAGE)
    return having(
        item(bag, ItemType.TINKERING_MATERIAL, 0, 100),
        {PropertyInt.MATERIAL_TYPE: material, PropertyInt.MAX_STRUCTURE: 100},
    )


PYREAL: Final = item(
    weenie(COIN_CLASS, "Pyreal", WeenieType.COIN, SetupId.COINS), ItemType.MONEY, 1, 0, 25_000
)
PACK: Final = having(
    item(weenie(900050, "Pack", WeenieType.CONTAINER, SetupId.PACK), ItemType.CONTAINER, 50, 15),
    {
        PropertyInt.ITEM_USEABLE: Usable.CONTAINED | Usable.VIEWED | Usable.REMOTE,
        PropertyInt.ITEMS_CAPACITY: 24,
        PropertyInt.CONTAINERS_CAPACITY: 0,
    },
    {PropertyFloat.USE_RADIUS: 0.5},
)

APPLE: Final = _food(900060, "Apple", SetupId.APPLE, 8, 2)
BREAD: Final = _food(900061, "Bread", SetupId.BREAD, 20, 5)
CHEESE: Final = _food(900062, "Cheese", SetupId.CHEESE, 30, 9)
HEALTH_POTION: Final = _potion(900063, "Health Potion", SetupId.HEALTH_POTION, _HEALTH, 20)
STAMINA_POTION: Final = _potion(900064, "Stamina Potion", SetupId.STAMINA_POTION, _STAMINA, 50)
MANA_POTION: Final = _potion(900065, "Mana Potion", SetupId.MANA_POTION, _MANA, 25)
HEALING_KIT: Final = _kit(900066, "Healing Kit", SetupId.HEALING_KIT, 75, 1.25, 50)
FINE_HEALING_KIT: Final = _kit(900067, "Fine Healing Kit", SetupId.FINE_HEALING_KIT, 150, 2.0, 150)
COMPONENTS: Final = tuple(map(_component, spells.COMPONENTS))

KEY: Final = having(
    _used_on(
        item(weenie(900070, "Brass Key", WeenieType.KEY, SetupId.KEY), ItemType.KEY, 10, 10),
        ItemType.CONTAINER | ItemType.MISC,
        Usable.REMOTE,
        1,
    ),
    strings={
        PropertyString.KEY_CODE: LOCK_CODE,
        PropertyString.LONG_DESC: "It opens the chest by the stall.",
    },
)
TOKEN: Final = described(
    _trinket(900071, "Bronze Token", SetupId.TOKEN, 0, 10), "The Warden, by the well, will want it back."
)
BAG_OF_STONES: Final = _trinket(900021, "Bag of Stones", SetupId.BAG, 1, 50)
CHARM: Final = made_of(_trinket(900072, "Drudge Charm", SetupId.CHARM, 30, 20), templates.IVORY, 1)
GOBLET: Final = made_of(_trinket(900073, "Silver Goblet", SetupId.GOBLET, 160, 60), templates.SILVER, 5)
JADE: Final = _gem(900074, "Jade", SetupId.JADE, templates.JADE, 3, 60)
GARNET: Final = _gem(900075, "Garnet", SetupId.GARNET, templates.GARNET, 5, 150)
SAPPHIRE: Final = _gem(900076, "Sapphire", SetupId.SAPPHIRE, templates.SAPPHIRE, 9, 750)
UST: Final = described(
    item(weenie(UST_CLASS, "Ust", WeenieType.GENERIC, SetupId.SALVAGE_TOOL), ItemType.TINKERING_TOOL, 10, 10),
    "A tool for salvaging.",
)

PROVISIONS: Final = (
    APPLE,
    BREAD,
    CHEESE,
    HEALTH_POTION,
    STAMINA_POTION,
    MANA_POTION,
    HEALING_KIT,
    FINE_HEALING_KIT,
)
SUNDRIES: Final = (PYREAL, PACK, KEY, TOKEN, BAG_OF_STONES, CHARM, GOBLET, JADE, GARNET, SAPPHIRE, UST)
SALVAGE: Final = tuple(_salvage(material, *bag) for material, bag in _SALVAGE_CLASSES.items())
