"""Which task carries out which command."""

from collections.abc import Callable
from typing import Any, Final

from common.bus import topics
from services.sim.character import Character
from services.sim.motion.controller import Controller
from services.sim.tasks import gestures, speech, travel
from services.sim.tasks.task import Steps

_Task = Callable[[Character, Controller, Any], Steps]

_MOVEMENTS: Final[dict[type, _Task]] = {  # one at a time
    topics.Move: gestures.move,
    topics.Face: gestures.face,
    topics.Jump: gestures.jump,
    topics.Emote: gestures.emote,
    topics.Cancel: gestures.stop,
    topics.GoTo: travel.go_to,
    topics.Follow: travel.follow,
    topics.Use: travel.go_and_use,
}
_ALL: Final[dict[type, _Task]] = _MOVEMENTS | {
    topics.Say: speech.say,
    topics.ServerCommand: speech.server_command,
    topics.Answer: speech.answer,
    topics.SendAction: speech.send_action,
}


def moves(command: topics.Command) -> bool:
    return type(command) in _MOVEMENTS


def start(character: Character, controller: Controller, command: topics.Command) -> Steps:
    return _ALL[type(command)](character, controller, command)
