import json
import math

from common.messages import chat, use
from common.messages.codec import GameAction, GameEvent, encode
from common.messages.movement import VectorUpdate
from services.net.capture.decode import as_json, decode_lines
from services.net.capture.sessions import Captured
from tests.reference import PUBLIC, WIRE, json_lines, needs_public, vectors


def decoded(data, direction="s2c"):
    return json.loads(as_json(Captured(1.5, direction, data)))


def test_a_line():
    assert decoded(encode(GameAction(7, use.Use(0x7A9B4000))), "c2s") == {
        "dir": "c2s",
        "opcode": 0xF7B1,
        "size": 16,
        "name": "Use",
        "fields": {"action_sequence": 7, "action": 0x36, "guid": 0x7A9B4000},
        "t": 1.5,
        "session": 0,
    }
    fields = decoded(encode(GameEvent(5, 6, use.UseDone(29))))["fields"]
    assert fields == {"guid": 5, "event_sequence": 6, "event": 0x1C7, "error": 29}


def test_positions_keep_their_flags():
    for case in vectors("update_position"):
        assert decoded(bytes.fromhex(case["hex"]))["fields"]["flags"] == case["fields"]["flags"]


def test_an_unknown_kind_has_no_fields_and_no_error():
    for data, name in (
        (b"\xef\xbe\xad\xde", "Unknown"),
        (b"\xb0\xf7" + bytes(10) + b"\xff\xff\0\0", "GameEvent"),
    ):
        line = decoded(data)
        assert (line["name"], line["fields"], "error" in line) == (name, None, False)


def test_a_malformed_message_has_an_error():
    for data, name in (
        (b"\x48\xf7\0\0\1", "UpdatePosition"),
        (b"\xb0\xf7\0\0", "GameEvent"),
        (b"\1", "Unknown"),
    ):
        line = decoded(data)
        assert (line["name"], line["fields"], line["size"]) == (name, None, len(data))
        assert "bytes are" in line["error"]


def test_numbers_that_json_lacks_are_null():
    message = VectorUpdate(1, (math.nan, math.inf, 0.1), (0.0, 0.0, 0.0), 1, 1)
    assert decoded(encode(message))["fields"]["velocity"] == [None, None, 0.10000000149011612]


def test_no_text_reaches_a_terminal_raw():
    text = "\x1b[2J\x7f\x9b\u202eé😀"
    line = as_json(Captured(0.0, "c2s", encode(GameAction(1, chat.Talk(text)))))
    assert line.isascii() and line.isprintable()
    assert json.loads(line)["fields"]["text"] == text


def test_the_only_error_in_aces_sessions_is_the_jump_that_ace_refused():
    lines = [json.loads(line) for path in WIRE.glob("sessions/*.pcap") for line in decode_lines(path)]
    assert len(lines) > 1500
    assert [line["name"] for line in lines if "error" in line] == ["Jump"]


@needs_public
def test_the_retail_clients_messages():
    for path in PUBLIC.rglob("*.jsonl"):
        for line, source in zip(map(json.loads, decode_lines(path)), json_lines(path), strict=True):
            assert (line["dir"], line["opcode"], line["size"]) == (
                source["dir"],
                source["opcode"],
                len(source["hex"]) // 2,
            )
            assert "error" not in line
