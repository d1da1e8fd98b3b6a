"""The HUD: makes the panels, passes the sim's messages to them, and has ImGui lay them out."""

from msgspec import Struct

from common.handlers import Dispatcher
from services.view.camera import Camera
from services.view.client_state import ClientState
from services.view.config import ViewConfig, key_bindings
from services.view.panels import PANELS
from services.view.ui.movement_keys import MovementKeys
from services.view.ui.overlay import DepthRange, Overlay
from services.view.ui.panel import DrawnWorld, HudFrame, UiState
from services.view.ui.saved import Saved
from services.view.ui.window_panel import WindowPanel


class Hud:
    def __init__(
        self, config: ViewConfig, client: ClientState, camera: Camera, saved: Saved | None = None
    ) -> None:
        movement, bindings = MovementKeys(config.run_by_default), key_bindings(config.keys)
        self.ui = UiState(client, camera, movement, bindings, not config.screenshot, saved or Saved())
        self.ui.panels = [kind(self.ui) for kind in PANELS]
        self._dispatcher = Dispatcher(self.ui.panels)
        self.world: DrawnWorld | None = None  # under the panels in the last frame
        self.depths: list[DepthRange] = []  # of the last layout

    def receive(self, message: Struct, arrived: float) -> None:
        """Updates the client's state and then tells the panels, unless it is about another character."""
        client, self.ui.now = self.ui.client, arrived
        client.apply(message)
        if getattr(message, "account", client.account) == client.account:
            self._dispatcher.dispatch(message)

    def update(self, seconds: float) -> None:
        for panel in self.ui.panels:
            panel.update(seconds)

    def lay_out(self, now: float) -> None:
        self.ui.now = now
        self.ui.gui.lay_out(now, self._draw_panels)

    def close_top_window(self) -> bool:
        """Gives whether there was one to close."""
        windows = [each for each in self.ui.panels if isinstance(each, WindowPanel)]
        closable = [each for each in windows if each.CLOSABLE and each.visible]
        if closable:
            max(closable, key=lambda window: window.raised_in).close()
        return bool(closable)

    def _draw_panels(self) -> None:
        frame = HudFrame(Overlay(self.ui.gui), self.world)
        for panel in self.ui.panels:
            if panel.visible:
                panel.draw(frame)
        for panel in self.ui.panels:
            panel.draw_tooltips(frame)
        self.depths = frame.overlay.depths
