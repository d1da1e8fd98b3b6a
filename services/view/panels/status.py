"""The banner that says why the character cannot be played just now."""

from services.view.ui import widgets
from services.view.ui.panel import HudFrame, Panel


class StatusPanel(Panel):
    @property
    def visible(self) -> bool:
        return bool(self.ui.client.status_message)

    def draw(self, frame: HudFrame) -> None:
        widgets.banner(frame.overlay, self.ui.client.status_message, frame.overlay.height * 0.3)
