"""Which monster to fight next."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import Final

import drudge
from drudge.hunting.plan import MonsterRule, Plan
from drudge.hunting.waiting import Backoff, now
from drudge.hunting.walking import Walker

_THREAT_WITHIN: Final = 40.0  # metres
_LONGEST_FALL: Final = 10.0  # seconds
_LEVELS_ABOVE: Final = 5  # the character's own, up to which it attacks when it has been given no rules
_ANY: Final = MonsterRule("*")
_NONE: Final = MonsterRule("*", priority=0)


def _fits(name: str, pattern: str) -> bool:
    return fnmatchcase(name.casefold(), pattern.casefold().replace("[", "[[]"))


class Targets:
    def __init__(self, bot: drudge.Bot, plan: Plan, walker: Walker) -> None:
        self._bot, self._rules, self._walker = bot, plan.monsters, walker
        self._levels: dict[str, int] = {}  # by name
        self._given_up = Backoff(15)  # by guid
        self.wounded: drudge.WorldObject | None = None  # the last that the character has hurt
        self.last_hit = -math.inf

    def rule_for(self, monster: drudge.WorldObject) -> MonsterRule:
        if self._rules is not None:
            return next((rule for rule in self._rules if _fits(monster.name, rule.name)), _NONE)
        return _ANY if self._levels.get(monster.name, 0) <= self._bot.level + _LEVELS_ABOVE else _NONE

    def attacker(self) -> drudge.WorldObject | None:
        """The first to deal with of those that are fighting the character."""
        me = self._bot.guid
        return self._best(
            self._bot.find(kind="monster", within=_THREAT_WITHIN, where=lambda it: it.opponent == me)
        )

    def prey(self) -> drudge.WorldObject | None:
        """The first to attack of those that the rules allow and that are nobody else's."""
        bot = self._bot
        monsters = bot.find(kind="monster", where=lambda it: self.rule_for(it).priority > 0)
        claimed = {player.opponent for player in bot.find(kind="player")} if monsters else set()
        free = [it for it in monsters if it.opponent in (None, bot.guid) and it.guid not in claimed]
        return self._best([it for it in free if self._walker.covers(it)])

    def lost_to_another(self, monster: drudge.WorldObject) -> bool:
        """Whether someone has got there first. Of two who set out together, the nearer one goes on."""
        if monster == self.wounded or monster.opponent == self._bot.guid:
            return False
        rivals = self._bot.find(kind="player", where=lambda player: player.opponent == monster.guid)
        there = monster.position
        nearest = min(
            (there.distance_to(rival) for rival in rivals if there and rival.position), default=math.inf
        )
        return monster.opponent is not None or nearest < monster.distance

    async def size_up(self, monster: drudge.WorldObject) -> bool:
        """Learns the level of its kind, if that matters. Gives whether it is still prey."""
        if self._rules is None and monster.name not in self._levels:
            self._levels[monster.name] = (await self._bot.appraise(monster)).level or 0
        return self.rule_for(monster).priority > 0

    def note_hit(self, monster: drudge.WorldObject | None) -> None:
        self.wounded, self.last_hit = monster, now()

    def kill_is_falling(self) -> bool:
        """Its corpse comes only when it has fallen."""
        lately = now() - self.last_hit < _LONGEST_FALL
        return bool(lately and self.wounded and self.wounded.dead and self.wounded.exists)

    def give_up(self, monster: drudge.WorldObject) -> None:
        """For a while."""
        self._given_up.fail(monster.guid)

    @contextmanager
    def giving_up_on_failure(self, monster: drudge.WorldObject) -> Iterator[None]:
        """A refusal is passed on, since the fault may lie with the weapon or the spell."""
        try:
            yield
        except (drudge.NoPathError, drudge.StuckError, drudge.TargetGoneError):
            self.give_up(monster)
        except drudge.RefusedError as error:
            if not isinstance(error, drudge.LackingError):
                self.give_up(monster)
            raise

    def _best(self, monsters: list[drudge.WorldObject]) -> drudge.WorldObject | None:
        """They come nearest first, so of equals that one wins."""
        alive = (it for it in monsters if not it.dead and self._given_up.allows(it.guid))
        return max(alive, key=lambda it: (self.rule_for(it).priority, it == self.wounded), default=None)
