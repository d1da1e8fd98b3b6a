"""Rays against what is solid in the fixed world. A face stops a ray only from its front."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple

from common.dat.fields import Sphere
from common.dat.meshes import Polygon
from common.dat.models import Cylinder
from common.geometry import Frame, Vec3, add, cross, dot, inverse, length, rotate, scale, subtract, unit
from common.position import BLOCK_SIZE, CELL_SIZE, LAST_BLOCK, Position, block_corner
from common.world.shapes import Placed
from common.world.static_world import LandblockContents, StaticWorld

MAX_LENGTH: Final = 5000.0  # a longer ray is followed this far

_STRIDE: Final = 24.0  # a ray is tried a piece at a time, so that a near hit ends the search
_OVERHANG: Final = 16.0  # how far we look into the next landblock for things that reach over the edge
_SEAM: Final = 1e-6  # so that no ray slips between two faces

# Whether a model stops rays, by its id and a part's number. Cylinders and spheres belong to no part.
Filter = Callable[[int, int | None], bool]

_Found = tuple[float, Vec3]  # the fraction of the ray, and the normal


class RayHit(NamedTuple):
    fraction: float  # of the offset
    world: Vec3
    normal: Vec3


class _Ray(NamedTuple):
    start: Vec3
    offset: Vec3

    def at(self, fraction: float) -> Vec3:
        return add(self.start, scale(self.offset, fraction))

    def within(self, frame: Frame, size: float = 1.0) -> "_Ray":
        offset = rotate(inverse(frame.rotation), self.offset)
        return _Ray(scale(frame.to_inner(self.start), 1.0 / size), scale(offset, 1.0 / size))

    def nears(self, bounds: Sphere) -> bool:
        towards = subtract(bounds.centre, self.start)
        fraction = min(max(dot(towards, self.offset) / dot(self.offset, self.offset), 0.0), 1.0)
        return length(subtract(towards, scale(self.offset, fraction))) <= bounds.radius


def cast(
    static_world: StaticWorld,
    start: Position,
    offset: Vec3,
    *,
    terrain: bool = True,
    blocks: Callable[[int], LandblockContents | None] | None = None,
    only: Filter | None = None,
) -> RayHit | None:
    """The first thing in the way: terrain, a building, an indoor wall, a static or scenery.

    With `blocks`, only the landblocks that it gives count. None is then loaded, so the call never stalls.
    With `only`, the ray passes through the models that it turns down.
    """
    distance = length(offset)
    if not (start.finite and 1e-9 < distance < math.inf):
        return None
    get = blocks or static_world.block
    home = get(start.landblock) if start.indoors else None
    whole = _Ray(start.world, offset)
    for stride in range(math.ceil(min(distance, MAX_LENGTH) / _STRIDE)):
        begin, end = stride * _STRIDE / distance, min((stride + 1) * _STRIDE / distance, 1.0)
        piece = _Ray(whole.at(begin), scale(offset, end - begin))
        if home and home.dungeon:
            hits = list(_things(home, _in_block(piece, home), only))
        else:
            near = [block for landblock in _landblocks_near(piece) if (block := get(landblock))]
            hits = [hit for each in near for hit in _outdoors(each, _in_block(piece, each), terrain, only)]
        if hits:
            fraction, normal = min(hits)
            return RayHit(begin + fraction * (end - begin), piece.at(fraction), normal)
    return None


def _in_block(ray: _Ray, block: LandblockContents) -> _Ray:
    return _Ray(subtract(ray.start, (*block_corner(block.id), 0.0)), ray.offset)


def _extent(ray: _Ray, margin: float = 0.0) -> tuple[float, float, float, float]:
    (x, y, _), (dx, dy, _) = ray
    return min(x, x + dx) - margin, min(y, y + dy) - margin, max(x, x + dx) + margin, max(y, y + dy) + margin


def _span(low: float, high: float, size: float, last: int) -> range:
    return range(max(int(low // size), 0), min(int(high // size), last) + 1)


def _landblocks_near(ray: _Ray) -> list[int]:
    west, south, east, north = _extent(ray, _OVERHANG)
    rows = _span(south, north, BLOCK_SIZE, LAST_BLOCK)
    return [i << 8 | j for i in _span(west, east, BLOCK_SIZE, LAST_BLOCK) for j in rows]


def _outdoors(block: LandblockContents, ray: _Ray, terrain: bool, only: Filter | None) -> Iterator[_Found]:
    if not block.dungeon:
        yield from _things(block, ray, only)
    if terrain and block.terrain:
        west, south, east, north = _extent(ray)
        for i in _span(west, east, CELL_SIZE, 7):
            for j in _span(south, north, CELL_SIZE, 7):
                for half, plane in enumerate(block.terrain.planes[8 * i + j]):
                    fraction = _crossing(ray, plane)
                    if fraction is None:
                        continue
                    point = ray.at(fraction)
                    on_it = _encloses(block.terrain.triangles(i, j)[half], plane[:3], point)
                    if on_it and not block.cell_holding(*point):  # cellars and caves pass through the ground
                        yield fraction, plane[:3]


def _things(block: LandblockContents, ray: _Ray, only: Filter | None) -> Iterator[_Found]:
    extent = _extent(ray)
    for cell in block.cell_grid.within(*extent):
        if ray.nears(cell.bounds):
            for fraction, normal in _faces(ray.within(cell.frame), cell.structure.physics_polygons.values()):
                yield fraction, rotate(cell.frame.rotation, normal)
    for placed in block.solids.within(*extent):
        if ray.nears(placed.bounds):
            for fraction, normal in _model(ray.within(placed.frame, placed.scale), placed, only):
                yield fraction, rotate(placed.frame.rotation, normal)


def _model(ray: _Ray, placed: Placed, only: Filter | None) -> Iterator[_Found]:
    if only and not only(placed.model, None):
        return
    for mesh, frame, size, number in placed.shape.parts:
        if only is None or only(placed.model, number):
            for fraction, normal in _faces(ray.within(frame, size), mesh.physics_polygons.values()):
                yield fraction, rotate(frame.rotation, normal)
    for cylinder in placed.shape.cylinders:
        yield from _cylinder(ray, cylinder)
    for centre, radius in placed.shape.spheres:
        entry = _entry(subtract(ray.start, centre), ray.offset, radius)
        if entry is not None:
            yield entry, unit(subtract(ray.at(entry), centre))


def _faces(ray: _Ray, polygons: Iterable[Polygon]) -> Iterator[_Found]:
    for polygon in polygons:
        fraction = _crossing(ray, polygon.plane)
        if fraction is not None and _encloses(polygon.points, polygon.plane[:3], ray.at(fraction)):
            yield fraction, polygon.plane[:3]


def _cylinder(ray: _Ray, cylinder: Cylinder) -> Iterator[_Found]:
    (x, y, bottom), radius, height = cylinder
    (sx, sy, _), (dx, dy, _) = ray
    fraction = _entry((sx - x, sy - y, 0.0), (dx, dy, 0.0), radius)
    if fraction is not None:
        px, py, pz = ray.at(fraction)
        if bottom <= pz <= bottom + height:
            yield fraction, unit((px - x, py - y, 0.0))
    for cap in ((0.0, 0.0, 1.0, -bottom - height), (0.0, 0.0, -1.0, bottom)):
        fraction = _crossing(ray, cap)
        if fraction is not None and math.hypot(sx + dx * fraction - x, sy + dy * fraction - y) <= radius:
            yield fraction, cap[:3]


def _crossing(ray: _Ray, plane: tuple[float, float, float, float]) -> float | None:
    (x, y, z), (dx, dy, dz) = ray
    nx, ny, nz, d = plane
    above, fall = nx * x + ny * y + nz * z + d, -(nx * dx + ny * dy + nz * dz)
    return max(above, 0.0) / fall if fall > 0.0 and -_SEAM <= above <= fall else None


def _encloses(corners: tuple[Vec3, ...], normal: Vec3, point: Vec3) -> bool:
    return all(
        dot(cross(subtract(corner, corners[k - 1]), subtract(point, corner)), normal) >= -_SEAM
        for k, corner in enumerate(corners)
    )


def _entry(start: Vec3, offset: Vec3, radius: float) -> float | None:
    """Where a ray from outside enters a sphere about the origin."""
    outside, closing, square = dot(start, start) - radius * radius, -dot(start, offset), dot(offset, offset)
    discriminant = closing * closing - square * outside
    if not (outside >= 0.0 and closing > 0.0 and discriminant >= 0.0):
        return None
    fraction = (closing - math.sqrt(discriminant)) / square
    return fraction if fraction <= 1.0 else None
