"""The shortcuts must give what the sweep gives, wherever they are taken."""

import math
import random

import pytest

from common.dat.library import Dats
from common.geometry import facing, rotate, scale
from common.position import Position
from scripts.worlds import HUMAN, HUT_BACK_ROOM, LOWER_ROOM, UPPER_ROOM, standing, town
from services.sim.physics.space import Space
from services.sim.physics.straight_walk import StraightWalk
from services.sim.physics.sweep import Sweep
from tests.reference import WORLD

TICK = 1 / 30
MONSTER = 0x02000010
SIZES = [(HUMAN, 1.0), (HUMAN, 0.5), (MONSTER, 1.0), (MONSTER, 2.5)]

# A hill, a forest, slopes, a pond, a cliff, ledges, a wall; then the hut and the dungeon.
OUTDOORS = [(72, 204), (30, 250), (24, -50), (-90, 40), (160, 30), (58, 70), (26, 78), (132, 80), (104, 52)]
REFERENCE_ROOMS = [HUT_BACK_ROOM, UPPER_ROOM, LOWER_ROOM]
ISLAND_ROOMS = [
    Position(0xA9B40103, 110.8, 60.6, 94.105),
    Position(0xA9B4002C, 132.0, 84.0, 97.005),
    Position(0x01D90100, 20.0, -40.0, 0.005),
    Position(0x01D90108, 20.0, -40.0, -5.995),
]


@pytest.fixture(params=["reference", "island"])
def world(request, island_dats):
    """DAT files, and places in them to set out from."""
    dats, rooms = (
        (Dats(WORLD), REFERENCE_ROOMS) if request.param == "reference" else (Dats(island_dats), ISLAND_ROOMS)
    )
    land = Space(dats).static_world
    return dats, rooms + [town(x, y, land.height_at(*town(x, y).world[:2])) for x, y in OUTDOORS]


def among_others(space, start, setup, size):
    body = standing(space, start, setup, size)
    for east, north in ((2.5, 1.0), (-1.0, -2.5)):
        standing(space, Position(start.cell, start.x + east, start.y + north, start.z), MONSTER)
    return body


@pytest.mark.parametrize(("setup", "size"), SIZES)
def test_each_step_on_the_fast_path_is_the_sweeps(world, setup, size):
    (dats, starts), chance, taken = world, random.Random(4), []
    space = Space(dats)
    for start in starts:
        body = among_others(space, start, setup, size)
        for _ in range(8):
            body.rotation = facing(chance.uniform(0, 360))
            offset = rotate(body.rotation, (0.0, chance.choice((0.1, 0.14, 0.3, 0.6)), 0.0))
            for _ in range(25):
                sweep = Sweep(space.land, space.shape_cache, space.body_index, body, body.collider)
                sweep.run(*offset)
                walking = body.on_walkable and body.wall is None and not any(body.velocity)
                if walking and space.fast_path.walk(body, body.collider, *offset):
                    assert (sweep.cell, sweep.hit, sweep.test.water) == (body.cell, None, body.in_water)
                    assert math.dist(sweep.origin, (body.x, body.y, body.z)) < 1e-3
                    assert sweep.test.ground == pytest.approx(body.ground, abs=1e-5)
                    taken.append(bool(sweep.test.shapes))
                else:
                    space.step(body, *scale(offset, body.on_walkable), TICK)
    assert taken.count(False) > 500 and taken.count(True) > 30


@pytest.mark.parametrize(("setup", "size"), SIZES)
def test_a_step_onto_another_triangle_is_the_sweeps(world, setup, size):
    """From beside the edges of cells all over nine landblocks, with their cliffs, shores and ridges."""
    chance, space, crossings = random.Random(6), Space(world[0]), 0
    for _ in range(1500):
        x, y = 24 * chance.randrange(-8, 16) + chance.uniform(-0.2, 0.2), chance.uniform(-192, 384)
        x, y = (x, y) if chance.random() < 0.5 else (y, x)
        height = space.static_world.height_at(*town(x, y).world[:2])
        body = standing(space, town(x, y, height or 0.0), setup, size)
        offset = rotate(facing(chance.uniform(0, 360)), (0.0, chance.uniform(0.05, 0.6), 0.0))
        sweep, ground = (
            Sweep(space.land, space.shape_cache, space.body_index, body, body.collider),
            body.ground,
        )
        sweep.run(*offset)
        if body.on_walkable and space.fast_path.walk(body, body.collider, *offset):
            assert (sweep.cell, sweep.hit, sweep.test.water) == (body.cell, None, body.in_water)
            assert math.dist(sweep.origin, (body.x, body.y, body.z)) < 1e-3
            assert sweep.test.ground == pytest.approx(body.ground, abs=1e-5)
            crossings += body.ground != ground
        space.remove(body)
    assert crossings > 15


@pytest.mark.parametrize(("setup", "size"), SIZES)
def test_a_straight_walk_goes_where_single_steps_go(world, setup, size):
    (dats, starts), chance = world, random.Random(5)
    spaces = Space(dats), Space(dats)
    for start in starts:
        walker, stepper = (among_others(space, start, setup, size) for space in spaces)
        for _ in range(4):
            walker.rotation = stepper.rotation = facing(chance.uniform(0, 360))
            forward = rotate(walker.rotation, (0.0, size, 0.0))
            walk, stride = StraightWalk(spaces[0], walker, forward), chance.choice((0.1, 0.2))
            for _ in range(60):
                times = stride * chance.choice((0, 1, 1, 2)) * walker.on_walkable
                walk.step(times, TICK)
                spaces[1].step(stepper, *scale(forward, times), TICK)
                assert walker.cell == stepper.cell
                assert math.dist(walker.position.world, stepper.position.world) < 1e-3


def test_a_blocked_walk_goes_on_once_the_way_is_clear(space):
    body, other = standing(space, town(84, 10)), standing(space, town(84, 12), MONSTER)
    walk = StraightWalk(space, body, (0.0, 1.0, 0.0))
    for _ in range(60):
        walk.step(0.1, TICK)
    assert body.y < other.y
    space.remove(other)
    for _ in range(30):
        walk.step(0.1, TICK)
    assert body.y > other.y + 1.0


@pytest.mark.parametrize("player", [False, True])
@pytest.mark.parametrize("steps_before", range(1, 60, 7))
def test_a_straight_walk_stops_at_whoever_appears_in_its_way(space, player, steps_before):
    body = standing(space, town(84, 2), MONSTER)
    walk = StraightWalk(space, body, (0.0, 1.0, 0.0))
    for _ in range(steps_before):
        walk.step(0.1, TICK)
    other = standing(space, town(84, body.position.y + 2.0))
    other.player = player
    space.body_index.refile(other)
    for _ in range(40):
        walk.step(0.1, TICK)
    assert 0.5 < other.y - body.y < 1.5


def test_a_player_blocks_others_from_the_moment_that_it_is_impenetrable(space):
    mover, other = standing(space, town(84, 10)), standing(space, town(84, 12))
    for body in (mover, other):
        body.player = True
        space.body_index.refile(body)
    assert space.body_index.blockers(mover, other.x, other.y, 1.0) == []
    other.impenetrable = True
    space.body_index.refile(other)
    assert space.body_index.blockers(mover, other.x, other.y, 1.0) == [other]
    assert space.body_index.blockers(other, mover.x, mover.y, 1.0) == [mover]
