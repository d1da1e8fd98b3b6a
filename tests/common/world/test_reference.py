"""The reference world, against the answers that ACE gives for it."""

import pytest

from common.dat.library import Dats
from common.geometry import heading_gap, heading_of
from common.position import Position
from common.world.static_world import StaticWorld
from tests.reference import WORLD, expected


@pytest.fixture(scope="module")
def static_world():
    return StaticWorld(Dats(WORLD))


def test_terrain_points(static_world):
    points = expected("terrain")["points"]
    assert len(points) == 2005
    for point in points:
        cell, x, y = point["cell"], point["x"], point["y"]
        terrain = static_world.terrain(cell >> 16)
        assert terrain.height_at(x, y) == pytest.approx(point["z"], abs=0.001), point
        assert static_world.height_at(*Position(cell, x, y, 0).world[:2]) == pytest.approx(
            point["z"], abs=0.001
        )
        assert terrain.sw_ne[(cell & 0xFFFF) - 1] == (point["split"] == "sw_ne"), point
        assert terrain.water_depth(x, y) == pytest.approx(point["water_depth"], abs=1e-6), point
        # On an edge either triangle is right, so look to both sides of it.
        nudges = [(0, 0)] if point["kind"] == "interior" else [(a, b) for a in _NUDGES for b in _NUDGES]
        normals = [terrain.plane_at(x + dx, y + dy)[:3] for dx, dy in nudges]
        assert pytest.approx(tuple(point["normal"]), abs=1e-5) in normals, point


_NUDGES = (-0.002, -0.001, 0.001, 0.002)


def test_terrain_splits_and_water(static_world):
    for wanted in expected("terrain")["landblocks"]:
        terrain = static_world.terrain(wanted["landblock"])
        assert "".join(str(int(cut)) for cut in terrain.sw_ne) == wanted["sw_ne"]
        assert "".join(str(int(water)) for water in terrain.cell_water) == wanted["cell_water"]
        assert terrain.water == wanted["water"]


@pytest.mark.parametrize("wanted", expected("scenery")["landblocks"], ids=lambda w: f"{w['landblock']:04X}")
def test_scenery(static_world, wanted):
    """Retail drops whatever overhangs its landblock by its sorting sphere. ACE goes by a tree's trunk."""

    def overhangs(other):
        radius = static_world.dats.setup(other["setup"]).sorting_sphere.radius
        return not all(radius <= other[axis] < 192 - radius for axis in "xy")

    kept = [other for other in wanted["objects"] if not overhangs(other)]
    assert len(kept) >= 0.7 * len(wanted["objects"])
    scenery = static_world.block(wanted["landblock"]).scenery
    assert [(s.model, s.cell) for s in scenery] == [(o["setup"], o["cell"]) for o in kept]
    for placed, other in zip(scenery, kept, strict=True):
        assert placed.frame.origin == pytest.approx((other["x"], other["y"], other["z"]), abs=0.001)
        assert heading_gap(heading_of(placed.frame.rotation), other["heading"]) == pytest.approx(0, abs=0.01)
        assert placed.scale == pytest.approx(other["scale"], abs=1e-5)


def test_point_in_cell(static_world):
    answers = expected("point_in_cell")
    for query in answers["queries"]:
        block, point = static_world.block(query["landblock"]), (query["x"], query["y"], query["z"])
        cell = block.cell_holding(*point)
        assert (cell and cell.id) == query["cell"], query
        touched = block.cells_touching(*point, answers["sphere_radius"])
        assert sorted(cell.id for cell in touched) == query["cells_touching_sphere"], query
