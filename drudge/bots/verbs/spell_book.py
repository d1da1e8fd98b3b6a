"""The spells that the character knows, and the enchantments on it."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from common.bus import topics
from common.bus.poses import TICK_SECONDS
from common.handlers import on
from common.names import ByName
from drudge.bots.events import Event
from drudge.bots.session import CharacterSession
from drudge.bots.verbs.base import Verbs


class SpellBook(Collection[topics.Spell]):
    """Spells, in the order of their ids. `in` and `[]` take a name or an id."""

    def __init__(self, spells: tuple[topics.Spell, ...]) -> None:
        self._spells = spells
        ids = [(spell.id, spell) for spell in spells]
        self._by_name = ByName("known spell", {spell.name: spell for spell in spells}, ids)

    def __getitem__(self, spell: str | int) -> topics.Spell:
        return self._by_name[spell]

    def __contains__(self, spell: object) -> bool:
        return (spell.id if isinstance(spell, topics.Spell) else spell) in self._by_name

    def __iter__(self) -> Iterator[topics.Spell]:
        return iter(self._spells)

    def __len__(self) -> int:
        return len(self._spells)

    def __repr__(self) -> str:
        return f"<SpellBook {[spell.name for spell in self]}>"


@dataclass(frozen=True)
class Enchantment:
    """A spell on the character, its vitae, or an item's cooldown, at the moment of asking."""

    spell: int
    name: str
    remaining: float  # seconds; infinite for vitae, and for the spell of a worn item
    category: int
    power: int
    caster: int
    beneficial: bool
    in_force: bool  # false while a stronger one of its category lasts


@dataclass(frozen=True)
class EnchantmentEnded(Event):
    """It has run out or been dispelled, its item has been taken off, or the character has died."""

    spell: int
    name: str


class SpellBookVerbs(Verbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._spell_book: SpellBook | None = None  # made when asked for, since a full one takes a while

    @property
    def spells(self) -> SpellBook:
        known = self._state(topics.KnownSpells).spells
        if self._spell_book is None or self._spell_book._spells is not known:
            self._spell_book = SpellBook(known)
        return self._spell_book

    @property
    def enchantments(self) -> list[Enchantment]:
        now = self._session.replica.snapshot.tick * TICK_SECONDS
        return [_as_of(now, each) for each in self._state(topics.ActiveEnchantments).enchantments]

    @on(topics.EnchantmentRemoved)
    def _announce_ending(self, removed: topics.EnchantmentRemoved) -> None:
        self._session.emit(EnchantmentEnded(removed.enchantment.spell, removed.enchantment.name))


def _as_of(now: float, info: topics.EnchantmentInfo) -> Enchantment:
    elapsed = max(now - info.started_at, 0.0)
    remaining = math.inf if info.duration is None else max(info.duration - elapsed, 0.0)
    return Enchantment(
        info.spell,
        info.name,
        remaining,
        info.category,
        info.power,
        info.caster,
        info.beneficial,
        info.in_force,
    )
