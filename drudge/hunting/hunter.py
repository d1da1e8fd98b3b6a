"""The hunter's loop: do the most pressing thing, and look again."""

from __future__ import annotations

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Any, Final

import drudge
from drudge.hunting import magic
from drudge.hunting.fighting import Fighter
from drudge.hunting.looting import Looter
from drudge.hunting.plan import Plan
from drudge.hunting.shopping import Shopper
from drudge.hunting.tally import Tally
from drudge.hunting.targets import Targets
from drudge.hunting.upkeep import Buffs, Vitals
from drudge.hunting.waiting import SETTLING, now, settle, until
from drudge.hunting.walking import NEAR, Walker

# Seconds
_MOMENT: Final = 1.0
_FUTILE_AFTER: Final = 30.0  # of fighting without hurting the monster
_OVERTIME: Final = 60.0  # for finishing a fight when the hunt is over

_IN_RANGE: Final = 30.0  # metres
_MOST_DEATHS: Final = 5  # without a kill between them
_MOST_FAILURES: Final = 10  # of one kind, likewise


class Hunter:
    def __init__(self, bot: drudge.Bot, plan: Plan, tally: Tally) -> None:
        self._bot, self._plan, self._tally = bot, plan, tally
        self._walker = Walker(bot, plan)
        self._targets = Targets(bot, plan, self._walker)
        self._fighter = Fighter(bot, plan)
        self._vitals = Vitals(bot, plan, self._fighter)
        self._buffs = Buffs(bot, plan)
        self._looter = Looter(bot, plan, self._walker, tally)
        self._shopper = Shopper(bot, plan, self._looter, tally)
        self._died_at = bot.position
        self._to_seek: set[drudge.Place] = set()  # where it has left things on a corpse
        self._lack: drudge.LackingError | None = None  # that keeps it from hunting
        self._disarmed = False  # that lack keeps it from fighting back too
        self._setbacks: Counter[object] = Counter()  # since the last kill, by their kind
        self._ends_by = math.inf

    async def run(self) -> None:
        listening = asyncio.create_task(self._listen())
        try:
            while not self._finished():
                await self._take_turn()
        finally:
            listening.cancel()
            await asyncio.gather(listening, return_exceptions=True)

    async def _take_turn(self) -> None:
        self._tally.note_experience()
        if self._bot.dead or not self._bot.in_world:
            await settle(self._bot)
        if self._setbacks[drudge.Died] >= _MOST_DEATHS:
            raise drudge.DiedError(f"Died {_MOST_DEATHS} times without a kill. Hunt something weaker.")
        if self._lack and not (self._threat() or self._has_hope()):
            raise self._lack
        try:
            await self._do_the_most_pressing()
        except drudge.ActionError as error:
            self._cope_with(error)
            await asyncio.sleep(_MOMENT)

    async def _do_the_most_pressing(self) -> None:
        vitals, looter, shopper = self._vitals, self._looter, self._shopper
        if not self._fighter.armed:
            await self._fighter.choose_arms()
        elif item := vitals.unfamiliar():
            await vitals.study(item)
        elif self._in_trouble():
            await self._save_itself()
        elif self._buffs.due() and not (self._lack or vitals.short_of_mana):
            await until(self._in_trouble, self._buffs.renew())
        elif self._walker.away:
            await self._travel(self._walker.go_back)
        elif corpse := looter.own_corpse():
            await self._recover(corpse)
        elif self._to_seek:
            await self._seek_corpse(min(self._to_seek, key=self._bot.position.distance_to))
        elif corpse := looter.next_corpse():
            await until(self._threat, looter.loot(corpse))
        elif looter.full and looter.marked("salvage"):
            await looter.salvage()
        elif shopper.may_help() if self._lack else shopper.due():
            await self._shop()
        elif vitals.low():
            await vitals.rest()
        elif self._targets.kill_is_falling():
            await asyncio.sleep(_MOMENT / 4)
        elif monster := self._targets.prey():
            await self._stalk(monster)
        else:
            await self._walker.patrol(self._worth_stopping)
            del self._setbacks[drudge.NoPathError], self._setbacks[drudge.StuckError]

    def _cope_with(self, error: drudge.ActionError) -> None:
        """Raises if there is no use in going on."""
        if isinstance(error, drudge.DisconnectedError | drudge.OverriddenError):
            return  # a death, a teleport or a person's keys, which all pass
        if magic.wants_mana(error) and self._vitals.want_more_mana():
            return
        if isinstance(error, drudge.LackingError):
            self._lack = error
            return
        self._setbacks[type(error)] += 1
        if self._setbacks[type(error)] >= _MOST_FAILURES:
            raise error

    # Fighting

    def _threat(self) -> drudge.WorldObject | None:
        return None if self._disarmed else self._targets.attacker()

    def _in_trouble(self) -> bool:
        return bool(self._threat() or self._vitals.remedy())

    async def _save_itself(self) -> None:
        attacker = self._threat()
        if remedy := self._vitals.remedy(in_a_fight=bool(attacker)):
            await self._vitals.apply(remedy)
        elif attacker:
            await self._fight(attacker)

    async def _stalk(self, monster: drudge.WorldObject) -> None:
        targets = self._targets
        if not await targets.size_up(monster):
            return
        if monster.distance <= _IN_RANGE + NEAR:
            await self._fight(monster)
            return
        with targets.giving_up_on_failure(monster):
            approach = self._bot.goto(monster, within=_IN_RANGE)
            await until(lambda: self._threat() or self._tally.over or targets.prey() != monster, approach)

    async def _fight(self, monster: drudge.WorldObject) -> None:
        targets, rule, began = self._targets, self._targets.rule_for(monster), now()

        def in_vain() -> bool:
            return now() - max(began, targets.last_hit) > _FUTILE_AFTER or targets.lost_to_another(monster)

        def break_off() -> object:
            return in_vain() or self._vitals.remedy() or (self._tally.over and self._finished())

        if self._vitals.short_of_mana and self._fighter.needs_mana(rule):
            await asyncio.sleep(_MOMENT)
            return
        try:
            with targets.giving_up_on_failure(monster):
                if not await until(break_off, self._fighter.kill(monster, rule)) and in_vain():
                    targets.give_up(monster)
        except drudge.LackingError as lack:
            self._disarmed = not (magic.wants_mana(lack) and self._vitals.want_more_mana())
            raise

    # Errands

    def _worth_stopping(self) -> object:
        self._shopper.look_for_vendor()
        due = self._buffs.due() or self._shopper.due() or self._tally.over
        return (
            due or self._threat() or self._vitals.low() or self._targets.prey() or self._looter.own_corpse()
        )

    def _has_hope(self) -> bool:
        """Of getting what it lacks, from one of its corpses or from a vendor."""
        return bool(self._to_seek or self._looter.own_corpse() or self._shopper.may_help())

    async def _travel(self, go: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Goes all the way, fighting back, healing and outlasting a lost connection."""
        while not self._tally.over:
            try:
                if self._in_trouble():
                    await self._save_itself()
                elif await until(lambda: self._in_trouble() or self._tally.over, go()):
                    return
            except drudge.DisconnectedError:
                await settle(self._bot)
            except drudge.LackingError as lack:
                if not (self._disarmed or magic.wants_mana(lack)):
                    raise
                self._cope_with(lack)
        await asyncio.sleep(_MOMENT)

    async def _seek_corpse(self, place: drudge.Place) -> None:
        """If there is no way to it from here, the route may yet lead past it."""
        try:
            await self._travel(lambda: self._bot.goto(place, within=NEAR))
            await asyncio.sleep(SETTLING)
        except (drudge.NoPathError, drudge.StuckError) as error:
            self._tally.say(f"Cannot get to the corpse at {place}. {error}")
        self._to_seek.discard(place)

    async def _recover(self, corpse: drudge.WorldObject) -> None:
        try:
            if not await until(self._in_trouble, self._looter.recover(corpse)):
                return
        except (drudge.NoPathError, drudge.StuckError, drudge.RefusedError, drudge.TargetGoneError) as error:
            self._setbacks[corpse] += 1
            if self._setbacks[corpse] < _MOST_FAILURES:  # a monster may be standing on it
                await asyncio.sleep(SETTLING)
                return
            self._tally.say(f"Cannot recover everything from its corpse. {error}")
            self._looter.put_off(corpse)
        await self._fighter.dress()
        self._lack, self._disarmed = None, False

    async def _shop(self) -> None:
        shopper, route = self._shopper, self._plan.vendor_route
        self._walker.away = True
        with shopper.errand():
            if route:
                await self._travel(lambda: self._walker.walk(route))
            await self._travel(shopper.go_to_vendor)
            await self._travel(shopper.deal)
        if shopper.has_bought:
            self._lack, self._disarmed = None, False

    # Keeping track

    def _finished(self) -> bool:
        """It ends the fight that it is in, and loots."""
        if not self._tally.over:
            return False
        self._ends_by = min(self._ends_by, now() + _OVERTIME)
        to_loot = not self._walker.away and (self._targets.kill_is_falling() or self._looter.next_corpse())
        return not (self._threat() or to_loot) or now() >= self._ends_by

    async def _listen(self) -> None:
        bot, tally = self._bot, self._tally
        kinds = (drudge.Damage, drudge.Killed, drudge.Died, drudge.ItemLost, drudge.Disconnected)
        async for event in bot.events(*kinds):
            match event:
                case drudge.Damage(taken=False):
                    self._targets.note_hit(event.victim)
                case drudge.Killed():
                    tally.kills += 1
                    self._targets.note_hit(event.object)
                    self._setbacks.clear()
                case drudge.Died():
                    tally.deaths += 1
                    tally.say(f"Died at {event.position.map or event.position}. {event.text}")
                    self._setbacks[drudge.Died] += 1
                    self._died_at = event.position
                    self._walker.start_over()
                    self._buffs.check_at_once()
                case drudge.ItemLost() if bot.dead and event.item.category != "money":
                    self._to_seek.add(self._died_at)
                case drudge.Disconnected(final=False):
                    tally.say(f"Waiting to get back into the world: {event.reason}")
