"""Fuzzes Drudge's own parsers with atheris: python scripts/fuzz.py TARGET [SECONDS] [libFuzzer flags].

A target takes any bytes, and raises only if it has found a fault. That input is then left in the current
folder as crash-*, timeout-* or oom-*.
"""

import contextlib
import io
import itertools
import json
import logging
import struct
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Final, NamedTuple

from msgspec.structs import replace

from common.binary import Malformed, Reader
from common.bus.topics import EnterWorld
from common.dat import kinds
from common.dat.container import DatFile
from common.errors import DrudgeError
from common.messages.codec import GameAction, GameEvent, decode_client, decode_server, encode
from common.messages.layout import ACTIONS, EVENTS, SERVER_MESSAGES
from common.routes.nav import parse_route
from common.text import decode_user_text
from common.wire.isaac import key_stream
from common.wire.packet import read_packet, write_packet
from services.net.capture.decode import as_json
from services.net.capture.layers import udp_in
from services.net.capture.pcap import read_frames
from services.net.capture.reading import read_stream
from services.net.capture.sessions import Captured
from services.net.config import AccountConfig
from services.net.connection import Server
from services.net.core import Net

DATA: Final = Path(__file__).resolve().parent.parent / "tests" / "data"
MAX_INPUT: Final = 8192

_SERVER: Final = Server("127.0.0.1", 9000)
_BETWEEN_DATAGRAMS: Final = b"\xfe\xed\xfa\xce"
_KINDS: Final = [kind for kind in vars(kinds).values() if isinstance(kind, kinds.Kind)]


class Target(NamedTuple):
    check: Callable[[bytes], None]
    samples: Callable[[], Iterable[bytes]]


def check_packets(data: bytes) -> None:
    """A hostile server. Its checksums are put right, or no changed packet would get past them."""
    net = Net(_SERVER, [AccountConfig("fuzz", "fuzz", create=True)])
    net.handle(EnterWorld("fuzz"), 0.0)
    endpoint = net.poll(0.0).datagrams[0].endpoint
    keys, now = key_stream(0), 0.0
    for datagram in data.split(_BETWEEN_DATAGRAMS):
        with contextlib.suppress(Malformed):
            packet = read_packet(datagram[:4] + bytes(flags | 2 for flags in datagram[4:5]) + datagram[5:])
            keys = key_stream(packet.connect.server_seed) if packet.connect else keys
            datagram = write_packet(replace(packet, key=next(keys) if datagram[4] & 2 else None))
        now += len(datagram) % 7 / 4
        net.receive(endpoint, datagram, _SERVER, now)
        for sent in net.poll(now).datagrams:
            read_packet(sent.data)
        assert net.deadline > now, "net would spin"


def packet_samples() -> Iterable[bytes]:
    for path in sorted(DATA.glob("wire/sessions/*.pcap")):
        with path.open("rb") as file:
            datagrams = filter(None, map(udp_in, read_frames(file, file.read(4))))
            from_server = [udp.payload for udp in datagrams if udp.source[1] - _SERVER.port in (0, 1)]
        yield _BETWEEN_DATAGRAMS.join(from_server)


def check_message(data: bytes) -> None:
    for decode in (decode_server, decode_client):
        try:
            message = decode(data)
        except Malformed:
            continue
        if message is not None:
            again = decode(encode(message))
            assert again is not None and encode(again) == encode(message)
    _check_json(Captured(0.0, "s2c", data))
    _check_json(Captured(0.0, "c2s", data))


def message_samples() -> Iterable[bytes]:
    for path in sorted(DATA.glob("*/vectors/*.json")):
        cases = json.loads(path.read_text(encoding="utf-8"))["cases"]
        yield from (bytes.fromhex(case["hex"]) for case in cases if "opcode" in case.get("fields", ()))
    for line in (DATA / "wire/sessions/login_to_logoff.jsonl").read_text(encoding="utf-8").splitlines():
        yield bytes.fromhex(json.loads(line)["hex"])
    # Some kinds, such as salvage, are in no recording. Zeros suit most layouts.
    yield from (struct.pack("<4I", GameEvent.opcode, 0, 0, code) + bytes(48) for code in EVENTS)
    yield from (struct.pack("<3I", GameAction.opcode, 0, code) + bytes(48) for code in ACTIONS)
    yield from (struct.pack("<I", opcode) + bytes(48) for opcode in SERVER_MESSAGES)


def check_capture(data: bytes) -> None:
    with contextlib.suppress(Malformed):
        for message in read_stream(io.BufferedReader(io.BytesIO(data))):
            _check_json(message)


def capture_samples() -> Iterable[bytes]:
    for path in sorted(DATA.glob("wire/sessions/login*")):
        yield path.read_bytes()


def check_dat_record(data: bytes) -> None:
    """The first byte picks the kind of record."""
    with contextlib.suppress(Malformed):
        reader = Reader(data)
        _KINDS[reader.u8() % len(_KINDS)].read(Reader(data[1:]))


def dat_record_samples() -> Iterable[bytes]:
    for name, kind_of in (("client_portal.dat", kinds.portal_kind), ("client_cell_1.dat", kinds.cell_kind)):
        with contextlib.closing(DatFile(DATA / "world" / name)) as file:
            for index, kind in enumerate(_KINDS):
                entries = (entry for entry in file.entries() if kind_of(entry.id) is kind)
                yield from (bytes([index]) + file.contents(entry) for entry in itertools.islice(entries, 12))


def check_route(data: bytes) -> None:
    with contextlib.suppress(DrudgeError):
        parse_route(decode_user_text(data))


def route_samples() -> Iterable[bytes]:
    for route_type, waypoint_type in itertools.product(range(1, 5), range(10)):
        further = ("", "1\n", "words\n", "90.5\nTrue\n250\n", "Gate\n14\nTrue\n1.5\n-2,5\n3E-05\n")
        for fields in further:
            text = f"uTank2 NAV 1.2\n{route_type}\n1\n{waypoint_type}\n33.6\n42.1\n0.39\n0\n{fields}"
            yield text.encode("utf-16" if waypoint_type == 9 else "utf-8")


def _check_json(message: Captured) -> None:
    def refuse(constant: str) -> None:
        raise AssertionError(f"{constant} is not JSON")

    line = as_json(message)
    assert line.isascii() and line.isprintable()
    json.loads(line, parse_constant=refuse)


TARGETS: Final = {
    "packets": Target(check_packets, packet_samples),
    "messages": Target(check_message, message_samples),
    "captures": Target(check_capture, capture_samples),
    "dat-records": Target(check_dat_record, dat_record_samples),
    "routes": Target(check_route, route_samples),
}


def main(name: str = "", seconds: str = "600", *flags: str) -> None:
    if name not in TARGETS or not seconds.isdigit():
        sys.exit(f"{__doc__}\nThe targets: {', '.join(TARGETS)}")
    import atheris  # not needed by the tests, which use the targets

    logging.disable()
    with tempfile.TemporaryDirectory() as corpus:
        for index, sample in enumerate(TARGETS[name].samples()):
            Path(corpus, str(index)).write_bytes(sample[:MAX_INPUT])
        limits = [f"-max_total_time={seconds}", f"-max_len={MAX_INPUT}", "-timeout=25", "-rss_limit_mb=1024"]
        atheris.instrument_all()
        atheris.Setup([sys.argv[0], corpus, *limits, *flags], TARGETS[name].check)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
