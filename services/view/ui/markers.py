"""Which objects get a name overhead and a blip on the radar, and in which colour and shape."""

from functools import lru_cache
from typing import Final, NamedTuple

from common.bus.topics import ObjectInfo
from common.messages.flags import DescriptionFlag
from common.messages.objects import weenie_from
from common.text import printable
from services.view.client_state import ClientState
from services.view.ui import colours
from services.view.ui.colours import Colour
from services.view.ui.items import can_be_taken

LONGEST_LABEL: Final = 48


class Style(NamedTuple):
    colour: Colour
    sides: int = 10  # of its blip
    reach: float = 45.0  # metres within which it is named


class Marker(NamedTuple):
    label: str
    style: Style
    on_radar: bool


_CORPSE: Final = Style((0.78, 0.76, 0.72, 1.0), sides=3, reach=22.0)
_VENDOR: Final = Style((0.5, 1.0, 0.75, 1.0), sides=4)
_LIFE_STONE: Final = Style((0.55, 0.8, 1.0, 1.0), sides=4)
_ITEM: Final = Style(colours.PARCHMENT, reach=18.0)  # a key in the grass is a few pixels wide. It has no blip
_BY_KIND: Final = {
    "player": Style(colours.WHITE),
    "npc": Style((1.0, 0.95, 0.45, 1.0)),
    "monster": Style((1.0, 0.72, 0.45, 1.0)),
    "portal": Style((0.93, 0.78, 1.0, 1.0)),
}


class Markers:
    def __init__(self, client: ClientState) -> None:
        self._client, self._version = client, -1
        self._by_guid: dict[int, Marker] = {}

    @property
    def by_guid(self) -> dict[int, Marker]:
        if self._version != self._client.objects_version:
            self._version = self._client.objects_version
            self._by_guid = {
                guid: Marker(_label(info.name, info.role), style, info.on_radar and style is not _ITEM)
                for guid, info in self._client.objects.items()
                if not (info.container or info.parent or info.hidden or info.ui_hidden)
                if (style := style_of(info))
            }
        return self._by_guid


def style_of(info: ObjectInfo) -> Style | None:
    if info.role == "vendor":
        return _VENDOR
    if info.role == "corpse" or info.dead:
        return _CORPSE
    if info.item and info.item.weenie and _is_life_stone(info.item.weenie):
        return _LIFE_STONE
    if info.role == "container" or (can_be_taken(info) and not info.missile):
        return _ITEM
    return _BY_KIND.get(info.kind)


@lru_cache(maxsize=4096)
def _label(name: str, role: str) -> str:
    return printable(name[:LONGEST_LABEL]) + " (vendor)" * (role == "vendor")


@lru_cache(maxsize=4096)
def _is_life_stone(weenie: bytes) -> bool:
    return bool(weenie_from(weenie).description_flags & DescriptionFlag.LIFE_STONE)
