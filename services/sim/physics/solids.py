"""Turns models and rooms into collision primitives, and finds those that lie within a box."""

import math
from typing import Final, NamedTuple

from common.dat.bsp import BspNode
from common.dat.fields import Sphere
from common.dat.meshes import Polygon
from common.geometry import ZERO, Frame, Vec3, dot, length, normalized, rotate, scale
from common.world.shapes import CollisionModel, Part
from services.sim.physics.shapes import WorldCylinder, WorldPolygon, WorldShape, WorldSphere

_FARTHEST_PART: Final = 200.0  # from its model's origin; a body is indexed over all the ground that it spans


class Box(NamedTuple):
    """An axis-aligned box, given by its centre and half its size."""

    x: float
    y: float
    z: float
    half_width: float  # in both x and y
    half_height: float

    def overlaps(self, shape: WorldShape) -> bool:
        x, y, z, wide, high = self
        return (
            shape.west <= x + wide
            and shape.east >= x - wide
            and shape.south <= y + wide
            and shape.north >= y - wide
            and shape.bottom <= z + high
            and shape.top >= z - high
        )

    def depth_along(self, nx: float, ny: float, nz: float) -> float:
        """How far it reaches from its centre in that direction."""
        return self.half_width * (abs(nx) + abs(ny)) + self.half_height * abs(nz)


class WorldMesh:
    """A physics BSP placed in the world. Each polygon is transformed only when something comes near it."""

    def __init__(
        self, root: BspNode, polygons: dict[int, Polygon], frame: Frame, size: float = 1.0, room: int = 0
    ) -> None:
        self._root = root
        self._polygons = polygons
        self._frame = frame
        self._size = size
        self._room = room
        self._faces: dict[int, WorldPolygon | None] = {}

    def faces_in(self, box: Box) -> list[WorldShape]:
        """The polygons in a box, front before back, which is the order in which the game tests them."""
        found: list[WorldShape] = []
        for key in self._keys_near(box):
            if key not in self._faces:
                self._faces[key] = self._face(key)
            face = self._faces[key]
            if face and box.overlaps(face):
                nx, ny, nz, _ = face.plane
                if abs(face.height_of(box.x, box.y, box.z)) <= box.depth_along(nx, ny, nz):
                    found.append(face)
        return found

    def _keys_near(self, box: Box) -> dict[int, None]:
        x, y, z = scale(self._frame.to_inner((box.x, box.y, box.z)), 1.0 / self._size)
        reach = math.hypot(box.half_width, box.half_width, box.half_height) / self._size
        keys: dict[int, None] = {}
        stack = [self._root]
        while stack:
            node = stack.pop()
            (cx, cy, cz), radius = node.sphere
            if not math.hypot(x - cx, y - cy, z - cz) < reach + radius:
                continue
            for key in node.polygons:
                keys[key] = None
            nx, ny, nz, d = node.plane
            height = nx * x + ny * y + nz * z + d
            if node.back and height < reach:
                stack.append(node.back)
            if node.front and height > -reach:
                stack.append(node.front)
        return keys

    def _face(self, key: int) -> WorldPolygon | None:
        polygon = self._polygons.get(key)
        if polygon is None or not any(polygon.plane):
            return None
        frame, size = self._frame, self._size
        normal = rotate(frame.rotation, polygon.plane[:3])
        plane = (*normal, polygon.plane[3] * size - dot(normal, frame.origin))
        return WorldPolygon(
            [frame.to_outer(scale(point, size)) for point in polygon.points], plane, self._room
        )


class Solid:
    """The collision geometry of one model or room, placed in the world."""

    def __init__(self, meshes: list[WorldMesh], rounds: list[WorldShape]) -> None:
        self._meshes = meshes
        self._rounds = rounds

    def shapes_in(self, box: Box) -> list[WorldShape]:
        found = [shape for shape in self._rounds if box.overlaps(shape)]
        for mesh in self._meshes:
            found += mesh.faces_in(box)
        return found


def posed(model: CollisionModel, pose: tuple[Frame, ...]) -> CollisionModel:
    """The model with its meshes in these frames. Parts that have none, or none that is sane, stay at rest."""
    if not (pose and model.parts):
        return model
    parts, reach = [], 0.0
    for part in model.parts:
        frame = part.frame
        if part.number < len(pose) and length(pose[part.number].origin) < _FARTHEST_PART:
            frame = Frame(pose[part.number].origin, normalized(pose[part.number].rotation))
        parts.append(Part(part.mesh, frame, part.scale, part.number))
        centre, radius = part.mesh.physics_bsp.sphere
        reach = max(reach, length(frame.to_outer(scale(centre, part.scale))) + radius * part.scale)
    return CollisionModel(parts=tuple(parts), bounds=Sphere(ZERO, reach))


def solid_model(model: CollisionModel, frame: Frame, size: float, alive: bool = False) -> Solid:
    def outer(point: Vec3) -> Vec3:
        return frame.to_outer(scale(point, size))

    meshes = [
        WorldMesh(
            part.mesh.physics_bsp,
            part.mesh.physics_polygons,
            frame.holding(Frame(scale(part.frame.origin, size), part.frame.rotation)),
            part.scale * size,
        )
        for part in model.parts
    ]
    rounds: list[WorldShape] = [
        WorldCylinder(outer(base), radius * size, height * size) for base, radius, height in model.cylinders
    ]
    rounds += [
        WorldSphere(outer(centre), radius * size, alive) for centre, radius in model.spheres if radius > 0.0
    ]
    return Solid(meshes, rounds)
