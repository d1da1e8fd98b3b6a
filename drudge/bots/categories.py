"""What sort of thing an item is, in the words that bots use."""

from typing import Final, Literal

from common.messages.flags import DescriptionFlag, EquipLocation, ItemType
from common.messages.objects import Weenie

Category = Literal[
    "melee_weapon",
    "missile_weapon",
    "thrown_weapon",
    "ammunition",
    "caster",
    "shield",
    "armor",
    "clothing",
    "jewelry",
    "food",
    "healing_kit",
    "component",
    "money",
    "gem",
    "key",
    "mana_stone",
    "container",
    "other",
]

_BY_TYPE: Final[dict[ItemType, Category]] = {
    ItemType.MELEE_WEAPON: "melee_weapon",
    ItemType.CASTER: "caster",
    ItemType.ARMOR: "armor",
    ItemType.CLOTHING: "clothing",
    ItemType.JEWELRY: "jewelry",
    ItemType.SPELL_COMPONENTS: "component",
    ItemType.MONEY: "money",
    ItemType.GEM: "gem",
    ItemType.KEY: "key",
    ItemType.MANA_STONE: "mana_stone",
    ItemType.CONTAINER: "container",
}


def category_of(weenie: Weenie) -> Category:
    """An item's type does not tell arrows from bows, shields from armour, or potions from junk."""
    locations = weenie.valid_locations or 0
    if locations & EquipLocation.AMMUNITION:
        return "ammunition"
    if locations & EquipLocation.MISSILE_WEAPON:
        return "missile_weapon" if weenie.ammo_type else "thrown_weapon"
    if locations == EquipLocation.SHIELD:
        return "shield"
    if weenie.description_flags & DescriptionFlag.HEALER:
        return "healing_kit"
    if weenie.description_flags & DescriptionFlag.FOOD:
        return "food"
    return next((category for bit, category in _BY_TYPE.items() if weenie.item_type & bit.value), "other")
