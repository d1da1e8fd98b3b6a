"""Picks a character from an account's list, or builds the request that creates one."""

from typing import Final

from common.messages.login import SKILL_COUNT, CharacterCreate, CharacterList, ListedCharacter
from common.text import printable
from services.net.errors import Cause, SessionError

MAX_NAME: Final = 32

_RETIRED_SKILLS: Final = frozenset({0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 17, 25, 26, 42, 53})
_FREE_SKILLS: Final = frozenset({14, 15, 22, 24, 36, 40})  # Jump and Run among them
_INACTIVE, _UNTRAINED, _TRAINED = range(3)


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
    return SessionError(
        Cause.FINAL, f"The account has no character '{printable(name)}'. Choose one of: {names}."
    )


def new_character(character_list: CharacterList, name: str) -> CharacterCreate:
    """A quick Aluvian, with the skills that cost nothing, and every skill credit left to spend."""
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise SessionError(
            Cause.FINAL, f"A character's name has 1 to {MAX_NAME} printable characters. Choose another."
        )
    if len(character_list.characters) >= character_list.slots:
        raise SessionError(
            Cause.FINAL,
            f"The account's {character_list.slots} character slots are full. Use another account.",
        )
    training = tuple(
        _INACTIVE if skill in _RETIRED_SKILLS else _TRAINED if skill in _FREE_SKILLS else _UNTRAINED
        for skill in range(SKILL_COUNT)
    )
    return CharacterCreate(
        character_list.account,
        strength=60,
        endurance=50,
        coordination=60,
        quickness=100,
        focus=30,
        willpower=30,
        slot=len(character_list.characters),
        training=training,
        name=name,
    )


def _plain(name: str) -> str:
    return name.strip().removeprefix("+").casefold()
