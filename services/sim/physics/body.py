"""Body: the physics state of one object, with its position, velocity and collision shape."""

import math
from collections.abc import Callable
from typing import Final

from common.dat.fields import Plane
from common.dat.models import Setup
from common.geometry import IDENTITY, ZERO, Frame, Quat, Vec3
from common.messages.flags import PhysicsState
from common.position import Position
from common.world.shapes import CollisionModel
from common.world.spatial_hash import SpatialHash
from services.sim.physics.collider import collider_of
from services.sim.physics.solids import Solid

# The bits that movement heeds, as plain ints, since every step tests them.
STATIC: Final = PhysicsState.STATIC.value
ETHEREAL: Final = PhysicsState.ETHEREAL.value
MISSILE: Final = PhysicsState.MISSILE.value
GRAVITY: Final = PhysicsState.GRAVITY.value
HIDDEN: Final = PhysicsState.HIDDEN.value
INELASTIC: Final = PhysicsState.INELASTIC.value
EDGE_SLIDE: Final = PhysicsState.EDGE_SLIDE.value

MAX_SPEED: Final = 50.0
INTANGIBLE: Final = ETHEREAL | MISSILE | HIDDEN


class Body:
    """Moved by a Space, which alone writes `cell`, `x`, `y` and `z` (world coordinates) and the contact.

    One whose setup has no spheres, such as a door, may block others but only moves when it is placed.
    """

    __slots__ = (
        "bounding_radius", "buckets", "cell", "collider", "contact", "creature", "door", "elasticity",
        "friction", "grid", "ground", "height", "impenetrable", "in_water", "model", "neighbours", "omega",
        "on_ground_change", "on_walkable", "phantom", "player", "player_killer", "player_killer_lite",
        "portal", "pose", "radius", "refile_east", "refile_north", "refile_south", "refile_west", "rotation",
        "scale", "setup", "solid", "solid_at", "state", "velocity", "wall", "wedged", "x", "y", "z",
    )  # fmt: skip

    def __init__(self, setup: Setup | None, scale: float = 1.0, state: int = GRAVITY | EDGE_SLIDE) -> None:
        self.setup = setup
        self.scale = scale if 0.0 < scale < math.inf else 1.0
        self.state = state
        self.radius = setup.radius * self.scale if setup else 0.0
        self.height = setup.height * self.scale if setup else 0.0
        self.collider = collider_of(setup, self.scale)
        self.friction = 0.95
        self.elasticity = 0.05

        self.creature = False
        self.player = False
        self.player_killer = False
        self.player_killer_lite = False
        self.impenetrable = False
        self.door = False
        self.portal = False  # walking into it teleports, so paths keep clear
        self.phantom = False  # it meets the land and no other body, as the planner's stand-in does

        self.cell = 0  # while it is in no space
        self.x = self.y = self.z = 0.0
        self.rotation: Quat = IDENTITY
        self.velocity: Vec3 = ZERO
        self.omega: Vec3 = ZERO

        self.contact = False  # with any ground, however steep
        self.on_walkable = False
        self.in_water = False
        self.ground: Plane = (0.0, 0.0, 1.0, 0.0)  # the plane of the last contact
        self.on_ground_change: Callable[[bool], None] | None = None  # told when `on_walkable` flips

        # What its space remembers from step to step.
        self.wall: Vec3 | None = None  # the level normal of what it slid along
        self.neighbours: list[tuple[Body, Solid]] = []  # the bodies within reach then, as they stood
        self.wedged = 0  # steps for which it has been blocked in the air
        self.pose: tuple[Frame, ...] = ()  # of its first parts; the others are at rest
        self.model = CollisionModel()  # what it blocks others with
        self.bounding_radius = 0.0  # of that model; 0 while the body is not in the BodyIndex
        self.grid: SpatialHash[Body] | None = None  # the one that holds it, in these buckets
        self.buckets: list[float] = []
        self.refile_west = self.refile_east = 0.0  # those buckets will do while it stays within these bounds
        self.refile_south = self.refile_north = 0.0
        self.solid: Solid | None = None
        self.solid_at: tuple[float, float, float, Quat] | None = None

    @property
    def position(self) -> Position:
        return Position.in_cell(self.cell, (self.x, self.y, self.z), self.rotation)

    @property
    def at_rest(self) -> bool:
        """Whether a step without an offset would leave it as it is."""
        if self.omega != ZERO:
            return False
        if self.collider is None:
            return True
        return self.velocity == ZERO and (self.on_walkable or not self.state & GRAVITY)

    def launch(self, velocity: Vec3) -> None:
        """Leave the ground at this velocity, in world axes, without calling `on_ground_change`."""
        self.contact = self.on_walkable = self.in_water = False
        self.velocity = velocity

    def blocks(self, mover: "Body") -> bool:
        if self is mover or self.state & INTANGIBLE or mover.phantom:
            return False
        if mover.state & INTANGIBLE and not self.state & STATIC:
            return False
        if not (self.player and mover.player) or self.impenetrable or mover.impenetrable:
            return True
        return (self.player_killer and mover.player_killer) or (
            self.player_killer_lite and mover.player_killer_lite
        )
