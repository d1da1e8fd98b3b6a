"""The protocol's flags and ids, under ACE's names. A server may send values that are not listed here.

Messages hold them as plain ints. `&` on an IntFlag is many times slower than on an int, so code that
runs every tick keeps a member's `.value` in a constant of its own.
"""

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


class AttackHeight(IntEnum):
    HIGH = 1
    MIDDLE = 2
    LOW = 3


class DamageType(IntFlag):
    SLASH = 0x1
    PIERCE = 0x2
    BLUDGEON = 0x4
    COLD = 0x8
    FIRE = 0x10
    ACID = 0x20
    LIGHTNING = 0x40
    HEALTH = 0x80
    STAMINA = 0x100
    MANA = 0x200
    NETHER = 0x400


class RadarBehavior(IntEnum):
    SHOW_NEVER = 1
    SHOW_MOVEMENT = 2
    SHOW_ATTACKING = 3
    SHOW_ALWAYS = 4


class PropertyInt(IntEnum):
    """The keys of the integer properties that code refers to."""

    ITEM_TYPE = 1
    CREATURE_TYPE = 2
    CLOTHING_PRIORITY = 4
    BURDEN = 5  # ACE's EncumbranceVal
    ITEMS_CAPACITY = 6
    CONTAINERS_CAPACITY = 7
    VALID_LOCATIONS = 9
    CURRENT_WIELDED_LOCATION = 10
    MAX_STACK_SIZE = 11
    STACK_SIZE = 12
    STACK_UNIT_ENCUMBRANCE = 13
    STACK_UNIT_VALUE = 15
    ITEM_USEABLE = 16
    UI_EFFECTS = 18
    VALUE = 19
    COIN_VALUE = 20
    AVAILABLE_SKILL_CREDITS = 24
    LEVEL = 25
    ARMOR_LEVEL = 28
    BONDED = 33
    RESIST_ITEM_APPRAISAL = 37
    RESIST_LOCKPICK = 38
    COMBAT_MODE = 40
    NUM_DEATHS = 43
    DAMAGE = 44
    DAMAGE_TYPE = 45
    DEFAULT_COMBAT_STYLE = 46
    ATTACK_TYPE = 47
    WEAPON_SKILL = 48
    WEAPON_TIME = 49
    AMMO_TYPE = 50
    COMBAT_USE = 51
    TOLERANCE = 67
    TARGETING_TACTIC = 68
    MERCHANDISE_ITEM_TYPES = 74
    MERCHANDISE_MIN_VALUE = 75
    MERCHANDISE_MAX_VALUE = 76
    BOOSTER_ENUM = 89
    BOOST_VALUE = 90
    MAX_STRUCTURE = 91
    STRUCTURE = 92
    PHYSICS_STATE = 93
    TARGET_TYPE = 94
    RADAR_BLIP_COLOR = 95
    ITEM_WORKMANSHIP = 105
    ITEM_SPELLCRAFT = 106
    ITEM_CUR_MANA = 107
    ITEM_MAX_MANA = 108
    ITEM_DIFFICULTY = 109
    PORTAL_BITMASK = 111
    ATTUNED = 114
    AGE = 125
    MATERIAL_TYPE = 131
    SHOWABLE_ON_RADAR = 133
    PLAYER_KILLER_STATUS = 134
    XP_OVERRIDE = 146
    WIELD_REQUIREMENTS = 158
    WIELD_SKILL_TYPE = 159
    WIELD_DIFFICULTY = 160
    NUM_ITEMS_IN_MATERIAL = 170
    APPRAISAL_LOCKPICK_SUCCESS_PERCENT = 173
    CARRYING_AUGMENTATIONS = 230
    SHARED_COOLDOWN = 280
    AUGMENTATION_INFUSED_CREATURE_MAGIC = 294
    AUGMENTATION_INFUSED_ITEM_MAGIC = 295
    AUGMENTATION_INFUSED_LIFE_MAGIC = 296
    AUGMENTATION_INFUSED_WAR_MAGIC = 297
    AUGMENTATION_SKILLED_MELEE = 300
    AUGMENTATION_SKILLED_MISSILE = 301
    AUGMENTATION_SKILLED_MAGIC = 302
    JACK_OF_ALL_TRADES = 326
    AUGMENTATION_INFUSED_VOID_MAGIC = 328
    SPECIALISED_SKILLS_BONUS = 344
    WEAPON_TYPE = 353
    ALL_SKILLS_BONUS = 365
    GEAR_MAX_HEALTH = 379
    ENLIGHTENMENT = 390


class PropertyInt64(IntEnum):
    TOTAL_EXPERIENCE = 1
    AVAILABLE_EXPERIENCE = 2


class PropertyBool(IntEnum):
    STUCK = 1
    OPEN = 2
    LOCKED = 3
    ALLOW_GIVE = 8
    ATTACKABLE = 19
    INSCRIBABLE = 22
    DEAL_MAGICAL_ITEMS = 39
    UNLIMITED_USE = 63
    IS_SELLABLE = 69
    AI_ACCEPT_EVERYTHING = 79
    REQUIRES_BACKPACK_SLOT = 81
    RETAINED = 91


class PropertyString(IntEnum):
    NAME = 1
    LOCK_CODE = 12
    KEY_CODE = 13
    USE = 14
    SHORT_DESC = 15
    LONG_DESC = 16
    USE_MESSAGE = 18
    PLURAL_NAME = 20
    APPRAISAL_PORTAL_DESTINATION = 38


