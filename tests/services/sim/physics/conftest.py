import pytest

from common.dat.library import Dats
from services.sim.physics.space import Space
from tests.reference import WORLD


@pytest.fixture(scope="module")
def dats():
    return Dats(WORLD)


@pytest.fixture
def space(dats):
    return Space(dats)
