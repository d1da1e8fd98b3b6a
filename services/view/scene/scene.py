"""Everything that is drawn from one set of DAT files, and what the camera and the mouse meet in it."""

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
from services.view.arrays import Array
from services.view.art.dyes import Dyes
from services.view.art.materials import Materials
from services.view.art.models import Models
from services.view.art.tiles import Tiles
from services.view.camera import Camera, Mode, Viewpoint
from services.view.config import Config
from services.view.gpu import Gpu
from services.view.scene.crowd import Crowd
from services.view.scene.daylight import daylight_at
from services.view.scene.land import Land, Sight
from services.view.scene.painter import Painter, Shot
from services.view.scene.trail import Trail
from services.view.timeline import Bodies

CLICK_RANGE: Final = 400.0

_GATHER_SECONDS: Final = 0.25  # how often to look for objects that have walked into range
_INSIDE_THE_HEAD: Final = 0.55  # a camera nearer than this would see the character from within
_DOOR_RANGE: Final = 12.0
_FLOOR_NORMAL: Final = 0.5  # the least upward part of the normal of a face that can be clicked to go there


class Situation(NamedTuple):
    """What the sim has told us, as of the instant to be drawn."""

    bodies: Bodies
    player: int  # a row of the bodies
    things: Mapping[int, ObjectInfo]
    things_version: int
    path: Sequence[Position]


class Pointed(NamedTuple):
    """What lies under the mouse: an object, or else a place, or neither."""

    guid: int = 0
    place: Position | None = None


class Scene:
    def __init__(self, gpu: Gpu, dats: Dats, config: Config) -> None:
        self.dats, self._atlas = dats, StaticWorld(dats)
        materials = Materials(dats, Tiles(gpu), Dyes(gpu))
        self._models = models = Models(dats, materials)
        self.land = Land(gpu, self._atlas, models, config.draw_distance)
        self.crowd = Crowd(gpu, self._atlas, models)
        self._trail = Trail(gpu, self._atlas, materials)
        light = daylight_at(dats.region(), config.time_of_day)
        self._painter = Painter(gpu, materials, light, config.draw_distance * BLOCK_SIZE)
        self._gathered = (-1, -math.inf)  # the things' version, and when
        self._focus = Position(0, 0.0, 0.0, 0.0)  # the character, or the flying camera
        self._player = 0
        self._doors: list[int] = []
        self.view: Viewpoint | None = None  # of the last frame

    @property
    def loading(self) -> bool:
        return self.land.loading or self.crowd.loading

    @property
    def loading_nearby(self) -> bool:
        return self.land.loading_nearby or self.crowd.loading

    def load(self, situation: Situation, camera: Camera, now: float, has_time: Callable[[], bool]) -> None:
        """Bring in what is near, a slice at a time, for as long as `has_time` allows."""
        self._focus = situation.bodies.position(situation.player)
        if camera.mode is Mode.FLY:
            cell = self._focus.cell if self.land.is_dungeon(self._focus) else outdoor_cell(*camera.eye[:2])
            self._focus = Position.in_cell(cell, camera.eye)
        self.land.centre_on(self._focus)
        version, gathered_at = self._gathered
        if version != situation.things_version or now - gathered_at > _GATHER_SECONDS:
            self._gathered = situation.things_version, now
            self.crowd.gather(situation.things, situation.bodies, self._focus.world)
        while self.loading:
            if self.crowd.loading and (self.land.plots or not self.land.loading):  # the ground comes first
                self.crowd.load_a_little()
            else:
                self.land.load_a_little()
            if not has_time():
                break

    def aim(self, situation: Situation, camera: Camera, seconds: float) -> None:
        """Move a camera that follows the character."""
        bodies, player = situation.bodies, situation.player
        feet = bodies.feet(player)
        self._doors = [
            guid
            for guid, (figure, place) in self.crowd.posed.items()
            if figure.look.thing.kind == "door" and math.dist(place, feet) < _DOOR_RANGE
        ]
        camera.follow(feet, bodies.heading(player), seconds, self._obstacle)

    def draw(
        self, size: tuple[int, int], situation: Situation, camera: Camera, selected: int, now: float
    ) -> None:
        bodies = situation.bodies
        self._player = int(bodies.guids[situation.player])
        cell = self.land.cell_at(camera.eye, self._focus)
        self.view = camera.viewpoint(size[0] / size[1], indoors=cell is not None)
        sight = self.land.sight(self.view, self._focus, cell)
        in_sight = self._in_sight(bodies, sight)
        in_sight[situation.player] = camera.mode is Mode.FLY or camera.reach > _INSIDE_THE_HEAD
        self.crowd.pose(bodies, self.view, np.flatnonzero(in_sight).tolist(), selected, now)
        self._trail.update(bodies.position(situation.player), situation.path)
        self._painter.paint(
            size, Shot(self.view, self._focus.world, sight, now), self.land, self.crowd, self._trail
        )

    def point_at(self, across: float, down: float) -> Pointed:
        """What the last frame shows at those fractions of the screen. The character is never in the way."""
        if self.view is None:
            return Pointed()
        eye, offset = self.view.eye, scale(self.view.ray(across, down), CLICK_RANGE)
        hit = self._cast(eye, offset, self._models.is_drawn)
        selectable = {
            guid for guid, (figure, _) in self.crowd.posed.items() if not figure.look.thing.ui_hidden
        }
        fraction, guid = self.crowd.first_hit(eye, offset, selectable - {self._player})
        if guid and (hit is None or fraction < hit.fraction):
            return Pointed(guid)
        if hit is None or hit.normal[2] < _FLOOR_NORMAL:
            hit = self._cast(eye, offset)  # an invisible ledge is still somewhere to stand
        if hit is None or hit.normal[2] < _FLOOR_NORMAL:  # the sky, a wall or a ceiling
            return Pointed()
        cell = self.land.cell_at(add(hit.world, (0.0, 0.0, 0.1)), self._focus)
        return Pointed(place=Position.in_cell(cell.id, hit.world) if cell else Position.outdoors(*hit.world))

    def _obstacle(self, start: Vec3, offset: Vec3) -> float:
        hit = self._cast(start, offset)  # the camera collides as a body does, so with invisible walls too
        return min(hit.fraction if hit else 1.0, self.crowd.first_hit(start, offset, self._doors)[0])

    def _cast(self, start: Vec3, offset: Vec3, only: rays.Filter | None = None) -> rays.RayHit | None:
        place = Position.in_cell(self._focus.cell, start)
        return rays.cast(self._atlas, place, offset, blocks=self.land.block, only=only)

    def _in_sight(self, bodies: Bodies, sight: Sight) -> Array:
        """Bodies in the next cell count too, since they may be leaning through the opening."""
        indoors = bodies.cells & 0xFFFF >= FIRST_INDOOR_CELL
        seen = ~indoors & sight.sky
        if sight.cells and indoors.any():
            cells = (self.land.plots[id >> 16].block.cells[id] for id in sight.cells)
            near = sight.cells.union(way.to or 0 for cell in cells for way in cell.openings)
            seen[indoors] = [cell in near for cell in bodies.cells[indoors].tolist()]
        return np.asarray(seen)
