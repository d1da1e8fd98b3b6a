"""The window's part of the settings. Import it only when needed, since it loads every panel for its keys."""

from typing import Any, Final

import msgspec

from common import user_toml
from common.errors import DrudgeError
from services.view import config as view_config

_SET_BY_COMMANDS: Final = ("instance", "dats", "character", "screenshot", "keys")
_VIEW_KINDS: Final = {
    field.name: field.type
    for field in msgspec.structs.fields(view_config.ViewConfig)
    if field.name not in _SET_BY_COMMANDS
}


def read_view(table: user_toml.Table) -> dict[str, Any]:
    def check(name: str) -> user_toml.Check:
        return lambda value: view_config.check(view_config.ViewConfig(**{name: value}))

    bindings = table.take_table("keys")
    keys = bindings.read(dict.fromkeys(view_config.DEFAULT_KEYS, str | list[str]), {})
    so_far = {}
    for action, bound in keys.items():  # one by one, so that a clash is blamed on its line
        so_far[action] = bound
        try:
            view_config.key_bindings(so_far)
        except DrudgeError as error:
            raise bindings.fault(action, str(error)) from None
    return table.read(_VIEW_KINDS, {name: check(name) for name in _VIEW_KINDS}) | {"keys": keys}
