"""Keeping health, stamina, mana and buffs up."""

from __future__ import annotations

import asyncio
from typing import Final

import drudge
from drudge.hunting import magic
from drudge.hunting.fighting import Fighter
from drudge.hunting.plan import Plan
from drudge.hunting.waiting import Backoff, now

_USUAL_SPELLS: Final = {"health": "Heal Self", "stamina": "Revitalize Self", "mana": "Stamina to Mana Self"}
_BOOSTERS: Final = {2: "health", 4: "stamina", 6: "mana"}  # as an appraisal numbers them
_BUFF_CHECK: Final = 60.0  # seconds between two
_RENEW_WITHIN: Final = 180.0  # seconds of a buff's end


class Vitals:
    def __init__(self, bot: drudge.Bot, plan: Plan, fighter: Fighter) -> None:
        self._bot = bot
        self._least = {"health": plan.min_health, "stamina": plan.min_stamina, "mana": plan.min_mana}
        self._named = {
            "health": plan.restore_health,
            "stamina": plan.restore_stamina,
            "mana": plan.restore_mana,
        }
        self._usual = {vital: [spell] * magic.knows(bot, spell) for vital, spell in _USUAL_SPELLS.items()}
        self._restores: dict[str, str | None] = {}  # which vital, by the name of a food or a kit
        self._failures = Backoff(2)  # by the name of a spell or an item
        self._fighter, self._mana_wanted = fighter, 0

    def want_more_mana(self) -> bool:
        """After a spell has failed for lack of it. False if there can be no more."""
        mana = self._bot.mana
        self._mana_wanted = min(mana.current + max(mana.maximum // 4, 1), mana.maximum)
        return mana.current < mana.maximum

    @property
    def short_of_mana(self) -> bool:
        if self._bot.mana.current >= min(self._mana_wanted, self._bot.mana.maximum):
            self._mana_wanted = 0
        return self._mana_wanted > 0

    def low(self) -> list[str]:
        """The most pressing first."""
        vitals = {"health": self._bot.health, "stamina": self._bot.stamina, "mana": self._bot.mana}
        below = {name for name, it in vitals.items() if it.current < self._least[name] * it.maximum}
        mana = self.short_of_mana or (self._fighter.casts and "mana" in below)
        return [name for name in ("health", "stamina") if name in below] + ["mana"] * mana

    def remedy(self, in_a_fight: bool = False) -> str | None:
        """The name of the spell or the item to use now, if anything is low and anything would help."""
        low = self.low()
        for vital in low:
            spent = vital == "mana" and "stamina" in low  # a spell for mana would then cost more than it gave
            for name in filter(self._failures.allows, self._remedies(vital, in_a_fight)):
                if not spent or self._bot.count(name):
                    return name
        return None

    async def apply(self, remedy: str) -> None:
        bot = self._bot
        try:
            await (bot.use(remedy) if bot.count(remedy) else bot.cast(remedy))
            self._failures.succeed(remedy)
        except (drudge.RefusedError, drudge.TargetGoneError) as error:
            self._failures.fail(remedy)
            if isinstance(error, drudge.LackingError) and not magic.wants_mana(error):
                self._require_another(remedy, error)

    async def rest(self) -> None:
        """For a moment. Raises if all that the player has named for a low vital is used up."""
        for vital in self.low():
            if (named := self._named[vital]) and not self._remedies(vital, False):
                raise drudge.LackingError(f"Lacking {' or '.join(map(repr, named))} to restore {vital}.")
        if self._bot.mode != "peace":  # vitals come back twice as fast
            await self._bot.set_mode("peace")
        await asyncio.sleep(0.5)

    def unfamiliar(self) -> drudge.WorldObject | None:
        """A food or a kit of which it is not yet known what it restores."""
        supplies = self._bot.carried(where=lambda item: item.category in ("food", "healing_kit"))
        return next((item for item in supplies if item.name not in self._restores), None)

    async def study(self, item: drudge.WorldObject) -> None:
        """What casts a spell or takes a vital away is never used unasked."""
        appraisal = await self._bot.appraise(item)
        booster, points = (int(appraisal.properties.get(key, 0)) for key in ("booster_enum", "boost_value"))
        plain = not appraisal.spells and (points > 0 or item.category == "healing_kit")
        self._restores[item.name] = _BOOSTERS.get(booster) if plain else None

    def _remedies(self, vital: str, in_a_fight: bool) -> list[str]:
        bot = self._bot
        if (named := self._named[vital]) is not None:
            return [name for name in named if bot.count(name) or magic.knows(bot, name)]
        fitting = bot.carried(where=lambda item: self._restores.get(item.name) == vital)
        items = [item.name for item in sorted(fitting, key=lambda it: it.value / it.count)]
        spells = self._usual[vital] if magic.has_caster(bot) else []
        return items + spells if in_a_fight else spells + items  # taking up a wand costs seconds

    def _require_another(self, spell: str, lack: drudge.LackingError) -> None:
        for vital, named in self._named.items():
            if named and self._remedies(vital, False) == [spell]:
                raise lack


class Buffs:
    def __init__(self, bot: drudge.Bot, plan: Plan) -> None:
        self._bot, self._named = bot, plan.buffs
        self._failures = Backoff(_BUFF_CHECK)  # by spell
        self._next_check = 0.0

    def due(self) -> bool:
        return self._named != () and now() >= self._next_check

    def check_at_once(self) -> None:
        self._next_check = 0.0

    async def renew(self) -> None:
        """Raises if a spell that the player has named is refused. Its own choices it can do without."""
        bot = self._bot
        spells = self._named or (magic.usual_buffs(bot) if magic.has_caster(bot) else ())
        for spell in filter(self._failures.allows, spells):
            try:
                await bot.buff(spell, within=_RENEW_WITHIN)
                self._failures.succeed(spell)
            except drudge.RefusedError as error:
                will_pass = magic.wants_mana(error) and bot.mana.current < bot.mana.maximum
                if will_pass or (self._named and not isinstance(error, drudge.FizzledError)):
                    raise
                self._failures.fail(spell)
        self._next_check = now() + _BUFF_CHECK
