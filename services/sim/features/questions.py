"""The server's yes/no questions."""

from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages.questions import (
    ALLEGIANCE,
    FELLOWSHIP,
    ConfirmationDone,
    ConfirmationRequest,
    ConfirmationResponse,
)
from services.sim.character.feature import Feature, task
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.fellowship import join

MAX_OPEN: Final = 16  # ACE has seven kinds, and one of each can be open

# Offers come with only the player's name. ACE closes these itself when they lapse.
_OFFERS: Final = {
    ALLEGIANCE: "{} offers to swear allegiance to you. Do you accept?",
    FELLOWSHIP: "{} invites you to a fellowship. Do you join?",
}


class QuestionsFeature(Feature):
    """A question's id is its kind and its context, in 32 bits each."""

    @on(ConfirmationRequest)
    def _ask(self, request: ConfirmationRequest) -> None:
        text = _OFFERS.get(request.kind, "{}").replace("{}", request.text)
        others = [each for each in self._open if each.id >> 32 != request.kind]
        inviter = request.text if request.kind == FELLOWSHIP else ""
        question = topics.OpenQuestion(request.kind << 32 | request.context, text, inviter)
        self.character.inform(text)
        self._keep([*others, question][-MAX_OPEN:])

    @on(ConfirmationDone)
    def _lapse(self, done: ConfirmationDone) -> None:
        """ACE keeps a question that has lapsed, and asks no other of its kind, until it gets an answer."""
        if self._close(done.kind << 32 | done.context) and done.kind not in _OFFERS:
            self.character.send(ConfirmationResponse(done.kind, done.context, False))

    @task(topics.Answer)
    def _answer(self, command: topics.Answer) -> Task[None]:
        too_late = TaskFailed("refused", "That question has lapsed, or has been answered already.")
        if not self._close(command.question):
            raise too_late
        kind, context = divmod(command.question, 1 << 32)
        response = ConfirmationResponse(kind, context, command.yes)
        with self.character.listening(ConfirmationDone) as lapsed:
            if kind == FELLOWSHIP and command.yes:
                yield from join(self.character, response)
            else:
                self.character.send(response)
                yield from self.character.receipt()
        if kind in _OFFERS and ConfirmationDone(kind, context) in lapsed.messages:
            raise too_late

    @property
    def _open(self) -> tuple[topics.OpenQuestion, ...]:
        return self.character.states.get(topics.OpenQuestions).questions

    def _keep(self, questions: list[topics.OpenQuestion]) -> None:
        self.character.states.set(topics.OpenQuestions(self.character.account, tuple(questions)))

    def _close(self, number: int) -> bool:
        """Whether it was open. ACE logs a second answer as an error."""
        before = self._open
        self._keep([each for each in before if each.id != number])
        return self._open != before
