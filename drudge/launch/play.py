"""`drudge play`: one character, with a window, a bot, both or neither."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Final

from common.bus.topics import CharacterInfo
from common.errors import DrudgeError
from common.instance import Instance
from common.settings import Settings
from drudge.launch import configs, session
from drudge.launch.dat_choice import GuessCheck
from drudge.launch.processes import Assignment, BotsConfig
from drudge.launch.watching import launching, preparing, supervise
from drudge.routes import read_route

log = logging.getLogger(__name__)

_EXAMPLE: Final = Path(__file__).parent.parent / "bots" / "demo.py"


def assignment_for(
    bot: Path | None, route: Path | None, allow_chat: bool, character: str = ""
) -> Assignment | None:
    """Faults in the files show here, before anything is started."""
    if route:
        read_route(route)
        return Assignment(character, route=str(route.absolute()), allow_chat=allow_chat)
    if bot and not bot.is_file():
        raise DrudgeError(f"There is no bot file {bot}. Check the path.")
    return Assignment(character, str(bot.absolute())) if bot else None


def play(
    settings: Settings,
    headless: bool,
    assignment: Assignment | None,
    record: Path | None,
    say: Callable[[str], None],
    arguments: tuple[bytes, ...] = (),
) -> int:
    """Returns the exit status. The `arguments` are the bot file's."""
    instance = Instance(settings.instance)
    if not headless and not configs.has_display():
        say(f"There is no display, so {'the bot' if assignment else 'a short example bot'} runs headless.")
        headless, assignment = True, assignment or Assignment(bot=str(_EXAMPLE))
    instance.refuse_if_running("launcher")
    with preparing(instance):
        choice, account = configs.dat_choice(settings), configs.account(settings)
    dats, guess = str(choice.folder), GuessCheck(choice)
    with launching(instance) as (launcher, stop):
        session.start_core(launcher, settings, dats, [account], assignment is not None, record)
        if assignment:
            launcher.start(
                "bot", lambda _: BotsConfig(instance.name, [assignment], launched=True, arguments=arguments)
            )
        if not headless:
            launcher.start("view", lambda _: configs.view(settings, dats))
        how_to_quit = f"Ctrl+C here, or `drudge stop{instance.flag}`, logs off and quits."
        shown = ""
        for replica in supervise(launcher, stop):
            guess.check(replica)
            character = replica.find("")
            if character and (line := _news(character, "" if assignment else how_to_quit)) not in ("", shown):
                log.info("%s", line)
                say(shown := line)
            if launcher.ended.pop("view", None) is not None:
                say(f"The view is closed; the character stays. `drudge view{instance.flag}` reopens it.")
            # If the login has failed, net is about to say why, which is the better message.
            if "bot" in launcher.ended and not (character and character.state == "failed"):
                return _status_of_bot(launcher.ended["bot"], say)
    return 0


def _news(character: CharacterInfo, how_to_quit: str) -> str:
    if character.state == "in_world":
        return f"{character.name} is in the world. {how_to_quit}".strip()
    return character.detail if character.state in ("offline", "connecting") else ""


def _status_of_bot(status: int, say: Callable[[str], None]) -> int:
    if status < 0:
        say(f"The bot was ended by signal {-status}.")
    return 1 if status else 0
