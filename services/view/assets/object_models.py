"""Builds the model of one of the server's objects: one mesh of posable parts, with the items it holds."""

import math
from dataclasses import dataclass
from operator import attrgetter
from typing import Final, NamedTuple

import numpy as np

from common.bus.topics import ObjectInfo
from common.dat.models import RESTING, Setup
from common.geometry import Frame, scale
from services.view import array_math
from services.view.array_math import Array
from services.view.assets import meshes, procedural_textures
from services.view.assets.materials import MaterialOverrides
from services.view.assets.mesh_loader import MeshLoader
from services.view.assets.meshes import RenderMesh

CREATURES: Final = ("player", "npc", "monster")
MAX_PARTS: Final = 254
SWIRL_RADIUS: Final = 1.35

_LARGEST_SCALE: Final = 1000.0
_LOOKS: Final = attrgetter(
    "kind", "setup", "scale", "appearance", "translucency", "placement", "parent_location", "hidden"
)
_NO_MOVE: Final = array_math.frames_array([Frame()])


class ModelSpec(NamedTuple):
    """What a model is built from. The model is rebuilt when its `looks` change."""

    info: ObjectInfo
    held: tuple[ObjectInfo, ...] = ()

    @property
    def looks(self) -> list[object]:
        """It leaves out what changes with every blow, such as health."""
        return [_LOOKS(each) for each in (self.info, *self.held)]


@dataclass(slots=True, eq=False)
class PosableModel:
    """An object's mesh and pose. Two extra parts follow the setup's: the root, and a shadow or swirl."""

    spec: ModelSpec
    mesh: RenderMesh
    scale: float
    keys: Array  # two key frames to blend between: 2 × parts × 7, before scaling
    boxes: Array  # the lowest and highest corner of each part, in its own frame; NaN for an empty one
    radius: float  # about the feet, in any likely pose
    height: float


def build_object_model(loader: MeshLoader, spec: ModelSpec) -> PosableModel:
    info = spec.info
    setup = _setup_of(loader, info)
    parts, frames = _parts_of(loader, info, setup)
    own_frame = len(parts)
    parts.append(RenderMesh())
    for item in spec.held:
        grip = setup.holding_points.get(item.parent_location) if setup else None
        if grip and not item.hidden:
            carrier = grip.part if 0 <= grip.part < own_frame else own_frame
            hand = Frame(scale(grip.frame.origin, _scale_of(info)), grip.frame.rotation)
            parts[carrier] = meshes.join([parts[carrier], _held(loader, item, hand)])
    frames = np.concatenate([frames, _NO_MOVE, _NO_MOVE])
    boxes = np.array([_box(mesh) for mesh in (*parts, RenderMesh())])
    reach, height = _extent(boxes, frames, _scale_of(info))
    if info.kind == "portal":
        parts.append(_square(loader, upright=True, radius=SWIRL_RADIUS))
        boxes[-1] = _box(parts[-1]) + np.array([[0, -0.3, 0], [0, 0.3, 0]])
        reach, height = max(reach, 2 * SWIRL_RADIUS), max(height, 2 * SWIRL_RADIUS)
    elif info.kind in CREATURES and setup and any(len(mesh.vertices) for mesh in parts):
        parts.append(_square(loader, upright=False, radius=min(setup.radius * _scale_of(info), reach)))
    for number, mesh in enumerate(parts):
        mesh.vertices[:, meshes.PART] = number
    return PosableModel(
        spec, meshes.join(parts), _scale_of(info), np.stack([frames, frames]), boxes, 1.5 * reach, height
    )


def _setup_of(loader: MeshLoader, info: ObjectInfo) -> Setup | None:
    setup = loader.dats.setup(info.setup)
    if setup and len(setup.parts) > MAX_PARTS:
        loader.dats.warn(
            f"Setup 0x{setup.id:08X} has {len(setup.parts)} parts, over the limit of {MAX_PARTS}"
        )
        return None
    return setup


def _scale_of(info: ObjectInfo) -> float:
    return info.scale if 0 < info.scale < _LARGEST_SCALE else 1.0


def _parts_of(loader: MeshLoader, info: ObjectInfo, setup: Setup | None) -> tuple[list[RenderMesh], Array]:
    """Each part's mesh, with the server's appearance and scale applied, and its frame at rest."""
    if setup is None:
        return [RenderMesh() if info.kind == "portal" else loader.placeholder()], _NO_MOVE
    changes = info.appearance
    swapped = dict(changes.parts)
    opacity = 1 - info.translucency if math.isfinite(info.translucency) else 1.0
    parts = []
    for number, detail in enumerate(
        loader.lod_levels([swapped.get(*part) for part in enumerate(setup.parts)])
    ):
        textures = {old: new for part, old, new in changes.textures if part == number}
        mesh = loader.part(detail, MaterialOverrides(textures, changes, min(opacity, 1.0)))
        parts.append(meshes.scaled(mesh, scale(setup.part_scale(number), _scale_of(info))))
    frames = array_math.frames_array(setup.placement(info.placement or RESTING))
    frames[:, 3:] = array_math.normalized(frames[:, 3:])
    return parts, np.nan_to_num(frames, posinf=0.0, neginf=0.0)


def _held(loader: MeshLoader, item: ObjectInfo, hand: Frame) -> RenderMesh:
    parts, frames = _parts_of(loader, item, _setup_of(loader, item))
    frames = frames * np.array([_scale_of(item)] * 3 + [1] * 4, np.float32)
    whole = meshes.join(
        [meshes.transformed(mesh, frame[None]) for mesh, frame in zip(parts, frames, strict=True)]
    )
    return meshes.transformed(whole, array_math.frames_array([hand]))


def _square(loader: MeshLoader, upright: bool, radius: float) -> RenderMesh:
    """The quad of a portal's swirl, facing -y, or of a creature's blob shadow."""
    corners = [(x, 0, y) if upright else (x, y, 0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    material = loader.materials.emissive(
        procedural_textures.swirl if upright else procedural_textures.blob_shadow
    )
    return meshes.quads(np.multiply(corners, radius), material)


def _box(mesh: RenderMesh) -> Array:
    if not len(mesh.vertices):
        return np.full((2, 3), np.nan)
    points = mesh.vertices[:, meshes.POSITION]
    points = points + mesh.vertices[:, meshes.NORMAL] * (mesh.vertices[:, meshes.FACING, None] > meshes.FIXED)
    return np.array([points.min(axis=0), points.max(axis=0)])


def _extent(boxes: Array, frames: Array, size: float) -> tuple[float, float]:
    """How far the parts reach from the feet at rest, and how high."""
    turns = array_math.matrices(frames[:, 3:])
    middles = frames[:, :3] * size + array_math.rotate(frames[:, 3:], boxes.mean(axis=1))
    halves = np.einsum("nij,nj->ni", np.abs(turns), (boxes[:, 1] - boxes[:, 0]) / 2)
    reach = np.linalg.norm(np.abs(middles) + halves, axis=1)
    return float(np.nanmax(reach, initial=0.1)), float(np.nanmax((middles + halves)[:, 2], initial=0.1))
