"""The draw calls of one frame of the world, in their order."""

from collections.abc import Iterable
from typing import Any, Final, NamedTuple

import numpy as np

from common.geometry import Vec3, add, subtract
from common.position import BLOCK_SIZE
from services.view.arrays import Array
from services.view.art import patterns
from services.view.art.materials import Layer, Materials
from services.view.camera import LOOK_HEIGHT, Viewpoint
from services.view.gpu import Gpu, assign
from services.view.programs import Program
from services.view.scene.batch import Batch
from services.view.scene.crowd import Crowd
from services.view.scene.daylight import Daylight
from services.view.scene.land import DUNGEON_SIGHT, Land, Sight
from services.view.scene.shadows import Shadows
from services.view.scene.trail import Trail

_DUNGEON_DARK: Final = (0.02, 0.018, 0.016)
_DUNGEON_FOG: Final = (12.0, 1 / (DUNGEON_SIGHT - 12.0), 0.0)
_ROOM_LAMPS: Final = 7  # with our own, the columns of two matrices: gloo cannot set an array twice
_LAMP_FADE: Final = 2.0  # metres over which a lamp dims before a nearer one takes its place
_OWN_LAMP: Final = (16.0, 0.4, 0.39, 0.38)  # reach and colour of a glow round the character, for depth
_NOISE_LEVELS: Final = patterns.NOISE_SIDE.bit_length()
_LOOP_SECONDS: Final = 1000.0  # every drift in the shaders comes round in this time


class Shot(NamedTuple):
    view: Viewpoint
    focus: Vec3  # the character's feet, or the flying camera
    sight: Sight
    seconds: float


class _Item(NamedTuple):
    program: Any
    batch: Batch
    origin: Vec3 | None = None  # posed parts need none


