"""The radar, with the map coordinates beneath it."""

import cmath
import math
from itertools import islice
from typing import Final

from common.coordinates import map_text
from services.view.ui import colours
from services.view.ui.overlay import packed
from services.view.ui.panel import HudFrame, Panel
from services.view.ui.widgets import MARGIN

RANGE: Final = 75.0  # metres

_MOST_BLIPS: Final = 200
_RING: Final = (1.0, 1.0, 1.0, 0.05)
_OWN_BLIP: Final = (0.45, 1.0, 0.5, 1.0)
_COMPASS: Final = (("N", 1j), ("E", 1), ("S", -1j), ("W", -1))


class RadarPanel(Panel):
    """Offsets are complex numbers, east + north × i, so that turning them is multiplying."""

    def draw(self, frame: HudFrame) -> None:
        overlay, world, unit = frame.overlay, frame.world, frame.overlay.unit
        if world is None:
            return
        radius = 62 * unit
        x, y = overlay.width - MARGIN * unit - radius, MARGIN * unit + radius
        for fraction, colour in ((1.0, colours.BACKDROP), (2 / 3, _RING), (1 / 3, _RING)):
            overlay.disc(x, y, radius * fraction, colour)
        turn = cmath.rect(1.0, math.radians(world.view.heading))
        for letter, direction in _COMPASS:
            at = direction * turn * (radius - 10 * unit)
            colour = colours.GOLD if letter == "N" else colours.FAINT
            overlay.text(x + at.real, y - at.imag - overlay.line_height / 2, letter, colour, 0.5)
        markers, scale = self.ui.markers.by_guid, turn * (radius - 3 * unit) / RANGE
        near = world.state.bodies.neighbours(world.state.player, RANGE)
        blips = ((guid, offset) for guid, offset in near if guid in markers and markers[guid].on_radar)
        for guid, offset in islice(blips, _MOST_BLIPS):
            at, (colour, sides, _) = offset * scale, markers[guid].style
            centre = x + at.real, y - at.imag
            overlay.draw_list.add_ngon_filled(centre, (2.5 if sides > 4 else 4) * unit, packed(colour), sides)
            if guid == self.ui.selected:
                overlay.draw_list.add_circle(centre, 6 * unit, packed(colours.GOLD), thickness=1.5 * unit)
        overlay.disc(x, y, 3 * unit, _OWN_BLIP)
        place = map_text(world.state.bodies.position(world.state.player)) or "Indoors"
        overlay.text(x, y + radius + 3 * unit, place, colours.WHITE, 0.5)
