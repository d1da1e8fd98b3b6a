import math

import pytest
from msgspec.structs import replace

from common.dat.library import Dats
from services.view.scene.daylight import daylight_at
from tests.reference import WORLD

REGION = Dats(WORLD).region()


def test_noon_is_the_regions():
    light = daylight_at(REGION, 0.5)
    assert light.to_sun == pytest.approx((math.cos(math.radians(70)), 0, math.sin(math.radians(70))))
    assert light.fog_colour == pytest.approx((0xC3 / 255, 0xD7 / 255, 0xF0 / 255))
    assert (light.sunlight[0], light.fog_near, light.fog_far) == pytest.approx((0.8, 150, 2400))


@pytest.mark.parametrize(("time", "far"), [(0.375, 1650), (0.9, 650), (1.0, 400)])
def test_between_times_and_over_midnight_it_is_interpolated(time, far):
    assert daylight_at(REGION, time).fog_far == pytest.approx(far)


def test_a_region_with_no_sky_has_daylight():
    assert min(daylight_at(replace(REGION, sky=None), 0.1).sunlight) > 0.5
