"""The hunter's loop: do the most pressing thing, and look again."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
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
from drudge.hunting.waiting import now, until

# Seconds
_MOMENT: Final = 1.0
_SETTLING: Final = 2.0  # for the server to describe a new place
_FALLING: Final = 5.0  # from a kill to its corpse, at most
_FUTILE_AFTER: Final = 30.0  # of fighting without hurting the monster
_OVERTIME: Final = 60.0  # for finishing a fight when the hunt is over

_IN_RANGE: Final = 30.0  # metres
_MOST_DEATHS: Final = 5  # without a kill between them
_MOST_FAILURES: Final = 10  # in a row


class Hunter:
    def __init__(self, bot: drudge.Bot, plan: Plan, tally: Tally) -> None:
        self._bot, self._plan, self._tally = bot, plan, tally
        self._targets = Targets(bot, plan)
        self._fighter = Fighter(bot, plan)
        self._vitals = Vitals(bot, plan, self._fighter)
        self._buffs = Buffs(bot, plan)
        self._looter = Looter(bot, plan, self._targets, tally)
        self._shopper = Shopper(bot, plan, self._looter, tally)
        self._route = plan.route  # until it has ended
        self._on_route = False  # and so goes on where it left off
        self._away = False  # from the hunting ground, after a death or an errand
        self._died_at: drudge.Place | None = None
        self._left_things = False  # on a corpse that it has yet to go back to
        self._lack: drudge.LackingError | None = None  # that keeps it from hunting
        self._last_hit, self._last_kill, self._ends_by = -math.inf, -math.inf, math.inf
        self._deaths_in_a_row = self._failures = 0

    async def run(self) -> None:
        listening = asyncio.create_task(self._listen())
        try:
            while not self._finished():
                await self._take_turn()
        finally:
            listening.cancel()
            await asyncio.gather(listening, return_exceptions=True)

    async def _take_turn(self) -> None:
        await self._be_ready()
        if self._deaths_in_a_row >= _MOST_DEATHS:
            raise drudge.DiedError(f"Died {_MOST_DEATHS} times without a kill. Hunt something weaker.")
        if self._lack and self._is_hopeless():
            raise self._lack
        try:
            await self._most_pressing()
        except (drudge.DisconnectedError, drudge.OverriddenError):  # death, a teleport, or a person's keys
            await asyncio.sleep(_MOMENT)
        except drudge.ActionError as error:
            if magic.wants_mana(error) and self._vitals.want_more_mana():
                return
            if isinstance(error, drudge.LackingError):
                self._lack = error
            elif (failures := self._failures + 1) < _MOST_FAILURES:
                self._failures = failures
            else:
                raise
            await asyncio.sleep(_MOMENT)

    async def _most_pressing(self) -> None:
        vitals, looter = self._vitals, self._looter
        if not self._fighter.armed:
            await self._fighter.choose_arms()
        elif item := vitals.unfamiliar():
            await vitals.study(item)
        elif remedy := vitals.remedy(in_a_fight=bool(self._threat())):
            await vitals.apply(remedy)
        elif monster := self._threat():
            await self._fight(monster)
        elif not self._lack and self._buffs.due():
            await until(lambda: self._threat() or vitals.remedy(), self._buffs.renew())
        elif self._away:
            await self._go_back()
        elif corpse := looter.own_corpse():
            await self._visit(corpse, self._recover)
        elif self._left_things:
            await self._seek_corpse()
        elif corpse := looter.next_corpse():
            if await looter.is_own_kill(corpse):
                await self._visit(corpse, looter.loot)
        elif looter.full and looter.marked("salvage"):
            await looter.salvage()
        elif self._should_shop():
            await self._shop()
        elif vitals.low() or self._awaiting_corpse():
            vitals.require_supplies()
            await asyncio.sleep(_MOMENT / 4)
        elif monster := self._targets.prey():
            await self._stalk(monster)
        else:
            await self._patrol()

    # Fighting

    def _threat(self) -> drudge.WorldObject | None:
        """With nothing to fight with, it goes about its errands instead."""
        return None if self._lack else self._targets.attacker()

    async def _stalk(self, monster: drudge.WorldObject) -> None:
        targets = self._targets
        if not await targets.size_up(monster):
            return
        if monster.distance <= _IN_RANGE + 5:
            await self._fight(monster)
            return
        with targets.giving_up_on_failure(monster):
            await until(
                lambda: self._threat() or self._over() or targets.prey() != monster,
                self._bot.goto(monster, within=_IN_RANGE),
            )

    async def _fight(self, monster: drudge.WorldObject) -> None:
        targets, began = self._targets, now()

        def futile() -> bool:
            return now() - max(began, self._last_hit) > _FUTILE_AFTER

        def break_off() -> object:
            return futile() or self._vitals.remedy(in_a_fight=True) or targets.lost_to_another(monster)

        if self._vitals.short_of_mana and self._fighter.casts:
            await asyncio.sleep(_MOMENT)
            return
        with targets.giving_up_on_failure(monster):
            won = await until(break_off, self._fighter.kill(monster, targets.rule_for(monster)))
            if not won and (futile() or targets.lost_to_another(monster)):
                targets.give_up(monster)

    def _awaiting_corpse(self) -> bool:
        fallen = self._targets.wounded
        return bool(fallen and fallen.dead and fallen.exists and now() - self._last_kill < _FALLING)

    # Getting about

    async def _patrol(self) -> None:
        bot, targets = self._bot, self._targets

        def worth_stopping() -> object:
            if self._route:
                targets.centre = bot.position
            self._shopper.look_for_vendor()
            return self._threat() or targets.prey() or self._vitals.low() or self._buffs.due() or self._over()

        if not self._route:
            await until(worth_stopping, self._look_around())
            return
        resume, self._on_route = self._on_route, True
        if await until(worth_stopping, self._walk(self._route, resume)):
            self._route, targets.centre = None, bot.position  # it hunts on where the route has ended
        self._failures = 0

    async def _look_around(self) -> None:
        await asyncio.sleep(_MOMENT)
        if lookout := self._targets.next_lookout():
            with suppress(drudge.NoPathError, drudge.StuckError, drudge.RefusedError):
                await self._bot.goto(lookout, within=_IN_RANGE / 3)

    async def _walk(self, route: drudge.Route, resume: bool) -> None:
        await self._bot.run_route(route, allow_chat=self._plan.allow_chat, resume=resume)

    async def _travel(self, go: Callable[[bool], Coroutine[Any, Any, object]]) -> None:
        """Goes all the way, fighting back and healing. `go` is told whether it has been broken off before."""
        resume = False

        def held_up() -> object:
            return self._threat() or self._vitals.remedy()

        while not self._over():
            try:
                if remedy := self._vitals.remedy():
                    await self._vitals.apply(remedy)
                elif monster := self._threat():
                    await self._fight(monster)
                else:
                    going, resume = go(resume), True
                    if await until(lambda: held_up() or self._over(), going):
                        return
            except drudge.DisconnectedError:
                await self._be_ready()

    async def _go_back(self) -> None:
        bot, route = self._bot, self._plan.return_route
        if route:
            await self._travel(partial(self._walk, route))
            self._on_route = False
        elif not self._route:
            await self._travel(lambda _: bot.goto(self._targets.centre, within=max(self._targets.radius, 5)))
        self._away = False

    async def _visit(
        self, corpse: drudge.WorldObject, empty: Callable[[drudge.WorldObject], Coroutine[Any, Any, None]]
    ) -> None:
        try:
            await until(self._threat, empty(corpse))
        except (drudge.NoPathError, drudge.StuckError, drudge.RefusedError, drudge.TargetGoneError):
            self._looter.put_off(corpse)

    async def _seek_corpse(self) -> None:
        """If there is no way to it from here, the route may yet lead past it."""
        place = self._died_at
        try:
            await self._travel(lambda _: self._bot.goto(place, within=_IN_RANGE / 3))
            await asyncio.sleep(_SETTLING)
        except (drudge.NoPathError, drudge.StuckError) as error:
            self._tally.say(f"Cannot get to the corpse at {place}. {error}")
        self._left_things, self._lack = False, None

    async def _recover(self, corpse: drudge.WorldObject) -> None:
        await self._looter.recover(corpse)
        await self._fighter.dress()
        self._left_things, self._lack = False, None

    # Supplies

    def _should_shop(self) -> bool:
        shopper = self._shopper
        wanted = shopper.could_buy() if self._lack else shopper.failures.allows() and shopper.has_business()
        return wanted and shopper.knows_the_way

    def _is_hopeless(self) -> bool:
        """Whether neither a corpse nor a vendor could have what it lacks."""
        return not (self._left_things or (self._should_shop() and not self._shopper.in_vain))

    async def _shop(self) -> None:
        shopper, route = self._shopper, self._plan.vendor_route
        shopper.in_vain, self._away = True, True
        try:
            if route:
                self._on_route = False
                await self._travel(partial(self._walk, route))
            await self._travel(lambda _: shopper.go_to_vendor())
            await self._travel(lambda _: shopper.deal())
        except drudge.OverriddenError:
            shopper.in_vain = False
            raise
        except drudge.ActionError as error:
            self._tally.say(f"Could not shop. {error}")
        if not shopper.in_vain:
            self._lack = None
        (shopper.failures.fail if shopper.has_business() else shopper.failures.succeed)()

    # Keeping track

    async def _be_ready(self) -> None:
        """Raises DisconnectedError only if the character will not come back."""
        while self._bot.dead or not self._bot.in_world:
            await self._bot.wait_alive()
            await asyncio.sleep(_SETTLING)

    def _over(self) -> bool:
        plan, tally = self._plan, self._tally
        in_time = plan.minutes is None or tally.seconds < plan.minutes * 60
        return not (in_time and (plan.kills is None or tally.kills < plan.kills))

    def _finished(self) -> bool:
        """It ends the fight that it is in, and loots."""
        if not self._over():
            return False
        self._ends_by = min(self._ends_by, now() + _OVERTIME)
        busy = self._threat() or self._awaiting_corpse() or self._looter.next_corpse()
        return not busy or now() >= self._ends_by

    async def _listen(self) -> None:
        bot, tally = self._bot, self._tally
        kinds = (drudge.Damage, drudge.Killed, drudge.Died, drudge.ItemLost, drudge.Disconnected)
        async for event in bot.events(*kinds):
            match event:
                case drudge.Damage(taken=False, victim=victim):
                    self._last_hit, self._targets.wounded = now(), victim
                case drudge.Killed(object=victim):
                    tally.kills += 1
                    self._last_kill, self._targets.wounded = now(), victim
                    self._deaths_in_a_row = self._failures = 0
                    self._shopper.in_vain = False
                case drudge.Died(position=place):
                    tally.deaths += 1
                    tally.say(f"Died at {place.map or place}. {event.text}")
                    self._deaths_in_a_row += 1
                    self._died_at, self._away, self._on_route, self._route = (
                        place,
                        True,
                        False,
                        self._plan.route,
                    )
                    self._buffs.check_at_once()
                case drudge.ItemLost(item=item) if bot.dead and self._died_at and item.category != "money":
                    self._left_things = True
                case drudge.Disconnected(final=False):
                    tally.say(f"Waiting to get back into the world: {event.reason}")
