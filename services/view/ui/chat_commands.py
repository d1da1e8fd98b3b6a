"""The /commands that can be typed into the chat, declared with `@chat_command`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from common.handlers import Method, marked
from common.position import Position
from services.view.client_state import ClientState


class ChatCommandError(Exception):
    """A typed line was not carried out. The chat shows the message."""


class ChatCommand(NamedTuple):
    names: tuple[str, ...]
    arguments: str
    listed: bool
    prefixes: str


def chat_command(
    *names: str, arguments: str = "", listed: bool = True, prefixes: str = "/@"
) -> Callable[[Method], Method]:
    """Marks a panel's method as a command. It is given the rest of the line.

    If it is `listed`, the help shows its first name and its `arguments`. As in the retail client, a command
    may begin with @ too, unless `prefixes` leaves that form to the server.
    """

    def mark(method: Method) -> Method:
        method.__dict__["chat_command"] = ChatCommand(names, arguments, listed, prefixes)
        return method

    return mark


def listed_commands(panels: Iterable[object]) -> list[ChatCommand]:
    return [command for panel in panels for command, _ in marked(panel, "chat_command") if command.listed]


def find_command(panels: Iterable[object], word: str) -> Callable[[str], None] | None:
    """The method for a line's first word, such as "/tell"."""
    for panel in panels:
        for command, method in marked(panel, "chat_command"):
            if word[0] in command.prefixes and word[1:].lower() in command.names:
                return method
    return None


def require_in_world(client: ClientState) -> Position:
    """The character's position. Raises ChatCommandError if it has none."""
    if client.position is None:
        raise ChatCommandError("The character is not in the world, so that was not sent.")
    return client.position
