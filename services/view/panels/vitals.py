"""The character's name, and its bars of health, stamina and mana."""

from typing import Final

from services.view.ui import colours, widgets
from services.view.ui.panel import HudFrame, Panel
from services.view.ui.widgets import MARGIN, PADDING, Rect

_BAR_COLOURS: Final = ((0.82, 0.22, 0.2, 1.0), (0.9, 0.68, 0.2, 1.0), (0.26, 0.48, 0.9, 1.0))


class VitalsPanel(Panel):
    def draw(self, frame: HudFrame) -> None:
        canvas, character = frame.canvas, self.ui.client.character
        if not (character and character.name):
            return
        unit, edge = canvas.unit, (MARGIN + PADDING) * canvas.unit
        vitals = character.health, character.stamina, character.mana
        bars = [
            (vital, colour) for vital, colour in zip(vitals, _BAR_COLOURS, strict=True) if vital.maximum > 0
        ]
        name = widgets.shown_name(character.name)
        width = max(150 * unit, canvas.glyphs.run(name).width)
        top = edge + canvas.glyphs.line_height + 2 * unit
        widgets.backdrop(canvas, Rect(edge, edge, width, top - edge + 9 * unit * len(bars) - 2 * unit))
        canvas.text(edge, edge - 2 * unit, name, colours.WHITE)
        for vital, colour in bars:
            canvas.box(edge, top, width, 6 * unit, colours.BACKDROP)
            canvas.box(edge, top, width * min(max(vital.current / vital.maximum, 0.0), 1.0), 6 * unit, colour)
            top += 9 * unit
        frame.left_column_end = top + PADDING * unit
