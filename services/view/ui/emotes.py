"""Finds the emotes in what a player types, such as the wave in "hello *wave*"."""

import re
from typing import Final

from common import motion_commands
from common.names import folded

# The words that players use, where the game's own name for the motion is another.
_COMMON_NAMES: Final = {
    "bow": "BowDeep",
    "clap": "ClapHands",
    "dance": "DrudgeDance",
    "kiss": "BlowKiss",
    "sit": "Sitting",
    "sleep": "Sleeping",
    "yawn": "YawnStretch",
}
_STARRED: Final = re.compile(r"\*([\w ]{1,30})\*")


def emote_named(text: str) -> str:
    """The name to send for it, or "" if the text names no emote."""
    name = _COMMON_NAMES.get(folded(text), text)
    return name if motion_commands.is_emote(motion_commands.from_name(name)) else ""


def split_emote(line: str) -> tuple[str, str]:
    """The line's first emote between stars, or "", and what is left to say."""
    for found in _STARRED.finditer(line):
        if name := emote_named(found[1]):
            return name, f"{line[: found.start()].rstrip()} {line[found.end() :].lstrip()}".strip()
    return "", line
