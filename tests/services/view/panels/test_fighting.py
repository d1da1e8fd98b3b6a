"""Targets, attacks and what the window shows of a fight."""

import pytest
from msgspec.structs import replace

from common.bus import topics
from services.view.panels.combat import CHARGE_SECONDS, TAP_SECONDS
from services.view.panels.floating_text import LIFE_SECONDS, FloatingTextPanel
from services.view.panels.wounds import FLASH_SECONDS, WoundsPanel
from tests.services.view.fake_sim import ACCOUNT, PLAYER

FORAGER = "Drudge Forager"


def test_the_target_key_goes_round_the_monsters_from_the_nearest(played):
    played.tap("t")
    assert played.chat[-1] == "There is no monster nearby."
    far, near, middle = (played.spawn(FORAGER, north=metres) for metres in (30, 8, 19))
    played.spawn(FORAGER, east=70)
    seen = []
    for _ in range(4):
        played.tap("t")
        seen.append(played.ui.selected)
    assert seen == [near, middle, far, near]
    played.press("left_shift", "t")
    played.run(0.5)
    assert played.ui.selected == far
    assert [guid for guid in seen[:3] if played.client.objects[guid].health] == [far]


@pytest.mark.parametrize("armed", [False, True])
def test_a_player_who_fights_bare_handed_is_told_once_and_a_buff_does_not_disarm(played, armed):
    sword = played.guid_of("Practice Sword")
    played.tap("i", "b")
    if armed:
        played.click("Practice Sword", times=2)
        played.run(2)
    played.click("Armor Self I", times=2)
    played.run_until(lambda: "You cast Armor Self I on yourself" in played.chat)
    played.spawn(FORAGER, north=3)
    played.tap("f")
    played.run_until(lambda: f"You have slain {FORAGER}!" in played.chat)
    assert (sword in played.client.state(topics.Possessions).wielded) == armed
    assert sum("bare-handed" in line for line in played.chat) == (not armed)


def test_the_use_key_pressed_too_soon_for_the_corpse_does_not_break_off_the_fight(played):
    victim = played.spawn(FORAGER, north=3)
    played.tap("f")
    played.run(3)
    played.tap("e")
    played.run(1)
    assert played.client.state(topics.CombatState).attacking == victim


def test_one_key_kills_the_nearest_monster_and_the_next_opens_its_corpse(played):
    victim, texts, swung = played.spawn(FORAGER, north=20), set(), []
    played.tap("f")
    played.run(1)
    played.tap("f", "f")
    assert [attack.target for attack in played.commands(topics.Attack)] == [victim]

    def corpse_is_selected():
        texts.update((each.guid, each.text) for each in played.panel(FloatingTextPanel).texts)
        swung.append(played.ui.camera.in_melee)
        return (info := played.client.objects.get(played.ui.selected)) and info.corpse_of == victim

    played.run_until(corpse_is_selected, 120)
    blows = [each for each in played.told if isinstance(each, topics.CombatReport) and each.amount]
    ours = [blow for blow in blows if blow.target == victim]
    assert ours
    assert {(victim, f"{blow.amount}{'!' * blow.critical}") for blow in ours} | {(victim, "Slain")} <= texts
    assert sum(line.startswith(f"You hit {FORAGER}") for line in played.lines("Combat")) == len(ours)
    played.tap("e")
    played.run_until(lambda: played.client.state(topics.ContainerView).packs)
    played.run(1)
    assert (swung[0], any(swung), played.ui.camera.in_melee) == (False, True, False)


def test_holding_the_key_sets_the_power_and_a_change_reaches_the_fight(played):
    played.spawn("Drudge Bully", north=25)
    played.press("page_down")
    played.run(TAP_SECONDS + 0.8 * CHARGE_SECONDS)
    played.controls.key_up("page_down")
    played.run(0.2)
    played.tap("minus", "g")
    asked = [(attack.height, attack.power) for attack in played.commands(topics.Attack)]
    assert asked == [("high", 0.8), ("high", pytest.approx(0.55)), ("low", pytest.approx(0.55))]
    played.run(0.2)
    played.click("Stop")
    assert not played.client.state(topics.CombatState).attacking


def test_in_combat_mode_a_double_click_on_a_monster_attacks_it(played):
    played.tap("r")
    played.run(2)
    played.under_mouse = played.spawn(FORAGER, north=8)
    for _ in range(2):
        played.controls.click(0.5, 0.4, played.game.now)
        played.controls.release(0.5, 0.4, played.game.now)
    played.run(0.2)
    assert played.client.state(topics.CombatState).attacking == played.under_mouse
    assert not played.commands(topics.Use)


@pytest.mark.parametrize(
    ("wielded", "mode"), [([], "melee"), (["Practice Bow", "Arrow"], "missile"), (["Practice Wand"], "magic")]
)
def test_combat_mode_suits_what_is_wielded(played, wielded, mode):
    for name in wielded:
        played.client.command(topics.WieldItem, item=played.guid_of(name))
        played.run(1)
    for wanted in (mode, "peace"):
        played.tap("r")
        played.run(3)
        assert played.client.state(topics.CombatState).mode == wanted


def test_an_attacker_becomes_the_target(played):
    played.realm.teleport("Alda", played.nearby(north=55))  # none attacks near the spawn
    played.run(4)
    attacker = played.spawn("Drudge", north=3)
    played.run_until(lambda: played.ui.selected)
    assert played.ui.selected == attacker


def test_the_jumps_power_is_the_sims(played):
    played.run(0.2)
    played.press("space")
    played.run(0.5)
    assert played.client.state(topics.JumpCharge).extent == pytest.approx(0.5, abs=0.07)
    played.controls.key_up("space")
    played.run(0.2)
    assert played.client.state(topics.JumpCharge).extent == 0


def test_outcomes_float_one_after_another_and_then_go(inputs):
    for outcome, figures in (("damaged", {"amount": 7, "critical": True}), ("evaded", {}), ("resisted", {})):
        inputs.hud.receive(topics.CombatReport(ACCOUNT, outcome, 9, PLAYER, "Ox", **figures), 5.0)
    texts = inputs.panel(FloatingTextPanel).texts
    assert [each.text for each in texts] == ["-7!", "Evaded", "Resisted"]
    assert texts[0].begins < texts[1].begins < texts[2].begins
    inputs.hud.lay_out(texts[2].begins + LIFE_SECONDS + 0.01)
    assert not texts


@pytest.mark.parametrize(
    ("health", "at_once", "later"),
    [((90, 100), True, False), ((10, 100), True, True), ((90, 90), False, False), ((0, 0), False, False)],
    ids=["hurt", "badly hurt", "a buff has ended", "logged off"],
)
def test_the_edges_flash_for_a_wound_and_for_nothing_else(inputs, health, at_once, later):
    inputs.hud.receive(inputs.ui.client.character, 0.0)
    inputs.hud.receive(replace(inputs.ui.client.character, health=topics.Vital(*health)), 5.0)
    for now, red in ((5.0, at_once), (5.01 + FLASH_SECONDS, later)):
        inputs.hud.lay_out(now)
        assert inputs.panel(WoundsPanel).visible == red
