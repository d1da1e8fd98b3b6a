"""Quick judgements of the ground outdoors, which spare the probe from walking where nothing can happen."""

import math
from typing import Final

from common.position import CELL_SIZE
from services.sim.physics.body import Body
from services.sim.physics.land import Land, landblock_at
from services.sim.physics.plot import WALKABLE, Plot
from services.sim.physics.space import Space

PORTAL_BERTH: Final = 0.8  # metres; walking into a portal uses it


def walkable_plot(land: Land, x: float, y: float) -> Plot | None:
    """None at sea, and where nothing is loaded."""
    plot = land.plots.get(landblock_at(x, y) or 0)
    return plot if plot and plot.passable else None


def unobstructed(
    space: Space, body: Body, start: tuple[float, float], end: tuple[float, float], girth: float
) -> bool:
    """Whether a line keeps `girth` from the circles around all fixtures, bodies and portals."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    square = dx * dx + dy * dy
    middle_x, middle_y, reach = x + dx / 2.0, y + dy / 2.0, math.sqrt(square) / 2.0 + girth
    circles = [
        (each.x, each.y, each.radius) for each in space.land.fixtures.near(middle_x, middle_y, reach) or ()
    ]
    for other in space.crowd.tiles.near(middle_x, middle_y, reach + PORTAL_BERTH) or ():
        if other.portal or other.blocks(body):
            circles.append((other.x, other.y, other.bulk + (PORTAL_BERTH if other.portal else 0.0)))
    for cx, cy, radius in circles:
        share = min(max(((cx - x) * dx + (cy - y) * dy) / square, 0.0), 1.0) if square else 0.0
        if math.hypot(cx - x - dx * share, cy - y - dy * share) < radius + girth:
            return False
    return True


def gentle(land: Land, x: float, y: float, reach: float) -> bool:
    """Whether all the terrain in a square around a point can be walked on."""
    for i in range(int((x - reach) // CELL_SIZE), int((x + reach) // CELL_SIZE) + 1):
        for j in range(int((y - reach) // CELL_SIZE), int((y + reach) // CELL_SIZE) + 1):
            plot = walkable_plot(land, (i + 0.5) * CELL_SIZE, (j + 0.5) * CELL_SIZE)
            if plot is None:
                return False
            lower, upper, sw_ne, _, corner_x, corner_y = plot.squares[8 * (i & 7) + (j & 7)]
            if lower[2] < WALKABLE or upper[2] < WALKABLE:
                west, east = max(x - reach - corner_x, 0.0), min(x + reach - corner_x, CELL_SIZE)
                south, north = max(y - reach - corner_y, 0.0), min(y + reach - corner_y, CELL_SIZE)
                on_lower = south < east if sw_ne else west + south < CELL_SIZE
                on_upper = north > west if sw_ne else east + north > CELL_SIZE
                if (on_lower and lower[2] < WALKABLE) or (on_upper and upper[2] < WALKABLE):
                    return False
    return True


def hopeless(land: Land, x: float, y: float, reach: float) -> bool:
    """Whether all around a point there is known to be nothing to stand on but cliff or open sea."""
    if land.fixtures.near(x, y, reach):
        return False
    for px in (x - reach, x, x + reach):
        for py in (y - reach, y, y + reach):
            plot = land.plots.get(landblock_at(px, py) or 0)
            if plot is None or (plot.passable and plot.ground(px, py)[0][2] >= WALKABLE):
                return False
    return True
