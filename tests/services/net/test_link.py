"""The link against a server whose every packet the test writes."""

import pytest
from msgspec.structs import replace

from common.wire.fragments import COUNTER_MASK, Assembler, Fragment, split
from common.wire.isaac import KeyWindow, key_stream
from common.wire.packet import MAX_REQUESTS, ConnectRequest, Packet, read_packet, write_packet
from services.net.errors import SessionError
from services.net.inbound import MAX_AHEAD
from services.net.link import MAX_IN_FLIGHT, MAX_QUEUED, Link

CONNECT = ConnectRequest(3e8, bytes(8), 5, server_seed=11, client_seed=22)


class Script:
    def __init__(self):
        self.now, self.link = 0.0, Link(CONNECT, 0.0)
        self.sequence, self.number, self.keys = 1, 0, key_stream(CONNECT.server_seed)
        self.freed = []
        self.give(self.packet(time_sync=3e8 + 1))

    def packet(self, *messages, **headers):
        self.sequence += 1
        numbered = enumerate(messages, self.number)
        fragments = tuple(piece for number, message in numbered for piece in split(message, number, 9))
        self.number += len(messages)
        key = None if "rejects" in headers else next(self.keys)
        return Packet(self.sequence, 0x0B, key=key, fragments=fragments, **headers)

    def give(self, *packets):
        return [
            m for packet in packets for m in self.link.receive(read_packet(write_packet(packet)), self.now)
        ]

    def ack(self, sequence):
        self.give(Packet(self.sequence, 0x0B, ack=sequence & COUNTER_MASK))

    def wait(self, seconds=0.0):
        """What the link sends meanwhile."""
        end, sent = self.now + seconds, []
        while True:
            datagrams, freed = self.link.poll(self.now)
            sent += map(read_packet, datagrams)
            self.freed += freed
            assert self.link.deadline > self.now
            if self.now >= end:
                return sent
            self.now = min(self.link.deadline, end)

    def play(self, seconds):
        """The same, with the server acknowledging it all."""
        sent = []
        for _ in range(seconds):
            sent += self.wait(1.0)
            self.ack(self.link._sequence)
        return sent


@pytest.fixture
def script():
    return Script()


def requests(packets):
    return [sequence for packet in packets for sequence in packet.requests]


def test_the_first_packets_are_numbered_and_keyed_as_ace_expects(script):
    script.link.send(b"a" * 1000, 3)
    script.link.send(b"last", 3)
    sent, window = script.wait(), KeyWindow(CONNECT.client_seed)
    assert [packet.sequence for packet in sent] == [2, 3, 4, 5]
    assert all(packet.id == 5 and window.accept(packet.key, reach=0) for packet in sent)
    assert all(len(write_packet(packet)) <= 484 for packet in sent)
    assert Assembler(1).add(piece for packet in sent for piece in packet.fragments) == [b"a" * 1000, b"last"]
    assert script.link.server_time == 3e8 + 1


def test_a_gap_is_asked_for_in_plain_and_never_acknowledged(script):
    lost, later = script.packet(b"lost"), script.packet(b"later")
    assert script.give(later) == []
    sent = script.play(3)
    asking = [packet for packet in sent if packet.requests]
    assert {(packet.requests, packet.key, packet.ack) for packet in asking} == {
        ((lost.sequence,), None, None)
    }
    assert {packet.ack for packet in sent} == {None, lost.sequence - 1}
    assert script.give(replace(lost, retransmission=True), lost, later) == [b"lost", b"later"]
    sent = script.play(3)
    assert (requests(sent), sent[-1].ack, script.link.resends) == ([], later.sequence, 1)


def test_no_ack_ever_travels_bare(script):
    """After a loss, ACE would file it under the last number, and discard that packet for good."""
    script.link.send(b"move", 3)
    acks = [packet for packet in script.wait(10.0) if packet.ack is not None]
    assert len(acks) >= 5 and all(packet.numbered for packet in acks)


def test_a_bare_ack_shows_that_the_servers_last_packet_was_lost(script):
    lost = script.packet(b"lost")
    assert lost.sequence in requests(script.play(2))


def test_a_burst_lost_beyond_aces_own_key_window_is_recovered(script):
    packets = [script.packet(b"%4d" % number) for number in range(1000)]
    assert script.give(packets[-1]) == []
    sent = script.wait(0.3)
    assert set(requests(sent)) == {packet.sequence for packet in packets[:-1]}
    assert max(len(packet.requests) for packet in sent) == MAX_REQUESTS
    assert script.give(*packets) == [b"%4d" % number for number in range(1000)]


