"""Path smoothing: pulls the short edges of a search taut, into a few long ones."""

from typing import Final

from services.sim.navigation.edges import Edges
from services.sim.navigation.path import ROOMY, TIGHT, Spot, Step
from services.sim.navigation.probe import Work

_DETOUR: Final = 0.5  # metres that a corner must add to the way for it to be worth drawing in
_DETOUR_SHARE: Final = 0.03  # and the share of its two legs
_SHORTEST_LEG: Final = 1.5  # along which a corner is slid
_ROUNDS: Final = 3
_HALVINGS: Final = 3
_MISSES: Final = 3


def smooth(edges: Edges, start: Spot, steps: list[Step]) -> Work[list[Step]]:
    """Jumps stay as they are, and so do their take-offs and landings."""
    smoothed: list[Step] = []
    walk: list[Step] = []
    for step in steps:
        if step.jump:
            smoothed += [*(yield from _smooth_walk(edges, start, walk)), step]
            start, walk = step.end, []
        else:
            walk.append(step)
    return smoothed + (yield from _smooth_walk(edges, start, walk))


def _smooth_walk(edges: Edges, start: Spot, steps: list[Step]) -> Work[list[Step]]:
    steps = yield from _straighten(edges, start, steps)
    for _ in range(_ROUNDS):
        if not (yield from _tighten_corners(edges, start, steps)):
            break
        steps = yield from _straighten(edges, start, steps)
    return steps


def _straighten(edges: Edges, start: Spot, steps: list[Step]) -> Work[list[Step]]:
    kept: list[Step] = []
    at = 0
    while at < len(steps):
        reach, step = at, steps[at]
        if not start.cramped:
            reach, step = yield from _furthest(edges, start, steps, at, len(steps) - 1, ROOMY)
        # A squeeze is only as long as it has to be, with a run-up on either side.
        squeeze = at
        while squeeze + 1 < len(steps) and any(each.margin < ROOMY for each in steps[squeeze : squeeze + 2]):
            squeeze += 1
        if squeeze > reach:
            tight = yield from _furthest(edges, start, steps, at, squeeze, TIGHT)
            reach, step = tight if tight[0] > reach else (reach, step)
        kept.append(step)
        start, at = step.end, reach + 1
    return kept


def _furthest(
    edges: Edges, start: Spot, steps: list[Step], first: int, last: int, margin: float
) -> Work[tuple[int, Step]]:
    """The last step whose end a straight walk reaches, found by strides that double while they succeed."""
    reach, best, leap, misses = first, steps[first], 2, 0
    while reach < last and misses < _MISSES:
        aim = min(reach + leap + misses, last)
        end = steps[aim].end
        step = None if margin == ROOMY and end.cramped else (yield from edges.shortcut(start, end, margin))
        if step:
            reach, best, leap, misses = aim, step, leap * 2, 0
        elif leap > 1:
            leap = max(min(leap, aim - reach) // 4, 1)
        elif aim == last:
            break
        else:
            misses += 1
        yield
    return reach, best


def _tighten_corners(edges: Edges, start: Spot, steps: list[Step]) -> Work[bool]:
    """Slide the corners that stand wide of what they go round along their legs. True if any moved."""
    moved = False
    for number in range(len(steps) - 1):
        before, after = steps[number - 1].end if number else start, steps[number + 1].end
        for towards in (after, before):
            corner = steps[number].end
            legs = corner.distance_to(before.x, before.y) + corner.distance_to(after.x, after.y)
            if legs - before.distance_to(after.x, after.y) < max(_DETOUR, _DETOUR_SHARE * legs):
                break
            leg = corner.distance_to(towards.x, towards.y)
            margins = steps[number].margin, steps[number + 1].margin
            share = change = 0.5
            for _ in range(_HALVINGS if leg > _SHORTEST_LEG else 0):
                x, y = corner.towards(towards.x, towards.y, leg * share)
                end = yield from edges.graph.walk(corner, x, y, margins[towards is after])
                change /= 2.0
                if (
                    end.distance_to(x, y) < 0.02
                    and (second := (yield from edges.shortcut(end, after, margins[1])))
                    and (first := (yield from edges.shortcut(before, end, margins[0])))
                ):
                    steps[number : number + 2], moved = (first, second), True
                    share += change
                else:
                    share -= change
                yield
    return moved
