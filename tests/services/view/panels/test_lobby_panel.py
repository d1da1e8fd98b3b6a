import pytest
from msgspec.structs import replace

from common.bus import topics
from common.dat.library import Dats
from common.rules.creation import design_character
from services.view.panels.lobby import LobbyPanel
from tests.services.view.played_harness import PlayedHarness


@pytest.mark.parametrize("world", ["island_dats", "gameplay_dats"])  # the second has only an empty template
def test_a_first_character_is_made_by_typing_a_name_that_the_server_takes(request, places, world):
    dats = Dats(request.getfixturevalue(world))
    played = PlayedHarness(dats, places, starter_characters=False)
    accounts = played.realm.accounts
    accounts.create(accounts.open("other", "secret"), replace(design_character(dats), name="Taken"))
    played.type("Taken")
    played.tap("enter")
    played.run(1)
    assert "that name is in use" in played.client.state(topics.Lobby).refusal
    played.tap("end", *["backspace"] * 5)
    played.type("Wren")
    played.click("Create and play")
    played.run_until(lambda: not played.client.status_message)
    assert played.client.character.name == "Wren"
    assert not played.panel(LobbyPanel).visible
    spent = sum(each.base for each in played.client.state(topics.Attributes).attributes)
    assert spent == next(iter(dats.creation_table().heritages.values())).attribute_credits


def test_a_character_is_chosen_with_the_keys(inputs):
    inputs.hud.receive(topics.Lobby("alice", True, ("Ann", "Bea", "Cleo"), 8), 0.0)
    inputs.tap("up", "up", "enter")
    assert inputs.sent == [topics.ChooseCharacter("alice", "Bea")]
