"""The sim's settings."""

from typing import Final

from msgspec import Struct

MOST_TICKS_BEHIND: Final = 3  # time lost beyond these is not made up


class SimConfig(Struct, frozen=True, kw_only=True):
    dats: str
    instance: str = "default"
    report_interval: float = 0.2  # seconds between position reports while moving
    portal_file: str  # where it keeps what it learns of this server's portals
    name: str = "sim"  # of its process, and so of the bus that it serves
    sims: int = 1  # in the instance
