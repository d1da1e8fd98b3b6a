"""The table of keys and chat commands, made of every panel's HELP rows."""

from functools import cached_property

from services.view.ui import imgui, widgets
from services.view.ui.chat_commands import listed_commands
from services.view.ui.key_actions import key_action, key_labels
from services.view.ui.panel import HudFrame
from services.view.ui.window_panel import Placement, WindowPanel


class HelpPanel(WindowPanel):
    TITLE = "Help"
    PLACE = Placement((0.5, 0.35), size=(650, 500))
    BUTTON = "help"
    HELP = (("{help}", "These keys"),)

    @key_action("help", "f1")
    def _toggle(self) -> None:
        self.toggle()

    def flags(self) -> "imgui.WindowFlags":
        return imgui.WindowFlags.HORIZONTAL_SCROLLBAR

    def contents(self, frame: HudFrame) -> None:
        widgets.table(self._keys)
        imgui.separator_text("In the chat")
        widgets.table(self._commands)

    @cached_property
    def _keys(self) -> list[tuple[str, str]]:
        fields = key_labels(self.ui.bindings)
        rows = (row for panel in self.ui.panels for row in panel.HELP)
        return [(keys.format_map(fields), does.format_map(fields)) for keys, does in rows]

    @cached_property
    def _commands(self) -> list[tuple[str, str]]:
        commands = listed_commands(self.ui.panels)
        rows = [(", ".join(f"/{name}" for name in each.names), each.arguments) for each in commands]
        return [*rows, ("@COMMAND", "Goes to the server")]
