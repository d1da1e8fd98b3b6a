"""Weenie templates, from which objects are made. Properties and ids have ACE's numbers."""

from enum import IntEnum
from typing import Final

from msgspec import Struct, field

from common.position import Position

# The classes that ACE knows by number.
HUMAN_CLASS: Final = 1
CORPSE_CLASS: Final = 21
COIN_CLASS: Final = 273
UST_CLASS: Final = 20646


class WeenieType(IntEnum):
    """Which of the server's rules an object follows."""

    GENERIC = 1
    CLOTHING = 2
    MISSILE_LAUNCHER = 3
    MISSILE = 4
    AMMUNITION = 5
    MELEE_WEAPON = 6
    PORTAL = 7
    COIN = 9
    CREATURE = 10
    VENDOR = 12
    CORPSE = 14
    FOOD = 18
    DOOR = 19
    CHEST = 20
    CONTAINER = 21
    KEY = 22
    LOCKPICK = 23
    LIFE_STONE = 25
    HEALER = 28
    SPELL_COMPONENT = 32
    PROJECTILE_SPELL = 33
    CASTER = 35
    MANA_STONE = 37
    GEM = 38
    CRAFT_TOOL = 44
    STACKABLE = 51


class Supply(Struct, frozen=True):
    """An entry of a create list: some of one class of item."""

    weenie_class: int
    count: int = 1
    chance: float = 1.0  # that it is there at all; each entry is drawn on its own


class BodyPart(Struct, frozen=True):
    """A place where a creature can be hit, and the damage that it does when it strikes with it."""

    damage_type: int = 4
    damage: int = 0  # the most
    variance: float = 0.0  # the least is damage * (1 - variance)
    armor: int = 0
    height: int = 2  # the attacks that reach it: 1 high, 2 middle, 3 low


class InnateSkill(Struct, frozen=True):
    training: int
    initial: int  # added to what the attributes give


class SendTell(Struct, frozen=True):
    text: str


class Greet(Struct, frozen=True):
    """Turns to the player, and tells them the next of these lines."""

    lines: tuple[str, ...]


class AwardExperience(Struct, frozen=True):
    amount: int


class GiveReward(Struct, frozen=True):
    weenie_class: int
    count: int = 1


class TeleportTarget(Struct, frozen=True):
    destination: Position


class AskYesOrNo(Struct, frozen=True):
    text: str
    yes: "Reaction" = ()
    no: "Reaction" = ()


Reaction = tuple[SendTell | Greet | AwardExperience | GiveReward | TeleportTarget | AskYesOrNo, ...]


class Reactions(Struct, frozen=True):
    """What an NPC does in answer to a player. ACE calls these emotes."""

    used: Reaction = ()
    given: dict[int, Reaction] = field(default_factory=dict)  # by the class of the item, which it keeps
    shown: dict[int, Reaction] = field(default_factory=dict)  # likewise, but it hands the item back
    shop_opened: Reaction = ()
    shop_closed: Reaction = ()
    player_bought: Reaction = ()
    player_sold: Reaction = ()


class WeenieTemplate(Struct, frozen=True):
    """One class of object. Its name is string 1, and its Setup, MotionTable and icon are data ids 1, 2 and 8.

    A stackable class gives the value and burden of one (ints 15 and 13), and the largest stack (int 11).
    """

    weenie_class: int
    class_name: str  # one word, for commands such as @create
    weenie_type: WeenieType
    ints: dict[int, int] = field(default_factory=dict)
    floats: dict[int, float] = field(default_factory=dict)
    bools: dict[int, bool] = field(default_factory=dict)
    strings: dict[int, str] = field(default_factory=dict)
    data_ids: dict[int, int] = field(default_factory=dict)
    destination: Position | None = None  # a portal's
    # An item's own spells, or those that a creature casts. There 2 + p is the chance p at each attack.
    spell_book: dict[int, float] = field(default_factory=dict)
    attributes: dict[int, int] = field(default_factory=dict)  # by stats.STRENGTH and the rest
    vitals: dict[int, int] = field(default_factory=dict)  # by stats.HEALTH; added to what the attributes give
    skills: dict[int, InnateSkill] = field(default_factory=dict)
    body_parts: dict[int, BodyPart] = field(default_factory=dict)  # 0 the head, to 8 the foot
    contents: tuple[Supply, ...] = ()  # of a chest or a pack, or of a creature's corpse
    wielded: tuple[Supply, ...] = ()
    wares: tuple[int, ...] = ()  # the classes of which a vendor never runs out
    reactions: Reactions = Reactions()

    @property
    def name(self) -> str:
        return self.strings.get(1, self.class_name)
