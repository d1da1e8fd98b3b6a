"""The chat: what is heard, typing a line, and the commands for speaking."""

from collections import deque
from typing import Final

from msgspec.structs import replace

from common.bus import frames, topics
from common.handlers import on
from services.view.ui import imgui, widgets
from services.view.ui.chat_box import LAST_CLOSED_POPUP
from services.view.ui.chat_commands import (
    ChatCommandError,
    chat_command,
    find_command,
    listed_commands,
    require_in_world,
)
from services.view.ui.chat_rows import ChatRows
from services.view.ui.emotes import emote_named, split_emote
from services.view.ui.key_actions import key_action, key_labels
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

MAX_DRAFT_LENGTH: Final = 255

_FIRST_TABS: Final = ("", "Local", "Tells")  # "" has every line. The others come with their first line
_CHANNEL_OF_TAB: Final = {channel[0].upper() + channel[1:]: channel for channel in topics.CHANNELS}
_RESTING_OPACITY: Final = 0.66
_ROOM_FOR_HOT_BAR: Final = 420


class ChatPanel(WindowPanel):
    TITLE = "Chat"
    PLACE = Placement((0, 1), (6, -6), (420, 200))
    NARROW_PLACE = Placement((0, 1), (6, -6), (420, 150))
    CLOSABLE = False
    HELP = (("{chat}", "Chat. Up recalls a line, and Tab changes the tab"),)

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self.draft = ""
        self.tab = ""
        self._rows = ChatRows(ui.chat)
        self._hint = f"Press {key_labels(ui.bindings)['chat'].partition(',')[0]} to chat"
        self._sent: deque[str] = deque(maxlen=50)
        self._recalled = 0  # lines back from the draft
        self._read: dict[str, int] = {}  # the chat's version when each tab was last shown
        self._next_tab: str | None = None
        self._field = 0  # ImGui keeps its own copy of a field's text, so new text needs a new field
        self._typing = self._focusing = self._wants_focus = self._hovered = False
        self._history_request: int | None = None

    @on(topics.Heard)
    def _show_heard(self, heard: topics.Heard) -> None:
        self.ui.chat.add_heard(heard)

    @on(topics.CharacterInfo, topics.ObjectsListed)
    def _ask_for_history(self, _: object) -> None:
        """The server's welcome and rules come before the window has opened. A screenshot shows none of it."""
        if self._history_request is None and self.ui.interactive and not self.ui.client.status_message:
            self._history_request = self.ui.client.command(topics.ChatHistory)

    @on(topics.Result)
    def _show_history(self, result: topics.Result) -> None:
        if result.id == self._history_request and not result.failure:
            self.ui.chat.clear()  # it ends with whatever we have heard so far
            for heard in frames.typed(result.value, list[topics.Heard]):
                self._show_heard(heard)
            self.ui.chat.keep_last_popup(unless=self.ui.saved.get(LAST_CLOSED_POPUP, int, 0))

    # Typing

    @key_action("chat", "enter", "kp_enter")
    def _open_by_key(self) -> None:
        self._edit(self.draft)

    def letter(self, text: str) -> bool:
        if opens := text == "/" and "slash" not in self.ui.bindings:
            self._edit("/")
        return opens

    def key_down(self, key: str, repeated: bool) -> bool:
        if not self._typing:
            return False
        match key:
            case "up" | "down":
                self._recalled = min(max(self._recalled + (1 if key == "up" else -1), 0), len(self._sent))
                self._edit(self._sent[-self._recalled] if self._recalled else "")
            case "page_up" | "page_down":
                self._rows.turn_pages(-1 if key == "page_up" else 1)
            case "tab":
                tabs = self._tabs()
                self._next_tab = tabs[(tabs.index(self.tab) + 1) % len(tabs)] if self.tab in tabs else ""
            case "escape":
                self._end_line()
            case _:
                return False
        return True

    def _edit(self, text: str) -> None:
        self.draft, self._field, self._wants_focus = text, self._field + 1, True

    def _end_line(self) -> None:
        self.draft, self._field, self._recalled = "", self._field + 1, 0

    def _enter(self) -> None:
        line = self.draft.strip()
        self._end_line()
        if line:
            self._sent.append(line)
            try:
                self._carry_out(line)
            except ChatCommandError as error:
                self.ui.note(str(error))

    def _carry_out(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if command := find_command(self.ui.panels, word):
            command(rest.strip())
        elif line.startswith("/"):
            raise ChatCommandError(f"There is no {word}. Try {self._all_commands()}")
        elif line.startswith("@"):
            self._send(line)  # the server takes it as a command of its own
        else:
            emote, words = split_emote(line)
            if emote:
                self._emote(emote)
            if words:
                self._speak_in_tab(words)

    def _speak_in_tab(self, line: str) -> None:
        if self.tab in _CHANNEL_OF_TAB:
            require_in_world(self.ui.client)
            self.ui.client.command(topics.SayOnChannel, text=line, channel=_CHANNEL_OF_TAB[self.tab])
        elif self.tab == "Tells":
            self._reply(line)
        else:
            self._send(line, literal=line.startswith("@"))  # as when an emote came before the @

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

    @chat_command("emote", "e", "me", arguments="wave, or any TEXT. *wave* works in any line")
    def _emote(self, text: str) -> None:
        if not text:
            raise ChatCommandError("Write it as: /emote wave, or /emote looks around")
        require_in_world(self.ui.client)
        if name := emote_named(text):
            self.ui.client.command(topics.Emote, name=name)
        else:
            self.ui.client.command(topics.Say, text=text, emote=True)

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
        return (
            (self.ui.panels_shown and self.ui.interactive)
            or self._typing
            or self._wants_focus
            or self._focusing
        )

    def usual_place(self, room: float) -> Placement:
        place = super().usual_place(room)
        width, height = place.size
        return replace(place, size=(min(width, room - _ROOM_FOR_HOT_BAR), height))

    def flags(self) -> "imgui.WindowFlags":
        flags = imgui.WindowFlags
        return flags.NO_TITLE_BAR | flags.NO_SCROLLBAR | flags.NO_FOCUS_ON_APPEARING

    def draw(self, frame: HudFrame) -> None:
        if not (self._typing or self._hovered):
            imgui.set_next_window_bg_alpha(_RESTING_OPACITY)
        super().draw(frame)

    def contents(self, frame: HudFrame) -> None:
        self._hovered = imgui.is_window_hovered(imgui.HoveredFlags.CHILD_WINDOWS)
        self._draw_tabs()
        size = 0, -imgui.get_frame_height_with_spacing()
        imgui.begin_child("lines", size, window_flags=imgui.WindowFlags.ALWAYS_VERTICAL_SCROLLBAR)
        if self._rows.draw(self.tab):
            self.ui.gui.settle(1)
        imgui.end_child()
        self._draw_field()

    def _tabs(self) -> list[str]:
        return list(dict.fromkeys([*_FIRST_TABS, *self.ui.chat.latest]))

    def _draw_tabs(self) -> None:
        chat, flags = self.ui.chat, imgui.TabItemFlags
        wanted, self._next_tab = self._next_tab, None
        if imgui.begin_tab_bar("tabs", imgui.TabBarFlags.FITTING_POLICY_SCROLL):
            for tab in self._tabs():
                unread = chat.latest.get(tab, 0) > max(self._read.get(tab, 0), self._read.get("", 0))
                style = (
                    flags.SET_SELECTED if tab == wanted else flags.UNSAVED_DOCUMENT if unread else flags.NONE
                )
                if imgui.begin_tab_item(widgets.label(tab or "All"), flags=style)[0]:
                    self.tab, self._read[tab] = tab, chat.version
                    imgui.end_tab_item()
            imgui.end_tab_bar()

    def _draw_field(self) -> None:
        gui = self.ui.gui
        if self._wants_focus:
            self._wants_focus, self._focusing = False, True
            gui.focus_next_field()
        imgui.set_next_item_width(-1)
        entered, self.draft = imgui.input_text_with_hint(
            f"##line {self._field}", self._prompt(), self.draft, imgui.InputTextFlags.ENTER_RETURNS_TRUE
        )
        self._typing = imgui.is_item_active()
        if self._typing and self._focusing:
            self._focusing = False
            gui.move_caret_to_end()
        if entered:
            self._enter()
        elif len(self.draft) > MAX_DRAFT_LENGTH:
            self._edit(self.draft[:MAX_DRAFT_LENGTH])
            gui.settle()

    def _prompt(self) -> str:
        """It says who will hear the line."""
        if self.tab in _CHANNEL_OF_TAB:
            return f"To {self.tab}"
        if self.tab == "Tells":
            return (
                f"To {widgets.shown_name(self.ui.chat.last_teller)}"
                if self.ui.chat.last_teller
                else "/tell NAME, TEXT"
            )
        return "Say something, or /help" if self._typing else self._hint
