"""The `drudge` command. Each subcommand imports what it needs only when it runs, so all start quickly."""

import errno
import os
import sys
from contextlib import suppress
from typing import Final, NoReturn

import click

from common.errors import DrudgeError
from common.text import printable, tolerate_any_text
from drudge.cli import accounts, command_line, files, playing, processes

_NO_ROOM: Final = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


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
        try:
            drudge(prog_name="drudge")
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except DrudgeError as error:
        _fail(str(error))
    except BrokenPipeError:  # as in `drudge decode FILE | head`
        _discard_output()
    except OSError as error:
        if error.errno in _NO_ROOM:
            _discard_output()
            _fail(f"Cannot write {error.filename or 'the output'}: {error.strerror}. Make room on the disk.")
        if error.filename:  # even Path.exists raises, for a name that is too long or a closed folder
            _fail(f"Cannot use {error.filename}: {error.strerror}. Check the path.")
        raise


def _fail(message: str) -> NoReturn:
    """Further lines are indented, so that nothing that the message quotes can pass for a line of its own."""
    with suppress(OSError):
        print(*map(printable, f"drudge: {message}".split("\n")), sep="\n  ", file=sys.stderr)
    sys.exit(1)


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
