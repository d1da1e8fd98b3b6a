"""Loads the user's settings, and builds each process's config from them."""

import getpass
import logging
import os
import sys
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from common import settings as user_settings
from common import user_toml
from common.coordinates import parse_place
from common.errors import DrudgeError
from common.instance import state_folder
from common.settings import Settings
from common.text import printable
from common.toml_logins import LOGIN_KEYS
from drudge.launch.dat_choice import DatChoice, choose_dats
from practice_realm.server import config as realm_config
from services.net.config import AccountConfig
from services.sim.config import SimConfig

if TYPE_CHECKING:
    from services.view.config import ViewConfig

log = logging.getLogger(__name__)

PRACTICE_ACCOUNT: Final = "wanderer"
PRACTICE_PASSWORD: Final = "practice"
WINDOW_REPORT_INTERVAL: Final = 0.2
BOT_REPORT_INTERVAL: Final = 1.0  # the retail client's, which is under a quarter of the traffic in a crowd


def load_settings(
    file: Path | None, given: Mapping[str, Any], over_file: Mapping[str, Any] | None = None
) -> Settings:
    """`given` are flags or arguments, None where left out. `over_file` is what a fleet file says."""
    settings = Settings()
    if table := user_settings.open_file(file):
        from drudge.launch.view_settings import read_view

        view = read_view(table.take_table("view"))
        settings = Settings(**table.read(user_settings.KINDS, user_settings.CHECKS), view=view)
    chosen = {name: value for name, value in given.items() if value is not None}
    for name, value in chosen.items():
        if name in LOGIN_KEYS and not isinstance(value, str):  # Python has already made 1000 of 1_000
            raise DrudgeError(f"'{name}' must be text in quotes, not {type(value).__name__}.")
        chosen[name] = user_toml.convert(
            name,
            os.fspath(value) if isinstance(value, Path) else value,
            user_settings.KINDS[name],
            Path.cwd(),
        )
        user_settings.check(name, chosen[name])
    for layer in (user_settings.from_environment(), over_file or {}, chosen):
        settings = user_settings.overlay(settings, layer)
    if chosen.get("spawn") and settings.server:
        raise DrudgeError(
            "--spawn is for the practice realm: a server decides that itself. Leave it or the server out."
        )
    return settings


def dat_choice(settings: Settings) -> DatChoice:
    """The DAT files to play on. Says which, if Drudge had to look for them."""
    choice = choose_dats(settings)
    if choice.remark:
        log.warning("%s", printable(choice.remark))
    return choice


def dats_folder(settings: Settings) -> str:
    return str(dat_choice(settings).folder)


def account(settings: Settings, create: bool = False) -> AccountConfig:
    if settings.server and not settings.account:
        raise DrudgeError("A server needs an account. Name one with --account.")
    password = user_settings.stored_password(settings) or (
        _ask(settings) if settings.server else PRACTICE_PASSWORD
    )
    user_settings.check_password(password)
    return AccountConfig(settings.account or PRACTICE_ACCOUNT, password, settings.character, create)


def _ask(settings: Settings) -> str:
    name = printable(settings.account)
    try:
        if sys.stdin and sys.stdin.isatty() and (password := getpass.getpass(f"Password for {name}: ")):
            return password
    except EOFError:
        pass
    raise DrudgeError(
        f"There is no password for {name}. Set DRUDGE_PASSWORD, or name a file with --password-file."
    )


def realm(settings: Settings, dats: str | None, port: int, max_sessions: int) -> realm_config.ServerConfig:
    spot = parse_place(settings.spawn) if settings.spawn else None
    return realm_config.ServerConfig(
        port, dats, spot.position if spot else None, bool(spot and spot.on_ground), max_sessions
    )


def sim(settings: Settings, dats: str, report_interval: float) -> SimConfig:
    if settings.server:
        host, port = user_settings.parse_server(settings.server)
        server = f"{port}@{host.lower()[:100]}"  # the port first, since Windows has no file "nul.example.org"
    else:  # each set of DAT files makes another practice realm
        server = f"practice-{zlib.crc32(os.fsencode(Path(dats).absolute())):08x}"
    return SimConfig(
        dats=dats,
        instance=settings.instance,
        report_interval=settings.report_interval or report_interval,
        portal_file=str(state_folder() / "portals" / f"{server}.json"),
    )


def view(settings: Settings, dats: str, character: str = "", screenshot: str = "") -> "ViewConfig":
    from services.view.config import ViewConfig  # which loads every panel

    return ViewConfig(
        instance=settings.instance, dats=dats, character=character, screenshot=screenshot, **settings.view
    )


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(
        os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    )
