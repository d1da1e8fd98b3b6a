"""Makes the garbage collector's full collections rare, since one holds up a large fleet for several ticks."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

_LOOK_EVERY: Final = 10.0  # seconds
_GROWTH: Final = 1.1
_NEVER: Final = (1 << 31) - 1


@contextmanager
def collecting_on_growth(now: float) -> Iterator[Callable[[float], None]]:
    """Gives a function to call often with the time. It collects if the heap has grown by a tenth.

    Python would go by how many objects have outlived the younger collections, even if all are gone since.
    """
    thresholds = gc.get_threshold()
    looked_at, blocks = now, sys.getallocatedblocks()

    def poll(now: float) -> None:
        nonlocal looked_at, blocks
        if now - looked_at >= _LOOK_EVERY:
            looked_at = now
            if sys.getallocatedblocks() > blocks * _GROWTH:
                gc.collect()
                blocks = sys.getallocatedblocks()

    gc.set_threshold(*thresholds[:2], _NEVER)
    try:
        yield poll
    finally:
        gc.set_threshold(*thresholds)