class Painter:
    def __init__(self, gpu: Gpu, materials: Materials, light: Daylight, reach: float) -> None:
        """`reach` is the draw distance in metres."""
        self._gpu, self._dyes, self._fog_colour = gpu, materials.dyes, light.fog_colour
        self._fog = (light.fog_near, 1 / (light.fog_far - light.fog_near), 1 / reach)
        noise = gpu.mipmapped_texture(patterns.NOISE_SIDE, patterns.NOISE_SIDE, _NOISE_LEVELS)
        gpu.write_mipmaps(noise, 0, 0, patterns.noise(), _NOISE_LEVELS)
        self._shadows = Shadows(gpu, materials.tiles, light.to_sun)
        self._constants = materials.tiles.uniforms | {
            "u_noise": noise,
            "u_shadows": self._shadows.texture,
            "u_to_sun": light.to_sun,
            "u_sun_colour": light.sun_colour,
            "u_sunlight": light.sunlight,
            "u_ambient": light.ambient,
        }
        self._outdoor, self._indoor = self._program(Program.OUTDOOR), self._program(Program.INDOOR)
        self._posed, self._dyed = self._program(Program.POSED), False
        self._base, self._overlay = (
            self._program(Program.TERRAIN_BASE),
            self._program(Program.TERRAIN_OVERLAY),
        )
        self._sky = self._program(Program.SKY)
        self._sky["a_corner"] = np.array([(-1, -1), (3, -1), (-1, 3)], np.float32)

    def paint(self, size: tuple[int, int], shot: Shot, land: Land, crowd: Crowd, trail: Trail) -> None:
        if self._dyes.uniforms and not self._dyed:
            self._posed, self._dyed = self._program(Program.POSED_AND_DYED), True
        view, sight = shot.view, shot.sight
        colour, fog = (_DUNGEON_DARK, _DUNGEON_FOG) if sight.dungeon else (self._fog_colour, self._fog)
        uniforms = {"u_projection": view.projection, "u_fog_colour": colour, "u_fog": fog}
        uniforms["u_seconds"] = shot.seconds % _LOOP_SECONDS
        items = [  # roughly nearest first
            *(_Item(self._posed, batch) for batch in crowd.batches),
            _Item(self._outdoor, trail.batch, trail.origin),
            *(
                _Item(self._indoor, batch, plot.corner)
                for plot in sight.indoors
                if plot.rooms
                for batch in plot.rooms.batches
            ),
            *(_Item(self._outdoor, plot.fixtures, plot.corner) for plot in sight.outdoors),
        ]
        lamps = _lamps(shot)
        for program in {item.program for item in items}:
            assign(program, **uniforms, **lamps, u_camera_axes=view.axes)
        assign(self._posed, u_parts=crowd.texture, u_parts_size=crowd.texture.shape[1::-1])

        if sight.sky:
            self._shadows.update(land, shot.focus)
        self._gpu.clear(size, colour)
        self._draw_models(items, Layer.SOLID, view.eye)
        if sight.sky:
            self._draw_terrain(land.ground(sight), view.eye, uniforms)
            self._gpu.set_mode(blend=False, write_depth=False)
            assign(self._sky, **uniforms, u_rays=view.rays)
            self._gpu.draw(self._sky)
        for layer in (Layer.VEILED, Layer.BLENDED):
            self._draw_models(reversed(items), layer, view.eye)

    def _program(self, which: Program) -> Any:
        program = self._gpu.program(which)
        assign(program, **self._constants, **self._dyes.uniforms, u_indoors=float(which is Program.INDOOR))
        return program

    def _draw_models(self, items: Iterable[_Item], layer: Layer, eye: Vec3) -> None:
        drawn = [item for item in items if item.batch.has(layer)]
        self._gpu.set_mode(blend=layer is not Layer.SOLID, write_depth=layer is not Layer.BLENDED)
        for program in {item.program for item in drawn}:
            program["u_solid"] = float(layer is Layer.SOLID)
        for program, batch, origin in drawn:
            if origin:
                program["u_offset"] = subtract(origin, eye)
            batch.draw(program, layer)

    def _draw_terrain(self, ground: Batch, eye: Vec3, uniforms: dict[str, Any]) -> None:
        anchor = (eye[0] // BLOCK_SIZE * BLOCK_SIZE, eye[1] // BLOCK_SIZE * BLOCK_SIZE, 0.0)
        to_shadows = self._shadows.projection_from(eye)
        for program, layer in ((self._base, Layer.SOLID), (self._overlay, Layer.BLENDED)):
            assign(
                program, **uniforms, u_anchor=anchor, u_offset=subtract(anchor, eye), u_to_shadows=to_shadows
            )
            self._gpu.set_mode(blend=layer is Layer.BLENDED, write_depth=layer is Layer.SOLID)
            ground.draw(program, layer)


def _lamps(shot: Shot) -> dict[str, Array]:
    """The uniforms for the lamps nearest the character."""
    rows = np.zeros((1 + _ROOM_LAMPS, 8))  # position and reach, then colour
    rows[:, 3] = 1.0
    rows[0, :7] = (*add(shot.focus, (0.0, 0.0, LOOK_HEIGHT + 0.6)), *_OWN_LAMP)
    lit = [
        plot.rooms.lamps + np.array([*plot.corner, 0, 0, 0, 0]) for plot in shot.sight.indoors if plot.rooms
    ]
    if lit:
        lamps = np.concatenate(lit)
        ranges = np.linalg.norm((lamps[:, :3] - rows[0, :3]) * (1, 1, 3), axis=1)  # other floors come last
        order = np.argsort(ranges)
        nearest, next_range = order[:_ROOM_LAMPS], ranges[order[_ROOM_LAMPS:]].min(initial=np.inf)
        lamps[:, 4:] *= np.minimum((next_range - ranges[:, None]) / _LAMP_FADE, 1.0)
        rows[1 : 1 + len(nearest), :7] = lamps[nearest]
    rows[:, :3] -= shot.view.eye
    return {
        "u_near_lamps": rows[:4, :4],
        "u_near_colours": rows[:4, 4:],
        "u_far_lamps": rows[4:, :4],
        "u_far_colours": rows[4:, 4:],
    }
