import json

import pytest

from services.view.panels.help import HelpPanel
from services.view.panels.packs import PacksPanel
from services.view.ui.saved import Saved
from tests.services.view.controls_harness import ControlsHarness


def help_in(path, size=(1280, 720), scale=1.0):
    inputs = ControlsHarness(Saved(path))
    inputs.ui.gui.resize(size, scale, 1.0)
    inputs.tap("f1")
    return inputs, inputs.panel(HelpPanel)


def drag_title(inputs, panel, right, down):
    (width, height), (left, top, _, _) = inputs.ui.gui.size, panel.bounds
    inputs.controls.click((left + 50) / width, (top + 10) / height, 1.0)
    inputs.controls.release((left + 50 + right) / width, (top + 10 + down) / height, 1.0)


def test_a_moved_panel_keeps_its_distance_from_the_nearest_edges_on_any_screen(tmp_path):
    path = tmp_path / "new folder" / "window.json"
    inputs, panel = help_in(path)
    left, top, width, height = panel.bounds
    drag_title(inputs, panel, 1280 - 20 - width - left, 10 - top)
    assert panel.bounds == help_in(path)[1].bounds == (1260 - width, 10, width, height)
    assert help_in(path, (1600, 900))[1].bounds == (1580 - width, 10, width, height)
    assert help_in(path, (2560, 1440), 2.0)[1].bounds == (2520 - 2 * width, 20, 2 * width, 2 * height)
    left, top, width, height = help_in(path, (300, 200))[1].bounds
    assert 0 <= left <= 300 - width and 0 <= top <= 200 - height


def place(**fields):
    return json.dumps({"version": 1, "sections": {"place of Help": {"anchor": [0, 0]} | fields}}).encode()


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b"\0" * 99,
        b"\xff\xfe{",
        b"[" * 50_000,
        place()[:-9],
        place(anchor=[7, 0]),
        place(size=[1e99, -1]),
    ],
    ids=range(7),
)
def test_a_damaged_file_gives_the_usual_places_and_is_mended_by_the_next_move(tmp_path, damage):
    (path := tmp_path / "window.json").write_bytes(damage)
    inputs, panel = help_in(path)
    assert panel.bounds == (usual := help_in(None)[1].bounds)
    drag_title(inputs, panel, 40, 0)
    assert help_in(path)[1].bounds.left == usual.left + 40


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved_is_read(tmp_path, encoding):
    (path := tmp_path / "window.json").write_text(place(size=[300, 200]).decode(), encoding)
    assert help_in(path)[1].bounds == (0, 0, 300, 200)


def test_a_later_releases_file_is_left_as_it_is(tmp_path):
    (path := tmp_path / "window.json").write_bytes(later := b'{"version": 2, "sections": []}')
    drag_title(*help_in(path), 40, 0)
    assert path.read_bytes() == later


def test_two_windows_keep_each_others_changes(tmp_path):
    first, second = Saved(tmp_path / "window.json"), Saved(tmp_path / "window.json")
    first.put("one", 1)
    second.put("two", 2)
    assert [Saved(tmp_path / "window.json").get(name, int, 0) for name in ("one", "two")] == [1, 2]


def test_escape_closes_the_panel_that_was_used_last_before_it_stops_anything(inputs):
    packs, help = inputs.panel(PacksPanel), inputs.panel(HelpPanel)
    inputs.tap("i", "f1")
    drag_title(inputs, packs, 0, 0)
    inputs.tap("escape")
    assert (packs.is_open, help.is_open) == (False, True)
    inputs.tap("escape")
    assert (help.is_open, inputs.sent) == (False, [])
