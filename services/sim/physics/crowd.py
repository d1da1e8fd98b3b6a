"""The bodies that can be in each other's way."""

import math
from typing import Final

from common.geometry import Frame, length
from common.position import is_indoors
from common.world import shapes as models
from services.sim.physics.body import Body
from services.sim.physics.shapes import Shape
from services.sim.physics.solids import Box, Solid, solid_model
from services.sim.physics.tiles import Tiles

SLACK: Final = 1.5  # how far a body may stray from where it is filed


class Crowd:
    def __init__(self) -> None:
        self.tiles: Tiles[Body] = Tiles()

    def add(self, body: Body, model: models.Shape) -> None:
        self.remove(body)
        bulk = _bulk(model) * body.scale
        if 0.0 < bulk < math.inf:
            body.model, body.bulk, body.solid_at = model, bulk, None
            self._file(body)

    def remove(self, body: Body) -> None:
        if body.bulk:
            self.tiles.remove(body, body.filed_x, body.filed_y, body.bulk + SLACK)
            body.bulk = 0.0

    def follow(self, body: Body) -> None:
        """Call it whenever the body has moved."""
        if body.bulk and not (
            -SLACK < body.x - body.filed_x < SLACK and -SLACK < body.y - body.filed_y < SLACK
        ):
            self.tiles.remove(body, body.filed_x, body.filed_y, body.bulk + SLACK)
            self._file(body)

    def blockers(self, mover: Body, x: float, y: float, reach: float) -> list[Body]:
        """Those that would stop the mover, and come within `reach` of a spot on the ground plan."""
        found = []
        for body in self.tiles.near(x, y, reach) or ():
            gap = reach + body.bulk
            if (
                body is not mover
                and -gap < body.x - x < gap
                and -gap < body.y - y < gap
                and body.blocks(mover)
            ):
                # Dungeons spill over the edges of their landblocks, into places where they are not.
                apart = body.cell >> 16 != mover.cell >> 16
                if not (apart and (is_indoors(body.cell) or is_indoors(mover.cell))):
                    found.append(body)
        return found

    def _file(self, body: Body) -> None:
        body.filed_x, body.filed_y = body.x, body.y
        self.tiles.add(body, body.x, body.y, body.bulk + SLACK)


def solid_of(body: Body) -> Solid:
    """The same one for as long as neither the body nor its parts move."""
    pose = (body.x, body.y, body.z, body.rotation)
    if body.solid is None or body.solid_at != pose:
        body.solid = solid_model(body.model, Frame(pose[:3], body.rotation), body.scale, body.creature)
        body.solid_at = pose
    return body.solid


def shapes_of(body: Body, box: Box) -> list[Shape]:
    return solid_of(body).shapes_in(box)


def made_way(mover: Body) -> bool:
    """Whether a body that was within the mover's reach at its last move has since moved, opened or gone."""
    return any(
        not (body.bulk and body.blocks(mover) and solid_of(body) is solid) for body, solid in mover.jostlers
    )


def _bulk(model: models.Shape) -> float:
    """How far it reaches sideways from its origin. Round models are taken to stand upright."""
    if model.parts:
        return length(model.bounds.centre) + model.bounds.radius
    circles = [(cylinder.base, cylinder.radius) for cylinder in model.cylinders]
    return max((math.hypot(x, y) + radius for (x, y, _), radius in [*circles, *model.spheres]), default=0.0)
