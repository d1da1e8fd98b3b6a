"""Game messages and actions as bytes, for whatever Drudge has no feature for."""

from typing import Final

from msgspec import Struct

from common.bus.topics.base import Command, topic

MAX_ACTION_BYTES: Final = 16_000


@topic("sim.raw")
class RawMessage(Struct, frozen=True):
    account: str
    data: bytes


@topic("client.action")
class SendAction(Command[None], frozen=True):
    action: int
    body: bytes = b""


@topic("client.watch")
class WatchRaw(Command[None], frozen=True):
    """Publish the character's game messages as RawMessage, for as long as the sender is there."""
