"""The protocol's flags and ids, under ACE's names. A server may send values that are not listed here.

Messages hold them as plain ints. `&` on an IntFlag is many times slower than on an int, so code that
runs every tick keeps a member's `.value` in a constant of its own.
"""

from enum import IntEnum, IntFlag


class DescriptionFlag(IntFlag):
    """What an object is, in `Weenie.description_flags`."""

    STUCK = 0x4  # it cannot be picked up
    PLAYER = 0x8
    ATTACKABLE = 0x10
    PLAYER_KILLER = 0x20
    UI_HIDDEN = 0x80
    DOOR = 0x1000
    LIFE_STONE = 0x4000
    PORTAL = 0x40000
    IMPENETRABLE = 0x200000  # ACE's FreePkStatus: a player who blocks every other player
    PLAYER_KILLER_LITE = 0x2000000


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
    CLOTHING = 0x4
    CREATURE = 0x10
    MISC = 0x80
    PORTAL = 0x10000
    LIFE_STONE = 0x10000000


class Usable(IntFlag):
    """From where an object can be used, in `Weenie.usable`."""

    NO = 0x1
    REMOTE = 0x20  # while it stands in the world


class RadarBehavior(IntEnum):
    SHOW_NEVER = 1
    SHOW_MOVEMENT = 2
    SHOW_ATTACKING = 3
    SHOW_ALWAYS = 4


class PropertyInt(IntEnum):
    """The keys of a character's integer properties."""

    BURDEN = 5  # ACE's EncumbranceVal
    LEVEL = 25
    COMBAT_MODE = 40
    AGE = 125
    CARRYING_AUGMENTATIONS = 230
    JACK_OF_ALL_TRADES = 326
    SPECIALISED_SKILLS_BONUS = 344
    ALL_SKILLS_BONUS = 365
    GEAR_MAX_HEALTH = 379
    ENLIGHTENMENT = 390


class SkillId(IntEnum):
    JUMP = 22
    RUN = 24


class Training(IntEnum):
    """How far a skill has been taken, in `Skill.training`."""

    UNTRAINED = 1
    TRAINED = 2
    SPECIALISED = 3


class EnchantmentType(IntFlag):
    """What an enchantment changes, and how, in `Enchantment.type`."""

    ATTRIBUTE = 0x1
    VITAL = 0x2
    SKILL = 0x10
    SINGLE_STAT = 0x1000
    MULTIPLE_STAT = 0x2000  # with key 0, every stat of its kind
    MULTIPLICATIVE = 0x4000
    ADDITIVE = 0x8000
    VITAE = 0x800000
    COOLDOWN = 0x1000000
    BENEFICIAL = 0x2000000


class ChatType(IntEnum):
    BROADCAST = 0x00
    SPEECH = 0x02
    TELL = 0x03
    OUTGOING_TELL = 0x04
    COMBAT = 0x06
    MAGIC = 0x07
    HELP = 0x0F  # also that in which ACE turns down a command
    RECALL = 0x17
