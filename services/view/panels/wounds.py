"""The red flash at the window's edges when the character is hurt, and the banner when it has died."""

import math
from typing import Final

from common.bus import topics
from common.handlers import on
from services.view.ui import colours, widgets
from services.view.ui.gauges import share_of
from services.view.ui.overlay import packed
from services.view.ui.panel import HudFrame, Panel

FLASH_SECONDS: Final = 0.7
LOW_HEALTH: Final = 0.25  # below this share, the edges stay red

_RED: Final = (0.75, 0.0, 0.0)


class WoundsPanel(Panel):
    _health = topics.Vital()
    _hurt_at = -math.inf
    _severity = 0.0

    @on(topics.CharacterInfo)
    def _note_health(self, info: topics.CharacterInfo) -> None:
        """By the health itself, since a fall and a killing blow have no report."""
        before, self._health = self._health, info.health
        if (lost := before.current - info.health.current) > 0 and 0 < before.maximum <= info.health.maximum:
            self._hurt_at, self._severity = self.ui.now, min(0.45 + lost / before.maximum, 0.8)

    @property
    def redness(self) -> float:
        flash = self._severity * min(max(1 - (self.ui.now - self._hurt_at) / FLASH_SECONDS, 0.0), 1.0)
        low = self._health.maximum > 0 and share_of(self._health) < LOW_HEALTH
        return max(flash, 0.3 * low)

    @property
    def visible(self) -> bool:
        return self.ui.interactive and self.redness > 0

    def draw(self, frame: HudFrame) -> None:
        overlay, red, clear = frame.overlay, packed((*_RED, self.redness)), packed((*_RED, 0.0))
        width, height, fill = overlay.width, overlay.height, overlay.draw_list.add_rect_filled_multi_color
        depth = min(width, height) * 0.22
        fill((0, 0), (width, depth), red, red, clear, clear)
        fill((0, height - depth), (width, height), clear, clear, red, red)
        fill((0, 0), (depth, height), red, clear, clear, red)
        fill((width - depth, 0), (width, height), clear, red, red, clear)
        if frame.world and self.ui.client.state(topics.CombatState).dead:
            widgets.banner(
                overlay, "You have died. You will wake at your life stone.", height * 0.3, colours.BAD
            )
