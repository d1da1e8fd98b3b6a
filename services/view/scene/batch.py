"""Many meshes in one vertex buffer, drawn with one call for each render pass."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from vispy import gloo

from common.geometry import Vec3
from services.view.assets import meshes
from services.view.assets.materials import RenderPass
from services.view.assets.meshes import RenderMesh
from services.view.gpu import Attribute, DrawCall, Gpu


class Batch:
    def __init__(
        self, gpu: Gpu, pieces: Mapping[int, RenderMesh], layout: np.dtype[Any] = meshes.LAYOUT
    ) -> None:
        """A piece is not drawn until `show` has named its key."""
        self._gpu = gpu
        filled = {key: mesh for key, mesh in pieces.items() if len(mesh.vertices)}
        self._tiles = frozenset().union(*(mesh.tiles for mesh in filled.values()))
        self._pieces = dict(zip(filled, meshes.offset_indices(list(filled.values())), strict=True))
        self._shown: Sequence[int] = ()
        self._indices: dict[RenderPass, Any] = {}
        if filled:
            vertices = np.concatenate([mesh.vertices for mesh in filled.values()])
            self._buffer = gloo.VertexBuffer(vertices.view(layout).ravel())
            self._attributes = [_attribute(self._buffer, name) for name in layout.names or ()]
            gpu.upload(self._buffer)

    @classmethod
    def whole(cls, gpu: Gpu, mesh: RenderMesh) -> "Batch":
        """A batch of one mesh, which is always shown."""
        batch = cls(gpu, {0: mesh})
        batch.show([0])
        batch._pieces.clear()
        return batch

    def show(self, keys: Sequence[int]) -> None:
        """Draws only these pieces from now on, in this order."""
        if keys == self._shown:
            return
        self._shown = keys
        pieces = [self._pieces[key] for key in keys if key in self._pieces]
        for render_pass in RenderPass:
            indices = np.concatenate([meshes.NO_INDICES, *(piece[render_pass] for piece in pieces)])
            if not len(indices):
                self._indices.pop(render_pass, None)
            elif render_pass in self._indices:
                self._indices[render_pass].set_data(indices)
            else:
                self._indices[render_pass] = gloo.IndexBuffer(indices)
                self._gpu.upload(self._indices[render_pass])

    def has(self, render_pass: RenderPass) -> bool:
        return render_pass in self._indices

    def call(self, render_pass: RenderPass, offset: Vec3 | None = None) -> DrawCall:
        """For a pass that it has."""
        return DrawCall(self._attributes, self._indices[render_pass], offset)


def _attribute(buffer: Any, name: str) -> Attribute:
    field, offset = buffer.dtype.fields[name]
    return Attribute(name, field.itemsize // 4, buffer.id, buffer.stride, offset)
