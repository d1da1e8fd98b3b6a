"""Picking a character from an account's list, or describing a new one."""

from typing import Final

from common.messages.login import SKILL_COUNT, CharacterCreate, CharacterList, ListedCharacter
from common.text import printable
from services.net.trouble import Cause, Trouble

MAX_NAME: Final = 32

_RETIRED_SKILLS: Final = frozenset({0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 17, 25, 26, 42, 53})
_FREE_SKILLS: Final = frozenset({14, 15, 22, 24, 36, 40})  # Jump and Run among them
_INACTIVE, _UNTRAINED, _TRAINED = range(3)


def playable(roster: CharacterList) -> list[ListedCharacter]:
    return [character for character in roster.characters if not character.deleting]


def find(roster: CharacterList, name: str) -> ListedCharacter | None:
    """By name in any case, with or without the + of staff. No name means the first, which was played last."""
    wanted = _plain(name)
    return next((each for each in playable(roster) if not wanted or _plain(each.name) == wanted), None)


def missing(roster: CharacterList, name: str) -> Trouble:
    names = ", ".join(printable(character.name) for character in playable(roster))
    if not names:
        return Trouble(
            Cause.FINAL, "The account has no characters. Make one with `drudge character create NAME`."
        )
    return Trouble(Cause.FINAL, f"The account has no character '{printable(name)}'. Choose one of: {names}.")


def new_character(roster: CharacterList, name: str) -> CharacterCreate:
    """A quick Aluvian, with the skills that cost nothing, and every skill credit left to spend."""
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise Trouble(
            Cause.FINAL, f"A character's name has 1 to {MAX_NAME} printable characters. Choose another."
        )
    if len(roster.characters) >= roster.slots:
        raise Trouble(
            Cause.FINAL, f"The account's {roster.slots} character slots are full. Use another account."
        )
    training = tuple(
        _INACTIVE if skill in _RETIRED_SKILLS else _TRAINED if skill in _FREE_SKILLS else _UNTRAINED
        for skill in range(SKILL_COUNT)
    )
    return CharacterCreate(
        roster.account,
        strength=60,
        endurance=50,
        coordination=60,
        quickness=100,
        focus=30,
        willpower=30,
        slot=len(roster.characters),
        training=training,
        name=name,
    )


def _plain(name: str) -> str:
    return name.strip().removeprefix("+").casefold()
