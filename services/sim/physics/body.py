"""A thing with a place, a speed and a shape."""

import math
from collections.abc import Callable
from typing import Any, Final

from common.geometry import IDENTITY, ZERO, Quat, Vec3
from common.position import Position

# The physics-state bits of the wire that movement heeds.
STATIC: Final = 0x1
ETHEREAL: Final = 0x4
MISSILE: Final = 0x40
GRAVITY: Final = 0x400
HIDDEN: Final = 0x4000
INELASTIC: Final = 0x20000
EDGE_SLIDE: Final = 0x400000
FROZEN: Final = 0x1000000

MAX_SPEED: Final = 50.0


class Body:
    """Moved by a Space, which alone writes `cell`, `x`, `y`, `z` and the contact flags."""

    def __init__(self, setup: Any, scale: float = 1.0, state: int = GRAVITY | EDGE_SLIDE) -> None:
        self.setup = setup
        self.scale = scale
        self.state = state
        self.radius: float = setup.radius * scale if setup else 0.0
        self.height: float = setup.height * scale if setup else 0.0
        self.friction = 0.95
        self.elasticity = 0.05
        self.creature = False
        self.player = False
        self.player_killer = False
        self.player_killer_lite = False
        self.impenetrable = False
        self.door = False
        self.cell = 0
        self.x = self.y = self.z = 0.0
        self.rotation: Quat = IDENTITY
        self.velocity: Vec3 = ZERO
        self.omega: Vec3 = ZERO
        self.contact = False
        self.on_walkable = False
        self.in_water = False
        self.ground: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 0.0)
        self.on_ground_change: Callable[[bool], None] | None = None

    @property
    def position(self) -> Position:
        return Position(self.cell, self.x, self.y, self.z, self.rotation)

    @property
    def at_rest(self) -> bool:
        """Whether a step without root motion would leave it as it is."""
        held = self.on_walkable or not self.state & GRAVITY
        return held and self.velocity == ZERO and self.omega == ZERO

    def launch(self, velocity: Vec3) -> None:
        """Leave the ground at this velocity, in world axes, without calling `on_ground_change`."""
        self.contact = self.on_walkable = self.in_water = False
        self.velocity = velocity if math.isfinite(sum(velocity)) else ZERO
