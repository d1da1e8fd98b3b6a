import random

import msgpack
import pytest

from common.bus.frames import UnreadableCommand
from common.bus.reliable_channel import (
    HISTORY_SECONDS,
    STALLED_AFTER,
    Joined,
    Left,
    Missed,
    ReliableChannel,
    Stalled,
)
from common.bus.topics import Heard, Keys, ObjectInfo, ObjectSeen, Result, Say, Snapshot


class Pair:
    """A hub and a client on a fake clock, over a medium that drops what `lose` says."""

    def __init__(self):
        self.hub, self.client = ReliableChannel(1, is_hub=True), ReliableChannel(2, is_hub=False)
        self.at_hub, self.at_client = [], []
        self.now, self.lose = 0.0, lambda: False
        self.run(0.5)
        assert (self.at_hub, self.at_client) == ([Joined(2)], [Joined(1)])
        self.at_hub, self.at_client = [], []

    def run(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.now += 0.05
            for source, sink, log in (
                (self.hub, self.client, self.at_client),
                (self.client, self.hub, self.at_hub),
            ):
                frames = [frame for frame in source.outbox if not self.lose()]
                source.outbox.clear()
                log += [message for _, message in sink.receive(frames, self.now)]


def line(number):
    return Heard("a", "system", str(number))


@pytest.mark.parametrize("seed", range(3))
def test_streams_arrive_once_and_in_order_through_heavy_loss(seed):
    pair, dice = Pair(), random.Random(seed)
    pair.lose = lambda: dice.random() < 0.3
    for number in range(1000):
        pair.hub.send(line(number))
        pair.client.send(Say(str(number), account="a"))
        if number % 100 == 0:
            pair.run(0.1)
    pair.run(10)
    assert pair.at_client == [line(number) for number in range(1000)]
    assert [say.text for say in pair.at_hub] == [str(number) for number in range(1000)]


def test_a_lost_last_message_is_fetched():
    pair = Pair()
    pair.hub.send(line(1))
    pair.hub.outbox.clear()
    pair.run(0.5)
    assert pair.at_client == [line(1)]


def test_only_the_newest_state_of_each_character_is_handed_on():
    pair = Pair()
    for keys in (Keys("a", ("forward",)), Keys("b", ("back",)), Keys("a")):
        pair.client.send(keys)
    pair.run(0.05)
    assert pair.at_hub == [Keys("a"), Keys("b", ("back",))]


def test_a_snapshot_is_never_behind_the_message_that_followed_it():
    pair = Pair()
    for message in (Snapshot(1, b""), line(1), Snapshot(2, b"")):
        pair.hub.send(message)
    pair.run(0.05)
    assert pair.at_client == [Snapshot(2, b""), line(1)]


def test_no_command_crosses_a_restart():
    pair = Pair()
    pair.client.send(Say("for the old sim", account="a"))
    pair.hub = ReliableChannel(3, is_hub=True)
    pair.run(1)
    pair.client.send(Say("for the new one", account="a"))
    pair.run(1)
    assert pair.at_client == [Left(1), Joined(3)]
    assert pair.at_hub == [Joined(2), Say("for the new one", account="a")]


def test_a_client_that_thaws_goes_on_where_it_was():
    pair = Pair()
    pair.client.send(Say("once", account="a"))
    pair.run(0.1)
    pair.lose = lambda: True
    pair.hub.send(line(1))
    pair.run(STALLED_AFTER + 1)
    pair.lose = lambda: False
    pair.run(1)
    assert pair.at_hub == [Say("once", account="a"), Stalled(2), Joined(2, fresh=False)]
    assert pair.at_client == [Stalled(1), Joined(1, fresh=False), line(1)]


def test_a_gap_beyond_the_history_is_told_to_the_reader():
    pair = Pair()
    pair.lose = lambda: True
    pair.hub.send(line(1))
    pair.run(HISTORY_SECONDS + 1)
    pair.lose = lambda: False
    pair.run(1)
    pair.hub.send(line(2))
    pair.run(0.1)
    assert pair.at_client[-2:] == [Missed(1), line(2)]


def frame(topic, version=1, number=1, **body):
    return topic + b"\0" + msgpack.packb([version, 2, 1, number, body])


def test_any_messagepack_library_can_speak_the_bus():
    hub = Pair().hub
    assert hub.receive([frame(b"client.say", account="a", text="hi")], 1.0) == [(2, Say("hi", account="a"))]
    hub.send(Heard("a", "speech", "hello"))
    topic, _, packed = hub.outbox[-1].partition(b"\0")
    assert (topic, msgpack.unpackb(packed)[4]["text"]) == (b"sim.heard", "hello")


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (b"rubbish", "malformed"),
        (frame(b"client.say", version=2, account="a", text="hi"), "bus version 2"),
        (frame(b"client.nothing"), "no topic"),
        (frame(b"client.say", text=5), "no valid client.say"),
    ],
)
def test_a_bad_frame_is_refused_with_a_message(bad, complaint, caplog):
    caplog.set_level("INFO")
    assert Pair().hub.receive([bad], 1.0) == []
    assert complaint in caplog.text


def test_a_malformed_command_does_not_block_the_next():
    arrived = [frame(b"client.say", text=5), frame(b"client.say", number=2, account="a", text="hi")]
    assert Pair().hub.receive(arrived, 1.0) == [(2, Say("hi", account="a"))]


@pytest.mark.parametrize("seconds", [4, 20, 3600])
@pytest.mark.parametrize("first_to_wake", ["hub", "client"])
def test_a_pause_of_both_ends_is_held_against_neither(seconds, first_to_wake):
    pair = Pair()
    pair.hub.send(line(1))
    pair.hub.outbox.clear()
    pair.now += seconds
    assert getattr(pair, first_to_wake).receive([], pair.now) == []
    pair.run(1)
    assert (pair.at_hub, pair.at_client) == ([], [line(1)])


def from_the_hub(topic, number, **body):
    return topic + b"\0" + msgpack.packb([1, 1, 1, number, body])


def test_a_topic_of_a_later_release_is_passed_over_at_once():
    arrived = [from_the_hub(b"sim.weather", 1, rain=True), from_the_hub(b"sim.result", 2, account="a", id=7)]
    assert Pair().client.receive(arrived, 1.0) == [(1, Result("a", 7))]


@pytest.mark.parametrize(
    ("topic", "body", "meaning"),
    [
        (b"sim.result", {"id": 7, "failure": "eaten", "new": 1}, Result("a", 7, "refused")),
        (b"sim.heard", {"kind": "song", "text": "la"}, Heard("a", "system", "la")),
        (
            b"sim.seen",
            {"object": {"guid": 1, "name": "Ox", "kind": "beast"}},
            ObjectSeen("a", ObjectInfo(1, "Ox", "item")),
        ),
        (
            b"client.keys",
            {"held": ["fly", "back"], "presses": {"fly": 1, "back": 2}},
            Keys("a", ("back",), presses={"back": 2}),
        ),
    ],
)
def test_a_word_of_a_later_release_costs_no_message(topic, body, meaning):
    assert Pair().client.receive([from_the_hub(topic, 1, account="a", **body)], 1.0) == [(1, meaning)]


@pytest.mark.parametrize("topic", [b"client.say", b"client.fly"])
def test_a_command_that_cannot_be_read_can_still_be_answered(topic):
    ((_, message),) = Pair().hub.receive([frame(topic, account="a", id=7, text=5)], 1.0)
    assert (type(message), message.account, message.id) == (UnreadableCommand, "a", 7)
