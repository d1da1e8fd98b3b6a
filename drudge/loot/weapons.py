"""What a loot profile reckons that an item would be worth with its own spells cast, and when tinkered."""

import math
from typing import Final

from drudge.loot import keys
from drudge.loot.candidate import Candidate

_ARMOUR, _TIMES_TINKERED, _IMBUED, _ELEMENTAL_BONUS = 28, 171, 179, 204  # integer keys
_MELEE_DEFENCE, _MANA_CONVERSION, _ELEMENTAL_FACTOR = 29, 144, 152  # real keys

# For each key, what the cantrips add to it, by spell id. No DAT table says so.
_INTEGER_BONUSES: Final = {
    keys.DAMAGE: {2598: 2, 2586: 4, 4661: 7, 6089: 10},
    _ARMOUR: {2604: 20, 2592: 40, 4667: 60, 6095: 80},
}
_REAL_BONUSES: Final = {
    keys.ATTACK_FACTOR: {2603: 0.03, 2591: 0.05, 4666: 0.07, 6094: 0.09},
    _MELEE_DEFENCE: {2600: 0.03, 3985: 0.04, 2588: 0.05, 4663: 0.07, 6091: 0.09},
    _ELEMENTAL_FACTOR: {3251: 0.01, 3250: 0.03, 4670: 0.05, 6098: 0.07},
}
_REAL_FACTORS: Final = {
    _MANA_CONVERSION: {3201: 1.05, 3199: 1.1, 3202: 1.15, 3200: 1.2, 6086: 1.25, 6087: 1.3},
}

_MOST_TINKERS: Final = 10
_BLOOD_DRINKER: Final = 24  # the damage that the best weapon spell adds
_IRON, _GRANITE, _BRASS_OR_VELVET = 1, 0.8, 0.01  # a tinker's effect on damage, variance, defence or attack


def buffed_integer(item: Candidate, key: int) -> int:
    bonuses, spells = _INTEGER_BONUSES.get(key, {}), item.spell_ids()
    value = keys.find_integer(item, key)
    return 0 if value is None else value + sum(bonuses.get(spell, 0) for spell in spells)


def buffed_real(item: Candidate, key: int) -> float:
    bonuses, factors, spells = _REAL_BONUSES.get(key, {}), _REAL_FACTORS.get(key, {}), item.spell_ids()
    if (value := keys.find_real(item, key)) is None:
        return 0.0
    factor = math.prod(factors.get(spell, 1.0) for spell in spells)
    return value * factor + sum(bonuses.get(spell, 0.0) for spell in spells)


def mean_damage(item: Candidate) -> float:
    return buffed_integer(item, keys.DAMAGE) * (1 - keys.real(item, keys.VARIANCE) / 2)


def missile_damage(item: Candidate) -> float:
    from_factor = (keys.real(item, keys.DAMAGE_FACTOR) - 1) * 100 / 3
    return buffed_integer(item, keys.DAMAGE) + from_factor + keys.integer(item, _ELEMENTAL_BONUS)


def can_be_tinkered_to(item: Candidate, score: float, defence: float, attack: float) -> bool:
    """The tinkers left go to defence and to attack until those are reached, and then to the score."""
    left = _tinkers_left(item)
    for key, target in (_MELEE_DEFENCE, defence), (keys.ATTACK_FACTOR, attack):
        value = buffed_real(item, key)
        while value < target and left > 0:
            value, left = value + _BRASS_OR_VELVET, left - 1
        if value < target:
            return False
    weapon = buffed_integer(item, keys.DAMAGE), keys.real(item, keys.VARIANCE)
    for _ in range(left):
        damage, variance = weapon
        weapon = max((damage + _IRON, variance), (damage, variance * _GRANITE), key=_score)
    return _score(weapon) >= score


def _tinkers_left(item: Candidate) -> int:
    """One is kept for an imbue, if the item has none yet."""
    left = _MOST_TINKERS - keys.integer(item, _TIMES_TINKERED) - (not keys.integer(item, _IMBUED))
    return min(max(left, 0), _MOST_TINKERS) if item.weenie.material_type else 0


def _score(weapon: tuple[int, float]) -> float:
    """The mean damage of a blow, if one in ten is critical and does twice the most."""
    damage, variance = weapon
    return (damage + _BLOOD_DRINKER) * (1.1 - 0.45 * variance)
