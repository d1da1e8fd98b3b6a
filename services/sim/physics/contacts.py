"""The narrow phase: what a collider touches at a candidate position, and where it would come to rest."""

from typing import Final

from common.dat.fields import Plane
from common.geometry import EPSILON, Quat, Vec3, add, dot, rotate
from common.position import BLOCK_SIZE
from services.sim.physics.collider import Collider
from services.sim.physics.landblock_manager import LandblockManager
from services.sim.physics.loaded_landblock import WALKABLE, LoadedLandblock
from services.sim.physics.shapes import WorldPolygon, WorldShape

LANDABLE: Final = 0.0871557  # ground whose normal has more z than this can be landed on, and slid down
SLIP: Final = 0.04  # the steps, up and down, of a body on ground too steep to walk

# How far beyond its allowance a collider may be moved to rest on something, as a share of the allowance.
_FACE_LEEWAY: Final = 0.5
_LEEWAY: Final = 0.1
_PASSES: Final = 5


class ContactTest:
    """`x`, `y` and `z` are the candidate position of the lower sphere's centre.

    The lower sphere is called the foot, and the upper one the head.
    """

    def __init__(self, land: LandblockManager, collider: Collider, rotation: Quat, swims: bool) -> None:
        self.land = land
        self._block: LoadedLandblock | None = None  # where the terrain was last asked for
        self.collider = collider
        self.swims = swims  # may cross the open sea
        foot, self.radius = collider.lower
        head, self.head_radius = collider.upper or (foot, 0.0)
        if not collider.upright or rotation[1] or rotation[2]:
            foot, head = rotate(rotation, foot), rotate(rotation, head)
        self.foot = foot  # from the body's origin to the lower centre
        self.head = (head[0] - foot[0], head[1] - foot[1], head[2] - foot[2])  # from there to the upper
        self.x = self.y = self.z = 0.0
        self.shapes: list[WorldShape] = []
        self.open_air = True  # whether the terrain counts
        self.ground: Plane | None = None
        self.water = False
        self.ledge: WorldPolygon | None = None  # the face that last lifted it

    def begin_at(self, centre: Vec3) -> None:
        self.x, self.y, self.z = centre
        self.ground = self.ledge = None

    def spheres_at(self, centre: Vec3) -> list[tuple[Vec3, float]]:
        foot = (centre, self.radius)
        return [foot, (add(centre, self.head), self.head_radius)] if self.head_radius else [foot]

    def terrain(self) -> tuple[float, Plane, bool] | None:
        """How far the lowest point is above the terrain along its normal, its plane, and whether it is wet.

        None where one cannot be: at sea, off the map, on land that is not loaded.
        """
        x, y = self.x, self.y
        block = self._block
        if block is None or not (0.0 <= x - block.west < BLOCK_SIZE and 0.0 <= y - block.south < BLOCK_SIZE):
            block = self._block = self.land.block_at(x, y)
        if block is None or not (block.passable or (self.swims and block.squares)):
            return None
        plane, depth = block.ground(x, y)
        nx, ny, nz, d = plane
        return nx * x + ny * y + nz * (self.z - self.radius) + d + depth, plane, depth > 0.0

    def at_foot(self) -> list[WorldShape]:
        return self._touching(self.x, self.y, self.z, self.radius)

    def at_head(self) -> list[WorldShape]:
        if not self.head_radius:
            return []
        x, y, z = self.head
        return self._touching(self.x + x, self.y + y, self.z + z, self.head_radius)

    def _touching(self, x: float, y: float, z: float, radius: float) -> list[WorldShape]:
        touched, low, high = [], z - radius, z + radius
        for shape in self.shapes:
            if shape.top >= low and shape.bottom <= high and shape.touches(x, y, z, radius):
                touched.append(shape)
        return touched

    def clear(self) -> bool:
        return not (self.shapes and (self.at_foot() or self.at_head()))

    def face_under(self, x: float, y: float, z: float) -> WorldPolygon | None:
        """The walkable face that a foot with that centre stands on."""
        for shape in self.shapes:
            if (
                isinstance(shape, WorldPolygon)
                and shape.has_top(WALKABLE)
                and shape.touches(x, y, z - self.radius, self.radius)
            ):
                return shape
        return None

    def ignore_overlaps(self, start: Vec3, piece: Vec3) -> bool:
        """Drop the shapes that it overlapped at the start, unless it heads further in. True if any were.

        A server may put a body anywhere, and a door may shut on it.
        """
        spheres = self.spheres_at(start)

        def holds_back(shape: WorldShape) -> bool:
            for centre, radius in spheres:
                if shape.touches(*centre, radius):
                    behind = isinstance(shape, WorldPolygon) and shape.height_of(*centre) < 0.0
                    return not behind and dot(shape.normal(*centre, radius, 0.0), piece) < -EPSILON
            return True

        before, self.shapes = len(self.shapes), [shape for shape in self.shapes if holds_back(shape)]
        return len(self.shapes) < before

    def rest(self, back: Vec3, slope: float) -> bool:
        """Retreat along `back` until on top of all that the foot was in, and note that as the ground.

        Faces with a normal's z of `slope` or less are not stood on. False if the retreat would be too long.
        """
        left = 1.0
        radius = self.radius
        if self.open_air and not (back[0] or back[1]):
            terrain = self.terrain()
            if terrain is None:
                return False
            gap, plane, wet = terrain
            if gap <= EPSILON:
                self.ground, self.water = plane, wet
            if gap < -EPSILON:
                lift = -gap / plane[2]
                if lift > back[2] * (1.0 + _LEEWAY):
                    return False
                self.z += lift
                left -= lift / back[2]
        for _ in range(_PASSES):
            lifted = False
            for shape in self.shapes:
                if not shape.touches(self.x, self.y, self.z, radius):
                    continue
                support = shape.support(self.x, self.y, self.z, radius, back, slope)
                if support is None:
                    continue
                share, plane = support
                if isinstance(shape, WorldPolygon):
                    if share > left + _FACE_LEEWAY:
                        continue
                    self.ledge = shape
                elif not 0.0 < share <= left + _LEEWAY:
                    return False
                self.x += back[0] * share
                self.y += back[1] * share
                self.z += back[2] * share
                self.ground, self.water = plane, False
                left -= share
                lifted = True
            if not lifted or len(self.shapes) == 1:
                break
        return True

    def step_up(self, height: float, slope: float) -> bool:
        """Rise onto what the foot has run into. If that fails it is back where it was, with no ground."""
        z = self.z
        self.ground = None
        climbed = self.rest((0.0, 0.0, height), slope) and self._grounded(slope) and self.clear()
        self.ledge = None
        if not climbed:
            self.z, self.ground = z, None
        return climbed

    def step_down(self, depth: float, slope: float, edge_slide: bool) -> bool:
        """Sink onto the ground within `depth`. With `edge_slide`, refuse to hang far over a drop.

        If that fails, `ground` and `ledge` tell what it found, and the caller must restore `z`.
        """
        drop, drops = self.collider.drops(depth)
        for _ in range(drops):
            self.z -= drop
            if (
                self.rest((0.0, 0.0, drop), slope)
                and self._grounded(slope)
                and (not edge_slide or self._well_supported(drop, slope))
                and self.clear()
            ):
                self.ledge = None
                return True
        return False

    def stand(self) -> bool:
        """Step up or down to the ground, ignoring walls and anything else that it was placed inside."""
        rise, overhead = max(self.collider.step_up, self.radius), self.at_head()
        self.shapes = [
            shape
            for shape in self.shapes
            if shape not in overhead and shape.has_top(LANDABLE) and shape.climb(self.z, self.radius) <= rise
        ]
        return self.step_up(rise, LANDABLE) or self.step_down(
            max(self.collider.step_down, SLIP), LANDABLE, False
        )

    def _grounded(self, slope: float) -> bool:
        return self.ground is not None and self.ground[2] >= slope

    def _well_supported(self, drop: float, slope: float) -> bool:
        x, y, overhang = self.x, self.y, self.collider.overhang
        if self.ledge is None or self.ledge.bears(x, y, overhang):
            return True
        self.z -= drop
        below = self.at_foot()
        terrain = self.terrain() if self.open_air else None
        self.z += drop
        if terrain and terrain[0] < -EPSILON:
            return True
        return any(shape.has_top(slope) and shape.bears(x, y, overhang) for shape in below)
