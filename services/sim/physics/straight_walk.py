"""StraightWalk: the steps of a body that keeps its heading, which on open terrain cost next to nothing."""

from common.geometry import ZERO, Vec3
from common.world.spatial_hash import bucket_at
from services.sim.physics.body import Body
from services.sim.physics.body_index import made_way
from services.sim.physics.space import Space
from services.sim.physics.sweep import conform


class StraightWalk:
    """Looks over the terrain ahead once for many steps, and does not try again what was blocked.

    Make a new one if anything else moves or turns the body.
    """

    __slots__ = (
        "_body", "_bucket", "_clear", "_east", "_forward", "_in_vain", "_index", "_north", "_space", "_up",
    )  # fmt: skip

    def __init__(self, space: Space, body: Body, forward: Vec3) -> None:
        self._space, self._index, self._body, self._forward = space, space.body_index, body, forward
        self._east = self._north = self._up = 0.0  # `forward`, along the ground
        self._clear = 0.0  # how many times that can be added to its position
        self._bucket = 0.0  # which those steps stay in
        self._in_vain: set[float] = set()  # the strides that have just left it exactly as it was

    def step(self, times: float, seconds: float) -> None:
        """Does what `Space.step` does with so many times `forward`."""
        body = self._body
        if times < self._clear and body.collider:
            x, y, z = body.x + self._east * times, body.y + self._north * times, body.z + self._up * times
            if self._index.move_unless_blocked(
                body, body.collider, x, y, z, times * body.scale, self._bucket
            ):
                self._clear -= times
                return
        self._clear = 0.0
        if round(times, 9) not in self._in_vain or made_way(body):
            self._step_with_care(times, seconds)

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
            self._in_vain.add(round(times, 9))
            return
        self._in_vain.clear()
        if walking and moved and body.collider and not (body.wall or body.rotation[1] or body.rotation[2]):
            self._east, self._north, self._up = conform(body.ground, None, x, y, z)
            self._bucket = bucket_at(body.x, body.y)
            self._clear = self._space.fast_path.open_terrain_ahead(
                body, body.collider, self._east, self._north
            )