class PropertyFloat(IntEnum):
    HEARTBEAT_INTERVAL = 1
    HEALTH_RATE = 3
    STAMINA_RATE = 4
    MANA_RATE = 5
    RESET_INTERVAL = 11
    ARMOR_MOD_VS_SLASH = 13
    ARMOR_MOD_VS_PIERCE = 14
    ARMOR_MOD_VS_BLUDGEON = 15
    ARMOR_MOD_VS_COLD = 16
    ARMOR_MOD_VS_FIRE = 17
    ARMOR_MOD_VS_ACID = 18
    ARMOR_MOD_VS_ELECTRIC = 19
    WEAPON_LENGTH = 21
    DAMAGE_VARIANCE = 22
    MAXIMUM_VELOCITY = 26
    WEAPON_DEFENSE = 29
    VISUAL_AWARENESS_RANGE = 31
    POWERUP_TIME = 34
    BUY_PRICE = 37
    SELL_PRICE = 38
    DEFAULT_SCALE = 39
    REGENERATION_INTERVAL = 41
    USE_RADIUS = 54
    WEAPON_OFFENSE = 62
    DAMAGE_MOD = 63
    RESIST_SLASH = 64
    RESIST_PIERCE = 65
    RESIST_BLUDGEON = 66
    RESIST_FIRE = 67
    RESIST_COLD = 68
    RESIST_ACID = 69
    RESIST_ELECTRIC = 70
    FRICTION = 78
    ELASTICITY = 79
    AI_USE_MAGIC_DELAY = 80
    ITEM_EFFICIENCY = 87
    HEALKIT_MOD = 100
    MANA_STONE_DESTROY_CHANCE = 137
    MANA_CONVERSION_MOD = 144
    ARMOR_MOD_VS_NETHER = 165
    RESIST_NETHER = 166
    COOLDOWN_DURATION = 167


class PropertyDataId(IntEnum):
    SETUP = 1
    MOTION_TABLE = 2
    COMBAT_TABLE = 4
    ICON = 8
    USE_SOUND = 23
    SPELL = 28
    SPELL_COMPONENT = 29


class PropertyGuid(IntEnum):
    CONTAINER = 2
    WIELDER = 3
    CURRENT_ATTACKER = 11


class PropertyPosition(IntEnum):
    LAST_OUTSIDE_DEATH = 14


class SkillId(IntEnum):
    """In lower case, these are the names by which bots know the skills. Some skills are retired."""

    AXE = 1
    BOW = 2
    CROSSBOW = 3
    DAGGER = 4
    MACE = 5
    MELEE_DEFENSE = 6
    MISSILE_DEFENSE = 7
    SLING = 8
    SPEAR = 9
    STAFF = 10
    SWORD = 11
    THROWN_WEAPON = 12
    UNARMED_COMBAT = 13
    ARCANE_LORE = 14
    MAGIC_DEFENSE = 15
    MANA_CONVERSION = 16
    SPELLCRAFT = 17
    ITEM_TINKERING = 18
    ASSESS_PERSON = 19
    DECEPTION = 20
    HEALING = 21
    JUMP = 22
    LOCKPICK = 23
    RUN = 24
    AWARENESS = 25
    ARMS_AND_ARMOR_REPAIR = 26
    ASSESS_CREATURE = 27
    WEAPON_TINKERING = 28
    ARMOR_TINKERING = 29
    MAGIC_ITEM_TINKERING = 30
    CREATURE_ENCHANTMENT = 31
    ITEM_ENCHANTMENT = 32
    LIFE_MAGIC = 33
    WAR_MAGIC = 34
    LEADERSHIP = 35
    LOYALTY = 36
    FLETCHING = 37
    ALCHEMY = 38
    COOKING = 39
    SALVAGING = 40
    TWO_HANDED_COMBAT = 41
    GEARCRAFT = 42
    VOID_MAGIC = 43
    HEAVY_WEAPONS = 44
    LIGHT_WEAPONS = 45
    FINESSE_WEAPONS = 46
    MISSILE_WEAPONS = 47
    SHIELD = 48
    DUAL_WIELD = 49
    RECKLESSNESS = 50
    SNEAK_ATTACK = 51
    DIRTY_FIGHTING = 52
    CHALLENGE = 53
    SUMMONING = 54


class Training(IntEnum):
    """How far a skill has been taken, in `Skill.training`."""

    UNTRAINED = 1
    TRAINED = 2
    SPECIALISED = 3


class EnchantmentType(IntFlag):
    """What an enchantment changes, and how, in `Enchantment.type`."""

    ATTRIBUTE = 0x1
    VITAL = 0x2
    INT = 0x4
    FLOAT = 0x8
    SKILL = 0x10
    BODY_ARMOR = 0x80
    SINGLE_STAT = 0x1000
    MULTIPLE_STAT = 0x2000  # with key 0, every stat of its kind
    MULTIPLICATIVE = 0x4000
    ADDITIVE = 0x8000
    ATTACK_SKILLS = 0x10000
    DEFENSE_SKILLS = 0x20000
    VITAE = 0x800000
    COOLDOWN = 0x1000000
    BENEFICIAL = 0x2000000


class ChatType(IntEnum):
    BROADCAST = 0x00
    SPEECH = 0x02
    TELL = 0x03
    OUTGOING_TELL = 0x04
    SYSTEM = 0x05
    COMBAT = 0x06
    MAGIC = 0x07
    ADVANCEMENT = 0x0D
    HELP = 0x0F  # also that in which ACE turns down a command
    APPRAISAL = 0x10
    SPELLCASTING = 0x11  # the words of a spell
    ALLEGIANCE = 0x12
    FELLOWSHIP = 0x13
    WORLD_BROADCAST = 0x14
    COMBAT_ENEMY = 0x15
    COMBAT_SELF = 0x16
    RECALL = 0x17
    CRAFT = 0x18
    SALVAGING = 0x19
