"""The chat commands that players know from the retail client."""

import pytest

from common.bus import topics
from common.bus.topics import Emote, Recall, Say, SayOnChannel


@pytest.mark.parametrize(
    ("line", "sent"),
    [
        ("/f hi", [(SayOnChannel, "hi", "fellowship")]),
        ("@a hi", [(SayOnChannel, "hi", "allegiance")]),
        ("/CG hi *wave*", [(SayOnChannel, "hi *wave*", "General")]),
        ("/ct wts", [(SayOnChannel, "wts", "Trade")]),
        ("/f", []),
        ("/lifestone", [(Recall, "lifestone")]),
        ("/e bow deep", [(Emote, "bow deep")]),
        ("/e looks around", [(Say, "looks around", "", False, True)]),
        ("*wave*", [(Emote, "wave")]),
        ("so *sigh* long *bow* all", [(Emote, "BowDeep"), (Say, "so *sigh* long all", "", False, False)]),
        ("2*3*4", [(Say, "2*3*4", "", False, False)]),
        ("*wave* @smite", [(Emote, "wave"), (Say, "@smite", "", True, False)]),
    ],
)
def test_a_line_becomes_its_commands(inputs, line, sent):
    inputs.enter(line)
    assert inputs.sent == [
        kind(*fields, account="alice", id=command.id, by_person=True)
        for (kind, *fields), command in zip(sent, inputs.sent, strict=True)
    ]


def test_the_server_shows_an_emote_in_words_and_recalls_to_the_life_stone(played):
    home = played.client.position
    played.enter("/e looks around")
    played.realm.teleport("Alda", played.nearby(north=20))
    played.run(4)
    assert "Alda looks around" in played.lines("Local")
    played.enter("/ls")
    played.run_until(lambda: played.client.position.distance_to(home) < 1)
    assert not any(each.failure for each in played.told if isinstance(each, topics.Result))
