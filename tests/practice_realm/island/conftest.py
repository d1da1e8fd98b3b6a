import pytest

from common.dat.library import Dats


@pytest.fixture(scope="module")
def dats(island_dats):
    return Dats(island_dats)
