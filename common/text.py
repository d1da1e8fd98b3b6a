"""Decodes users' text files, and makes untrusted text safe to print."""

import io
import math
import unicodedata
from pathlib import Path
from typing import Final, TextIO

from common.errors import DrudgeError

# Latin-1 stands in for Windows-1252 in a file with one of the five bytes that Python's codec leaves out.
_RANKS: Final = {"utf_16": 0, "utf_8": 1, "cp1252": 2, "latin_1": 3, "utf_16_le": 4, "utf_16_be": 4}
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
    from charset_normalizer import from_bytes  # slow to load, and net and sim never need it

    if len(data) % 2:
        data = data.removesuffix(b"\x1a")  # `copy` adds Ctrl+Z as one byte, even to UTF-16
    matches = from_bytes(data, cp_isolation=list(_RANKS), threshold=math.inf, preemptive_behaviour=False)
    readings = [(name, data.decode(name)) for match in matches for name in match.could_be_from_charset]
    _, text = min(readings, key=_rank)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _rank(reading: tuple[str, str]) -> tuple[bool, int, str]:
    """The library's own ranking is statistical, and a password is too short for it: it reads £5 as Â£5.

    No text begins with NULs, and of two byte orders the right one gives the lower code points.
    """
    encoding, text = reading
    return "\0" in text[:2], _RANKS[encoding], text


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
