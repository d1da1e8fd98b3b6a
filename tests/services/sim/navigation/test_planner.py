import math

import pytest
from msgspec.structs import replace

from common.dat.library import Dats
from common.geometry import Frame, facing
from common.position import Position
from practice_realm.island.places.rooms import Room
from scripts.trips import Trip
from scripts.worlds import (
    HUT_BACK_ROOM,
    LABYRINTH,
    LOWER_ROOM,
    PLAIN,
    TOWN_SPAWN,
    UPPER_ROOM,
    labyrinth,
    standing,
    town,
    write_rooms,
)
from services.sim.navigation.edges import Traveller
from services.sim.navigation.goal import Goal
from services.sim.navigation.planner import Planner
from services.sim.navigation.walker import Ending
from services.sim.physics.space import Space


def corners(dats, start, goal):
    space = Space(dats)
    planner = Planner(space)
    plan = planner.plan(Traveller(standing(space, start)), goal)
    planner.advance(math.inf)
    assert plan.done
    return plan.result() and [step.end.position for step in plan.result().steps]


def unnamed(position):
    """As a route file has it: coordinates, and no cell."""
    return Position.outdoors(*position.world)


@pytest.mark.parametrize(
    ("start", "goal", "meant"),
    [
        (TOWN_SPAWN, Goal(unnamed(HUT_BACK_ROOM)), HUT_BACK_ROOM),
        (TOWN_SPAWN, Goal(replace(unnamed(HUT_BACK_ROOM), z=0.0), on_ground=True), HUT_BACK_ROOM),
        (UPPER_ROOM, Goal(unnamed(LOWER_ROOM)), LOWER_ROOM),
        (UPPER_ROOM, Goal(replace(unnamed(LOWER_ROOM), z=-4.9)), LOWER_ROOM),
        (UPPER_ROOM, Goal(replace(unnamed(LOWER_ROOM), z=-6.8)), LOWER_ROOM),
        (UPPER_ROOM, Goal(unnamed(LOWER_ROOM), on_ground=True), replace(UPPER_ROOM, x=17.0, y=-43.5)),
        (TOWN_SPAWN, Goal(town(70, 20, 0)), town(70, 20)),
        (TOWN_SPAWN, Goal(town(70, 20, 500)), town(70, 20)),
        (TOWN_SPAWN, Goal(town(56, 48, 99)), town(56, 48, 97.005)),
        (TOWN_SPAWN, Goal(town(56, 48, 0), on_ground=True), town(56, 48, 97.005)),
    ],
)
def test_what_a_rough_goal_means(dats, start, goal, meant):
    end = corners(dats, start, goal)[-1]
    assert end.cell == meant.cell and end.distance_to(meant) < 0.05


def test_open_ground_is_crossed_in_one_leg(dats):
    assert len(corners(dats, TOWN_SPAWN, Goal(town(10, 20)))) == 1


def test_a_goal_in_a_tree_is_come_as_near_as_can_be(dats):
    assert corners(dats, TOWN_SPAWN, Goal(town(38, 62), within=1.5))[-1].distance_to(town(38, 62)) < 1.5


@pytest.mark.parametrize(
    ("start", "goal"),
    [
        (TOWN_SPAWN, Goal(town(58, 78, 95))),
        (TOWN_SPAWN, Goal(town(230, 36), on_ground=True)),
        (TOWN_SPAWN, Goal(town(180, 36), on_ground=True)),
        (TOWN_SPAWN, Goal(town(-900, 100), on_ground=True)),
        (TOWN_SPAWN, Goal(Position(0x30300001, 5, 5, 0))),
        (TOWN_SPAWN, Goal(replace(TOWN_SPAWN, x=math.nan))),
        (TOWN_SPAWN, Goal(replace(TOWN_SPAWN, x=1e12))),
        (TOWN_SPAWN, Goal(UPPER_ROOM)),
        (UPPER_ROOM, Goal(TOWN_SPAWN)),
        (UPPER_ROOM, Goal(replace(UPPER_ROOM, x=80.0))),
        (Position(0x01D90555, 10, 10, 0), Goal(UPPER_ROOM)),
    ],
    ids=[
        *("tall ledge", "plateau", "cliff", "sea", "no land", "not a number", "off the map"),
        *("into a dungeon", "out of one", "solid rock", "from a missing cell"),
    ],
)
def test_an_unreachable_goal_fails_within_five_seconds(dats, start, goal):
    trip = Trip(dats, start)
    assert trip.go(goal.position, seconds=5, on_ground=goal.on_ground, jump=False) is Ending.NO_PATH
    assert trip.walked == 0


