"""The `drudge` command. Each subcommand imports what it needs only when it runs, so all start quickly."""

import os
import sys

import click

from common.errors import DrudgeError
from common.text import printable, tolerate_any_text
from drudge.cli import accounts, command_line, files, playing, processes


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="drudge")
def drudge() -> None:
    """An Asheron's Call client for ACE servers. Start with `drudge play`."""


for _module in (playing, processes, accounts, files):
    for _command in _module.COMMANDS:
        drudge.add_command(_command)


def main() -> None:
    tolerate_any_text(sys.stdout)
    sys.argv[1:] = command_line.arguments()
    try:
        drudge(prog_name="drudge")
    except DrudgeError as error:
        print(*map(printable, f"drudge: {error}".split("\n")), sep="\n", file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:  # as in `drudge decode FILE | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
