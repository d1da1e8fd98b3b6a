"""What a Locust worker and its fleet tell each other, as lines of JSON. No password is among it."""

from msgspec import Struct


class Setup(Struct, frozen=True):
    """The worker's first line."""

    server: str  # empty for DRUDGE_SERVER, or else the practice realm
    spread: str  # metres; as text, since JSON has no way to pass on a nan for refusal
    arguments: list[str]  # for the bot files


class Join(Struct, frozen=True, tag=True):
    account: str
    bot: str  # a file, or the name of a built-in bot


class Leave(Struct, frozen=True, tag=True):
    account: str


class Request(Struct, frozen=True, tag=True):
    name: str
    milliseconds: float | None
    failure: str = ""


class Released(Struct, frozen=True, tag=True):
    """The answer to a Leave, once the server has let go of the account."""

    account: str


class Notice(Struct, frozen=True, tag=True):
    """A line for Locust's log, at one of the `logging` module's levels."""

    level: int
    text: str


class Failed(Struct, frozen=True, tag=True):
    """The fleet cannot go on."""

    reason: str


Order = Join | Leave
News = Request | Released | Notice | Failed
