"""Triangles ready for the graphics card, and the few ways in which they are made and combined."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from common.geometry import Vec3
from services.view import arrays
from services.view.arrays import Array
from services.view.art.materials import Layer, Material
from services.view.art.packing import Tile

# The columns of a model's vertices, and their names in model.vert
POSITION: Final = slice(0, 3)
PART: Final = 3  # which of a crowd's posed parts carries it
NORMAL: Final = slice(4, 7)
FACING: Final = 7
UV: Final = slice(8, 10)
MATERIAL: Final = slice(10, 13)
COLUMNS: Final = 13
LAYOUT: Final = np.dtype(
    [("a_position", "f4", 4), ("a_normal", "f4", 4), ("a_uv", "f4", 2), ("a_material", "f4", 3)]
)

# How a mesh turns toward the camera; the numbers of a DegradeInfo's modes. The POSITION of a vertex that
# turns is its pivot, and its NORMAL is its offset from there.
FIXED: Final = 1

NO_INDICES: Final = np.zeros(0, np.uint32)


class Mesh(NamedTuple):
    vertices: Array = np.zeros((0, COLUMNS), np.float32)
    layers: tuple[Array, ...] = (NO_INDICES,) * len(Layer)  # the triangles' indices, by Layer
    tiles: frozenset[Tile] = frozenset()  # held so that they keep their room

    @property
    def radius(self) -> float:
        """How far it reaches from the origin."""
        reach = np.linalg.norm(self.vertices[:, POSITION], axis=1)
        reach += np.linalg.norm(self.vertices[:, NORMAL], axis=1) * (self.vertices[:, FACING] > FIXED)
        return float(reach.max(initial=0.0))


def join(meshes: Sequence[Mesh]) -> Mesh:
    if not meshes:
        return Mesh()
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        tuple(np.concatenate(layer) for layer in zip(*offset_layers(meshes), strict=True)),
        frozenset().union(*(mesh.tiles for mesh in meshes)),
    )


def offset_layers(meshes: Sequence[Mesh]) -> list[tuple[Array, ...]]:
    """Each mesh's indices, for when their vertices lie end to end."""
    start, shifted = 0, []
    for mesh in meshes:
        shifted.append(tuple(layer + start if len(layer) else layer for layer in mesh.layers))
        start += len(mesh.vertices)
    return shifted


def stretched(mesh: Mesh, factors: Vec3) -> Mesh:
    """Scaled along its own axes."""
    if factors == (1, 1, 1):
        return mesh
    x, y, z = factors
    vertices = mesh.vertices.copy()
    vertices[:, POSITION] *= factors
    # Scaled so, a normal stays at right angles to its face.
    vertices[:, NORMAL] *= np.where(vertices[:, FACING, None] > FIXED, factors, (y * z, z * x, x * y))
    return mesh._replace(vertices=vertices)


def placed(mesh: Mesh, frames: Array, sizes: Sequence[float] = (1.0,)) -> Mesh:
    """A copy of the mesh in each of the frames, at one size for all or a size for each."""
    scales = np.array(sizes, np.float32)[:, None, None]
    turns = arrays.matrices(arrays.normalized(frames[:, 3:])).transpose(0, 2, 1) * scales
    copies = np.repeat(mesh.vertices[None], len(frames), axis=0)
    normals = mesh.vertices[:, NORMAL]
    copies[..., POSITION] = mesh.vertices[:, POSITION] @ turns + frames[:, None, :3]
    copies[..., NORMAL] = np.where(mesh.vertices[:, FACING, None] > FIXED, normals * scales, normals @ turns)
    starts = np.arange(len(frames), dtype=np.uint32)[:, None] * len(mesh.vertices)
    return Mesh(
        copies.reshape(-1, COLUMNS), tuple((starts + layer).ravel() for layer in mesh.layers), mesh.tiles
    )


def turning(mesh: Mesh, facing: int) -> Mesh:
    """The mesh made to turn about its origin until its -y side faces the camera."""
    vertices = mesh.vertices.copy()
    vertices[:, NORMAL], vertices[:, POSITION], vertices[:, FACING] = mesh.vertices[:, POSITION], 0, facing
    return mesh._replace(vertices=vertices)


def quads(corners: Sequence[Sequence[Vec3]] | Array, material: Material) -> Mesh:
    """Each is counter-clockwise from its lower left corner, and shows the whole image."""
    points = np.asarray(corners, np.float32).reshape(-1, 4, 3)
    vertices = np.zeros((len(points), 4, COLUMNS), np.float32)
    vertices[..., POSITION] = points
    vertices[..., NORMAL] = np.cross(points[:, 1] - points[:, 0], points[:, 3] - points[:, 0])[:, None]
    vertices[..., UV] = [(0, 1), (1, 1), (1, 0), (0, 0)]
    vertices[..., MATERIAL] = material.packed
    indices = (np.arange(len(points))[:, None] * 4 + [0, 1, 2, 0, 2, 3]).astype(np.uint32).ravel()
    layers = tuple(indices if layer is material.layer else NO_INDICES for layer in Layer)
    return Mesh(vertices.reshape(-1, COLUMNS), layers, frozenset([material.tile]))


def cube(side: float, material: Material) -> Mesh:
    """Standing on the origin."""
    front = np.array([(-1, -1, -1), (1, -1, -1), (1, -1, 1), (-1, -1, 1)])
    faces = [np.roll(face, turn, axis=1) for face in (front, -front[::-1]) for turn in range(3)]
    return quads((np.array(faces) + np.array([0, 0, 1])) * side / 2, material)
