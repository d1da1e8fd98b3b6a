"""Sweeps a collider through the world: sliding, climbing, landing and keeping to edges.

A move is cut into pieces no longer than the lower sphere's radius, so nothing can be jumped over. Each piece
is tested, deflected by whatever it meets and tested again. One that never comes clear is dropped whole.
"""

import math
from enum import Enum
from typing import Final

from common.dat.fields import Plane
from common.geometry import EPSILON, ZERO, Vec3, cross, dot, scale, unit
from common.position import is_indoors, outdoor_cell
from services.sim.physics.body import EDGE_SLIDE, GRAVITY, MISSILE, Body
from services.sim.physics.body_index import BodyIndex, solid_of
from services.sim.physics.collider import Collider
from services.sim.physics.contacts import LANDABLE, SLIP, ContactTest
from services.sim.physics.landblock_manager import LandblockManager
from services.sim.physics.loaded_landblock import WALKABLE
from services.sim.physics.nearby_shapes import NearbyShapeCache
from services.sim.physics.shapes import WorldPolygon, WorldShape
from services.sim.physics.solids import Box, Solid

MOST_PIECES: Final = 1000
STUCK: Final = 3  # steps blocked in mid-air, after which a body is taken to stand on what holds it

_TRIES: Final = 3
_NOISE: Final = 1e-9
_CORE: Final = 0.7  # of the radius; a body that is this far into another passes on through it


class _Verdict(Enum):
    CLEAR = 0
    DEFLECTED = 1  # the candidate position has been moved, and must be tested again
    BLOCKED = 2


_CLEAR: Final = _Verdict.CLEAR
_DEFLECTED: Final = _Verdict.DEFLECTED
_BLOCKED: Final = _Verdict.BLOCKED


def conform(ground: Plane | None, wall: Vec3 | None, dx: float, dy: float, dz: float) -> Vec3:
    """Project a move onto the ground, and along the wall if it heads into that."""
    if wall and (into := dx * wall[0] + dy * wall[1]) < 0.0:
        if ground is None:
            return dx - wall[0] * into, dy - wall[1] * into, dz
        x, y, z = unit(cross(ground[:3], wall))
        along = x * dx + y * dy + z * dz
        return x * along, y * along, z * along
    if ground is None:
        return dx, dy, dz
    nx, ny, nz, _ = ground
    into = nx * dx + ny * dy + nz * dz
    if into <= 0.0:  # uphill, which costs speed
        return dx - nx * into, dy - ny * into, dz - nz * into
    return dx, dy, -(nx * dx + ny * dy) / nz


