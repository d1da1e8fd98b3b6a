"""Space: the physics world, which places bodies and steps them."""

import math
import time
from collections.abc import Callable, Iterable
from typing import Final

from common.dat.library import Dats
from common.geometry import (
    EPSILON,
    ZERO,
    Frame,
    Vec3,
    add,
    dot,
    length,
    multiply,
    normalized,
    rotate,
    scale,
    unit,
)
from common.position import BLOCK_SIZE, Position, is_indoors, outdoor_cell
from common.world.static_world import StaticWorld
from services.sim.physics.body import GRAVITY, INELASTIC, MAX_SPEED, Body
from services.sim.physics.body_index import BodyIndex, made_way
from services.sim.physics.collider import Collider
from services.sim.physics.fast_path import FastPath
from services.sim.physics.landblock_manager import FARTHEST, LandblockManager
from services.sim.physics.loaded_landblock import WALKABLE
from services.sim.physics.nearby_shapes import NearbyShapeCache
from services.sim.physics.solids import posed
from services.sim.physics.sweep import STUCK, Sweep, conform

FALL: Final = 9.8
MIN_SPEED: Final = 0.25

_CACHED_MODELS: Final = 3000  # models and cells in the static world's cache, besides those in use
_ANKLE: Final = 0.1  # where a body without spheres is looked for, since its origin lies in the floor


class Space:
    """Only `stream` reads `clock`, so it decides the tick on which land is ready, and nothing else.

    Bodies wait for their land, and planning has less to do on land that is already loaded.
    """

    def __init__(self, dats: Dats, clock: Callable[[], float] = time.perf_counter) -> None:
        self.static_world = StaticWorld(dats, _CACHED_MODELS)
        self.land = LandblockManager(self.static_world, clock)
        self.shape_cache = NearbyShapeCache(self.land)
        self.body_index = BodyIndex()
        self.fast_path = FastPath(self.land, self.shape_cache, self.body_index)

    def stream(self, cells: Iterable[int], budget: float) -> None:
        """Load the land around these cells for about `budget` seconds, and drop what is far from them all.

        Call it every tick. Until the first call, land is loaded at once wherever it is needed.
        """
        self.land.stream(cells, budget)

    def ready(self, cell: int) -> bool:
        """Whether this cell's landblock has finished loading, even if the DAT files have nothing for it."""
        return self.land.block(cell >> 16) is not None

    def place(self, body: Body, position: Position) -> None:
        """Put a body exactly here, in the cell that really holds it, touching nothing.

        The cell is taken on trust unless it is `ready`. A position that is not a number is ignored.
        """
        if not (position.finite and length(position.world) < FARTHEST):
            return
        body.cell = position.cell
        body.x, body.y, body.z = position.world
        body.rotation = normalized(position.rotation)
        body.contact = body.on_walkable = body.in_water = False
        body.wall, body.wedged = None, 0
        self._repair_cell(body)
        self._index(body)

    def set_pose(self, body: Body, pose: tuple[Frame, ...]) -> None:
        """Put a body's collision meshes in these frames, one for each part from the first on."""
        if pose != body.pose:
            body.pose = pose
            self._index(body)

    def settle(self, body: Body) -> None:
        """Stand a body on the ground, if there is any within a step of its feet.

        Where there is no land to ask, it is taken to be standing.
        """
        if body.collider and self._has_land(body):
            sweep = Sweep(self.land, self.shape_cache, self.body_index, body, body.collider)
            sweep.settle()
            self._adopt(body, sweep)
        elif body.cell:
            body.ground, body.contact = (0.0, 0.0, 1.0, -body.z), True
            _set_walkable(body, True)

    def remove(self, body: Body) -> None:
        self.body_index.remove(body)
        body.cell, body.neighbours = 0, []

    def step(self, body: Body, dx: float, dy: float, dz: float, dt: float) -> bool:
        """Move a body by this offset and by its velocity, as far as the world lets it. True if it moved."""
        collider = body.collider
        walking = body.on_walkable and body.velocity == ZERO and body.omega == ZERO
        if collider and walking:
            if body.wall is None:
                if self.fast_path.walk(body, collider, dx, dy, dz):
                    return True
            elif length(conform(body.ground, body.wall, dx, dy, dz)) < EPSILON:
                _press_on_wall(body, (dx, dy, dz))
                return False
            if not (dx or dy or dz):
                return False
        before = (body.cell, body.x, body.y, body.z, body.rotation)
        if body.omega != ZERO:
            _spin(body, dt)
        if collider and self._has_land(body):
            self._sweep(body, collider, (dx, dy, dz) if walking else add((dx, dy, dz), _integrate(body, dt)))
        else:
            body.velocity = ZERO
        return before != (body.cell, body.x, body.y, body.z, body.rotation)

    def _sweep(self, body: Body, collider: Collider, offset: Vec3) -> None:
        dx, dy, dz = offset
        if not math.hypot(dx, dy, dz) < BLOCK_SIZE:
            return
        sweep = Sweep(self.land, self.shape_cache, self.body_index, body, collider)
        if not sweep.run(dx, dy, dz):
            _press_on_wall(body, offset)
            return
        was_walking = body.on_walkable
        if sweep.halted:
            body.velocity = ZERO
        self._adopt(body, sweep)
        body.wall = unit(sweep.wall) if sweep.wall and length(sweep.wall) > EPSILON else None
        body.neighbours = sweep.neighbours
        body.wedged = sweep.wedged % STUCK
        if sweep.wedged > 1:
            body.velocity = ZERO
        elif sweep.hit and not (was_walking and body.on_walkable):
            _bounce(body, sweep.hit)

    def _adopt(self, body: Body, sweep: Sweep) -> None:
        ground = sweep.test.ground
        body.cell = sweep.cell
        body.x, body.y, body.z = sweep.origin
        self.body_index.follow(body)
        body.contact = ground is not None
        body.in_water = body.contact and sweep.test.water
        if ground:
            body.ground = ground
        _set_walkable(body, ground is not None and ground[2] >= WALKABLE)

    def _index(self, body: Body) -> None:
        if body.setup and body.cell:
            self.body_index.add(body, posed(self.static_world.shape(body.setup), body.pose))

    def _has_land(self, body: Body) -> bool:
        block = self.land.block(body.cell >> 16) if body.cell else None
        if block is None:
            return False
        return body.cell in block.contents.cells if is_indoors(body.cell) else bool(block.squares)

    def _repair_cell(self, body: Body) -> None:
        lift = rotate(body.rotation, body.collider.lower.centre) if body.collider else (0.0, 0.0, _ANKLE)
        x, y, z = add((body.x, body.y, body.z), lift)
        if not is_indoors(body.cell):
            body.cell = outdoor_cell(x, y)
        block = self.land.block(body.cell >> 16)
        if block is None:
            return
        contents, local = block.contents, (x - block.west, y - block.south, z)
        claimed = contents.cells.get(body.cell)
        room = claimed if claimed and claimed.holds(*local) else contents.cell_holding(*local)
        if room:
            body.cell = room.id
        elif claimed and claimed.record.seen_outside:
            body.cell = outdoor_cell(x, y)


