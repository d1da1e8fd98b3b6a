"""The server's yes/no questions: a banner, and /yes and /no."""

from typing import Final

from common.bus import topics
from common.text import printable
from services.view.ui import colours, widgets
from services.view.ui.chat_commands import ChatCommandError, chat_command, require_in_world
from services.view.ui.panel import HudFrame, Panel

_LONGEST_QUESTION: Final = 600


class QuestionsPanel(Panel):
    CENTRED = True

    @chat_command("yes", prefixes="/")
    def _yes(self, _: str) -> None:
        self._answer(yes=True)

    @chat_command("no", prefixes="/")
    def _no(self, _: str) -> None:
        self._answer(yes=False)

    @property
    def visible(self) -> bool:
        return self._question is not None

    def draw(self, frame: HudFrame) -> None:
        if question := self._question:
            asked = printable(" ".join(question.text.split())[:_LONGEST_QUESTION])
            widgets.banner(
                frame.canvas, f"{asked}  Type /yes or /no.", frame.canvas.height * 0.2, colours.GOLD
            )

    @property
    def _question(self) -> topics.OpenQuestion | None:
        """The one to be answered next. It is the oldest, so that a new one cannot take its answer."""
        return next(iter(self.ui.client.state(topics.OpenQuestions).questions), None)

    def _answer(self, yes: bool) -> None:
        require_in_world(self.ui.client)
        if self._question is None:
            raise ChatCommandError("There is no question to answer.")
        self.ui.client.command(topics.Answer, question=self._question.id, yes=yes)
