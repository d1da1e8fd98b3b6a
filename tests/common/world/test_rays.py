import math
import random

import pytest

from common.geometry import facing, rotate, scale
from common.position import Position
from common.world.rays import cast
from common.world.static_world import StaticWorld
from tests.common.dat.making import reference

HUT = 108.0, 60.0  # it faces 30°, and its front wall is 6 m behind this


@pytest.fixture(scope="module")
def static_world():
    return StaticWorld(reference())


def town(x, y, z=95.0):
    return Position(0xA9B40001, x, y, z)


def metres(static_world, start, direction, length=40.0, **options):
    hit = cast(static_world, start, scale(direction, length), **options)
    return hit and hit.fraction * length


def before_the_hut(across):
    dx, dy, _ = rotate(facing(30), (across, -10.0, 0.0))
    return town(HUT[0] + dx, HUT[1] + dy)


def test_rays_land_on_the_terrain(static_world):
    dice = random.Random(1)
    for _ in range(60):
        start = Position(0xAAB50001, dice.uniform(0, 192), dice.uniform(0, 192), 420.0)
        hit = cast(static_world, start, (dice.uniform(-300, 300), dice.uniform(-300, 0), -500.0))
        ground = static_world.height_at(*hit.world[:2])
        on_something = cast(
            static_world, Position.outdoors(*hit.world[:2], hit.world[2] + 20), (0, 0, -21), terrain=False
        )
        assert hit.world[2] == pytest.approx(ground, abs=1e-6) or on_something


def test_a_ray_straight_down_a_vertex(static_world):
    assert metres(static_world, town(72, 24, 100), (0, 0, -1)) == pytest.approx(6)
    assert metres(static_world, town(72, 24, 100), (0, 0, -1), terrain=False) is None


def test_a_tree_a_rock_and_a_fence(static_world):
    assert metres(static_world, town(38, 58), (0, 1, 0)) == pytest.approx(3.6, abs=1e-4)
    assert cast(static_world, town(38, 58), (0, 9, 0)).normal == pytest.approx((0, -1, 0))
    assert metres(static_world, town(132, 40, 100), (0, 0, -1)) == pytest.approx(6 - 1.8, abs=1e-4)
    assert metres(static_world, town(104, 84, 94.5), (0, 1, 0), 4) is None


def test_a_wall_stops_a_ray_and_a_doorway_does_not(static_world):
    inward = rotate(facing(30), (0.0, 1.0, 0.0))
    assert metres(static_world, before_the_hut(2.0), inward) == pytest.approx(4, abs=1e-4)
    assert metres(static_world, before_the_hut(0.0), inward) == pytest.approx(15.4, abs=1e-3)
    assert metres(static_world, Position(0xA9B40101, *HUT, 95), scale(inward, -1), 12) is None


def test_a_dungeon_has_floors_but_no_terrain(static_world):
    assert metres(static_world, Position(0x01D90107, 18, -43.5, -5), (0, 0, -1)) == pytest.approx(1)
    assert metres(static_world, Position(0x01D90100, 33, -36, 0.1), (0, 0, -1)) == pytest.approx(3.1)


def test_no_ray_escapes_the_dungeon(static_world):
    dice = random.Random(2)
    for _ in range(100):
        offset = tuple(dice.gauss(0, 1) * 500 for _ in range(3))
        assert cast(static_world, Position(0x01D90102, 20, -41, 1.5), offset), offset


def test_without_loading_only_what_is_loaded_counts():
    static_world = StaticWorld(reference())
    assert metres(static_world, town(38, 58), (0, 1, 0), blocks=static_world.loaded) is None
    static_world.block(0xA9B4)
    assert metres(static_world, town(38, 58), (0, 1, 0), blocks=static_world.loaded)


@pytest.mark.parametrize("offset", [(0, 0, 0), (math.nan, 0, 0), (math.inf, 0, 0), (0, 0, 1e30)])
def test_absurd_rays_hit_nothing(static_world, offset):
    assert cast(static_world, town(84, 7), offset) is None
