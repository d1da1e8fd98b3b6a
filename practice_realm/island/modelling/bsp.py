"""Builds the BSP trees that collision detection uses."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Final, NamedTuple

from common.dat.bsp import BspNode
from common.dat.fields import Plane
from common.dat.meshes import Polygon, sphere_around
from common.geometry import Vec3, add, dot, scale, subtract

_THICKNESS: Final = 1e-4  # of a plane


class _Piece(NamedTuple):
    """What is left of a polygon within one node's space."""

    key: int
    points: tuple[Vec3, ...]
    bounding: bool = False  # its plane has been used, and it is on its way down to the leaves behind it


def cell_tree(walls: Sequence[Plane]) -> BspNode:
    node = BspNode("LEAF")
    for plane in reversed(walls):
        node = BspNode("BPnn", plane, front=node)
    return node


def physics_tree(polygons: Mapping[int, Polygon], hollow: set[int]) -> BspNode:
    """Leaves list the polygons that bound them. Those behind a polygon are solid, unless it is hollow."""
    pieces = [_Piece(key, polygon.points) for key, polygon in polygons.items()]
    return _node(pieces, False, polygons, hollow, count())


def _node(
    pieces: list[_Piece],
    solid: bool,
    polygons: Mapping[int, Polygon],
    hollow: set[int],
    numbers: Iterator[int],
) -> BspNode:
    keys = tuple(sorted({piece.key for piece in pieces}))
    if not keys:
        return BspNode("LEAF", index=next(numbers))
    sphere = sphere_around([point for key in keys for point in polygons[key].points])
    unused = [piece.key for piece in pieces if not piece.bounding]
    if not unused:
        return BspNode("LEAF", sphere=sphere, polygons=keys, index=next(numbers), solid=solid)
    # Hollow faces go first, so that no solid leaf reaches into the space behind them.
    splitter = next((key for key in unused if key in hollow), unused[0])
    plane = polygons[splitter].plane
    front, back = [], []
    for piece in pieces:
        heights = [dot(plane[:3], point) + plane[3] for point in piece.points]
        if max(map(abs, heights)) > _THICKNESS:
            front += _clipped(piece, heights)
            back += _clipped(piece, [-height for height in heights])
        elif dot(plane[:3], polygons[piece.key].plane[:3]) > 0:
            back.append(piece._replace(bounding=True))
        else:
            front.append(piece)
    ahead = _node(front, False, polygons, hollow, numbers)
    return BspNode(
        "BPnN", plane, ahead, _node(back, splitter not in hollow, polygons, hollow, numbers), sphere
    )


def _clipped(piece: _Piece, heights: list[float]) -> list[_Piece]:
    """The part of a piece whose height is positive, if there is any."""
    if max(heights) <= _THICKNESS:
        return []
    kept = []
    for k, (point, height) in enumerate(zip(piece.points, heights, strict=True)):
        last, last_height = piece.points[k - 1], heights[k - 1]
        if min(height, last_height) < -_THICKNESS and max(height, last_height) > _THICKNESS:
            kept.append(add(last, scale(subtract(point, last), last_height / (last_height - height))))
        if height >= -_THICKNESS:
            kept.append(point)
    return [piece._replace(points=tuple(kept))]
