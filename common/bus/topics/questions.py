"""The server's yes/no questions."""

from msgspec import Struct

from common.bus.topics.base import Command, State, topic


class OpenQuestion(Struct, frozen=True):
    """A yes/no question that the server has asked, and that has neither been answered nor lapsed."""

    id: int
    text: str
    inviter: str = ""  # the player's name, if it is an invitation to a fellowship


@topic("sim.questions")
class OpenQuestions(State, frozen=True):
    questions: tuple[OpenQuestion, ...] = ()  # oldest first


@topic("client.answer")
class Answer(Command[None], frozen=True):
    question: int  # the id of an OpenQuestion
    yes: bool
