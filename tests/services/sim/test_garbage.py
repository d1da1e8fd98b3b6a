import gc
import sys
import weakref

from scripts.trips import Trip
from scripts.worlds import town
from services.sim.garbage import collecting_on_growth
from services.sim.navigation.walker import Ending
from tests.services.net.fake_network import reference_dats


class Cycle:
    def __init__(self):
        self.itself = self


def test_old_garbage_is_collected_only_once_the_heap_has_grown(monkeypatch):
    thresholds, blocks = gc.get_threshold(), 1000
    monkeypatch.setattr(sys, "getallocatedblocks", lambda: blocks)
    with collecting_on_growth(0.0) as poll:
        cycle = Cycle()
        gc.collect()  # which makes it old
        cycle = weakref.ref(cycle)
        blocks = 1099
        poll(10.0)
        blocks = 1101
        poll(19.0)
        assert cycle()
        poll(20.0)
        assert not cycle()
    assert gc.get_threshold() == thresholds


def test_a_walk_that_arrives_leaves_nothing_for_the_collector():
    trip = Trip(reference_dats(), town(70, 5))
    gc.collect()
    gc.disable()
    try:
        assert [trip.go(town(70, north)) for north in (15, 5, 15)] == [Ending.ARRIVED] * 3
        assert gc.collect() == 0
    finally:
        gc.enable()
