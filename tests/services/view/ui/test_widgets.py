import pytest

from common.bus import topics
from services.view.ui import imgui, widgets
from services.view.ui.icons import ICON_SIDE, SHEET_SIDE, Icons
from tests.services.view.fake_sim import ACCOUNT


def measured(inputs, measure):
    results = []
    inputs.ui.gui.lay_out(1.0, lambda: results.append(measure()))
    return results[-1]


@pytest.mark.parametrize("text", ["a##b", "###", "Bob ###Packs", "100%s%n"])
def test_a_label_is_shown_whole(inputs, text):
    shown, whole = measured(
        inputs, lambda: (imgui.calc_text_size(widgets.label(text), True), imgui.calc_text_size(text))
    )
    assert shown == whole


@pytest.mark.parametrize("text", ["some words " * 40, "W" * 900, "\u200b" * 900, "x"], ids=range(4))
def test_wrapped_rows_fit_and_lose_nothing(inputs, text):
    rows = measured(inputs, lambda: widgets.wrap(text, 100))
    assert measured(inputs, lambda: max(imgui.calc_text_size(row)[0] for row in rows)) <= 100
    assert "".join(rows).replace(" ", "") == text.replace(" ", "")


def test_icons_go_on_being_added_when_their_texture_is_full():
    icons, room = Icons(), (SHEET_SIDE // ICON_SIDE) ** 2
    assert len({icons.corners((id,)) for id in range(room)}) == len(icons.take_new()) == room
    assert icons.corners((room,)) != icons.corners((0,))
    assert len(icons.take_new()) == 2


def test_pop_ups_are_closed_one_by_one_and_a_repeat_is_not_queued(inputs):
    for text in ("Rules\0\ud800 %n", "News", "News"):
        inputs.hud.receive(topics.Heard(ACCOUNT, "system", text, popup=True), 0.0)
    inputs.hud.lay_out(0.0)
    inputs.tap("escape")
    assert list(inputs.ui.chat.popups) == ["News"]
