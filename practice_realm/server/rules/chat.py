"""Speech, tells and emotes, and the commands that begin with @."""

from collections.abc import Callable
from typing import Final, NamedTuple

from common.coordinates import parse_place
from common.errors import DrudgeError
from common.messages.chat import Speech, Told
from common.messages.layout import Message
from common.messages.weenie_errors import WeenieError
from practice_realm.server.rules.movement import teleport
from practice_realm.server.world.player import HELP, TELL_SENT, Player
from practice_realm.server.world.spawn_plan import standing_place

EARSHOT: Final = 96.0
MAX_TEXT: Final = 10_000  # characters; longer speech is dropped

_NOT_A_COMMAND, _NOBODY_OF_THAT_NAME = 0x0026, 0x052B


def say_nearby(player: Player, message: Message) -> None:
    for listener in player.observers.values():
        if player.position.distance_to(listener.position) <= EARSHOT:
            listener.connection.send(message)


def talk(player: Player, text: str) -> None:
    if text.startswith("@"):
        _obey(player, *(text[1:].split() or [""]))
    else:
        say_nearby(player, Speech(text, player.name, player.guid))


def tell(player: Player, text: str, name: str) -> None:
    listener = player.world.player_named(name)
    if listener is None:
        player.send_event(WeenieError(_NOBODY_OF_THAT_NAME))
        return
    if listener is not player:
        player.inform(f'You tell {listener.name}, "{text}"', TELL_SENT)
    listener.send_event(Told(text, player.name, player.guid, listener.guid))


def as_ace_reads(text: str, message: bytes) -> str | None:
    """ACE takes text for UTF-8. In any other encoding it loses each accent, or the lot if one comes last."""
    if len(text) > MAX_TEXT:
        return None
    if text.encode(errors="replace") in message:
        return text
    return text.encode("ascii", errors="replace").decode() if text[-1].isascii() else None


class _Command(NamedTuple):
    run: Callable[[Player, list[str]], None]
    least_words: int
    purpose: str
    usage: str


def _obey(player: Player, name: str, *words: str) -> None:
    command = _COMMANDS.get(name.lower())
    if command is None:
        player.inform(f"Unknown command: {name}", HELP)
    elif len(words) < command.least_words:
        player.inform(
            f"Invalid parameter count: it takes at least {command.least_words} words, not {len(words)}.", HELP
        )
        player.inform(f"@{name.lower()} - {command.purpose}")
        player.inform(f"Usage: @{name.lower()} {command.usage}")
    else:
        command.run(player, list(words))


def _go(player: Player, words: list[str]) -> None:
    try:
        teleport(player, standing_place(player.world.static_world, *parse_place(" ".join(words))))
    except DrudgeError as error:
        player.inform(str(error))


def _help(player: Player, words: list[str]) -> None:
    name = words[0].lower().removeprefix("@") if words else "commands"
    if name == "commands":
        player.inform("".join(f"@{name} - {command.purpose}\n" for name, command in _COMMANDS.items()))
    elif command := _COMMANDS.get(name):
        player.inform(f"@{name} - {command.purpose}\nUsage: @{name} {command.usage}\n")
    else:
        player.inform(f"Unknown command: {words[0]}", HELP)
        player.send_event(WeenieError(_NOT_A_COMMAND))


_COMMANDS: Final = {
    "acehelp": _Command(_help, 0, "Lists the commands, or explains one.", "(command)"),
    "acecommands": _Command(lambda player, _: _help(player, []), 0, "Lists the commands.", ""),
    "tele": _Command(_go, 1, "Teleports you to map coordinates.", "42.1N, 33.6E"),
    "teleloc": _Command(_go, 4, "Teleports you to a place as /loc prints it.", "cell [x y z] (qw qx qy qz)"),
}
