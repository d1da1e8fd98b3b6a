"""The fast path for a step that meets nothing, which is most steps. It gives what the sweep would give.

Calls cost more than all the arithmetic here, so some of what other modules offer as methods is spelt out.
"""

import math
from typing import Final

from common.dat.fields import Plane
from common.geometry import EPSILON
from common.position import CELL_SIZE, is_indoors, outdoor_cell
from common.world.spatial_hash import BUCKET_SIZE, MARGIN, bucket_at
from services.sim.physics.body import Body
from services.sim.physics.body_index import BodyIndex
from services.sim.physics.collider import Collider
from services.sim.physics.landblock_manager import LandblockManager, landblock_at
from services.sim.physics.loaded_landblock import WALKABLE
from services.sim.physics.nearby_shapes import NearbyShapeCache
from services.sim.physics.shapes import WorldPolygon, WorldShape
from services.sim.physics.sweep import conform

_SHORTEST: Final = 0.001


class FastPath:
    def __init__(self, land: LandblockManager, shape_cache: NearbyShapeCache, body_index: BodyIndex) -> None:
        self._land = land
        self._shape_cache = shape_cache
        self._body_index = body_index

    def walk(self, body: Body, collider: Collider, dx: float, dy: float, dz: float) -> bool:
        """Move a walking body, if it touches nothing but the ground."""
        east, north, up = conform(body.ground, None, dx, dy, dz)
        stride = math.hypot(east, north)
        _, pitch, roll, _ = body.rotation
        if stride < _SHORTEST or pitch or roll or not collider.takes_fast_path:
            return False
        x, y, z = body.x + east, body.y + north, body.z + up
        if self._is_clear(body, collider, x, y, z, stride):
            return self._body_index.move_unless_blocked(body, collider, x, y, z, stride, bucket_at(x, y))
        in_one_piece = math.hypot(dx, dy, dz) <= collider.lower.radius
        return in_one_piece and self._cross_over(body, collider, x, y, z, stride)

    def open_terrain_ahead(self, body: Body, collider: Collider, east: float, north: float) -> float:
        """How many times a walker can make this level move, on one triangle and clear of statics."""
        block = self._land.loaded.get(body.cell >> 16)
        if block is None or is_indoors(body.cell) or not (block.passable and collider.takes_fast_path):
            return 0.0
        lower, upper, sw_ne, dry, west, south = block.squares[(body.cell & 0xFFFF) - 1]
        x, y, radius = body.x, body.y, collider.outer_radius
        beyond = (y - south) - (x - west) if sw_ne else (x - west) + (y - south) - CELL_SIZE
        if (upper if beyond > 0.0 else lower) != body.ground or radius > MARGIN:
            return 0.0
        if not (0.0 <= x - west < CELL_SIZE and 0.0 <= y - south < CELL_SIZE):
            return 0.0
        size = CELL_SIZE if dry else BUCKET_SIZE  # buckets tile the cell, and each has one depth of water
        times = min(times_within(size, x, east), times_within(size, y, north))
        across = north - east if sw_ne else east + north
        if beyond * across <= 0.0 and across and lower != upper:
            times = min(times, -beyond / across)
        square = east * east + north * north
        for static in self._land.statics_by_cell.near(x, y, radius) or ():
            dx, dy, gap = static.x - x, static.y - y, static.radius + radius
            along, outside = dx * east + dy * north, dx * dx + dy * dy - gap * gap
            if outside <= 0.0:
                return 0.0
            if along > 0.0 and (depth := along * along - square * outside) > 0.0:
                times = min(times, (along - math.sqrt(depth)) / square)
        return times - EPSILON

    def _is_clear(self, body: Body, collider: Collider, x: float, y: float, z: float, stride: float) -> bool:
        """Whether the static world lets it come here."""
        on_terrain, indoors = False, is_indoors(body.cell)
        if not indoors:
            block = self._land.loaded.get(body.cell >> 16)
            if block is None or not block.passable:
                return False
            _, _, _, _, west, south = block.squares[(body.cell & 0xFFFF) - 1]
            if not (0.0 <= x - west < CELL_SIZE and 0.0 <= y - south < CELL_SIZE):
                return False
            plane, depth = block.ground(x, y)
            nx, ny, nz, d = plane
            height = nx * x + ny * y + nz * (z - collider.sole) + d + depth
            on_terrain = plane == body.ground and -EPSILON <= height <= EPSILON
            if on_terrain and not self._near_a_static(x, y, collider.outer_radius + stride):
                return True
            if not on_terrain and height <= EPSILON:
                return False
        if stride > collider.piece:  # the sweep would test the way there too
            return False
        lift = collider.lower.centre[2]
        nearby = self._shape_cache.around(body.cell, body.x, body.y, body.z + lift, collider)
        if nearby.rooms:
            room = nearby.room_holding(x, y, z + lift)
            if room.id != body.cell if room else indoors:
                return False
        if indoors and nearby.exits and nearby.in_exit(x, y, z + lift, collider.height):
            return False
        shapes = nearby.indoor_shapes if indoors else nearby.all_shapes
        return _stands_free(shapes, body.ground, collider, x, y, z + lift, on_terrain)

    def _cross_over(
        self, body: Body, collider: Collider, x: float, y: float, z: float, stride: float
    ) -> bool:
        """Put it on another triangle of dry and open terrain, if that is what lies under this point."""
        landblock = landblock_at(x, y)
        block = None if landblock is None else self._land.loaded.get(landblock)
        if block is None or not block.passable or body.in_water or is_indoors(body.cell):
            return False
        plane, depth = block.ground(x, y)
        nx, ny, nz, d = plane
        if depth or nz < WALKABLE or self._near_a_static(x, y, collider.outer_radius + stride):
            return False
        floor = collider.sole - (nx * x + ny * y + d) / nz
        lift = collider.lower.radius * (1.0 / body.ground[2] - 1.0)  # with which the sweep starts on a slope
        if z + lift - floor >= collider.drop:
            return False
        if not self._body_index.move_unless_blocked(body, collider, x, y, floor, stride, bucket_at(x, y)):
            return False
        body.cell, body.ground = outdoor_cell(x, y), plane
        return True

    def _near_a_static(self, x: float, y: float, reach: float) -> bool:
        for static in self._land.statics.near(x, y, reach) or ():
            if math.hypot(static.x - x, static.y - y) < reach + static.radius:
                return True
        return False


