"""The flags that several commands share. Each is named after its setting."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final, TypeVar

import click

from common.text import printable
from common.user_paths import user_path

if TYPE_CHECKING:
    from common.settings import Settings

F = TypeVar("F", bound=Callable[..., Any])

FILE: Final = click.types.FuncParamType(user_path)
_SETTINGS: Final = {
    "server": ("HOST[:PORT]", "The ACE server; port 9000 unless given."),
    "account": ("NAME", "The account. Its password comes from DRUDGE_PASSWORD, a file or a prompt."),
    "password_file": ("FILE", "A file with the password on its first line."),
    "character": ("NAME", "The character, if not the one played last."),
    "dats": ("DIR", "The folder with client_portal.dat and client_cell_1.dat."),
    "spawn": ("PLACE", "Where to start on the practice realm: a /loc string or map coordinates."),
    "instance": ("NAME", "Which of several instances that run side by side."),
}
LOGIN: Final = ("server", "account", "password_file")

record = click.option(
    "--record", type=FILE, metavar="FILE.pcap", help="Record the traffic, without the password."
)
allow_chat = click.option("--allow-chat", is_flag=True, help="Send the chat lines in the route.")


class WithBotArguments(click.Command):
    """A command whose function gets what follows `--` as `arguments`, which are for the bot file."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        own, words = args[:split], args[split + 1 :]
        given = self.make_parser(ctx).parse_args(list(own))[0]
        files = [param.name or "" for param in self.params if isinstance(param, click.Argument)]
        if words and files and not any(isinstance(given.get(name), str) for name in (*files, "count")):
            own += ["--", words.pop(0)]  # the usual way to name a file that begins with a dash
        rest = super().parse_args(ctx, own)
        ctx.params["arguments"] = tuple(map(os.fsencode, words))
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- BOT_ARGUMENTS]"]


def settings_flags(*names: str) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        command = click.option(
            "--settings", "file", type=FILE, metavar="FILE", help="Another settings file."
        )(command)
        for name in reversed(names):
            metavar, text = _SETTINGS[name]
            command = click.option(f"--{name.replace('_', '-')}", metavar=metavar, help=text)(command)
        return command

    return decorate


def settings_from(flags: dict[str, Any]) -> "Settings":
    from drudge.launch.configs import load_settings

    return load_settings(flags["file"], {name: value for name, value in flags.items() if name != "file"})


def say(line: str) -> None:
    """Standard output is kept for results and for what bots print."""
    with suppress(OSError):  # a terminal that has gone, or a full disk, must not end the game
        click.echo(printable(line), err=True)
