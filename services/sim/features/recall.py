"""The recalls that need no spell, such as the retail client's /lifestone."""

import math
from collections.abc import Iterator
from typing import Final

from common.bus import topics
from common.messages import chat, magic, weenie_errors
from common.messages.flags import ChatType
from common.messages.layout import Action
from services.sim.character.asking import ready
from services.sim.character.character import Character
from services.sim.character.feature import Feature, Lane, refusal, task
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.modes import enter_mode
from services.sim.features.weapons import revived
from services.sim.motion.controller import Controller

RECALL_ACTIONS: Final[dict[topics.RecallPlace, Action]] = {
    "lifestone": magic.RecallToLifestone(),
    "marketplace": magic.RecallToMarketplace(),
    "house": magic.RecallToHouse(),
    "mansion": magic.RecallToMansion(),
    "hometown": magic.RecallToAllegianceTown(),
}
_NO_LIFESTONE: Final = chat.SystemChat(
    "Your spirit has not been attuned to a sanctuary location.", ChatType.BROADCAST
)
_BUSY: Final = weenie_errors.WeenieError(weenie_errors.TOO_BUSY)
_MOVED: Final = weenie_errors.WeenieError(weenie_errors.MOVED_TOO_FAR)
_LONGEST_RECALL: Final = 30.0  # seconds
_TRIES_WHILE_BUSY: Final = 20  # a second apart


class RecallFeature(Feature):
    @task(topics.Recall, Lane.MOVEMENT)
    def _recall(self, command: topics.Recall) -> Task[None]:
        yield from recall(self.character, self.controller, command.place)


def recall(character: Character, controller: Controller, place: topics.RecallPlace) -> Task[None]:
    yield from revived(character)
    yield from enter_mode(character, controller, "peace")
    with character.committing(at_once=False):
        yield from through_teleport(character, _ask(character, RECALL_ACTIONS[place]))


def _ask(character: Character, action: Action) -> Task[None]:
    """Only the teleport shows that it has worked, so this can only fail."""
    with character.listening(weenie_errors.WeenieError) as inbox:
        for _ in range(_TRIES_WHILE_BUSY):
            yield from ready(character)
            character.send(action)
            character.committed = True
            answers = yield from character.receipt(weenie_errors.WeenieError, chat.SystemChat)
            if _BUSY not in answers:
                break
            character.committed = False
            yield from character.sleep(1.0)
        if _NO_LIFESTONE in answers:
            raise TaskFailed("refused", "There is no life stone to recall to. Use one first.")
        answers = [each for each in answers if each != _MOVED]  # so soon, it ends an earlier recall
        inbox.messages.clear()
        if not any(_errors(answers)):
            yield from character.wait_until(lambda: _MOVED in inbox.messages, _LONGEST_RECALL, inbox)
            yield from character.receipt()  # the server or net may only have stalled
            answers = [each for each in inbox.messages if each == _MOVED]
    raise refusal(answers, "The server did not teleport the character.")


def through_teleport(character: Character, recall: Task[object]) -> Task[None]:
    """Runs a task that ends in a teleport once it is `committed`, and returns on the other side."""
    try:
        yield from recall
    except TaskFailed as failure:
        if failure.kind != "teleported" or not character.committed:
            raise
    yield from character.wait_until(lambda: character.arrived, math.inf)


def _errors(answers: list[object]) -> Iterator[int]:
    codes = (each.error for each in answers if isinstance(each, weenie_errors.WeenieError))
    return (code for code in codes if code not in weenie_errors.NO_NEWS)
