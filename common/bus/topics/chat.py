"""Speech, tells, channels and server commands."""

from typing import Final, Literal

from msgspec import Struct

from common.bus.topics.base import Command, topic

MAX_TEXT: Final = 1000  # characters in a line
CHANNELS: Final = ("fellowship", "allegiance", "General", "Trade", "LFG", "Roleplay")

HeardKind = Literal["speech", "tell", "emote", "system"]


@topic("sim.heard")
class Heard(Struct, frozen=True):
    account: str
    kind: HeardKind
    text: str
    sender: str = ""
    sender_guid: int = 0
    code: int = 0  # the server's WeenieError, if the line is our wording of one
    channel: str = ""  # one of CHANNELS. Such a line is "speech", and has a guid only if its sender is known
    combat: bool = False  # a "system" line that tells of a blow, a harmful spell or a death
    popup: bool = False  # the retail client shows it in a dialog


@topic("client.say")
class Say(Command[None], frozen=True):
    text: str
    to: str = ""  # a name makes it a tell
    literal: bool = False  # it is spoken even if it begins with @, which otherwise makes it a server command
    emote: bool = False  # those nearby see it after the character's name, as in "Alda grins"


@topic("client.say_on_channel")
class SayOnChannel(Command[None], frozen=True):
    """It waits for its turn, unless it is a person's, and ends when the line has been heard back."""

    text: str  # never a server command
    channel: str  # one of CHANNELS


@topic("client.command")
class ServerCommand(Command[list[str]], frozen=True):
    """Gives the lines that the server answers with. Unlike a Say, it fails if the command is unknown."""

    text: str  # without the @


@topic("client.history")
class ChatHistory(Command[list[Heard]], frozen=True):
    """Gives the latest lines of this visit to the world. The first come before any view or bot is there."""
