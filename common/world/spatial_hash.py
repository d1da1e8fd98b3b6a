"""Finding what is near a point in one look-up."""

from typing import Final, Generic, TypeVar

T = TypeVar("T")

MARGIN: Final = 1.5  # a person and the longest stride fit within this
BUCKET_SIZE: Final = 6.0
ROW: Final = 65536.0  # a tile's key is its column times this, plus its row

_WIDEST: Final = 200.0  # a larger radius is a fault in the data, and could fill a million tiles


class SpatialHash(Generic[T]):
    """Circles on the map, each filed under every tile within MARGIN of it, so small queries need but one."""

    def __init__(self) -> None:
        self.buckets: dict[float, list[T]] = {}

    def add(self, item: T, x: float, y: float, radius: float) -> None:
        for key in _keys(x, y, radius + MARGIN):
            self.buckets.setdefault(key, []).append(item)

    def remove(self, item: T, x: float, y: float, radius: float) -> None:
        """Give the circle that it was added with."""
        for key in _keys(x, y, radius + MARGIN):
            bucket = self.buckets[key]
            bucket.remove(item)
            if not bucket:
                del self.buckets[key]

    def near(self, x: float, y: float, reach: float) -> list[T] | None:
        """All that comes within `reach` of the point, and perhaps more. Do not change the list."""
        if reach <= MARGIN:
            return self.buckets.get(x // BUCKET_SIZE * ROW + y // BUCKET_SIZE)
        found: dict[T, None] = {}
        for key in _keys(x, y, reach - MARGIN):
            for item in self.buckets.get(key, ()):
                found[item] = None
        return list(found)


def _keys(x: float, y: float, reach: float) -> list[float]:
    if reach > _WIDEST:
        reach = _WIDEST
    column, last_column = (x - reach) // BUCKET_SIZE, (x + reach) // BUCKET_SIZE
    first_row, last_row = (y - reach) // BUCKET_SIZE, (y + reach) // BUCKET_SIZE
    keys = []
    while column <= last_column:
        row = first_row
        while row <= last_row:
            keys.append(column * ROW + row)
            row += 1.0
        column += 1.0
    return keys
