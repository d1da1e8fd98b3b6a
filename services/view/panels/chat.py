"""The chat: what is heard, typing a line, and the commands for speaking."""

from itertools import islice
from typing import Final

from common.bus import frames, topics
from common.handlers import on
from services.view.ui import colours, widgets
from services.view.ui.chat_box import INDENT
from services.view.ui.chat_commands import (
    ChatCommandError,
    chat_command,
    find_command,
    listed_commands,
    require_in_world,
)
from services.view.ui.colours import Colour
from services.view.ui.key_actions import key_action
from services.view.ui.panel import HudFrame, Panel
from services.view.ui.widgets import MARGIN, PADDING, Rect

VISIBLE_ROWS: Final = 9
FADE_SECONDS: Final = 45.0

_COLOURS: Final = {
    "speech": colours.WHITE,
    "tell": (1.0, 0.95, 0.45, 1.0),
    "emote": (0.8, 0.82, 0.86, 1.0),
    "system": (0.62, 0.95, 0.66, 1.0),
    "note": (0.62, 0.82, 1.0, 1.0),
}


class ChatPanel(Panel):
    HELP = (("{chat}", "Chat: {commands}, @commands"),)

    _just_opened = False  # by the last key, whose letter is therefore not to be typed
    _history_request: int | None = None

    @on(topics.Heard)
    def _show_heard(self, heard: topics.Heard) -> None:
        self.ui.chat.add_heard(heard, self.ui.now)

    @on(topics.CharacterInfo, topics.ObjectsListed)
    def _ask_for_history(self, _: object) -> None:
        """The server's welcome and rules come before the window has opened. A screenshot shows none of it."""
        if self._history_request is None and self.ui.interactive and not self.ui.client.status_message:
            self._history_request = self.ui.client.command(topics.ChatHistory)

    @on(topics.Result)
    def _show_history(self, result: topics.Result) -> None:
        if result.id == self._history_request and not result.failure:
            self.ui.chat.lines.clear()  # it ends with whatever we have heard so far
            for heard in frames.typed(result.value, list[topics.Heard]):
                self._show_heard(heard)

    # Typing

    @key_action("chat", "enter", "kp_enter")
    def _open_by_key(self) -> None:
        self._open()
        self._just_opened = True

    def key_down(self, key: str, repeated: bool) -> bool:
        self._just_opened = False
        if not self._typing:
            return False
        still_held = repeated and self.ui.bindings.get(key) == "chat"
        if not still_held and (line := self.ui.chat.edit(key)):
            try:
                self._carry_out(line)
            except ChatCommandError as error:
                self.ui.note(str(error))
        return True

    def letter(self, text: str) -> bool:
        if not self._typing and text == "/" and "slash" not in self.ui.bindings:
            self._open()
        if not self._just_opened:
            self.ui.chat.insert(text)
        self._just_opened = False
        return self._typing

    def paste(self, text: str) -> bool:
        self.ui.chat.insert(text.strip())
        return self._typing

    def wheel(self, notches: float) -> bool:
        if self._typing:
            self.ui.chat.scroll(round(notches))
        return self._typing

    @property
    def _typing(self) -> bool:
        return self.ui.chat.draft is not None

    def _open(self) -> None:
        self.ui.movement.release_all(keep_auto_run=True)
        self.ui.chat.open()

    def _carry_out(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if command := find_command(self.ui.panels, word):
            command(rest.strip())
        elif line.startswith("/"):
            raise ChatCommandError(f"There is no {word}. Try {self._all_commands()}")
        else:
            self._send(line)  # the server takes it as a command of its own if it begins with @

    # Commands

    @chat_command("say", "s", listed=False)
    def _say(self, text: str) -> None:
        if not text:
            raise ChatCommandError("Write it as: /say TEXT")
        self._send(text, literal=True)

    @chat_command("tell", "t", arguments="NAME, TEXT")
    def _tell(self, rest: str) -> None:
        name, _, text = (part.strip() for part in rest.partition("," if "," in rest else " "))
        if not (name and text):
            raise ChatCommandError("Write it as: /tell NAME, TEXT")
        self._send(text, to=name)

    @chat_command("reply", "r", arguments="TEXT")
    def _reply(self, text: str) -> None:
        if not self.ui.chat.last_teller:
            raise ChatCommandError("Nobody has told you anything yet.")
        if not text:
            raise ChatCommandError("Write it as: /reply TEXT")
        self._send(text, to=self.ui.chat.last_teller)

    @chat_command("emote", "e", arguments="NAME")
    def _emote(self, name: str) -> None:
        if not name:
            raise ChatCommandError("Write it as: /emote wave")
        require_in_world(self.ui.client)
        self.ui.client.command(topics.Emote, name=name)

    @chat_command("help", "?", listed=False, prefixes="/")
    def _list_commands(self, _: str) -> None:
        self.ui.note(self._all_commands())

    def _all_commands(self) -> str:
        usages = (f"/{each.names[0]} {each.arguments}".strip() for each in listed_commands(self.ui.panels))
        return "  ·  ".join([*usages, "@COMMAND for the server"])

    def _send(self, text: str, to: str = "", literal: bool = False) -> None:
        require_in_world(self.ui.client)
        self.ui.client.command(topics.Say, text=text, to=to, literal=literal)

    # Drawing

    @property
    def visible(self) -> bool:
        return self.ui.panels_shown or self._typing

    def draw(self, frame: HudFrame) -> None:
        """Old lines fade away, and come back while one types or scrolls."""
        canvas, chat, step = frame.canvas, self.ui.chat, frame.canvas.glyphs.line_height
        left = (MARGIN + PADDING) * canvas.unit
        width, bottom = min(480 * canvas.unit, canvas.width - 2 * left), canvas.height - left
        reading = self._typing or chat.scrolled > 0
        draft = canvas.glyphs.wrap(f"> {chat.draft_with_caret}", width) if self._typing else []
        rows: list[tuple[str, Colour]] = [(row, colours.WHITE) for row in reversed(draft)]  # bottom first
        most = len(rows) + VISIBLE_ROWS
        for line in islice(reversed(chat.lines), chat.scrolled, None):
            opacity = 1.0 if reading else min(line.heard_at + FADE_SECONDS - self.ui.now, 1.0)
            if opacity <= 0 or len(rows) >= most:
                break
            colour = (*_COLOURS[line.kind][:3], opacity)
            rows += [(row, colour) for row in reversed(_wrap_indented(frame, line.text, width))]
        del rows[most:]
        if rows:
            area = Rect(left, bottom - step * len(rows), width, step * len(rows))
            widgets.backdrop(canvas, area, 1.0 if reading else 0.6 * rows[0][1][3])
        for number, (row, colour) in enumerate(rows, 1):
            canvas.text(left, bottom - step * number, row, colour)


def _wrap_indented(frame: HudFrame, text: str, width: float) -> list[str]:
    """Later rows are indented, or text padded to the chat's width could pass for another speaker's."""
    glyphs, indent = frame.canvas.glyphs, INDENT if text.startswith(INDENT) else ""
    first, *rest = glyphs.wrap(text.removeprefix(indent), width - glyphs.run(INDENT).width)
    return [indent + first, *(INDENT + row for row in rest)]
