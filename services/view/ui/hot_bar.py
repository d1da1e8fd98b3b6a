"""What each number key stands for. It is kept for each character, as a section of the window's saved file."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from services.view.client_state import ClientState
from services.view.ui.saved import Saved

SLOTS: Final = 10

_Id = Annotated[int, Meta(ge=0, le=0xFFFFFFFF)]


class Shortcut(Struct, frozen=True, omit_defaults=True):
    """A spell, or an item. An item that has been used up gives way to another of its class and name."""

    name: str
    spell: _Id = 0
    item: _Id = 0
    weenie_class: _Id = 0
    icon: Annotated[tuple[_Id, ...], Meta(max_length=4)] = ()


class HotBar:
    def __init__(self, client: ClientState, saved: Saved) -> None:
        self._client, self._saved = client, saved
        self._owner = ("", "")
        self._slots: list[Shortcut | None] = [None] * SLOTS

    @property
    def slots(self) -> list[Shortcut | None]:
        character = self._client.character
        if character and (character.account, character.name) != self._owner:
            self._owner = character.account, character.name
            stored = self._saved.get(self._section, list[Shortcut | None], [])
            self._slots = [*stored, *[None] * SLOTS][:SLOTS]
        return self._slots

    def put(self, number: int, shortcut: Shortcut | None) -> None:
        """If the shortcut has another slot already, the two slots change places."""
        slots = self.slots
        if shortcut and shortcut in slots:
            slots[slots.index(shortcut)] = slots[number]
        slots[number] = shortcut
        self._saved.put(self._section, slots)

    @property
    def _section(self) -> str:
        account, name = self._owner
        return f"hot bar of {name.removeprefix('+')} on {account.casefold()}"