def times_within(size: float, place: float, move: float) -> float:
    """How many times a move along one axis can be made before it leaves its square of a grid of that size."""
    if not move:
        return math.inf
    return ((size if move > 0.0 else 0.0) - place % size) / move


def _stands_free(
    shapes: list[WorldShape],
    ground: Plane,
    collider: Collider,
    x: float,
    y: float,
    z: float,
    on_terrain: bool,
) -> bool:
    """Whether a foot with this centre is over that ground, and neither it nor the head touches anything.

    The sweep finds the ground by lowering the foot, so nothing else that is stood on may lie just below.
    """
    if not collider.upright or (on_terrain and ground[2] < 1.0 - EPSILON):
        return False  # the sweep turns such spheres, and lifts a foot off sloping terrain before it tests it
    (_, _, lift), radius = collider.lower
    (_, _, head_z), head_radius = collider.upper or collider.lower
    reach, low, head_z = collider.outer_radius, z - collider.drop, z + head_z - lift
    west, east, south, north = x - reach, x + reach, y - reach, y + reach
    supported, top = on_terrain, z + collider.height
    for shape in shapes:
        if (
            shape.west > east
            or shape.east < west
            or shape.south > north
            or shape.north < south
            or shape.bottom > top
        ):
            continue
        if isinstance(shape, WorldPolygon) and _same_plane(shape.plane, ground):
            supported = supported or (
                shape.covers(x, y, z) and abs(shape.height_of(x, y, z) - radius) <= EPSILON
            )
        else:
            beneath = shape.has_top(WALKABLE) and shape.touches(x, y, low, radius)
            if beneath or shape.touches(x, y, z, radius) or shape.touches(x, y, head_z, head_radius):
                return False
    return supported


def _same_plane(a: Plane, b: Plane) -> bool:
    return a is b or math.dist(a, b) < 1e-6
