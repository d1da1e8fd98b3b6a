"""The ACE server that the `live` tests run on, as docs/testing-on-ace.md describes it."""

import os
import secrets
import string
from pathlib import Path

from common.settings import parse_server
from services.net import account_tools
from services.net.config import AccountConfig
from services.net.sockets import resolve
from tests.reference import WORLD

LIVE_SERVER = os.environ.get("DRUDGE_LIVE_SERVER", "")
LIVE_DATS = Path(os.environ.get("DRUDGE_LIVE_DATS") or WORLD).absolute()
PASSWORD = "pässword"


def live_server():
    return resolve(*parse_server(LIVE_SERVER))


def new_name():
    """Without vowels, so that it cannot spell a word that ACE forbids in names."""
    consonants = sorted(set(string.ascii_lowercase) - set("aeiouy"))
    return "T" + "".join(secrets.choice(consonants) for _ in range(11))


def new_account():
    """An account with one character. ACE gives a new account none."""
    name = new_name()
    account_tools.create_character(*live_server(), name.lower(), PASSWORD, name)
    return AccountConfig(name.lower(), PASSWORD, name)
