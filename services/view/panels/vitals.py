"""The character's name, and its bars of health, stamina and mana."""

from typing import Final

from services.view.ui import colours, widgets
from services.view.ui.panel import HudFrame, Panel
from services.view.ui.widgets import MARGIN, PADDING, Rect

_BAR_COLOURS: Final = ((0.82, 0.22, 0.2, 1.0), (0.9, 0.68, 0.2, 1.0), (0.26, 0.48, 0.9, 1.0))


class VitalsPanel(Panel):
    def draw(self, frame: HudFrame) -> None:
        overlay, character = frame.overlay, self.ui.client.character
        if not (character and character.name):
            return
        unit, edge = overlay.unit, (MARGIN + PADDING) * overlay.unit
        vitals = character.health, character.stamina, character.mana
        bars = [
            (vital, colour) for vital, colour in zip(vitals, _BAR_COLOURS, strict=True) if vital.maximum > 0
        ]
        name = widgets.shown_name(character.name)
        width = max(150 * unit, overlay.text_width(name))
        top = edge + overlay.line_height + 2 * unit
        widgets.backdrop(overlay, Rect(edge, edge, width, top - edge + 9 * unit * len(bars) - 2 * unit))
        overlay.text(edge, edge - 2 * unit, name, colours.WHITE)
        for vital, colour in bars:
            overlay.box(edge, top, width, 6 * unit, colours.BACKDROP)
            overlay.box(
                edge, top, width * min(max(vital.current / vital.maximum, 0.0), 1.0), 6 * unit, colour
            )
            top += 9 * unit
