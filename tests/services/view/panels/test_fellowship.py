from common.bus import topics
from tests.services.view.played_harness import PlayedHarness


def test_a_fellowship_is_formed_joined_spoken_to_and_left(island, places):
    played = PlayedHarness(island, places, ["alda", "berit"])

    def members():
        return [each.name for each in played.client.state(topics.FellowshipState).members]

    played.tap("j")
    played.click("Form a fellowship")
    assert played.client.state(topics.FellowshipState).name == "Alda's fellowship"
    played.click("Recruit")
    assert played.chat[-1] == "Click on a player first, and then on Recruit."
    played.game.sims[0].from_client(7, topics.SetOption("ignore_fellowship_offers", False, account="berit"))
    played.ui.selected = berit = played.guid_of("Berit")
    played.run(0.5)
    played.click("Recruit")
    (question,) = played.client.replica.state(topics.OpenQuestions, "berit").questions
    played.game.sims[0].from_client(7, topics.Answer(question.id, True, account="berit"))
    played.run_until(lambda: members() == ["Alda", "Berit"])

    played.enter("/f well met")
    played.run_until(lambda: any("well met" in line for line in played.lines("Fellowship")))
    played.right_click(str(berit))
    played.click("Make leader")
    assert played.client.state(topics.FellowshipState).leader == berit
    played.click("Leave")
    assert members() == []


def test_invitations_which_a_new_character_ignores_can_be_let_in(played):
    played.tap("j")
    for ignored in (False, True):
        played.click("Let others invite me")
        assert played.client.state(topics.CharacterOptions).options["ignore_fellowship_offers"] == ignored
