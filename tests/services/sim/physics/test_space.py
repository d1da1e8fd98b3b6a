import math

import pytest
from msgspec.structs import replace

from common.geometry import ZERO, heading_of
from common.position import Position
from scripts.worlds import DOOR, HUMAN, HUT_BACK_ROOM, HUT_DOOR, TOWN_SPAWN, UPPER_ROOM, standing, town
from services.sim.physics.body import ETHEREAL, GRAVITY, HIDDEN, INELASTIC, Body

TICK = 1 / 30
MONSTER, ROCK = 0x02000010, 0x02000042


def run(space, body, heading, stride=0.13, ticks=60):
    """How far it got along that heading."""
    east, north = math.sin(math.radians(heading)), math.cos(math.radians(heading))
    x, y = body.x, body.y
    for _ in range(ticks):
        pace = stride if body.on_walkable else 0.0
        space.step(body, east * pace, north * pace, 0.0, TICK)
    return (body.x - x) * east + (body.y - y) * north


def fall(space, body, ticks=600):
    for _ in range(ticks):
        space.step(body, 0.0, 0.0, 0.0, TICK)
        if body.at_rest:
            return
    raise AssertionError("it never came to rest")


@pytest.mark.parametrize(
    ("mover", "other", "passes"),
    [
        ("player", "player", True),
        ("player player_killer", "player", True),
        ("player player_killer", "player player_killer_lite", True),
        ("player player_killer", "player player_killer", False),
        ("player player_killer_lite", "player player_killer_lite", False),
        ("player impenetrable", "player", False),
        ("player", "player impenetrable", False),
        ("player", "creature", False),
        ("creature", "player", False),
    ],
)
def test_who_passes_through_whom(space, mover, other, passes):
    bodies = standing(space, town(84, 10)), standing(space, town(84, 13))
    for body, flags in zip(bodies, (mover, other), strict=True):
        for flag in flags.split():
            setattr(body, flag, True)
    assert (run(space, bodies[0], 0) > 7) is passes


@pytest.mark.parametrize("bit", [ETHEREAL, HIDDEN])
def test_the_intangible_and_the_removed_do_not_block(space, bit):
    mover, ghost, gone = (standing(space, town(84, y)) for y in (10, 13, 15))
    ghost.state |= bit
    space.remove(gone)
    assert run(space, mover, 0) == pytest.approx(7.8)
    assert not space.step(gone, 1.0, 0.0, 0.0, TICK)


def test_a_body_blocks_where_it_has_walked_to_and_no_longer_where_it_was(space):
    wanderer = standing(space, town(60, 13))
    run(space, wanderer, 90, stride=0.4)
    assert run(space, standing(space, town(84, 10)), 0) < 2.1
    assert run(space, standing(space, town(60, 10)), 0) > 7


def test_a_scaled_body_is_as_large_as_it_looks(space):
    standing(space, town(84, 16), ROCK, scale=2.0)
    assert 3.0 < run(space, standing(space, town(84, 10)), 0) < 3.6


def test_a_door_blocks_only_while_shut_and_lets_go_of_whom_it_shuts_on(space):
    door = standing(space, HUT_DOOR, DOOR)
    assert door.position.origin == pytest.approx(HUT_DOOR.origin)
    body = standing(space, town(103.65, 52.466))
    assert run(space, body, 30) < 2.5
    door.state |= ETHEREAL
    run(space, body, 30, ticks=5)
    door.state &= ~ETHEREAL
    assert run(space, body, 30, ticks=20) == pytest.approx(2.6, abs=0.01)
    assert run(space, body, 210) < 2.3


@pytest.mark.parametrize(
    "place", [town(84.2, 13), town(38.1, 62), town(26.1, 82.55)], ids=["creature", "tree", "wall"]
)
def test_a_body_that_is_put_inside_something_can_walk_out(space, place):
    standing(space, town(84, 13), MONSTER).creature = True
    body = standing(space, place)
    assert body.on_walkable and body.z == pytest.approx(94.005)
    assert run(space, body, 20, ticks=20) > 2


def test_a_body_in_a_wall_cannot_go_on_through_it(space):
    assert run(space, standing(space, town(26.1, 82.55)), 200) < 0.01


