"""Commands that visit a server without entering the world."""

import sys
from typing import Any, Final

import click

from common.errors import DrudgeError
from common.text import printable
from drudge.cli.options import LOGIN, settings_flags, settings_from


@click.group()
def character() -> None:
    """List and create an account's characters."""


def _login(flags: dict[str, Any]) -> tuple[str, int, str, str]:
    from common.settings import parse_server
    from drudge.launch import configs

    settings = settings_from(flags)
    if not settings.server:
        raise DrudgeError(
            "Name the server with --server. The practice realm gives every account a character."
        )
    account = configs.account(settings)
    return *parse_server(settings.server), account.account, account.password


@character.command("list")
@settings_flags(*LOGIN, "dats")
def list_characters(**flags: Any) -> None:
    """Print the names, one a line."""
    from services.net import account_tools

    for name in account_tools.list_characters(*_login(flags)):
        click.echo(printable(name))


@character.command()
@click.argument("name")
@settings_flags(*LOGIN, "dats")
def create(name: str, **flags: Any) -> None:
    """Create a character with this name."""
    from common.settings import check
    from services.net import account_tools

    check("character", name)
    click.echo(printable(f"Created {account_tools.create_character(*_login(flags), name)}."))


@click.command()
@settings_flags(*LOGIN, "dats", "instance")
def doctor(**flags: Any) -> None:
    """Check the settings, the DAT files, OpenGL and the server, and say what to do."""
    from drudge.doctor import examine

    sys.exit(0 if examine(lambda: settings_from(flags), click.echo) else 1)


COMMANDS: Final = (character, doctor)
