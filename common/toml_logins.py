"""Refuses a password or a name that TOML would read as something other than what was typed.

tomllib gives only values, in which 1_000 and 1000 are the same, so this looks at the text of the file.
"""

import re
from pathlib import Path
from typing import Final

from common.errors import DrudgeError

LOGIN_KEYS: Final = ("account", "character", "password")

_STRING: Final = "|".join(
    (
        r'"""(?:\\[\s\S]|[^\\])*?"{3,5}',
        r"'''[\s\S]*?'{3,5}",
        r'"(?:\\.|[^"\\\n])*"',
        r"'[^'\n]*'",
        r"[“„”].*?[“”](?=[^\S\n]*(?:#|$))",
    )
)
# Other strings and comments are matched too, so that nothing inside them is taken for a setting.
_TOKEN: Final = re.compile(
    rf"""(?<![\w-])["']? ?(?P<key>{"|".join(LOGIN_KEYS)}) ?["']?[^\S\n]*=[^\S\n]*"""
    rf"(?:(?P<string>{_STRING})(?P<comment>#.*)?|(?P<bare>(?:[^\s,}}]|,\d)+))|{_STRING}|#.*|[“„”].*",
    re.IGNORECASE | re.MULTILINE,
)
_PLAIN_NUMBER: Final = re.compile(r"0|-?[1-9][0-9]*")
_DELIBERATE_ESCAPE: Final = re.compile(r'\\(?:[\\"]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[ \t]*\n)')


def check_logins_as_typed(path: Path, typed: str, repaired: str) -> None:
    """`typed` is the file's text, and `repaired` what tomllib is given. No error repeats a value."""
    for token in _TOKEN.finditer(typed):
        if token["key"] and (cause := _fault_in(token, repaired)):
            key, line = token["key"].lower(), typed.count("\n", 0, token.start()) + 1
            raise DrudgeError(
                f"{path}, line {line}: '{key}' {cause}. "
                f"Write it as {key} = '...': between single quotes, every character stands for itself."
            )


def _fault_in(token: re.Match[str], repaired: str) -> str:
    if token["bare"]:
        return "" if _PLAIN_NUMBER.fullmatch(token["bare"]) else "must be text in quotes"
    string, comment = token["string"], (token["comment"] or "").rstrip()
    if not string.startswith("'") and "\\" in _DELIBERATE_ESCAPE.sub("", string):
        return "has a backslash, which between double quotes changes the letter after it"
    if comment.endswith(string[-1]) and comment.count(string[-1]) % 2:
        return "has a quotation mark before a #, which would cut it short"
    if "\n" in string and "\\\n" not in string and string not in repaired:
        return "runs over several lines, and would lose or gain spaces"
    return ""
