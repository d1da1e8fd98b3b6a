"""Bars that are drawn over the world: vitals, a target's health, and the power of a jump or a blow."""

from typing import Final

from common.bus.topics import Vital
from services.view.ui import colours, widgets
from services.view.ui.colours import Colour
from services.view.ui.overlay import Overlay
from services.view.ui.widgets import Rect

VITAL_COLOURS: Final = {
    "health": (0.74, 0.17, 0.15, 1.0),
    "stamina": (0.72, 0.52, 0.1, 1.0),
    "mana": (0.2, 0.4, 0.82, 1.0),
}

_EMPTY: Final = (0.0, 0.0, 0.0, 0.55)
_POWER: Final = (0.85, 0.5, 0.12, 1.0)
_POWER_WIDTH: Final = 200
_ROOM_FOR_PANELS: Final = 210  # the chat, and the power bar and a line of text above it
_SMALL_TEXT: Final = 0.88


def share_of(vital: Vital) -> float:
    return min(max(vital.current / vital.maximum, 0.0), 1.0) if vital.maximum > 0 else 0.0


def gauge(overlay: Overlay, area: Rect, fraction: float, colour: Colour, text: str = "") -> None:
    left, top, width, height = area
    overlay.box(left, top, width, height, _EMPTY)
    overlay.box(left, top, width * fraction, height, colour)
    if text:
        top += (height - overlay.line_height * _SMALL_TEXT) / 2
        overlay.text(left + width / 2, top, text, colours.WHITE, 0.5, size=_SMALL_TEXT)


def power_bar_top(overlay: Overlay) -> float:
    """Just below the character, where the player is looking, but in a low window above the panels."""
    return min(overlay.height * 0.69, overlay.height - _ROOM_FOR_PANELS * overlay.unit)


def power_bar(overlay: Overlay, fraction: float, name: str) -> None:
    width = _POWER_WIDTH * overlay.unit
    area = Rect((overlay.width - width) / 2, power_bar_top(overlay), width, overlay.line_height)
    widgets.backdrop(overlay, area)
    gauge(overlay, area, fraction, _POWER, f"{name} {fraction:.0%}")
