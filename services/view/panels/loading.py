"""The banner that says that something near the character is still loading."""

from services.view.ui import widgets
from services.view.ui.panel import HudFrame, Panel


class LoadingPanel(Panel):
    @property
    def visible(self) -> bool:
        return True

    def draw(self, frame: HudFrame) -> None:
        if frame.world and frame.world.scene.loading_nearby:
            widgets.banner(frame.overlay, "Loading…", 58 * frame.overlay.unit)
