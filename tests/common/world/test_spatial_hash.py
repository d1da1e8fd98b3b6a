import math
import random

import pytest

from common.world.spatial_hash import SpatialHash


@pytest.mark.parametrize("layout", [(), (12.0, 0.0)])
def test_a_query_finds_every_circle_that_it_touches_once(layout):
    chance, grid = random.Random(1), SpatialHash(*layout)
    circles = [[chance.uniform(-50, 50), chance.uniform(-50, 50), chance.uniform(0, 15)] for _ in range(100)]
    for circle in circles:
        grid.add(circle, *circle)
    for reach in (0.0, 1.0, 4.0, 20.0) * 25:
        x, y = chance.uniform(-60, 60), chance.uniform(-60, 60)
        touched = [circle for circle in circles if math.dist(circle[:2], (x, y)) <= circle[2] + reach]
        for found in (grid.near(x, y, reach) or [], grid.within(x - reach, y - reach, x + reach, y + reach)):
            assert all(found.count(circle) == 1 for circle in touched)
    for circle in circles:
        grid.remove(circle, *circle)
    assert not grid.buckets


@pytest.mark.parametrize("radius", [1e30, math.inf, math.nan])
def test_an_absurd_radius_fills_a_bounded_number_of_buckets(radius):
    grid = SpatialHash()
    grid.add("mountain", 0.0, 0.0, radius)
    assert grid.near(150.0, 0.0, 0.0) == ["mountain"]
    assert len(grid.buckets) < 5000


@pytest.mark.parametrize("x", [1e30, -math.inf, math.nan])
def test_an_absurd_place_is_in_no_bucket(x):
    grid = SpatialHash()
    grid.add("star", x, 0.0, 1.0)
    assert (grid.buckets, grid.within(x, 0.0, x, 0.0)) == ({}, [])
