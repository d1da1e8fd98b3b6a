"""Chooses the portals and recalls by which a trip is quickest."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from typing import Final, NamedTuple

from common.geometry import Vec3
from common.position import Position
from services.sim.portals.portal_map import Link

_WALKS_IN_A_SLICE: Final = 3000  # about 2 ms


class Option(NamedTuple):
    link: Link
    seconds: float  # what taking it costs


class Walking(NamedTuple):
    """What is known of walking. Only places in one `region` can have a walk between them."""

    speed: float
    region: Callable[[Position], int]
    metres: Callable[[Position, Position], float]  # never less than the straight line; infinite for no way


def quickest(
    start: Position, goal: Position, options: Sequence[Option], walking: Walking
) -> Generator[None, None, list[Link] | None]:
    """The links to take, with a walk before each portal and one at the end. None if there is no way.

    A link with no destination is taken to lead to the goal. This is Dijkstra's search, over the places at
    which links come out. It yields now and then, so as not to hold up a tick.
    """
    end, recalls = len(options), []
    entrances: defaultdict[int, list[tuple[int, Position, Vec3, float]]] = defaultdict(list)
    entrances[walking.region(goal)].append((end, goal, goal.world, 0.0))
    for number, (link, seconds) in enumerate(options):
        if link.position:
            entrances[walking.region(link.position)].append(
                (number, link.position, link.position.world, seconds)
            )
        else:
            recalls.append((seconds, number, (number,)))

    best, walks = [math.inf] * (end + 1), 0
    queue: list[tuple[float, int, tuple[int, ...]]] = sorted([(0.0, -1, ()), *recalls])
    while queue:
        spent, last, taken = heapq.heappop(queue)
        if last >= 0 and spent > best[last]:
            continue
        here = start if last < 0 else None if last == end else options[last].link.destination
        if here is None:
            return [options[number].link for number in taken if number != end]
        nearby, world = entrances[walking.region(here)], here.world
        for number, entrance, there, seconds in nearby:
            if spent + math.dist(world, there) / walking.speed + seconds < best[number]:
                total = spent + walking.metres(here, entrance) / walking.speed + seconds
                if total < best[number]:
                    best[number] = total
                    heapq.heappush(queue, (total, number, (*taken, number)))
        if (walks := walks + len(nearby)) >= _WALKS_IN_A_SLICE:
            walks = 0
            yield
    return None


def walks_of(start: Position, links: Sequence[Link], goal: Position) -> list[tuple[Position, Position]]:
    """From where to where each walk of a trip goes, as far as that is known."""
    starts = [start, *(link.destination for link in links)]
    ends = [*(link.position for link in links), goal]
    return [(here, there) for here, there in zip(starts, ends, strict=True) if here and there]
