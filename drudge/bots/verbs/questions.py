"""The server's yes/no questions."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from common.bus import topics
from common.bus.node import Joined
from common.handlers import on
from drudge.bots import arguments
from drudge.bots.errors import RefusedError
from drudge.bots.events import Event
from drudge.bots.session import CharacterSession
from drudge.bots.verbs.base import Verbs


@dataclass(frozen=True)
class Question(Event):
    """A yes/no question from the server. If nobody answers, it lapses after 30 s and the answer is no."""

    text: str
    _answer: Callable[[bool, float | None], Awaitable[None]] = field(repr=False, compare=False)
    inviter: str | None = None  # the player's name, if it is an invitation to a fellowship

    async def answer(self, yes: bool, *, timeout: float | None = 30.0) -> None:
        """Raises RefusedError if the question has lapsed, or has been answered already."""
        await self._answer(yes, timeout)


class QuestionVerbs(Verbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._questions: dict[int, object] = {}  # a token for each, since ids repeat after a new login

    @on(topics.OpenQuestions)
    def _announce_questions(self, state: topics.OpenQuestions) -> None:
        before, self._questions = self._questions, {}
        for question in state.questions:
            token = self._questions[question.id] = before.get(question.id) or object()
            if question.id not in before and not self._answer_unasked(question):
                answer = partial(self._answer, question.id, token)
                self._session.emit(Question(question.text, answer, question.inviter or None))

    def _answer_unasked(self, question: topics.OpenQuestion) -> bool:
        """Whether the bot has given its answer in advance. A feature that lets it do so sends that here."""
        return False

    @on(Joined)
    def _forget_questions(self, _: Joined) -> None:
        self._questions.clear()

    async def _answer(self, number: int, token: object, yes: bool, timeout: float | None) -> None:
        if yes is None:
            raise arguments.wrong_type("yes", "True or False", yes)
        command = topics.Answer(number, arguments.flag("yes", yes), account=self.account)
        if self._questions.get(number) is not token:
            raise RefusedError("That question has lapsed, or has been answered already.")
        await self._do(command, "answering", timeout)
