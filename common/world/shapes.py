"""The collision geometry of a model, and the models that the DAT files place in the world."""

import math
from typing import NamedTuple

from common.dat.fields import Sphere
from common.dat.library import Dats
from common.dat.meshes import SolidMesh
from common.dat.models import Cylinder, Setup
from common.geometry import ZERO, Frame, add, length, scale, subtract


class Part(NamedTuple):
    mesh: SolidMesh
    frame: Frame  # within the object, at rest
    scale: float
    number: int  # among the setup's parts


class CollisionModel(NamedTuple):
    """At most one of the three lists is filled: meshes win over cylinders, and cylinders over spheres."""

    parts: tuple[Part, ...] = ()
    cylinders: tuple[Cylinder, ...] = ()
    spheres: tuple[Sphere, ...] = ()
    bounds: Sphere = Sphere(ZERO, 0.0)

    @property
    def solid(self) -> bool:
        return bool(self.parts or self.cylinders or self.spheres)


class Placed(NamedTuple):
    """A static, a building or a piece of scenery."""

    model: int  # a Setup or a GfxObj: `Dats.setup` takes either
    cell: int  # the indoor cell that lists it, or else the outdoor cell of its origin
    frame: Frame  # within the landblock
    scale: float
    shape: CollisionModel

    @property
    def bounds(self) -> Sphere:
        """Around what it collides as, within the landblock."""
        centre, radius = self.shape.bounds
        return Sphere(self.frame.to_outer(scale(centre, self.scale)), radius * self.scale)


def shape_of(dats: Dats, setup: Setup) -> CollisionModel:
    parts, balls = [], []
    for number, (id, frame) in enumerate(zip(setup.parts, setup.placement(), strict=True)):
        mesh = dats.solid_mesh(id)
        size = setup.part_scale(number)[2]  # collision knows only even scaling, and takes the height's
        if mesh and size > 0.0:
            parts.append(Part(mesh, frame, size, number))
            centre, radius = mesh.physics_bsp.sphere
            balls.append(Sphere(frame.to_outer(scale(centre, size)), radius * size))
    if parts:
        return CollisionModel(parts=tuple(parts), bounds=_around(balls))
    if setup.cylinders:
        balls = [
            Sphere(add(base, (0.0, 0.0, height / 2)), math.hypot(radius, height / 2))
            for base, radius, height in setup.cylinders
        ]
        return CollisionModel(cylinders=setup.cylinders, bounds=_around(balls))
    return (
        CollisionModel(spheres=setup.spheres, bounds=_around(list(setup.spheres)))
        if setup.spheres
        else CollisionModel()
    )


def _around(balls: list[Sphere]) -> Sphere:
    middle = ZERO
    for ball in balls:
        middle = add(middle, scale(ball.centre, 1.0 / len(balls)))
    return Sphere(middle, max(length(subtract(centre, middle)) + radius for centre, radius in balls))
