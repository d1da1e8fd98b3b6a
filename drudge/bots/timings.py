"""How long each of a fleet's requests took, as the bots' process tells its launcher."""

from typing import Any, Final

from msgspec import Struct

from common.bus import topics
from common.instance import Instance
from common.instance.shared import Spool

# An action is named after its topic, which but for these is also the name of its verb.
_VERB_OF_TOPIC: Final = {
    "action": "send_action",
    "cancel": "stop",
    "history": "chat_history",
    "mode": "set_mode",
    "say_on_channel": "say",
    "store": "put",
}
BOT: Final = "bot"  # the name under which a bot's own failure is told


class Timing(Struct, frozen=True, array_like=True):
    name: str
    seconds: float | None  # None for a failure that took no time to speak of
    failure: str = ""


def action_name(command: topics.Command[Any]) -> str:
    if isinstance(command, topics.Say) and command.to:
        return "tell"
    name = topics.TOPICS[type(command)].name.removeprefix("client.")
    return _VERB_OF_TOPIC.get(name, name)


def timings_spool(instance: Instance) -> Spool[list[Timing]]:
    return Spool(instance.files, "timings", list[Timing])
