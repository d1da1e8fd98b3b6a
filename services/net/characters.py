"""Picks a character from an account's list, or builds the request that creates one."""

from typing import Final, NamedTuple

from msgspec.structs import replace

from common.messages.login import CharacterCreate, CharacterList, ListedCharacter
from common.rules.creation import PLAIN_CHARACTER
from common.text import printable
from services.net.errors import Cause, SessionError

MAX_NAME: Final = 32


class Offer(NamedTuple):
    """What a player may choose from."""

    names: tuple[str, ...] = ()
    free_slots: int = 0
    wanted: str = ""
    refusal: str = ""


def offer(character_list: CharacterList, wanted: str, refusal: str) -> Offer:
    names = tuple(character.name for character in playable(character_list))
    return Offer(names, max(character_list.slots - len(character_list.characters), 0), wanted, refusal)


def playable(character_list: CharacterList) -> list[ListedCharacter]:
    return [character for character in character_list.characters if not character.deleting]


def find(character_list: CharacterList, name: str) -> ListedCharacter | None:
    """By name in any case, with or without the + of staff. No name means the first, which was played last."""
    wanted = _plain(name)
    return next(
        (each for each in playable(character_list) if not wanted or _plain(each.name) == wanted), None
    )


def missing(character_list: CharacterList, name: str) -> SessionError:
    names = ", ".join(printable(character.name) for character in playable(character_list))
    if not names:
        return SessionError(
            Cause.FINAL, "The account has no characters. Make one with `drudge character create NAME`."
        )
    return SessionError(Cause.FINAL, f"{lacking(name)} Choose one of: {names}.")


def lacking(name: str) -> str:
    return f"The account has no character '{printable(name)}'."


def new_character(
    character_list: CharacterList, name: str, design: CharacterCreate = PLAIN_CHARACTER
) -> CharacterCreate:
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise SessionError(
            Cause.FINAL, f"A character's name has 1 to {MAX_NAME} printable characters. Choose another."
        )
    if len(character_list.characters) >= character_list.slots:
        raise SessionError(
            Cause.FINAL,
            f"The account's {character_list.slots} character slots are full. Use another account.",
        )
    return replace(design, account=character_list.account, slot=len(character_list.characters), name=name)


def _plain(name: str) -> str:
    return name.strip().removeprefix("+").casefold()
