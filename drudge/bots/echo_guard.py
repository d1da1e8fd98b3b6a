"""Tells a bot's own server commands from a stranger's, which it only repeats.

Text keeps no mark of where it came from once a script has formatted it, so this goes by what it says.
"""

import re
import sys
import traceback
from collections import OrderedDict
from typing import Final

from common.bus.topics import Heard

MOST_REMEMBERED: Final = 10_000  # lines; as many as can wait unread in one Events
_LONGEST: Final = 2000  # characters kept of a line
_COMMAND: Final = re.compile(r"@ ?(\w*)")


class EchoGuard:
    def __init__(self) -> None:
        self._lines: OrderedDict[tuple[str, bool], None] = OrderedDict()  # and whether a stranger wrote it

    def note(self, heard: Heard, own_guid: int) -> None:
        if heard.kind == "system":  # it names commands in passing, which a bot may well go on to use
            lines = [line for line in heard.text.splitlines() if line.lstrip().startswith("@")]
        elif heard.sender_guid == own_guid and heard.kind != "tell":
            lines = []
        else:
            lines = [line for line in (heard.sender, heard.text) if "@" in line]
        for line in lines:
            entry = _plain(line[line.index("@") :][:_LONGEST]), heard.kind != "system"
            self._lines[entry] = None
            self._lines.move_to_end(entry)
        while len(self._lines) > MOST_REMEMBERED:
            self._lines.popitem(last=False)

    def repeated_by(self, text: str) -> bool:
        """Whether the command that begins this text was heard: whole, cut short, or with more added."""
        said = _plain(text)
        if not (command := _COMMAND.match(said)) or _is_written_out(text):
            return False
        for line, by_stranger in self._lines:
            for found in _COMMAND.finditer(line) if command[1] in line else ():
                heard, own = line[found.end() :].rstrip("\"'.!?"), said[command.end() :]
                if found[1] == command[1] and (
                    own.startswith(heard) or (by_stranger and heard.startswith(own))
                ):
                    return True
        return False


def _is_written_out(text: str) -> bool:
    """Whether it is a literal in a caller's source. That is the bot's own, whatever strangers have said."""
    return any(
        text is literal
        for frame, _ in traceback.walk_stack(sys._getframe())
        for literal in frame.f_code.co_consts
    )


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
