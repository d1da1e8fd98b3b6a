"""Many meshes in one buffer on the graphics card, drawn with one call a layer."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from vispy import gloo

from services.view.art import meshes
from services.view.art.materials import Layer
from services.view.art.meshes import Mesh
from services.view.gpu import Gpu


class Batch:
    def __init__(self, gpu: Gpu, pieces: Mapping[int, Mesh], layout: np.dtype[Any] = meshes.LAYOUT) -> None:
        """Nothing is drawn until `show` has named it."""
        self._gpu = gpu
        filled = {key: mesh for key, mesh in pieces.items() if len(mesh.vertices)}
        self._tiles = frozenset().union(*(mesh.tiles for mesh in filled.values()))
        self._pieces = dict(zip(filled, meshes.offset_layers(list(filled.values())), strict=True))
        self._shown: Sequence[int] = ()
        self._indices: dict[Layer, Any] = {}
        if filled:
            vertices = np.concatenate([mesh.vertices for mesh in filled.values()])
            buffer = gloo.VertexBuffer(vertices.view(layout).ravel())
            self._attributes = {name: buffer[name] for name in layout.names or ()}
            gpu.upload(buffer)

    @classmethod
    def whole(cls, gpu: Gpu, mesh: Mesh) -> "Batch":
        """One mesh, always shown."""
        batch = cls(gpu, {0: mesh})
        batch.show([0])
        batch._pieces.clear()
        return batch

    def show(self, keys: Sequence[int]) -> None:
        """These pieces alone, in this order."""
        if keys == self._shown:
            return
        self._shown = keys
        pieces = [self._pieces[key] for key in keys if key in self._pieces]
        for layer in Layer:
            indices = np.concatenate([meshes.NO_INDICES, *(piece[layer] for piece in pieces)])
            if not len(indices):
                self._indices.pop(layer, None)
            elif layer in self._indices:
                self._indices[layer].set_data(indices)
            else:
                self._indices[layer] = gloo.IndexBuffer(indices)
                self._gpu.upload(self._indices[layer])

    def has(self, layer: Layer) -> bool:
        return layer in self._indices

    def draw(self, program: Any, layer: Layer) -> None:
        if self.has(layer):
            for name, attribute in self._attributes.items():
                program[name] = attribute
            self._gpu.draw(program, self._indices[layer])
