"""The banner that says why the character cannot be played just now."""

from common.bus import topics
from services.view.ui import widgets
from services.view.ui.panel import HudFrame, Panel


class StatusPanel(Panel):
    @property
    def visible(self) -> bool:
        client = self.ui.client
        choosing = client.replica.connected and client.state(topics.Lobby).waiting
        return bool(client.status_message) and not choosing

    def draw(self, frame: HudFrame) -> None:
        widgets.banner(frame.overlay, self.ui.client.status_message, frame.overlay.height * 0.3)
