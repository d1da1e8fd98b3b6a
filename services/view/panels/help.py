"""The table of keys, made of every panel's HELP rows."""

from functools import cached_property

from services.view.ui import widgets
from services.view.ui.chat_commands import (
    listed_commands,
)
from services.view.ui.key_actions import key_action, key_labels
from services.view.ui.panel import HudFrame, Panel


class HelpPanel(Panel):
    HELP = (("{help}", "These keys"),)
    CENTRED = True

    is_open = False

    @key_action("help", "f1")
    def _toggle(self) -> None:
        self.is_open = not self.is_open

    def escape(self) -> bool:
        was_open, self.is_open = self.is_open, False
        return was_open

    @property
    def visible(self) -> bool:
        return self.is_open

    def draw(self, frame: HudFrame) -> None:
        frame.canvas.end_layer()  # so that it covers the other panels' text
        self.opaque_area = widgets.table(frame.canvas, self._rows)

    @cached_property
    def _rows(self) -> list[tuple[str, str]]:
        fields = key_labels(self.ui.bindings)
        fields["commands"] = ", ".join(f"/{each.names[0]}" for each in listed_commands(self.ui.panels))
        rows = (row for panel in self.ui.panels for row in panel.HELP)
        return [(keys.format_map(fields), does.format_map(fields)) for keys, does in rows]
