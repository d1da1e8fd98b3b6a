import numpy as np
import pytest

from common.dat.library import Dats
from common.position import Position
from common.world.static_world import StaticWorld
from services.view.scene.path_markers import MOST_MARKS, marks
from tests.reference import WORLD
from tests.services.view.fake_sim import town

STATIC_WORLD = StaticWorld(Dats(WORLD))


def on_ground(x, y):
    return town(x, y, z=STATIC_WORLD.height_at(*town(x, y).world[:2]))


def test_over_a_hill_the_marks_lie_on_the_ground_and_are_bounded():
    start = on_ground(72, 150)
    points = (
        np.reshape(marks(STATIC_WORLD, start, [on_ground(72, 280), on_ground(72, 900)]), (-1, 3))
        + start.world
    )
    assert len(points) == 4 * MOST_MARKS
    assert np.ptp(points[:, 2]) > 5
    assert points[:, 2] == pytest.approx([STATIC_WORLD.height_at(x, y) + 0.06 for x, y, _ in points.tolist()])


def test_indoors_they_follow_the_ramp():
    found = marks(STATIC_WORLD, Position(0x01D90100, 33, -30, 0), [Position(0x01D90104, 33, -42, -6)])
    assert np.mean(found, axis=1)[:, 2] == pytest.approx(np.linspace(0, -6, 13) + 0.06)
