"""The HUD: makes the panels, passes the sim's messages to them, and draws them over the world."""

from msgspec import Struct

from common.handlers import Dispatcher
from services.view.camera import Camera
from services.view.client_state import ClientState
from services.view.config import ViewConfig, key_bindings
from services.view.panels import PANELS
from services.view.ui.movement_keys import MovementKeys
from services.view.ui.panel import HudFrame, Panel, UiState


class Hud:
    def __init__(self, config: ViewConfig, client: ClientState, camera: Camera) -> None:
        movement, bindings = MovementKeys(config.run_by_default), key_bindings(config.keys)
        self.ui = UiState(client, camera, movement, bindings, interactive=not config.screenshot)
        self.ui.panels = [kind(self.ui) for kind in PANELS]
        self._dispatcher = Dispatcher(self.ui.panels)
        self._drawn: list[Panel] = []  # in the last frame
        self._size = (0, 0)

    def receive(self, message: Struct, arrived: float) -> None:
        """Updates the client's state and then tells the panels, unless it is about another character."""
        client, self.ui.now = self.ui.client, arrived
        client.apply(message)
        if getattr(message, "account", client.account) == client.account:
            self._dispatcher.dispatch(message)

    def update(self, seconds: float) -> None:
        for panel in self.ui.panels:
            panel.update(seconds)

    def draw(self, frame: HudFrame, now: float) -> None:
        self.ui.now, self._size = now, (frame.canvas.width, frame.canvas.height)
        visible = [panel for panel in self.ui.panels if panel.visible]
        covered = [panel for panel in visible if panel.CENTRED][:-1]
        self._drawn = [panel for panel in visible if panel not in covered]
        for panel in self._drawn:
            panel.draw(frame)

    def click(self, across: float, down: float) -> bool:
        """Offers the panels a click at those fractions of the window. Returns whether one took it."""
        width, height = self._size
        return any(panel.click(across * width, down * height) for panel in reversed(self._drawn))
