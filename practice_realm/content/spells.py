"""What spells do. The DAT's spell table gives only their names, costs, ranges and durations."""

from enum import Enum, auto

from msgspec import Struct


class StatChange(Struct, frozen=True):
    """An enchantment, with the fields of the same names in `stats.Enchantment`."""

    type: int
    key: int
    value: float


class Boost(Struct, frozen=True):
    """Heals or harms by between `least` and `least + spread` points. Both are negative for harm."""

    vital: int  # stats.HEALTH, STAMINA or MANA
    least: int
    spread: int = 0


class Bolt(Struct, frozen=True):
    """Projectiles, each of which does between `least` and `least + spread` points of damage."""

    damage_type: int
    least: int
    spread: int
    weenie_class: int
    projectiles: int = 1


class VitalTransfer(Struct, frozen=True):
    """Turns a share of one vital into another."""

    source: int  # stats.HEALTH, STAMINA or MANA
    destination: int
    share: float
    loss: float  # the part of that share which is lost on the way
    cap: int = 0  # 0 for none
    flags: int = 5  # from the caster 1 or the target 2; to the caster 4 or the target 8


class Dispel(Struct, frozen=True):
    least_power: int
    most_power: int
    school: int  # 0 for any
    alignment: int = 0  # 0 any, 1 beneficial, 2 harmful
    count: int = -1  # -1 for all


class Place(Enum):
    """Where a recall can lead. A portal stands for its far end."""

    LIFE_STONE = auto()  # the one last used
    TIED_LIFE_STONE = auto()
    LAST_PORTAL = auto()
    FIRST_TIED_PORTAL = auto()
    SECOND_TIED_PORTAL = auto()


class Tie(Struct, frozen=True):
    place: Place


class Recall(Struct, frozen=True):
    place: Place


class SummonPortal(Struct, frozen=True):
    place: Place


SpellEffect = StatChange | Boost | Bolt | VitalTransfer | Dispel | Tie | Recall | SummonPortal
