import time

import pytest

from common.bus.node import Bus, Joined
from common.bus.topics import Keys
from common.instance import Instance
from services.view import bus_thread as thread_module
from services.view.bus_thread import BusThread
from tests.processes import eventually

WALKING = Keys("alice", ("forward",))


@pytest.fixture
def sim(home):
    with Bus.serve(Instance(), "sim") as bus:
        yield bus


def next_keys(sim):
    return eventually(lambda: [m for m in sim.receive(time.perf_counter()) if isinstance(m, Keys)], "keys")[
        -1
    ]


def test_keys_are_repeated_while_no_frame_is_drawn_and_let_go_on_closing(sim, monkeypatch):
    monkeypatch.setattr(thread_module, "HUNG_SECONDS", 1000)
    with BusThread(Instance()) as thread:
        thread.set_keys(WALKING)
        assert [next_keys(sim) for _ in range(3)] == [WALKING] * 3
        assert isinstance(thread.receive()[0][0], Joined)
    eventually(lambda: next_keys(sim).held == (), "the keys to be let go")


def test_a_hung_window_lets_go(sim, monkeypatch):
    monkeypatch.setattr(thread_module, "HUNG_SECONDS", 0.05)
    with BusThread(Instance()) as thread:
        thread.set_keys(WALKING)
        eventually(lambda: next_keys(sim).held == (), "the keys to be let go")
