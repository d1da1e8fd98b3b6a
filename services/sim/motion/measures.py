"""The angle and distance calculations of the MoveToManager."""

import math

from common.geometry import EPSILON
from common.motion_commands import TURN_RIGHT


def clockwise_gap(a: float, b: float) -> float:
    """How far one turns right from heading b to reach heading a."""
    gap = a - b
    if abs(gap) < EPSILON:
        return 0.0
    return gap + 360.0 if gap < 0.0 else gap


def angle_turned(a: float, b: float, turn: int) -> float:
    """How far one turns from heading b to reach heading a, going the way of this turn command."""
    gap = clockwise_gap(a, b)
    return gap if turn == TURN_RIGHT or gap == 0.0 else 360.0 - gap


def has_passed(heading: float, goal: float, turn: int) -> bool:
    """Whether a turn has gone beyond its goal. Meeting it exactly counts only when turning left."""
    beyond_on_the_right = heading > goal if abs(heading - goal) <= 180.0 else heading < goal
    return beyond_on_the_right == (turn == TURN_RIGHT)


def cylinder_distance(distance: float, dz: float, radii: float, height: float, other_height: float) -> float:
    """The gap between two upright cylinders, which is clearly negative once they overlap.

    `distance` and `dz` lead from this one's feet to the other's, and `radii` is the sum of both.
    """
    reach = distance - radii
    rise = dz - height if dz >= 0.0 else -dz - other_height
    if rise > 0.0:
        return math.sqrt(rise * rise + reach * reach) if reach > 0.0 else rise
    return reach if reach > 0.0 else -math.sqrt(rise * rise + reach * reach)
