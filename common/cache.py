"""A bounded cache that threads may share."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Cache(Generic[K, V]):
    """Drops what was used longest ago once the weights pass the capacity. The newest item always stays."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.weight = 0
        self._items: OrderedDict[K, tuple[V, int]] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._items)

    def get(self, key: K) -> V | None:
        # Look-ups are hot, so they take no lock: each call below is atomic, and losing a race is a miss.
        item = self._items.get(key)
        if item is None:
            return None
        try:
            self._items.move_to_end(key)
        except KeyError:
            return None
        return item[0]

    def put(self, key: K, value: V, weight: int = 1) -> None:
        with self._lock:
            old = self._items.pop(key, None)
            self.weight += weight - (old[1] if old else 0)
            while self.weight > self.capacity and self._items:
                self.weight -= self._items.popitem(last=False)[1][1]
            self._items[key] = (value, weight)