def test_a_rejected_resend_stops_the_asking_and_the_stream_goes_on(script):
    for _ in range(300):  # each leaves a key unused, and 256 of those would fill a window like ACE's
        lost = script.packet(b"lost")
        script.give(script.packet(b"next"))
        assert requests(script.wait(0.05)) == [lost.sequence]
        script.give(script.packet(rejects=(lost.sequence,)))
        assert requests(script.play(2)) == []
    assert script.freed == [b"next"] * 300
    assert script.give(script.packet(b"more")) == [b"more"]


def test_a_rejected_last_packet_holds_up_nothing_later(script):
    lost = script.packet(b"lost")
    script.give(script.packet(rejects=(lost.sequence,)))
    script.play(5)
    script.give(script.packet(b"next"))
    script.play(2)
    assert script.freed == [b"next"]


def test_a_late_reject_of_what_has_arrived_skips_nothing(script):
    first, second, third = script.packet(b"1111"), script.packet(b"2222"), script.packet(b"3333")
    assert script.give(first, third, script.packet(rejects=(first.sequence,))) == [b"1111"]
    script.play(3)
    assert script.give(second) == [b"2222", b"3333"]


@pytest.mark.parametrize("ack_after", [0.0, 0.3, 0.5, 1.9, None])
def test_the_last_packet_before_a_silence_is_sent_again_unasked(script, ack_after):
    script.play(3)
    script.link.send(b"stop", 3)
    (lost,) = script.wait()
    sent = script.wait(ack_after or 0.0)
    if ack_after is not None:
        script.ack(lost.sequence - 1)
    sent += script.wait(2.5 - (ack_after or 0.0))
    assert replace(lost, retransmission=True) in sent


def test_a_request_is_answered_with_the_same_number_and_key(script):
    script.link.send(b"talk", 3)
    (sent,) = script.wait()
    script.give(Packet(script.sequence, 0x0B, requests=(sent.sequence, 999)))
    assert script.wait() == [replace(sent, retransmission=True)]


def test_the_sequence_never_runs_further_ahead_than_ace_allows(script):
    for _ in range(300):
        script.link.send(bytes(448), 3)
    assert len(script.wait()) == MAX_IN_FLIGHT < 256
    script.ack(100)
    assert sum(len(packet.fragments) for packet in script.wait()) == 301 - MAX_IN_FLIGHT


def test_ping_is_the_time_to_an_echo_which_also_confirms_delivery(script):
    (heartbeat,) = script.wait()
    script.wait(0.25)
    assert not script.link.delivered
    script.give(script.packet(echo_response=(heartbeat.echo_request, 0.0)))
    assert (script.link.ping, script.link.delivered) == (0.25, True)


def test_every_counter_wraps(script):
    link, near_the_end = script.link, 2**32 - 5
    link._sequence = link._message_number = link._inbound.newest = script.sequence = near_the_end
    link._inbound._assembler.expected = script.number = near_the_end
    script.now = link._heard = 65_530.0
    assembler = Assembler(near_the_end + 1)
    for step in range(10):
        lost, message = script.packet(b"%4d" % step), b"m%3d" % step
        link.send(message, 3)
        sent = script.wait()
        assert assembler.add(sent[-1].fragments) == [message]
        script.give(Packet(script.sequence, 0x0B, requests=(sent[-1].sequence,)))
        sent_again = script.wait(0.1)
        assert replace(sent[-1], retransmission=True) in sent_again
        assert requests(sent_again) == [lost.sequence & COUNTER_MASK]
        assert script.give(lost, lost) == [b"%4d" % step]
        script.play(1)
        assert link.delivered


def test_forged_packets_change_nothing(script):
    good = script.packet(b"good")
    far_ahead = replace(good, sequence=good.sequence + MAX_AHEAD)
    assert script.give(replace(good, key=good.key ^ 1), far_ahead, Packet(2**30, ack=1)) == []
    assert requests(script.wait(1.0)) == []
    script.ack(10**6)
    assert not script.link.delivered
    assert script.give(good) == [b"good"]


def test_silence_ends_the_link(script):
    script.wait(14.0)
    with pytest.raises(SessionError, match="silent"):
        script.wait(4.0)


def test_a_server_that_talks_but_does_not_hear_ends_the_link(script):
    with pytest.raises(SessionError, match="not taking in"):
        while script.now < 35.0:
            script.ack(1)
            script.wait(2.0)


def test_a_packet_that_is_neither_resent_nor_rejected_ends_the_link(script):
    script.packet(b"lost")
    with pytest.raises(SessionError, match="never sent"):
        script.play(35)


def test_limits_end_the_link_rather_than_fill_memory(script):
    with pytest.raises(SessionError, match="1 MiB"):
        script.give(replace(script.packet(), fragments=(Fragment(0, 60_000, 0, 9, b"huge"),)))
    script.link.send(bytes(448 * (MAX_QUEUED + 1)), 3)
    with pytest.raises(SessionError, match="Send less"):
        script.wait()
