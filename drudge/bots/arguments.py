"""Checks of a script's arguments. Each gives the value, or raises an error that says what is wanted."""

import math
import os
import reprlib
from collections.abc import Callable
from numbers import Integral
from pathlib import Path
from typing import Literal, SupportsFloat, TypeVar, cast, get_args

from common.bus.topics import MAX_TEXT, ObjectKind
from drudge.bots.errors import RefusedError, TimedOutError

T = TypeVar("T")

Kind = Literal[ObjectKind, "corpse", "container", "vendor"]


class _NegativeTimeoutError(TimedOutError, ValueError):
    """A mistake, unless it is what was left of a deadline that has passed. So it is caught as either."""


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not the {type(value).__name__} {reprlib.repr(value)}")


def number(name: str, value: object, least: float = 0.0, most: float = math.inf) -> float:
    if not isinstance(value, (float, int, SupportsFloat)) or isinstance(value, str):  # a protocol is slow
        raise wrong_type(name, "a number", value)
    if not least <= cast(float, value) <= most or (isinstance(value, int) and value.bit_length() > 1000):
        span = f"{least:g} or more" if most == math.inf else f"from {least:g} to {most:g}"
        raise ValueError(f"{name} must be {span}, not {reprlib.repr(value)}")
    return float(value)


def finite(name: str, value: object) -> float:
    return number(name, value, -1e15, 1e15)


def whole(name: str, value: object, most: float = math.inf) -> int:
    if not (amount := number(name, value, most=most)).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    return int(amount)


def count(value: object) -> int:
    """How many of an item. None, which stands for a whole stack, gives 0."""
    if isinstance(value, bool):
        raise wrong_type("count", "a number", value)
    return 0 if value is None else whole("count", number("count", value, 1, (1 << 31) - 1))


def guid(name: str, value: object) -> int:
    """Decal's tools write guids as signed numbers."""
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise wrong_type(name, "a guid, which is a whole number", value)
    if not -(1 << 31) <= int(value) < 1 << 32:
        raise ValueError(f"{name} must be a 32-bit guid, not {reprlib.repr(value)}")
    return int(value) & 0xFFFFFFFF


def axis(name: str, value: object) -> int:
    if value not in (-1, 0, 1):
        raise ValueError(f"{name} must be -1, 0 or 1, not {reprlib.repr(value)}")
    return int(value)


def flag(name: str, value: object) -> bool:
    """Text is refused, since "no" would count as true."""
    if value not in (True, False, None):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "text", value)
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"{name} has a broken character, {value[error.start]!r}") from None
    return str(value)


def line(value: object) -> str:
    """A line of chat."""
    if value is None or isinstance(value, bytes):
        raise wrong_type("text", "text", value)
    line = text("text", str(value))
    if not line.strip() or len(line) > MAX_TEXT:
        raise RefusedError(
            f"A line has 1 to {MAX_TEXT:,} characters, not {len(line if line.strip() else ''):,}."
        )
    return line


def path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, "a path", value)
    if not (found := os.fsdecode(value)) or "\0" in found:
        raise ValueError(f"{name} must be a path, not {reprlib.repr(found)}")
    return Path(found).expanduser()


def kind(value: Kind | None) -> Kind | None:
    if value is not None and value not in get_args(Kind):
        kinds = ", ".join(map(repr, get_args(Kind)))
        raise ValueError(f"kind must be one of {kinds}, not {reprlib.repr(value)}")
    return value


def choice(name: str, value: T, choices: tuple[T, ...]) -> T:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {reprlib.repr(value)}")
    return value


def condition(value: Callable[[T], object] | None) -> Callable[[T], object]:
    if value is not None and not callable(value):
        raise wrong_type("where", "a function", value)
    return value or (lambda _: True)


def timeout(value: object) -> float | None:
    if value is None or (seconds := number("timeout", value, least=-math.inf)) == math.inf:
        return None
    if seconds < 0:
        raise _NegativeTimeoutError(f"timeout must be 0 or more, or None, not {value!r}")
    return seconds
