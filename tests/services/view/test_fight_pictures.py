"""Spells, markers and labels in the pixels."""

import numpy as np
import pytest

from common.binary import Writer
from common.bus import topics
from common.messages.flags import DescriptionFlag, ItemType
from common.messages.objects import Weenie
from tests.services.view.fake_sim import ACCOUNT, APPLE, town
from tests.services.view.render_harness import OTHER, SIZE, changed

STRENGTH_UP, FOCUS_UP = 0x06, 0x0E  # red and blue


def item(**fields):
    Weenie("Thing", **fields).write(writer := Writer())
    return {"kind": "item", "setup": APPLE, "item": topics.ItemInfo(weenie=bytes(writer))}


def drawn_at(harness, now):
    """The picture, and the draw calls that it took."""
    calls = harness.gpu.draw_calls
    with harness.gpu.offscreen(SIZE):
        harness.viewer.frame(now, SIZE, 1.0)
        return harness.gpu.read_pixels(SIZE).astype(int), harness.gpu.draw_calls - calls


@pytest.mark.parametrize(("script", "channel"), [(STRENGTH_UP, 0), (FOCUS_UP, 2)])
def test_a_spell_glows_in_its_colour_and_then_costs_nothing(harness, script, channel):
    plain = harness.close_up()
    _, calls = drawn_at(harness, 1.0)
    harness.viewer.receive([(topics.EffectPlayed(ACCOUNT, OTHER, script), 0.3)])
    glowing, more_calls = drawn_at(harness, 1.0)
    lit = changed(plain, glowing)
    assert lit.sum() > 500
    assert glowing[lit].mean(axis=0).argmax() == channel
    assert (more_calls, drawn_at(harness, 2.0)[1]) == (calls + 1, calls)


def test_a_spells_projectile_glows_even_with_no_model_to_speak_of_and_an_arrow_does_not(harness):
    plain = harness.close_up(**item())
    arrow = harness.close_up(missile=True, **item(item_type=ItemType.MISSILE_WEAPON))
    bolt = harness.close_up(missile=True, name="Flame Bolt", **item())
    assert changed(plain, arrow).sum() == 0
    assert changed(plain, bolt).sum() > 500


def test_an_arrow_leaves_a_streak(harness):
    arrow = item(item_type=ItemType.MISSILE_WEAPON)
    harness.fly_to(town(84, 70))
    pictures = []
    for east, missile in ((83, False), (83, True), (85, True), (85, False)):
        harness.sim.put(OTHER, town(east, 74, z=95.0), missile=missile, **arrow)
        pictures.append(harness.render())
    rows, columns = np.nonzero(changed(*pictures[2:]))
    assert np.ptp(columns) > 8 * np.ptp(rows) > 0


def test_a_blow_does_not_rebuild_its_victims_model(harness):
    harness.close_up(kind="monster", health=1.0)
    model = harness.viewer.scene.dynamic_objects.models[OTHER]
    harness.close_up(kind="monster", health=0.5, opponent=1)
    assert harness.viewer.scene.dynamic_objects.models[OTHER] is model


def test_the_targets_health_is_a_bar_over_it(harness):
    def red_pixels(health):
        harness.sim.put(OTHER, town(84, 80), kind="monster", health=health)
        harness.render()
        harness.viewer.ui.selected = OTHER
        picture = drawn_at(harness, 1.0)[0][SIZE[1] // 3 : SIZE[1] // 2, SIZE[0] * 2 // 5 : SIZE[0] * 3 // 5]
        return (np.abs(picture - (189, 43, 38)).max(axis=2) < 4).sum()

    harness.fly_to(town(84, 70))
    harness.viewer.ui.panels_shown = True
    full = red_pixels(1.0)
    assert full > 50
    assert red_pixels(0.5) == pytest.approx(full / 2, rel=0.15)


@pytest.mark.parametrize(
    ("info", "named", "on_radar"),
    [
        (item(description_flags=DescriptionFlag.LIFE_STONE), True, True),
        ({**item(), "role": "corpse"}, True, True),
        ({**item(), "role": "vendor"}, True, True),
        ({**item(description_flags=DescriptionFlag.STUCK), "role": "container"}, True, False),
        (item(), True, False),
        (item(description_flags=DescriptionFlag.STUCK), False, False),
    ],
    ids=["life stone", "corpse", "vendor", "chest", "apple", "fixture"],
)
def test_landmarks_are_named_and_on_the_radar(harness, info, named, on_radar):
    harness.viewer.ui.panels_shown = True
    harness.fly_to(town(84, 60))
    harness.sim.put(OTHER, town(84, 70), **item(description_flags=DescriptionFlag.STUCK))
    plain = harness.render()
    harness.sim.put(OTHER, town(84, 70), **info)
    across = np.flatnonzero(changed(plain, harness.render()).any(axis=0)) / SIZE[0]
    assert ((abs(across - 0.5) < 0.1).any(), (across > 0.8).any()) == (named, on_radar)
