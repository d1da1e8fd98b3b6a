"""The character's name and level, and its health, stamina and mana."""

from typing import Final

from common.bus import topics
from services.view.ui import colours, gauges, widgets
from services.view.ui.panel import HudFrame, Panel
from services.view.ui.widgets import MARGIN, PADDING, Rect

_WIDTH: Final = 184


class VitalsPanel(Panel):
    def draw(self, frame: HudFrame) -> None:
        overlay, character = frame.overlay, self.ui.client.character
        if not (character and character.guid):
            return
        unit, step, edge = overlay.unit, overlay.line_height, (MARGIN + PADDING) * overlay.unit
        name, level = widgets.shown_name(character.name), self.ui.client.state(topics.Progress).level
        rank = f"  Level {level}" if level else ""
        width, pitch = max(_WIDTH * unit, overlay.text_width(name + rank)), step + 2 * unit
        widgets.backdrop(overlay, Rect(edge, edge, width, step + 3 * pitch))
        overlay.text(edge, edge - 2 * unit, name, colours.WHITE)
        overlay.text(edge + width, edge - 2 * unit, rank, colours.GREY, 1.0)
        for number, (kind, colour) in enumerate(gauges.VITAL_COLOURS.items(), 1):
            vital: topics.Vital = getattr(character, kind)
            text = f"{kind.title()}  {vital.current} / {vital.maximum}" if vital.maximum else ""
            area = Rect(edge, edge + number * pitch, width, step)
            gauges.gauge(overlay, area, gauges.share_of(vital), colour, text)
