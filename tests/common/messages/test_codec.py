import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from common.binary import Malformed
from common.messages import chat, login, position_reports
from common.messages.codec import (
    GameAction,
    decode_action,
    decode_client,
    decode_server,
    encode,
    encode_action,
)
from common.messages.movement import UpdateMotion, UpdatePosition
from common.messages.objects import CreateObject
from tests.reference import PUBLIC, WIRE, json_lines, needs_public, vectors

WALK_FORWARD, TURN_RIGHT, TURN_LEFT = 0x45000005, 0x6500000D, 0x6500000E


def public_messages(direction):
    lines = [line for path in sorted(PUBLIC.rglob("*.jsonl")) for line in json_lines(path)]
    return [bytes.fromhex(line["hex"]) for line in lines if line["dir"] == direction]


@needs_public
def test_our_reports_equal_the_retail_clients():
    kinds, states = set(), set()
    for data in public_messages("c2s"):
        message = decode_client(data)
        if message is not None:
            assert encode(message) == data
            kinds.add(type(message.action))
            states.add(getattr(message.action, "state", None))
    assert kinds >= {position_reports.MoveToState, position_reports.AutonomousPosition, position_reports.Jump}
    assert states >= {
        position_reports.RawState(),
        position_reports.RawState(position_reports.HOLD_RUN),
        position_reports.RawState(position_reports.HOLD_RUN, forward=WALK_FORWARD),
        position_reports.RawState(position_reports.HOLD_RUN, turn=TURN_LEFT),
        position_reports.RawState(position_reports.HOLD_RUN, forward=WALK_FORWARD, turn=TURN_RIGHT),
    }


@needs_public
def test_messages_from_servers_with_retail_content():
    kinds = set()
    for data in public_messages("s2c"):
        if (message := decode_server(data)) is not None:
            assert encode(message) == data
            kinds.add(type(message))
    assert kinds >= {CreateObject, UpdateMotion, UpdatePosition}


def test_all_that_ace_said_in_the_sessions_is_written_back_exactly():
    lines = [line for path in WIRE.glob("sessions/*.jsonl") for line in json_lines(path)]
    decoded = [
        (line["hex"], decode_server(bytes.fromhex(line["hex"]))) for line in lines if line["dir"] == "s2c"
    ]
    known = [(text, message) for text, message in decoded if message is not None]
    assert len(known) > 0.8 * len(decoded)
    for text, message in known:
        assert encode(message).hex() == text


@pytest.mark.parametrize("file", ["create_object", "update_motion", "player_description", "chat_and_events"])
def test_a_message_cut_short_is_malformed(file):
    for case in vectors(file)[-4:]:
        data = bytes.fromhex(case["hex"])
        for size in range(0, len(data) - 3, 3):  # only padding may be missing
            with pytest.raises(Malformed):
                decode_server(data[:size])


def test_unknown_kinds_are_none():
    assert decode_server(bytes.fromhex("efbeadde")) is None
    assert decode_server(bytes.fromhex("b0f70000" + "00" * 8 + "ffff0000")) is None
    assert decode_client(bytes.fromhex("b1f70000" + "00" * 4 + "ffff0000")) is None
    assert decode_action(bytes.fromhex("ffff0000")) is None


def test_a_huge_count_is_refused_before_any_reading():
    with pytest.raises(Malformed, match="does not fit"):
        decode_server(bytes.fromhex("58f60000 00000000 ffffffff"))


@given(st.text(max_size=40), st.text(max_size=10))
def test_any_text_survives_with_the_field_after_it(text, name):
    tell = chat.Tell(text, name)
    assert decode_action(encode_action(tell)) == tell
    assert encode(GameAction(7, tell)).endswith(encode_action(tell))


def test_text_beyond_the_length_field_is_refused():
    with pytest.raises(Malformed, match="65,535"):
        encode_action(chat.Talk("a" * 65_536))


@pytest.mark.parametrize(
    "interface", [bytes(40), bytes(range(1, 202)), b"\x01\x00\x00\x00" * 9 + b"\xff" * 4]
)
def test_possessions_are_found_behind_the_retail_clients_window_layout(interface):
    message = decode_server(bytes.fromhex(vectors("player_description")[-1]["hex"]))
    message = replace(message, event=replace(message.event, interface=interface))
    assert decode_server(encode(message)) == message


def test_the_dat_response_equals_one_that_ace_accepted():
    dats = {login.PORTAL_DAT: 2072, login.CELL_DAT: 982, login.LANGUAGE_DAT: 994}
    response = login.DatResponse(
        files=tuple(login.DatIterations.of(dat, ((1, n),)) for dat, n in dats.items())
    )
    assert encode(response).hex() in [
        line["hex"] for line in json_lines(WIRE / "sessions/login_to_logoff.jsonl")
    ]


def test_iterations_with_gaps():
    response = login.DatResponse(files=(login.DatIterations.of(login.CELL_DAT, ((1, 5), (8, 1), (10, 3))),))
    assert response.files[0] == login.DatIterations(1, 2, 9, (-5, 1, 8, -3, 10))
    assert decode_client(encode(response)) == response
