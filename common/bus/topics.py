"""Every message on the bus, and the one table of who sends it and how. This is public: add, never change.

Messages name their character by its `account`, which is known before the server has listed any names.
Add only streams, since a reader takes an unknown topic for one. The words of a Literal are frozen: say more
in a new field.
"""

from enum import Enum
from typing import Final, Literal, NamedTuple

from msgspec import Struct

from common.position import Position

# What a reader takes an unknown Failure, ObjectKind or kind of Heard for, should a writer ever send one.
STAND_INS: Final = ("refused", "item", "system")

# Between net and sim

LinkState = Literal["connecting", "choosing", "entering", "in_world", "leaving", "offline", "failed"]


class LinkChanged(Struct, frozen=True):
    """Where an account's connection stands.

    `choosing` waits at the character list for an EnterWorld. `entering` comes before the first message of
    each visit to the world. `offline` will be retried, `failed` never; `detail` says why.
    """

    account: str
    state: LinkState
    name: str = ""
    detail: str = ""


class Received(Struct, frozen=True):
    """Whole game messages from the server, each from its opcode on, in the server's order."""

    account: str
    messages: list[bytes]


class LinkFigures(Struct, frozen=True):
    account: str
    state: LinkState
    name: str = ""
    detail: str = ""
    ping: float | None = None  # seconds
    resends: int = 0  # packets that either end had to send again
    logins: int = 0


class NetHealth(Struct, frozen=True):
    links: list[LinkFigures]


class EnterWorld(Struct, frozen=True):
    """Enter the world, and again after each reconnection. A character that is there already leaves first."""

    account: str


class Transmit(Struct, frozen=True):
    """A game action from its type on; net adds the opcode and the counter."""

    account: str
    action: bytes


# From sim to views and bots

CharacterState = Literal["connecting", "portal_space", "in_world", "offline", "failed"]


class Vital(Struct, frozen=True):
    current: int = 0
    maximum: int = 0


class OpenQuestion(Struct, frozen=True):
    """A yes/no question that the server has asked, and that has neither been answered nor lapsed."""

    id: int
    text: str


class CharacterInfo(Struct, frozen=True):
    """A hosted character. Its pose is in the snapshots, under `guid`, which is 0 while it has no body."""

    account: str
    state: CharacterState
    name: str = ""
    detail: str = ""
    guid: int = 0
    run_rate: float = 1.0
    health: Vital = Vital()
    stamina: Vital = Vital()
    mana: Vital = Vital()
    questions: tuple[OpenQuestion, ...] = ()  # oldest first


class Appearance(Struct, frozen=True):
    """The server's changes to a model, with whole DAT ids."""

    base_palette: int = 0
    palettes: tuple[tuple[int, int, int], ...] = ()  # palette; offset and length in units of 8 colours
    textures: tuple[tuple[int, int, int], ...] = ()  # part; old and new SurfaceTexture
    parts: tuple[tuple[int, int], ...] = ()  # part; GfxObj


ObjectKind = Literal["player", "npc", "monster", "door", "portal", "item"]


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


class ObjectsListed(Struct, frozen=True):
    """All that a character knows, in place of whatever a reader had."""

    account: str
    objects: list[ObjectInfo]


class Described(Struct, frozen=True):
    """Ends the answer to a Describe."""

    characters: int = 0  # how many there are; a reader that has fewer joined in the middle of an answer


class ObjectSeen(Struct, frozen=True):
    """An object is new to the character, or has changed."""

    account: str
    object: ObjectInfo


class ObjectGone(Struct, frozen=True):
    account: str
    guid: int


class Heard(Struct, frozen=True):
    account: str
    kind: Literal["speech", "tell", "emote", "system"]
    text: str
    sender: str = ""
    sender_guid: int = 0
    code: int = 0  # the server's WeenieError, if the line is our wording of one


class Teleported(Struct, frozen=True):
    """The character has come out of portal space, other than on entering the world."""

    account: str
    position: Position


class PathChanged(Struct, frozen=True):
    """The corners still to be walked; none when the walk is over."""

    account: str
    corners: list[Position]


class RawMessage(Struct, frozen=True):
    account: str
    data: bytes


Failure = Literal["no_path", "stuck", "target_gone", "refused", "disconnected", "overridden", "teleported"]


class Result(Struct, frozen=True):
    """How a command ended. A snapshot that shows its effect has gone out before it."""

    account: str
    id: int
    failure: Failure | None = None
    detail: str = ""
    code: int = 0  # the server's WeenieError, if it gave one


class Snapshot(Struct, frozen=True):
    """Every body in the sim after one tick, packed as common.bus.poses describes."""

    tick: int
    poses: bytes
    tick_seconds: float = 0.0  # the work that the last tick took


class SimHealth(Struct, frozen=True):
    links: list[LinkFigures]  # as net last gave them


# From views and bots to sim

MAX_TEXT: Final = 1000  # characters in a line
MAX_ACTION_BYTES: Final = 16_000

Key = Literal["forward", "back", "turn_left", "turn_right", "step_left", "step_right", "jump"]


