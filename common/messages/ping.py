"""The game's own ping, which serves as a receipt for the actions before it."""

from typing import ClassVar

from common.messages.layout import (
    Action,
    ServerEvent,
)


class Ping(Action, frozen=True):
    """ACE answers with a Pong, after whatever it says at once to the actions before it."""

    code: ClassVar[int] = 0x01E9


class Pong(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x01EA
