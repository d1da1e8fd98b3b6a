import itertools

import pytest

from common.dat.library import Dats
from common.position import blocks_around
from scripts.worlds import (
    DUNGEON,
    FOREST,
    HUT_BACK_ROOM,
    TOWN,
    TOWN_SPAWN,
    UPPER_ROOM,
    standing,
    town,
    woodland,
)
from services.sim.physics.landblock_manager import GRACE
from services.sim.physics.space import Space

TICK = 1 / 30


@pytest.fixture
def space(dats):
    """Its clock goes on by 1 at each reading, so a budget is a number of pieces."""
    return Space(dats, itertools.count().__next__)


def test_land_comes_in_slices_and_the_characters_own_first(space):
    rounds = 0
    while not space.land.loaded:
        space.stream([TOWN_SPAWN.cell], 5)
        rounds += 1
    assert rounds > 5
    assert space.ready(TOWN_SPAWN.cell) and not space.ready(FOREST << 16 | 1)
    space.stream([TOWN_SPAWN.cell], 10_000)
    assert set(space.land.loaded) == set(blocks_around(TOWN, 1))


def test_a_house_has_neighbours_and_a_dungeon_none(space):
    for _ in range(2):
        space.stream([UPPER_ROOM.cell, HUT_BACK_ROOM.cell], 10_000)
    assert set(space.land.loaded) == {DUNGEON, *blocks_around(TOWN, 1)}


def test_land_that_is_not_there_is_ready_at_once(space):
    space.stream([0x30300001], 100)
    assert space.ready(0x30300001)


def test_a_body_is_held_at_the_edge_of_what_is_loaded(space):
    body = standing(space, town(100, 190))
    space.stream([], 0)
    for _ in range(30):
        space.step(body, 0.0, 0.2, 0.0, TICK)
    assert body.position.landblock == TOWN and body.on_walkable
    space.stream([body.cell], 10_000)
    for _ in range(5):
        space.step(body, 0.0, 0.2, 0.0, TICK)
    assert body.position.landblock == FOREST


def test_a_body_does_not_fall_through_land_that_is_yet_to_come(space):
    space.stream([], 0)
    body = standing(space, HUT_BACK_ROOM)
    body.launch((0.0, 0.0, -3.0))
    assert not space.step(body, 0.0, 0.0, 0.0, TICK)
    assert body.position.origin == pytest.approx(HUT_BACK_ROOM.origin)


def test_all_that_is_left_behind_is_dropped(space):
    space.stream([TOWN_SPAWN.cell], 10_000)
    space.remove(standing(space, HUT_BACK_ROOM))
    for _ in range(GRACE):
        space.stream([UPPER_ROOM.cell], 100)
    assert space.ready(TOWN_SPAWN.cell)
    for _ in range(10):
        space.stream([UPPER_ROOM.cell], 100)
    assert set(space.land.loaded) == {DUNGEON}
    assert not space.land.statics.buckets and not space.body_index.grid.buckets


def test_a_long_journey_holds_only_the_land_around_it(tmp_path):
    start, _ = woodland(tmp_path, 12)
    space = Space(dats := Dats(tmp_path), itertools.count().__next__)
    for north in range(12):
        for _ in range(GRACE + 10):
            space.stream([start.cell + (north << 16)], 50)
        assert len(space.land.loaded) == 9
    dats.close()
