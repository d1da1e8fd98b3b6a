"""Random running and jumping, judged by rays and cell look-ups that share no code with the sweep."""

import math
import random

import pytest

from common.geometry import subtract
from common.position import Position
from common.world.rays import cast
from scripts.worlds import HUT, HUT_BACK_ROOM, LOWER_ROOM, UPPER_ROOM, standing, town

TICK = 1 / 30
CENTRE = 0.475  # of the lower sphere, above the feet
TICKS = 1200


def centre_of(body):
    return Position.in_cell(body.cell, (body.x, body.y, body.z + CENTRE))


def roam(space, body, chance, home=None):
    """Yields after each step. With a `home`, half of the runs lead back to it."""
    for tick in range(TICKS):
        if tick % 15 == 0:
            angle, speed = chance.uniform(0, math.tau), chance.choice((3.12, 4.0, 8.0, 18.0))
            if home and chance.random() < 0.5:
                angle = math.atan2(home[1] - body.y, home[0] - body.x)
            vx, vy = speed * math.cos(angle), speed * math.sin(angle)
        if body.on_walkable and chance.random() < 0.02:
            body.launch((vx, vy, chance.uniform(2.6, 9.0)))
        pace = TICK if body.on_walkable else 0.0
        space.step(body, vx * pace, vy * pace, 0.0, TICK)
        yield


def can_walk_away(space, body):
    for _ in range(150):
        space.step(body, 0.0, 0.0, 0.0, TICK)
    x, y = body.x, body.y
    for eighth in range(8):
        for _ in range(5):
            space.step(
                body, 0.1 * math.cos(eighth * math.tau / 8), 0.1 * math.sin(eighth * math.tau / 8), 0.0, TICK
            )
        if body.on_walkable and math.hypot(body.x - x, body.y - y) > 0.3:
            return True
    return False


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("start", "lowest"),
    [(HUT_BACK_ROOM, 94.0), (town(104.4, 53.8), 94.0), (UPPER_ROOM, -6.0), (LOWER_ROOM, -6.0)],
    ids=["back room", "doorstep", "upper room", "lower room"],
)
def test_never_through_a_wall_out_of_the_world_in_the_wrong_cell_or_stuck(space, start, lowest, seed):
    body = standing(space, start)
    home = town(*HUT.origin).world if lowest > 0 else None
    before, travelled = centre_of(body), 0.0
    for _ in roam(space, body, random.Random(seed), home):
        after = centre_of(body)
        assert cast(space.static_world, before, subtract(after.world, before.world)) is None
        assert body.z > lowest - 0.01
        assert space.static_world.locate(after).cell == body.cell
        if after.indoors:
            assert space.static_world.cell(body.cell).holds(*after.origin)
        travelled += before.distance_to(after)
        before = after
    assert travelled > 30.0
    assert can_walk_away(space, body)
