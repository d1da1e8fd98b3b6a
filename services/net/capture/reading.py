"""The game messages in a file: pcap, pcapng, or JSON lines."""

import codecs
import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Final

import msgspec

from common.binary import Malformed
from common.errors import DrudgeError
from common.wire.fragments import MAX_MESSAGE
from services.net.capture.pcap import MAGIC_NUMBERS, read_frames
from services.net.capture.sessions import Captured, Direction, direction_of, messages_in

log = logging.getLogger(__name__)

MAX_LINE: Final = 4 * MAX_MESSAGE


class _Line(msgspec.Struct):
    hex: str
    dir: Direction | None = None
    t: float | None = None


_decode_line: Final = msgspec.json.Decoder(_Line).decode


def read_capture(path: Path) -> Iterator[Captured]:
    """Streams the messages, in message order within each direction of each session, and otherwise by time."""
    try:
        with path.open("rb") as file:
            yield from read_stream(file)
    except OSError as error:
        raise DrudgeError(f"Cannot read the capture {path}: {error.strerror}. Check the path.") from None
    except Malformed as error:
        raise DrudgeError(
            f"Cannot read {path} as a capture: {error}. Give a pcap or pcapng file, or JSON lines with `hex`."
        ) from None


def read_stream(file: io.BufferedReader) -> Iterator[Captured]:
    """As read_capture, but raises Malformed."""
    start = file.peek(4)[:4]
    if start in MAGIC_NUMBERS:
        return messages_in(read_frames(file, file.read(4)))
    wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell redirects
    return _json_lines(io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", errors="replace"))


def _json_lines(text: io.TextIOWrapper) -> Iterator[Captured]:
    """A bad line is skipped with a warning, unless it is the first: then this is some other kind of file."""
    time = None
    with text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise Malformed(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
            if line.isspace():
                continue
            try:
                entry = _decode_line(line)
                data = bytes.fromhex(entry.hex)
            except (ValueError, RecursionError) as error:
                fault = f"line {number} is no message ({ascii(str(error))[1:-1][:200]})"
                if time is None:
                    raise Malformed(fault) from None
                log.warning("Skipped: %s.", fault)
                continue
            time = (time or 0.0) if entry.t is None else entry.t
            yield Captured(time, entry.dir or direction_of(data) or "s2c", data, line=number)
