"""The banner that says why the character cannot be played just now."""

from services.view.ui import widgets
from services.view.ui.panel import HudFrame, Panel


class StatusPanel(Panel):
    CENTRED = True

    @property
    def visible(self) -> bool:
        return bool(self.ui.client.status_message)

    def draw(self, frame: HudFrame) -> None:
        widgets.banner(frame.canvas, self.ui.client.status_message, frame.canvas.height * 0.3)
