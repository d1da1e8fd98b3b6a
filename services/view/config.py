"""The view's settings. Importing this loads neither numpy nor a graphics library."""

import string
from collections.abc import Mapping
from typing import Final

from msgspec import Struct

from common.errors import DrudgeError
from services.view.panels import PANELS

DEFAULT_KEYS: Final = {action: keys for panel in PANELS for action, keys in panel.default_keys().items()}

# GLFW's names in lower case. A name stands for a place on a US keyboard, whatever the layout.
KEY_NAMES: Final = frozenset(
    [
        *string.ascii_lowercase,
        *string.digits,
        *(f"f{number}" for number in range(1, 26)),
        *(f"kp_{name}" for name in (*string.digits, "add", "subtract", "multiply", "divide")),
        *("kp_decimal", "kp_enter", "kp_equal"),
        *(f"{side}_{name}" for side in ("left", "right") for name in ("shift", "control", "alt", "super")),
        *("up", "down", "left", "right", "home", "end", "page_up", "page_down", "insert", "delete"),
        *("space", "tab", "enter", "backspace", "caps_lock", "num_lock", "scroll_lock", "pause", "menu"),
        *("apostrophe", "comma", "minus", "period", "slash", "semicolon", "equal", "backslash"),
        *("left_bracket", "right_bracket", "grave_accent"),
    ]
)

_RANGES: Final = {
    "width": (160, 8192),
    "height": (120, 8192),
    "draw_distance": (1, 12),
    "time_of_day": (0.0, 1.0),
    "mouse_sensitivity": (0.001, 10.0),
    "text_scale": (0.5, 4.0),
    "max_fps": (1, 1000),
}


class ViewConfig(Struct, frozen=True, kw_only=True):
    instance: str = "default"
    dats: str = ""  # empty: the folder that the running instance uses
    character: str = ""  # a character's name or account; empty: the first
    screenshot: str = ""  # a file to save the scene in, instead of opening a window
    width: int = 1280
    height: int = 720
    draw_distance: int = 3  # landblocks in each direction
    time_of_day: float = 0.5  # 0 is midnight
    run_by_default: bool = False
    mouse_sensitivity: float = 0.15  # degrees a pixel
    invert_mouse: bool = False
    text_scale: float = 1.0
    max_fps: int = 144
    keys: dict[str, str | list[str]] = {}  # an action, and the keys that replace its default ones


def check(config: ViewConfig) -> None:
    """Raises DrudgeError if a setting is out of range or a key binding makes no sense."""
    for name, (least, most) in _RANGES.items():
        value = getattr(config, name)
        if not least <= value <= most:
            raise DrudgeError(f"The view's {name} is {value}. Set it between {least} and {most}.")
    key_bindings(config.keys)


def key_bindings(changes: Mapping[str, str | list[str]]) -> dict[str, str]:
    """The action of each bound key. A key given to another action loses its default one."""
    chosen: dict[str, str] = {}
    changed = set()
    for given, keys in changes.items():
        action = _plain(given)
        if action not in DEFAULT_KEYS:
            raise DrudgeError(f"{given!r} is not an action for a key. Use one of: {', '.join(DEFAULT_KEYS)}.")
        changed.add(action)
        for name in [keys] if isinstance(keys, str) else keys:
            for key in _keys_named(name, action):
                if chosen.setdefault(key, action) != action:
                    raise DrudgeError(f"The key {key!r} is bound to {chosen[key]} and {action}. Keep one.")
    kept = {key: action for action, keys in DEFAULT_KEYS.items() if action not in changed for key in keys}
    return kept | chosen


def _keys_named(name: str, action: str) -> list[str]:
    key = _plain(name).replace("ctrl", "control")
    if key in ("shift", "control", "alt", "super"):
        return [f"left_{key}", f"right_{key}"]
    if key not in KEY_NAMES:
        raise DrudgeError(
            f"{name!r}, given for {action}, is not a key that can be bound. Use a letter, a digit, "
            "or a name such as f5, space, up, page_down, shift, left_control or kp_8."
        )
    return [key]


def _plain(name: str) -> str:
    return name.strip().lower().replace(" ", "_").replace("-", "_")
