"""What spells do. The DAT's spell table gives only their names, costs, ranges and durations."""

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


class Tie(Struct, frozen=True):
    index: int  # 1 a life stone, 2 the first portal tie, 3 the second


class Recall(Struct, frozen=True):
    index: int  # 1 the life stone last used, 2 the tied one, 3 the last portal, 4 and 5 the portal ties


class SummonPortal(Struct, frozen=True):
    link: int  # which portal tie, 1 or 2


SpellEffect = StatChange | Boost | Bolt | VitalTransfer | Dispel | Tie | Recall | SummonPortal
