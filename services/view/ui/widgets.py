"""The pieces that several panels draw: backdrops, banners and tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from common.text import printable
from services.view.ui.colours import BACKDROP, GOLD, WHITE, Colour

if TYPE_CHECKING:
    from services.view.ui.canvas import HudCanvas

MARGIN: Final = 12  # between a backdrop and the window's edge
PADDING: Final = 7  # between a backdrop's edge and its contents
LONGEST_NAME: Final = 48


class Rect(NamedTuple):
    """In pixels from the top left."""

    left: float = 0.0
    top: float = 0.0
    width: float = 0.0
    height: float = 0.0

    def contains(self, x: float, y: float) -> bool:
        return 0 <= x - self.left < self.width and 0 <= y - self.top < self.height


def shown_name(name: str) -> str:
    return printable(name[:LONGEST_NAME])


def backdrop(canvas: HudCanvas, contents: Rect, strength: float = 1.0) -> Rect:
    """Draws a dark box behind the contents, and returns its bounds. `strength` scales its opacity."""
    pad = PADDING * canvas.unit
    left, top, width, height = contents
    bounds = Rect(left - pad, top - pad, width + 2 * pad, height + 2 * pad)
    canvas.box(*bounds, (*BACKDROP[:3], BACKDROP[3] * strength))
    return bounds


def banner(canvas: HudCanvas, text: str, top: float, colour: Colour = WHITE) -> None:
    """Draws centred text on a backdrop."""
    rows = canvas.glyphs.wrap(text, canvas.width * 0.7)
    width, step = max(canvas.glyphs.run(row).width for row in rows), canvas.glyphs.line_height
    backdrop(canvas, Rect((canvas.width - width) / 2, top, width, step * len(rows)))
    for number, row in enumerate(rows):
        canvas.text(canvas.width / 2, top + step * number, row, colour, 0.5)


def table(canvas: HudCanvas, rows: Sequence[tuple[str, str]], top: float | None = None) -> Rect:
    """Draws two columns at the left edge below `top`, or else in the middle. Returns their bounds."""
    gap, step = 18 * canvas.unit, canvas.glyphs.line_height
    first, second = (max(canvas.glyphs.run(row[column]).width for row in rows) for column in (0, 1))
    width, height = first + gap + second, step * len(rows)
    if top is None:
        left, top = (canvas.width - width) / 2, max((canvas.height - height) / 2, 0.0)
    else:
        left, top = (MARGIN + PADDING) * canvas.unit, top + MARGIN * canvas.unit
    bounds = backdrop(canvas, Rect(left, top, width, height), 1.45)
    for number, (label, value) in enumerate(rows):
        canvas.text(left, top + step * number, label, GOLD)
        canvas.text(left + first + gap, top + step * number, value, WHITE)
    return bounds
