"""An object from the server as one mesh whose parts can be posed, with whatever it holds."""

import math
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from common.bus.topics import ObjectInfo
from common.dat.models import RESTING, Setup
from common.geometry import Frame, scale
from services.view import arrays
from services.view.arrays import Array
from services.view.art import meshes, patterns
from services.view.art.materials import Outfit
from services.view.art.meshes import Mesh
from services.view.art.models import Models

CREATURES: Final = ("player", "npc", "monster")
MAX_PARTS: Final = 254
SWIRL_RADIUS: Final = 1.35

_LARGEST_SCALE: Final = 1000.0
_NO_MOVE: Final = arrays.frames_array([Frame()])


class Look(NamedTuple):
    thing: ObjectInfo
    held: tuple[ObjectInfo, ...] = ()


@dataclass(slots=True, eq=False)
class Figure:
    """After the model's own parts come two more: the object's own frame, and its shadow or swirl."""

    look: Look
    mesh: Mesh
    scale: float
    keys: Array  # two key frames to blend between: 2 × parts × 7, before scaling
    boxes: Array  # the lowest and highest corner of each part, in its own frame; NaN for an empty one
    radius: float  # about the feet, in any likely pose
    height: float


def build_figure(models: Models, look: Look) -> Figure:
    thing = look.thing
    setup = _setup_of(models, thing)
    parts, frames = _parts_of(models, thing, setup)
    own_frame = len(parts)
    parts.append(Mesh())
    for item in look.held:
        grip = setup.holding_points.get(item.parent_location) if setup else None
        if grip and not item.hidden:
            carrier = grip.part if 0 <= grip.part < own_frame else own_frame
            hand = Frame(scale(grip.frame.origin, _scale_of(thing)), grip.frame.rotation)
            parts[carrier] = meshes.join([parts[carrier], _held(models, item, hand)])
    frames = np.concatenate([frames, _NO_MOVE, _NO_MOVE])
    boxes = np.array([_box(mesh) for mesh in (*parts, Mesh())])
    reach, height = _extent(boxes, frames, _scale_of(thing))
    if thing.kind == "portal":
        parts.append(_square(models, upright=True, radius=SWIRL_RADIUS))
        boxes[-1] = _box(parts[-1]) + np.array([[0, -0.3, 0], [0, 0.3, 0]])
        reach, height = max(reach, 2 * SWIRL_RADIUS), max(height, 2 * SWIRL_RADIUS)
    elif thing.kind in CREATURES and setup and any(len(mesh.vertices) for mesh in parts):
        parts.append(_square(models, upright=False, radius=min(setup.radius * _scale_of(thing), reach)))
    for number, mesh in enumerate(parts):
        mesh.vertices[:, meshes.PART] = number
    return Figure(
        look, meshes.join(parts), _scale_of(thing), np.stack([frames, frames]), boxes, 1.5 * reach, height
    )


def _setup_of(models: Models, thing: ObjectInfo) -> Setup | None:
    setup = models.dats.setup(thing.setup)
    if setup and len(setup.parts) > MAX_PARTS:
        models.dats.warn(
            f"Setup 0x{setup.id:08X} has {len(setup.parts)} parts, over the limit of {MAX_PARTS}"
        )
        return None
    return setup


def _scale_of(thing: ObjectInfo) -> float:
    return thing.scale if 0 < thing.scale < _LARGEST_SCALE else 1.0


def _parts_of(models: Models, thing: ObjectInfo, setup: Setup | None) -> tuple[list[Mesh], Array]:
    """Each part's mesh, dressed and scaled, and its frame at rest."""
    if setup is None:
        return [Mesh() if thing.kind == "portal" else models.placeholder()], _NO_MOVE
    changes = thing.appearance
    swapped = dict(changes.parts)
    opacity = 1 - thing.translucency if math.isfinite(thing.translucency) else 1.0
    parts = []
    for number, detail in enumerate(models.details([swapped.get(*part) for part in enumerate(setup.parts)])):
        textures = {old: new for part, old, new in changes.textures if part == number}
        mesh = models.part(detail, Outfit(textures, changes, min(opacity, 1.0)))
        parts.append(meshes.stretched(mesh, scale(setup.part_scale(number), _scale_of(thing))))
    frames = arrays.frames_array(setup.placement(thing.placement or RESTING))
    frames[:, 3:] = arrays.normalized(frames[:, 3:])
    return parts, np.nan_to_num(frames, posinf=0.0, neginf=0.0)


def _held(models: Models, item: ObjectInfo, hand: Frame) -> Mesh:
    parts, frames = _parts_of(models, item, _setup_of(models, item))
    frames = frames * np.array([_scale_of(item)] * 3 + [1] * 4, np.float32)
    whole = meshes.join([meshes.placed(mesh, frame[None]) for mesh, frame in zip(parts, frames, strict=True)])
    return meshes.placed(whole, arrays.frames_array([hand]))


def _square(models: Models, upright: bool, radius: float) -> Mesh:
    """A portal's swirl, facing -y, or a creature's shadow."""
    corners = [(x, 0, y) if upright else (x, y, 0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    material = models.materials.glowing(patterns.swirl if upright else patterns.shade)
    return meshes.quads(np.multiply(corners, radius), material)


def _box(mesh: Mesh) -> Array:
    if not len(mesh.vertices):
        return np.full((2, 3), np.nan)
    points = mesh.vertices[:, meshes.POSITION]
    points = points + mesh.vertices[:, meshes.NORMAL] * (mesh.vertices[:, meshes.FACING, None] > meshes.FIXED)
    return np.array([points.min(axis=0), points.max(axis=0)])


def _extent(boxes: Array, frames: Array, size: float) -> tuple[float, float]:
    """How far the parts reach from the feet at rest, and how high."""
    turns = arrays.matrices(frames[:, 3:])
    middles = frames[:, :3] * size + arrays.rotate(frames[:, 3:], boxes.mean(axis=1))
    halves = np.einsum("nij,nj->ni", np.abs(turns), (boxes[:, 1] - boxes[:, 0]) / 2)
    reach = np.linalg.norm(np.abs(middles) + halves, axis=1)
    return float(np.nanmax(reach, initial=0.1)), float(np.nanmax((middles + halves)[:, 2], initial=0.1))
