"""The objects that the server sends: built when they come near, posed each frame, and found under the mouse.

All their parts' places go to the shader in one float texture, so a troupe of figures is one draw call.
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
from common.position import FIRST_INDOOR_CELL, Position
from common.world.static_world import StaticWorld
from services.view import arrays
from services.view.arrays import Array
from services.view.art import meshes
from services.view.art.clips import Clips
from services.view.art.figures import CREATURES, SWIRL_RADIUS, Figure, Look, build_figure
from services.view.art.models import Models
from services.view.camera import Viewpoint
from services.view.gpu import Gpu
from services.view.scene.batch import Batch
from services.view.timeline import Bodies

RANGE: Final = 250.0  # metres from the camera within which objects are drawn
MAX_FIGURES: Final = 500  # the nearest
TROUPE_PARTS: Final = 1024  # a row of the texture

_SHADOW_LIFT: Final = 0.04
_HIDDEN_BELOW: Final = -1e4  # where a shadow goes when it has no floor to lie on
_SWIRL_SPEED: Final = 1.3  # radians a second
_PICK_MARGIN: Final = 0.08  # metres round each part, so that thin things can be clicked


@dataclass(slots=True, eq=False)
class _Troupe:
    figures: dict[int, Figure] = field(default_factory=dict)
    batch: Batch | None = None  # None when the figures have changed

    def has_room_for(self, figure: Figure) -> bool:
        return sum(len(member.boxes) for member in (figure, *self.figures.values())) <= TROUPE_PARTS


class Crowd:
    def __init__(self, gpu: Gpu, atlas: StaticWorld, models: Models) -> None:
        self._gpu, self._atlas, self._models, self._clips = gpu, atlas, models, Clips(atlas.dats)
        self.figures: dict[int, Figure] = {}
        self.posed: dict[int, tuple[Figure, Vec3]] = {}  # those in the last frame, and where they stood
        self._wanted: list[Look] = []  # still to be built, nearest last
        self._troupes: list[_Troupe] = []
        self._slots: dict[int, Array] = {}  # where each figure's parts lie in `_parts`
        self._parts = np.zeros((TROUPE_PARTS, 8), np.float32)  # rotation, offset from the eye, and state
        self._eye: Vec3 = geometry.ZERO
        self.texture = gloo.Texture2D(self._texels(), internalformat="rgba32f")

    @property
    def loading(self) -> bool:
        return bool(self._wanted)

    @property
    def batches(self) -> list[Batch]:
        return [troupe.batch for troupe in self._troupes if troupe.batch]

    def gather(self, things: Mapping[int, ObjectInfo], bodies: Bodies, around: Vec3) -> None:
        """Decide who needs a figure. One that has changed keeps its old figure until the new one is built."""
        held = defaultdict(list)
        for thing in things.values():
            held[thing.parent].append(thing)
        free = {thing.guid: thing for thing in held[0] if not (thing.hidden or thing.container)}
        ranges = np.linalg.norm(bodies.world - around, axis=1)
        near = bodies.guids[np.argsort(ranges)[: np.count_nonzero(ranges < RANGE)]].tolist()
        chosen = [guid for guid in near if guid in free][:MAX_FIGURES]
        for guid in self.figures.keys() - chosen:
            self._remove(guid)
        looks = (Look(free[guid], tuple(held.get(guid, ()))) for guid in reversed(chosen))
        have = self.figures.get
        self._wanted = [look for look in looks if not (old := have(look.thing.guid)) or old.look != look]

    def load_a_little(self) -> None:
        look = self._wanted.pop()
        figure = build_figure(self._models, look)
        self._remove(look.thing.guid)
        troupe = next((troupe for troupe in self._troupes if troupe.has_room_for(figure)), None)
        if troupe is None:
            self._troupes.append(troupe := _Troupe())
        self.figures[look.thing.guid] = troupe.figures[look.thing.guid] = figure
        troupe.batch = None

    def pose(
        self, bodies: Bodies, view: Viewpoint, rows: Iterable[int], selected: int, seconds: float
    ) -> None:
        """Show the figures of those rows of the bodies that are in the field of view."""
        self._regroup()
        guids = bodies.guids.tolist()
        known = [row for row in rows if guids[row] in self.figures]
        radii = np.array([self.figures[guids[row]].radius for row in known])
        seen = np.array(known, np.intp)[view.sees(bodies.world[known] - view.eye, radii)]
        places = zip(bodies.guids[seen].tolist(), bodies.world[seen].tolist(), strict=True)
        self.posed = {guid: (self.figures[guid], tuple(feet)) for guid, feet in places}
        self._eye = view.eye
        for troupe, batch in zip(self._troupes, self.batches, strict=True):
            batch.show([guid for guid in troupe.figures if guid in self.posed])
        if self.posed:
            self._place_parts(Bodies(*(column[seen] for column in bodies)), view, selected, seconds)
            self.texture.set_data(self._texels())

    def first_hit(self, start: Vec3, offset: Vec3, among: Collection[int]) -> tuple[float, int]:
        """How far along a ray it first meets one of these figures as last posed, and which; or 1 and 0."""
        first = (1.0, 0)
        for guid in self.posed.keys() & among:
            parts, boxes = self._parts[self._slots[guid]], self.figures[guid].boxes
            turns = arrays.matrices(parts[:, :4])
            origins = np.einsum("nij,ni->nj", turns, geometry.subtract(start, self._eye) - parts[:, 4:7])
            ways = np.einsum("nij,i->nj", turns, offset) + 1e-12
            crossings = (boxes + np.array([[-_PICK_MARGIN], [_PICK_MARGIN]]) - origins[:, None]) / ways[
                :, None
            ]
            enters, leaves = crossings.min(axis=1).max(axis=1), crossings.max(axis=1).min(axis=1)
            first = min(first, (float(enters[(enters > 0) & (enters < leaves)].min(initial=2.0)), guid))
        return first

    def _remove(self, guid: int) -> None:
        if self.figures.pop(guid, None):
            self._slots.pop(guid, None)
            self.posed.pop(guid, None)
            for troupe in self._troupes:
                if troupe.figures.pop(guid, None):
                    troupe.batch = None

    def _regroup(self) -> None:
        if len(self._parts) < len(self._troupes) * TROUPE_PARTS:
            self._parts = np.resize(self._parts, (len(self._troupes) * TROUPE_PARTS, 8))
        for row, troupe in enumerate(self._troupes):
            if troupe.batch is None:
                pieces, first = {}, row * TROUPE_PARTS
                for guid, figure in troupe.figures.items():
                    pieces[guid] = figure.mesh._replace(vertices=figure.mesh.vertices.copy())
                    pieces[guid].vertices[:, meshes.PART] += first
                    self._slots[guid] = np.arange(first, first := first + len(figure.boxes))
                troupe.batch = Batch(self._gpu, pieces)

    def _place_parts(self, bodies: Bodies, view: Viewpoint, selected: int, seconds: float) -> None:
        figures = [figure for figure, _ in self.posed.values()]
        playing = (bodies.animations, bodies.frames, bodies.frame_rates != 0, bodies.looping)
        fractions = list(map(self._set_keys, figures, *(column.tolist() for column in playing)))
        counts = [len(figure.boxes) for figure in figures]
        state = (bodies.cells & 0xFFFF >= FIRST_INDOOR_CELL) + 2 * (bodies.guids == selected)
        sizes = [figure.scale for figure in figures]
        owners = np.column_stack([bodies.rotations, bodies.world - view.eye, state, fractions, sizes])
        parts, fraction, size = np.split(np.repeat(owners.astype(np.float32), counts, axis=0), [8, 9], axis=1)

        before, after = np.concatenate([figure.keys for figure in figures], axis=1)
        offsets = (before[:, :3] + (after[:, :3] - before[:, :3]) * fraction) * size
        parts[:, 4:7] += arrays.rotate(parts[:, :4], offsets)
        parts[:, :4] = arrays.multiply(parts[:, :4], arrays.slerp(before[:, 3:], after[:, 3:], fraction))

        places = zip(bodies.cells.tolist(), bodies.world.tolist(), bodies.climb.tolist(), strict=True)
        extras = np.array(
            [
                self._shadow(*place)
                if figure.look.thing.kind in CREATURES
                else _swirl(place[1], view, seconds)
                for figure, place in zip(figures, places, strict=True)
            ]
        )
        parts[np.cumsum(counts) - 1, :7] = extras - (0, 0, 0, 0, *view.eye)
        self._parts[np.concatenate([self._slots[guid] for guid in self.posed])] = parts

    def _set_keys(self, figure: Figure, animation: int, frame: float, moving: bool, looping: bool) -> float:
        """Returns how far the figure is from its first key to its second."""
        clip = self._clips.get(animation)
        if clip is None:
            return 0.0
        first, second, fraction = clip.keys_at(frame, moving, looping)
        keys = figure.keys
        moved = min(clip.poses.shape[1], keys.shape[1] - 2)
        keys[0, :moved], keys[1, :moved] = clip.poses[first, :moved], clip.poses[second, :moved]
        keys[1, moved:] = keys[0, moved:]  # the parts that this animation lacks stay as they were
        return fraction

    def _shadow(self, cell: int, feet: Vec3, climb: float) -> tuple[float, ...]:
        """A rotation and a place in the world: on the terrain, or indoors under feet on the floor."""
        x, y, z = feet
        at = Position.in_cell(cell, feet)
        terrain = None if at.indoors else self._atlas.terrain(at.landblock)
        if terrain is None:
            return (*geometry.IDENTITY, x, y, z + _SHADOW_LIFT if abs(climb) < 0.5 else _HIDDEN_BELOW)
        east, north, up, _ = terrain.plane_at(at.x, at.y)
        tilt = geometry.normalized((1 + up, -north, east, 0.0))
        return (*tilt, x, y, terrain.height_at(at.x, at.y) + _SHADOW_LIFT)

    def _texels(self) -> Array:
        return self._parts.reshape(-1, 2 * TROUPE_PARTS, 4)


def _swirl(feet: Vec3, view: Viewpoint, seconds: float) -> tuple[float, ...]:
    """A rotation and a place in the world: spinning, and facing the camera."""
    half = seconds * _SWIRL_SPEED / 2
    away = geometry.facing(geometry.bearing(feet[0] - view.eye[0], feet[1] - view.eye[1]))
    turn = geometry.multiply(away, (math.cos(half), 0.0, math.sin(half), 0.0))
    return (*turn, feet[0], feet[1], feet[2] + SWIRL_RADIUS)
