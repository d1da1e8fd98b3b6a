"""The formulas for run rate and jumping, from skills, burden and stamina. A burden of 1.0 is 100 %."""

import math
from typing import Final, NamedTuple

OVERBURDENED: Final = 2.0
_TOP_RUN_SKILL: Final = 800
_TOP_RUN_RATE: Final = 4.5
_LOWEST_JUMP: Final = 0.35
_GRAVITY: Final = 9.8


def load_factor(burden: float) -> float:
    return min(max(OVERBURDENED - burden, 0.0), 1.0)


def run_rate(skill: int, burden: float = 0.0, stamina: int = 1) -> float:
    """How many times faster than its run animation a character runs: the figure that ACE tells observers."""
    if skill >= _TOP_RUN_SKILL:
        return _TOP_RUN_RATE
    if stamina <= 0 or skill <= 0:
        return 1.0
    return 1.0 + 2.75 * load_factor(burden) * skill / (skill + 200)


def jump_height(skill: int, extent: float, burden: float = 0.0, stamina: int = 1) -> float:
    if stamina <= 0 or skill < 0:
        skill = 0
    return max(load_factor(burden) * extent * (22.2 * skill / (skill + 1300) + 0.05), _LOWEST_JUMP)


def launch_speed(height: float) -> float:
    return math.sqrt(2.0 * _GRAVITY * height)


def jump_stamina_cost(extent: float, burden: float = 0.0, player_killer_timer: bool = False) -> int:
    if player_killer_timer:
        return int(100.0 * (1.0 + extent))
    return math.ceil((burden + 0.5) * extent * 8.0 + 2.0)


class Abilities(NamedTuple):
    """The character's stats that affect its motion."""

    run_rate: float = 1.0
    jump_skill: int = 0
    burden: float = 0.0
    stamina: int = 1
