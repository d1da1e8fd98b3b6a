"""Chooses the portals and recalls by which a trip is quickest."""

import bisect
import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from typing import Final, NamedTuple

from common.geometry import Vec3
from common.position import Position
from services.sim.portals.portal_map import Link

_FIRST_REACH: Final = 250.0  # metres

# In entrances looked at
_WORK_IN_A_SLICE: Final = 8000  # about 3 ms
_STEP_WORK: Final = 30


class Option(NamedTuple):
    link: Link
    seconds: float  # what taking it costs


class Walking(NamedTuple):
    """What is known of walking. Only places in one `region` can have a walk between them."""

    speed: float
    region: Callable[[Position], int]
    metres: Callable[[Position, Position], float]  # never less than the straight line; infinite for no way


class _Entrance(NamedTuple):
    """Where a walk may end: at a portal, or at the goal."""

    world: Vec3
    number: int  # of the option
    position: Position


class _Step(NamedTuple):
    """What the search has yet to look at. Of two, the one with fewer `seconds` comes first."""

    seconds: float
    taken: tuple[int, ...]  # the options, by their number
    at_entrance: bool = False  # of the last of those; otherwise the character has come out of it
    looked: float = 0.0  # metres around that exit within which every walk has been tried
    came_out: float = 0.0  # seconds


def quickest(
    start: Position, goal: Position, options: Sequence[Option], walking: Walking
) -> Generator[None, None, list[Link] | None]:
    """The links to take, with a walk before each portal and one at the end. None if there is no way.

    A link with no destination is taken to lead to the goal. This is Dijkstra's search. Every exit could be
    joined to every entrance, so an exit's longer walks are tried only once there has been time for them,
    and only to entrances that have not been reached by then. It yields so as not to hold up a tick.
    """
    options = [*options, Option(Link("the goal", goal), 0.0)]
    queue = [_Step(0.0, ())]
    unreached: defaultdict[int, list[_Entrance]] = defaultdict(list)  # by region, from west to east
    for number, (link, seconds) in enumerate(options):
        if link.position:
            entrance = _Entrance(link.position.world, number, link.position)
            bisect.insort(unreached[walking.region(link.position)], entrance)
        else:
            heapq.heappush(queue, _Step(seconds, (number,), came_out=seconds))
        if not (number + 1) % (_WORK_IN_A_SLICE // _STEP_WORK):  # a region may have to be read from the DAT
            yield

    best, work = [math.inf] * len(options), 0
    while queue:
        step = heapq.heappop(queue)
        link, cost = options[step.taken[-1]] if step.taken else Option(Link("", destination=start), 0.0)
        if step.at_entrance:
            if link.position and step.seconds == best[step.taken[-1]]:
                entrances = unreached[walking.region(link.position)]
                del entrances[bisect.bisect_left(entrances, (link.position.world, step.taken[-1]))]
                heapq.heappush(queue, _Step(step.seconds + cost, step.taken, came_out=step.seconds + cost))
            continue
        if not (here := link.destination):
            return [options[number].link for number in step.taken if number != len(options) - 1]
        entrances, world = unreached[walking.region(here)], here.world
        reach = max(2 * step.looked, _FIRST_REACH)
        west, east = (bisect.bisect_left(entrances, ((world[0] + way,),)) for way in (-reach, reach))
        within_reach = 0
        for there, number, position in entrances[west:east]:
            straight = math.dist(world, there)
            within_reach += straight < reach
            if step.looked <= straight < reach and step.came_out + straight / walking.speed < best[number]:
                arrival = step.came_out + walking.metres(here, position) / walking.speed
                if arrival < best[number]:
                    best[number] = arrival
                    heapq.heappush(queue, _Step(arrival, (*step.taken, number), at_entrance=True))
        if within_reach < len(entrances) and reach < math.inf:
            heapq.heappush(queue, step._replace(seconds=step.came_out + reach / walking.speed, looked=reach))
        if (work := work + _STEP_WORK + east - west) >= _WORK_IN_A_SLICE:
            work = 0
            yield
    return None


def walks_of(start: Position, links: Sequence[Link], goal: Position) -> list[tuple[Position, Position]]:
    """From where to where each walk of a trip goes, as far as that is known."""
    starts = [start, *(link.destination for link in links)]
    ends = [*(link.position for link in links), goal]
    return [(here, there) for here, there in zip(starts, ends, strict=True) if here and there]
