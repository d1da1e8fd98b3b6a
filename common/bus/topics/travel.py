"""Finding a way somewhere."""

from msgspec import field

from common.bus.topics.base import Command, State, topic
from common.position import Position


@topic("client.goto")
class GoTo(Command[None], frozen=True):
    """Find a path to a position, or to the object `target`, and walk it."""

    position: Position | None = None
    target: int = 0
    within: float = 1.0
    run: bool = True
    on_ground: bool = False  # take the height from the terrain
    via: tuple[Position, ...] = ()  # points to run through on the way, in order
    jump: bool = True  # it may jump and drop
    fall_damage: float = 0.0  # points of health that its falls may cost in all


@topic("client.follow")
class Follow(Command[None], frozen=True):
    target: int
    within: float = 2.0


@topic("sim.path")
class PathChanged(State, frozen=True):
    """The corners still to be walked; none when the walk is over."""

    corners: list[Position] = field(default_factory=list)


@topic("sim.points_passed")
class PointsPassed(State, frozen=True):
    """How far the latest GoTo that has a `via` has come."""

    command: int = 0  # its id
    count: int = 0
