"""Items as the panels show them, and the state that those panels share."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any, Final, NamedTuple

from msgspec import Struct

from common.bus import topics
from common.messages.flags import DescriptionFlag
from common.messages.objects import Weenie, weenie_from
from common.text import printable
from services.view.client_state import ClientState

_LONGEST_NAME: Final = 80
_STUCK: Final = DescriptionFlag.STUCK.value
_INTERRUPTIONS: Final = ("overridden", "disconnected", "teleported", "no_path", "stuck")


class Origin(Enum):
    CARRIED = auto()
    CONTAINER = auto()  # the open chest or corpse
    ON_SHOW = auto()  # a ware, or on offer in a trade


class Item(Struct, frozen=True):
    guid: int
    origin: Origin
    name: str  # safe to draw
    weenie: Weenie
    icon: tuple[int, ...]
    count: int = 1
    value: int = 0
    burden: int = 0
    location: int = 0  # where it is wielded
    container: int = 0

    @property
    def title(self) -> str:
        return f"{self.name} × {self.count:,}" if self.count > 1 else self.name


def item_of(info: topics.ObjectInfo, origin: Origin) -> Item:
    facts = info.item or topics.ItemInfo()
    weenie = weenie_from(facts.weenie) if facts.weenie else Weenie(info.name, info.weenie_class)
    icon = tuple(
        id for id in (weenie.icon_underlay, weenie.icon, weenie.icon_overlay) if id and id & 0xFFFFFF
    )
    name = printable(info.name[:_LONGEST_NAME])
    figures = facts.count, facts.value, facts.burden, facts.location, info.container
    return Item(info.guid, origin, name, weenie, icon or (0,), *figures)


def can_be_taken(info: topics.ObjectInfo) -> bool:
    if info.kind != "item" or info.item is None:
        return False
    return not (info.item.weenie and weenie_from(info.item.weenie).description_flags & _STUCK)


def items_of(client: ClientState, guids: Iterable[int], origin: Origin) -> list[Item]:
    """Those that the sim has described so far."""
    objects = client.objects
    return [item_of(objects[guid], origin) for guid in guids if guid in objects]


class Choice(NamedTuple):
    """Something that can be done with an item. `run` is given how many of a stack, or 0 for all."""

    label: str
    run: Callable[[int], object]
    asks_count: bool = False  # even if Shift is not held


class CommandQueue:
    """Sends commands one at a time. Each may walk, so the sim would let the next override it."""

    def __init__(self, client: ClientState) -> None:
        self._client = client
        self._waiting: deque[tuple[type[topics.Command[Any]], dict[str, Any]]] = deque()
        self._sent: tuple[type[topics.Command[Any]], dict[str, Any]] | None = None
        self._sent_id = 0

    @property
    def busy(self) -> bool:
        return self._sent is not None

    def add(self, kind: type[topics.Command[Any]], **fields: Any) -> None:
        """One that is already there is not added again."""
        if (kind, fields) != self._sent and (kind, fields) not in self._waiting:
            self._waiting.append((kind, fields))
        if not self.busy:
            self._send_next()

    def clear(self) -> None:
        self._waiting.clear()
        self._sent = None

    def take_result(self, result: topics.Result) -> None:
        """The rest go on after a refusal, since the next item may be lighter."""
        if self._sent and result.id == self._sent_id:
            if result.failure in _INTERRUPTIONS or result.reason == "died":
                self._waiting.clear()
            self._send_next()

    def _send_next(self) -> None:
        self._sent = self._waiting.popleft() if self._waiting else None
        if self._sent:
            self._sent_id = self._client.command(self._sent[0], **self._sent[1])


class ItemState:
    """The panels that show items set these, and the panels that serve them all act on them."""

    def __init__(self, client: ClientState) -> None:
        self.queue = CommandQueue(client)
        self.hovered: Item | None = None  # in this pass
        self.dragged: Item | None = None  # the last that the left button went down on
        self.drop_label = ""  # what dropping it here would do
        self.menu_wanted: Item | None = None
        self.counting: tuple[Item, Choice] | None = None  # it waits to be told how many
        self.to_appraise: Item | None = None
        self.to_sell = 0
