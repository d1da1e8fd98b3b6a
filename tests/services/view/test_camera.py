import math

import numpy as np
import pytest

from services.view.camera import CLEARANCE, Camera, Mode
from services.view.viewpoint import Viewpoint, viewpoint_of

FEET = (100.0, 200.0, 10.0)


def nothing(start, offset):
    return 1.0


def wall_at(metres):
    return lambda start, offset: min(metres / math.hypot(*offset), 1.0)


def test_the_chase_camera_is_8_m_back_and_looks_at_the_chest():
    camera = Camera()
    camera.follow(FEET, 90.0, 0.016, nothing)
    assert camera.eye == pytest.approx((100 - 8 * math.cos(0.35), 200, 11.5 + 8 * math.sin(0.35)))
    x, y, _, distance = viewpoint_of(camera, 2.0, False).project(np.subtract((100, 200, 11.5), camera.eye))
    assert (x, y, distance) == pytest.approx((0, 0, 8))


def test_the_field_of_view_and_the_planes():
    view = Viewpoint((0, 0, 0), 0.0, 0.0, 2.0)
    edge = math.tan(math.radians(30))
    clip = view.project(np.array([(2 * edge, 1, edge), (0, 5000, 0)]))
    assert clip[:, :3] / clip[:, 3:] == pytest.approx(np.array([(1, 1, -1), (0, 0, 1)]))
    assert np.cross(view.ray(1, 0), (2 * edge, 1, edge)) == pytest.approx(np.zeros(3))


def test_spheres_out_of_view_are_culled():
    centres = np.array([(0, 50, 0), (0, -50, 0), (60, 50, 0), (60, 50, 0), (0, 50, 40)])
    seen = Viewpoint((0, 0, 0), 0.0, 0.0, 1.0).sees(centres, np.array([1, 1, 1, 30, 1]))
    assert seen.tolist() == [True, False, False, True, False]


def test_pitch_and_zoom_have_limits():
    camera = Camera()
    for degrees, notches, limits in ((999, 99, (1.4, 1.5)), (-999, -99, (0.05, 60.0))):
        camera.look(0, degrees)
        camera.zoom(notches)
        assert (camera.pitch, camera.distance) == limits


def test_a_wall_brings_it_in_at_once_and_it_eases_out_alike_at_any_frame_rate():
    reaches = []
    for frames in (2, 30):
        camera = Camera()
        camera.follow(FEET, 0.0, 0.001, wall_at(2.0))
        assert camera.reach == pytest.approx(2.0 - CLEARANCE)
        for _ in range(frames):
            camera.follow(FEET, 0.0, 0.2 / frames, nothing)
        reaches.append(camera.reach)
    assert 3 < reaches[0] < 7.5
    assert reaches[0] == pytest.approx(reaches[1])


def test_the_orbit_camera_keeps_its_own_heading():
    camera = Camera()
    camera.set_mode(Mode.ORBIT)
    camera.look(180, 0)
    camera.follow(FEET, 45.0, 0.016, nothing)
    assert camera.eye[:2] == pytest.approx((100, 200 + 8 * math.cos(0.35)))


def test_coming_back_from_flying_restores_the_pitch():
    camera = Camera()
    camera.set_mode(Mode.FLY)
    camera.look(0, -80)
    assert camera.pitch < -1
    camera.set_mode(Mode.CHASE)
    assert camera.pitch == 0.35
