"""The fast path for a step on open terrain, which is where most bodies are most of the time."""

from typing import Final

from common.position import CELL_SIZE
from common.world.spatial_hash import BUCKET_SIZE, MARGIN, ROW
from services.sim.physics.body import Body
from services.sim.physics.body_index import SLACK, BodyIndex
from services.sim.physics.collider import Collider
from services.sim.physics.landblock_manager import LandblockManager

_SHORTEST: Final = 0.001


def step_on_open_terrain(
    land: LandblockManager,
    body_index: BodyIndex,
    body: Body,
    collider: Collider,
    dx: float,
    dy: float,
    dz: float,
) -> bool:
    """Move a walking body as the sweep would, if it stays on one dry triangle with nothing near. Else False.

    Calls cost more than all the arithmetic here, so what other modules offer as methods is spelt out.
    """
    square = (body.cell & 0xFFFF) - 1
    block = land.loaded.get(body.cell >> 16)
    if (
        block is None
        or body.wall is not None
        or not (0 <= square < 64 and collider.takes_fast_path and block.passable)
    ):
        return False
    ground = body.ground
    nx, ny, nz, d = ground
    into = nx * dx + ny * dy + nz * dz
    if into < 0.0:
        dx -= nx * into
        dy -= ny * into
    x, y = body.x + dx, body.y + dy

    lower, upper, sw_ne, dry, west, south = block.squares[square]
    east, north = x - west, y - south
    if not (dry and 0.0 <= east < CELL_SIZE and 0.0 <= north < CELL_SIZE):
        return False
    if (upper if (north > east if sw_ne else east + north > CELL_SIZE) else lower) != ground:
        return False
    stride = (dx if dx > 0.0 else -dx) + (dy if dy > 0.0 else -dy)
    _, pitch, roll, _ = body.rotation
    if stride < _SHORTEST or pitch or roll:
        return False

    reach = collider.outer_radius + stride
    if reach <= MARGIN:
        bucket = x // BUCKET_SIZE * ROW + y // BUCKET_SIZE
        statics, bodies = land.statics.buckets.get(bucket), body_index.grid.buckets.get(bucket)
    else:
        statics, bodies = land.statics.near(x, y, reach), body_index.grid.near(x, y, reach)
    if statics:
        for static in statics:
            gap = reach + static.radius
            if -gap < static.x - x < gap and -gap < static.y - y < gap:
                return False
    if bodies:
        for other in bodies:
            if other is not body:
                gap = reach + other.bounding_radius
                if -gap < other.x - x < gap and -gap < other.y - y < gap and other.blocks(body):
                    return False

    body.x, body.y, body.z = x, y, collider.sole - (nx * x + ny * y + d) / nz
    if not (-SLACK < x - body.indexed_x < SLACK and -SLACK < y - body.indexed_y < SLACK):
        body_index.follow(body)
    return True
