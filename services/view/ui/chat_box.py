"""The chat's history, and the editing of the line that is being typed."""

from collections import deque
from typing import Final, NamedTuple

from common.bus.topics import Heard
from common.text import printable

MAX_LINES: Final = 500
MAX_LINE_LENGTH: Final = 4000
INDENT: Final = "    "
MAX_DRAFT_LENGTH: Final = 255

_MOST_LINES_AT_ONCE: Final = 100
_LONGEST_NAME: Final = 100
_PAGE: Final = 5


class ChatLine(NamedTuple):
    kind: str  # one of Heard's, or "note" for the view's own
    text: str
    heard_at: float


class ChatBox:
    def __init__(self) -> None:
        self.lines: deque[ChatLine] = deque(maxlen=MAX_LINES)
        self.scrolled = 0  # lines back from the newest
        self.draft: str | None = None  # None unless typing
        self.last_teller = ""
        self._caret = 0
        self._sent: deque[str] = deque(maxlen=50)
        self._recalled = 0  # lines back from the draft

    @property
    def draft_with_caret(self) -> str:
        draft = self.draft or ""
        return f"{draft[: self._caret]}|{draft[self._caret :]}"

    def add_heard(self, heard: Heard, now: float) -> None:
        text, speaker = heard.text, printable(heard.sender.strip()[:_LONGEST_NAME]) or "Someone"
        if heard.kind == "speech":
            text = f'{speaker} says, "{text}"'
        elif heard.kind == "tell":
            text, self.last_teller = f'{speaker} tells you, "{text}"', heard.sender or self.last_teller
        elif heard.kind == "emote":
            text = f"{speaker} {text}"
        self.add(heard.kind, f"[{heard.channel}] {text}" if heard.channel else text, now)

    def add(self, kind: str, text: str, now: float) -> None:
        """Adds a message. Its later lines are indented, so that none can pass for another speaker's."""
        for number, line in enumerate(text.rstrip().split("\n", _MOST_LINES_AT_ONCE)):
            plain = printable(line.rstrip("\r").expandtabs(4)[:MAX_LINE_LENGTH])
            self.lines.append(ChatLine(kind, (INDENT if number else "") + plain, now))
            self.scroll(1 if self.scrolled else 0)  # keeps a reader's place

    def scroll(self, lines: int) -> None:
        self.scrolled = max(min(self.scrolled + lines, len(self.lines) - 1), 0)

    def open(self, draft: str = "") -> None:
        self.draft, self._caret = draft, len(draft)

    def insert(self, text: str) -> None:
        if self.draft is not None:
            text = "".join(
                letter if letter.isprintable() else " "
                for letter in text[: MAX_DRAFT_LENGTH - len(self.draft)]
            )
            self.draft = self.draft[: self._caret] + text + self.draft[self._caret :]
            self._caret += len(text)

    def edit(self, key: str) -> str | None:
        """Acts on a key pressed while typing. Returns the line when it is entered."""
        draft, caret = self.draft or "", self._caret
        moves = {"left": max(caret - 1, 0), "right": min(caret + 1, len(draft)), "home": 0, "end": len(draft)}
        match key:
            case "enter" | "kp_enter" | "escape":
                self.draft, self.scrolled, self._recalled = None, 0, 0
                if key != "escape" and draft.strip():
                    self._sent.append(draft)
                    return draft.strip()
            case "backspace":
                self.draft, self._caret = draft[: moves["left"]] + draft[caret:], moves["left"]
            case "delete":
                self.draft = draft[:caret] + draft[caret + 1 :]
            case "up" | "down":
                self._recalled = min(max(self._recalled + (1 if key == "up" else -1), 0), len(self._sent))
                self.open(self._sent[-self._recalled] if self._recalled else "")
            case "page_up" | "page_down":
                self.scroll(_PAGE if key == "page_up" else -_PAGE)
            case _:
                self._caret = moves.get(key, caret)
        return None
