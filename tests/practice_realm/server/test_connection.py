"""The packet stream: the recorded client's datagrams, and what they never tried."""

import struct

import dpkt
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from common.messages.chat import Speech, Talk
from common.messages.codec import GameAction, code_at, encode
from common.messages.layout import ACTIONS
from common.wire.isaac import key_stream
from common.wire.packet import Packet, read_packet
from tests.practice_realm.server.probe import Bench
from tests.practice_realm.server.recorded import SESSIONS, recordings


def captured(name):
    """Of each datagram: the time, which of the server's ports, whether it went there, and the packet."""
    with (SESSIONS / f"{name}.pcap").open("rb") as file:
        frames = [(when, dpkt.ethernet.Ethernet(frame).data.data) for when, frame in dpkt.pcap.Reader(file)]
    return [
        (when - frames[0][0], min(udp.sport, udp.dport) - 9000, udp.dport < udp.sport, read_packet(udp.data))
        for when, udp in frames
    ]


def test_loss_in_both_directions_as_recorded():
    """Every client packet is sent again with its key's counterpart, but for those that were lost."""
    bench = Bench(populated=False, starter_characters=False)
    probe = bench.probe()
    probe.keeps_alive = False
    datagrams = captured("packet_loss")
    old_keys = key_stream(datagrams[1][3].connect.client_seed)
    lost, keys, renumbered = {11, 15, 18}, {}, 0
    for when, port, to_server, packet in datagrams:
        bench.run_to(when)
        if packet.time_sync and not to_server and not keys:
            keys = {next(old_keys): next(probe.keys) for _ in range(100)}
        if not to_server:
            if packet.ack and when < 3.0:  # our welcome takes fewer packets than ACE's
                renumbered = probe.packets[-1][2].sequence - packet.sequence
            continue
        if packet.sequence in lost and packet.fragments and not packet.retransmission:
            continue
        if packet.requests and packet.requests != (3, 4):
            packet = replace(packet, requests=tuple(number + renumbered for number in packet.requests))
        if packet.ack:
            packet = replace(packet, ack=packet.ack + renumbered)
        cookie = packet.cookie and probe.offer.cookie
        probe.put(replace(packet, key=keys.get(packet.key, packet.key), cookie=cookie), port)
    bench.wait(5)

    theirs = [(when, packet) for when, _, to_server, packet in datagrams if not to_server]
    ours = [(when, packet) for when, _, packet in probe.packets]

    def repairs(side):
        return [
            (round(when), packet.requests, packet.rejects, packet.retransmission, packet.key is None)
            for when, packet in side
            if packet.requests or packet.rejects or packet.retransmission
        ]

    def speech(side):
        return [
            (pytest.approx(when, abs=0.05), data) for when, data in side if code_at(data) == Speech.opcode
        ]

    assert repairs(ours) == repairs(theirs)
    assert [p.ack for _, p in ours if p.ack][:10] == [p.ack for _, p in theirs if p.ack][:10]
    answered = recordings("packet_loss")["packet_loss"].answered
    assert [entry for entry in probe.inbox if code_at(entry[1]) == Speech.opcode] == speech(answered)
    assert not bench.realm.world.players  # the jump of 300 ended it


def test_every_key_and_message_number_follows_the_last():
    bench = Bench()
    probe = bench.enter("alda")
    bench.wait(45)
    packets = [packet for _, _, packet in probe.packets if packet.key is not None]
    keys = key_stream(probe.offer.server_seed)
    assert [(packet.sequence, packet.key) for packet in packets] == [
        (sequence, next(keys)) for sequence in range(2, len(packets) + 2)
    ]
    assert sum(packet.time_sync is not None for packet in packets) == 3


def test_the_tail_of_a_long_message_overtakes_it_and_can_overfill_a_packet():
    bench = Bench(populated=False)
    probe = bench.enter("alda")
    probe.packets.clear()
    probe.player.inform("Short.")
    probe.player.inform("x" * 886)  # 896 bytes in all
    bench.wait(0.1)
    sizes = [[(piece.index, len(piece.data)) for piece in packet.fragments] for _, _, packet in probe.packets]
    assert sizes == [[(0, 16), (1, 448)], [(0, 448)]]


def test_unacknowledged_packets_are_kept_for_two_minutes():
    bench = Bench(populated=False)
    probe = bench.log_in("alda")
    probe.keeps_alive = False
    for _ in range(5):
        probe.put(probe.packet())
        bench.wait(25)
        probe.put(Packet(probe.sequence, requests=(2,)))
    bench.wait(0.1)
    answers = [packet for _, _, packet in probe.packets if packet.retransmission or packet.rejects]
    assert [packet.rejects for packet in answers] == [()] * 4 + [(2,)]


def test_another_address_cannot_speak_for_a_session():
    bench = Bench(populated=False)
    probe, stranger = bench.enter("alda"), bench.probe()
    (packet,) = probe.packets_of(encode(GameAction(0, Talk("Hello."))))
    stranger.put(packet)
    bench.wait(0.1)
    assert probe.got(Speech) == stranger.packets == []


_FLOATS = st.lists(st.floats(width=32), min_size=12, max_size=12)


@given(st.lists(st.tuples(st.sampled_from(sorted(ACTIONS)), st.binary(max_size=80)), max_size=8), _FLOATS)
def test_no_action_brings_the_realm_down(actions, numbers):
    bench = Bench()
    probe = bench.enter("alda")
    odd_numbers = struct.pack("<12f", *numbers)
    for code, body in actions:
        for filling in (body, odd_numbers + body, b"\x19\x00\xb4\xa9" + odd_numbers + body):
            probe.send(struct.pack("<3I", GameAction.opcode, 0, code) + filling)
            probe.send(filling or b"?")
            bench.realm.receive(filling, probe.address, code & 1, bench.now)
            bench.wait(0.02)
    bench.wait(1)
    assert bench.enter("borin").player.present
