"""The user's settings. A flag wins over the environment, which wins over the settings file."""

import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

import msgspec
import platformdirs
from msgspec import Struct

from common import user_toml
from common.coordinates import parse_place
from common.errors import DrudgeError
from common.instance import DEFAULT_NAME, Instance
from common.text import printable, read_user_text
from common.user_paths import drudge_home, user_path

DEFAULT_PORT: Final = 9000
MAX_NAME_LENGTH: Final = 64
MAX_PASSWORD_BYTES: Final = 127  # a longer one does not fit the length byte that ACE reads


class Settings(Struct, frozen=True, kw_only=True):
    server: str = ""  # empty: the practice realm
    account: str = ""
    character: str = ""
    password: str = ""
    password_file: Path | None = None
    dats: Path | None = None
    spawn: str = ""
    instance: str = DEFAULT_NAME
    report_interval: float | None = None  # None: 0.2 s with a window, 1 s for bots
    view: dict[str, Any] = {}

    def __repr__(self) -> str:
        return f"Settings(server={self.server!r}, account={self.account!r}, ...)"  # never the password


def parse_server(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"\s*([\w.-]{1,253})\s*(?::\s*(\d{1,5})\s*)?", text, re.ASCII)
    port = int(found[2] or DEFAULT_PORT) if found else 0
    if not found or not 1 <= port <= 65534:
        raise DrudgeError(
            f"'{printable(text[:80])}' is not a server. Write HOST or HOST:PORT, with a port from 1 to 65534."
        )
    return found[1], port


def _check_name(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH:
        raise DrudgeError(f"A name is at most {MAX_NAME_LENGTH} characters. Check '{printable(name[:60])}'.")
    if invisible := next((char for char in name if not char.isprintable()), None):
        raise DrudgeError(
            f"The name '{printable(name)}' has the invisible character U+{ord(invisible):04X} in it, "
            "as pasted text often does. Type it by hand."
        )


def check_password(password: str) -> None:
    """Refuses one that a login cannot carry unchanged. No error repeats it."""
    if any(char != "\t" and unicodedata.category(char) in ("Cc", "Cs") for char in password):
        raise DrudgeError(
            "The password has a line break, a control character or bytes that are not text. Type it again."
        )
    if len(password.encode()) > MAX_PASSWORD_BYTES:
        raise DrudgeError(f"A password has at most {MAX_PASSWORD_BYTES} bytes. Check what was given.")


def _check_interval(seconds: float) -> None:
    if not 0.03 <= seconds <= 5:
        raise DrudgeError(f"The report_interval is {seconds}. Set it between 0.03 and 5 seconds.")


KINDS: Final = {field.name: field.type for field in msgspec.structs.fields(Settings) if field.name != "view"}
CHECKS: Final[Mapping[str, user_toml.Check]] = {
    "server": lambda text: text and parse_server(text),
    "spawn": lambda text: text and parse_place(text),
    "account": _check_name,
    "character": _check_name,
    "instance": Instance,
    "report_interval": _check_interval,
}


def default_file() -> Path:
    return drudge_home(platformdirs.user_config_dir("drudge", appauthor=False)) / "settings.toml"


def open_file(named: Path | None) -> user_toml.Table | None:
    """The settings file: the one named, which must be there, or else the usual one if it is."""
    if path := named or os.environ.get("DRUDGE_SETTINGS"):
        return user_toml.load(user_path(str(path)).absolute(), "settings file")
    return user_toml.load(default_file(), "settings file") if default_file().exists() else None


def from_environment() -> dict[str, Any]:
    values = {}
    for name, kind in KINDS.items():
        if raw := os.environ.get(variable := f"DRUDGE_{name.upper()}"):
            try:
                values[name] = user_toml.convert(name, raw, kind, Path.cwd())
                check(name, values[name])
            except DrudgeError as error:
                raise DrudgeError(
                    f"In the environment variable {variable}: {str(error).rstrip('.')}."
                ) from None
    return values


def check(name: str, value: object) -> None:
    if name in CHECKS:
        CHECKS[name](value)


def overlay(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """The settings with these on top. Either way of giving a password replaces both."""
    if "password" in values or "password_file" in values:
        values = {"password": "", "password_file": None, **values}
    return msgspec.structs.replace(settings, **values)


def stored_password(settings: Settings) -> str:
    """The password, if there is one to be had without asking."""
    if settings.password or not settings.password_file:
        return settings.password
    lines = read_user_text(settings.password_file, "password file", 4096).split("\n")
    password = next((line for line in lines if line.strip()), "")
    if not password:
        raise DrudgeError(
            f"The password file {settings.password_file} is empty. Put the password on its first line."
        )
    return password.strip()  # cmd's `echo word > file` adds a space
