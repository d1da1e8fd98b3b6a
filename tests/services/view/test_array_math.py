import math

import numpy as np
import pytest

from common import geometry
from services.view import array_math


def test_they_agree_with_the_single_versions():
    random = np.random.default_rng(1)
    a, b = array_math.normalized(random.normal(size=(2, 20, 4)))
    vectors = random.normal(size=(20, 3))
    assert array_math.multiply(a, b) == pytest.approx(np.array(list(map(geometry.multiply, a, b))))
    assert array_math.rotate(a, vectors) == pytest.approx(np.array(list(map(geometry.rotate, a, vectors))))


@pytest.mark.parametrize("sign", [1, -1])
def test_slerp_goes_the_short_way_at_an_even_pace(sign):
    start, end = np.array([geometry.facing(0)]), sign * np.array([geometry.facing(160)])
    assert geometry.heading_of(array_math.slerp(start, end, 0.25)[0]) == pytest.approx(40)
    assert array_math.slerp(start, start, 0.3) == pytest.approx(start)


def test_a_degenerate_rotation_becomes_none():
    broken = np.array([(0, 0, 0, 0), (math.nan, 0, 0, 1), (3e38, 3e38, 0, 0)], np.float32)
    assert array_math.normalized(broken).tolist() == [list(geometry.IDENTITY)] * 3
