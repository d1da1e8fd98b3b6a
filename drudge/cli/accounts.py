"""Commands that visit a server without entering the world."""

import sys
from contextlib import closing
from typing import TYPE_CHECKING, Any, Final

import click

from common.errors import DrudgeError
from common.text import printable
from drudge.cli.options import LOGIN, settings_flags, settings_from

if TYPE_CHECKING:
    from common.dat.library import Dats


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
@click.argument("name", required=False)
@click.option("--heritage", metavar="NAME", default="", help="The heritage, if not the first.")
@click.option("--sex", metavar="NAME", default="", help="The sex, if not the first.")
@click.option(
    "--template", metavar="NAME", default="", help="The profession, which sets attributes and skills."
)
@click.option(
    "--list", "listing", is_flag=True, help="Print the choices in the DAT files, and create nothing."
)
@settings_flags(*LOGIN, "dats")
def create(name: str | None, heritage: str, sex: str, template: str, listing: bool, **flags: Any) -> None:
    """Create a character with this name."""
    from common.rules import creation
    from common.settings import check
    from services.net import account_tools

    if listing:
        with closing(_dats(flags)) as dats:
            click.echo("\n".join(map(printable, creation.describe_choices(dats))))
        return
    if name is None:
        raise click.UsageError("Missing argument 'NAME'. To see the choices instead, give --list.")
    check("character", name)
    design = creation.PLAIN_CHARACTER
    if heritage or sex or template:
        with closing(_dats(flags)) as dats:
            design = creation.design_character(dats, heritage, sex, template)
    click.echo(printable(f"Created {account_tools.create_character(*_login(flags), name, design)}."))


def _dats(flags: dict[str, Any]) -> "Dats":
    from common.dat.library import Dats
    from drudge.launch import configs

    return Dats(configs.dats_folder(settings_from(flags)))


@click.command()
@settings_flags(*LOGIN, "dats", "instance")
def doctor(**flags: Any) -> None:
    """Check the settings, the DAT files, OpenGL and the server, and say what to do."""
    from drudge.doctor import examine

    sys.exit(0 if examine(lambda: settings_from(flags), click.echo) else 1)


COMMANDS: Final = (character, doctor)