def _press_on_wall(body: Body, offset: Vec3) -> None:
    """A body that presses squarely on a wall stays where it first stopped, and does not creep closer as its
    strides shorten. So the wall is forgotten only if it may really be gone.
    """
    if body.neighbours and offset != ZERO and made_way(body):
        body.wall = None


def _set_walkable(body: Body, on_walkable: bool) -> None:
    if on_walkable:
        body.omega = ZERO
    if body.on_walkable != on_walkable:
        body.on_walkable = on_walkable
        if body.on_ground_change:
            body.on_ground_change(on_walkable)


def _integrate(body: Body, dt: float) -> Vec3:
    """How far its velocity carries the body, after friction. Gravity then changes that velocity."""
    pull = FALL if body.state & GRAVITY and not body.on_walkable else 0.0
    velocity, offset = body.velocity, ZERO
    speed = length(velocity)
    if not speed < math.inf:
        velocity = ZERO
    elif speed > 0.0:
        if speed > MAX_SPEED:
            velocity = scale(velocity, MAX_SPEED / speed)
        normal = body.ground[:3]
        away = dot(velocity, normal)
        if body.on_walkable and away < MIN_SPEED:
            kept = math.pow(max(1.0 - body.friction, 0.0), dt)
            velocity = scale(add(velocity, scale(normal, -away)), kept)
        if speed * speed < MIN_SPEED * MIN_SPEED + EPSILON:
            velocity = ZERO
        offset = (velocity[0] * dt, velocity[1] * dt, velocity[2] * dt - pull * dt * dt / 2.0)
    body.velocity = (velocity[0], velocity[1], velocity[2] - pull * dt)
    return offset


def _bounce(body: Body, normal: Vec3) -> None:
    into = dot(body.velocity, normal)
    if body.state & INELASTIC:
        body.velocity = ZERO
    elif into < 0.0:
        body.velocity = add(body.velocity, scale(normal, -into * (1.0 + body.elasticity)))


def _spin(body: Body, dt: float) -> None:
    angle = length(body.omega) * dt
    if 0.0 < angle < math.inf:
        x, y, z = scale(unit(body.omega), math.sin(angle / 2.0))
        body.rotation = normalized(multiply((math.cos(angle / 2.0), x, y, z), body.rotation))
    else:
        body.omega = ZERO
