"""Tells a bot's own server commands from a stranger's, which it only repeats.

Text keeps no mark of where it came from once a script has formatted it. So a command that a stranger has
named runs only if the bot's source shows it to be the bot's own.
"""

import asyncio
import re
import sys
import traceback
from collections import OrderedDict
from collections.abc import Iterator
from types import CoroutineType, FrameType
from typing import Final

from common.bus.topics import Heard

_MOST_LINES: Final = 10_000  # as many as can wait unread in one Events
_MOST_CHARACTERS: Final = 20_000_000
_COMMAND: Final = re.compile(r"@ ?[@/]?(\w*)")  # ACE passes over a second @, or a /
_TEMPLATE: Final = re.compile(r"@[\w-]+ [^{%]*")  # a command's name, and what precedes the first blank
_CLOSING_MARKS: Final = "\"'.!?"
_MOST_CLOSING_MARKS: Final = 20


class EchoGuard:
    """One serves all the bots of a script, since one of them may pass on what another has heard."""

    def __init__(self) -> None:
        self._lines: OrderedDict[tuple[str, bool], None] = OrderedDict()  # and whether a stranger wrote it
        self._characters = 0

    def note(self, heard: Heard, own_guid: int) -> None:
        by_stranger = heard.kind != "system" or bool(heard.code)  # a notice may quote an away message
        if not by_stranger:  # the server names commands in passing, which a bot may well go on to use
            lines = [line for line in heard.text.splitlines() if line.lstrip().startswith("@")]
        elif heard.sender_guid == own_guid and heard.kind in ("speech", "emote"):
            lines = []
        else:
            lines = [line for line in (heard.sender, heard.text) if "@" in line]
        for line in lines:
            entry = _plain(line[line.index("@") :]), by_stranger
            if entry not in self._lines:
                self._lines[entry] = None
                self._characters += len(entry[0])
            self._lines.move_to_end(entry)
        while len(self._lines) > _MOST_LINES or self._characters > _MOST_CHARACTERS:
            (oldest, _), _ = self._lines.popitem(last=False)
            self._characters -= len(oldest)

    def repeated_by(self, text: str) -> bool:
        """Whether the command that begins this text may be one that was heard."""
        said = _plain(text)
        if not (command := _COMMAND.match(said)):
            return False
        name, rest, named = command[1], said[command.end() :], False
        for line, by_stranger in self._lines:
            for found in _COMMAND.finditer(line) if name in line else ():
                if found[1] == name:
                    heard = line[found.end() : found.end() + len(rest) + _MOST_CLOSING_MARKS]
                    if _copies(rest, heard.rstrip(_CLOSING_MARKS), by_stranger):
                        return not any(text is literal for literal in _literals())
                named |= by_stranger and found[1].startswith(name)
        return named and not any(text is literal or _fills_in(text, literal) for literal in _literals())


def _copies(said: str, heard: str, by_stranger: bool) -> bool:
    """Whether the words after a command are those heard: whole, with more added, or only their beginning."""
    return said.startswith(heard) or (
        by_stranger and (heard.startswith(said) or said.split()[:2] == heard.split()[:2])
    )


def _fills_in(text: str, literal: str) -> bool:
    """As "@tele 42N 33E" does the "@tele " of an f-string, or "@tele {}"."""
    return bool((template := _TEMPLATE.match(literal)) and text.startswith(template[0]))


def _literals() -> Iterator[str]:
    """The text that is written out in the functions under way, and in their modules' constants."""
    for frame in _frames():
        constants = [value for name, value in list(frame.f_globals.items()) if name.isupper()]
        for value in (*frame.f_code.co_consts, *constants):
            yield from (each for each in (value if type(value) is tuple else (value,)) if type(each) is str)


def _frames() -> Iterator[FrameType]:
    """Those of every task, since the caller may have made a task of its `say`."""
    yield from (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    for task in asyncio.all_tasks():
        waiting: object = task.get_coro()
        while isinstance(waiting, CoroutineType) and waiting.cr_frame:
            yield waiting.cr_frame
            waiting = waiting.cr_await


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
