"""Selecting an object and using it."""

import math

from common.bus import topics
from common.bus.reliable_channel import Joined
from common.handlers import on
from common.position import Position
from services.view.ui.gui import DOUBLE_CLICK_SECONDS
from services.view.ui.item_choices import use_object
from services.view.ui.key_actions import key_action
from services.view.ui.panel import Panel


class UsePanel(Panel):
    HELP = (
        ("{use}", "Use what is selected, or the nearest thing"),
        ("Click", "Select an object, or go to a place"),
        ("Double-click", "Use, open, pick up, attack or trade with it"),
    )

    _clicked_at = -math.inf

    @key_action("use", "e")
    def _use_selected(self) -> None:
        use_object(self.ui, self.ui.selected)

    @on(topics.ObjectSeen, topics.ObjectGone, topics.ObjectsListed, Joined)
    def _deselect_if_gone(self, _: object) -> None:
        """What has been picked up is gone from the world too."""
        info = self.ui.client.objects.get(self.ui.selected)
        if info is None or info.container or info.parent:
            self.ui.selected = 0

    def click_world(self, guid: int, place: Position | None) -> None:
        ui = self.ui
        double = guid == ui.selected and ui.now - self._clicked_at < DOUBLE_CLICK_SECONDS
        ui.selected, self._clicked_at = guid, -math.inf if double else ui.now
        if guid and double and not any(panel.double_click(guid) for panel in reversed(ui.panels)):
            self._use_selected()

    def escape(self) -> bool:
        self.ui.selected = 0
        return False  # the same press also stops the character
