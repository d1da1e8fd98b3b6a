"""The broad phase between bodies: finds those near a point."""

import math
from collections.abc import Iterable
from typing import Final

from common.geometry import Frame, length
from common.position import is_indoors
from common.world.shapes import CollisionModel
from common.world.spatial_hash import MARGIN, SpatialHash
from services.sim.physics.body import Body
from services.sim.physics.collider import Collider
from services.sim.physics.shapes import WorldShape
from services.sim.physics.solids import Box, Solid, solid_model

SLACK: Final = 3.0  # how far a body may stray from where it is indexed


class BodyIndex:
    """Ordinary players pass through each other. They are kept apart, so a crowd of them costs nothing."""

    def __init__(self) -> None:
        self.players: SpatialHash[Body] = SpatialHash()
        self.grid: SpatialHash[Body] = SpatialHash()  # all the others

    def add(self, body: Body, model: CollisionModel) -> None:
        self.remove(body)
        bounding_radius = _bounding_radius(model) * body.scale
        if 0.0 < bounding_radius < math.inf:
            body.model, body.bounding_radius, body.solid_at = model, bounding_radius, None
            self.refile(body)

    def remove(self, body: Body) -> None:
        if body.grid:
            body.grid.take_from(body, body.buckets)
        body.grid, body.buckets, body.bounding_radius = None, [], 0.0

    def follow(self, body: Body) -> None:
        """Call it whenever the body has moved."""
        if not (
            body.refile_west < body.x < body.refile_east and body.refile_south < body.y < body.refile_north
        ):
            self.refile(body)

    def refile(self, body: Body) -> None:
        """Call it when the body has become another kind of player."""
        body.refile_west, body.refile_east = body.x - SLACK, body.x + SLACK
        body.refile_south, body.refile_north = body.y - SLACK, body.y + SLACK
        if not body.bounding_radius:
            return
        ordinary = body.player and not (body.impenetrable or body.player_killer or body.player_killer_lite)
        grid = self.players if ordinary else self.grid
        buckets = grid.keys_for(body.x, body.y, body.bounding_radius + SLACK)
        if buckets != body.buckets or grid is not body.grid:
            if body.grid:
                body.grid.take_from(body, body.buckets)
            grid.put_in(body, buckets)
            body.grid, body.buckets = grid, buckets

    def move_unless_blocked(
        self, body: Body, collider: Collider, x: float, y: float, z: float, stride: float, bucket: float
    ) -> bool:
        """Put a body at this point of this bucket, unless another might block it there or on the way."""
        reach = collider.outer_radius + stride if stride > collider.piece else collider.outer_radius
        if reach > MARGIN:
            others: Iterable[Body] = self.blockers(body, x, y, reach)
        elif body.grid is self.players or bucket not in self.players.buckets:
            others = self.grid.buckets.get(bucket, ())
        else:
            others = [*self.grid.buckets.get(bucket, ()), *self.players.buckets[bucket]]
        for other in others:
            if other is not body and abs(other.x - x) < reach + other.bounding_radius:
                near = math.hypot(other.x - x, other.y - y) < reach + other.bounding_radius
                if near and other.blocks(body):
                    return False
        body.x, body.y, body.z = x, y, z
        if not (body.refile_west < x < body.refile_east and body.refile_south < y < body.refile_north):
            self.refile(body)
        return True

    def blockers(self, mover: Body, x: float, y: float, reach: float) -> list[Body]:
        """The bodies that would stop the mover, and come within `reach` of a point on the ground plan."""
        found: list[Body] = []
        near = self.grid.near(x, y, reach) or []
        if mover.grid is not self.players and self.players.buckets:
            near = near + (self.players.near(x, y, reach) or [])
        for body in near:
            gap = reach + body.bounding_radius
            if body is not mover and math.hypot(body.x - x, body.y - y) < gap and body.blocks(mover):
                # Dungeons spill over the edges of their landblocks, into places where they are not.
                apart = body.cell >> 16 != mover.cell >> 16
                if not (apart and (is_indoors(body.cell) or is_indoors(mover.cell))):
                    found.append(body)
        return found


def solid_of(body: Body) -> Solid:
    """The body's collision shapes in world coordinates, cached until it or its parts move."""
    pose = (body.x, body.y, body.z, body.rotation)
    if body.solid is None or body.solid_at != pose:
        body.solid = solid_model(body.model, Frame(pose[:3], body.rotation), body.scale, body.creature)
        body.solid_at = pose
    return body.solid


def shapes_of(body: Body, box: Box) -> list[WorldShape]:
    return solid_of(body).shapes_in(box)


def made_way(mover: Body) -> bool:
    """Whether a body that was within the mover's reach at its last move has since moved, opened or gone."""
    for body, solid in mover.neighbours:  # a generator would cost more than the test
        if not (body.bounding_radius and body.blocks(mover) and solid_of(body) is solid):
            return True
    return False


def _bounding_radius(model: CollisionModel) -> float:
    """How far a model reaches sideways from its origin. Round models are taken to stand upright."""
    if model.parts:
        return length(model.bounds.centre) + model.bounds.radius
    circles = [(cylinder.base, cylinder.radius) for cylinder in model.cylinders]
    return max((math.hypot(x, y) + radius for (x, y, _), radius in [*circles, *model.spheres]), default=0.0)
