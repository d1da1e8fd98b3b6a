"""A spatial hash of circles on the ground plan, for finding what is near a point."""

from typing import Final, Generic, TypeVar

T = TypeVar("T")

BUCKET_SIZE: Final = 6.0  # metres
MARGIN: Final = 1.5  # a person and the longest stride fit within this
ROW: Final = 65536.0  # a bucket's key is its column times this, plus its row

# Anything beyond these is a fault in the data.
_WIDEST: Final = 200.0  # a larger radius could fill a million buckets, so it is cut down to this
_FARTHEST: Final = 1e9  # a circle further from the origin is in no bucket


def bucket_at(x: float, y: float) -> float:
    """The key of the bucket that holds a point, in a hash with buckets of the usual size."""
    return x // BUCKET_SIZE * ROW + y // BUCKET_SIZE


class SpatialHash(Generic[T]):
    """Each circle is in every bucket within `margin` of it, so a query no wider than that reads only one."""

    def __init__(self, bucket_size: float = BUCKET_SIZE, margin: float = MARGIN) -> None:
        self.buckets: dict[float, list[T]] = {}
        self._size = bucket_size
        self._margin = margin

    def add(self, item: T, x: float, y: float, radius: float) -> None:
        self.put_in(item, self.keys_for(x, y, radius))

    def remove(self, item: T, x: float, y: float, radius: float) -> None:
        """Pass the same circle as to `add`."""
        self.take_from(item, self.keys_for(x, y, radius))

    def keys_for(self, x: float, y: float, radius: float) -> list[float]:
        """The buckets in which a circle belongs."""
        return self._keys_around(x, y, radius + self._margin)

    def put_in(self, item: T, keys: list[float]) -> None:
        for key in keys:
            self.buckets.setdefault(key, []).append(item)

    def take_from(self, item: T, keys: list[float]) -> None:
        for key in keys:
            bucket = self.buckets[key]
            bucket.remove(item)
            if not bucket:
                del self.buckets[key]

    def near(self, x: float, y: float, reach: float) -> list[T] | None:
        """All that comes within `reach` of the point, and perhaps more. Do not change the list."""
        if reach <= self._margin:
            return self.buckets.get(x // self._size * ROW + y // self._size)
        return self._items(self._keys_around(x, y, reach - self._margin))

    def within(self, west: float, south: float, east: float, north: float) -> list[T]:
        """All that reaches into a small rectangle, and perhaps more."""
        return self._items(self._keys(west, south, east, north))

    def _items(self, keys: list[float]) -> list[T]:
        found: dict[int, T] = {}  # by identity, since not every item can be hashed
        for key in keys:
            if key in self.buckets:
                for item in self.buckets[key]:
                    found[id(item)] = item
        return list(found.values())

    def _keys_around(self, x: float, y: float, reach: float) -> list[float]:
        if not reach <= _WIDEST:
            reach = _WIDEST
        return self._keys(x - reach, y - reach, x + reach, y + reach)

    def _keys(self, west: float, south: float, east: float, north: float) -> list[float]:
        keys: list[float] = []
        if not (-_FARTHEST < west <= east < _FARTHEST and -_FARTHEST < south <= north < _FARTHEST):
            return keys
        size = self._size
        column, last_column = west // size, east // size
        first_row, last_row = south // size, north // size
        while column <= last_column:
            row = first_row
            while row <= last_row:
                keys.append(column * ROW + row)
                row += 1.0
            column += 1.0
        return keys
