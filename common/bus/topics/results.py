"""How commands end."""

from typing import Any, Literal

from msgspec import Struct

from common.bus.topics.base import Command, topic

Failure = Literal["no_path", "stuck", "target_gone", "refused", "disconnected", "overridden", "teleported"]
# Says more than a Failure, whose words are fixed. On the bus it is any string, so that words can be added.
Reason = Literal["", "no_room", "lacking", "fizzled", "out_of_range", "died", "changed"]


@topic("sim.result")
class Result(Struct, frozen=True):
    """How a command ended. A snapshot that shows its effect has gone out before it."""

    account: str
    id: int
    failure: Failure | None = None
    detail: str = ""
    code: int = 0  # the server's WeenieError, if it gave one
    value: Any = None  # what the command gives, if it worked
    reason: str = ""  # a Reason


@topic("client.cancel")
class Cancel(Command[None], frozen=True):
    """Stop the movement that the command `which` began, or with 0 whichever is under way."""

    which: int = 0


@topic("client.repeat")
class RepeatResults(Struct, frozen=True):
    """From a client that has missed part of the stream: asks again for these commands' Results."""

    account: str
    ids: tuple[int, ...]
