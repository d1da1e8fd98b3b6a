"""The /loc command, which shows the character's position and copies it to the clipboard."""

from common.coordinates import loc_text
from services.view.ui.chat_commands import chat_command, require_in_world
from services.view.ui.panel import Panel


class LocationPanel(Panel):
    @chat_command("loc")
    def _show_location(self, _: str) -> None:
        self.ui.to_copy = loc_text(require_in_world(self.ui.client))
        self.ui.note(f"Your location is: {self.ui.to_copy}")