@pytest.mark.parametrize("stride", [0.6, 1.7, 5.0])
def test_no_stride_passes_through_a_thin_wall(space, stride):
    for start in (75.0, 75.2, 75.45):
        body = standing(space, town(24, start))
        assert run(space, body, 20, stride, ticks=30) < 7.0
        space.remove(body)


@pytest.mark.parametrize(("x", "y", "floor"), [(84, 10, 94.0), (56, 48, 97.0), (14, 38, 94.4)])
def test_a_long_fall_ends_on_the_first_floor(space, x, y, floor):
    body = standing(space, town(x, y, 600.0))
    changes = []
    body.on_ground_change = changes.append
    assert not body.contact
    fall(space, body)
    assert body.z == pytest.approx(floor + 0.005, abs=0.001)
    assert changes[0] is changes[-1] is True


def test_the_inelastic_do_not_bounce_and_the_weightless_do_not_fall(space):
    dull, floating = standing(space, town(84, 10, 120)), standing(space, town(80, 10, 120))
    changes = []
    dull.state, dull.on_ground_change = GRAVITY | INELASTIC, changes.append
    floating.state = 0
    fall(space, dull)
    fall(space, floating)
    assert changes == [True]
    assert floating.z == 120


def test_a_spinning_body_turns_until_it_lands(space):
    body = standing(space, town(84, 10, 110))
    body.omega = (0.0, 0.0, -math.radians(30))
    for _ in range(30):
        space.step(body, 0.0, 0.0, 0.0, TICK)
    assert heading_of(body.rotation) == pytest.approx(30)
    fall(space, body)
    assert body.omega == ZERO


@pytest.mark.parametrize(
    ("given", "cell"),
    [
        (replace(TOWN_SPAWN, cell=0xA9B40001), TOWN_SPAWN.cell),
        (Position(0xA9B40019, 84, -20, 94), 0xA9B30020),
        (replace(HUT_BACK_ROOM, cell=0xA9B40023), HUT_BACK_ROOM.cell),
        (replace(HUT_BACK_ROOM, cell=0xA9B40101), HUT_BACK_ROOM.cell),
        (replace(TOWN_SPAWN, cell=0xA9B40101), TOWN_SPAWN.cell),
        (replace(UPPER_ROOM, z=-6.0), 0x01D90107),
    ],
)
def test_placing_repairs_the_cell_and_keeps_the_place(space, dats, given, cell):
    body = Body(dats.setup(HUMAN))
    space.place(body, given)
    assert (body.cell, body.position.world) == (cell, pytest.approx(given.world))


@pytest.mark.parametrize(
    ("given", "z"),
    [
        (town(84, 10, 60), 94.005),
        (town(84, 10, 95), 94.005),
        (town(84, 10, 99), 99),
        (replace(UPPER_ROOM, z=-0.2), 0.005),
    ],
)
def test_settling_finds_the_ground_within_a_step(space, given, z):
    assert standing(space, given).z == pytest.approx(z, abs=1e-4)


@pytest.mark.parametrize(
    "cell", [0x30300001, 0x01D90555, 0xA9B40999], ids=["no land", "no dungeon cell", "no room"]
)
def test_a_body_stands_where_it_is_if_the_world_lacks_its_cell(space, cell):
    body = standing(space, Position(cell, 10, 10, 33))
    body.velocity = (1.0, 0.0, -5.0)
    assert not space.step(body, 0.1, 0.0, 0.0, TICK)
    assert body.position == Position(cell, 10, 10, 33)
    assert body.at_rest


def test_dungeons_that_overlap_on_the_map_do_not_meet(space):
    beside = standing(space, Position(0x01D80100, 20, 192 - 41.0, 0.005))
    assert beside.position.world == pytest.approx(replace(UPPER_ROOM, y=-41.0).world)
    assert run(space, standing(space, UPPER_ROOM), 0) > 7


@pytest.mark.parametrize("bad", [math.nan, math.inf, 1e300])
def test_numbers_that_are_none_move_nothing(space, bad):
    body = standing(space, TOWN_SPAWN)
    space.place(body, replace(TOWN_SPAWN, x=bad))
    space.step(body, bad, 0.0, 0.0, TICK)
    assert body.position.origin == pytest.approx(TOWN_SPAWN.origin)
    body.velocity = body.omega = (bad, 0.0, 0.0)
    fall(space, body)
    assert body.position.finite and body.position.distance_to(TOWN_SPAWN) < 20
