"""What an object is, and how it is used, worn and seen."""

from enum import IntEnum, IntFlag


class DescriptionFlag(IntFlag):
    """What an object is, in `Weenie.description_flags`."""

    OPENABLE = 0x1
    INSCRIBABLE = 0x2
    STUCK = 0x4  # it cannot be picked up
    PLAYER = 0x8
    ATTACKABLE = 0x10
    PLAYER_KILLER = 0x20
    UI_HIDDEN = 0x80
    BOOK = 0x100
    VENDOR = 0x200
    DOOR = 0x1000
    CORPSE = 0x2000
    LIFE_STONE = 0x4000
    FOOD = 0x8000
    HEALER = 0x10000  # a healing kit
    LOCKPICK = 0x20000
    PORTAL = 0x40000
    IMPENETRABLE = 0x200000  # ACE's FreePkStatus: a player who blocks every other player
    REQUIRES_PACK_SLOT = 0x800000  # it goes in the row of side packs, as foci do
    RETAINED = 0x1000000  # it cannot be sold or salvaged
    PLAYER_KILLER_LITE = 0x2000000
    WIELD_ON_USE = 0x20000000
    WIELD_LEFT = 0x40000000


class PhysicsState(IntFlag):
    """How an object moves, collides and shows, in `Physics.state` and `SetState`."""

    STATIC = 0x1
    ETHEREAL = 0x4
    REPORT_COLLISIONS = 0x8
    IGNORE_COLLISIONS = 0x10
    NO_DRAW = 0x20
    MISSILE = 0x40
    GRAVITY = 0x400
    LIGHTING_ON = 0x800
    HIDDEN = 0x4000
    HAS_PHYSICS_BSP = 0x10000
    INELASTIC = 0x20000
    REPORT_COLLISIONS_AS_ENVIRONMENT = 0x200000
    EDGE_SLIDE = 0x400000


class ItemType(IntFlag):
    MELEE_WEAPON = 0x1
    ARMOR = 0x2
    CLOTHING = 0x4
    JEWELRY = 0x8
    CREATURE = 0x10
    FOOD = 0x20
    MONEY = 0x40
    MISC = 0x80
    MISSILE_WEAPON = 0x100
    CONTAINER = 0x200
    USELESS = 0x400
    GEM = 0x800
    SPELL_COMPONENTS = 0x1000
    WRITABLE = 0x2000
    KEY = 0x4000
    CASTER = 0x8000
    PORTAL = 0x10000
    LOCKABLE = 0x20000
    PROMISSORY_NOTE = 0x40000
    MANA_STONE = 0x80000
    SERVICE = 0x100000
    MAGIC_WIELDABLE = 0x200000
    CRAFT_COOKING_BASE = 0x400000
    CRAFT_ALCHEMY_BASE = 0x800000
    CRAFT_FLETCHING_BASE = 0x2000000
    CRAFT_ALCHEMY_INTERMEDIATE = 0x4000000
    CRAFT_FLETCHING_INTERMEDIATE = 0x8000000
    LIFE_STONE = 0x10000000
    TINKERING_TOOL = 0x20000000
    TINKERING_MATERIAL = 0x40000000
    GAMEBOARD = 0x80000000


class Usable(IntFlag):
    """From where an object can be used, in `Weenie.usable`. The high 16 bits say it of a target."""

    NO = 0x1
    SELF = 0x2
    WIELDED = 0x4
    CONTAINED = 0x8
    VIEWED = 0x10  # while it is in an open container
    REMOTE = 0x20  # while it stands in the world
    NEVER_WALK = 0x40


class EquipLocation(IntFlag):
    """Where an item is worn or held, in `Weenie.valid_locations` and `Weenie.wielded_location`."""

    HEAD = 0x1
    CHEST_WEAR = 0x2
    ABDOMEN_WEAR = 0x4
    UPPER_ARM_WEAR = 0x8
    LOWER_ARM_WEAR = 0x10
    HANDS = 0x20
    UPPER_LEG_WEAR = 0x40
    LOWER_LEG_WEAR = 0x80
    FEET = 0x100
    CHEST_ARMOR = 0x200
    ABDOMEN_ARMOR = 0x400
    UPPER_ARM_ARMOR = 0x800
    LOWER_ARM_ARMOR = 0x1000
    UPPER_LEG_ARMOR = 0x2000
    LOWER_LEG_ARMOR = 0x4000
    NECK = 0x8000
    LEFT_WRIST = 0x10000
    RIGHT_WRIST = 0x20000
    LEFT_FINGER = 0x40000
    RIGHT_FINGER = 0x80000
    MELEE_WEAPON = 0x100000
    SHIELD = 0x200000
    MISSILE_WEAPON = 0x400000
    AMMUNITION = 0x800000
    CASTER = 0x1000000
    TWO_HANDED = 0x2000000
    TRINKET = 0x4000000
    CLOAK = 0x8000000
    SIGIL_ONE = 0x10000000
    SIGIL_TWO = 0x20000000
    SIGIL_THREE = 0x40000000


class ContainerKind(IntEnum):
    """Items fill one row of a container's slots, and packs and foci fill the other."""

    ITEM = 0
    PACK = 1
    FOCI = 2


class CombatUse(IntEnum):
    MELEE = 1
    MISSILE = 2
    AMMUNITION = 3
    SHIELD = 4
    TWO_HANDED = 5


class RadarBehavior(IntEnum):
    SHOW_NEVER = 1
    SHOW_MOVEMENT = 2
    SHOW_ATTACKING = 3
    SHOW_ALWAYS = 4
