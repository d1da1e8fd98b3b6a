"""The scene for one set of DAT files: loads it, draws it, and casts the camera's and the mouse's rays."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Final, NamedTuple

import numpy as np

from common.bus.topics import ObjectInfo
from common.dat.library import Dats
from common.geometry import Vec3, add, scale
from common.position import BLOCK_SIZE, FIRST_INDOOR_CELL, Position, outdoor_cell
from common.world import rays
from common.world.static_world import StaticWorld
from services.view.array_math import Array
from services.view.assets.dye_atlas import DyeAtlas
from services.view.assets.materials import Materials
from services.view.assets.mesh_loader import MeshLoader
from services.view.assets.texture_atlas import TextureAtlas
from services.view.camera import Camera, Mode
from services.view.gpu import Gpu
from services.view.interpolation import BodyPoses
from services.view.scene.daylight import daylight_at
from services.view.scene.dynamic_objects import DynamicObjects
from services.view.scene.landblocks import LandblockStreamer, VisibleSet
from services.view.scene.path_markers import PathMarkers
from services.view.scene.renderer import Renderer, RenderView
from services.view.scene.spell_effects import SpellEffects
from services.view.viewpoint import Viewpoint, viewpoint_of

CLICK_RANGE: Final = 400.0

_CHOOSE_SECONDS: Final = 0.25  # how often to look for objects that have walked into range
_INSIDE_THE_HEAD: Final = 0.55  # a camera nearer than this would see the character from within
_DOOR_RANGE: Final = 12.0
_FLOOR_NORMAL: Final = 0.5  # the least upward part of the normal of a face that can be clicked to go there


class FrameState(NamedTuple):
    """The sim's state, interpolated to the instant that a frame draws."""

    bodies: BodyPoses
    player: int  # a row of the bodies
    objects: Mapping[int, ObjectInfo]
    objects_version: int
    path: Sequence[Position]


class Pick(NamedTuple):
    """What lies under the mouse: an object, or else a place to stand, or neither."""

    guid: int = 0
    place: Position | None = None


