"""Vitae: the share of its skills and vitals that a character loses by dying, and wins back by experience."""

import math
from typing import Final

from msgspec.structs import replace

from common.messages import effects, stats
from common.messages.flags import ChatType
from common.rules.enchantments import VITAE_SPELL
from practice_realm.server.rules.rule import Rule

_VITAE: Final = stats.Enchantment(VITAE_SPELL, layer=0, category=204, power=30, type=0xA06012)
_EXPERIENCE_POOL, _DEATH_LEVEL = 129, 139  # integer properties
_PER_DEATH: Final = 5  # per cent
_LINGERS: Final = 2.0  # seconds for which it stays after it has been worked off
_EXPIRY_SOUND: Final = 0x96


class VitaeRule(Rule):
    def penalise(self) -> None:
        player, sheet = self.player, self.player.sheet
        player.store_int(_DEATH_LEVEL, sheet.level)
        player.store_int(_EXPERIENCE_POOL, 0)
        floor = min(max(103 - 3 * sheet.level, 60), 99)
        value = max(self._per_cent - _PER_DEATH, floor) / 100
        self._set(replace(_VITAE, caster=player.guid, value=value))

    def work_off(self, experience: int) -> None:
        player, entry = self.player, self._entry
        if entry is None:
            return
        level, per_cent = player.sheet.ints[_DEATH_LEVEL], self._per_cent
        pool = player.sheet.ints[_EXPERIENCE_POOL] + experience
        while per_cent < 100 and pool >= (cost := _cost_of_one_per_cent(per_cent, level)):
            pool, per_cent = pool - cost, per_cent + 1
        player.store_int(_EXPERIENCE_POOL, min(pool, 2**31 - 1))
        if per_cent != self._per_cent:
            player.inform("Your experience has reduced your Vitae penalty!", ChatType.MAGIC)
            self._set(replace(entry, value=per_cent / 100))
        if per_cent == 100:
            self.scheduler.after(_LINGERS, self._lift)

    @property
    def _entry(self) -> stats.Enchantment | None:
        return self.player.sheet.enchantments.get(VITAE_SPELL, 0)

    @property
    def _per_cent(self) -> int:
        return round(100 * self.player.sheet.enchantments.vitae)

    def _set(self, vitae: stats.Enchantment) -> None:
        self.player.sheet.enchantments.add(vitae, 0.0)
        self.player.send_event(stats.AddEnchantment(vitae))

    def _lift(self) -> None:
        if self._entry and self._per_cent == 100:
            self.player.sheet.enchantments.remove(VITAE_SPELL, 0)
            self.player.send_event(stats.RemoveEnchantment(VITAE_SPELL, 0))
            self.player.connection.send(effects.Sound(self.player.guid, _EXPIRY_SOUND))


def _cost_of_one_per_cent(per_cent: int, level: int) -> int:
    return round(2.5 * (8 + math.pow(level, 2.5)) * (per_cent / 100) ** 5)
