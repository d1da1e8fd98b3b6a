"""Builds a fleet's list of logins and bots, from a fleet file or a count."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

from common import settings as user_settings
from common import user_toml
from common.bus.replica import BY_ACCOUNT
from common.errors import DrudgeError
from common.settings import Settings
from common.text import printable
from drudge.fleets import options
from drudge.fleets.options import LoadOptions, bot_file, load_options
from drudge.launch import configs
from drudge.launch.play import bot_spec_for
from drudge.launch.processes import BotSpec
from services.net.config import MAX_ACCOUNTS, AccountConfig

_PREFIX: Final = "bot"

_LOGIN_KINDS: Final = {
    name: user_settings.KINDS[name] for name in ("account", "character", "password", "password_file")
}
_PROGRAMS: Final = ("bot", "route", "hunt")
_TASK_KINDS: Final = {**dict.fromkeys(_PROGRAMS, Path), "allow_chat": bool, "create": bool}
_SHARED_KINDS: Final = (
    {k: v for k, v in user_settings.KINDS.items() if k != "character"}
    | _TASK_KINDS
    | {"count": int}
    | options.KINDS
)


class Member(NamedTuple):
    login: AccountConfig
    spec: BotSpec | None


class Fleet(NamedTuple):
    settings: Settings
    members: list[Member]
    load: LoadOptions


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_ACCOUNTS:
        raise DrudgeError(f"A fleet has 1 to {MAX_ACCOUNTS:,} characters, not {count:,}. Change the count.")


_CHECKS: Final[Mapping[str, user_toml.Check]] = {
    **user_settings.CHECKS,
    "count": _check_count,
    **options.CHECKS,
    "route": lambda file: bot_spec_for(None, file, False),
    "hunt": lambda file: bot_spec_for(None, None, False, hunt=file),
}


def load_fleet(
    file: Path | None,
    count: int | None,
    bot: Path | None,
    create: bool,
    settings_file: Path | None,
    flags: Mapping[str, Any],
) -> Fleet:
    """`flags` are settings and load options, None where left out."""
    shared, rows = _read(file) if file else ({}, [])
    given = {name: flags[name] for name in options.KINDS if flags.get(name) is not None}
    load = load_options({name: shared.pop(name) for name in options.KINDS if name in shared} | given)
    flags = {name: value for name, value in flags.items() if name not in options.KINDS}
    task = {name: shared.pop(name) for name in _TASK_KINDS if name in shared}
    task |= ({**dict.fromkeys(_PROGRAMS), "bot": bot_file(bot)} if bot else {}) | (
        {"create": True} if create else {}
    )
    counted = shared.pop("count", None)
    count = counted if count is None else count
    # The server that someone plays on must not get a hundred accounts from a trial of this command.
    shared.setdefault("server", user_settings.from_environment().get("server", ""))
    if not (shared["server"] or flags.get("server")):
        shared.setdefault("account", "")
    settings = configs.load_settings(settings_file, flags, shared)
    if count is not None:
        _check_count(len(rows) + count if count > 0 else count)
        rows += [_numbered(settings, number) for number in range(1, count + 1)]
    if not rows:
        raise DrudgeError(
            "The fleet is empty. Give --count N, or a file with a [[characters]] table for each account."
        )
    if any("password" not in row and "password_file" not in row for row in rows):  # ask once for them all
        anyone = user_settings.overlay(settings, {"account": "the fleet"})
        settings = user_settings.overlay(settings, {"password": configs.account(anyone).password})
    return Fleet(settings, [_member(settings, task, row) for row in rows], load)


def _read(file: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    top = user_toml.load(file.absolute(), "fleet file")
    tables = top.take_tables("characters")
    folder = top.path.parent
    checks = {**_CHECKS, "bot": lambda named: bot_spec_for(bot_file(named, folder), None, False)}

    def read(table: user_toml.Table, kinds: Mapping[str, Any]) -> dict[str, Any]:
        values = table.read(kinds, checks)
        return values | ({"bot": bot_file(values["bot"], folder)} if "bot" in values else {})

    shared = read(top, _SHARED_KINDS)
    if len(tables) > MAX_ACCOUNTS:
        raise tables[MAX_ACCOUNTS].fault(
            "characters", f"a fleet has at most {MAX_ACCOUNTS:,} characters. Split it"
        )
    rows, accounts = [], set()
    for table in tables:
        row = read(table, _LOGIN_KINDS | _TASK_KINDS)
        if not row.get("account"):
            raise table.fault("characters", 'this character has no account. Add account = "NAME"')
        if row["account"].lower() in accounts:
            raise table.fault(
                "account", f"'{printable(row['account'])}' is here twice. Each needs its own account"
            )
        if len(given := [name for name in _PROGRAMS if name in row]) > 1:
            raise table.fault(given[1], f"a character has a {given[0]} or a {given[1]}, not both. Remove one")
        accounts.add(row["account"].lower())
        rows.append(row)
    return shared, rows


def _numbered(settings: Settings, number: int) -> dict[str, Any]:
    return {"account": f"{settings.account or _PREFIX}{number}"}


def _member(settings: Settings, shared_task: dict[str, Any], row: dict[str, Any]) -> Member:
    own_program: dict[str, Any] = dict.fromkeys(_PROGRAMS) if row.keys() & set(_PROGRAMS) else {}
    task: dict[str, Any] = shared_task | own_program | row
    login = user_settings.overlay(
        settings, {"character": ""} | {k: v for k, v in row.items() if k in _LOGIN_KINDS}
    )
    account = configs.account(login, task.get("create", False))
    return Member(
        account,
        bot_spec_for(
            task.get("bot"),
            task.get("route"),
            task.get("allow_chat", False),
            BY_ACCOUNT + account.account,
            task.get("hunt"),
        ),
    )
