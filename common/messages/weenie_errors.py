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

ACTION_CANCELLED: Final = 0x0036
MESSAGE_BLOCKED: Final = 0x051F
NOT_AVAILABLE: Final = 0x052B
OUT_OF_RANGE: Final = 0x0550

# No error; a portal was entered; a chat channel, which we cannot hear, was entered, left or switched on.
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
    return f"{sentence.strip()} (0x{code:04X})"


@functools.cache
def _sentences() -> dict[int, str]:
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    return {int(line[:4], 16): line[5:] for line in lines}