def test_a_hundred_plans_share_each_ticks_budget(dats):
    space = Space(dats)
    planner, body = Planner(space), Traveller(standing(space, TOWN_SPAWN))
    hopeless = planner.plan(body, Goal(town(58, 78, 95)))
    plans = [planner.plan(body, Goal(town(10 + number, 100))) for number in range(100)]
    ticks = 0
    while not all(plan.done for plan in plans):
        before = sum(plan.work for plan in (hopeless, *plans))
        planner.advance(10_000)
        assert sum(plan.work for plan in (hopeless, *plans)) - before < 11_000
        ticks += 1
    assert ticks > 5 and all(plan.result() for plan in plans)
    assert not hopeless.done
    planner.abandon(hopeless)
    planner.advance(math.inf)
    assert not hopeless.done


def test_planning_reads_no_clock(dats):
    space = Space(dats, clock=lambda: pytest.fail("the clock was read"))
    planner = Planner(space)
    plan = planner.plan(Traveller(standing(space, TOWN_SPAWN)), Goal(town(60, 205), on_ground=True))
    while not plan.done:
        planner.advance()
    assert plan.result()


def test_a_kilometre_of_a_thousand_cell_labyrinth(tmp_path):
    way = labyrinth(tmp_path)
    path = corners(maze := Dats(tmp_path), way[0], Goal(way[100]))
    assert path[-1].distance_to(way[100]) < 0.1
    assert sum(a.distance_to(b) for a, b in zip([way[0], *path], path, strict=False)) < 1000
    maze.close()


@pytest.mark.parametrize(
    ("width", "ending"), [(1.5, Ending.ARRIVED), (1.1, Ending.ARRIVED), (0.9, Ending.NO_PATH)]
)
def test_a_narrow_passage_is_taken_if_the_body_fits(tmp_path, width, ending):
    passage = Room(3.2, 6, 3.2 + width, 9, 0, 3, PLAIN)
    write_rooms(tmp_path, [Room(0, 0, 6, 6, 0, 4, PLAIN), passage, Room(0, 9, 6, 15, 0, 4, PLAIN)])
    trip = Trip(rooms := Dats(tmp_path), Position(LABYRINTH << 16 | 0x100, 1, 1, 0))
    assert trip.go(Position(LABYRINTH << 16 | 0x102, 1, 14, 0)) is ending
    rooms.close()


@pytest.mark.parametrize(
    ("west", "width", "climb", "heading"),
    [(2.25, 1.5, 2, 0), (2.4, 1.2, -2, 0), (1.3, 1.2, 2, 37), (3, 1.3, 0, 135)],
)
def test_a_narrow_ramp_is_found_however_it_lies(tmp_path, west, width, climb, heading):
    ramp, frame = Room(west, 6, west + width, 11, 0, 3, PLAIN, (), climb), Frame(rotation=facing(heading))
    write_rooms(tmp_path, [Room(0, 0, 6, 6, 0, 4, PLAIN), ramp, Room(0, 11, 6, 17, climb, 4, PLAIN)], frame)
    trip = Trip(rooms := Dats(tmp_path), Position(LABYRINTH << 16 | 0x100, *frame.to_outer((1, 1, 0))))
    assert trip.go(Position(LABYRINTH << 16 | 0x102, *frame.to_outer((5, 16, climb)))) is Ending.ARRIVED
    rooms.close()
