"""The server's numbered notices, which ACE calls WeenieErrors, in our own words.

`weenie_errors.txt` has a code and a sentence on each line; `{}` stands for the text that comes with the code.
"""

import functools
from pathlib import Path
from typing import ClassVar, Final

from common.messages.layout import (
    U32,
    ServerEvent,
    Text,
)

TOO_BUSY: Final = 0x001D
RECEIVER_BUSY: Final = 0x001E
FIXED_IN_PLACE: Final = 0x0029
TOO_ENCUMBERED: Final = 0x002A
RECEIVER_FULL: Final = 0x002B
ACTION_CANCELLED: Final = 0x0036
NO_SUCH_OBJECT: Final = 0x0038
DEAD: Final = 0x003A
CHARGED_TOO_FAR: Final = 0x003D
CONTAINER_CLOSED: Final = 0x03EE
TAKES_NO_GIFTS: Final = 0x03EF
NOT_WIELDABLE: Final = 0x03F0
SLOT_CONFLICT: Final = 0x03F3
SPELL_NOT_KNOWN: Final = 0x03FC
COMPONENTS_MISSING: Final = 0x0400
TOO_LITTLE_MANA: Final = 0x0401
FIZZLED: Final = 0x0402
NOT_OUTDOORS: Final = 0x0407
NOT_INDOORS: Final = 0x0408
NO_ALLEGIANCE: Final = 0x0414
IGNORES_FELLOWSHIPS: Final = 0x0417
NOT_THE_LEADER: Final = 0x041D
FELLOWSHIP_FULL: Final = 0x041E
LEVEL_TOO_LOW: Final = 0x0420
ATTUNED: Final = 0x0426
DIFFERENT_STACKS: Final = 0x0427
NO_TARGET: Final = 0x042C
RECIPE_UNMET: Final = 0x0437
NEEDS_PEACE: Final = 0x043A
CANNOT_TIE_TO_PORTAL: Final = 0x043D
QUEST_TOO_SOON: Final = 0x043E
QUEST_TOO_OFTEN: Final = 0x043F
NEEDS_QUEST: Final = 0x0445
IGNORES_TRADES: Final = 0x044C
TRADE_TOO_FAR: Final = 0x044E
ALREADY_TRADING: Final = 0x044F
TRADE_CLOSED: Final = 0x0451
ITEM_ON_OFFER: Final = 0x0453
TRADE_NEEDS_PEACE: Final = 0x0455
SKILL_TOO_LOW: Final = 0x0468
GIFT_NOT_WANTED: Final = 0x046A
NO_HOUSE: Final = 0x047F
QUESTION_OPEN: Final = 0x048F
SALVAGE_ON_OFFER: Final = 0x04C3
MOVED_TOO_FAR: Final = 0x0498
NO_LIFESTONE_TIE: Final = 0x049E
NO_PORTAL_TIE_TO_RECALL: Final = 0x04A3
SUMMONING_FAILED: Final = 0x04A4
NO_PORTAL_TIE_TO_SUMMON: Final = 0x04A5
CANNOT_RECALL_TO_PORTAL: Final = 0x04AD
CANNOT_SUMMON_PORTAL: Final = 0x04AE
ALREADY_UNLOCKED: Final = 0x04AF
NO_SUCH_LOCK: Final = 0x04B0
LOCK_IS_OPEN: Final = 0x04B1
WRONG_KEY: Final = 0x04B2
LOCKPICK_UNTRAINED: Final = 0x04B4
NOT_YOURS: Final = 0x04BE
ITEM_LACKS_MANA: Final = 0x04C8
ITEM_NEEDS_SKILL: Final = 0x04C9
RECENT_PLAYER_FIGHT: Final = 0x04CC
GIFT_ONLY_EXAMINED: Final = 0x04CD
RECEIVER_STILL_TALKING: Final = 0x04CE
IN_THE_AIR: Final = 0x04EB
HEALING_UNTRAINED: Final = 0x04FC
CANNOT_HEAL_THAT: Final = 0x04FE
AT_FULL_HEALTH: Final = 0x04FF
TRADE_IS_OPEN: Final = 0x0506
FELLOWSHIP_NOW_OPEN: Final = 0x050B
FELLOWSHIP_NOW_CLOSED: Final = 0x050C
NEW_LEADER: Final = 0x050D
LEADERSHIP_PASSED: Final = 0x050E
NO_FELLOWSHIP: Final = 0x050F
LOCKED_AGAINST_RECRUIT: Final = 0x0518
MESSAGE_BLOCKED: Final = 0x051F
FELLOWSHIP_LOCKED: Final = 0x0528
TRADE_COMPLETE: Final = 0x0529
NOT_A_SALVAGING_TOOL: Final = 0x052A
NOT_AVAILABLE: Final = 0x052B
IN_USE: Final = 0x054D
OUT_OF_RANGE: Final = 0x0550
STILL_IN_ACADEMY: Final = 0x055D
HERITAGE_NEEDS_OWN_ARMOR: Final = 0x0585
OLTHOI_HAS_NO_FELLOWS: Final = 0x058B
ARMOR_NEEDS_HERITAGE: Final = 0x0586

# No error; a portal was entered; a chat channel was entered, left or switched on.
NO_NEWS: Final = frozenset((0, 0x003C, 0x051B, 0x051C, 0x051D))


class WeenieError(ServerEvent, frozen=True):
    """Not always a fault: 0x051D comes at login, and 0x003C on entering a portal."""

    code: ClassVar[int] = 0x028A
    error: U32


class WeenieErrorWithText(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x028B
    error: U32
    text: Text


def describe(code: int, text: str = "") -> str:
    sentence = _sentences().get(code, "The server sent a notice that Drudge has no words for.")
    if "{}" not in sentence:
        sentence = f"{sentence} {text}"
    elif text or sentence.endswith("{}"):
        sentence = sentence.replace("{}", text)
    else:
        sentence = sentence.replace("{}", "Someone" if sentence.startswith("{}") else "it")
    return sentence.strip() + _suffix(code)


def without_code(line: str, code: int) -> str:
    """A line that `describe` gave, for a player. The code stays if Drudge has no words for it."""
    return line.removesuffix(_suffix(code)) if code in _sentences() else line


def _suffix(code: int) -> str:
    return f" (0x{code:04X})"


@functools.cache
def _sentences() -> dict[int, str]:
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    return {int(line[:4], 16): line[5:] for line in lines}
