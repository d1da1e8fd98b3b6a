import pytest
from msgspec.structs import replace

from common.messages.position_reports import Jump
from practice_realm.island import layout
from scripts.trips import ABILITIES, Trip
from scripts.worlds import TOWN_SPAWN, town
from services.sim.navigation.walker import Ending

LEDGE = town(58, 78, 95.005)  # a metre high
BESIDE_THE_LEDGE = town(58, 68)
PLATFORM = town(56, 48, 97.005)  # three metres high, and a long way round by its ramp


def jumps(trip):
    return sum(isinstance(report, Jump) for report in trip.reports)


def arrives(trip, goal, **options):
    assert trip.go(goal, **options) is Ending.ARRIVED
    assert trip.player.position.distance_to(goal) <= 1.0 and not trip.referee.log


@pytest.mark.parametrize(("run_rate", "run"), [(1.0, True), (2.0, False), (4.5, True)])
def test_onto_a_ledge_and_off_it(dats, run_rate, run):
    trip = Trip(dats, BESIDE_THE_LEDGE, run_rate)
    for goal in (LEDGE, BESIDE_THE_LEDGE):
        arrives(trip, goal, run=run)
        assert jumps(trip) == 1


@pytest.mark.parametrize(
    ("lack", "options"),
    [({"jump_skill": 30}, {}), ({"stamina": 4}, {}), ({"burden": 1.6}, {}), ({}, {"jump": False})],
    ids=["skill", "stamina", "burden", "forbidden"],
)
def test_a_jump_that_it_cannot_make_is_no_way(dats, lack, options):
    trip = Trip(dats, BESIDE_THE_LEDGE)
    trip.controller.set_abilities(ABILITIES._replace(**lack))
    assert trip.go(LEDGE, **options) is Ending.NO_PATH and trip.walked == 0


def test_stamina_that_runs_out_on_the_way_ends_the_walk_before_the_jump(dats):
    trip = Trip(dats, TOWN_SPAWN)
    trip.begin(LEDGE)
    trip.finish(seconds=3)
    trip.controller.set_abilities(ABILITIES._replace(stamina=0))
    assert trip.finish() is Ending.NO_PATH and not jumps(trip)


@pytest.mark.parametrize("start", [town(136.8, 50), town(136.2, 38.9), town(135.7, 32.9)])
def test_stairs_are_not_mounted_by_brushing_their_side(island, start):
    trip = Trip(island, start, 1.3)
    arrives(trip, town(142, 42, 96.405), jump=False)
    assert trip.seconds < 1.15 * trip.travelled / 5.2 + 1.5


def test_a_drop_saves_a_long_way_round(dats):
    dropping, walking = Trip(dats, PLATFORM, 1.0), Trip(dats, PLATFORM, 1.0)
    arrives(dropping, town(63, 48))
    arrives(walking, town(63, 48), jump=False)
    assert (jumps(dropping), jumps(walking)) == (1, 0) and dropping.seconds < walking.seconds


def test_it_gets_off_an_object_that_it_stands_on(dats):
    trip = Trip(dats, town(70, 20, 99))
    trip.world.spawn(20, town(70, 20), 0x02000042, state=0, creature=False)
    trip.begin(town(70, 30))
    while not trip.player.body.on_walkable:
        trip.tick()
    assert trip.player.body.z > 94.8
    assert trip.finish() is Ending.ARRIVED


@pytest.mark.parametrize(
    ("fall_damage", "ending"), [(0, Ending.NO_PATH), (5, Ending.NO_PATH), (200, Ending.ARRIVED)]
)
def test_a_fall_that_hurts_is_taken_only_if_so_much_is_allowed(dats, fall_damage, ending):
    top = town(230, 36)
    trip = Trip(dats, top)
    trip.restart(replace(top, z=trip.space.static_world.height_at(*top.world[:2])), 2.0)
    assert trip.go(town(150, 36), fall_damage=fall_damage) is ending
    assert jumps(trip) == (ending is Ending.ARRIVED)


@pytest.mark.parametrize("run_rate", [1.0, 2.0, 4.5])
def test_only_a_jump_reaches_the_far_pier(island, run_rate):
    trip = Trip(island, town(130, 40), run_rate)
    assert trip.go(layout.FAR_PIER, jump=False) is Ending.NO_PATH
    arrives(trip, layout.FAR_PIER)
    arrives(trip, town(130, 40))
