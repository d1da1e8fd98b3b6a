"""The spell book, the hot bar and the enchantments."""

import json

import pytest

from common.bus import topics
from services.view.panels.chat import ChatPanel
from services.view.panels.enchantments import EnchantmentsPanel
from services.view.panels.hot_bar import HotBarPanel
from services.view.panels.packs import PacksPanel
from services.view.panels.spell_book import SpellBookPanel
from services.view.ui.hot_bar import Shortcut
from services.view.ui.saved import Saved
from tests.services.view.played_harness import PlayedHarness


def on_the_bar(played):
    return {number: each.name for number, each in enumerate(played.ui.hot_bar.slots) if each}


def search(played, text):
    played.tap("b")
    played.click("##search")
    played.type(text)
    played.tap("enter")
    return [row.spell.name for row in played.panel(SpellBookPanel).rows]


def test_a_spell_is_found_and_cast_and_its_time_runs_down(played):
    assert search(played, "self stre") == ["Strength Self I", "Strength Self II"]
    played.click("Strength Self I", times=2)
    played.tap("n")
    panel = played.panel(EnchantmentsPanel)
    played.run_until(lambda: panel.rows)
    played.run(5)
    (row,) = panel.rows
    assert (row.name, panel.time_left(row)) == (
        "Strength Self I",
        pytest.approx(row.enchantment.duration - 5, abs=0.3),
    )
    played_on = [each.guid for each in played.told if isinstance(each, topics.EffectPlayed)]
    assert set(played_on) == {played.client.character.guid}


def test_a_harmful_spell_finds_a_monster_and_a_helpful_one_never_goes_to_it(played):
    search(played, "other i")
    monster = played.spawn("Drudge Forager", north=8)
    played.ui.selected = monster
    played.click("Armor Other I", times=2)
    assert played.chat[-1] == "Select a target for Armor Other I first."
    played.tap("escape", "escape")
    weakness = next(each for each in played.client.state(topics.KnownSpells).spells if "Weak" in each.name)
    played.ui.hot_bar.put(9, Shortcut(weakness.name, weakness.id))
    played.tap("0")
    assert [(cast.spell, cast.target) for cast in played.commands(topics.Cast)] == [(weakness.id, monster)]


def test_the_hot_bar_is_arranged_by_hand_and_kept_for_its_character(island, places, tmp_path):
    file = tmp_path / "window.json"
    played = PlayedHarness(island, places, saved=Saved(file))
    played.tap("b")
    played.drag("Armor Self I", "slot 3")
    played.point("Armor Other I")
    played.tap("5")
    played.point("Armor Self II")
    played.tap("1")
    assert on_the_bar(played) == {0: "Armor Self II", 2: "Armor Self I", 4: "Armor Other I"}
    played.drag("slot 3", "slot 5")
    played.right_click("slot 1")
    assert on_the_bar(played) == {2: "Armor Other I", 4: "Armor Self I"}
    assert not played.commands(topics.Cast)

    assert on_the_bar(PlayedHarness(island, places, ["berit"], Saved(file))) == {}
    again = PlayedHarness(island, places, saved=Saved(file))
    again.click("slot 5")
    again.run_until(lambda: "You cast Armor Self I on yourself" in again.chat)


@pytest.mark.parametrize(
    ("stored", "line"),
    [
        ([{"name": "Lost", "spell": 999999}], "Lost is not in the spell book."),
        ([{"name": "Lost", "spell": -1, "icon": [-5, 2**60]}], "That slot of the hot bar is empty."),
        ("nonsense", "That slot of the hot bar is empty."),
    ],
)
def test_a_stored_slot_that_is_of_no_use_says_so(island, places, tmp_path, stored, line):
    file = tmp_path / "window.json"
    file.write_text(
        json.dumps({"version": 1, "sections": {"hot bar of Alda on alda": stored}}), encoding="utf-8"
    )
    played = PlayedHarness(island, places, saved=Saved(file))
    played.tap("1")
    assert played.chat[-1].startswith(line)


def test_an_item_on_the_hot_bar_is_used_until_none_of_its_kind_is_left(played):
    played.tap("i")
    played.drag("Practice Sword", "slot 1")
    played.drag("Bread", "slot 2")
    played.tap("1")
    played.run(2)
    assert played.guid_of("Practice Sword") in played.client.state(topics.Possessions).wielded
    loaves = played.client.objects[played.guid_of("Bread")]
    played.realm.give("Alda", loaves.weenie_class)
    for _ in range(loaves.item.count + 1):
        played.run(4)
        played.tap("2")
    played.run(4)
    assert len(played.commands(topics.Use)) == loaves.item.count + 1
    played.tap("2")
    assert played.chat[-1] == "You carry no Bread."


@pytest.mark.parametrize("size", [(1920, 1080), (1280, 720), (1024, 768), (800, 600), (640, 480), (480, 300)])
def test_the_hot_bar_lies_clear_of_the_chat_and_the_buttons(places, inputs, size):
    inputs.ui.gui.resize(size, 1.0, 1.0)
    inputs.hud.lay_out(1.0)
    bar, chat, (x, y) = inputs.panel(HotBarPanel).bounds, inputs.panel(ChatPanel).bounds, places["Packs"][0]
    assert chat.left + chat.width <= bar.left
    assert bar.left + bar.width < x - 30 or bar.top + bar.height < y - 12


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768), (800, 600), (640, 480)])
def test_the_packs_leave_the_hot_bar_free_to_drop_on(inputs, size):
    inputs.ui.gui.resize(size, 1.0, 1.0)
    inputs.tap("i")
    bar, packs = inputs.panel(HotBarPanel).bounds, inputs.panel(PacksPanel).bounds
    assert bar.left + bar.width <= packs.left or packs.top + packs.height <= bar.top
