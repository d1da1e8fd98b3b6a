"""The chat's lines, each under the tab that it belongs to."""

import zlib
from collections import deque
from typing import Final, NamedTuple

from common.bus.topics import Heard
from common.messages.weenie_errors import without_code
from common.text import printable

MAX_LINES: Final = 500
MAX_LINE_LENGTH: Final = 4000
INDENT: Final = "    "
LAST_CLOSED_POPUP: Final = "last closed pop-up"  # the saved section with its checksum

_MOST_LINES_AT_ONCE: Final = 100
_MOST_POPUPS: Final = 20
_LONGEST_NAME: Final = 100
_TABS: Final = {"speech": "Local", "emote": "Local", "tell": "Tells", "system": "System", "note": "System"}


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


class ChatLine(NamedTuple):
    kind: str  # one of Heard's, a channel, "combat", or "note" for the view's own
    text: str

    @property
    def tab(self) -> str:
        return _TABS.get(self.kind) or self.kind[0].upper() + self.kind[1:]


class ChatBox:
    def __init__(self) -> None:
        self.lines: deque[ChatLine] = deque(maxlen=MAX_LINES)
        self.version = 0  # goes up whenever the lines change
        self.latest: dict[
            str, int
        ] = {}  # for each tab that has had a line, the version that brought its last
        self.last_teller = ""
        self.popups: deque[str] = deque(maxlen=_MOST_POPUPS)  # yet to be closed, oldest first

    def clear(self) -> None:
        self.lines.clear()
        self.latest.clear()
        self.popups.clear()
        self.version += 1

    def keep_last_popup(self, unless: int) -> None:
        """For a new window, since an earlier one will have shown the rest. `unless` is a checksum."""
        self.popups = deque(
            (text for text in list(self.popups)[-1:] if checksum(text) != unless), _MOST_POPUPS
        )

    def add_heard(self, heard: Heard) -> None:
        text = without_code(heard.text, heard.code) if heard.code else heard.text
        speaker = printable(heard.sender.strip()[:_LONGEST_NAME]) or "Someone"
        if heard.kind == "speech":
            text = f'{speaker} says, "{text}"'
        elif heard.kind == "tell":
            text, self.last_teller = f'{speaker} tells you, "{text}"', heard.sender or self.last_teller
        elif heard.kind == "emote":
            text = f"{speaker} {text}"
        if heard.popup and text not in self.popups:
            self.popups.append(text)
        channel = printable(heard.channel[:_LONGEST_NAME])
        kind = "combat" if heard.combat else channel or heard.kind
        self.add(kind, f"[{channel}] {text}" if channel else text)

    def add(self, kind: str, text: str) -> None:
        """Adds a message. Its later lines are indented, so that none can pass for another speaker's."""
        for number, line in enumerate(text.rstrip().split("\n", _MOST_LINES_AT_ONCE)):
            plain = printable(line.rstrip("\r").expandtabs(4)[:MAX_LINE_LENGTH])
            self.lines.append(ChatLine(kind, (INDENT if number else "") + plain))
        self.version += 1
        self.latest[self.lines[-1].tab] = self.version
