"""Geometry: meshes (0x01), the shapes of indoor cells (0x0D) and levels of detail (0x11)."""

import math
import struct
from collections.abc import Sequence
from typing import Final, NamedTuple

from msgspec import Struct

from common.binary import Malformed, Reader
from common.dat import fields
from common.dat.bsp import BspNode, Tree, read_bsp
from common.dat.fields import Plane, Sphere
from common.geometry import ZERO, Vec3

# Polygon.stippling
REPEAT_FRONT: Final = 1  # the texture repeats; otherwise it is clamped
REPEAT_BACK: Final = 2
NO_FRONT_UVS: Final = 4  # a cell's portal polygons have this, and are not drawn
NO_BACK_UVS: Final = 8

# Polygon.sides
ONE_SIDED: Final = 0
TWO_SIDED: Final = 1  # the back looks like the front
OWN_BACK: Final = 2

# GfxObj flags
HAS_PHYSICS: Final = 1
HAS_DRAWING: Final = 2
HAS_DEGRADES: Final = 8

VERTEX: Final = struct.Struct("<HH6f")
POLYGON: Final = struct.Struct("<HBBihh")
DEGRADE: Final = struct.Struct("<II3f")
_UV: Final = struct.Struct("<2f")


class Vertex(Struct, frozen=True, gc=False):
    position: Vec3
    normal: Vec3
    uvs: tuple[tuple[float, float], ...]  # v runs down the image


class Polygon(Struct, frozen=True, gc=False):
    """Convex, and counter-clockwise from the front."""

    vertices: tuple[int, ...]  # keys
    points: tuple[Vec3, ...]  # those vertices' positions
    plane: Plane
    stippling: int
    sides: int
    front_surface: int  # an index into the mesh's or the cell's surfaces; -1 for none
    back_surface: int
    front_uvs: tuple[int, ...]  # for each corner, an index into that vertex's UVs; may be empty
    back_uvs: tuple[int, ...]


class GfxObj(Struct, frozen=True, gc=False):
    id: int
    surfaces: tuple[int, ...]
    vertices: dict[int, Vertex]
    physics_polygons: dict[int, Polygon]
    physics_bsp: BspNode | None
    sort_centre: Vec3
    polygons: dict[int, Polygon]
    drawing_bsp: BspNode | None
    degrade_info: int  # 0 for none


class SolidMesh(Struct, frozen=True, gc=False):
    id: int
    physics_polygons: dict[int, Polygon]
    physics_bsp: BspNode


class CellStructure(Struct, frozen=True, gc=False):
    vertices: dict[int, Vertex]
    polygons: dict[int, Polygon]
    portals: tuple[int, ...]  # keys into `polygons`
    cell_bsp: BspNode
    physics_polygons: dict[int, Polygon]
    physics_bsp: BspNode
    drawing_bsp: BspNode | None
    bounds: Sphere  # around the vertices


class Environment(Struct, frozen=True, gc=False):
    id: int
    structures: dict[int, CellStructure]


class Degrade(NamedTuple):
    gfx_obj: int  # 0 draws nothing
    mode: int  # turns toward the camera: 1 not at all, 2 fully, 4 about y, 5 about z
    least_distance: float
    ideal_distance: float
    greatest_distance: float


class DegradeInfo(Struct, frozen=True, gc=False):
    id: int
    levels: tuple[Degrade, ...]  # nearest first


def plane_through(points: Sequence[Vec3]) -> Plane:
    """The plane of a polygon, averaged over its corners. One with no area gets a zero normal."""
    ox, oy, oz = sx, sy, sz = points[0]
    nx = ny = nz = ax = ay = az = 0.0
    for x, y, z in points[1:]:
        bx, by, bz = x - ox, y - oy, z - oz
        nx += ay * bz - az * by
        ny += az * bx - ax * bz
        nz += ax * by - ay * bx
        ax, ay, az = bx, by, bz
        sx, sy, sz = sx + x, sy + y, sz + z
    size = math.sqrt(nx * nx + ny * ny + nz * nz)
    if not 1e-12 < size < math.inf:
        return (0.0, 0.0, 0.0, 0.0)
    nx, ny, nz = nx / size, ny / size, nz / size
    return (nx, ny, nz, -(nx * sx + ny * sy + nz * sz) / len(points))


def sphere_around(points: Sequence[Vec3]) -> Sphere:
    """A sphere that holds all the points, with a millimetre to spare. It is not the smallest."""
    x, y, z = ((min(axis) + max(axis)) / 2 for axis in zip(*points, strict=True))
    return Sphere((x, y, z), max(math.dist(point, (x, y, z)) for point in points) + 0.001)


