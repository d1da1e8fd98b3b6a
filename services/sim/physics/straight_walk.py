"""StraightWalk: the steps of a body that keeps its heading, which on open terrain cost next to nothing."""

import math

from common.geometry import EPSILON, ZERO, Vec3
from common.world.spatial_hash import BUCKET_SIZE, MARGIN, bucket_at
from services.sim.physics.body import Body
from services.sim.physics.body_index import made_way
from services.sim.physics.fast_path import times_within
from services.sim.physics.space import Space
from services.sim.physics.sweep import conform


class StraightWalk:
    """Looks over the terrain ahead once for many steps, and does not try again what was blocked.

    Make a new one if anything else moves or turns the body.
    """

    __slots__ = (
        "_body", "_bucket", "_clear", "_east", "_forward", "_in_vain", "_index", "_index_at", "_longest",
        "_north", "_space", "_up",
    )  # fmt: skip

    def __init__(self, space: Space, body: Body, forward: Vec3) -> None:
        self._space, self._index, self._body, self._forward = space, space.body_index, body, forward
        self._east = self._north = self._up = 0.0  # `forward`, along the ground
        self._clear = 0.0  # how many times that can be added to its position
        self._index_at = math.inf  # until `_clear` is down to this, it stays in its bucket and is not refiled
        self._bucket = 0.0
        # After a longer stride than this, it could touch what is not listed in its bucket.
        self._longest = (MARGIN - body.collider.outer_radius) / body.scale if body.collider else 0.0
        self._in_vain: set[int] = (
            set()
        )  # the strides, in billionths, that have just left it exactly as it was

    def step(self, times: float, seconds: float) -> None:
        """Does what `Space.step` does with so many times `forward`."""
        body, index, clear = self._body, self._index, self._clear - times
        x, y, z = body.x + self._east * times, body.y + self._north * times, body.z + self._up * times
        if (
            clear > self._index_at
            and times < self._longest
            and (body.grid is index.players or self._bucket not in index.players.buckets)
        ):
            for other in index.grid.buckets.get(self._bucket, ()):
                if other is not body:
                    gap = MARGIN + other.bounding_radius
                    if abs(other.x - x) < gap and abs(other.y - y) < gap:
                        break
            else:  # nobody is near, as in most steps
                body.x, body.y, body.z, self._clear = x, y, z, clear
                return
        if clear > 0.0 and self._step_by_the_index(x, y, z, times, clear):
            return
        self._clear, self._index_at = 0.0, math.inf
        if not self._in_vain or round(times * 1e9) not in self._in_vain or made_way(body):
            self._step_with_care(times, seconds)

    def _step_by_the_index(self, x: float, y: float, z: float, times: float, clear: float) -> bool:
        body, east, north = self._body, self._east, self._north
        bucket = self._bucket if clear > self._index_at else bucket_at(x, y)
        if not (
            body.collider
            and self._index.move_unless_blocked(body, body.collider, x, y, z, times * body.scale, bucket)
        ):
            return False
        if clear <= self._index_at:
            room = min(
                times_within(BUCKET_SIZE, x, east),
                times_within(BUCKET_SIZE, y, north),
                ((body.refile_east if east > 0.0 else body.refile_west) - x) / east if east else math.inf,
                ((body.refile_north if north > 0.0 else body.refile_south) - y) / north
                if north
                else math.inf,
            )
            self._bucket, self._index_at = bucket, max(clear - room + EPSILON, 0.0)
        self._clear = clear
        return True

    def _step_with_care(self, times: float, seconds: float) -> None:
        body, (x, y, z) = self._body, self._forward
        before = (body.wall, body.wedged, body.ground, body.neighbours, body.velocity, body.on_walkable)
        moved = self._space.step(body, x * times, y * times, z * times, seconds)
        walking = body.on_walkable and body.velocity == ZERO
        if (
            walking
            and not moved
            and before == (body.wall, body.wedged, body.ground, body.neighbours, ZERO, True)
        ):
            self._in_vain.add(round(times * 1e9))
            return
        self._in_vain.clear()
        if walking and moved and body.collider and not (body.wall or body.rotation[1] or body.rotation[2]):
            self._east, self._north, self._up = conform(body.ground, None, x, y, z)
            self._clear = self._space.fast_path.open_terrain_ahead(
                body, body.collider, self._east, self._north
            )
