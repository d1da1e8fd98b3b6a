import itertools
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.position import Position
from services.sim.portals.itinerary import Option, Walking, quickest, walks_of
from services.sim.portals.portal_map import MAX_LINKS, Link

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


def scattered(count):
    """A start, a goal and so many portals, all over the map."""
    dice = random.Random(count)

    def anywhere():
        return Position.outdoors(dice.uniform(0, 48_000), dice.uniform(0, 48_000), 0)

    return anywhere(), anywhere(), [Option(Link("", anywhere(), "", anywhere()), 6) for _ in range(count)]


def search(start, goal, known):
    """Gives the links, and the number of ticks that it took."""
    steps = quickest(start, goal, known, Walking(5.0, lambda place: place.indoors, Position.distance_to))
    ticks = 0
    try:
        while True:
            next(steps)
            ticks += 1
    except StopIteration as done:
        return done.value, ticks


@pytest.mark.parametrize("count", [10, 30, 100, 200])
def test_long_walks_are_tried_in_time(count):
    start, goal, known = scattered(count)
    waiting = {link: start.distance_to(link.position) / 5 + 6 for link, _ in known}
    best = start.distance_to(goal) / 5
    while waiting:
        spent = waiting.pop(link := min(waiting, key=waiting.get))
        best = min(best, spent + link.destination.distance_to(goal) / 5)
        for other, before in waiting.items():
            waiting[other] = min(before, spent + link.destination.distance_to(other.position) / 5 + 6)
    links, _ = search(start, goal, known)
    walked = sum(here.distance_to(there) for here, there in walks_of(start, links, goal))
    assert walked / 5 + 6 * len(links) == pytest.approx(best)


def test_a_full_file_of_portals_is_searched_in_a_few_seconds_of_ticks():
    start, goal, known = scattered(MAX_LINKS)
    assert search(start, goal, known)[1] < 45
    links, ticks = search(start, Position(0x01D90102, 0, 0, 0), known)  # every portal must be ruled out
    assert links is None
    assert ticks < 90
