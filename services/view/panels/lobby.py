"""Choosing a character, or creating one, while the login waits at the server's list."""

from typing import Final

from common.bus import topics
from common.dat.creation import Heritage
from common.handlers import on
from common.rules import creation
from common.text import printable
from services.view.ui import colours, imgui, widgets
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

_WIDTH: Final = 380
_LABEL_WIDTH: Final = 80
_LONGEST_REFUSAL: Final = 300


class LobbyPanel(WindowPanel):
    TITLE = "Characters"
    PLACE = Placement((0.5, 0.4))
    CLOSABLE = False

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self.creating = False
        self._name, self._refusal = "", ""
        self._highlighted = 0  # among the names
        self._heritage = self._sex = self._template = 0  # places in their lists
        self._wants_focus = False

    @property
    def _lobby(self) -> topics.Lobby:
        return self.ui.client.state(topics.Lobby)

    @property
    def is_open(self) -> bool:
        return self._lobby.waiting and self.ui.interactive and self.ui.client.replica.connected

    @property
    def title(self) -> str:
        return "Create a character" if self.creating else "Choose a character"

    @on(topics.Lobby)
    def _take_offer(self, lobby: topics.Lobby) -> None:
        if lobby.waiting:
            self._name = self._name or lobby.wanted
            self._refusal = printable(lobby.refusal[:_LONGEST_REFUSAL])
            self._wants_focus = self.creating = bool(lobby.free_slots and (self.creating or not lobby.names))

    def key_down(self, key: str, repeated: bool) -> bool:
        names = self._lobby.names
        if not (self.is_open and names) or self.creating:
            return False
        if key in ("up", "down"):
            self._highlighted = (self._highlighted + (1 if key == "down" else -1)) % len(names)
        elif key in ("enter", "kp_enter"):
            self._play(names[self._highlighted % len(names)])
        return key in ("up", "down", "enter", "kp_enter")

    def contents(self, frame: HudFrame) -> None:
        width = _WIDTH * self.ui.gui.unit
        imgui.push_text_wrap_pos(width)
        (self._draw_form if self.creating else self._draw_list)(width)
        if self._refusal:
            imgui.text_colored(colours.BAD, self._refusal)
        imgui.pop_text_wrap_pos()

    def _draw_list(self, width: float) -> None:
        lobby, height = self._lobby, 1.7 * imgui.get_text_line_height()
        for number, name in enumerate(lobby.names):
            shade = imgui.Col.BUTTON_ACTIVE if number == self._highlighted else imgui.Col.BUTTON
            imgui.push_style_color(imgui.Col.BUTTON, imgui.get_style_color_vec4(shade))
            if imgui.button(f"{widgets.label(name)}###{number}", (width, height)):
                self._play(name)
            imgui.pop_style_color()
            if imgui.is_item_hovered() and any(imgui.get_io().mouse_delta):
                self._highlighted = number
        imgui.separator()
        if not lobby.free_slots:
            imgui.text_disabled("The account has no room for another character.")
        elif imgui.button("Create a new character", (width, 0)):
            self.creating, self._wants_focus, self._refusal = True, True, ""

    def _draw_form(self, width: float) -> None:
        self._begin_field("Name", width)
        if self._wants_focus:
            self._wants_focus = False
            self.ui.gui.focus_next_field()
        entered, self._name = imgui.input_text("##name", self._name, imgui.InputTextFlags.ENTER_RETURNS_TRUE)
        design = self._draw_choices(width)
        imgui.separator()
        back = bool(self._lobby.names)
        if imgui.button("Create and play", (width * (0.7 if back else 1), 0)) or entered:
            if self._name.strip():
                self._send(topics.ChooseCharacter(self.ui.client.account, self._name.strip(), True, *design))
            else:
                self._refusal, self._wants_focus = "Type a name first.", True
        if back:
            imgui.same_line(spacing=width * 0.02)
            if imgui.button("Back", (width * 0.28, 0)):
                self.creating, self._refusal = False, ""

    def _draw_choices(self, width: float) -> tuple[str, str, str]:
        """The numbers of the heritage, sex and template; or none, in a world that has no such table."""
        dats = self.ui.dats
        table = dats.creation_table() if dats else None
        heritages = (
            [pair for pair in sorted(table.heritages.items()) if _is_playable(pair[1])] if table else []
        )
        if not (dats and heritages):
            return "", "", ""
        self._heritage = self._pick("Heritage", self._heritage, [each.name for _, each in heritages], width)
        id, heritage = heritages[self._heritage]
        sexes, templates = sorted(heritage.sexes), creation.templates_on_offer(heritage)
        self._sex = self._pick("Sex", self._sex, [heritage.sexes[each].name for each in sexes], width)
        self._template = self._pick("Template", self._template, [each.name for _, each in templates], width)
        number, template = templates[self._template]
        for line in creation.describe_template(dats, heritage, template):
            imgui.text_disabled(printable(f"{line[0].upper()}{line[1:]}."))
        return str(id), str(sexes[self._sex]), number

    def _pick(self, title: str, chosen: int, names: list[str], width: float) -> int:
        self._begin_field(title, width)
        return imgui.combo(f"##{title}", min(chosen, len(names) - 1), list(map(widgets.label, names)))[1]

    def _begin_field(self, title: str, width: float) -> None:
        left = imgui.get_cursor_pos_x()
        imgui.align_text_to_frame_padding()
        imgui.text(title)
        imgui.same_line(left + (indent := _LABEL_WIDTH * self.ui.gui.unit))
        imgui.set_next_item_width(width - indent)

    def _play(self, name: str) -> None:
        self._send(topics.ChooseCharacter(self.ui.client.account, name))

    def _send(self, choice: topics.ChooseCharacter) -> None:
        self._refusal = ""
        self.ui.client.send(choice)


def _is_playable(heritage: Heritage) -> bool:
    return bool(heritage.sexes and heritage.templates)
