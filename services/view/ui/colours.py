"""The colours that several panels use."""

from typing import Final

Colour = tuple[float, float, float, float]  # red, green, blue and opacity

WHITE: Final = (1.0, 1.0, 1.0, 1.0)
GOLD: Final = (1.0, 0.85, 0.4, 1.0)
GREY: Final = (0.85, 0.87, 0.9, 0.9)
FAINT: Final = (1.0, 1.0, 1.0, 0.45)
PARCHMENT: Final = (0.94, 0.9, 0.8, 1.0)
MUTED: Final = (0.66, 0.61, 0.52, 1.0)
GOOD: Final = (0.55, 0.92, 0.55, 1.0)
BAD: Final = (1.0, 0.5, 0.42, 1.0)
BACKDROP: Final = (0.07, 0.06, 0.05, 0.62)
