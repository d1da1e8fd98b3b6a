"""Between net and sim."""

from typing import Literal

from msgspec import Struct

from common.bus.topics.base import Delivery, topic

LinkState = Literal["connecting", "choosing", "entering", "in_world", "leaving", "offline", "failed"]


@topic("net.link")
class LinkChanged(Struct, frozen=True):
    """Where an account's connection stands.

    `choosing` waits at the character list for an EnterWorld. `entering` comes before the first message of
    each visit to the world. `offline` will be retried, `failed` never; `detail` says why.
    """

    account: str
    state: LinkState
    name: str = ""
    detail: str = ""


@topic("net.received")
class Received(Struct, frozen=True):
    """Whole game messages from the server, each from its opcode on, in the server's order."""

    account: str
    messages: list[bytes]


class Traffic(Struct, frozen=True):
    """UDP datagrams, and the bytes in them."""

    packets: int = 0
    bytes: int = 0


class LinkFigures(Struct, frozen=True):
    account: str
    state: LinkState
    name: str = ""
    detail: str = ""
    ping: float | None = None  # seconds
    resends: int = 0  # packets that either end had to send again
    logins: int = 0
    login_seconds: float | None = None  # what the latest of those took
    sent: Traffic = Traffic()
    received: Traffic = Traffic()


@topic("net.health", Delivery.LATEST)
class NetHealth(Struct, frozen=True):
    links: list[LinkFigures]


@topic("sim.enter")
class EnterWorld(Struct, frozen=True):
    """Enter the world, and again after each reconnection. A character that is there already leaves first."""

    account: str


@topic("sim.skip_neighbours")
class SkipNeighbours(Struct, frozen=True):
    """The sender moves this character itself, until its visit to the world ends.

    With `skip`, the character's Received leaves out the movement of the others that the sender moves, and
    most echoes of its own position.
    """

    account: str
    skip: bool = True


@topic("sim.transmit")
class Transmit(Struct, frozen=True):
    """A game action from its type on; net adds the opcode and the counter."""

    account: str
    action: bytes


@topic("sim.transmit_message")
class TransmitMessage(Struct, frozen=True):
    """A whole game message that is not an action, from its opcode on."""

    account: str
    message: bytes
