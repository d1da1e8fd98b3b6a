"""A replay in which blows and heartbeats fall as they did on ACE."""

import math

from msgspec.structs import replace

from common.messages import combat, stats
from common.messages.chat import Speech
from common.messages.effects import Effect, Sound
from common.messages.flags import ChatType, PropertyFloat
from common.messages.movement import StateMovement, UpdateMotion
from common.messages.properties import UpdatePositionProperty
from common.position import Position
from practice_realm.content.weenies import WeenieType
from practice_realm.server.rules import combat_formulas
from practice_realm.server.rules.combat_formulas import Blow
from practice_realm.server.rules.creatures import Creature
from practice_realm.server.rules.experience import ExperienceRule
from practice_realm.server.rules.vitals import VitalsRule
from tests.practice_realm.server.gameplay import staging
from tests.practice_realm.server.gameplay.gist import PLAYER_STATE
from tests.practice_realm.server.gameplay.replay import Replay

FAR_FROM_THE_FIGHT = Position(0xA9B4001F, 84.0, 160.0, 94.005)  # since nothing attacks near the spawn
ACE_HEARTBEAT = 5.006  # seconds; each comes a tick or so late
OUTCOMES = (
    combat.Hit
    | combat.Wounded
    | combat.AttackMissed
    | combat.Evaded
    | combat.KillerNotice
    | combat.VictimNotice
)
WOUND_SOUNDS, SPLATTERS = range(0x0C, 0x0F), range(0x5B, 0x67)


def skill_state(sheet, id):
    skill = sheet.skills[id]
    return [sheet.skill(id), sheet.base_skill(id), skill.training, skill.ranks, skill.experience]


class Fight(Replay):
    """Blows fall as they did on ACE, once the realm's own odds have been found to allow that.

    The heartbeats of the first recording's character fall with ACE's, so its vitals must agree to the point.
    """

    player_state = PLAYER_STATE | {
        "stance": lambda player: player.style,
        "skill_credits": lambda player: player.sheet.credits,
        "vitae": lambda player: player.sheet.enchantments.vitae,
        "skills": lambda player: {str(id): skill_state(player.sheet, id) for id in player.sheet.skills},
        "vitals": lambda player: {
            name: {"current": player.sheet.current(id), "max": player.sheet.max_vital(id)}
            for name, id in staging.VITALS.items()
        },
    }

    def __init__(self, scenario, dats_folder, monkeypatch, recording, *heartbeats):
        """Each of `heartbeats` is the time of one of ACE's, and the time until which they follow evenly."""
        super().__init__(scenario, dats_folder)
        self.world.spawn_plan = self.world.spawn_plan._replace(spawn=FAR_FROM_THE_FIGHT)
        self.recording = recording
        self.recorded = [entry for _, entry in self._from_ace[recording]]
        monkeypatch.setattr(combat_formulas, "roll_blow", self.roll_blow)
        monkeypatch.setattr(
            Creature, "_until_next_attack", lambda creature, swing: self.until_next_attack(creature, swing)
        )
        self.beat = VitalsRule._beat
        monkeypatch.setattr(VitalsRule, "_beat", lambda rule: None)
        for when, end in heartbeats:
            while when < end:
                self.at(when, lambda: self.beat(self.player(recording).rule(VitalsRule)))
                when += ACE_HEARTBEAT

    def roll_blow(self, rng, odds):
        outcomes = (entry for entry in self.recorded if isinstance(entry.message, OUTCOMES))
        outcome = min(outcomes, key=lambda entry: abs(entry.when - self.bench.now)).message
        if isinstance(outcome, combat.AttackMissed | combat.Evaded):
            assert odds.to_hit < 0.8
            return None
        assert odds.to_hit > 0.2
        if isinstance(outcome, combat.KillerNotice | combat.VictimNotice):
            return Blow(round(odds.most))
        least, most = (2 * odds.most,) * 2 if outcome.critical else (odds.least, odds.most)
        assert round(least) <= outcome.damage <= round(most), f"{outcome} against {odds}"
        return Blow(outcome.damage, bool(outcome.critical))

    def until_next_attack(self, creature, swing):
        """Has the creature swing again when it did on ACE, which must be within its pause."""
        now, target = self.bench.now, creature.target
        gaps = (
            entry.when - now
            for entry in self.recorded
            if isinstance(entry.message, UpdateMotion) and entry.message.guid == creature.guid
            if entry.when > now + swing / 2 and getattr(entry.message.movement, "sticky_to", 0)
        )
        if gap := next(gaps, None):
            assert (
                swing - self.slack
                < gap
                < swing + creature.template.floats[PropertyFloat.POWERUP_TIME] + self.slack
            )
            self.world.scheduler.after(gap, lambda: creature._attack(target))
        return math.inf

    def _stage_object(self, noted, start, quietly):
        """Corpses and bolts come of the fight itself."""
        if self.world.content.weenies[noted["wcid"]].weenie_type not in (
            WeenieType.CORPSE,
            WeenieType.PROJECTILE_SPELL,
        ):
            super()._stage_object(noted, start, quietly)

    def is_background(self, entry, others):
        return not isinstance(entry.message, stats.UpdateCurrentVital) and super().is_background(
            entry, others
        )

    def gist(self, message):
        """Less what else is left to chance: where a blow lands, the cry of pain, and a creature's swing."""
        match message:
            case stats.UpdateCurrentVital(key=key, current=current):
                return "UpdateCurrentVital", {"key": key, "current": current}
            case stats.AddEnchantment(enchantment):
                message = stats.AddEnchantment(replace(enchantment, start=0.0))
            case combat.Wounded():
                message = replace(message, body_part=0)
            case (
                combat.KillerNotice()
                | combat.VictimNotice()
                | combat.PlayerKilled()
                | Speech(chat_type=ChatType.SPEECH)
            ):
                message = replace(message, text="")
            case Sound(sound=sound) if sound in WOUND_SOUNDS:
                message = replace(message, sound=WOUND_SOUNDS[0])
            case Effect(guid, script) if script in SPLATTERS:
                height = None if guid in self.world.players else SPLATTERS.index(script) // 4
                return "Splatter", {"guid": guid, "height": height}
            case UpdateMotion(guid, movement=StateMovement(sticky_to=target) as swing) if target:
                forward = swing.state.forward if guid in self.world.players else None
                return "Swing", {
                    "guid": guid,
                    "at": target,
                    "forward": forward,
                    "speed": swing.state.forward_speed,
                }
            case UpdatePositionProperty(value=place):
                return "UpdatePositionProperty", {"cell": place.cell, "xyz": list(place.origin)}
        return super().gist(message)


def award(points, announced=False):
    return lambda fight: fight.player(fight.recording).rule(ExperienceRule).award(points, announced)


def remove(name):
    return lambda fight: fight.world.remove(fight.realm.objects_named(name)[0])


def kill(name):
    return lambda fight: fight.realm.objects_named(name)[0].hurt(1000)
