"""From the relay of a fleet with several sims to those sims."""

from typing import Literal

from msgspec import Struct

from common.bus.topics.base import topic


@topic("relay.message")
class Relayed(Struct, frozen=True):
    """A message from one of the relay's clients, as a frame that names that client as its sender."""

    frame: bytes


@topic("relay.client")
class RelayedPresence(Struct, frozen=True):
    client: int
    state: Literal["back", "stalled", "left"]
