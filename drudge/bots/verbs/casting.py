"""Casting spells, and recalling."""

from collections.abc import Iterable
from numbers import Integral
from typing import Final, get_args

from common.bus import topics
from drudge.bots import arguments, targets
from drudge.bots.targets import Target
from drudge.bots.verbs.base import Verbs

_CASTING_AT: Final = targets.Purpose(
    lambda thing: not thing.dead and thing._info.role != "corpse", carried=True, creatures_first=True
)


class CastingVerbs(Verbs):
    async def cast(
        self,
        spell: topics.Spell | str | int,
        target: Target = None,
        retries: int = 3,
        *,
        approach: bool = False,
        timeout: float | None = None,
    ) -> topics.CastResult:
        """Wield a caster and cast it. The result is false if the target resisted, or a projectile missed."""
        wanted, approach = _name_or_id(spell), arguments.flag("approach", approach)
        retries = arguments.whole("retries", retries, most=topics.MAX_RETRIES)
        async with self._session.deadline(timeout, f"casting {wanted}"):
            guid = await self._aim(target)
            return await self._session.perform(
                topics.Cast(wanted, guid, retries, approach, account=self.account)
            )

    async def buff(
        self,
        spells: Iterable[topics.Spell | str | int] | topics.Spell | str | int,
        target: Target = None,
        within: float = 300,
        *,
        timeout: float | None = None,
    ) -> list[str]:
        """Cast the best level of each that is not on the target, or ends within so many seconds.

        Gives the names of those that were cast.
        """
        several = spells if isinstance(spells, Iterable) and not isinstance(spells, str | bytes) else [spells]
        wanted, within = tuple(map(_name_or_id, several)), arguments.number("within", within)
        if len(wanted) > topics.MAX_BUFFS:
            raise ValueError(f"spells must be up to {topics.MAX_BUFFS} spells, not {len(wanted):,}")
        async with self._session.deadline(timeout, "buffing"):
            guid = await self._aim(target)
            return await self._session.perform(topics.Buff(wanted, guid, within, account=self.account))

    async def recall(self, place: topics.RecallPlace = "lifestone", *, timeout: float | None = None) -> None:
        """Recall without a spell, as the retail client's /lifestone does. It returns on the other side."""
        place = arguments.choice("place", place, get_args(topics.RecallPlace))
        await self._do(topics.Recall(place, account=self.account), f"recalling to the {place}", timeout)

    async def _aim(self, target: Target) -> int:
        own_name = self.name.casefold().lstrip("+")
        if isinstance(target, str) and target.strip().casefold().lstrip("+") == own_name:
            return self.guid
        return 0 if target is None else await targets.guid_of(self._session, target, _CASTING_AT)


def _name_or_id(spell: object) -> str | int:
    if isinstance(spell, topics.Spell):
        return spell.id
    if isinstance(spell, str):
        return arguments.text("spell", spell)[: topics.MAX_TEXT]
    if isinstance(spell, Integral) and not isinstance(spell, bool):
        return arguments.whole("a spell's id", spell, most=0xFFFFFFFF)
    raise arguments.wrong_type("spell", "a name or an id", spell)
