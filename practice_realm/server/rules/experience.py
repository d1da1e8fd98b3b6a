"""Earning experience, gaining levels, and spending experience and skill credits.

Most refusals are silent, as ACE's are. In a world without an experience table nothing can be bought.
"""

from collections.abc import Sequence
from typing import Final, TypeVar

from msgspec.structs import replace

from common.dat.tables import ExperienceTable
from common.handlers import on
from common.messages import effects, stats
from common.messages.experience import RaiseAttribute, RaiseSkill, RaiseVital, TrainSkill
from common.messages.flags import ChatType, PropertyInt, PropertyInt64, Training
from common.messages.properties import UpdateInt64
from common.rules.experience import rank_at, skill_costs
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.vitae import VitaeRule

_PRACTICE_PERIOD: Final = 900.0  # seconds after which using a skill is worth its full experience again
_RAISE_SOUND: Final = 0x8B
_LEVEL_EFFECT: Final = 0x8A
_VITAL_OF_ATTRIBUTE: Final = {stats.ENDURANCE: stats.HEALTH, stats.SELF: stats.MANA}

_Stat = TypeVar("_Stat", stats.Attribute, stats.Vital, stats.Skill)


class LevelGained:
    """The sheet has the new level."""


class ExperienceRule(Rule):
    def award(self, points: int, announced: bool = False) -> None:
        """It arrives at the end of the tick, after the news of what earned it. Quests announce theirs."""
        self.scheduler.after(0.0, lambda: self._gain(points, announced))

    def practise(self, skill: int, difficulty: int) -> None:
        """Rewards the use of a trained skill, if it was harder than the last use or long after it."""
        sheet, now, table = self.player.sheet, self.scheduler.now, self.world.dats.experience_table()
        if table is None or not sheet.is_trained(skill):
            return
        known = sheet.skills[skill]
        rested = min((now - known.last_used) / _PRACTICE_PERIOD, 1.0) if known.last_used else 1.0
        if difficulty > known.resistance or rested == 1.0:
            sheet.skills[skill] = replace(known, resistance=difficulty, last_used=now)
            points = round(difficulty * rested)
            self.award(round(1.1 * points))
            if points:  # spent before it has arrived, so this fails for one who has saved nothing
                self._raise_skill(RaiseSkill(skill, points))

    @on(RaiseAttribute)
    def _raise_attribute(self, action: RaiseAttribute) -> None:
        player, sheet, id = self.player, self.player.sheet, action.attribute
        table, before = self.world.dats.experience_table(), sheet.attributes.get(id)
        if table is None or before is None or action.experience > sheet.unspent_xp:
            return
        name = stats.ATTRIBUTE_NAMES[id].title()
        if (after := self._spend(before, action.experience, table.attributes)) is None:
            player.inform(f"Your attempt to raise {name} has failed.")
            return
        sheet.attributes[id] = after
        player.send_update(stats.UpdateAttribute, id, after)
        if after.ranks != before.ranks:
            self._announce(name, sheet.base_attribute(id))
            if vital := _VITAL_OF_ATTRIBUTE.get(id):
                player.send_update(stats.UpdateVital, vital, sheet.vitals[vital])

    @on(RaiseVital)
    def _raise_vital(self, action: RaiseVital) -> None:
        player, sheet, id = self.player, self.player.sheet, action.vital
        table, before = self.world.dats.experience_table(), sheet.vitals.get(id)
        if table is None or before is None:
            return
        name = f"Maximum {stats.VITAL_NAMES[id].title()}"
        if action.experience > sheet.unspent_xp:
            player.inform(f"Your attempt to raise {name} has failed.")
        elif after := self._spend(before, action.experience, table.vitals):
            sheet.vitals[id] = after
            player.send_update(stats.UpdateVital, id, after)
            if after.ranks != before.ranks:
                self._announce(name, sheet.base_vital(id))

    @on(RaiseSkill)
    def _raise_skill(self, action: RaiseSkill) -> None:
        sheet, id, table = self.player.sheet, action.skill, self.world.dats.experience_table()
        if table is None or not sheet.is_trained(id):
            return
        before = sheet.skills[id]
        if after := self._spend(before, action.experience, skill_costs(table, before.training)):
            sheet.skills[id] = after
            self.player.send_update(stats.UpdateSkill, id, after)
            if after.ranks != before.ranks:
                skills = self.world.dats.skill_table()
                name = skills.skills[id].name if skills and id in skills.skills else str(id)
                self._announce(f"{name} skill", sheet.base_skill(id))

    @on(TrainSkill)
    def _train(self, action: TrainSkill) -> None:
        player, sheet, table = self.player, self.player.sheet, self.world.dats.skill_table()
        definition = table.skills.get(action.skill) if table else None
        if definition is None or not action.credits == definition.trained_cost <= sheet.credits:
            return
        if sheet.is_trained(action.skill):
            outcome = f"Failed to train {definition.name}!"
        else:
            outcome = f"{definition.name} trained."
            sheet.skills[action.skill] = stats.Skill(training=Training.TRAINED)
            player.send_update(stats.UpdateSkill, action.skill, sheet.skills[action.skill])
            player.store_int(PropertyInt.AVAILABLE_SKILL_CREDITS, sheet.credits - action.credits)
        player.inform(f"{outcome} You now have {sheet.credits} credits available.", ChatType.ADVANCEMENT)

    def _spend(self, stat: _Stat, points: int, costs: Sequence[int]) -> _Stat | None:
        """The stat with these points put into it. None if they are too many, and then nothing is spent."""
        sheet = self.player.sheet
        if stat.ranks >= len(costs) - 1 or points > min(sheet.unspent_xp, costs[-1] - stat.experience):
            return None
        sheet.unspent_xp -= points
        self.player.send_update(UpdateInt64, PropertyInt64.AVAILABLE_EXPERIENCE, sheet.unspent_xp)
        spent = stat.experience + points
        return replace(stat, experience=spent, ranks=rank_at(costs, spent))

    def _announce(self, name: str, value: int) -> None:
        self.player.connection.send(effects.Sound(self.player.guid, _RAISE_SOUND))
        self.player.inform(f"Your base {name} is now {value}!", ChatType.ADVANCEMENT)

    def _gain(self, points: int, announced: bool) -> None:
        player, sheet, table = self.player, self.player.sheet, self.world.dats.experience_table()
        if room := (table.levels[-1] if table else 2**63 - 1) - sheet.total_xp:
            sheet.total_xp += min(points, room)
            sheet.unspent_xp += min(points, room)
            player.send_update(UpdateInt64, PropertyInt64.TOTAL_EXPERIENCE, sheet.total_xp)
            player.send_update(UpdateInt64, PropertyInt64.AVAILABLE_EXPERIENCE, sheet.unspent_xp)
        if table and rank_at(table.levels, sheet.total_xp) > sheet.level:
            self._level_up(table)
        if announced:
            player.inform(f"You've earned {points:,} experience.")
        player.rule(VitaeRule).work_off(points)

    def _level_up(self, table: ExperienceTable) -> None:
        player, sheet = self.player, self.player.sheet
        level = rank_at(table.levels, sheet.total_xp)
        credits = sheet.credits + sum(table.skill_credits[sheet.level + 1 : level + 1])
        player.store_int(PropertyInt.LEVEL, level)
        player.dispatch(LevelGained())
        if not player.dead:
            player.refill_vitals()
        player.broadcast(effects.Effect(player.guid, _LEVEL_EFFECT))
        savings = f"{sheet.unspent_xp:,} experience points and {credits} skill credits"
        news = f"You are now level {level}!\nYou have {savings} available to raise skills and attributes."
        player.inform(news, ChatType.ADVANCEMENT)
        player.store_int(PropertyInt.AVAILABLE_SKILL_CREDITS, credits)
