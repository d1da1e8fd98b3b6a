"""A character's skills, enchantments, blows and chat."""

from enum import IntEnum, IntFlag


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
