"""Killing one monster, with a weapon or a spell."""

from __future__ import annotations

from contextlib import suppress
from typing import Final

import drudge
from drudge.hunting import magic
from drudge.hunting.plan import MonsterRule, Plan

_WEAPONS: Final = ("melee_weapon", "missile_weapon", "thrown_weapon")
_CLOSEST: Final = 2.0  # metres


class Fighter:
    def __init__(self, bot: drudge.Bot, plan: Plan) -> None:
        self._bot, self._plan = bot, plan
        self._weapon, self._spell = plan.weapon, plan.spell  # with neither, it uses its bare hands
        self.armed = False  # it knows what to fight with
        self._worn = {item.guid: item.category for item in bot.inventory if item.wielded}
        self._own = {item.guid for item in bot.inventory}  # loot may have the name of its weapon
        self._ammunition: dict[str, str] = {}  # the name of what each launcher has shot, by its own name
        self._debuffed: tuple[int, set[str]] = (0, set())  # a guid, and what has been cast on it

    @property
    def casts(self) -> bool:
        return bool(self._spell or any(rule.spell for rule in self._plan.monsters or ()))

    def needs_mana(self, rule: MonsterRule) -> bool:
        return bool(rule.debuffs or self._spell_for(rule))

    async def choose_arms(self) -> None:
        if not (self._weapon or self._spell):
            self._weapon, self._spell = await self._best_arms()
        self.armed = True
        for name in (self._plan.weapon, *(rule.weapon for rule in self._plan.monsters or ())):
            if name:
                self._weapon_named(name)  # so that a slip shows now

    async def _best_arms(self) -> tuple[str | None, str | None]:
        """The weapon in hand, or else the weapon or the bolt that the character is best at."""
        bot = self._bot
        if in_hand := self._in_hand(*_WEAPONS):
            return in_hand[0].name, None
        weapons = bot.carried(where=lambda item: item.category in _WEAPONS)
        skills = {weapon: await self._skill_with(weapon) for weapon in weapons}
        bolt = magic.plainest_bolt(bot) if magic.has_caster(bot) else None
        with_bolt = self._skill(f"{bolt.school}_magic") if bolt else -1
        for weapon in sorted(weapons, key=lambda it: (-skills[it], it.category != "melee_weapon", -it.value)):
            with suppress(drudge.RefusedError):  # it is beyond the character, or has nothing to shoot
                if skills[weapon] >= with_bolt:
                    await self._take_up(weapon.name)
                    return weapon.name, None
        return None, magic.without_level(bolt.name) if bolt else None

    async def kill(self, monster: drudge.WorldObject, rule: MonsterRule) -> None:
        await self._debuff(monster, rule)
        if spell := self._spell_for(rule):
            await self._blast(monster, spell)
        else:
            await self._take_up(rule.weapon or self._weapon)
            await self._bot.attack(monster, self._plan.height, self._plan.power)

    async def dress(self) -> None:
        """Puts on again what was left on a corpse."""
        await self._put_on("armor", "clothing", "jewelry")

    async def _put_on(self, *categories: str) -> None:
        for item in self._bot.inventory:
            if not item.wielded and self._worn.get(item.guid) in categories:
                with suppress(drudge.RefusedError):
                    await self._bot.wield(item)

    async def _debuff(self, monster: drudge.WorldObject, rule: MonsterRule) -> None:
        if self._debuffed[0] != monster.guid:
            self._debuffed = monster.guid, set()
        for spell in rule.debuffs:
            if spell not in self._debuffed[1]:
                with suppress(drudge.FizzledError):
                    await self._bot.cast(spell, monster, approach=True)
                self._debuffed[1].add(spell)

    async def _blast(self, monster: drudge.WorldObject, spell: str) -> None:
        while not monster.dead:
            with suppress(drudge.FizzledError):
                result = await self._bot.cast(spell, monster, approach=True)
                if result.outcome == "missed" and not monster.dead and monster.distance > 2 * _CLOSEST:
                    await self._bot.goto(monster, within=monster.distance / 2)  # the ground may be in the way

    async def _take_up(self, name: str | None) -> None:
        bot = self._bot
        if name is None:
            for hindrance in self._in_hand("caster", "missile_weapon"):
                await bot.unwield(hindrance)
            return
        weapon = self._weapon_named(name)
        if not weapon.wielded:
            await bot.set_mode("peace")  # in any other, each item takes an animation
            await bot.wield(weapon)
        if weapon.guid in self._worn:
            await self._put_on("shield")
        if weapon.category == "missile_weapon":
            await self._load(weapon)

    async def _load(self, launcher: drudge.WorldObject) -> None:
        """It keeps to the kind that it began with, since other kinds may be precious."""
        if loaded := self._in_hand("ammunition"):
            self._ammunition[launcher.name] = loaded[0].name
            return
        stacks = self._bot.carried(where=lambda item: item.category == "ammunition")
        for stack in sorted(stacks, key=lambda it: it.value / it.count):
            with suppress(drudge.RefusedError):  # it does not fit
                if self._ammunition.get(launcher.name) in (None, stack.name):
                    self._ammunition[launcher.name] = (await self._bot.wield(stack)).name
                    return
        raise drudge.LackingError(f"Lacking ammunition for {launcher.name!r}.")

    def _weapon_named(self, name: str) -> drudge.WorldObject:
        if named := self._bot.carried(name, where=lambda item: item.category in _WEAPONS):
            return max(named, key=lambda it: (it.wielded, it.guid in self._own))
        raise drudge.LackingError(f"Lacking a weapon: no {name!r} is carried.")

    def _spell_for(self, rule: MonsterRule) -> str | None:
        return rule.spell or (None if rule.weapon else self._spell)

    def _in_hand(self, *categories: str) -> list[drudge.WorldObject]:
        return self._bot.carried(where=lambda item: item.wielded and item.category in categories)

    async def _skill_with(self, weapon: drudge.WorldObject) -> int:
        return self._skill(int((await self._bot.appraise(weapon)).properties.get("weapon_skill", 0)))

    def _skill(self, skill: str | int) -> int:
        return next((it.base for name, it in self._bot.skills.items() if skill in (name, it.id)), 0)
