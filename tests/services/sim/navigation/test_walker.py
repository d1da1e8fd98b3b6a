import math

import pytest
from msgspec.structs import replace

from practice_realm.island import layout
from scripts.trips import HUMAN_MOTIONS, Trip
from scripts.worlds import HUMAN, HUT_BACK_ROOM, HUT_DOOR, LOWER_ROOM, TOWN_SPAWN, UPPER_ROOM, town
from services.sim.motion.parameters import MovementParameters
from services.sim.navigation.destination import Destination
from services.sim.navigation.walker import Ending, Walker
from services.sim.physics.body import ETHEREAL

DOOR, QUARRY = 9, 7
ROCK = 0x02000042


def arrives(trip, goal, **options):
    assert trip.go(goal, **options) is Ending.ARRIVED
    dx, dy, dz = trip.player.position.offset_to(goal)
    assert math.hypot(dx, dy, 0 if options.get("on_ground") else dz) <= options.get("within", 1.0)
    assert not trip.controller.holding_forward and not trip.walker.corners


@pytest.mark.parametrize("run_rate", [1.0, 2.0, 4.5])
def test_through_the_shut_door_to_the_back_room_and_out_again(dats, run_rate):
    trip = Trip(dats, TOWN_SPAWN, run_rate)
    trip.hang_door(DOOR, HUT_DOOR)
    arrives(trip, HUT_BACK_ROOM)
    assert trip.player.body.cell == HUT_BACK_ROOM.cell
    assert trip.knocks == [DOOR] and trip.walked < 70
    arrives(trip, TOWN_SPAWN)
    assert trip.knocks == [DOOR]


@pytest.mark.parametrize("run_rate", [1.0, 4.5])
def test_between_the_floors_of_the_dungeon(dats, run_rate):
    trip = Trip(dats, UPPER_ROOM, run_rate)
    arrives(trip, LOWER_ROOM)
    arrives(trip, UPPER_ROOM)
    assert trip.walked < 65


@pytest.mark.parametrize(
    ("start", "goal", "longest"),
    [
        (town(26, 78), town(26, 86), 30),
        (town(38, 58), town(38, 66), 11),
        (town(56, 56), town(56, 48, 97), 45),
        (town(12, 70), town(12, 62, 95.5), 35),
        (town(150, 36), town(290, 36, 94), 260),
        (town(-40, 48, 94), town(-110, 48, 94), 80),
    ],
    ids=["round a wall", "round a tree", "up a ramp", "up stairs", "round a cliff", "through a pond"],
)
def test_obstacles(dats, start, goal, longest):
    trip = Trip(dats, start)
    if goal.landblock != TOWN_SPAWN.landblock:
        trip.player.place(replace(start, z=trip.space.static_world.height_at(*start.world[:2])))
    arrives(trip, goal, on_ground=goal.landblock != TOWN_SPAWN.landblock)
    assert trip.walked < longest


@pytest.mark.parametrize("goal", [town(-100, 480), town(-300, -330)], ids=["forest", "slopes and woods"])
def test_500_metres_through_land_that_is_not_loaded_yet(dats, goal):
    trip = Trip(dats, TOWN_SPAWN, 3.0)
    assert trip.player.position.distance_to(goal) > 500
    arrives(trip, goal, on_ground=True)
    assert trip.walked < 650


@pytest.mark.parametrize(("within", "run"), [(0.3, True), (0.5, False), (5.0, True)])
def test_it_comes_as_near_as_it_is_asked_to(dats, within, run):
    trip, goal = Trip(dats, TOWN_SPAWN, 4.5), town(70, 20)
    arrives(trip, goal, within=within, run=run)
    assert trip.player.position.distance_to(goal) > within - 1.5
    assert (trip.seconds < 3) is run


def test_a_goal_at_its_feet_needs_no_step(dats):
    trip = Trip(dats, TOWN_SPAWN)
    arrives(trip, town(84.5, 7.1))
    assert trip.walked == 0


def test_the_corners_are_shown_until_they_are_passed(dats):
    trip, shown = Trip(dats, UPPER_ROOM), [[]]
    trip.begin(LOWER_ROOM)
    while trip.tick() is None:
        if trip.walker.corners != shown[-1]:
            shown.append(trip.walker.corners)
    assert len(shown[1]) >= 4 and shown[1][-1].distance_to(LOWER_ROOM) < 0.1
    assert shown[2] == shown[1][1:]


def test_a_door_that_stays_shut_is_asked_twice_and_then_bars_the_way(dats):
    trip = Trip(dats, town(100, 48))
    trip.hang_door(DOOR, HUT_DOOR)
    trip.doors_open = False
    assert trip.go(HUT_BACK_ROOM) is Ending.NO_PATH
    assert trip.knocks == [DOOR, DOOR]
    assert trip.player.position.distance_to(HUT_DOOR) < 2.5


def test_a_door_that_shuts_on_the_way_is_opened(dats):
    trip = Trip(dats, TOWN_SPAWN)
    trip.begin(HUT_BACK_ROOM)
    trip.finish(seconds=3)
    trip.hang_door(DOOR, HUT_DOOR)
    assert trip.finish() is Ending.ARRIVED
    assert trip.knocks == [DOOR]


