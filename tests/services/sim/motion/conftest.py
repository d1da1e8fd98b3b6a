import pytest

from tests.services.sim.motion.rig import Rig


@pytest.fixture
def make_rig():
    rigs = []

    def make(*records):
        rigs.append(Rig(*records))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.close()


@pytest.fixture
def rig(make_rig):
    return make_rig()
