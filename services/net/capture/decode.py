"""Game messages as JSON, one line each."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import msgspec

from common.binary import Malformed, Reader
from common.messages import codec, layout
from common.messages.layout import Record
from common.messages.movement import UpdatePosition
from services.net.capture.reading import read_capture
from services.net.capture.sessions import Captured

_NOT_PLAIN: Final = re.compile(r"[^ -~]+")
_POSITION_FLAGS_AT: Final = 8


def decode_lines(path: Path) -> Iterator[str]:
    """Raises DrudgeError for a file that cannot be read, after the lines of the part that could."""
    return map(as_json, read_capture(path))


def as_json(message: Captured) -> str:
    """In plain ASCII, so that nothing in it can steer a terminal. NaN and infinity become null."""
    line = msgspec.json.encode(_describe(message)).decode()
    return _NOT_PLAIN.sub(lambda found: json.dumps(found[0])[1:-1], line)


def _describe(message: Captured) -> dict[str, Any]:
    data = message.data
    line: dict[str, Any] = {
        "dir": message.direction,
        "opcode": None,
        "size": len(data),
        "name": "Unknown",
        "fields": None,
    }
    reader = Reader(data)
    try:
        line["opcode"] = opcode = reader.u32()
        kinds = layout.CLIENT_MESSAGES if message.direction == "c2s" else layout.SERVER_MESSAGES
        if outer := kinds.get(opcode):
            line["name"] = outer.__name__
            envelope, kind = _open_envelope(outer, reader)
            if kind:
                line["name"] = kind.__name__
                line["fields"] = envelope | msgspec.to_builtins(kind.read(reader))
    except Malformed as error:
        line["error"] = str(error)
    return line | {"t": round(message.time, 6), "session": message.session}


def _open_envelope(outer: type[Record], reader: Reader) -> tuple[dict[str, int], type[Record] | None]:
    """The numbers on the wire that the decoded value will not hold, and its kind if that is known."""
    if outer is codec.GameEvent:
        envelope = {"guid": reader.u32(), "event_sequence": reader.u32(), "event": reader.u32()}
        return envelope, layout.EVENTS.get(envelope["event"])
    if outer is codec.GameAction:
        envelope = {"action_sequence": reader.u32(), "action": reader.u32()}
        return envelope, layout.ACTIONS.get(envelope["action"])
    if outer is UpdatePosition:
        return {"flags": codec.code_at(reader.data, _POSITION_FLAGS_AT)}, outer
    return {}, outer
