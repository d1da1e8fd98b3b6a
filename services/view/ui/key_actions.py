"""Actions that keys can be bound to, declared with `@key_action`, and the names shown for their keys."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from common.handlers import Method


def key_action(name: str, *default_keys: str) -> Callable[[Method], Method]:
    """Marks a panel's method as what a key press does. `name` is its setting under `[view.keys]`."""

    def mark(method: Method) -> Method:
        method.__dict__["key_action"] = name, default_keys
        return method

    return mark


def key_labels(bindings: Mapping[str, str]) -> dict[str, str]:
    """The keys of each action, as a person would name them."""
    labels: dict[str, list[str]] = defaultdict(list)
    for key, action in bindings.items():
        side, _, modifier = key.partition("_")
        either = side in ("left", "right") and bindings.get(f"left_{modifier}") == bindings.get(
            f"right_{modifier}"
        )
        label = (modifier if either and modifier else key).replace("kp_", "keypad ").replace("_", " ").title()
        if label not in labels[action]:
            labels[action].append(label)
    return defaultdict(lambda: "(no key)", {action: ", ".join(keys) for action, keys in labels.items()})
