"""The hosted characters and the objects around them."""

from typing import Literal

from msgspec import Struct

from common.bus.topics.base import Delivery, State, topic
from common.bus.topics.link import LinkFigures
from common.bus.topics.vitals import Vital
from common.position import Position

CharacterState = Literal["connecting", "portal_space", "in_world", "offline", "failed"]
ObjectKind = Literal["player", "npc", "monster", "door", "portal", "item"]


@topic("sim.character")
class CharacterInfo(State, frozen=True):
    """A hosted character. Its pose is in the snapshots, under `guid`, which is 0 while it has no body."""

    state: CharacterState = "connecting"
    name: str = ""
    detail: str = ""
    guid: int = 0
    run_rate: float = 1.0
    health: Vital = Vital()
    stamina: Vital = Vital()
    mana: Vital = Vital()


class Appearance(Struct, frozen=True):
    """The server's changes to a model, with whole DAT ids."""

    base_palette: int = 0
    palettes: tuple[tuple[int, int, int], ...] = ()  # palette; offset and length in units of 8 colours
    textures: tuple[tuple[int, int, int], ...] = ()  # part; old and new SurfaceTexture
    parts: tuple[tuple[int, int], ...] = ()  # part; GfxObj


class ItemInfo(Struct, frozen=True):
    """What more there is to say of an item. Its value and burden are those of the whole stack."""

    count: int = 1
    value: int = 0
    burden: int = 0
    location: int = 0  # where the character wields it, as the game's bits, or 0
    weenie: bytes = b""  # its description as CreateObject lays it out, with icons, limits and the like


class ObjectInfo(Struct, frozen=True):
    """What an object is. Its pose is in the snapshots, unless it is in a container."""

    guid: int
    name: str
    kind: ObjectKind
    setup: int = 0
    scale: float = 1.0
    appearance: Appearance = Appearance()
    translucency: float = 0.0
    placement: int = 0  # the Setup's pose to show while no animation plays
    parent: int = 0  # who holds it; it then shares the parent's pose
    parent_location: int = 0  # the holding point in the parent's Setup
    container: int = 0
    weenie_class: int = 0
    hidden: bool = False
    ethereal: bool = False  # for a door: open
    usable: bool = False
    ui_hidden: bool = False  # it is drawn, but is neither named nor selected nor found
    on_radar: bool = True
    role: str = ""  # says more than `kind`: "corpse", "container" or "vendor"; words may be added
    item: ItemInfo | None = None  # for every item but those in other hands
    health: float | None = None  # a creature's, from 0 to 1, as the server last told it
    dead: bool = False
    opponent: int = 0  # the creature at which it last charged, swung or aimed, until it gives up
    corpse_of: int = 0  # for a corpse: the creature that was seen to die there
    missile: bool = False  # it has been shot, thrown or cast


@topic("sim.objects")
class ObjectsListed(Struct, frozen=True):
    """All that a character knows, in place of whatever a reader had."""

    account: str
    objects: list[ObjectInfo]


@topic("sim.seen")
class ObjectSeen(Struct, frozen=True):
    """An object is new to the character, or has changed."""

    account: str
    object: ObjectInfo


@topic("sim.gone")
class ObjectGone(Struct, frozen=True):
    account: str
    guid: int


@topic("sim.teleported")
class Teleported(Struct, frozen=True):
    """The character has come out of portal space, other than on entering the world."""

    account: str
    position: Position


@topic("sim.snapshot", Delivery.LATEST)
class Snapshot(Struct, frozen=True):
    """Every body in the sim after one tick, packed as common.bus.poses describes."""

    tick: int
    poses: bytes
    tick_seconds: float = 0.0  # the work that the last tick took


@topic("sim.health", Delivery.LATEST)
class SimHealth(Struct, frozen=True):
    links: list[LinkFigures]  # as net last gave them
    lateness: tuple[float, ...] = ()  # the seconds by which each tick since the last report began late


@topic("client.describe")
class Describe(Struct, frozen=True):
    """Asks for the state: a CharacterInfo and an ObjectsListed for each character."""

    accounts: tuple[str, ...] | None = None  # if given, only these characters' objects are listed
    others: bool = True  # if false, nothing at all is said of the other characters


@topic("sim.described")
class Described(Struct, frozen=True):
    """Ends the answer to a Describe."""

    characters: int = 0  # how many there are; a reader that has fewer joined in the middle of an answer
