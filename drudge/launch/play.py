"""`drudge play`: one character, with a window, a bot, both or neither."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Final

from msgspec import structs

from common.errors import DrudgeError
from common.instance import Instance
from common.settings import Settings
from drudge.launch import configs, startup
from drudge.launch.dat_choice import IslandCheck
from drudge.launch.foreground import launching, preparing
from drudge.launch.processes import BotsConfig, BotSpec

if TYPE_CHECKING:
    from common.bus.topics import CharacterInfo

log = logging.getLogger(__name__)

_EXAMPLE: Final = Path(__file__).parent.parent / "bots" / "demo.py"


def bot_spec_for(
    bot: Path | None, route: Path | None, allow_chat: bool, character: str = "", hunt: Path | None = None
) -> BotSpec | None:
    """Faults in the files show here, before anything is started."""
    if hunt:
        from drudge.hunt_file import read_hunt  # which loads the whole API

        read_hunt(hunt)
        return BotSpec(character, allow_chat=allow_chat, hunt=str(hunt.absolute()))
    if route:
        from common.routes.nav import read_route

        read_route(route)
        return BotSpec(character, route=str(route.absolute()), allow_chat=allow_chat)
    if bot and not bot.is_file():
        raise DrudgeError(f"There is no bot file {bot}. Check the path.")
    return BotSpec(character, str(bot.absolute())) if bot else None


def play(
    settings: Settings,
    headless: bool,
    spec: BotSpec | None,
    record: Path | None,
    say: Callable[[str], None],
    arguments: tuple[bytes, ...] = (),
) -> int:
    """Returns the exit status. The `arguments` are the bot file's."""
    instance = Instance(settings.instance)
    if not headless and not configs.has_display():
        say(f"There is no display, so {'the bot' if spec else 'a short example bot'} runs headless.")
        headless, spec = True, spec or BotSpec(bot=str(_EXAMPLE))
    with preparing(instance):
        choice, account = configs.dat_choice(settings), configs.account(settings)
    account = structs.replace(account, ask=not (headless or spec))  # a bot must not wait for a click
    dats, island_check = str(choice.folder), IslandCheck(choice)
    with launching(instance) as (launcher, stop):
        startup.start_services(launcher, settings, dats, [account], spec is not None, record)
        if spec:
            launcher.start(
                "bot", lambda _: BotsConfig(instance.name, [spec], launched=True, arguments=arguments)
            )
        if not headless:
            launcher.start("view", lambda _: configs.view(settings, dats))
        from drudge.launch.supervising import supervise  # the bus loads while the processes start

        how_to_quit = f"Ctrl+C here, or `drudge stop{instance.flag}`, logs off and quits."
        shown = ""
        for replica in supervise(launcher, stop):
            island_check.check(replica)
            character = replica.find("")
            line = _status_line(character, "" if spec else how_to_quit) if character else ""
            if line and line != shown:
                log.info("%s", line)
                say(shown := line)
            if launcher.ended.pop("view", None) is not None:
                stays = "the character stays" if character and character.guid else "the game waits"
                say(f"The view is closed; {stays}. `drudge view{instance.flag}` reopens it.")
            # If the login has failed, net is about to say why, which is the better message.
            if "bot" in launcher.ended and not (character and character.state == "failed"):
                return _status_of_bot(launcher.ended["bot"], say)
    return 0


def _status_line(character: "CharacterInfo", how_to_quit: str) -> str:
    if character.state == "in_world":
        return f"{character.name} is in the world. {how_to_quit}".strip()
    return character.detail if character.state in ("offline", "connecting") else ""


def _status_of_bot(status: int, say: Callable[[str], None]) -> int:
    if status < 0:
        say(f"The bot was ended by signal {-status}.")
    return 1 if status else 0
