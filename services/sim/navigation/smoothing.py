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
    """From the end backwards, so that all who go to one place share the proofs, wherever they start."""
    starts = [start, *(step.end for step in steps)]
    kept: list[Step] = []
    last = len(steps) - 1
    while last >= 0:
        first, step = last, steps[last]
        if not step.end.cramped:
            first, step = yield from _earliest(edges, starts, step, last, 0, ROOMY)
        # A squeeze is only as long as it has to be, with a run-up on either side.
        squeeze = last
        while squeeze > 0 and any(each.margin < ROOMY for each in steps[squeeze - 1 : squeeze + 1]):
            squeeze -= 1
        if squeeze < first:
            tight = yield from _earliest(edges, starts, steps[last], last, squeeze, TIGHT)
            first, step = tight if tight[0] < first else (first, step)
        kept.append(step)
        last = first - 1
    return kept[::-1]


def _earliest(
    edges: Edges, starts: list[Spot], step: Step, first: int, limit: int, margin: float
) -> Work[tuple[int, Step]]:
    """The earliest start from which a straight walk reaches a step's end. Leaps double while they succeed."""
    leap, misses = 2, 0
    while first > limit and misses < _MISSES:
        aim = max(first - leap - misses, limit)
        start = starts[aim]
        found = (
            None
            if margin == ROOMY and start.cramped
            else (yield from edges.shortcut(start, step.end, margin))
        )
        if found:
            first, step, leap, misses = aim, found, leap * 2, 0
        elif leap > 1:
            leap = max(min(leap, first - aim) // 4, 1)
        elif aim == limit:
            break
        else:
            misses += 1
        yield
    return first, step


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
