"""What sharing the graph saves, and that neither its bounds nor a long detour lose a path."""

import math
import random
from contextlib import closing, nullcontext

import pytest

from common.dat.library import Dats
from common.position import Position
from practice_realm.island import layout
from practice_realm.island.places.rooms import Room
from scripts.benchmarks.trips import errands, run_errands
from scripts.trips import Trip
from scripts.worlds import (
    HUT_BACK_ROOM,
    LABYRINTH,
    LOWER_ROOM,
    PLAIN,
    TOWN_SPAWN,
    UPPER_ROOM,
    catacombs,
    standing,
    town,
    write_rooms,
)
from services.sim.navigation.edges import Traveller
from services.sim.navigation.goal import Goal
from services.sim.navigation.planner import Planner
from services.sim.navigation.walker import Ending
from services.sim.physics.space import Space


def planned(planner, start, goal):
    body = standing(planner.space, start)
    body.player = True
    plan = planner.plan(Traveller(body), Goal(goal))
    planner.advance(math.inf)
    return plan


@pytest.mark.parametrize(("start", "goal"), [(UPPER_ROOM, LOWER_ROOM), (TOWN_SPAWN, HUT_BACK_ROOM)])
def test_a_second_bot_does_a_tenth_of_the_work(dats, start, goal):
    planner, beside = Planner(Space(dats)), Position(start.cell, start.x + 0.7, start.y, start.z)
    first, second = planned(planner, start, goal), planned(planner, beside, goal)
    assert second.result() and second.work < first.work / 10


def test_a_small_store_forgets_landblocks_and_finds_the_same_ways(dats):
    roomy, small = Planner(Space(dats)), Planner(Space(dats))
    small.store.capacity = 700
    for start, goal in [(UPPER_ROOM, LOWER_ROOM), (TOWN_SPAWN, HUT_BACK_ROOM), (TOWN_SPAWN, town(-100, 480))]:
        assert planned(small, start, goal).result() == planned(roomy, start, goal).result() is not None
        assert small.store.weight <= 700
    assert roomy.store.weight > 1400


def test_a_detour_of_more_than_a_kilometre_is_found(tmp_path):
    out, back = ([Room(x, -20 * n - 20, x + 3, -20 * n, 0, 3, PLAIN) for n in range(30)] for x in (0, 5))
    write_rooms(tmp_path, [*out, Room(3, -600, 5, -597, 0, 3, PLAIN), *back])
    start, goal = Position(LABYRINTH << 16 | 0x100, 1.5, -2, 0), Position(LABYRINTH << 16 | 0x11F, 6.5, -2, 0)
    with closing(Dats(tmp_path)) as dats:
        planner = Planner(Space(dats))
        estimate = planner.estimate(standing(planner.space, UPPER_ROOM), Goal(goal), start)
        assert planned(planner, start, goal).result().length == pytest.approx(1193, abs=5)
        assert estimate.result() == pytest.approx(1193, abs=5)


def test_the_lookout_is_climbed_by_the_nearest_way(island):
    trip = Trip(island, town(126.3, 82))
    assert trip.go(layout.LOOKOUT_TOP) is Ending.ARRIVED and trip.walked < 13


@pytest.mark.parametrize("world", ["island", "reference", "catacombs"])
def test_a_sample_of_the_benchmarks_trips(world, dats, island, tmp_path):
    if world == "catacombs":
        start = random.Random(1).choice(catacombs(tmp_path, side=4))
    else:
        start = layout.COTTAGE_BACK_ROOM if world == "island" else town(52, 56)
    with closing(Dats(tmp_path)) if world == "catacombs" else nullcontext() as generated:
        files = generated or {"island": island, "reference": dats}[world]
        outcomes = list(run_errands(files, list(errands(files, [start], goals=6, nodes=2500))))
    assert [each for each in outcomes if not each.good] == []
