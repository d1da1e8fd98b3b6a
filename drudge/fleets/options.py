"""The options that make a fleet into a load test, and the bots that are built in."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

from common import user_toml
from common.errors import DrudgeError
from common.text import printable
from drudge.fleets.sims import check_sims

BUILT_IN_BOTS: Final = ("wander", "hunt")
_NUMBER: Final = r"(\d{1,9}(?:,\d{1,2})?|\d{0,9}\.\d{1,20})"  # 1,000 could be one or a thousand
_DURATION: Final = re.compile(rf"(?:{_NUMBER} ?h ?)?(?:{_NUMBER} ?m(?:in)? ?)?(?:{_NUMBER} ?s?)?", re.I)
KINDS: Final = {"duration": str | float, "ramp": float, "spread": float, "label": bool, "sims": int}


class LoadOptions(NamedTuple):
    duration: float | None = None  # seconds
    ramp: float | None = None  # logins a second
    spread: float = 0.0  # metres
    label: bool = False
    sims: int | None = None  # None leaves it to Drudge


def parse_duration(given: str | float) -> float:
    found = _DURATION.fullmatch(text := str(given).strip())
    parts = found.groups("0") if found else ()
    seconds = sum(
        float(part.replace(",", ".")) * unit for part, unit in zip(parts, (3600, 60, 1), strict=False)
    )
    if not seconds:
        raise DrudgeError(
            f"'{printable(text[:40])}' is not a duration. Write seconds above 0, or such as 10m or 1h30m."
        )
    return seconds


def _check_ramp(rate: float) -> None:
    if not 0.001 <= rate <= 1000:
        raise DrudgeError(f"The ramp is {rate:g}. Set it between 0.001 and 1,000 logins a second.")


def check_spread(metres: float) -> None:
    if not 0 <= metres <= 5000:
        raise DrudgeError(f"The spread is {metres:g}. Set it between 0 and 5,000 metres.")


CHECKS: Final[Mapping[str, user_toml.Check]] = {
    "duration": parse_duration,
    "ramp": _check_ramp,
    "spread": check_spread,
    "sims": check_sims,
}


def load_options(values: Mapping[str, Any]) -> LoadOptions:
    for name in values.keys() & CHECKS.keys():
        CHECKS[name](values[name])
    duration = parse_duration(values["duration"]) if "duration" in values else None
    return LoadOptions(**{**values, "duration": duration})


def bot_file(named: Path, folder: Path = Path()) -> Path:
    """That of a built-in bot, if the path is just its name in `folder` and there is no such file there."""
    if named.parent == folder and named.name.lower() in BUILT_IN_BOTS and not named.is_file():
        return Path(__file__).parent / "bots" / f"{named.name.lower()}.py"
    return named
