"""The shadow map, for the shadows that trees and buildings throw on the terrain.

They never move, so the map is redrawn only when the camera has gone some way.
"""

from typing import Final

import numpy as np
from vispy import gloo

from common.geometry import ZERO, Vec3, bearing, subtract
from common.position import BLOCK_SIZE
from services.view.array_math import Array
from services.view.assets.materials import RenderPass
from services.view.assets.texture_atlas import TextureAtlas
from services.view.camera import axes_of
from services.view.gpu import Gpu, assign
from services.view.scene.batch import Batch
from services.view.scene.landblocks import LandblockStreamer
from services.view.shader_programs import Program

SPAN: Final = 320.0  # metres across the square that has shadows
TEXELS: Final = 2048

_STEP: Final = 40.0  # the square moves by this much at a time, a whole number of texels


class ShadowMap:
    def __init__(self, gpu: Gpu, atlas: TextureAtlas, to_sun: Vec3) -> None:
        self._gpu = gpu
        self.texture = gloo.Texture2D(shape=(TEXELS, TEXELS, 4), interpolation="linear")
        self._buffer = gloo.FrameBuffer(self.texture)
        gpu.upload(self._buffer)
        self._centre: Vec3 = ZERO
        self._casters: list[tuple[Vec3, Batch]] | None = None
        east, north, up = to_sun
        self._projection = np.diag([2 / SPAN, 2 / SPAN, 0.0, 1.0])
        # This slides each point down its ray of sunlight.
        self._projection[2, :2] = -2 / SPAN * east / up, -2 / SPAN * north / up
        self._program = gpu.program(Program.OUTLINE)
        axes = axes_of(bearing(-east, -north), 0.0)
        assign(self._program, **atlas.uniforms, u_projection=self._projection, u_camera_axes=axes)

    def update(self, landblocks: LandblockStreamer, focus: Vec3) -> None:
        x, y, z = centre = tuple(round(metres / _STEP) * _STEP for metres in focus)
        reach = (SPAN + BLOCK_SIZE) / 2
        near = (
            p for p in landblocks.loaded.values() if max(abs(p.bounds[0] - x), abs(p.bounds[1] - y)) < reach
        )
        casters = [] if landblocks.arriving else [(entry.corner, entry.statics) for entry in near]
        if centre == self._centre and casters == self._casters:
            return
        self._centre, self._casters = (x, y, z), casters
        with self._buffer:
            self._gpu.clear((TEXELS, TEXELS), ZERO)
            self._gpu.set_mode(blend=False, write_depth=False, cull=False)
            calls = (
                statics.call(RenderPass.SOLID, subtract(corner, self._centre))
                for corner, statics in casters
                if statics.has(RenderPass.SOLID)
            )
            self._gpu.draw_each(self._program, calls)

    def projection_from(self, eye: Vec3) -> Array:
        """The matrix from positions relative to the eye to the map, which runs from -1 to 1."""
        projection = self._projection.copy()
        projection[3] += subtract(eye, self._centre) @ projection[:3]
        return projection
