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
def atlas():
    return StaticWorld(reference())


def town(x, y, z=95.0):
    return Position(0xA9B40001, x, y, z)


def metres(atlas, start, direction, length=40.0, **options):
    hit = cast(atlas, start, scale(direction, length), **options)
    return hit and hit.fraction * length


def before_the_hut(across):
    dx, dy, _ = rotate(facing(30), (across, -10.0, 0.0))
    return town(HUT[0] + dx, HUT[1] + dy)


def test_rays_land_on_the_terrain(atlas):
    dice = random.Random(1)
    for _ in range(60):
        start = Position(0xAAB50001, dice.uniform(0, 192), dice.uniform(0, 192), 420.0)
        hit = cast(atlas, start, (dice.uniform(-300, 300), dice.uniform(-300, 0), -500.0))
        ground = atlas.height_at(*hit.world[:2])
        on_something = cast(
            atlas, Position.outdoors(*hit.world[:2], hit.world[2] + 20), (0, 0, -21), terrain=False
        )
        assert hit.world[2] == pytest.approx(ground, abs=1e-6) or on_something


def test_a_ray_straight_down_a_vertex(atlas):
    assert metres(atlas, town(72, 24, 100), (0, 0, -1)) == pytest.approx(6)
    assert metres(atlas, town(72, 24, 100), (0, 0, -1), terrain=False) is None


def test_a_tree_a_rock_and_a_fence(atlas):
    assert metres(atlas, town(38, 58), (0, 1, 0)) == pytest.approx(3.6, abs=1e-4)
    assert cast(atlas, town(38, 58), (0, 9, 0)).normal == pytest.approx((0, -1, 0))
    assert metres(atlas, town(132, 40, 100), (0, 0, -1)) == pytest.approx(6 - 1.8, abs=1e-4)
    assert metres(atlas, town(104, 84, 94.5), (0, 1, 0), 4) is None


def test_a_wall_stops_a_ray_and_a_doorway_does_not(atlas):
    inward = rotate(facing(30), (0.0, 1.0, 0.0))
    assert metres(atlas, before_the_hut(2.0), inward) == pytest.approx(4, abs=1e-4)
    assert metres(atlas, before_the_hut(0.0), inward) == pytest.approx(15.4, abs=1e-3)
    assert metres(atlas, Position(0xA9B40101, *HUT, 95), scale(inward, -1), 12) is None


def test_a_dungeon_has_floors_but_no_terrain(atlas):
    assert metres(atlas, Position(0x01D90107, 18, -43.5, -5), (0, 0, -1)) == pytest.approx(1)
    assert metres(atlas, Position(0x01D90100, 33, -36, 0.1), (0, 0, -1)) == pytest.approx(3.1)


def test_no_ray_escapes_the_dungeon(atlas):
    dice = random.Random(2)
    for _ in range(100):
        offset = tuple(dice.gauss(0, 1) * 500 for _ in range(3))
        assert cast(atlas, Position(0x01D90102, 20, -41, 1.5), offset), offset


def test_without_loading_only_what_is_loaded_counts():
    atlas = StaticWorld(reference())
    assert metres(atlas, town(38, 58), (0, 1, 0), blocks=atlas.loaded) is None
    atlas.block(0xA9B4)
    assert metres(atlas, town(38, 58), (0, 1, 0), blocks=atlas.loaded)


@pytest.mark.parametrize("offset", [(0, 0, 0), (math.nan, 0, 0), (math.inf, 0, 0), (0, 0, 1e30)])
def test_absurd_rays_hit_nothing(atlas, offset):
    assert cast(atlas, town(84, 7), offset) is None