def test_it_plans_again_round_what_appears_in_its_way(dats):
    trip = Trip(dats, town(70, 5))
    trip.begin(town(70, 30))
    trip.finish(seconds=0.5)
    for guid, x in enumerate((68.0, 70.0, 72.0), 20):
        trip.world.spawn(guid, town(x, 20), ROCK, state=0, creature=False)
    assert trip.finish() is Ending.ARRIVED


def test_a_portal_is_given_a_wide_berth_unless_it_is_the_goal(dats):
    trip = Trip(dats, town(70, 5))
    portal = trip.world.spawn(QUARRY, town(70, 15), ROCK, state=ETHEREAL, creature=False)
    portal.body.portal = True
    trip.begin(town(70, 30))
    while (ending := trip.tick()) is None:
        assert trip.player.position.distance_to(portal.position) > 2.2
    assert ending is Ending.ARRIVED
    assert trip.go(QUARRY) is Ending.ARRIVED
    assert trip.player.position.distance_to(portal.position) < 1
    arrives(trip, town(70, 5))


@pytest.mark.parametrize(("leaves", "ending"), [(True, Ending.ARRIVED), (False, Ending.STUCK)])
def test_a_creature_in_the_only_doorway_is_given_time_to_leave(dats, leaves, ending):
    trip = Trip(dats, town(100, 48))
    trip.world.spawn(QUARRY, HUT_DOOR, HUMAN, HUMAN_MOTIONS)
    trip.begin(HUT_BACK_ROOM)
    assert trip.finish(seconds=6) is None
    if leaves:
        trip.world.remove(QUARRY)
    assert trip.finish(seconds=60) is ending


def test_a_body_that_never_gets_on_is_stuck(dats):
    trip = Trip(dats, town(70, 5))
    trip.begin(town(70, 30))
    body = trip.player.body
    while (ending := trip.tick()) is None and trip.seconds < 60:
        trip.player.place(replace(town(70, 5), rotation=body.rotation))  # as a server might
    assert ending is Ending.STUCK and trip.seconds < 20


def test_it_waits_to_land_before_it_sets_off(dats):
    arrives(Trip(dats, town(70, 5, 120)), town(70, 20))


def test_keys_a_teleport_and_cancelling_end_the_walk(dats):
    def under_way():
        trip = Trip(dats, TOWN_SPAWN)
        trip.begin(town(84, 30))
        assert trip.finish(seconds=1) is None and trip.controller.holding_forward
        return trip

    trip = under_way()
    trip.controller.set_keys(["back"])
    assert trip.tick() is Ending.OVERRIDDEN
    trip = under_way()
    trip.controller.teleport(UPPER_ROOM)
    assert trip.tick() is Ending.TELEPORTED
    trip = under_way()
    trip.walker.cancel()
    assert not trip.controller.holding_forward


@pytest.mark.parametrize(("player", "nearest", "furthest"), [(True, 0.0, 1.0), (False, 0.95, 1.4)])
def test_an_object_is_approached_as_near_as_it_allows(dats, player, nearest, furthest):
    trip = Trip(dats, town(26, 78))
    quarry = trip.world.spawn(QUARRY, town(26, 86), HUMAN, HUMAN_MOTIONS)
    quarry.body.player = player
    assert trip.go(QUARRY) is Ending.ARRIVED
    assert nearest <= trip.player.position.distance_to(quarry.position) <= furthest


def test_an_object_that_leaves_is_gone(dats):
    trip = Trip(dats, TOWN_SPAWN)
    trip.world.spawn(QUARRY, town(84, 30), HUMAN, HUMAN_MOTIONS)
    trip.begin(QUARRY)
    trip.finish(seconds=1)
    trip.world.remove(QUARRY)
    assert trip.tick() is Ending.TARGET_GONE
    assert not trip.controller.holding_forward


def test_an_object_that_runs_is_caught(dats):
    trip = Trip(dats, town(60, 5), 3.0)
    runner = trip.add_player(QUARRY, town(70, 15), 1.0)
    trip.others.append(runner)
    runner.move_to(town(150, 15), MovementParameters())
    assert trip.go(QUARRY, within=2.0) is Ending.ARRIVED
    assert trip.seconds < 8 and trip.player.position.distance_to(runner.actor.position) <= 2.0


def test_following_keeps_up_round_corners_and_never_ends(dats):
    trip = Trip(dats, town(80, 7))
    leader = trip.add_player(QUARRY, TOWN_SPAWN)
    trip.others.append(leader)
    trip.begin(QUARRY, within=2.0, follow=True)
    for goal in (HUT_BACK_ROOM, town(120, 70), town(26, 86)):
        leading, furthest = (
            Walker(leader, trip.planner, Destination(leader.actor, goal, 1.0, False), print),
            0.0,
        )
        while leading.tick() is None:
            assert trip.tick() is None
            furthest = max(furthest, trip.player.position.distance_to(leader.actor.position))
        assert trip.finish(seconds=5) is None
        assert furthest < 20
        assert trip.player.position.distance_to(leader.actor.position) <= 2.5


def test_the_practice_island(island):
    trip = Trip(island, layout.SPAWN, 3.0)
    trip.hang_door(DOOR, layout.COTTAGE_DOOR)
    for goal in (layout.COTTAGE_BACK_ROOM, layout.LOOKOUT_TOP, layout.HILLTOP):
        arrives(trip, goal)
    assert trip.knocks == [DOOR]
    arrives(Trip(island, layout.DUNGEON_ARRIVAL), layout.DUNGEON_LOWER_HALL)
