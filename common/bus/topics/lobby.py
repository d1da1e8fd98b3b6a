"""Choosing or creating a character, which is left to the player only when there is a window to do it in."""

from msgspec import Struct

from common.bus.topics.base import State, topic


@topic("sim.lobby")
class Lobby(State, frozen=True):
    waiting: bool = False  # for a ChooseCharacter
    names: tuple[str, ...] = ()  # the one that was played last comes first
    free_slots: int = 0
    wanted: str = ""  # a name that was asked for, and that the account lacks
    refusal: str = ""  # why the last choice came to nothing


@topic("client.choose")
class ChooseCharacter(Struct, frozen=True):
    """The character enters the world, or else the Lobby waits again and has a refusal."""

    account: str
    name: str
    create: bool = False
    heritage: str = ""  # these three are names or numbers from the portal DAT
    sex: str = ""
    template: str = ""


@topic("net.offer")
class CharactersOffered(Struct, frozen=True):
    """Net waits at the character list for a TakeCharacter. The fields are a Lobby's."""

    account: str
    names: tuple[str, ...]
    free_slots: int
    wanted: str = ""
    refusal: str = ""


@topic("sim.take_character")
class TakeCharacter(Struct, frozen=True):
    account: str
    name: str
    design: bytes = b""  # to create it first: a CharacterCreate, from its opcode on
