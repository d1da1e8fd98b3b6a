"""The arithmetic of a fight: chances, damage, speed and stamina. The figures are ACE's."""

import math
from random import Random
from typing import Final, NamedTuple

CRITICAL_CHANCE: Final = 0.1
UNARMED_TIME: Final = 40  # the weapon speed of bare hands and claws; lower is faster

_HALF_DAMAGE_ARMOUR: Final = 200 / 3
_MAX_MISSILE_RANGE: Final = 77.7  # metres
_GRAVITY: Final = 9.8
_WEIGHT_CLASSES: Final = (1600, 1200, 700)  # burden in the hands
_STAMINA_BY_WEIGHT: Final = ((1.5, 1, 1), (3, 2, 1), (6, 4, 2))  # for each third of the power bar


class Odds(NamedTuple):
    """What one blow can do to its target, after armour."""

    to_hit: float
    least: float
    most: float


class Blow(NamedTuple):
    damage: int
    critical: bool = False


def roll_blow(rng: Random, odds: Odds) -> Blow | None:
    """None for a blow that is evaded. A critical one does twice the most."""
    if rng.random() >= odds.to_hit:
        return None
    if rng.random() < CRITICAL_CHANCE:
        return Blow(round(2 * odds.most), critical=True)
    return Blow(round(rng.uniform(odds.least, odds.most)))


def chance_to_hit(attack: float, defence: float) -> float:
    """Even at equal skills, and 95 % at a lead of 100."""
    return (1.0 + math.tanh(0.015 * (attack - defence))) / 2


def attribute_factor(value: int, ranged: bool) -> float:
    """What strength adds to a blow, or coordination to a shot."""
    return 1.0 + max(value - 55, 0) * (0.008 if ranged else 0.011)


def armour_factor(level: float) -> float:
    """The share of a blow that gets through. Armour below zero makes it worse."""
    ratio = level / _HALF_DAMAGE_ARMOUR
    return 1 / (1 + ratio) if ratio > 0 else 1 - ratio


def animation_speed(quickness: int, weapon_time: int) -> float:
    return 1.0 / min(max(1.0 - quickness / 300 + weapon_time / 150, 0.5), 2.0)


def attack_stamina(power: float, held_burden: int, endurance: int) -> int:
    cost = 0.0
    third = (power >= 0.33) + (power >= 0.66)
    for weight, points in zip(_WEIGHT_CLASSES, _STAMINA_BY_WEIGHT[third], strict=True):
        times, held_burden = divmod(held_burden, weight)
        cost += times * points
    return max(round(cost * min(max(1.0 - (endurance - 50) / 480, 0.5), 1.0)), 1)


def missile_range(launch_speed: float) -> float:
    return min(launch_speed**2 / _GRAVITY, _MAX_MISSILE_RANGE)
