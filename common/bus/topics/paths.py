"""Planning a way without walking it."""

from msgspec import Struct

from common.bus.topics.base import Command, topic
from common.position import Position


class FoundPath(Struct, frozen=True):
    corners: list[Position]
    kinds: list[str]  # how each corner is reached: walk, door, drop or jump
    length: float


@topic("client.find_path")
class FindPath(Command[FoundPath], frozen=True):
    """Gives the way that a GoTo with the same fields would take."""

    position: Position | None = None
    target: int = 0
    within: float = 1.0
    on_ground: bool = False
    jump: bool = True
    fall_damage: float = 0.0
