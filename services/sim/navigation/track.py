"""The line that a runner keeps to: the straight legs of a path, with an arc in place of each corner."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Final

from services.sim.navigation.path import Step

Point = tuple[float, float]  # on the ground plan

_CUT: Final = 0.8  # of the proved margin, by which an arc may leave its legs
_HAIRPIN: Final = math.radians(140.0)  # a sharper corner is not run round
_PIECE: Final = math.radians(15.0)  # of an arc, which is run as a straight line
_WIDEST: Final = 6.0  # metres from a corner at which its arc may begin
_CUT_CORNERS: Final = 1.5  # how much longer the track may be than the way that a runner has come
_SAME_PLACE: Final = 0.02


class Track:
    """It takes in as many of the steps as can be run without a halt: up to a jump, or to a hairpin bend.

    All distances are metres along it from its start.
    """

    def __init__(self, start: Point, steps: Iterable[Step]) -> None:
        self._points = [start]
        middles: list[int] = []  # for each step that is over at a corner, the point in the middle of its arc
        corner, margin, self.steps = start, 0.0, 0
        for step in steps:
            end, before = (step.end.x, step.end.y), self._points[-1]
            if step.jump or abs(_turn(before, corner, end)) > _HAIRPIN:
                break
            if math.dist(corner, end) > _SAME_PLACE:
                arc = list(_arc(before, corner, end, _CUT * min(margin, step.margin)))
                middles += [len(self._points) + len(arc) // 2] * (self.steps - len(middles))
                self._points += arc
                corner, margin = end, step.margin
            self.steps += 1
        self._points.append(corner)
        self._along = list(accumulate((math.dist(a, b) for a, b in pairwise(self._points)), initial=0.0))
        self._corners = [self._along[middle] for middle in middles]
        self.length = self._along[-1]
        self.progress = 0.0
        self.error = 0.0  # how far to one side the runner is

    @property
    def steps_passed(self) -> int:
        """The last one never counts, since only coming to rest ends it."""
        return bisect_right(self._corners, self.progress)

    @property
    def left(self) -> float:
        return self.length - self.progress

    @property
    def straight_ahead(self) -> float:
        """How far it goes on before it next bends."""
        return self._along[self._piece_at(self.progress) + 1] - self.progress

    def point_at(self, distance: float) -> Point:
        """Beyond its end it is taken to go straight on."""
        piece = self._piece_at(distance)
        (ax, ay), (bx, by) = self._points[piece : piece + 2]
        share = (distance - self._along[piece]) / (self._along[piece + 1] - self._along[piece] or 1.0)
        return ax + (bx - ax) * share, ay + (by - ay) * share

    def locate(self, here: Point, stride: float) -> None:
        """Find the `progress` and the `error` of a runner. It may come by the same place again later."""
        best, first, last = (math.inf, 0.0), self._piece_at(self.progress), len(self._points) - 2
        if first < last:
            furthest = _CUT_CORNERS * math.dist(here, self.point_at(self.progress)) + stride
            last = self._piece_at(self.progress + furthest)
        for piece in range(first, last + 1):
            (ax, ay), (bx, by), start = self._points[piece], self._points[piece + 1], self._along[piece]
            east, north, length = here[0] - ax, here[1] - ay, self._along[piece + 1] - start
            share = min(max((east * (bx - ax) + north * (by - ay)) / (length * length or 1.0), 0.0), 1.0)
            error = math.hypot(east - (bx - ax) * share, north - (by - ay) * share)
            best = min(best, (error, start + length * share))
        self.error, self.progress = best

    def _piece_at(self, distance: float) -> int:
        return min(bisect_right(self._along, distance), len(self._along) - 1) - 1


def _turn(before: Point, corner: Point, after: Point) -> float:
    """In radians, to the left. 0 if one of the legs has no length."""
    if min(math.dist(before, corner), math.dist(corner, after)) <= _SAME_PLACE:
        return 0.0
    ax, ay, bx, by = corner[0] - before[0], corner[1] - before[1], after[0] - corner[0], after[1] - corner[1]
    return math.atan2(ax * by - ay * bx, ax * bx + ay * by)


def _arc(before: Point, corner: Point, after: Point, cut: float) -> Iterator[Point]:
    """The points that replace a corner. None of them is further than `cut` from the two legs."""
    turn = _turn(before, corner, after)
    if abs(turn) < _PIECE or not cut:
        yield corner
        return
    half = abs(turn) / 2.0
    room = min(math.dist(before, corner), math.dist(corner, after) / 2.0, _WIDEST)
    lead = min(cut / (1.0 - math.cos(half)) * math.tan(half), room)
    pieces = math.ceil(abs(turn) / _PIECE)
    chord = 2.0 * lead / math.tan(half) * math.sin(half / pieces)
    direction = math.atan2(corner[1] - before[1], corner[0] - before[0])
    x, y = corner[0] - lead * math.cos(direction), corner[1] - lead * math.sin(direction)
    yield x, y
    for piece in range(pieces):
        angle = direction + turn * (piece + 0.5) / pieces
        x, y = x + chord * math.cos(angle), y + chord * math.sin(angle)
        yield x, y
