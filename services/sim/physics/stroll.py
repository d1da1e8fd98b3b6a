"""The short way across open ground, which is where most bodies are most of the time."""

from typing import Final

from common.position import CELL_SIZE
from services.sim.physics.body import Body
from services.sim.physics.crowd import SLACK, Crowd
from services.sim.physics.figure import Figure
from services.sim.physics.land import Land
from services.sim.physics.tiles import MARGIN, ROW, TILE

_SHORTEST: Final = 0.001


def stroll(land: Land, crowd: Crowd, body: Body, figure: Figure, dx: float, dy: float, dz: float) -> bool:
    """Move a walking body as the sweep would, if it stays on one dry triangle with nothing near. Else False.

    Calls cost more than all the arithmetic here, so what other modules offer as methods is spelt out.
    """
    square = (body.cell & 0xFFFF) - 1
    plot = land.plots.get(body.cell >> 16)
    if plot is None or body.wall is not None or not (0 <= square < 64 and figure.strolls and plot.passable):
        return False
    ground = body.ground
    nx, ny, nz, d = ground
    into = nx * dx + ny * dy + nz * dz
    if into < 0.0:
        dx -= nx * into
        dy -= ny * into
    x, y = body.x + dx, body.y + dy

    lower, upper, sw_ne, dry, west, south = plot.squares[square]
    east, north = x - west, y - south
    if not (dry and 0.0 <= east < CELL_SIZE and 0.0 <= north < CELL_SIZE):
        return False
    if (upper if (north > east if sw_ne else east + north > CELL_SIZE) else lower) != ground:
        return False
    stride = (dx if dx > 0.0 else -dx) + (dy if dy > 0.0 else -dy)
    _, pitch, roll, _ = body.rotation
    if stride < _SHORTEST or pitch or roll:
        return False

    reach = figure.girth + stride
    if reach <= MARGIN:
        tile = x // TILE * ROW + y // TILE
        fixtures, bodies = land.fixtures.filed.get(tile), crowd.tiles.filed.get(tile)
    else:
        fixtures, bodies = land.fixtures.near(x, y, reach), crowd.tiles.near(x, y, reach)
    if fixtures:
        for fixture in fixtures:
            gap = reach + fixture.radius
            if -gap < fixture.x - x < gap and -gap < fixture.y - y < gap:
                return False
    if bodies:
        for other in bodies:
            if other is not body:
                gap = reach + other.bulk
                if -gap < other.x - x < gap and -gap < other.y - y < gap and other.blocks(body):
                    return False

    body.x, body.y, body.z = x, y, figure.sole - (nx * x + ny * y + d) / nz
    if not (-SLACK < x - body.filed_x < SLACK and -SLACK < y - body.filed_y < SLACK):
        crowd.follow(body)
    return True
