"""The way into the world, after a login or a teleport."""

from enum import Enum, auto
from typing import Final

# Seconds after which only a relog helps. ACE says where a teleport leads at once, but holds the character
# until the landblock's objects are loaded, which takes long on a slow server. It allows five minutes.
PLACE_LIMIT: Final = 20.0
ARRIVAL_LIMIT: Final = 300.0


class EntryPhase(Enum):
    """Each leads to the next."""

    AWAITING_PLACE = auto()
    LOADING_LAND = auto()
    AWAITING_REVEAL = auto()  # ACE ignores a character until it has answered LoginComplete
    ARRIVED = auto()

    def is_overdue(self, seconds: float) -> bool:
        limit = PLACE_LIMIT if self is EntryPhase.AWAITING_PLACE else ARRIVAL_LIMIT
        return self is not EntryPhase.ARRIVED and seconds > limit