def read_gfx_obj(r: Reader) -> GfxObj:
    id, flags = r.u32(), r.u32()
    surfaces = fields.u32s(r, fields.packed_count(r))
    vertices = _read_vertices(r)
    physics_polygons: dict[int, Polygon] = {}
    polygons: dict[int, Polygon] = {}
    physics_bsp = drawing_bsp = None
    if flags & HAS_PHYSICS:
        physics_polygons = _read_polygons(r, fields.packed_count(r), vertices)
        physics_bsp = _read_physics_bsp(r, physics_polygons)
    sort_centre = r.vec()
    if flags & HAS_DRAWING:
        polygons = _read_polygons(r, fields.packed_count(r), vertices)
        drawing_bsp = read_bsp(r, Tree.DRAWING)
    degrade_info = r.u32() if flags & HAS_DEGRADES else 0
    return GfxObj(
        id,
        surfaces,
        vertices,
        physics_polygons,
        physics_bsp,
        sort_centre,
        polygons,
        drawing_bsp,
        degrade_info,
    )


def read_solid_mesh(r: Reader) -> SolidMesh | None:
    """The head of a GfxObj, which is all that collision needs. Most have nothing solid, and end at once."""
    id, flags = r.u32(), r.u32()
    if not flags & HAS_PHYSICS:
        return None
    fields.u32s(r, fields.packed_count(r))
    vertices = _read_vertices(r)
    polygons = _read_polygons(r, fields.packed_count(r), vertices)
    return SolidMesh(id, polygons, _read_physics_bsp(r, polygons))


def read_environment(r: Reader) -> Environment:
    return Environment(r.u32(), fields.keyed(r, _read_structure))


def read_degrade_info(r: Reader) -> DegradeInfo:
    return DegradeInfo(r.u32(), fields.listed(r, lambda r: Degrade(*r.unpack(DEGRADE))))


def _read_structure(r: Reader) -> CellStructure:
    polygon_count, physics_count, portal_count = r.u32(), r.u32(), r.u32()
    vertices = _read_vertices(r)
    polygons = _read_polygons(r, polygon_count, vertices)
    portals = fields.u16s(r, portal_count)
    r.align()
    cell_bsp = read_bsp(r, Tree.CELL)
    physics_polygons = _read_polygons(r, physics_count, vertices)
    physics_bsp = _read_physics_bsp(r, physics_polygons)
    drawing_bsp = read_bsp(r, Tree.DRAWING) if r.u32() else None
    r.align()
    bounds = sphere_around([vertex.position for vertex in vertices.values()] or [ZERO])
    return CellStructure(
        vertices, polygons, portals, cell_bsp, physics_polygons, physics_bsp, drawing_bsp, bounds
    )


def _read_physics_bsp(r: Reader, polygons: dict[int, Polygon]) -> BspNode:
    root = read_bsp(r, Tree.PHYSICS)
    for node in root.walk():
        for key in node.polygons:
            if key not in polygons:
                raise Malformed(f"a BSP leaf lists the polygon {key}, which is not there")
    return root


def _read_vertices(r: Reader) -> dict[int, Vertex]:
    layout = r.i32()
    if layout != 1:
        raise Malformed(f"the vertices are of type {layout}, not 1")
    vertices = {}
    for _ in range(r.bounded(r.u32(), VERTEX.size)):
        values = r.unpack(VERTEX)
        uvs = (r.unpack(_UV),) if values[1] == 1 else tuple(_UV.iter_unpack(r.take(values[1] * _UV.size)))
        vertices[values[0]] = Vertex(values[2:5], values[5:], uvs)
    return vertices


def _read_polygons(r: Reader, count: int, vertices: dict[int, Vertex]) -> dict[int, Polygon]:
    polygons = {}
    for _ in range(r.bounded(count, POLYGON.size)):
        key, corners, stippling, sides, front, back = r.unpack(POLYGON)
        keys = fields.u16s(r, corners)
        front_uvs = () if stippling & NO_FRONT_UVS else tuple(r.take(corners))
        back_uvs = tuple(r.take(corners)) if sides == OWN_BACK and not stippling & NO_BACK_UVS else ()
        if corners < 3:
            raise Malformed(f"the polygon {key} has {corners} corners")
        try:
            points = tuple([vertices[vertex].position for vertex in keys])
        except KeyError as error:
            raise Malformed(f"the polygon {key} uses the vertex {error}, which is not there") from None
        plane = plane_through(points)
        polygons[key] = Polygon(keys, points, plane, stippling, sides, front, back, front_uvs, back_uvs)
    return polygons
