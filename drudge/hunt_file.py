"""Reads a hunt file, whose settings are the arguments of `drudge.hunt`."""

from functools import partial
from pathlib import Path
from typing import Any, Final

from common import user_toml
from common.errors import DrudgeError
from common.text import printable
from drudge.hunting.plan import MOST_ENTRIES, MonsterRule, checked

VERSION: Final = 1

_NAMES: Final = str | list[str]
KINDS: Final[dict[str, Any]] = {
    **dict.fromkeys(("route", "vendor_route", "return_route", "loot"), Path),
    **dict.fromkeys(("buffs", "restore_health", "restore_stamina", "restore_mana"), _NAMES),
    **dict.fromkeys(("weapon", "spell", "height", "vendor"), str),
    **dict.fromkeys(("radius", "power", "min_health", "min_stamina", "min_mana"), float),
    **dict.fromkeys(("minutes", "report_every"), float),
    "kills": int,
    "allow_chat": bool,
    "supplies": dict[str, int],
}
_RULE_KINDS: Final[dict[str, Any]] = {
    "name": str,
    "priority": int,
    "weapon": str,
    "spell": str,
    "debuffs": _NAMES,
}


def read_hunt(file: Path) -> dict[str, Any]:
    """Raises DrudgeError, naming the line, for a fault in it or in a file that it names."""
    top = user_toml.load(file.absolute(), "hunt file")
    top.take("version", int, _check_version)
    tables = top.take_tables("monsters")
    if len(tables) > MOST_ENTRIES:
        raise tables[MOST_ENTRIES].fault("monsters", f"a hunt has up to {MOST_ENTRIES} rules for monsters")
    for table in (*tables, top.look_into("supplies")):
        if key := next((key for key in KINDS if key in table and key not in _RULE_KINDS), None):
            raise table.fault(key, f"'{key}' belongs above the first table. Move it up")
    no_loot = top.take_if("loot", False)
    options = _read(top, KINDS) | ({"loot": False} if no_loot else {})
    return options | ({"monsters": [_rule(table) for table in tables]} if tables else {})


def _rule(table: user_toml.Table) -> MonsterRule:
    fields = _read(table, _RULE_KINDS)
    if "name" not in fields:
        raise table.fault("monsters", 'this rule names no monster. Add name = "NAME", or "*" for all')
    return MonsterRule(**fields)


def _read(table: user_toml.Table, kinds: dict[str, Any]) -> dict[str, Any]:
    values = table.read(kinds, {name: partial(_check, name) for name in kinds})
    if "weapon" in values and "spell" in values:
        raise table.fault("spell", "a hunter fights with a weapon or a spell, not both. Remove one")
    return values


def _check(name: str, value: object) -> None:
    try:
        checked(name, value)
    except (TypeError, ValueError) as error:
        raise DrudgeError(printable(str(error))) from None


def _check_version(version: int) -> None:
    if version != VERSION:
        remedy = "Update Drudge" if version > VERSION else f"Write version = {VERSION}"
        raise DrudgeError(f"this Drudge reads hunt files of version {VERSION}, not {version}. {remedy}")
