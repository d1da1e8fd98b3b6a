"""The gameplay that was recorded from ACE, and the made-up world that ACE ran on.

A scenario, such as `chest`, has notes and one recording for each client, such as `chest_a` and `chest_b`.
The loaders share what they return between tests, so do not change it.
"""

import functools
import json
import shutil
from typing import NamedTuple

from common.messages.codec import decode_client, decode_server
from tests.reference import GAMEPLAY, WORLD, json_lines

SESSIONS = GAMEPLAY / "sessions"
SCENARIOS = sorted(path.name.removesuffix(".notes.json") for path in SESSIONS.glob("*.notes.json"))
RECORDINGS = sorted(path.stem for path in SESSIONS.glob("*.jsonl"))


class Line(NamedTuple):
    """One message of a recording."""

    number: int  # counted from 1, as the notes do
    from_server: bool
    data: bytes

    @property
    def message(self):
        """The whole message, so an event is inside a GameEvent and an action inside a GameAction."""
        return (decode_server if self.from_server else decode_client)(self.data)


@functools.cache
def _json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def notes(scenario):
    """Its `files`, by recording, and its steps, in `events`, each with ACE's `state` afterwards."""
    return _json(SESSIONS / f"{scenario}.notes.json")


@functools.cache
def lines(recording):
    return tuple(
        Line(number, line["dir"] == "s2c", bytes.fromhex(line["hex"]))
        for number, line in enumerate(json_lines(SESSIONS / f"{recording}.jsonl"), 1)
    )


def content():
    """ACE's world database: its weenies, spells and placed objects."""
    return _json(GAMEPLAY / "world" / "content.json")


def expected_tables():
    """What ACE read from each table of the portal DAT."""
    return _json(GAMEPLAY / "world" / "expected" / "tables.json")


def copy_dats(folder):
    """Fills the folder with the two DAT files. Most tests want the `gameplay_dats` fixture instead."""
    shutil.copyfile(GAMEPLAY / "world" / "client_portal.dat", folder / "client_portal.dat")
    shutil.copyfile(WORLD / "client_cell_1.dat", folder / "client_cell_1.dat")
    return folder
