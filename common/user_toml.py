"""Reads hand-written TOML into typed values, forgiving common slips. Every error names its file and line."""

import difflib
import re
import tomllib
import typing
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Final

import msgspec

from common.coordinates import parse_number
from common.errors import DrudgeError
from common.text import printable, read_user_text
from common.toml_logins import check_logins_as_typed
from common.user_paths import user_path

MAX_BYTES: Final = 1 << 20

Check = Callable[[Any], object]  # raises DrudgeError

_ASSIGNMENT: Final = re.compile(r"""\s*([\w.\-]+|"[^"]*")\s*=\s*(.*?)\s*""")
_HEADER: Final = re.compile(r"\s*(\[\[?)\s*([\w.\- ]+?)\s*(\]\]?)\s*(#.*)?")
_COMMENT: Final = r"(\s*#.*)?"
_PATH_KEYS: Final = ("dats", "password_file", "bot", "route", "hunt", "loot", "vendor_route", "return_route")
_LONE_BACKSLASH: Final = r'(?=[^"]*(?<!\\)\\(?!\\))[^"]*'
_WANTED: Final[dict[Any, str]] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    Path: "a path in quotes",
    str | list[str]: 'a list of names, such as ["One", "Another"]',
    dict[str, int]: 'a table of names with whole numbers, such as "Arrow" = 250',
}


class Table:
    """One table of a file, with its keys in lower case."""

    def __init__(self, path: Path, lines: list[str], values: dict[str, Any], start: int = 0) -> None:
        self.path = path
        self._lines, self._start = lines, start
        self._values: dict[str, Any] = {}
        for key, value in values.items():
            if _normalize_key(key) in self._values:
                raise self.fault(_normalize_key(key), f"'{printable(key)}' is given twice. Remove one")
            self._values[_normalize_key(key)] = value

    def fault(self, key: str, cause: str) -> DrudgeError:
        return DrudgeError(f"{self.path}, line {self._line_of(key) + 1}: {cause.rstrip('.')}.")

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def take_if(self, key: str, value: bool) -> bool:
        """Takes the setting only if it is just that."""
        return self._values.get(key) is value and self._values.pop(key) is value

    def take(self, key: str, kind: Any, check: Check) -> Any:
        """One value ahead of the others, or None."""
        alone = {key: self._values.pop(key)} if key in self._values else {}
        return Table(self.path, self._lines, alone, self._start).read({key: kind}, {key: check}).get(key)

    def take_table(self, key: str) -> "Table":
        table = self.look_into(key)
        self._values.pop(key, None)
        return table

    def look_into(self, key: str) -> "Table":
        values = self._values.get(key, {})
        if not isinstance(values, dict):
            raise self.fault(key, f"'{key}' must be a table: write [{key}] above its settings")
        return Table(self.path, self._lines, values, self._line_of(key))

    def take_tables(self, key: str) -> list["Table"]:
        found = self._values.pop(key, [])
        found = [found] if isinstance(found, dict) else found
        if not isinstance(found, list) or not all(isinstance(values, dict) for values in found):
            raise self.fault(key, f"'{key}' must be tables: write [[{key}]] above each")
        starts = [n for n, line in enumerate(self._lines) if line == f"[[{key}]]"]
        starts += [self._line_of(key)] * (len(found) - len(starts))
        return [Table(self.path, self._lines, values, at) for values, at in zip(found, starts, strict=False)]

    def read(self, kinds: Mapping[str, Any], checks: Mapping[str, Check]) -> dict[str, Any]:
        """The values not yet taken, each of its kind and through its check. Paths count from the file."""
        values = {}
        for key, raw in self._values.items():
            if key not in kinds:
                close = difflib.get_close_matches(key, kinds, n=1)
                remedy = (
                    f"Write '{close[0]}' if you meant that" if close else f"There are: {', '.join(kinds)}"
                )
                raise self.fault(key, f"there is no setting '{printable(key)}' here. {remedy}")
            try:
                values[key] = convert(key, raw, kinds[key], self.path.parent)
                if key in checks:
                    checks[key](values[key])
            except DrudgeError as error:
                raise self.fault(key, str(error)) from None
        return values

    def _line_of(self, key: str) -> int:
        for number, line in enumerate(self._lines[self._start :], self._start):
            named = _ASSIGNMENT.fullmatch(line)
            name = named[1] if named else line if line.startswith("[") else ""
            if key in _normalize_key(name.strip('[]"')).split("."):
                return number
        return self._start


def load(path: Path, what: str) -> Table:
    typed = read_user_text(path, what, MAX_BYTES)
    lines = [_repair(line) for line in typed.split("\n")]
    check_logins_as_typed(path, typed, "\n".join(lines))
    try:
        return Table(path, lines, tomllib.loads("\n".join(lines)))
    except RecursionError:
        raise DrudgeError(f"{path} nests its values too deeply for a {what}. Is it the right file?") from None
    except ValueError as error:
        cause, _, where = str(error).partition(" (at ")
        line = re.search(r"line (\d+)", where)
        raise DrudgeError(
            f"{path}, line {line[1] if line else len(lines)}: {printable(cause)}. "
            'Write each setting once, as name = "text" or name = 1.5.'
        ) from None


def convert(name: str, raw: Any, kind: Any, folder: Path) -> Any:
    """A value from a file or the environment as its kind. No error repeats it: it may be a password."""
    kind = next((k for k in typing.get_args(kind) if k is not type(None)), kind) if _optional(kind) else kind
    try:
        if kind is Path:
            return user_path(str(msgspec.convert(raw, str | int)), folder)
        if kind is str and type(raw) is int:
            return str(raw)
        if isinstance(raw, str) and name != "password":
            raw = parse_number(raw) if kind in (int, float) else unicodedata.normalize("NFC", raw.strip())
        if kind is float and isinstance(raw, float):
            parse_number(str(raw))  # TOML has inf and nan
        return msgspec.convert(raw, kind, strict=False)
    except (ValueError, RuntimeError, msgspec.ValidationError):
        raise DrudgeError(
            f"'{name}' must be {_WANTED.get(kind, 'of another form; see the manual')}"
        ) from None


def _optional(kind: Any) -> bool:
    return type(None) in typing.get_args(kind)


def _normalize_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _repair(line: str) -> str:
    """Turn what people mean into TOML, where there is no doubt about what they mean."""
    line = line.strip().lstrip("\ufeff")
    if header := _HEADER.fullmatch(line):
        return f"{header[1]}{header[2].lower()}{header[3]}"
    if not (assignment := _ASSIGNMENT.fullmatch(line)):
        return line
    key, value = assignment.groups()
    if found := re.fullmatch(rf"[“„”](.*?)[“”]{_COMMENT}", value):
        value = f'"{found[1]}"'
    if found := re.fullmatch(rf"(true|false){_COMMENT}", value, re.IGNORECASE):
        value = found[1].lower()
    elif re.fullmatch(rf"[+-]?[1-9]\d{{0,2}},\d{{3}}{_COMMENT}", value):
        pass  # 1,200 is 1.2 to some and 1200 to others, so it stays a fault
    elif found := re.fullmatch(rf"([+-]?)(\d*)[.,](\d+(?:[eE][+-]?\d+)?){_COMMENT}", value):
        value = f"{found[1]}{found[2] or 0}.{found[3]}"
    elif _normalize_key(key) in _PATH_KEYS and (
        found := re.fullmatch(rf'"({_LONE_BACKSLASH})"{_COMMENT}', value)
    ):
        value = '"' + found[1].replace("\\", "\\\\") + '"'  # in C:\temp, \t is no tab
    return f"{key} = {value}"
