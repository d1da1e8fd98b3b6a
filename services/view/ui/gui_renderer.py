"""Draws all of ImGui's draw lists in one call through gloo.

A call costs gloo a tenth of a millisecond, and ImGui asks for one at each change of texture or clip
rectangle. So each vertex carries those instead, and the shader applies them.
"""

import ctypes
from collections.abc import Sequence
from typing import Final

import numpy as np
from vispy import gloo

from services.view.array_math import Array
from services.view.gpu import Gpu, assign
from services.view.shader_programs import Program
from services.view.ui import imgui
from services.view.ui.gui import ICON_TEXTURE, Gui
from services.view.ui.icons import SHEET_SIDE, Icons
from services.view.ui.overlay import IN_FRONT, DepthRange

_LAYOUT: Final = np.dtype([("a_corner", "f4", 4), ("a_style", "f4", 4), ("a_clip", "f4", 4)])
_IMGUI_VERTEX: Final = np.dtype([("corner", "c16"), ("colour", "u2", 2)])  # c16 is four floats, copied as one
_STEP: Final = 4096  # vertices by which the buffer grows


class GuiRenderer:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._program = gpu, gpu.program(Program.FLAT)
        self._vertices = np.zeros((0, 12), np.float32)
        self._vertex_buffer = gloo.VertexBuffer(np.zeros(0, _LAYOUT))
        self._index_buffer = gloo.IndexBuffer(np.zeros(0, np.uint32))
        self._font, self._icons = (
            gloo.Texture2D(shape=(side, side, 4), interpolation="linear") for side in (1, SHEET_SIDE)
        )
        self._font_image: object = None
        assign(self._program, u_font=self._font, u_icons=self._icons)

    def draw(self, gui: Gui, icons: Icons, depths: Sequence[DepthRange]) -> None:
        """Draws what the Gui has just laid out."""
        self._update_textures(gui, icons)
        vertices, indices, commands = _gather()
        if not len(indices):
            return
        counts = commands[:, 0].astype(np.intp)
        indices = np.repeat(commands[:, 1].astype(np.uint32), counts) + indices
        command_of = np.zeros(len(vertices), np.intp)
        command_of[indices.astype(np.intp)] = np.repeat(np.arange(len(commands)), counts)

        rows = self._room_for(len(vertices))
        commands.take(command_of, axis=0, out=rows, mode="clip")
        rows.view(np.complex128)[:, 0] = vertices["corner"]
        rows[:, 4], rows[:, 5] = vertices["colour"].T
        for first, end, depth in depths:
            rows[first:end, 6] = depth
        self._vertex_buffer.set_subdata(rows.view(_LAYOUT).ravel())
        self._index_buffer.set_data(indices)
        assign(self._program, u_screen=gui.size)
        self._gpu.set_mode(blend=True, write_depth=False, cull=False)
        self._gpu.draw(self._program, self._index_buffer)

    def _room_for(self, count: int) -> Array:
        if count > len(self._vertices):
            self._vertices = np.zeros((count + _STEP, 12), np.float32)
            self._vertex_buffer.set_data(self._vertices.view(_LAYOUT).ravel())
            self._program.bind(self._vertex_buffer)
        return self._vertices[:count]

    def _update_textures(self, gui: Gui, icons: Icons) -> None:
        if gui.font_image is not self._font_image:
            pixels, width, height = self._font_image = gui.font_image
            self._font.set_data(np.frombuffer(pixels, np.uint8).reshape(height, width, 4))
        for corner, image in icons.take_new():
            self._icons.set_data(np.asarray(image), offset=corner[::-1])


def _gather() -> tuple[Array, Array, Array]:
    """The vertices and indices of all the lists, and a row for each command.

    A row is laid out as our vertices are, with the command's count of indices and first vertex in front.
    """
    vertices, indices, first = [], [], 0
    commands: list[tuple[float, ...]] = []
    for each in imgui.get_draw_data().commands_lists:
        count = each.vtx_buffer_size
        vertices.append(ctypes.string_at(each.vtx_buffer_data, count * imgui.VERTEX_SIZE))
        indices.append(ctypes.string_at(each.idx_buffer_data, each.idx_buffer_size * imgui.INDEX_SIZE))
        commands += [
            (one.elem_count, first + one.vtx_offset, one.tex_ref.get_tex_id(), *one.clip_rect)
            for one in each.commands
        ]
        first += count
    rows = np.zeros((len(commands), 12), np.float32)
    rows[:, [0, 1, 7, 8, 9, 10, 11]] = np.reshape(commands, (-1, 7))
    rows[:, 6], rows[:, 7] = IN_FRONT, rows[:, 7] == ICON_TEXTURE
    return np.frombuffer(b"".join(vertices), _IMGUI_VERTEX), np.frombuffer(b"".join(indices), np.uint16), rows
