"""Finding a way somewhere."""

from msgspec import Struct, field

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
    portals: bool = False  # take portals and recalls, where that is quicker; not with `via`
    explore: bool = True  # with `portals`: if no way is known, try those that have never been used


@topic("client.follow")
class Follow(Command[None], frozen=True):
    target: int
    within: float = 2.0
    portals: bool = False  # go after the target when it takes one


@topic("sim.path")
class PathChanged(State, frozen=True):
    """The corners still to be walked; none when the walk is over."""

    corners: list[Position] = field(default_factory=list)


@topic("sim.points_passed")
class PointsPassed(State, frozen=True):
    """How far the latest GoTo that has a `via` has come."""

    command: int = 0  # its id
    count: int = 0


@topic("sim.route_step")
class RouteStep(Struct, frozen=True):
    """The character has done something that a route must hold besides the points walked."""

    account: str
    kind: str  # portal, recall, npc, vendor or jump, or teleport if its cause is unknown; words may be added
    position: Position  # where it began
    began: int  # the snapshot's tick
    ended: int = 0
    arrival: Position | None = None  # where it has landed, or come out
    name: str = ""  # of the object; for a recall, its RecallPlace or its spell's id
    guid: int = 0
    object_kind: str = ""  # of a portal, for which an NPC or an item may serve
    object_position: Position | None = None
    heading: float = 0.0  # this and the rest are a jump's
    power: float = 0.0
    run: bool = False
    sidestep: int = 0
