"""What a line typed into the chat asks for."""

from typing import Final, NamedTuple

COMMANDS: Final = (
    "/tell NAME, TEXT  ·  /reply TEXT  ·  /emote NAME  ·  /yes  ·  /no  ·  /loc  ·  @COMMAND for the server"
)


class Speak(NamedTuple):
    text: str
    to: str = ""
    literal: bool = False  # a leading @ does not make it a command


class Reply(NamedTuple):
    yes: bool


class Gesture(NamedTuple):
    name: str


class ShowLocation(NamedTuple):
    pass


class Advice(NamedTuple):
    text: str


def understand(line: str, last_teller: str) -> Speak | Reply | Gesture | ShowLocation | Advice:
    """As in the retail client, our own commands may begin with @ too. The server gets every other @."""
    if not line.startswith(("/", "@")):
        return Speak(line)
    command, _, rest = line[1:].partition(" ")
    rest = rest.strip()
    match command.lower():
        case "tell" | "t":
            name, _, text = (part.strip() for part in rest.partition("," if "," in rest else " "))
            return Speak(text, name) if name and text else Advice("Write it as: /tell NAME, TEXT")
        case "reply" | "r":
            if not last_teller:
                return Advice("Nobody has told you anything yet.")
            return Speak(rest, last_teller) if rest else Advice("Write it as: /reply TEXT")
        case "say" | "s":
            return Speak(rest, literal=True) if rest else Advice("Write it as: /say TEXT")
        case "emote" | "e":
            return Gesture(rest) if rest else Advice("Write it as: /emote wave")
        case "yes" | "no" if line.startswith("/"):
            return Reply(command.lower() == "yes")
        case "loc":
            return ShowLocation()
        case _ if line.startswith("@"):
            return Speak(line)
        case "help" | "?":
            return Advice(COMMANDS)
    return Advice(f"There is no /{command}. Try {COMMANDS}")
