"""The renderer: issues one frame's draw calls for the world, pass by pass."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, Final, NamedTuple

import numpy as np

from common.geometry import Vec3, add, subtract
from common.position import BLOCK_SIZE
from services.view.array_math import Array
from services.view.assets import procedural_textures
from services.view.assets.materials import Materials, RenderPass
from services.view.camera import LOOK_HEIGHT
from services.view.gpu import Gpu, assign
from services.view.scene.batch import Batch
from services.view.scene.daylight import Daylight
from services.view.scene.dynamic_objects import DynamicObjects
from services.view.scene.landblocks import DUNGEON_DRAW_DISTANCE, LandblockStreamer, VisibleSet
from services.view.scene.path_markers import PathMarkers
from services.view.scene.shadow_map import ShadowMap
from services.view.shader_programs import Program
from services.view.viewpoint import Viewpoint

_DUNGEON_DARK: Final = (0.02, 0.018, 0.016)
_DUNGEON_FOG: Final = (12.0, 1 / (DUNGEON_DRAW_DISTANCE - 12.0), 0.0)
_ROOM_LAMPS: Final = 7  # with our own, the columns of two matrices: gloo cannot set an array twice
_LAMP_FADE: Final = 2.0  # metres over which a lamp dims before a nearer one takes its place
_OWN_LAMP: Final = (16.0, 0.4, 0.39, 0.38)  # reach and colour of a glow round the character, for depth
_NOISE_LEVELS: Final = procedural_textures.NOISE_SIDE.bit_length()
_LOOP_SECONDS: Final = 1000.0  # every drift in the shaders comes round in this time


class RenderView(NamedTuple):
    """What the renderer needs to know of one frame: the camera, what is visible, and the time."""

    view: Viewpoint
    focus: Vec3  # the character's feet, or the flying camera
    visible: VisibleSet
    seconds: float


class _DrawItem(NamedTuple):
    program: Any
    batch: Batch
    origin: Vec3 | None = None  # posed parts need none


class Renderer:
    def __init__(self, gpu: Gpu, materials: Materials, light: Daylight, reach: float) -> None:
        """`reach` is the draw distance in metres."""
        self._gpu, self._dyes, self._fog_colour = gpu, materials.dyes, light.fog_colour
        self._fog = (light.fog_near, 1 / (light.fog_far - light.fog_near), 1 / reach)
        noise = gpu.mipmapped_texture(
            procedural_textures.NOISE_SIDE, procedural_textures.NOISE_SIDE, _NOISE_LEVELS
        )
        gpu.write_mipmaps(noise, 0, 0, procedural_textures.noise(), _NOISE_LEVELS)
        self._shadows = ShadowMap(gpu, materials.atlas, light.to_sun)
        self._constants = materials.atlas.uniforms | {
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

    def draw(
        self,
        size: tuple[int, int],
        render_view: RenderView,
        landblocks: LandblockStreamer,
        dynamic_objects: DynamicObjects,
        markers: PathMarkers,
    ) -> None:
        if self._dyes.uniforms and not self._dyed:
            self._posed, self._dyed = self._program(Program.POSED_AND_DYED), True
        view, visible = render_view.view, render_view.visible
        colour, fog = (_DUNGEON_DARK, _DUNGEON_FOG) if visible.dungeon else (self._fog_colour, self._fog)
        uniforms = {"u_projection": view.projection, "u_fog_colour": colour, "u_fog": fog}
        uniforms["u_seconds"] = render_view.seconds % _LOOP_SECONDS
        items = [  # roughly nearest first
            *(_DrawItem(self._posed, batch) for batch in dynamic_objects.batches),
            _DrawItem(self._outdoor, markers.batch, markers.origin),
            *(
                _DrawItem(self._indoor, batch, entry.corner)
                for entry in visible.indoors
                if entry.interior
                for batch in entry.interior.batches
            ),
            *(_DrawItem(self._outdoor, entry.statics, entry.corner) for entry in visible.outdoors),
        ]
        lamps = _lamps(render_view)
        for program in {item.program for item in items}:
            assign(program, **uniforms, **lamps, u_camera_axes=view.axes)
        assign(
            self._posed, u_parts=dynamic_objects.texture, u_parts_size=dynamic_objects.texture.shape[1::-1]
        )

        if visible.sky:
            self._shadows.update(landblocks, render_view.focus)
        self._gpu.clear(size, colour)
        self._draw_models(items, RenderPass.SOLID, view.eye)
        if visible.sky:
            self._draw_terrain(landblocks.terrain(visible), view.eye, uniforms)
            self._gpu.set_mode(blend=False, write_depth=False)
            assign(self._sky, **uniforms, u_rays=view.rays)
            self._gpu.draw(self._sky)
        for render_pass in (RenderPass.BLENDED_WITH_DEPTH, RenderPass.BLENDED):
            self._draw_models(reversed(items), render_pass, view.eye)

    def _program(self, which: Program) -> Any:
        program = self._gpu.program(which)
        assign(program, **self._constants, **self._dyes.uniforms, u_indoors=float(which is Program.INDOOR))
        return program

    def _draw_models(self, items: Iterable[_DrawItem], render_pass: RenderPass, eye: Vec3) -> None:
        drawn = [item for item in items if item.batch.has(render_pass)]
        self._gpu.set_mode(
            blend=render_pass is not RenderPass.SOLID, write_depth=render_pass is not RenderPass.BLENDED
        )
        for program in {item.program for item in drawn}:
            assign(program, u_solid=float(render_pass is RenderPass.SOLID))
        for program, run in groupby(drawn, key=lambda item: item.program):
            calls = (batch.call(render_pass, origin and subtract(origin, eye)) for _, batch, origin in run)
            self._gpu.draw_each(program, calls)

    def _draw_terrain(self, terrain: Batch, eye: Vec3, uniforms: dict[str, Any]) -> None:
        anchor = (eye[0] // BLOCK_SIZE * BLOCK_SIZE, eye[1] // BLOCK_SIZE * BLOCK_SIZE, 0.0)
        to_shadows = self._shadows.projection_from(eye)
        for program, render_pass in ((self._base, RenderPass.SOLID), (self._overlay, RenderPass.BLENDED)):
            assign(
                program, **uniforms, u_anchor=anchor, u_offset=subtract(anchor, eye), u_to_shadows=to_shadows
            )
            self._gpu.set_mode(
                blend=render_pass is RenderPass.BLENDED, write_depth=render_pass is RenderPass.SOLID
            )
            if terrain.has(render_pass):
                self._gpu.draw_each(program, [terrain.call(render_pass)])


def _lamps(render_view: RenderView) -> dict[str, Array]:
    """The uniforms for the lamps nearest the character."""
    rows = np.zeros((1 + _ROOM_LAMPS, 8))  # position and reach, then colour
    rows[:, 3] = 1.0
    rows[0, :7] = (*add(render_view.focus, (0.0, 0.0, LOOK_HEIGHT + 0.6)), *_OWN_LAMP)
    lit = [
        entry.interior.lamps + np.array([*entry.corner, 0, 0, 0, 0])
        for entry in render_view.visible.indoors
        if entry.interior
    ]
    if lit:
        lamps = np.concatenate(lit)
        ranges = np.linalg.norm((lamps[:, :3] - rows[0, :3]) * (1, 1, 3), axis=1)  # other floors come last
        order = np.argsort(ranges)
        nearest, next_range = order[:_ROOM_LAMPS], ranges[order[_ROOM_LAMPS:]].min(initial=np.inf)
        lamps[:, 4:] *= np.minimum((next_range - ranges[:, None]) / _LAMP_FADE, 1.0)
        rows[1 : 1 + len(nearest), :7] = lamps[nearest]
    rows[:, :3] -= render_view.view.eye
    return {
        "u_near_lamps": rows[:4, :4],
        "u_near_colours": rows[:4, 4:],
        "u_far_lamps": rows[4:, :4],
        "u_far_colours": rows[4:, 4:],
    }