class Sweep:
    """It reads the body and never changes it. `x`, `y` and `z` are the lower sphere's centre so far."""

    def __init__(
        self,
        land: LandblockManager,
        shape_cache: NearbyShapeCache,
        body_index: BodyIndex,
        body: Body,
        collider: Collider,
    ) -> None:
        self._shape_cache = shape_cache
        self._nearby = shape_cache.nothing
        self._body_index = body_index
        self._body = body
        self._edge_slide = body.state & EDGE_SLIDE != 0
        self.test = test = ContactTest(land, collider, body.rotation, body.state & MISSILE != 0)
        self.cell = body.cell
        self.x, self.y, self.z = body.x + test.foot[0], body.y + test.foot[1], body.z + test.foot[2]
        self._last_ground = body.ground if body.contact else None
        self._last_water = body.in_water
        self.grounded = body.contact and (
            body.velocity is ZERO or dot(body.velocity, body.ground[:3]) <= EPSILON
        )
        self.walking = self.grounded and body.on_walkable
        if self.grounded:
            test.ground, test.water = body.ground, body.in_water
        self.wall = body.wall
        self.wedged = body.wedged
        self.hit: Vec3 | None = None  # the normal of the last thing that turned it
        self.neighbours: list[tuple[Body, Solid]] = []  # the other bodies that were within reach
        self.halted = False  # its velocity is spent

    @property
    def origin(self) -> Vec3:
        foot = self.test.foot
        return self.x - foot[0], self.y - foot[1], self.z - foot[2]

    def run(self, dx: float, dy: float, dz: float) -> bool:
        """Sweep a whole move. False if it was cancelled out before any test, which leaves no result."""
        pieces = math.ceil(math.hypot(dx, dy, dz) / self.test.radius)
        if pieces == 1:
            return self.advance(dx, dy, dz)
        if not 0 < pieces <= MOST_PIECES:
            return False
        for done in range(pieces):
            if not self.advance(dx / pieces, dy / pieces, dz / pieces):
                return done > 0
            if self.wedged:
                break
        return True

    def advance(self, dx: float, dy: float, dz: float) -> bool:
        """Sweep one piece. False if the ground and the wall cancel it out."""
        test = self.test
        if self.wall and dx * self.wall[0] + dy * self.wall[1] >= 0.0:
            self.wall = None
        dx, dy, dz = conform(test.ground, self.wall, dx, dy, dz)
        stride = math.hypot(dx, dy, dz)
        if stride < EPSILON:
            return False
        aim = (self.x + dx, self.y + dy, self.z + dz + self._clearance())
        self.wall = None
        self._gather_shapes(aim, stride)
        passed = self._resolve(aim)
        if not passed and test.ignore_overlaps((self.x, self.y, self.z), (dx, dy, dz)):
            passed = self._resolve_afresh(aim)
        if passed and self._enter_cell():
            moved = (
                abs(test.x - self.x) >= EPSILON
                or abs(test.y - self.y) >= EPSILON
                or abs(test.z - self.z) >= EPSILON
            )
            self.x, self.y, self.z = test.x, test.y, test.z
            self._note_progress(moved)
        else:
            self._stay()
        if self.hit:
            self.wall = (self.hit[0], self.hit[1], 0.0)
        self._last_ground, self._last_water = test.ground, test.water
        self.grounded = test.ground is not None
        self.walking = test.ground is not None and test.ground[2] >= WALKABLE
        return True

    def settle(self) -> None:
        """Raise the foot out of the ground, or else lower it to the ground within a step."""
        test = self.test
        self._gather_shapes((self.x, self.y, self.z), 0.0)
        test.begin_at((self.x, self.y, self.z))
        terrain = None if is_indoors(self.cell) else test.terrain()
        if terrain and terrain[0] < 0.0:
            self.z = test.z = test.z - terrain[0] / terrain[1][2]
        if test.stand() and self._enter_cell():
            self.z = test.z
        else:
            test.ground = None

    def _clearance(self) -> float:
        """The foot's lowest point stands on terrain, so on a slope each piece starts by lifting it free."""
        test = self.test
        if test.ground is None or test.water:
            return 0.0
        nx, ny, nz, d = test.ground
        sunk = test.radius - (nx * self.x + ny * self.y + nz * self.z + d)
        return sunk / nz if EPSILON < sunk < test.radius * nz else 0.0

    def _gather_shapes(self, aim: Vec3, stride: float) -> None:
        """Give the contact test the shapes that this piece could meet."""
        test, x, y = self.test, self.x, self.y
        self._nearby = nearby = self._shape_cache.around(self.cell, x, y, self.z, test.collider)
        test.open_air = not is_indoors(self.cell)
        if nearby.exits and not test.open_air:
            test.open_air = any(nearby.in_exit(*centre, size) for centre, size in test.spheres_at(aim))
        reach = stride + test.collider.outer_radius + abs(test.foot[0]) + abs(test.foot[1])
        shapes = nearby.all_shapes if test.open_air else nearby.indoor_shapes
        test.shapes = _around(shapes, x, y, reach) if shapes else []
        for body in self._body_index.blockers(self._body, x, y, reach):
            solid = solid_of(body)
            shapes = solid.shapes_in(Box(x, y, self.z, reach, test.collider.span))
            if not any(shape.touches(x, y, self.z, test.radius * _CORE) for shape in shapes):
                test.shapes += shapes
                self.neighbours.append((body, solid))

    def _resolve(self, aim: Vec3) -> bool:
        test = self.test
        test.begin_at(aim)
        if not self.grounded:
            return self._meet_terrain() and self._fly()
        for _ in range(_TRIES):
            verdict = _DEFLECTED
            for _ in range(_TRIES):
                verdict = self._walk() if self._meet_terrain() else _BLOCKED
                if verdict is not _DEFLECTED:
                    break
            if verdict is _CLEAR and test.ground is None:
                verdict = self._find_ground()
            if verdict is not _DEFLECTED:
                return verdict is _CLEAR
        return False

    def _resolve_afresh(self, aim: Vec3) -> bool:
        self.hit = None
        return self._resolve(aim)

    def _meet_terrain(self) -> bool:
        """Lift the candidate position out of the terrain. False where the body may not go."""
        test = self.test
        if not test.open_air:
            return True
        terrain = test.terrain()
        if terrain is None:
            return False
        gap, plane, wet = terrain
        if gap > EPSILON:
            return True
        if self.walking and plane[2] < WALKABLE:
            return gap >= -EPSILON
        if gap < -EPSILON:
            test.z -= gap / plane[2]
        test.ground, test.water = plane, wet
        if not self.grounded:
            self.hit = plane[:3]
        return True

    def _walk(self) -> _Verdict:
        """The foot tries to climb what it meets; otherwise the body slides along it."""
        test = self.test
        if not test.shapes:
            return _CLEAR
        at_foot, at_head = test.at_foot(), test.at_head()
        if not (at_foot or at_head):
            return _CLEAR
        if shape := self._facing(at_foot):
            return self._climb(shape, self._normal(shape))
        if shape := self._facing(at_head):
            return self._slide(self._normal(shape, test.head))
        # It has run into the side or the back of a face.
        normal = scale(self._normal((at_head or at_foot)[-1]), -1.0)
        return self._slide(normal) if at_head else self._climb(at_foot[-1], normal)

    def _climb(self, shape: WorldShape, normal: Vec3) -> _Verdict:
        test = self.test
        if shape.climb(test.z, test.radius) <= test.collider.step_up:
            height, slope = (test.collider.step_up, WALKABLE) if self.walking else (SLIP, LANDABLE)
            if test.step_up(height, slope):
                return _CLEAR
        return self._slide(normal)

    def _slide(self, normal: Vec3) -> _Verdict:
        """Keep only that part of the piece which runs along both the obstacle and the ground."""
        test = self.test
        self.hit = normal
        ground = test.ground or self._last_ground
        test.ground = None
        x, y, z = cross(normal, ground[:3]) if ground else ZERO
        square = x * x + y * y + z * z
        if square < EPSILON:
            return _BLOCKED
        along = (x * (test.x - self.x) + y * (test.y - self.y) + z * (test.z - self.z)) / square
        if along * along * square < EPSILON:
            return _BLOCKED
        test.x, test.y, test.z = self.x + x * along, self.y + y * along, self.z + z * along
        return _DEFLECTED

    def _find_ground(self) -> _Verdict:
        """Follow the ground down. Where there is none, a body falls, or with EdgeSlide keeps to the edge."""
        test, z = self.test, self.test.z
        if self._body.state & MISSILE:
            return _CLEAR
        if self._nearby.rooms:
            # Where floors meet at an angle, that of the cell being entered is tried first.
            room = self._nearby.room_holding(test.x, test.y, z)
            ahead = room.id if room else 0
            if ahead != self.cell:
                test.shapes.sort(key=lambda shape: shape.room != ahead)
        depth, slope = (test.collider.step_down, WALKABLE) if self.walking else (SLIP, LANDABLE)
        edge_slide = self._edge_slide and self.walking
        if test.step_down(depth, slope, edge_slide):
            return _CLEAR
        found, test.ground, test.z = test.ground, None, z
        if not edge_slide:
            return _CLEAR
        if found and found[2] < slope:
            self.hit = self._crease_normal(found)
            return _BLOCKED
        if test.ledge:
            # Like the crease, the brink takes effect from the next piece on, which halves the speed along it.
            self.hit = self._brink_normal(test.ledge) or self.hit
            return _BLOCKED
        if found:
            return _CLEAR
        ledge = test.face_under(self.x, self.y, self.z)
        normal = self._brink_normal(ledge) if ledge else None
        return self._slide(normal) if normal else _BLOCKED

    def _crease_normal(self, steep: Plane) -> Vec3:
        """A normal that opposes the piece, across the line where the ground meets a steep slope."""
        x, y, _ = cross(steep[:3], (self._last_ground or steep)[:3])
        return self._opposing(unit((-y, x, 0.0)))

    def _brink_normal(self, ledge: WorldPolygon) -> Vec3 | None:
        inward = ledge.brink(self.test.x, self.test.y)
        return self._opposing(inward) if inward else None

    def _opposing(self, normal: Vec3) -> Vec3:
        return scale(normal, -1.0) if dot(normal, self._piece()) > 0.0 else normal

    def _fly(self) -> bool:
        """Test a piece in the air. The foot lands on what it meets if it can; anything else blocks it."""
        test = self.test
        if not test.shapes:
            return True
        if at_foot := test.at_foot():
            normal = self._normal(self._struck(at_foot))
            x, y, z = self._piece()
            if test.rest((-x, -y, -z), LANDABLE) and test.ground and test.clear():
                return True
            test.ground = None
            if self._last_ground:
                self._last_ground, self.halted = None, True
            else:
                self.hit = normal
            return False
        if at_head := test.at_head():
            self.hit = self._normal(self._struck(at_head), test.head)
            return False
        return True

    def _enter_cell(self) -> bool:
        """A body is in the cell that holds its lower centre. False if none does."""
        test = self.test
        room = self._nearby.room_holding(test.x, test.y, test.z) if self._nearby.rooms else None
        if room:
            self.cell = room.id
        elif test.open_air:
            self.cell = outdoor_cell(test.x, test.y)
        else:
            return False
        return True

    def _stay(self) -> None:
        """Drop the piece. The body keeps its footing if it had one."""
        test, last = self.test, self._last_ground
        self.hit = self.hit or (0.0, 0.0, 1.0)
        footing = False
        if last:
            self.halted = True
            nx, ny, nz, d = last
            footing = (
                self._last_water or abs(nx * self.x + ny * self.y + nz * self.z + d) < test.radius + EPSILON
            )
            if footing:
                test.ground, test.water = last, self._last_water
        self._note_progress(footing and self.walking)

    def _note_progress(self, made: bool) -> None:
        test = self.test
        if made:
            self.wedged = 0
        elif self._body.state & GRAVITY:
            self.wedged += 1
            if self.wedged >= STUCK:
                test.ground, test.water = (0.0, 0.0, 1.0, test.radius - self.z), False

    def _piece(self) -> Vec3:
        test = self.test
        return test.x - self.x, test.y - self.y, test.z - self.z

    def _facing(self, touched: list[WorldShape]) -> WorldShape | None:
        """The first of these shapes that the piece heads into. Round shapes face every way."""
        piece = self._piece()
        for shape in touched:
            if not isinstance(shape, WorldPolygon) or dot(shape.plane[:3], piece) < -_NOISE:
                return shape
        return None

    def _struck(self, touched: list[WorldShape]) -> WorldShape:
        """The shape hit in mid-air. Back faces count, but only in the first room touched."""
        touched = [shape for shape in touched if shape.room == touched[0].room]
        return self._facing(touched) or touched[-1]

    def _normal(self, shape: WorldShape, offset: Vec3 = ZERO) -> Vec3:
        x, y, z = self.x + offset[0], self.y + offset[1], self.z + offset[2]
        return shape.normal(x, y, z, self.test.radius, self.test.z - self.z)


def _around(shapes: list[WorldShape], x: float, y: float, reach: float) -> list[WorldShape]:
    west, east, south, north = x - reach, x + reach, y - reach, y + reach
    return [
        shape
        for shape in shapes
        if shape.west <= east and shape.east >= west and shape.south <= north and shape.north >= south
    ]
