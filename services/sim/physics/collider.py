"""Collider: the one or two spheres that a moving body collides with, and its step heights."""

import math
from typing import Final

from common.dat.fields import Sphere
from common.dat.models import Setup
from common.geometry import EPSILON, length, scale, subtract

_SMALLEST: Final = 0.01  # radius; the sweep goes a radius at a time
_LARGEST: Final = 30.0  # of any measure; the sweep looks that far around


class Collider:
    def __init__(self, lower: Sphere, upper: Sphere | None, step_up: float, step_down: float) -> None:
        self.lower = lower
        self.upper = upper
        self.step_up = step_up
        self.step_down = step_down
        (x, y, z), radius = lower
        spheres = (lower, upper) if upper else (lower,)
        self.piece = radius * 0.66  # a level move up to this long is swept in one piece on any walkable slope
        self.overhang = radius / 2.0  # how far its centre may be beyond an edge
        self.sole = radius - z  # the height of its origin above the ground
        self.outer_radius = max(math.hypot(cx, cy) + size for (cx, cy, _), size in spheres)
        self.upright = not any(cx or cy for (cx, cy, _), _ in spheres)  # turning does not move the spheres
        # Whether it finds the ground again after every piece of a walk on one slope, wherever it faces.
        self.takes_fast_path = (
            not (x or y) and step_down >= 0.51 * radius and (bool(upper) or step_down <= 2.0 * radius)
        )

        # How far one piece of a sweep can reach from the lower centre, sideways and up or down.
        # Both are rounded up, so that colliders of about one size share their NearbyShapes.
        self.height = head = max(length(subtract(centre, lower.centre)) + size for centre, size in spheres)
        self.reach = math.ceil(1.5 * (self.outer_radius + math.hypot(x, y) + radius)) / 1.5
        self.span = float(math.ceil(radius + max(head + 1.5 * step_up, radius + 1.5 * step_down)))
        self.drop = self.drops(step_down)[0]  # how far a walker's foot first sinks to find the ground

    def drops(self, depth: float) -> tuple[float, int]:
        """The size and number of the steps in which the foot sinks, so that it cannot miss a floor."""
        diameter = 2.0 * self.lower.radius
        if depth > diameter and not self.upper:
            return self.lower.radius / 2.0, 1
        drops = 1 if depth <= diameter else max(2, math.ceil(depth / diameter))
        return min(depth / drops, diameter - 4.0 * EPSILON), drops


def collider_of(setup: Setup | None, size: float) -> Collider | None:
    """Made of the setup's first two spheres. None if it has none, or if their sizes are absurd."""
    if setup is None or not setup.spheres:
        return None
    spheres = [Sphere(scale(centre, size), radius * size) for centre, radius in setup.spheres[:2]]
    if not all(_SMALLEST <= radius < _LARGEST and length(centre) < _LARGEST for centre, radius in spheres):
        return None
    up, down = (
        min(step * size, _LARGEST) if step > 0.0 else 0.0 for step in (setup.step_up, setup.step_down)
    )
    return Collider(spheres[0], spheres[1] if len(spheres) > 1 else None, up, down)
