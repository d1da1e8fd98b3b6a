"""Objects with physics meshes collide as they are drawn, and stop a runner where ACE's physics does."""

import json
import math
from contextlib import closing

import pytest

from common.dat.library import Dats
from common.geometry import Frame, facing
from common.motion_commands import OFF, ON
from common.position import Position
from services.sim.motion.motion_world import MotionWorld
from services.sim.physics.body import ETHEREAL
from services.sim.physics.space import Space
from tests.reference import ROOT, WORLD
from tests.services.sim.physics.doors import BUILDS, LIFT, RAISED, run_into_door, showing, write_world

RECORDED = json.loads((ROOT / "tests" / "data" / "door_traces.json").read_text(encoding="utf-8"))
TRACES = {trace["name"]: trace for trace in RECORDED["traces"]}
HUMAN = 0x02000001
DOORWAY = Position(0xA9B40021, 108.0, 13.0, 94.0, facing(0))
STRIDE = 0.05
AT_THE_GATE = pytest.approx(
    -0.3 - 0.48 - STRIDE / 2, abs=STRIDE / 2 + 0.001
)  # its face, less a human's radius


@pytest.fixture(scope="module")
def dats(tmp_path_factory):
    with closing(Dats(write_world(WORLD, tmp_path_factory.mktemp("doors")))) as dats:
        yield dats


@pytest.fixture
def world(dats):
    return MotionWorld(dats, Space(dats))


def hang(world, setup, motion_table=0, **options):
    return world.spawn(2, DOORWAY, setup, motion_table, state=0, creature=False, **options)


def walker(world, east=0.0):
    return world.spawn(1, Position(DOORWAY.cell, DOORWAY.x + east, 10.01, 94.005, facing(0)), HUMAN).body


def walk_north(world, body, stride=STRIDE):
    """How far north of the doorway 100 strides bring it. No time passes for the door."""
    for _ in range(100):
        world.space.step(body, 0.0, stride, 0.0, 1 / 30)
    return body.position.y - DOORWAY.y


def wait(world, ticks):
    for _ in range(ticks):
        world.tick()


@pytest.mark.parametrize("name", TRACES)
def test_a_run_into_a_door_stays_within_a_millimetre_of_aces(dats, name):
    for player, theirs in zip(run_into_door(dats, TRACES[name]), TRACES[name]["path"], strict=True):
        assert math.dist(player.position.origin, theirs) < 0.001


def test_a_body_that_presses_on_a_door_does_not_creep_closer_with_shorter_strides(world):
    hang(world, *BUILDS["gate"], movement=showing(OFF))
    body = walker(world)
    stopped = walk_north(world, body, 0.4)
    assert stopped == pytest.approx(-0.99, abs=0.001)
    assert walk_north(world, body, 0.01) == stopped


@pytest.mark.parametrize(
    "make_way",
    [
        lambda door: door.set_state(ETHEREAL),
        lambda door: door.apply_movement(showing(ON)),
        lambda door: door.place(Position(DOORWAY.cell, 115.0, 13.0, 94.0, facing(0))),
        lambda door: door.world.remove(door.guid),
    ],
    ids=["ethereal", "raised", "moved", "gone"],
)
def test_but_walks_on_once_the_door_has_made_way(world, make_way):
    door, body = hang(world, *BUILDS["gate"], movement=showing(OFF)), walker(world)
    assert walk_north(world, body) == AT_THE_GATE
    make_way(door)
    wait(world, 30)
    assert walk_north(world, body) > 3


def test_a_door_that_shuts_while_ethereal_is_solid_where_it_ends_up(world):
    door = hang(world, *BUILDS["gate"], movement=showing(ON))
    door.set_state(ETHEREAL)
    door.apply_movement(showing(OFF))
    wait(world, 30)
    door.set_state(0)
    assert walk_north(world, walker(world)) == AT_THE_GATE
    wait(world, 1)
    assert not door.awake


def test_a_door_keeps_its_pose_when_it_is_put_down_again(world):
    hang(world, *BUILDS["gate"], movement=showing(OFF)).place(DOORWAY)
    assert walk_north(world, walker(world)) == AT_THE_GATE


def test_a_mesh_follows_an_animation_that_loops(world):
    hang(world, *LIFT)
    wait(world, 15)
    for _ in range(2):
        assert walk_north(world, walker(world)) == AT_THE_GATE
        wait(world, 30)
        assert walk_north(world, walker(world)) > 1
        wait(world, 30)


@pytest.mark.parametrize(("placement", "passes"), [(0, False), (RAISED, True), (RAISED + 1, False)])
def test_without_an_animation_it_lies_in_the_placement_that_the_server_names(world, placement, passes):
    hang(world, LIFT[0], placement=placement)
    assert (walk_north(world, walker(world)) > 1) == passes


@pytest.mark.parametrize("origin", [(math.nan, 0.0, 0.0), (1e30, 0.0, 0.0)])
def test_parts_with_no_frame_or_an_absurd_one_stay_at_rest(world, origin):
    door = hang(world, BUILDS["framed"][0])
    world.space.set_pose(door.body, (Frame(origin),))
    assert walk_north(world, walker(world, east=-1.0)) == pytest.approx(-0.54, abs=STRIDE)
    assert walk_north(world, walker(world, east=1.3)) == pytest.approx(-0.68, abs=STRIDE)
