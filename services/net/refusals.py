"""Turns the server's login refusals into errors whose text tells the user what to do."""

from typing import Final

from common.messages import login
from common.messages.login import AccountBanned, BootAccount, CharacterError, DatPatchBegin
from common.text import printable
from services.net.errors import Cause, SessionError

Refusal = AccountBanned | BootAccount | CharacterError | DatPatchBegin

_GOING_DOWN: Final = (Cause.BROKEN, "The server is shutting down, or dropped the login. Try again shortly.")
_GET_DATS: Final = "Get the DAT files that this server uses, and name their folder with --dats."
_CHARACTER_ERRORS: Final = {
    login.ACCOUNT_IN_USE: (
        Cause.IN_USE,
        "The account is in use. Close the other client, or use another account.",
    ),
    0x04: _GOING_DOWN,
    0x08: _GOING_DOWN,
    0x09: (Cause.FINAL, "The server does not accept this account name or password. Check both."),
    0x0A: (Cause.FINAL, "The server has no such account, and makes none. Ask its owner for one."),
    login.STILL_IN_WORLD: (Cause.BROKEN, "The character is still in the world. Try again in a minute."),
    login.NOT_YOUR_CHARACTER: (Cause.FINAL, "The character is not on this account any more. Choose another."),
    login.SERVER_FULL: (
        Cause.FULL,
        "The server is full or closed, or allows no more sessions from this address. Try again later.",
    ),
}
_BOOT_REMEDIES: Final = {
    "password": "Check the account name and the password.",
    "DAT": _GET_DATS,
    "version": "Drudge speaks as the last retail client; check that this is an ACE server.",
}
_ASK_OWNER: Final = "Ask the server's owner."
_CREATION_RESULTS: Final = {
    login.NAME_IN_USE: "that name is in use. Choose another.",
    login.NAME_BANNED: "that name is not allowed. Choose another.",
    login.INVALID_CHARACTER: "it does not accept that heritage, sex and template. Choose others.",
}


def error_in(message: Refusal) -> SessionError:
    match message:
        case CharacterError(code):
            unknown = (Cause.FINAL, f"The server refused the character with error {code:#x}. {_ASK_OWNER}")
            return SessionError(*_CHARACTER_ERRORS.get(code, unknown))
        case BootAccount(reason):
            remedy = next(
                (text for word, text in _BOOT_REMEDIES.items() if word in (reason or "")), _ASK_OWNER
            )
            return SessionError(Cause.FINAL, f"The server ended the session{_quoted(reason)}. {remedy}")
        case AccountBanned(seconds, reason):
            hours = seconds / 3600
            return SessionError(
                Cause.FINAL, f"The account is banned for {hours:.1f} hours{_quoted(reason)}. {_ASK_OWNER}"
            )
        case DatPatchBegin():
            return SessionError(
                Cause.FINAL, f"The server wants to patch the DAT files, which Drudge never does. {_GET_DATS}"
            )


def creation_refused(name: str, result: int) -> SessionError:
    reason = _CREATION_RESULTS.get(result, f"it gave result {result}. {_ASK_OWNER}")
    return SessionError(Cause.FINAL, f"The server would not create '{printable(name)}': {reason}")


def _quoted(reason: str | None) -> str:
    words = " ".join((reason or "")[:400].split()).rstrip(".")
    return f" {printable(words)}" if words else ""
