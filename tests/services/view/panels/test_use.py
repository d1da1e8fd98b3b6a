from common.bus import topics
from tests.services.view.controls_harness import DOOR


def test_a_click_selects_and_a_double_click_or_e_uses(inputs):
    for now in (10.0, 11.0):
        inputs.controls.click(DOOR, 0.5, now)
    assert (inputs.ui.selected, inputs.sent) == (7, [])
    for now in (11.2, 11.3):
        inputs.controls.click(DOOR, 0.5, now)
    inputs.tap("e", "escape", "e")
    uses = [(message.target, message.by_person) for message in inputs.sent if isinstance(message, topics.Use)]
    assert uses == [(7, True), (7, True), (0, True)]


def test_an_unhurried_double_click_counts_in_the_packs_as_it_does_in_the_world(played):
    played.tap("i")
    at = played.point("Practice Sword")
    for _ in range(2):
        played.controls.click(*at, played.game.now)
        played.controls.release(*at, played.game.now)
        played.run(0.4)
    assert len(played.commands(topics.WieldItem)) == 1
