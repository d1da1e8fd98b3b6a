"""The models that the DAT files set in the world, joined into meshes that never move."""

import math
from collections import defaultdict
from collections.abc import Generator, Iterable
from typing import Final, NamedTuple

from common.geometry import Frame
from services.view import arrays
from services.view.art import meshes
from services.view.art.meshes import Mesh
from services.view.art.models import Models

_SMALLEST_ANGLE: Final = (
    1 / 350
)  # a model whose radius looks smaller than this, about two pixels, is left out


class Fixture(NamedTuple):
    model: int
    frame: Frame
    scale: float = 1.0


def bake(
    models: Models, fixtures: Iterable[Fixture], distance: float = 0.0, at_rest: dict[int, Mesh] | None = None
) -> Generator[None, None, Mesh]:
    """All of them in as much detail as that distance deserves. It yields between models.

    Calls for the same distance may share `at_rest`, which keeps each model's mesh.
    """
    at_rest = {} if at_rest is None else at_rest
    by_model = defaultdict(list)
    for fixture in fixtures:
        if math.isfinite(sum(fixture.frame.origin)):
            by_model[fixture.model].append(fixture)
    baked = []
    for model, copies in by_model.items():
        mesh = at_rest.get(model) or at_rest.setdefault(model, _at_rest(models, model, distance))
        radius = mesh.radius
        if shown := [copy for copy in copies if radius * copy.scale > distance * _SMALLEST_ANGLE]:
            frames = arrays.frames_array(copy.frame for copy in shown)
            baked.append(meshes.placed(mesh, frames, [copy.scale for copy in shown]))
        yield
    return meshes.join(baked)


def _at_rest(models: Models, model: int, distance: float) -> Mesh:
    setup = models.dats.setup(model)
    if setup is None:
        return models.placeholder()
    frames = arrays.frames_array(setup.placement())
    return meshes.join(
        [
            meshes.placed(meshes.stretched(models.part(detail), setup.part_scale(part)), frames[part, None])
            for part, detail in enumerate(models.details(setup.parts, distance))
        ]
    )
