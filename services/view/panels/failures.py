"""A line in the chat that says why one of the player's commands failed."""

from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages.weenie_errors import without_code
from services.view.ui.panel import Panel

_REASONS: Final = {
    "no_path": "There is no way there.",
    "stuck": "Something is in the way.",
    "target_gone": "It is gone.",
    "refused": "That did not work.",
    "disconnected": "The character is not in the world.",
}


class FailuresPanel(Panel):
    @on(topics.Result)
    def _explain(self, result: topics.Result) -> None:
        if result.id in self.ui.client.sent_commands and result.failure in _REASONS:
            self.ui.note(without_code(result.detail, result.code) or _REASONS[result.failure])
