"""The retail client's commands for the recalls that need no spell."""

from common.bus import topics
from services.view.ui.chat_commands import chat_command, require_in_world
from services.view.ui.panel import Panel


class RecallPanel(Panel):
    @chat_command("lifestone", "ls")
    def _to_life_stone(self, _: str) -> None:
        self._recall("lifestone")

    @chat_command("marketplace", "mp")
    def _to_marketplace(self, _: str) -> None:
        self._recall("marketplace")

    def _recall(self, place: topics.RecallPlace) -> None:
        require_in_world(self.ui.client)
        self.ui.movement.auto_run = False
        self.ui.client.command(topics.Recall, place=place)
