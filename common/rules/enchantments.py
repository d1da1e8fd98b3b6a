"""The enchantments on one creature or item, and which of them count."""

import math
from collections.abc import Callable, Iterator
from typing import Final

from msgspec.structs import replace

from common.messages.flags import EnchantmentType
from common.messages.stats import Enchantment, Enchantments
from common.rules.float32 import float32

VITAE_SPELL: Final = 666
FIRST_COOLDOWN: Final = 0x8000  # a cooldown's spell is this plus the item's cooldown id

_SINGLE: Final = EnchantmentType.SINGLE_STAT.value
_MULTIPLE: Final = EnchantmentType.MULTIPLE_STAT.value
_MULTIPLIES: Final = EnchantmentType.MULTIPLICATIVE.value
_ADDS: Final = EnchantmentType.ADDITIVE.value
_STRONGEST_AURAS: Final = frozenset({4395, 4400, 4405, 4414, 4417, 4418})  # which win every tie
_FIRST_SET_SPELL: Final = 4730  # ACE treats earlier spells as ordinary ones, even in a set


def remaining(entry: Enchantment, now: float) -> float:
    """Seconds, for an entry of a registry. ACE looks only every 5 s, so an entry outlasts its time."""
    return math.inf if entry.duration < 0 else max(entry.start + entry.duration - now, 0.0)


def as_sent(entry: Enchantment, now: float) -> Enchantment:
    """An entry of a registry as a message gives it, with its start counted from now."""
    return replace(entry, start=entry.start - now)


class EnchantmentRegistry:
    """Entries by spell and layer. An entry's `start` is on its owner's clock.

    A weaker spell stays under a stronger one of its category, and counts again when that ends.
    """

    __slots__ = ("_entries", "_in_a_set")

    def __init__(self, in_a_set: Callable[[int], bool] = lambda spell: False) -> None:
        """`in_a_set` says whether an equipment set gives a spell."""
        self._entries: dict[tuple[int, int], Enchantment] = {}
        self._in_a_set = in_a_set

    def __iter__(self) -> Iterator[Enchantment]:
        return iter(self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, spell: int, layer: int) -> Enchantment | None:
        return self._entries.get(_key(spell, layer))

    def add(self, enchantment: Enchantment, now: float) -> None:
        """Takes it as a message gives it, in place of any with its spell and layer."""
        if math.isfinite(enchantment.value + enchantment.start + enchantment.duration):
            entry = replace(enchantment, start=now + enchantment.start, value=float32(enchantment.value))
            self._entries[_key(entry.spell, entry.layer)] = entry

    def remove(self, spell: int, layer: int) -> Enchantment | None:
        return self._entries.pop(_key(spell, layer), None)

    def purge(self, keep_beneficial: bool = False) -> None:
        """At death. Cooldowns stay, and so does every layer of a spell that has an endless one."""
        kept = EnchantmentType.BENEFICIAL.value * keep_beneficial
        spared = {e.spell for e in self if e.duration < 0 or e.spell >= FIRST_COOLDOWN or e.type & kept}
        self._entries = {key: entry for key, entry in self._entries.items() if entry.spell in spared}

    @property
    def vitae(self) -> float:
        """What death has left of skills and maximum vitals: 1.0 for all."""
        entry = self.get(VITAE_SPELL, 0)
        return entry.value if entry else 1.0

    def cooldown(self, cooldown_id: int) -> Enchantment | None:
        """It blocks every item with that cooldown id for as long as it is here."""
        return next((entry for entry in self if entry.spell == FIRST_COOLDOWN + cooldown_id), None)

    def strongest(self, entries: list[Enchantment]) -> list[Enchantment]:
        """Of these, the one that counts in each category."""
        best: dict[int, Enchantment] = {}
        for entry in entries:
            rival = best.get(entry.category)
            if rival is None or self._precedence(entry) > self._precedence(rival):
                best[entry.category] = entry
        return list(best.values())

    def values(self, flags: int, key: int) -> list[float]:
        """The values that count, among the entries with this key and all these flags of EnchantmentType."""
        wanted = int(flags)
        found = [entry for entry in self if entry.key == key and entry.type & wanted == wanted]
        return [entry.value for entry in self.strongest(found)]

    def modifiers(self, kind: int, key: int) -> tuple[float, list[float]]:
        """The factor and the additions for one attribute, vital or skill, without vitae."""
        if not self._entries:
            return 1.0, []
        kind = int(kind)
        found = [
            entry
            for entry in self._entries.values()
            if (entry.key == key and entry.type & _SINGLE) or (entry.key == 0 and entry.type & _MULTIPLE)
            if entry.type & kind and entry.spell != VITAE_SPELL
        ]
        if not found:
            return 1.0, []
        factor = 1.0
        for entry in self.strongest([entry for entry in found if entry.type & _MULTIPLIES]):
            factor = float32(factor * entry.value)
        return factor, [entry.value for entry in self.strongest([e for e in found if e.type & _ADDS])]

    def described(self, now: float) -> Enchantments:
        """As a PlayerDescription gives them."""
        entries = [as_sent(entry, now) for entry in self]
        spells = [entry for entry in entries if VITAE_SPELL != entry.spell < FIRST_COOLDOWN]
        return Enchantments(
            multiplicative=tuple(entry for entry in spells if entry.type & _MULTIPLIES),
            additive=tuple(entry for entry in spells if not entry.type & _MULTIPLIES),
            cooldown=tuple(entry for entry in entries if entry.spell >= FIRST_COOLDOWN),
            vitae=next((entry for entry in entries if entry.spell == VITAE_SPELL), None),
        )

    def _precedence(self, entry: Enchantment) -> tuple[int, bool, bool, float]:
        in_set = entry.spell >= _FIRST_SET_SPELL and self._in_a_set(entry.spell)
        return entry.power, entry.spell in _STRONGEST_AURAS, in_set, entry.spell if in_set else entry.start


def _key(spell: int, layer: int) -> tuple[int, int]:
    """There is only ever one vitae, and ACE's messages disagree about its layer."""
    return spell, 0 if spell == VITAE_SPELL else layer
