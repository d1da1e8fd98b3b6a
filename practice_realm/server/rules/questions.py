"""Yes/no questions that the server puts to a player. One of each kind can be open at a time."""

from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

from common.handlers import on
from common.messages.questions import (
    ConfirmationDone,
    ConfirmationRequest,
    ConfirmationResponse,
)
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_PATIENCE: Final = 30.0


class _OpenQuestion(NamedTuple):
    context: int
    answered: Callable[[bool], None]
    lapsed: Callable[[], None] | None


class QuestionRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.open: dict[int, _OpenQuestion] = {}  # by kind
        self._asked = 0

    def ask(
        self, kind: int, text: str, answered: Callable[[bool], None], lapsed: Callable[[], None] | None = None
    ) -> bool:
        """False if a question of this kind is still open.

        A question with a `lapsed` is closed after 30 s. Any other stays open until the client answers it.
        """
        self._asked += 1
        if kind in self.open:
            return False
        question = self.open[kind] = _OpenQuestion(self._asked, answered, lapsed)
        self.player.send_event(ConfirmationRequest(kind, question.context, text))
        self.scheduler.after(_PATIENCE, partial(self._lapse, kind, question))
        return True

    @on(ConfirmationResponse)
    def _answer(self, response: ConfirmationResponse) -> None:
        question = self.open.get(response.kind)
        if question and question.context == response.context:
            del self.open[response.kind]
            question.answered(bool(response.yes))

    def _lapse(self, kind: int, question: _OpenQuestion) -> None:
        if self.open.get(kind) is not question or self.player.leaving:
            return
        self.player.send_event(ConfirmationDone(kind, question.context))
        if question.lapsed:
            del self.open[kind]
            question.lapsed()
        else:
            self.player.inform("The time for an answer has run out.")
