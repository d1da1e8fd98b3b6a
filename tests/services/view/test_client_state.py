import pytest

from common.bus import topics
from common.bus.node import Joined, Left, Stalled
from common.errors import DrudgeError
from services.view.client_state import ClientState

ALICE = topics.CharacterInfo("one", "in_world", "Alice", guid=1)
BOB = topics.CharacterInfo("two", "in_world", "Bob", guid=2)


def tell(client, *messages):
    for message in messages:
        client.apply(message)
    return client


@pytest.mark.parametrize(("wanted", "account"), [("", "one"), ("bob", "two"), ("TWO", "two")])
def test_it_looks_in_on_the_character_asked_for(wanted, account):
    assert tell(ClientState(wanted, [].append), Joined(1), ALICE, BOB, topics.Described()).account == account


def test_an_unknown_character_is_refused_once_all_names_are_known():
    client = tell(
        ClientState("Carol", [].append),
        Joined(1),
        ALICE,
        topics.CharacterInfo("two", "connecting"),
        topics.Described(),
    )
    with pytest.raises(DrudgeError, match=r"no character 'Carol'.*Alice, Bob"):
        tell(client, BOB)


def test_the_status_line_follows_a_sim_through_its_restart():
    sent = []
    client = ClientState("Bob", sent.append)
    assert client.status_message == "Waiting for the sim…"
    assert tell(client, Joined(1), BOB, topics.Described()).status_message == "Waiting for a character…"
    assert tell(client, topics.ObjectsListed("two", [])).status_message == ""
    assert "stalled" in tell(client, Stalled(1)).status_message
    assert tell(client, Joined(1, fresh=False)).status_message == ""
    assert "sim is gone" in tell(client, Left(1)).status_message
    tell(client, Joined(2), topics.CharacterInfo("two", "connecting"), topics.ObjectsListed("two", []))
    assert "Connecting" in tell(client, topics.Described()).status_message
    assert "portal space" in tell(client, topics.CharacterInfo("two", "portal_space")).status_message
    assert tell(
        client, topics.CharacterInfo("two", "failed", detail="Wrong\x1bword")
    ).status_message.endswith(r"Wrong\x1bword")
    assert sent == [topics.Describe(()), topics.Describe(("two",), others=False), topics.Describe(("two",))]
