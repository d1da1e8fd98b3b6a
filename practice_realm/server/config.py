"""The settings of the realm's process."""

from typing import Final

from msgspec import Struct

from common.position import Position

ACE_MAX_SESSIONS: Final = 128


class ServerConfig(Struct, frozen=True):
    port: int = 0  # it listens there and on the next one, on loopback; 0 for any free pair
    dats: str | None = None  # a folder; None for the island
    spawn: Position | None = None  # where new characters start; None for the world's own place
    spawn_on_ground: bool = False  # the spawn came without a height, so take the terrain's
    max_sessions: int = ACE_MAX_SESSIONS
    referee_log: str | None = None  # a file that gets each of the referee's entries as a line of JSON
