"""Finding things by where they are on the ground plan."""

import math
from typing import Final, Generic, TypeVar

from common.dat.fields import Sphere

T = TypeVar("T")

_SQUARE: Final = 12.0
_WIDEST: Final = 100.0  # a radius beyond this is not worth filing square by square


class Grid(Generic[T]):
    def __init__(self) -> None:
        self._squares: dict[tuple[int, int], list[T]] = {}
        self._everywhere: list[T] = []

    def add(self, item: T, bounds: Sphere) -> None:
        (x, y, _), radius = bounds
        if not (radius < _WIDEST and math.isfinite(x + y + radius)):
            self._everywhere.append(item)
            return
        for square in _squares(x - radius, y - radius, x + radius, y + radius):
            self._squares.setdefault(square, []).append(item)

    def within(self, west: float, south: float, east: float, north: float) -> list[T]:
        """Whatever may reach into a small rectangle, each once."""
        found = {id(item): item for item in self._everywhere}
        for square in _squares(west, south, east, north):
            for item in self._squares.get(square, ()):
                found[id(item)] = item
        return list(found.values())


def _squares(west: float, south: float, east: float, north: float) -> list[tuple[int, int]]:
    rows = range(int(south // _SQUARE), int(north // _SQUARE) + 1)
    return [(i, j) for i in range(int(west // _SQUARE), int(east // _SQUARE) + 1) for j in rows]
