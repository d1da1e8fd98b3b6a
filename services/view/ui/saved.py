"""What the window remembers between runs, such as its panels' places: one JSON file of named sections."""

import logging
from pathlib import Path
from typing import Any, Final, TypeVar

import msgspec

from common.errors import DrudgeError
from common.files import write_atomically
from common.text import read_user_text

log = logging.getLogger(__name__)

FILE_NAME: Final = "window.json"
VERSION: Final = 1

_MAX_BYTES: Final = 1_000_000

T = TypeVar("T")


class _File(msgspec.Struct):
    version: int
    sections: Any = None  # what it holds is up to the version


class Saved:
    """Nothing here is worth stopping the window for, so a fault is logged and the defaults are used."""

    def __init__(self, path: Path | None = None) -> None:
        """With no path, it remembers only while it lasts."""
        self._path = path
        self._sections = self._read()

    def get(self, section: str, kind: type[T], default: T) -> T:
        try:
            return msgspec.convert(self._sections[section], kind)
        except (KeyError, msgspec.ValidationError):
            return default

    def put(self, section: str, value: object) -> None:
        self._sections |= self._read()  # another window may have saved since
        self._sections[section] = msgspec.to_builtins(value)
        if self._path:
            text = msgspec.json.format(msgspec.json.encode(_File(VERSION, self._sections))).decode()
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self._path, text)
            except OSError as error:
                self._give_up(f"it cannot be written ({error.strerror})")

    def _read(self) -> dict[str, Any]:
        if not (self._path and self._path.exists()):
            return {}
        try:
            file = msgspec.json.decode(read_user_text(self._path, "layout file", _MAX_BYTES), type=_File)
        except (DrudgeError, ValueError, RecursionError) as error:
            log.warning("%s is damaged, so the panels start in their usual places: %s", self._path, error)
            return {}
        if file.version != VERSION:
            self._give_up("it is of a later Drudge")
            return {}
        return file.sections if isinstance(file.sections, dict) else {}

    def _give_up(self, reason: str) -> None:
        log.warning("The panels' places are not kept in %s, since %s.", self._path, reason)
        self._path = None
