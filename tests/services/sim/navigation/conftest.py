import pytest

from common.dat.library import Dats
from tests.reference import WORLD


@pytest.fixture(scope="module")
def dats():
    return Dats(WORLD)
