"""Loads a bot file, and prints its tracebacks."""

import inspect
import logging
import sys
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from common.errors import DrudgeError
from common.text import printable
from common.tracebacks import printable_traceback
from drudge import _imports
from drudge.bots.bot import Bot
from drudge.launch import logs

log = logging.getLogger(__name__)

Main = Callable[[Bot], Awaitable[object]]


def load_main(file: Path, module_name: str) -> Main:
    """Runs the file, and so raises whatever that does."""
    try:
        data = file.read_bytes()
    except OSError as error:
        raise DrudgeError(f"Cannot read the bot file {file}: {error.strerror}. Check the path.") from None
    source = data.decode("utf-16") if data[:2] in (b"\xff\xfe", b"\xfe\xff") else data  # as PowerShell saves
    module = sys.modules[module_name] = ModuleType(module_name)
    module.__file__ = str(file)
    _imports.add_script_folder(file.resolve().parent)
    exec(compile(source, str(file), "exec"), module.__dict__)
    main: Main | None = getattr(module, "main", None)
    if main is None or not inspect.iscoroutinefunction(main):
        raise DrudgeError(f"{file} has nothing to run. Define `async def main(bot):` in it.")
    return main


def print_fault(error: BaseException, heading: str = "") -> None:
    """The user's own frames, without Drudge's around them. With none of those, one line will do.

    The log gets every frame.
    """
    report = traceback.TracebackException.from_exception(error)
    ours = Path(__file__).parent.parent
    own = [frame for frame in report.stack if not Path(frame.filename).is_relative_to(ours)]
    report.stack = traceback.StackSummary.from_list(own)
    users = any(Path(frame.filename).name not in ("contextlib.py", "timeouts.py") for frame in own)
    if users or not isinstance(error, DrudgeError):
        text = printable_traceback(report)
    else:
        text = printable(f"drudge: {error}")
    log.error("%s", heading or "The bot failed:", exc_info=error, extra=logs.SHOWN)
    with suppress(OSError):  # standard error may be a file on a full disk
        print(f"{printable(heading)}\n{text}" if heading else text, file=sys.stderr)
