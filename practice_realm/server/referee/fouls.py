"""The offences that the referee knows, and its log of them."""

import logging
from collections import deque
from collections.abc import Callable
from enum import StrEnum
from typing import Final

from msgspec import Struct

from common.text import printable

log = logging.getLogger("practice_realm.server.referee")

MAX_KEPT: Final = 10_000


class Offence(StrEnum):
    TOO_FAST = "too fast"
    WRONG_CELL = "wrong cell"
    OFF_THE_GROUND = "off the ground"
    STALE_STAMPS = "stale stamps"
    RAW_RUN = "raw RunForward"
    THROUGH_A_WALL = "through a wall"
    THROUGH_A_DOOR = "through a shut door"


class Foul(Struct, frozen=True):
    character: str
    offence: Offence
    detail: str
    place: str  # as /loc prints it


class Referee:
    def __init__(self, on_foul: Callable[[Foul], None] | None = None) -> None:
        self._on_foul = on_foul
        self._fouls: deque[Foul] = deque(maxlen=MAX_KEPT)

    @property
    def log(self) -> list[Foul]:
        """The newest entries, oldest first."""
        return list(self._fouls)

    def note(self, foul: Foul) -> None:
        log.warning(
            "referee: %s: %s: %s, at %s", printable(foul.character), foul.offence, foul.detail, foul.place
        )
        self._fouls.append(foul)
        if self._on_foul:
            self._on_foul(foul)
