"""Judging items by a VirindiTank loot profile."""

import os
import time
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Final, Literal, Self

from msgspec import structs

from common.bus import topics
from common.errors import DrudgeError
from common.messages.appraisal import ENCHANTED_WITH
from drudge.bots import arguments, item_targets
from drudge.bots.targets import Target
from drudge.bots.verbs.appraisal import AppraisalVerbs
from drudge.bots.verbs.base import PATIENCE
from drudge.bots.world import WorldObject
from drudge.loot.candidate import Candidate, Dye, Looter, NotAppraised, TooSlow
from drudge.loot.requirements import AnyColour
from drudge.loot.rules import LootRule, RuleAction, first_match
from drudge.loot.utl import read_utl

Verdict = Literal["keep", "salvage", "sell", "leave"]

_VERDICTS: Final[dict[int, Verdict]] = {
    RuleAction.KEEP: "keep",
    RuleAction.KEEP_UP_TO: "keep",
    RuleAction.SALVAGE: "salvage",
    RuleAction.SELL: "sell",
}
_SECONDS_AN_ITEM: Final = 1.0  # of CPU time


class LootProfile:
    """The rules of a `.utl` file. Any number of bots can share one."""

    def __init__(self, path: Path) -> None:
        self._path, self._rules = path, read_utl(path).rules
        self._compares_colours = any(
            isinstance(each, AnyColour) for rule in self._rules for each in rule.requirements
        )

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> Self:
        """Raises DrudgeError, naming the line, if the file is no profile."""
        return cls(arguments.path("file", file))

    def _first_match(self, item: Candidate) -> LootRule | None:
        try:
            return first_match(self._rules, replace(item, deadline=time.thread_time() + _SECONDS_AN_ITEM))
        except TooSlow:
            raise DrudgeError(
                f"The patterns in {self._path} took over {_SECONDS_AN_ITEM:g} s for an item. Simplify them."
            ) from None

    def _verdict(self, rule: LootRule) -> Verdict:
        """An item is not parted with if an earlier rule that has been given up might have kept it."""
        verdict = _VERDICTS.get(rule.action, "leave")
        earlier = takewhile(lambda each: each is not rule, self._rules)
        return (
            "keep" if verdict in ("salvage", "sell") and any(each.too_slow for each in earlier) else verdict
        )

    def __repr__(self) -> str:
        return f"<LootProfile {self._path.name!r} of {len(self._rules)} rules>"


class LootProfileVerbs(AppraisalVerbs):
    async def judge(self, item: Target, profile: LootProfile, *, timeout: float | None = PATIENCE) -> Verdict:
        """What the profile says to do with an item, which is appraised only if a rule needs that."""
        if not isinstance(profile, LootProfile):
            raise arguments.wrong_type("profile", "a LootProfile", profile)
        async with self._session.deadline(timeout, f"judging {item}"):
            thing = (await item_targets.anywhere(self._session, item))[0]
            candidate = await self._candidate(thing, profile)
            try:
                rule = profile._first_match(candidate)
            except NotAppraised:
                rule = profile._first_match(await self._appraised(thing, candidate))
        if rule is None or (rule.limit is not None and self._others_like(thing) >= rule.limit):
            return "leave"
        return profile._verdict(rule)

    async def _candidate(self, thing: WorldObject, profile: LootProfile) -> Candidate:
        palettes = thing._info.appearance.palettes
        dyes = tuple(Dye(palette, None) for palette, _, _ in palettes)
        if palettes and profile._compares_colours:
            colours = await self._session.perform(topics.AskColours(thing.guid, account=self.account))
            dyes = tuple(Dye(dye.palette, colour) for dye, colour in zip(dyes, colours, strict=False))
        packs = (*self._possessions.packs, *self._state(topics.ContainerView).packs)
        rows = (row for pack in packs for row in (pack.items, pack.packs) if thing.guid in row)
        slot = next((row.index(thing.guid) for row in rows), 0)
        weenie = structs.replace(
            thing._weenie,
            container=thing.container,
            wielder=self.guid if thing.wielded else None,
            wielded_location=thing._item.location or None,
        )
        return Candidate(weenie, self._looter(), slot, dyes)

    async def _appraised(self, thing: WorldObject, candidate: Candidate) -> Candidate:
        appraisal = await self.appraise(thing, timeout=None)
        own_spells = (spell for spell in appraisal._record.spells if not spell & ENCHANTED_WITH)
        names = dict(zip(own_spells, appraisal.spells, strict=True))
        return replace(candidate, appraisal=appraisal._record, names_of_spells=names)

    def _looter(self) -> Looter:
        skills = self._state(topics.Skills).skills
        return Looter(
            self._state(topics.Progress).level,
            sum(pack.item_slots - len(pack.items) for pack in self._possessions.packs[:1]),
            {skill.id: skill.base for skill in skills},
            {skill.id: skill.current for skill in skills},
        )

    def _others_like(self, thing: WorldObject) -> int:
        """How many of that name are carried, apart from this stack."""
        return sum(each.count for each in self.inventory if each.name == thing.name and each != thing)
