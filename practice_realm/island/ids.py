"""The ids of the island's models, motion tables and manoeuvre tables, by which the realm names them."""

from enum import IntEnum, auto
from typing import Final

HUMAN_MOTIONS: Final = 0x09000001
DRUDGE_MOTIONS: Final = 0x09000010
DOOR_MOTIONS: Final = 0x09000020
CHEST_MOTIONS: Final = 0x09000021

HUMAN_MANOEUVRES: Final = 0x30000001
DRUDGE_MANOEUVRES: Final = 0x30000002


class SetupId(IntEnum):
    """Every model that the realm spawns."""

    HUMAN = 0x02000001
    VILLAGER = auto()
    GROCER = auto()
    WARDEN = auto()

    DRUDGE = 0x02000010
    DRUDGE_FORAGER = auto()
    DRUDGE_BULLY = auto()

    DOOR = 0x02000020
    CHEST = auto()

    SWORD = 0x02000030
    PORTAL = auto()
    LIFESTONE = auto()

    BROADSWORD = 0x02000040
    DAGGER = auto()
    AXE = auto()
    CLUB = auto()
    BOW = auto()
    LONGBOW = auto()
    ARROW = auto()
    WAND = auto()
    FLAME_BOLT = auto()
    SHIELD = auto()

    SHIRT = auto()
    TROUSERS = auto()
    SHOES = auto()
    JERKIN = auto()
    LEGGINGS = auto()
    BREASTPLATE = auto()
    HELM = auto()
    GAUNTLETS = auto()
    RING = auto()
    AMULET = auto()
    PACK = auto()

    BREAD = auto()
    APPLE = auto()
    CHEESE = auto()
    HEALTH_POTION = auto()
    STAMINA_POTION = auto()
    MANA_POTION = auto()
    HEALING_KIT = auto()
    FINE_HEALING_KIT = auto()
    LEAD_SCARAB = auto()
    IRON_SCARAB = auto()
    HERB = auto()
    POWDER = auto()
    OIL = auto()
    WILLOW_TALISMAN = auto()
    ROWAN_TALISMAN = auto()

    COINS = auto()
    KEY = auto()
    TOKEN = auto()
    GARNET = auto()
    JADE = auto()
    SAPPHIRE = auto()
    GOBLET = auto()
    CHARM = auto()
    BAG = auto()
    SALVAGE_TOOL = auto()
    SALVAGE = auto()

    @property
    def icon(self) -> int:
        """The Texture with the same number."""
        return 0x06000000 | self & 0xFFFFFF
