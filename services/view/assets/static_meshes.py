"""Static batching: bakes the buildings, scenery and furniture that the DATs place into one mesh."""

import math
from collections import defaultdict
from collections.abc import Generator, Iterable
from typing import Final, NamedTuple

from common.geometry import Frame
from services.view import array_math
from services.view.assets import meshes
from services.view.assets.mesh_loader import MeshLoader
from services.view.assets.meshes import RenderMesh

# A model whose radius looks smaller than this, about two pixels, is left out.
_SMALLEST_ANGLE: Final = 1 / 350


class StaticInstance(NamedTuple):
    model: int
    frame: Frame
    scale: float = 1.0


def bake(
    loader: MeshLoader,
    instances: Iterable[StaticInstance],
    distance: float = 0.0,
    at_rest: dict[int, RenderMesh] | None = None,
) -> Generator[None, None, RenderMesh]:
    """Joins the instances at the level of detail for that distance. It yields between models.

    Calls for the same distance may share `at_rest`, which caches each model's mesh.
    """
    at_rest = {} if at_rest is None else at_rest
    by_model = defaultdict(list)
    for instance in instances:
        if math.isfinite(sum(instance.frame.origin)):
            by_model[instance.model].append(instance)
    baked = []
    for model, copies in by_model.items():
        mesh = at_rest.get(model) or at_rest.setdefault(model, _at_rest(loader, model, distance))
        radius = mesh.radius
        if shown := [copy for copy in copies if radius * copy.scale > distance * _SMALLEST_ANGLE]:
            frames = array_math.frames_array(copy.frame for copy in shown)
            baked.append(meshes.transformed(mesh, frames, [copy.scale for copy in shown]))
        yield
    return meshes.join(baked)


def _at_rest(loader: MeshLoader, model: int, distance: float) -> RenderMesh:
    setup = loader.dats.setup(model)
    if setup is None:
        return loader.placeholder()
    frames = array_math.frames_array(setup.placement())
    return meshes.join(
        [
            meshes.transformed(meshes.scaled(loader.part(detail), setup.part_scale(part)), frames[part, None])
            for part, detail in enumerate(loader.lod_levels(setup.parts, distance))
        ]
    )
