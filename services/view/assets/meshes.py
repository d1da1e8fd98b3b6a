"""Triangle meshes in the shaders' vertex layout, and functions that make, transform and join them."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from common.geometry import Vec3
from services.view import array_math
from services.view.array_math import Array
from services.view.assets.atlas_packing import Tile
from services.view.assets.materials import Material, RenderPass

# The columns of a model's vertices, and their names in model.vert
POSITION: Final = slice(0, 3)
PART: Final = 3  # the index of the posed part that moves it, like a bone's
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


class RenderMesh(NamedTuple):
    vertices: Array = np.zeros((0, COLUMNS), np.float32)
    indices_by_pass: tuple[Array, ...] = (NO_INDICES,) * len(RenderPass)
    tiles: frozenset[Tile] = frozenset()  # referenced, so that they stay in the atlas

    @property
    def radius(self) -> float:
        """How far it reaches from the origin."""
        reach = np.linalg.norm(self.vertices[:, POSITION], axis=1)
        reach += np.linalg.norm(self.vertices[:, NORMAL], axis=1) * (self.vertices[:, FACING] > FIXED)
        return float(reach.max(initial=0.0))


def join(meshes: Sequence[RenderMesh]) -> RenderMesh:
    if not meshes:
        return RenderMesh()
    return RenderMesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        tuple(np.concatenate(indices) for indices in zip(*offset_indices(meshes), strict=True)),
        frozenset().union(*(mesh.tiles for mesh in meshes)),
    )


def offset_indices(meshes: Sequence[RenderMesh]) -> list[tuple[Array, ...]]:
    """Each mesh's indices, shifted to match the meshes' vertices laid end to end."""
    start, shifted = 0, []
    for mesh in meshes:
        shifted.append(
            tuple(indices + start if len(indices) else indices for indices in mesh.indices_by_pass)
        )
        start += len(mesh.vertices)
    return shifted


def scaled(mesh: RenderMesh, factors: Vec3) -> RenderMesh:
    """The mesh scaled along its own axes."""
    if factors == (1, 1, 1):
        return mesh
    x, y, z = factors
    vertices = mesh.vertices.copy()
    vertices[:, POSITION] *= factors
    # Scaled so, a normal stays at right angles to its face.
    vertices[:, NORMAL] *= np.where(vertices[:, FACING, None] > FIXED, factors, (y * z, z * x, x * y))
    return mesh._replace(vertices=vertices)


def transformed(mesh: RenderMesh, frames: Array, sizes: Sequence[float] = (1.0,)) -> RenderMesh:
    """A copy of the mesh in each of the frames, at one size for all or a size for each."""
    scales = np.array(sizes, np.float32)[:, None, None]
    turns = array_math.matrices(array_math.normalized(frames[:, 3:])).transpose(0, 2, 1) * scales
    copies = np.repeat(mesh.vertices[None], len(frames), axis=0)
    normals = mesh.vertices[:, NORMAL]
    copies[..., POSITION] = mesh.vertices[:, POSITION] @ turns + frames[:, None, :3]
    copies[..., NORMAL] = np.where(mesh.vertices[:, FACING, None] > FIXED, normals * scales, normals @ turns)
    starts = np.arange(len(frames), dtype=np.uint32)[:, None] * len(mesh.vertices)
    return RenderMesh(
        copies.reshape(-1, COLUMNS),
        tuple((starts + indices).ravel() for indices in mesh.indices_by_pass),
        mesh.tiles,
    )


def billboard(mesh: RenderMesh, facing: int) -> RenderMesh:
    """The mesh as a billboard, which turns about its origin until its -y side faces the camera."""
    vertices = mesh.vertices.copy()
    vertices[:, NORMAL], vertices[:, POSITION], vertices[:, FACING] = mesh.vertices[:, POSITION], 0, facing
    return mesh._replace(vertices=vertices)


def quads(corners: Sequence[Sequence[Vec3]] | Array, material: Material) -> RenderMesh:
    """Quads that each show the whole image. Corners run counter-clockwise from the lower left."""
    points = np.asarray(corners, np.float32).reshape(-1, 4, 3)
    vertices = np.zeros((len(points), 4, COLUMNS), np.float32)
    vertices[..., POSITION] = points
    vertices[..., NORMAL] = np.cross(points[:, 1] - points[:, 0], points[:, 3] - points[:, 0])[:, None]
    vertices[..., UV] = [(0, 1), (1, 1), (1, 0), (0, 0)]
    vertices[..., MATERIAL] = material.packed
    indices = (np.arange(len(points))[:, None] * 4 + [0, 1, 2, 0, 2, 3]).astype(np.uint32).ravel()
    indices_by_pass = tuple(
        indices if render_pass is material.render_pass else NO_INDICES for render_pass in RenderPass
    )
    return RenderMesh(vertices.reshape(-1, COLUMNS), indices_by_pass, frozenset([material.tile]))


def cube(side: float, material: Material) -> RenderMesh:
    """A cube that stands on the origin."""
    front = np.array([(-1, -1, -1), (1, -1, -1), (1, -1, 1), (-1, -1, 1)])
    faces = [np.roll(face, turn, axis=1) for face in (front, -front[::-1]) for turn in range(3)]
    return quads((np.array(faces) + np.array([0, 0, 1])) * side / 2, material)
