from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple

from common.binary import Malformed
from common.wire.isaac import KeyWindow, key_stream
from common.wire.packet import LoginRequest, Packet, hash32, read_packet, write_packet
from tests.reference import vectors

by_name = {"ids": lambda case: case["name"]}
REFUSED_BY_ACE = ("oversize_fragment", "checksum_off_by_one", "login_password_without_length_byte")
C2S = {case["name"]: case for case in vectors("packets_c2s")}


def test_hash32():
    for case in vectors("hash32"):
        assert hash32(bytes.fromhex(case["hex"])) == case["fields"]["hash32"]


def test_key_streams():
    for case in vectors("isaac"):
        assert list(islice(key_stream(case["fields"]["seed"]), 600)) == case["fields"]["keys"]


@pytest.mark.parametrize("case", vectors("isaac_window"), **by_name)
def test_the_key_window_is_aces(case):
    fields = case["fields"]
    keys = [*islice(key_stream(fields["seed"]), 600), fields["wrong_key"]]
    window = KeyWindow(fields["seed"])
    assert [window.accept(keys[index]) for index in fields["key_indexes"]] == fields["accepted"]


def optional_headers(packet):
    """In the vectors' terms."""
    found = {
        "server_switch_hex": packet.server_switch and packet.server_switch.hex(),
        "request_retransmit": list(packet.requests) or None,
        "reject_retransmit": list(packet.rejects) or None,
        "ack_sequence": packet.ack,
        "cookie_hex": packet.cookie and packet.cookie.hex(),
        "cicmd_hex": packet.command and packet.command.hex(),
        "time_sync": packet.time_sync,
        "echo_request": packet.echo_request,
        "echo_response": packet.echo_response and list(packet.echo_response),
        "flow": packet.flow and list(packet.flow),
    }
    if connect := packet.connect:
        names = ("server_time", "cookie_hex", "client_id", "server_seed", "client_seed")
        found["connect_request"] = dict(zip(names, astuple(connect), strict=False)) | {
            "cookie_hex": connect.cookie.hex()
        }
    if login := packet.login:
        names = ("account", "password", "client_version", "timestamp")
        found["login_request"] = dict(zip(names, astuple(login), strict=True), auth_type=2, auth_flags=0)
    return {name: value for name, value in found.items() if value is not None}


@pytest.mark.parametrize(
    "case", vectors("packets_s2c") + [C2S[name] for name in C2S if name not in REFUSED_BY_ACE], **by_name
)
def test_packets(case):
    data, fields = bytes.fromhex(case["hex"]), case["fields"]
    packet = read_packet(data)
    assert astuple(packet)[:5] == tuple(map(fields.get, ("sequence", "id", "time", "iteration", "isaac_key")))
    assert (packet.retransmission, packet.disconnect) == (
        bool(fields["flags"] & 1),
        bool(fields["flags"] & 0x8000),
    )
    assert optional_headers(packet) == fields["optional"]
    assert [(f.number, f.id, f.count, f.index, f.queue, f.data.hex()) for f in packet.fragments] == [
        tuple(map(f.get, ("sequence", "id", "count", "index", "queue", "data_hex")))
        for f in fields["fragments"]
    ]
    assert write_packet(packet) == data


def test_what_ace_refuses():
    oversize, off_by_one, short_password = (bytes.fromhex(C2S[name]["hex"]) for name in REFUSED_BY_ACE)
    with pytest.raises(Malformed):
        read_packet(oversize)
    assert not KeyWindow(C2S["checksum_off_by_one"]["fields"]["isaac_seed"]).accept(
        read_packet(off_by_one).key
    )
    assert read_packet(short_password).login.password == C2S[REFUSED_BY_ACE[2]]["ace"]["login"]["password"]


@pytest.mark.parametrize("name", ["ack", "odd_length_fragments", "flow_then_fragment", "login_password_6"])
def test_no_changed_bit_goes_unnoticed(name):
    data = bytes.fromhex(C2S[name]["hex"])
    key = read_packet(data).key
    for bit in range(8 * len(data)):
        changed = (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")
        try:
            found = read_packet(changed).key
        except Malformed:
            continue
        assert found != key


@given(st.text(st.characters(exclude_characters="\0", codec="utf-8"), min_size=1, max_size=100))
def test_any_password_is_carried_and_never_shown(password):
    packet = Packet(login=LoginRequest("zoë", password))
    assert read_packet(write_packet(packet)) == packet
    assert repr(packet.login) == "LoginRequest('zoë')"
