import pytest

from common.bus import topics
from common.bus.node import Joined, Left, Stalled
from common.errors import DrudgeError
from services.view.watch import Watch

ALICE = topics.CharacterInfo("one", "in_world", "Alice", guid=1)
BOB = topics.CharacterInfo("two", "in_world", "Bob", guid=2)


def tell(watch, *messages):
    for message in messages:
        watch.apply(message, 0.0)
    return watch


@pytest.mark.parametrize(("wanted", "account"), [("", "one"), ("bob", "two"), ("TWO", "two")])
def test_it_looks_in_on_the_character_asked_for(wanted, account):
    assert tell(Watch(wanted, [].append), Joined(1), ALICE, BOB, topics.Described()).account == account


def test_an_unknown_character_is_refused_once_all_names_are_known():
    watch = tell(
        Watch("Carol", [].append),
        Joined(1),
        ALICE,
        topics.CharacterInfo("two", "connecting"),
        topics.Described(),
    )
    with pytest.raises(DrudgeError, match=r"no character 'Carol'.*Alice, Bob"):
        tell(watch, BOB)


def test_the_status_line_follows_a_sim_through_its_restart():
    sent = []
    watch = Watch("Bob", sent.append)
    assert watch.trouble == "Waiting for the sim…"
    assert tell(watch, Joined(1), BOB, topics.Described()).trouble == "Waiting for a character…"
    assert tell(watch, topics.ObjectsListed("two", [])).trouble == ""
    assert "stalled" in tell(watch, Stalled(1)).trouble
    assert tell(watch, Joined(1, fresh=False)).trouble == ""
    assert "sim is gone" in tell(watch, Left(1)).trouble
    tell(watch, Joined(2), topics.CharacterInfo("two", "connecting"), topics.ObjectsListed("two", []))
    assert "Connecting" in tell(watch, topics.Described()).trouble
    assert "portal space" in tell(watch, topics.CharacterInfo("two", "portal_space")).trouble
    assert tell(watch, topics.CharacterInfo("two", "failed", detail="Wrong\x1bword")).trouble.endswith(
        r"Wrong\x1bword"
    )
    assert sent == [topics.Describe(()), topics.Describe(("two",)), topics.Describe(("two",))]


def test_the_chat_has_only_our_characters_lines_and_our_own_failures():
    sent = []
    watch = tell(Watch("", sent.append), Joined(1), ALICE, BOB, topics.Described())
    watch.command(topics.Use)
    tell(
        watch,
        topics.Heard("two", "tell", "secret", "Carol"),
        topics.Heard("one", "speech", "hello", "Carol"),
        topics.Result("one", sent[-1].id + 1, "stuck"),
        topics.Result("one", sent[-1].id, "no_path"),
    )
    assert [line.text for line in watch.chat.lines] == ['Carol says, "hello"', "There is no way there."]
