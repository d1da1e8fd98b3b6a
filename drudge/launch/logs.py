"""Each process logs to a rotated file of its own, and its warnings to the terminal as well."""

import logging
import logging.handlers
import shutil
import sys
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from traceback import TracebackException
from typing import Final

from common.errors import DrudgeError
from common.files import remedy_for, retry_while_busy
from common.text import printable
from common.tracebacks import printable_traceback

MAX_BYTES: Final = 1 << 20
OLDER_FILES: Final = 2
SHOWN: Final = {"shown": True}  # the `extra` of a record that has reached the terminal in another way


class _Plain(logging.Formatter):
    """Escapes control characters, so that quoted text cannot forge a line of the log."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        record.exc_text = printable_traceback(TracebackException.from_exception(error)) if error else None
        return "\n".join(map(printable, super().format(record).split("\n")))


class _WithoutTraceback(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


class _RotatedByCopying(logging.handlers.RotatingFileHandler):
    """Windows will not rename a log while somebody is looking at it."""

    _warned = False

    def doRollover(self) -> None:
        names = [self.baseFilename, *(f"{self.baseFilename}.{age + 1}" for age in range(self.backupCount))]
        for older, newer in pairwise(reversed(names)):
            with suppress(OSError):  # it is not there yet, or its reader lets nobody write
                shutil.copyfile(newer, older)
        if self.stream:
            self.stream.truncate(0)

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk costs the log its lines, and the terminal one warning."""
        if not isinstance(error := sys.exception(), OSError):
            super().handleError(record)
        elif not self._warned:
            self._warned = True
            with suppress(OSError):
                warning = f"Cannot write the log {self.baseFilename}: {error.strerror}. Make room there."
                print(printable(warning), file=sys.stderr)

    def close(self) -> None:
        with suppress(OSError):
            super().close()


class _Forwarding(logging.Handler):
    def __init__(self, logger: logging.Logger) -> None:
        super().__init__()
        self._logger = logger

    def emit(self, record: logging.LogRecord) -> None:
        if self._logger.isEnabledFor(record.levelno):
            self._logger.handle(record)


def _open(file: Path) -> logging.Handler:
    try:
        handler = retry_while_busy(lambda: _RotatedByCopying(file, "a", MAX_BYTES, OLDER_FILES, "utf-8"))
    except OSError as error:
        raise DrudgeError(f"Cannot write the log {file}: {error.strerror}. {remedy_for(error)}.") from None
    handler.setFormatter(_Plain("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    return handler


def start(file: Path | None) -> None:
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    terminal.setFormatter(_WithoutTraceback())
    terminal.addFilter(lambda record: not hasattr(record, "shown"))
    logging.basicConfig(level=logging.INFO, handlers=[terminal, *([_open(file)] if file else [])], force=True)


def separate(file: Path, logger: logging.Logger) -> logging.Logger:
    """A logger that writes to `file` as well as to `logger`, and leaves a script's own set-up alone."""
    both = logging.Logger(logger.name, logging.INFO)
    both.addHandler(_open(file))
    both.addHandler(_Forwarding(logger))
    return both
