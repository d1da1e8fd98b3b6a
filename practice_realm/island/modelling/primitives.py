"""Boxes, beams, balls and other shapes, as lists of faces that can be added together to make a model.

A face's corners go counter-clockwise as seen from its front.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from common.dat import surfaces
from common.dat.meshes import plane_through
from common.geometry import (
    IDENTITY,
    ZERO,
    Frame,
    Quat,
    Vec3,
    add,
    cross,
    dot,
    facing,
    length,
    multiply,
    rotate,
    scale,
    subtract,
    unit,
)
from practice_realm.island.modelling.textures import Picture

UP: Final[Vec3] = (0.0, 0.0, 1.0)
_HALF_DEGREE: Final = math.pi / 360
_WHOLE_PICTURE: Final = ((0.0, 1.0), (1.0, 1.0), (1.0, 0.0), (0.0, 0.0))


class FaceMaterial(NamedTuple):
    """The texture or colour of a face, and how it is drawn."""

    paint: Callable[[], Picture] | int  # a picture, or a plain 0xRRGGBB
    metres: float = 1.0  # that the picture covers before it repeats; 0 for one that is stretched to fit
    type: int = surfaces.IMAGE
    luminosity: float = 0.0


class MeshFace(NamedTuple):
    points: tuple[Vec3, ...]
    normals: tuple[Vec3, ...]
    uvs: tuple[tuple[float, float], ...]
    material: FaceMaterial
    hollow: bool = False  # for collision: there is open space behind its plane, as behind a wall with a door


class Ring(NamedTuple):
    """One horizontal, elliptical cross-section of a `lathe` shape."""

    z: float
    wide: float  # the radius along x
    deep: float = -1.0  # along y, where it differs
    forward: float = 0.0


def euler(pitch: float = 0.0, roll: float = 0.0, yaw: float = 0.0) -> Quat:
    """A rotation by so many degrees about z, then about y, then about x."""
    p, r, y = pitch * _HALF_DEGREE, roll * _HALF_DEGREE, yaw * _HALF_DEGREE
    cos_p, sin_p, cos_r, sin_r = math.cos(p), math.sin(p), math.cos(r), math.sin(r)
    tilt = (cos_p * cos_r, sin_p * cos_r, cos_p * sin_r, sin_p * sin_r)
    return multiply(tilt, (math.cos(y), 0.0, 0.0, math.sin(y))) if yaw else tilt


def at(x: float, y: float, z: float = 0.0, heading: float = 0.0) -> Frame:
    return Frame((x, y, z), facing(heading))


def moved(faces: Iterable[MeshFace], origin: Vec3 = ZERO, rotation: Quat = IDENTITY) -> list[MeshFace]:
    frame = Frame(origin, rotation)
    return [
        face._replace(
            points=tuple(map(frame.to_outer, face.points)),
            normals=tuple(rotate(rotation, normal) for normal in face.normals),
        )
        for face in faces
    ]


def flat(points: Sequence[Vec3], material: FaceMaterial) -> MeshFace:
    """A flat face. Its texture stands upright, and lines up with other faces in the same plane."""
    normal = plane_through(points)[:3]
    right = unit(cross(UP, normal)) if abs(normal[2]) < 0.999 else (1.0, 0.0, 0.0)
    down = cross(right, normal)
    uvs = _WHOLE_PICTURE[: len(points)]
    if material.metres:
        uvs = tuple(
            (dot(point, right) / material.metres, dot(point, down) / material.metres) for point in points
        )
    return MeshFace(tuple(points), (normal,) * len(points), uvs, material)


def panel(left: Vec3, right: Vec3, height: float, material: FaceMaterial) -> MeshFace:
    """An upright rectangle on those two lower corners, as seen from its front."""
    rise = (0.0, 0.0, height)
    return flat((left, right, add(right, rise), add(left, rise)), material)


def both_sides(faces: Sequence[MeshFace]) -> list[MeshFace]:
    """The faces and their backs. A back is lit as its front is, which suits leaves."""
    return [
        *faces,
        *(MeshFace(face.points[::-1], face.normals[::-1], face.uvs[::-1], face.material) for face in faces),
    ]


def prism(
    base: Sequence[Vec3], along: Vec3, material: FaceMaterial, top: FaceMaterial | None = None
) -> list[MeshFace]:
    """Extrudes a convex base, given counter-clockwise as seen from the far end, along a vector."""
    far = [add(point, along) for point in base]
    sides = [flat((base[k - 1], base[k], far[k], far[k - 1]), material) for k in range(len(base))]
    return [flat(far, top or material), *sides, flat(base[::-1], material)]


def box(low: Vec3, high: Vec3, material: FaceMaterial, top: FaceMaterial | None = None) -> list[MeshFace]:
    (west, south, z), (east, north, _) = low, high
    base = ((west, south, z), (east, south, z), (east, north, z), (west, north, z))
    return prism(base, (0.0, 0.0, high[2] - z), material, top)


def beam(start: Vec3, end: Vec3, thickness: float, material: FaceMaterial) -> list[MeshFace]:
    along = subtract(end, start)
    first = unit(cross(UP, along)) if along[0] or along[1] else (1.0, 0.0, 0.0)
    second = unit(cross(along, first))
    corners = [add(scale(first, a), scale(second, b)) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return prism([add(start, scale(corner, thickness / 2)) for corner in corners], along, material)


def lathe(rings: Sequence[Ring], material: FaceMaterial, sides: int = 8) -> list[MeshFace]:
    """A smooth shape through rings, lowest first. The picture wraps round it with its middle towards +y."""
    rings = [ring if ring.deep >= 0 else ring._replace(deep=ring.wide) for ring in rings]
    angles = [math.tau * k / sides for k in range(sides + 1)]
    grid = [[(r.wide * math.sin(a), r.forward - r.deep * math.cos(a), r.z) for a in angles] for r in rings]
    top, height = rings[-1].z, rings[-1].z - rings[0].z
    around = (
        max(round(math.tau * max(ring.wide for ring in rings) / material.metres), 1) if material.metres else 1
    )

    def corner(i: int, k: int) -> tuple[Vec3, Vec3, tuple[float, float]]:
        upward = subtract(grid[min(i + 1, len(rings) - 1)][k], grid[max(i - 1, 0)][k])
        normal = unit(cross((math.cos(angles[k]), math.sin(angles[k]), 0.0), upward))
        return grid[i][k], normal, (around * k / sides, (top - rings[i].z) / (material.metres or height))

    faces = []
    for low, high in pairwise(range(len(rings))):
        for k in range(sides):
            corners = [corner(low, k), corner(low, k + 1), corner(high, k + 1), corner(high, k)]
            if rings[high].wide == 0:
                del corners[3]
            if rings[low].wide == 0:
                del corners[0]
            points, normals, uvs = zip(*corners, strict=True)
            faces.append(MeshFace(points, normals, uvs, material))
    return faces


def ball(centre: Vec3, radii: Vec3, material: FaceMaterial, sides: int = 8) -> list[MeshFace]:
    bands = sides // 2
    angles = [math.pi * k / bands for k in range(bands + 1)]
    girths = [round(math.sin(angle), 6) for angle in angles]
    rings = [
        Ring(-radii[2] * math.cos(angle), radii[0] * girth, radii[1] * girth)
        for angle, girth in zip(angles, girths, strict=True)
    ]
    return moved(lathe(rings, material, sides), centre)


def lumpy(faces: Iterable[MeshFace], amount: float) -> list[MeshFace]:
    """Displaces each corner by a function of its position, so that faces which met still meet."""

    def pushed(point: Vec3) -> Vec3:
        x, y, z = scale(point, 0.7 / amount)
        wave = (math.sin(y * 1.3 + z), math.sin(z * 1.7 + x), math.sin(x * 1.1 + y * 0.7))
        return add(point, scale(wave, amount))

    return [face._replace(points=tuple(map(pushed, face.points))) for face in faces]


def with_shared_normals(faces: Iterable[MeshFace], centre: Vec3) -> list[MeshFace]:
    """Bends the normals upward and away from one centre, so that a clump is shaded as a whole."""

    def leaning(point: Vec3, normal: Vec3) -> Vec3:
        outward = subtract(point, centre)
        return unit(add(add(scale(outward, 1.5 / (length(outward) or 1.0)), normal), scale(UP, 0.6)))

    return [face._replace(normals=tuple(map(leaning, face.points, face.normals))) for face in faces]


def cord(points: Sequence[Vec3], thickness: float, material: FaceMaterial) -> list[MeshFace]:
    """Beams from each point to the next."""
    return [face for start, end in pairwise(points) for face in beam(start, end, thickness, material)]


def hoop(radius: float, thickness: float, material: FaceMaterial) -> list[MeshFace]:
    """A ring about the y axis."""
    section = ((-1, 0), (0, 1), (1, 0), (0, -1), (-0.999, 0))
    rings = [Ring(z * thickness, radius + out * thickness) for z, out in section]
    return moved(lathe(rings, material, 12), rotation=euler(90.0))


def faceted(faces: Iterable[MeshFace]) -> list[MeshFace]:
    """The same shape, with each face lit as a flat one."""
    return [flat(face.points, face.material) for face in faces]
