"""The yes/no questions that the server has put to one character."""

from collections.abc import Callable
from typing import Final

from common.bus.topics import OpenQuestion
from common.messages.layout import Action
from common.messages.questions import (
    ALLEGIANCE,
    FELLOWSHIP,
    ConfirmationDone,
    ConfirmationRequest,
    ConfirmationResponse,
)

MAX_OPEN: Final = 16  # ACE has seven kinds

# Offers come with only the player's name. ACE closes these itself when they lapse.
OFFERS: Final = {
    ALLEGIANCE: "{} offers to swear allegiance to you. Do you accept?",
    FELLOWSHIP: "{} invites you to a fellowship. Do you join?",
}


class Questions:
    def __init__(self, send: Callable[[Action], None]) -> None:
        self._send = send
        self._by_kind: dict[int, OpenQuestion] = {}

    @property
    def open(self) -> tuple[OpenQuestion, ...]:
        return tuple(self._by_kind.values())

    def ask(self, request: ConfirmationRequest) -> OpenQuestion:
        text = OFFERS.get(request.kind, "{}").replace("{}", request.text)
        self._by_kind.pop(request.kind, None)
        self._by_kind[request.kind] = question = OpenQuestion(request.kind << 32 | request.context, text)
        if len(self._by_kind) > MAX_OPEN:
            del self._by_kind[next(iter(self._by_kind))]
        return question

    def lapse(self, done: ConfirmationDone) -> None:
        """ACE keeps a question that has lapsed, and asks no other of its kind, until it gets an answer."""
        response = self.close(done.kind << 32 | done.context, yes=False)
        if response and done.kind not in OFFERS:
            self._send(response)

    def close(self, number: int, yes: bool) -> ConfirmationResponse | None:
        """The action that answers it; None if it is not open, since ACE logs a second answer as an error."""
        kind, context = divmod(number, 1 << 32)
        if kind not in self._by_kind or self._by_kind[kind].id != number:
            return None
        del self._by_kind[kind]
        return ConfirmationResponse(kind, context, yes)