class WorldScene:
    def __init__(self, gpu: Gpu, dats: Dats, draw_distance: int, time_of_day: float) -> None:
        self.dats, self._world = dats, StaticWorld(dats)
        materials = Materials(dats, TextureAtlas(gpu), DyeAtlas(gpu))
        self._loader = loader = MeshLoader(dats, materials)
        self.landblocks = LandblockStreamer(gpu, self._world, loader, draw_distance)
        self.dynamic_objects = DynamicObjects(gpu, self._world, loader)
        self._markers = PathMarkers(gpu, self._world, materials)
        self.spell_effects = SpellEffects(gpu)
        light = daylight_at(dats.region(), time_of_day)
        self._renderer = Renderer(gpu, materials, light, draw_distance * BLOCK_SIZE)
        self._chosen = ((-1, b""), -math.inf)  # the objects' version and the bodies' guids, and when
        self._focus = Position(0, 0.0, 0.0, 0.0)  # the character, or the flying camera
        self._player = 0
        self._doors: list[int] = []
        self.view: Viewpoint | None = None  # of the last frame

    @property
    def loading(self) -> bool:
        return self.landblocks.loading or self.dynamic_objects.loading

    @property
    def loading_nearby(self) -> bool:
        return self.landblocks.loading_nearby or self.dynamic_objects.loading

    def load(self, state: FrameState, camera: Camera, now: float, has_time: Callable[[], bool]) -> None:
        """Loads what is near, in small steps, for as long as `has_time` allows."""
        self._focus = state.bodies.position(state.player)
        if camera.mode is Mode.FLY:
            cell = (
                self._focus.cell if self.landblocks.is_dungeon(self._focus) else outdoor_cell(*camera.eye[:2])
            )
            self._focus = Position.in_cell(cell, camera.eye)
        self.landblocks.centre_on(self._focus)
        chosen_from, chosen_at = self._chosen
        present = state.objects_version, state.bodies.guids.tobytes()  # a body comes later than its object
        if chosen_from != present or now - chosen_at > _CHOOSE_SECONDS:
            self._chosen = present, now
            self.spell_effects.find_projectiles(state.objects)
            self.dynamic_objects.choose_nearby(state.objects, state.bodies, self._focus.world)
        while self.loading:
            if self.dynamic_objects.loading and (
                self.landblocks.loaded or not self.landblocks.loading
            ):  # the ground comes first
                self.dynamic_objects.load_step()
            else:
                self.landblocks.load_step()
            if not has_time():
                break

    def move_camera(self, state: FrameState, camera: Camera, seconds: float) -> None:
        """Has the camera follow the character, and keeps it out of walls and doors."""
        bodies, player = state.bodies, state.player
        feet = bodies.feet(player)
        self._doors = [
            guid
            for guid, (model, place) in self.dynamic_objects.posed.items()
            if model.spec.info.kind == "door" and math.dist(place, feet) < _DOOR_RANGE
        ]
        camera.follow(feet, bodies.heading(player), seconds, self._obstacle)

    def draw(
        self, size: tuple[int, int], state: FrameState, camera: Camera, selected: int, now: float
    ) -> Viewpoint:
        bodies = state.bodies
        self._player = int(bodies.guids[state.player])
        cell = self.landblocks.cell_at(camera.eye, self._focus)
        self.view = viewpoint_of(camera, size[0] / size[1], indoors=cell is not None)
        visible = self.landblocks.cull(self.view, self._focus, cell)
        shown = self._visible_bodies(bodies, visible)
        shown[state.player] = camera.mode is Mode.FLY or camera.reach > _INSIDE_THE_HEAD
        self.dynamic_objects.pose(bodies, self.view, np.flatnonzero(shown).tolist(), selected, now)
        self._markers.update(bodies.position(state.player), state.path)
        self._renderer.draw(
            size,
            RenderView(self.view, self._focus.world, visible, now),
            self.landblocks,
            self.dynamic_objects,
            self._markers,
        )
        self.spell_effects.draw(bodies, self.dynamic_objects.models, self.view, now)
        return self.view

    def pick(self, across: float, down: float) -> Pick:
        """What the last frame shows at those fractions of the screen, ignoring the character itself."""
        if self.view is None:
            return Pick()
        eye, offset = self.view.eye, scale(self.view.ray(across, down), CLICK_RANGE)
        hit = self._cast(eye, offset, self._loader.is_drawn)
        selectable = {
            guid for guid, (model, _) in self.dynamic_objects.posed.items() if not model.spec.info.ui_hidden
        }
        fraction, guid = self.dynamic_objects.first_hit(eye, offset, selectable - {self._player})
        if guid and (hit is None or fraction < hit.fraction):
            return Pick(guid)
        if hit is None or hit.normal[2] < _FLOOR_NORMAL:
            hit = self._cast(eye, offset)  # an invisible ledge is still somewhere to stand
        if hit is None or hit.normal[2] < _FLOOR_NORMAL:  # the sky, a wall or a ceiling
            return Pick()
        cell = self.landblocks.cell_at(add(hit.world, (0.0, 0.0, 0.1)), self._focus)
        return Pick(place=Position.in_cell(cell.id, hit.world) if cell else Position.outdoors(*hit.world))

    def _obstacle(self, start: Vec3, offset: Vec3) -> float:
        hit = self._cast(start, offset)  # the camera collides as a body does, so with invisible walls too
        return min(
            hit.fraction if hit else 1.0, self.dynamic_objects.first_hit(start, offset, self._doors)[0]
        )

    def _cast(self, start: Vec3, offset: Vec3, only: rays.Filter | None = None) -> rays.RayHit | None:
        place = Position.in_cell(self._focus.cell, start)
        return rays.cast(self._world, place, offset, blocks=self.landblocks.block, only=only)

    def _visible_bodies(self, bodies: BodyPoses, visible: VisibleSet) -> Array:
        """A mask of the bodies to draw. Those one cell out of sight count, as they may lean into view."""
        indoors = bodies.cells & 0xFFFF >= FIRST_INDOOR_CELL
        seen = ~indoors & visible.sky
        if visible.cells and indoors.any():
            cells = (self.landblocks.loaded[id >> 16].block.cells[id] for id in visible.cells)
            near = visible.cells.union(way.to or 0 for cell in cells for way in cell.openings)
            seen[indoors] = [cell in near for cell in bodies.cells[indoors].tolist()]
        return np.asarray(seen)
