"""The objects that the server sends: built when they come near, posed each frame, and picked by rays.

Every part's transform goes to the shader in one float texture, so a batch of many models is one draw call.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Final

import numpy as np
from vispy import gloo

from common import geometry
from common.bus.topics import ObjectInfo
from common.geometry import Vec3
from common.position import FIRST_INDOOR_CELL, block_corner, is_indoors
from common.world.static_world import StaticWorld
from services.view import array_math
from services.view.array_math import Array
from services.view.assets import meshes
from services.view.assets.animation_clips import ClipCache
from services.view.assets.mesh_loader import MeshLoader
from services.view.assets.object_models import (
    CREATURES,
    SWIRL_RADIUS,
    ModelSpec,
    PosableModel,
    build_object_model,
)
from services.view.gpu import Gpu
from services.view.interpolation import BodyPoses
from services.view.scene.batch import Batch
from services.view.viewpoint import Viewpoint

RANGE: Final = 250.0  # metres from the camera within which objects are drawn
MAX_MODELS: Final = 500  # the nearest
PARTS_PER_BATCH: Final = 1024  # a row of the texture

_SHADOW_LIFT: Final = 0.04
_HIDDEN_BELOW: Final = -1e4  # where a shadow goes when it has no floor to lie on
_SWIRL_SPEED: Final = 1.3  # radians a second
_PICK_MARGIN: Final = 0.08  # metres round each part, so that thin things can be clicked


@dataclass(slots=True, eq=False)
class _SkinnedBatch:
    """Models that share one vertex buffer, and one row of the texture of transforms."""

    models: dict[int, PosableModel] = field(default_factory=dict)
    batch: Batch | None = None  # None when the models have changed

    def has_room_for(self, model: PosableModel) -> bool:
        return sum(len(member.boxes) for member in (model, *self.models.values())) <= PARTS_PER_BATCH


class DynamicObjects:
    def __init__(self, gpu: Gpu, world: StaticWorld, loader: MeshLoader) -> None:
        self._gpu, self._world, self._loader, self._clips = gpu, world, loader, ClipCache(world.dats)
        self.models: dict[int, PosableModel] = {}
        self.posed: dict[int, tuple[PosableModel, Vec3]] = {}  # those in the last frame, and where they stood
        self._to_build: list[ModelSpec] = []  # nearest last
        self._groups: list[_SkinnedBatch] = []
        self._slots: dict[int, Array] = {}  # where each model's parts lie in `_parts`
        self._parts = np.zeros((PARTS_PER_BATCH, 8), np.float32)  # rotation, offset from the eye, and state
        self._eye: Vec3 = geometry.ZERO
        self.texture = gloo.Texture2D(self._texels(), internalformat="rgba32f")

    @property
    def loading(self) -> bool:
        return bool(self._to_build)

    @property
    def batches(self) -> list[Batch]:
        return [group.batch for group in self._groups if group.batch]

    def choose_nearby(self, objects: Mapping[int, ObjectInfo], bodies: BodyPoses, around: Vec3) -> None:
        """Decides which objects need a model. A changed one keeps its old model until the new is built."""
        held = defaultdict(list)
        for info in objects.values():
            held[info.parent].append(info)
        free = {info.guid: info for info in held[0] if not (info.hidden or info.container)}
        ranges = np.linalg.norm(bodies.world - around, axis=1)
        near = bodies.guids[np.argsort(ranges)[: np.count_nonzero(ranges < RANGE)]].tolist()
        chosen = [guid for guid in near if guid in free][:MAX_MODELS]
        for guid in self.models.keys() - chosen:
            self._remove(guid)
        self._to_build = []
        for guid in reversed(chosen):
            spec, model = ModelSpec(free[guid], tuple(held.get(guid, ()))), self.models.get(guid)
            if model and (model.spec == spec or model.spec.looks == spec.looks):
                model.spec = spec
            else:
                self._to_build.append(spec)

    def load_step(self) -> None:
        spec = self._to_build.pop()
        model = build_object_model(self._loader, spec)
        self._remove(spec.info.guid)
        group = next((group for group in self._groups if group.has_room_for(model)), None)
        if group is None:
            self._groups.append(group := _SkinnedBatch())
        self.models[spec.info.guid] = group.models[spec.info.guid] = model
        group.batch = None

    def pose(
        self, bodies: BodyPoses, view: Viewpoint, rows: Iterable[int], selected: int, seconds: float
    ) -> None:
        """Animates and shows the models of those rows of `bodies` that are in the field of view."""
        self._rebuild_batches()
        guids = bodies.guids.tolist()
        known = [row for row in rows if guids[row] in self.models]
        radii = np.array([self.models[guids[row]].radius for row in known])
        seen = np.array(known, np.intp)[view.sees(bodies.world[known] - view.eye, radii)]
        places = zip(bodies.guids[seen].tolist(), bodies.world[seen].tolist(), strict=True)
        self.posed = {guid: (self.models[guid], tuple(feet)) for guid, feet in places}
        self._eye = view.eye
        for group, batch in zip(self._groups, self.batches, strict=True):
            batch.show([guid for guid in group.models if guid in self.posed])
        if self.posed:
            self._place_parts(BodyPoses(*(column[seen] for column in bodies)), view, selected, seconds)
            self.texture.set_data(self._texels())

    def first_hit(self, start: Vec3, offset: Vec3, among: Collection[int]) -> tuple[float, int]:
        """Casts a ray at these objects as last posed. Returns the fraction and the guid, or 1 and 0."""
        first = (1.0, 0)
        for guid in self.posed.keys() & among:
            parts, boxes = self._parts[self._slots[guid]], self.models[guid].boxes
            turns = array_math.matrices(parts[:, :4])
            origins = np.einsum("nij,ni->nj", turns, geometry.subtract(start, self._eye) - parts[:, 4:7])
            ways = np.einsum("nij,i->nj", turns, offset) + 1e-12
            crossings = (boxes + np.array([[-_PICK_MARGIN], [_PICK_MARGIN]]) - origins[:, None]) / ways[
                :, None
            ]
            enters, leaves = crossings.min(axis=1).max(axis=1), crossings.max(axis=1).min(axis=1)
            first = min(first, (float(enters[(enters > 0) & (enters < leaves)].min(initial=2.0)), guid))
        return first

    def _remove(self, guid: int) -> None:
        if self.models.pop(guid, None):
            self._slots.pop(guid, None)
            self.posed.pop(guid, None)
            for group in self._groups:
                if group.models.pop(guid, None):
                    group.batch = None

    def _rebuild_batches(self) -> None:
        if len(self._parts) < len(self._groups) * PARTS_PER_BATCH:
            self._parts = np.resize(self._parts, (len(self._groups) * PARTS_PER_BATCH, 8))
        for row, group in enumerate(self._groups):
            if group.batch is None:
                pieces, first = {}, row * PARTS_PER_BATCH
                for guid, model in group.models.items():
                    pieces[guid] = model.mesh._replace(vertices=model.mesh.vertices.copy())
                    pieces[guid].vertices[:, meshes.PART] += first
                    self._slots[guid] = np.arange(first, first := first + len(model.boxes))
                group.batch = Batch(self._gpu, pieces)

    def _place_parts(self, bodies: BodyPoses, view: Viewpoint, selected: int, seconds: float) -> None:
        models = [model for model, _ in self.posed.values()]
        playing = (bodies.animations, bodies.frames, bodies.frame_rates != 0, bodies.looping)
        fractions = list(map(self._set_keys, models, *(column.tolist() for column in playing)))
        counts = [len(model.boxes) for model in models]
        state = (bodies.cells & 0xFFFF >= FIRST_INDOOR_CELL) + 2 * (bodies.guids == selected)
        sizes = [model.scale for model in models]
        owners = np.column_stack([bodies.rotations, bodies.world - view.eye, state, fractions, sizes])
        parts, fraction, size = np.split(np.repeat(owners.astype(np.float32), counts, axis=0), [8, 9], axis=1)

        before, after = np.concatenate([model.keys for model in models], axis=1)
        offsets = (before[:, :3] + (after[:, :3] - before[:, :3]) * fraction) * size
        parts[:, 4:7] += array_math.rotate(parts[:, :4], offsets)
        parts[:, :4] = array_math.multiply(
            parts[:, :4], array_math.slerp(before[:, 3:], after[:, 3:], fraction)
        )

        places = zip(
            bodies.cells.tolist(), bodies.world.tolist(), bodies.vertical_speed.tolist(), strict=True
        )
        extras = np.array(
            [
                self._shadow(*place) if model.spec.info.kind in CREATURES else _swirl(place[1], view, seconds)
                for model, place in zip(models, places, strict=True)
            ]
        )
        parts[np.cumsum(counts) - 1, :7] = extras - (0, 0, 0, 0, *view.eye)
        self._parts[np.concatenate([self._slots[guid] for guid in self.posed])] = parts

    def _set_keys(
        self, model: PosableModel, animation: int, frame: float, moving: bool, looping: bool
    ) -> float:
        """Sets the model's two key frames, and returns how far it is from the first to the second."""
        clip = self._clips.get(animation)
        if clip is None:
            return 0.0
        first, second, fraction = clip.keys_at(frame, moving, looping)
        keys = model.keys
        moved = min(clip.poses.shape[1], keys.shape[1] - 2)
        keys[0, :moved], keys[1, :moved] = clip.poses[first, :moved], clip.poses[second, :moved]
        keys[1, moved:] = keys[0, moved:]  # the parts that this animation lacks stay as they were
        return fraction

    def _shadow(self, cell: int, feet: Vec3, vertical_speed: float) -> tuple[float, ...]:
        """A blob shadow's rotation and world position: on the terrain, or indoors under the feet."""
        x, y, z = feet
        terrain = None if is_indoors(cell) else self._world.terrain(cell >> 16)
        if terrain is None:
            return (
                *geometry.IDENTITY,
                x,
                y,
                z + _SHADOW_LIFT if abs(vertical_speed) < 0.5 else _HIDDEN_BELOW,
            )
        west, south = block_corner(cell >> 16)
        east, north, up, distance = terrain.plane_at(x - west, y - south)
        height = -(east * (x - west) + north * (y - south) + distance) / up
        size = math.sqrt(2 + 2 * up)  # of the quaternion below, since the normal's is 1
        return (1 + up) / size, -north / size, east / size, 0.0, x, y, height + _SHADOW_LIFT

    def _texels(self) -> Array:
        return self._parts.reshape(-1, 2 * PARTS_PER_BATCH, 4)


def _swirl(feet: Vec3, view: Viewpoint, seconds: float) -> tuple[float, ...]:
    """The rotation and world position of a portal's swirl, which spins and faces the camera."""
    half = seconds * _SWIRL_SPEED / 2
    away = geometry.facing(geometry.bearing(feet[0] - view.eye[0], feet[1] - view.eye[1]))
    turn = geometry.multiply(away, (math.cos(half), 0.0, math.sin(half), 0.0))
    return (*turn, feet[0], feet[1], feet[2] + SWIRL_RADIUS)
