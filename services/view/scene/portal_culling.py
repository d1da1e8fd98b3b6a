"""Portal culling: which of a landblock's indoor cells can be seen from one of them."""

import math
from collections import deque
from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from common.geometry import Vec3, dot, subtract
from common.position import block_corner
from common.world.indoors import Cell
from common.world.static_world import LandblockContents
from services.view.array_math import Array
from services.view.viewpoint import Viewpoint

_MOST_VISITS: Final = 2000  # in one search, whatever the portals claim
_IN_THE_DOORWAY: Final = 0.05  # metres from a portal's plane within which it fills the view


class _ScreenRect(NamedTuple):
    """A rectangle in normalised device coordinates, which run from -1 to 1."""

    left: float = -1.0
    bottom: float = -1.0
    right: float = 1.0
    top: float = 1.0


class PortalCuller:
    def __init__(self, block: LandblockContents) -> None:
        self._cells = block.cells
        self._origin = (*block_corner(block.id), 0.0)
        self._corners: dict[int, Array] = {}  # of each cell's portals, within the landblock

    def seen_from(self, start: Cell, view: Viewpoint, reach: float) -> tuple[set[int], bool]:
        """The cells within reach that show from this one, and whether the outdoors does."""
        eye = subtract(view.eye, self._origin)
        rects, outdoors = {start.id: _ScreenRect()}, False
        # Breadth first, so that if the visits run out it is the farthest cells that are lost.
        waiting = deque([start])
        for _ in range(_MOST_VISITS):
            if not waiting:
                break
            cell = waiting.popleft()
            for beyond, rect in self._exits(cell, rects[cell.id], eye, view):
                if beyond is None:
                    outdoors = True
                elif beyond in self._cells and _is_within(self._cells[beyond], eye, reach):
                    wider = _union(rect, rects.get(beyond, rect))
                    if wider != rects.get(beyond):
                        rects[beyond] = wider
                        if self._cells[beyond] not in waiting:
                            waiting.append(self._cells[beyond])
        return set(rects), outdoors

    def _exits(
        self, cell: Cell, rect: _ScreenRect, eye: Vec3, view: Viewpoint
    ) -> Iterator[tuple[int | None, _ScreenRect]]:
        if cell.id not in self._corners:
            points = [cell.frame.to_outer(point) for way in cell.openings for point in way.polygon.points]
            self._corners[cell.id] = np.reshape(points, (-1, 3))
        projected = iter(view.project(self._corners[cell.id] - eye).tolist())
        for way in cell.openings:
            corners = [next(projected) for _ in way.polygon.points]
            beyond_by = dot(way.plane[:3], eye) + way.plane[3]
            if abs(beyond_by) < _IN_THE_DOORWAY:
                yield way.to, rect
            elif beyond_by < 0 and (narrowed := _clipped(rect, corners)):
                yield way.to, narrowed


def _is_within(cell: Cell, eye: Vec3, reach: float) -> bool:
    return not math.dist(cell.bounds.centre, eye) - cell.bounds.radius > reach


def _clipped(rect: _ScreenRect, corners: list[list[float]]) -> _ScreenRect | None:
    """The part of a rectangle that the bounds of a polygon, in clip coordinates, cover."""
    points = [(x / w, y / w) for x, y, _, w in corners if w > 1e-3]
    for (x, y, _, w), (last_x, last_y, _, last_w) in zip(corners, corners[-1:] + corners, strict=False):
        if (w > 1e-3) != (last_w > 1e-3):  # the edge passes beside the eye, and so leaves the screen
            part = (w - 1e-3) / (w - last_w)
            points.append(((x + (last_x - x) * part) * 1e3, (y + (last_y - y) * part) * 1e3))
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    left, right = max(rect.left, min(xs)), min(rect.right, max(xs))
    bottom, top = max(rect.bottom, min(ys)), min(rect.top, max(ys))
    return _ScreenRect(left, bottom, right, top) if left < right and bottom < top else None


def _union(a: _ScreenRect, b: _ScreenRect) -> _ScreenRect:
    return _ScreenRect(min(a.left, b.left), min(a.bottom, b.bottom), max(a.right, b.right), max(a.top, b.top))
