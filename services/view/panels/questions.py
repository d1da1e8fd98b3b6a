"""The server's yes/no questions: a window with two buttons, and /yes and /no."""

from typing import Final

from common.bus import topics
from common.text import printable
from services.view.ui import colours, imgui
from services.view.ui.chat_commands import ChatCommandError, chat_command, require_in_world
from services.view.ui.panel import HudFrame
from services.view.ui.window_panel import Placement, WindowPanel

_LONGEST_QUESTION: Final = 600
_WIDTH: Final = 380


class QuestionsPanel(WindowPanel):
    TITLE = "Question"
    PLACE = Placement((0.5, 0.25))
    CLOSABLE = False

    @chat_command("yes", prefixes="/")
    def _yes(self, _: str) -> None:
        self._answer(yes=True)

    @chat_command("no", prefixes="/")
    def _no(self, _: str) -> None:
        self._answer(yes=False)

    @property
    def is_open(self) -> bool:
        return self._question is not None and not self.ui.client.status_message

    def contents(self, frame: HudFrame) -> None:
        if question := self._question:
            width = min(_WIDTH * self.ui.gui.unit, 0.7 * self.ui.gui.size[0])
            imgui.push_text_wrap_pos(width)
            imgui.text_colored(colours.GOLD, printable(" ".join(question.text.split())[:_LONGEST_QUESTION]))
            imgui.pop_text_wrap_pos()
            imgui.push_id(str(question.id))  # so that a click begun on one question cannot answer the next
            for name, yes in (("Yes", True), ("No", False)):
                if imgui.button(name, (width / 2, 0)):
                    self.ui.client.command(topics.Answer, question=question.id, yes=yes)
                imgui.same_line()
            imgui.pop_id()

    @property
    def _question(self) -> topics.OpenQuestion | None:
        """The one to be answered next. It is the oldest, so that a new one cannot take its answer."""
        return next(iter(self.ui.client.state(topics.OpenQuestions).questions), None)

    def _answer(self, yes: bool) -> None:
        require_in_world(self.ui.client)
        if self._question is None:
            raise ChatCommandError("There is no question to answer.")
        self.ui.client.command(topics.Answer, question=self._question.id, yes=yes)
