"""The key that hides the panels, for a clear view of the world."""

from services.view.ui.key_actions import key_action
from services.view.ui.panel import Panel


class VisibilityPanel(Panel):
    HELP = (("{panes}", "Hide the panes"),)

    @key_action("panes", "f2")
    def _toggle(self) -> None:
        self.ui.panels_shown = not self.ui.panels_shown
