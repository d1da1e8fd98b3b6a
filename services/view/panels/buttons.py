"""The row of buttons at the bottom right, one for each panel that the player can open."""

from functools import cached_property

from services.view.ui import imgui
from services.view.ui.key_actions import key_labels
from services.view.ui.panel import HudFrame, Panel
from services.view.ui.window_panel import WindowPanel


class ButtonsPanel(Panel):
    @property
    def visible(self) -> bool:
        return self.ui.panels_shown and self.ui.interactive

    def draw(self, frame: HudFrame) -> None:
        (width, height), edge, flags = self.ui.gui.size, 6 * self.ui.gui.unit, imgui.WindowFlags
        imgui.set_next_window_pos((width - edge, height - edge), pivot=(1, 1))
        imgui.push_style_var(imgui.StyleVar.WINDOW_PADDING, (edge / 2, edge / 2))
        imgui.push_style_var(imgui.StyleVar.WINDOW_MIN_SIZE, (1, 1))
        imgui.begin(
            "buttons", flags=flags.NO_DECORATION | flags.ALWAYS_AUTO_RESIZE | flags.NO_FOCUS_ON_APPEARING
        )
        imgui.pop_style_var(2)
        for panel, hint in self._buttons:
            colour = imgui.Col.BUTTON_ACTIVE if panel.is_open else imgui.Col.BUTTON
            imgui.push_style_color(imgui.Col.BUTTON, imgui.get_style_color_vec4(colour))
            if imgui.button(panel.TITLE):
                panel.toggle()
            imgui.pop_style_color()
            imgui.set_item_tooltip(hint)
            imgui.same_line(spacing=edge / 2)
        imgui.end()

    @cached_property
    def _buttons(self) -> list[tuple[WindowPanel, str]]:
        keys = key_labels(self.ui.bindings)
        windows = (panel for panel in self.ui.panels if isinstance(panel, WindowPanel))
        return [(panel, f"Key: {keys[panel.BUTTON]}") for panel in windows if panel.BUTTON]
