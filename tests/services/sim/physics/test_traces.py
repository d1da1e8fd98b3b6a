"""All the movement traces that ACE's physics recorded, its four quirks among them."""

import msgspec
import pytest

from common.geometry import heading_gap
from common.position import Position
from scripts.trace import Trace, play
from tests.reference import expected

TRACES = expected("traces")["traces"]


@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: trace["name"])
def test_every_tick_is_where_ace_had_it(dats, trace):
    played = play(dats, msgspec.convert(trace, Trace))
    for tick, (actor, ace) in enumerate(zip(played, trace["ticks"], strict=True)):
        body = actor.body
        assert actor.position.distance_to(Position(ace["cell"], ace["x"], ace["y"], ace["z"])) < 0.01, tick
        assert abs(heading_gap(actor.heading, ace["heading"])) < 0.1, tick
        assert (body.cell, body.contact, body.on_walkable) == (
            ace["cell"],
            ace["contact"],
            ace["on_walkable"],
        ), tick
