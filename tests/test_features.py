"""Every feature has its part in each layer."""

import inspect
import re

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import drudge
from common.bus import frames, topics
from common.handlers import marked
from common.position import Position
from services.sim.features import FEATURES
from tests.reference import ROOT

COMMANDS = [kind for kind in topics.TOPICS if issubclass(kind, topics.Command)]


def text_of(*patterns):
    return "".join(file.read_text(encoding="utf-8") for pattern in patterns for file in ROOT.glob(pattern))


def test_every_command_has_one_task():
    features = [feature.__new__(feature) for feature in FEATURES]
    tasks = [spec.kind for feature in features for spec, _ in marked(feature, "carries_out")]
    assert sorted([*tasks, topics.WatchRaw], key=str) == sorted(COMMANDS, key=str)


@pytest.mark.parametrize("kind", COMMANDS, ids=lambda kind: kind.__name__)
def test_every_command_has_a_verb(kind):
    assert f"topics.{kind.__name__}(" in text_of("drudge/bots/verbs/*.py")


def test_every_topic_is_in_the_manual():
    manual = text_of("docs/*.md")
    assert [each.name for each in topics.TOPICS.values() if f"`{each.name}`" not in manual] == []


def test_every_verb_and_export_is_in_the_manual():
    manual = text_of("docs/*.md")
    verbs = [name for name, _ in inspect.getmembers(drudge.Bot) if not name.startswith("_")]
    assert [name for name in verbs + drudge.__all__ if not re.search(rf"`[^`\n]*\b{name}\b", manual)] == []


def test_every_state_has_a_default():
    states = [kind for kind in topics.TOPICS if issubclass(kind, topics.State)]
    assert len(states) >= 3
    assert {kind("alda").account for kind in states} == {"alda"}


HERE = Position(0xA9B40019, 84.0, 7.1, 94.005)


@pytest.mark.parametrize(
    "message",
    [
        topics.Received("a", [b"\0\1", b""]),
        topics.Snapshot(2**40, bytes(300), 0.001),
        topics.CharacterInfo("a", "in_world", "Ålda", health=topics.Vital(3, 4)),
        topics.ObjectsListed(
            "a", [topics.ObjectInfo(0x80000001, "Ox", "npc", appearance=topics.Appearance(1, ((1, 2, 3),)))]
        ),
        topics.PathChanged("a", [HERE]),
        topics.Keys("a", ("forward",), True, {"jump": 2}, -1.5),
        topics.GoTo(HERE, account="a", id=2**52),
        topics.NetHealth([topics.LinkFigures("a", "in_world", ping=None)]),
    ],
    ids=lambda message: type(message).__name__,
)
def test_a_message_has_the_bytes_that_msgspec_gave_it_in_the_first_release(message):
    frame = frames.pack(message, 5, 6, 7)
    assert frame.partition(b"\0")[2] == msgspec.msgpack.encode((1, 5, 6, 7, message))
    assert frames.read_body(*frames.open_envelope(frame)) == message


@given(st.binary(max_size=40))
def test_any_body_is_a_message_or_a_bad_frame_and_uses_up_its_number(body):
    name, envelope = frames.open_envelope(b"client.say\0\x95\x01\x02\x01\x09" + body)
    assert envelope.number == 9
    with pytest.raises(frames.BadFrame):
        frames.read_body(name, envelope)
