import math
import subprocess
import sys

import pytest

from common.errors import DrudgeError
from services.view.config import ViewConfig, check, key_bindings


def test_rebinding_replaces_an_actions_keys_and_takes_them_from_others():
    bindings = key_bindings({"Step-Left": "A", "run": ["Ctrl", " kp 0"], "jump": []})
    assert (bindings["a"], bindings["left"], bindings["w"]) == ("step_left", "turn_left", "forward")
    assert bindings["left_control"] == bindings["right_control"] == bindings["kp_0"] == "run"
    assert not {"z", "left_shift", "space"} & bindings.keys()


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"keys": {"dance": "d"}}, "'dance' is not an action.*forward"),
        ({"keys": {"jump": "spacebar"}}, "'spacebar', given for jump"),
        ({"keys": {"jump": "escape"}}, "'escape', given for jump"),
        ({"keys": {"jump": "j", "use": "J"}}, "'j' is bound to jump and use"),
        ({"draw_distance": 0}, "draw_distance is 0.*between 1 and 12"),
        ({"mouse_sensitivity": math.nan}, "mouse_sensitivity"),
    ],
)
def test_a_bad_setting_is_named(changes, complaint):
    with pytest.raises(DrudgeError, match=complaint):
        check(ViewConfig(**changes))


def test_the_settings_and_the_entry_point_load_no_graphics():
    code = (
        "import sys, services.view.process; print({'vispy', 'glfw', 'numpy', 'slimgui'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