class Keys(Struct, frozen=True):
    """A person's hands, sent on each change and at least every 0.1 s. The totals make a lost one harmless."""

    account: str
    held: tuple[Key, ...] = ()  # oldest first
    run: bool = False
    presses: dict[Key, int] = {}  # since the sender started
    mouse_turn: float = 0.0  # degrees to the right since the sender started


class Describe(Struct, frozen=True):
    """Asks for the state: a CharacterInfo and an ObjectsListed for each character."""

    accounts: tuple[str, ...] | None = None  # if given, only these characters' objects are listed


class RepeatResults(Struct, frozen=True):
    """From a client that has missed part of the stream: asks again for these commands' Results."""

    account: str
    ids: tuple[int, ...]


class Command(Struct, frozen=True, kw_only=True):
    """Answered by one Result with the same id. Pick ids at random: all readers see all results."""

    account: str
    id: int = 0
    by_person: bool = False  # a person's commands and keys win over a bot's


class Move(Command, frozen=True):
    seconds: float
    forward: int = 0
    sidestep: int = 0
    turn: int = 0
    run: bool = False


class GoTo(Command, frozen=True):
    """Find a path to a position, or to the object `target`, and walk it."""

    position: Position | None = None
    target: int = 0
    within: float = 1.0
    run: bool = True
    on_ground: bool = False  # take the height from the terrain


class Follow(Command, frozen=True):
    target: int
    within: float = 2.0


class Face(Command, frozen=True):
    heading: float = 0.0
    target: int = 0


class Jump(Command, frozen=True):
    extent: float = 1.0
    forward: int = 0
    sidestep: int = 0
    run: bool = False


class Use(Command, frozen=True):
    target: int = 0  # 0 is the nearest usable object


class Say(Command, frozen=True):
    text: str
    to: str = ""  # a name makes it a tell
    literal: bool = False  # it is spoken even if it begins with @, which otherwise makes it a server command


class ServerCommand(Command, frozen=True):
    """Unlike a Say that begins with @, it fails if the server does not know the command."""

    text: str  # without the @


class Answer(Command, frozen=True):
    question: int  # the id of an OpenQuestion
    yes: bool


class Emote(Command, frozen=True):
    name: str


class Cancel(Command, frozen=True):
    """Stop the movement that the command `which` began, or with 0 whichever is under way."""

    which: int = 0


class SendAction(Command, frozen=True):
    action: int
    body: bytes = b""


class WatchRaw(Command, frozen=True):
    """Publish the character's game messages as RawMessage, for as long as the sender is there."""


class Delivery(Enum):
    STREAM = "stream"  # in order, exactly once
    LATEST = "latest"  # only the newest counts


class Topic(NamedTuple):
    name: str
    publisher: str
    message: type[Struct]
    delivery: Delivery


TOPICS: Final = (
    Topic("net.link", "net", LinkChanged, Delivery.STREAM),
    Topic("net.received", "net", Received, Delivery.STREAM),
    Topic("net.health", "net", NetHealth, Delivery.LATEST),
    Topic("sim.enter", "sim", EnterWorld, Delivery.STREAM),
    Topic("sim.transmit", "sim", Transmit, Delivery.STREAM),
    Topic("sim.character", "sim", CharacterInfo, Delivery.STREAM),
    Topic("sim.objects", "sim", ObjectsListed, Delivery.STREAM),
    Topic("sim.described", "sim", Described, Delivery.STREAM),
    Topic("sim.seen", "sim", ObjectSeen, Delivery.STREAM),
    Topic("sim.gone", "sim", ObjectGone, Delivery.STREAM),
    Topic("sim.heard", "sim", Heard, Delivery.STREAM),
    Topic("sim.teleported", "sim", Teleported, Delivery.STREAM),
    Topic("sim.path", "sim", PathChanged, Delivery.STREAM),
    Topic("sim.raw", "sim", RawMessage, Delivery.STREAM),
    Topic("sim.result", "sim", Result, Delivery.STREAM),
    Topic("sim.snapshot", "sim", Snapshot, Delivery.LATEST),
    Topic("sim.health", "sim", SimHealth, Delivery.LATEST),
    Topic("client.keys", "client", Keys, Delivery.LATEST),
    Topic("client.describe", "client", Describe, Delivery.STREAM),
    Topic("client.repeat", "client", RepeatResults, Delivery.STREAM),
    Topic("client.move", "client", Move, Delivery.STREAM),
    Topic("client.goto", "client", GoTo, Delivery.STREAM),
    Topic("client.follow", "client", Follow, Delivery.STREAM),
    Topic("client.face", "client", Face, Delivery.STREAM),
    Topic("client.jump", "client", Jump, Delivery.STREAM),
    Topic("client.use", "client", Use, Delivery.STREAM),
    Topic("client.say", "client", Say, Delivery.STREAM),
    Topic("client.command", "client", ServerCommand, Delivery.STREAM),
    Topic("client.answer", "client", Answer, Delivery.STREAM),
    Topic("client.emote", "client", Emote, Delivery.STREAM),
    Topic("client.cancel", "client", Cancel, Delivery.STREAM),
    Topic("client.action", "client", SendAction, Delivery.STREAM),
    Topic("client.watch", "client", WatchRaw, Delivery.STREAM),
)
