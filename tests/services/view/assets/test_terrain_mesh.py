import numpy as np
import pytest

from services.view.assets.terrain_mesh import outside_of

GROUND = [(0.0, 0.0, 0.0), (24.0, 0.0, 0.0), (0.0, 24.0, 0.0)]


def room(floor, ceiling):
    """From 2 to 6 in x and from 2 to 5 in y."""
    return [
        (1, 0, 0, -2),
        (-1, 0, 0, 6),
        (0, 1, 0, -2),
        (0, -1, 0, 5),
        (0, 0, 1, -floor),
        (0, 0, -1, ceiling),
    ]


def area(outline):
    x, y, _ = np.array(outline).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


@pytest.mark.parametrize("floor", [-2.0, 0.0], ids=["stairwell", "floor flush with the ground"])
def test_a_room_through_the_ground_cuts_its_plan_out(floor):
    areas = [area(piece) for piece in outside_of(GROUND, room(floor, 3.0))]
    assert min(areas) >= 0
    assert sum(areas) == pytest.approx(288 - 12)


@pytest.mark.parametrize("walls", [room(0.1, 3.0), room(-5.0, -1.0), []], ids=["above", "below", "no walls"])
def test_other_rooms_leave_the_ground_whole(walls):
    assert outside_of(GROUND, walls) == [GROUND]
