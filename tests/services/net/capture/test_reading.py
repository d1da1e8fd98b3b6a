"""Captures that ACE made, as they are and rebuilt the way that other tools would save them."""

import io
import json
import struct
from random import Random

import dpkt
import pytest

from common.errors import DrudgeError
from common.wire.fragments import split
from common.wire.isaac import key_stream
from common.wire.packet import ConnectRequest, Packet, read_packet, write_packet
from services.net.capture import sessions
from services.net.capture.reading import MAX_LINE, read_capture
from tests.reference import WIRE, json_lines

SESSIONS = WIRE / "sessions"
UDP_AT = 34  # behind the Ethernet and IP headers


def frames_of(name):
    with (SESSIONS / f"{name}.pcap").open("rb") as file:
        return list(dpkt.pcap.Reader(file))


def expected(name):
    lines = json_lines(SESSIONS / f"{name}.jsonl")
    return {
        way: [bytes.fromhex(line["hex"]) for line in lines if line["dir"] == way] for way in ("c2s", "s2c")
    }


def by_direction(messages):
    messages = list(messages)
    return {way: [message.data for message in messages if message.direction == way] for way in ("c2s", "s2c")}


def frame(payload, source=5000, target=9000):
    udp = dpkt.udp.UDP(sport=source, dport=target, ulen=8 + len(payload), data=payload)
    ip = dpkt.ip.IP(src=bytes([10, 0, 0, 1]), dst=bytes([10, 0, 0, 1]), p=17, data=udp)
    return bytes(dpkt.ethernet.Ethernet(data=ip))


@pytest.fixture
def read(tmp_path):
    def read(content, writer=dpkt.pcap.Writer, **options):
        if not isinstance(content, bytes):
            file = io.BytesIO()
            writer(file, snaplen=65535, **options).writepkts(content)
            content = file.getvalue()
        (tmp_path / "capture").write_bytes(content)
        return read_capture(tmp_path / "capture")

    return read


@pytest.mark.parametrize("name", sorted(path.stem for path in SESSIONS.glob("*.pcap")))
def test_every_capture_gives_the_messages_that_ace_saw(name):
    messages, wanted = list(read_capture(SESSIONS / f"{name}.pcap")), expected(name)
    assert by_direction(read_capture(SESSIONS / f"{name}.jsonl")) == wanted
    found = by_direction(messages)
    if name == "silence_silent":
        assert b"anyone?" in found["c2s"].pop()  # sent after ACE had stopped listening
    assert found == wanted
    assert [message.time for message in messages] == sorted(message.time for message in messages)


def as_ipv6(ethernet):
    udp = ethernet[UDP_AT:]
    return struct.pack(">IHBB", 6 << 28, len(udp), 17, 64) + (bytes(15) + b"\1") * 2 + udp


@pytest.mark.parametrize("writer", [dpkt.pcap.Writer, dpkt.pcapng.Writer])
@pytest.mark.parametrize(
    ("link_type", "convert"),
    [
        (1, lambda data: data[:12] + b"\x81\x00\x00\x05" + data[12:] + bytes(4)),  # a VLAN tag, and a trailer
        (0, lambda data: b"\2\0\0\0" + data[14:]),
        (101, lambda data: data[14:]),
        (101, as_ipv6),
        (113, lambda data: bytes(2) + data),
        (276, lambda data: data[12:14] + bytes(18) + data[14:]),
    ],
)
def test_link_types(read, writer, link_type, convert):
    frames = [(time, convert(data)) for time, data in frames_of("chat_speaker")]
    messages = list(read(frames, writer, linktype=link_type))
    assert by_direction(messages) == expected("chat_speaker")
    original = list(read_capture(SESSIONS / "chat_speaker.pcap"))
    assert messages[-1].time == pytest.approx(original[-1].time, abs=1e-3)


def test_a_big_endian_pcapng_with_two_kinds_of_interface_and_nanoseconds(read):
    def block(kind, body):
        body += bytes(-len(body) % 4)
        return struct.pack(">II", kind, len(body) + 12) + body + struct.pack(">I", len(body) + 12)

    content = block(0x0A0D0D0A, struct.pack(">IHHq", 0x1A2B3C4D, 1, 0, -1)) + block(4, bytes(4))
    content += b"".join(block(1, struct.pack(">HHIHHB", link, 0, 0, 9, 1, 9)) for link in (1, 101))
    for index, (time, data) in enumerate(frames_of("chat_speaker")):
        data = data[14:] if index % 2 else data
        content += block(6, struct.pack(">IQII", index % 2, int(time * 1e9), len(data), len(data)) + data)
    messages = list(read(content))
    assert by_direction(messages) == expected("chat_speaker")
    assert 1.0 < messages[-1].time < 60.0


