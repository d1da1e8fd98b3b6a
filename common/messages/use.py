"""Using an object."""

from typing import ClassVar, Final

from common.messages.layout import (
    U32,
    Action,
    ServerEvent,
)

# The actions that ACE answers with a UseDone, and the seconds after which none will come. Some casts
# are never answered.
USE_DONE_PATIENCE: Final = {
    0x0035: 30.0,  # use with a target
    0x0036: 30.0,  # use
    0x0048: 10.0,  # cast
    0x004A: 10.0,  # cast at a target
    0x005F: 10.0,  # buy
    0x0060: 10.0,  # sell
}


class Use(Action, frozen=True):
    code: ClassVar[int] = 0x0036
    guid: U32


class UseWithTarget(Action, frozen=True):
    """Uses a healing kit, a key or another tool on something."""

    code: ClassVar[int] = 0x0035
    item: U32
    target: U32


class UseDone(ServerEvent, frozen=True):
    """ACE gives error 0 for success, cancellation, a timeout and an unknown guid alike."""

    code: ClassVar[int] = 0x01C7
    error: U32 = 0
