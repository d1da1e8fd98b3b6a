import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.position import Position
from services.sim.portals.itinerary import Option, Walking, quickest
from services.sim.portals.portal_map import Link

places = st.builds(
    Position, st.sampled_from([0x100, 0x10100, 0x20100]), *[st.integers(0, 500)] * 2, st.just(0)
)
options = st.builds(
    Option, st.builds(Link, st.just(""), st.none() | places, st.just(""), places), st.integers(1, 60)
)
WALKING = Walking(5.0, lambda place: place.landblock, Position.distance_to)


def seconds(start, goal, taken):
    total = 0.0
    for link, cost in [*taken, Option(Link("", goal), 0)]:
        if link.position and link.position.landblock != start.landblock:
            return math.inf
        total += cost + (start.distance_to(link.position) / 5 if link.position else 0)
        start = link.destination
    return total


@settings(max_examples=150, derandomize=True)
@given(places, places, st.lists(options, max_size=4))
def test_no_order_of_links_is_quicker(start, goal, known):
    with pytest.raises(StopIteration) as done:
        next(quickest(start, goal, known, WALKING))
    orders = (order for count in range(5) for order in itertools.permutations(known, count))
    best = min(seconds(start, goal, order) for order in orders)
    if (links := done.value.value) is None:
        assert best == math.inf
    else:
        taken = [next(option for option in known if option.link is link) for link in links]
        assert seconds(start, goal, taken) == pytest.approx(best)