def test_a_capture_that_begins_at_any_packet_on_another_port(read):
    def moved(data):
        ports = [
            port + 21_000 if port in (9000, 9001) else 9000
            for port in struct.unpack_from(">2H", data, UDP_AT)
        ]
        return data[:UDP_AT] + struct.pack(">2H", *ports) + data[UDP_AT + 4 :]

    frames, wanted = (
        [(time, moved(data)) for time, data in frames_of("chat_speaker")],
        expected("chat_speaker"),
    )
    for start in range(len(frames)):
        fragments = [
            (data[UDP_AT : UDP_AT + 2] == b"\x23\x28", piece)
            for _, data in frames[start:]
            for piece in read_packet(data[UDP_AT + 8 :]).fragments
        ]
        found = by_direction(read(frames[start:]))
        for way, from_client in (("c2s", True), ("s2c", False)):
            numbers = [(piece.number, piece.count) for sender, piece in fragments if sender == from_client]
            whole = sorted({number for number, count in numbers if numbers.count((number, count)) == count})
            assert found[way] == [wanted[way][number - from_client] for number in whole], start


def test_resends_reordering_damage_and_other_traffic(read):
    chance, frames = Random(1), frames_of("monster")
    noisy = frames[:2]
    for time, data in frames[2:]:
        noisy += [(time + chance.uniform(0.0, 3.0), data) for _ in range(chance.choice((1, 2)))]
        noisy.append((time, data[:-1] + bytes([data[-1] ^ 0x40])))
        noisy.append((time, frame(chance.randbytes(chance.randrange(200)), 53, chance.randrange(65536))))
        noisy.append((time, chance.randbytes(60)))
    assert by_direction(read(sorted(noisy))) == expected("monster")


def test_several_sessions_at_once_and_one_port_used_twice(read):
    names = ["chat_speaker", "chat_listener"]
    frames = sorted(frames_of(names[0]) + frames_of(names[1]))
    old, new = (frames_of(name)[0][1][UDP_AT : UDP_AT + 2] for name in ("monster", "chat_speaker"))
    for time, data in frames_of("monster"):
        ports = [
            new if port == old else port
            for port in (data[UDP_AT : UDP_AT + 2], data[UDP_AT + 2 : UDP_AT + 4])
        ]
        frames.append((time + 9000, data[:UDP_AT] + b"".join(ports) + data[UDP_AT + 4 :]))
    messages = list(read(frames))
    found = [by_direction(m for m in messages if m.session == session) for session in range(3)]
    assert all(expected(name) in found for name in [*names, "monster"])


def long_session(count, keep=lambda number: True):
    keys = key_stream(1)
    yield 0.0, frame(write_packet(Packet(connect=ConnectRequest(0.0, bytes(8), 0, 1, 2))), 9000, 5000)
    for number in range(count):
        packet = Packet(number + 2, 0x0B, key=next(keys), fragments=tuple(split(b"%8d" % number, number, 9)))
        if keep(number):
            yield number / 10, frame(write_packet(packet), 9001, 5000)


def test_messages_missing_from_the_capture_hold_up_no_others(read, monkeypatch):
    monkeypatch.setattr(sessions, "MAX_WAITING", 100)
    keep = lambda number: number % 3  # noqa: E731 (in the end, more keys go unseen than are ever searched)
    assert [int(message.data) for message in read(long_session(3000, keep))] == list(
        filter(keep, range(3000))
    )


def test_messages_come_out_long_before_the_end():
    frames = (
        sessions.CapturedFrame(time, 1, data)
        for time, data in long_session(10**9, lambda number: number != 5)
    )
    messages = sessions.messages_in(frames)
    assert [int(next(messages).data) for _ in range(7)] == [0, 1, 2, 3, 4, 6, 7]


def test_a_file_cut_off_gives_what_is_whole(read, caplog):
    found = by_direction(read((SESSIONS / "monster.pcap").read_bytes()[:20_001]))["s2c"]
    assert len(found) > 50 and found == expected("monster")["s2c"][: len(found)]
    assert "middle of a record" in caplog.text


def test_a_damaged_file_gives_what_came_before_and_then_an_error(read):
    found = []
    with pytest.raises(DrudgeError, match="claims 4,294,967,295 bytes"):
        found.extend(read((SESSIONS / "monster.pcap").read_bytes() + b"\xff" * 16))
    assert by_direction(found) == expected("monster")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines_from_any_editor_and_without_directions(read, encoding, caplog):
    lines = [
        {"hex": "b1f70000", "t": 2},
        {"hex": "no"},
        {"hex": "48 F7 00 00"},
        {"hex": "53f60000", "dir": "c2s"},
    ]
    messages = list(read("\r\n\r\n".join(map(json.dumps, lines)).encode(encoding)))
    assert [(message.time, message.direction) for message in messages] == [(2, "c2s"), (2, "s2c"), (2, "c2s")]
    assert "line 3" in caplog.text


@pytest.mark.parametrize(
    "content",
    [b"\x89PNG\r\n\x1a\n", b"\xd4\xc3\xb2\xa1\2", b"[" * 100_000, b'{"hex": 5}', b" " * MAX_LINE + b" x"],
    ids=range(5),
)
def test_other_files_are_refused(read, content):
    with pytest.raises(DrudgeError, match="as a capture"):
        list(read(content))


def test_an_unknown_link_type_is_named(read):
    with pytest.raises(DrudgeError, match="link type is 127"):
        list(read(frames_of("monster"), linktype=127))


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "nothing", tmp_path):
        with pytest.raises(DrudgeError, match="Check the path"):
            list(read_capture(path))
