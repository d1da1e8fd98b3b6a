"""Text that comes from people, their editors or the server."""

import codecs
import io
import unicodedata
from pathlib import Path
from typing import TextIO

from common.errors import DrudgeError

_BIDI_CONTROLS = frozenset("\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """The text on one line, with whatever could steer a terminal spelled out as an escape."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _steers(char) else char for char in text)


def _steers(char: str) -> bool:
    return char in _BIDI_CONTROLS or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")


def tolerate_any_text(stream: TextIO | None) -> None:
    """Let a terminal that lacks a character show an escape, rather than raise."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")


def decode_user_text(data: bytes) -> str:
    """Text as any editor saves it: UTF-8 or UTF-16, marked or not, or Windows-1252; any line ends."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def read_user_text(path: Path, what: str, max_bytes: int) -> str:
    """The text of a file that a user named. `what` says in errors what kind of file was wanted."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise DrudgeError(f"Cannot read the {what} {path}: {error.strerror}. Check the path.") from None
    if len(data) > max_bytes:
        raise DrudgeError(
            f"{path} is over {max_bytes:,} bytes, the limit for a {what}. Is it the right file?"
        )
    return decode_user_text(data)
