"""Finding what is near a point in one look-up."""

from typing import Final, Generic, TypeVar

T = TypeVar("T")

MARGIN: Final = 1.5  # a person and the longest stride fit within this
_TILE: Final = 4.0
_WIDEST: Final = 200.0  # a larger radius is a fault in the data, and would fill a million tiles
_ROW: Final = 1 << 16


class Tiles(Generic[T]):
    """Circles on the map, each filed under every tile within MARGIN of it, so small queries need but one."""

    def __init__(self) -> None:
        self._tiles: dict[int, list[T]] = {}

    def __len__(self) -> int:
        return len(self._tiles)

    def add(self, item: T, x: float, y: float, radius: float) -> None:
        for key in _keys(x, y, radius + MARGIN):
            self._tiles.setdefault(key, []).append(item)

    def remove(self, item: T, x: float, y: float, radius: float) -> None:
        """Give the circle that it was added with."""
        for key in _keys(x, y, radius + MARGIN):
            tile = self._tiles[key]
            tile.remove(item)
            if not tile:
                del self._tiles[key]

    def near(self, x: float, y: float, reach: float) -> list[T] | None:
        """All that comes within `reach` of the point, and perhaps more. Do not change the list."""
        if reach <= MARGIN:
            return self._tiles.get(int(x // _TILE) * _ROW + int(y // _TILE))
        tiles = self._tiles
        return list({item: None for key in _keys(x, y, reach - MARGIN) for item in tiles.get(key, ())})


def _keys(x: float, y: float, reach: float) -> list[int]:
    reach = min(reach, _WIDEST)
    rows = range(int((y - reach) // _TILE), int((y + reach) // _TILE) + 1)
    return [
        i * _ROW + j for i in range(int((x - reach) // _TILE), int((x + reach) // _TILE) + 1) for j in rows
    ]
