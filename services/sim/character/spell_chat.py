"""Reads what a spell did, which the server tells only in sentences."""

import re
from typing import Final, NamedTuple

from common.messages.chat import SystemChat
from common.messages.flags import ChatType

_LONGEST: Final = 300  # characters, so that no line can keep a pattern busy

_BOASTS: Final = r"(?P<critical>Critical hit! )?(?:Overpower! )?(?:Sneak Attack! )?"
_POINTS: Final = r"(?P<amount>\d{1,9}) points"
_VITAL: Final = rf"{_POINTS} of (?:your )?(?P<vital>(?i:health|stamina|mana))"
_BOLT: Final = rf"for {_POINTS} with (?P<spell>.+?)\.(?: Your .+!)?"
_SPELL: Final = r"(?P<spell>.+?)"
_NAME: Final = r"(?P<name>.+?)"
_RANK: Final = r"(?:, (?:refreshing|surpassing|but it is surpassed by) .+)?"

# The outcome, whether the character is the caster, and the sentence. The first that fits counts.
_SENTENCES: Final = (
    ("damaged", True, rf"{_BOASTS}You \w+ {_NAME} {_BOLT}"),
    ("damaged", False, rf"{_BOASTS}{_NAME} \w+ you {_BOLT}"),
    ("damaged", True, rf"With {_SPELL} you drain {_VITAL} from {_NAME}\."),
    ("restored", True, rf"With {_SPELL} you restore {_VITAL} to {_NAME}\."),
    ("damaged", True, rf"You cast {_SPELL} and drain {_VITAL}\."),
    ("restored", True, rf"You cast {_SPELL} and restore {_VITAL}\."),
    ("restored", True, rf"You cast {_SPELL} on yourself and lose .+ and also gain {_VITAL}"),
    ("restored", True, rf"You gain {_VITAL} due to casting {_SPELL} on .+"),
    ("damaged", False, rf"{_NAME} casts {_SPELL} and drains {_VITAL}\."),
    ("restored", False, rf"{_NAME} casts {_SPELL} and restores {_VITAL}\."),
    ("damaged", False, rf"You lose {_VITAL} due to {_NAME} casting {_SPELL} on you"),
    ("restored", False, rf"You gain {_VITAL} due to {_NAME} casting {_SPELL} on you"),
    ("resisted", False, rf"You resist the spell cast by {_NAME}"),
    ("resisted", True, rf"{_NAME} resists your spell"),
    ("enchanted", True, rf"You cast {_SPELL} on (?:yourself|{_NAME}){_RANK}(?<!\.)"),
    ("enchanted", False, rf"{_NAME} cast {_SPELL} on you{_RANK}"),
)


class SpellLine(NamedTuple):
    outcome: str  # as a CombatReport has it
    ours: bool  # the character cast it
    name: str  # of the other; empty if the character cast it on itself
    spell: str
    amount: int
    vital: str
    critical: bool


def magic_text(message: object) -> str:
    """The text if it is the server's own word on a spell. No player can speak in this kind of line."""
    return message.text if isinstance(message, SystemChat) and message.chat_type == ChatType.MAGIC else ""


def read_spell_line(message: object) -> SpellLine | None:
    if not 0 < len(text := magic_text(message)) <= _LONGEST:
        return None
    for outcome, ours, pattern in _SENTENCES:
        if found := re.fullmatch(pattern, text):
            word = found.groupdict("").get
            amount, vital = int(word("amount", "0")), word("vital", "health").lower()
            return SpellLine(
                outcome, ours, word("name", ""), word("spell", ""), amount, vital, bool(word("critical"))
            )
    return None
