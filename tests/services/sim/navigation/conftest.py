from contextlib import closing

import pytest

from common.dat.library import Dats
from tests.reference import WORLD


@pytest.fixture(scope="module")
def dats():
    return Dats(WORLD)


@pytest.fixture(scope="module")
def island(island_dats):
    with closing(Dats(island_dats)) as dats:
        yield dats
