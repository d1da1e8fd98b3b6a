"""What the server tells of a fight: blows and spells, as chat and as reports, and a creature's health."""

from typing import Final

from msgspec import structs

from common.bus import topics
from common.handlers import on
from common.messages import appraisal, chat, combat, properties, weenie_errors
from common.messages.flags import DamageType, PropertyGuid
from services.sim.character.character import Character
from services.sim.character.feature import Feature, task
from services.sim.character.spell_chat import read_spell_line
from services.sim.character.tasks import Task, TaskFailed

_DAMAGE_TYPES: Final[dict[int, str]] = {
    DamageType.SLASH: "slashing",
    DamageType.PIERCE: "piercing",
    DamageType.BLUDGEON: "bludgeoning",
    DamageType.COLD: "cold",
    DamageType.FIRE: "fire",
    DamageType.ACID: "acid",
    DamageType.LIGHTNING: "lightning",
    DamageType.NETHER: "nether",
}


class CombatFeature(Feature):
    _last_attacker = 0

    @on(combat.Hit)
    def _hit(self, blow: combat.Hit) -> None:
        self.character.inform(f"You hit {blow.defender} for {_damage(blow)}.", combat=True)
        self._report_blow(blow, blow.defender)

    @on(combat.Wounded)
    def _wounded(self, blow: combat.Wounded) -> None:
        self.character.inform(f"{blow.attacker} hits you for {_damage(blow)}.", combat=True)
        self._report_blow(blow, blow.attacker)

    @on(combat.AttackMissed)
    def _missed(self, blow: combat.AttackMissed) -> None:
        self.character.inform(f"You miss {blow.defender}.", combat=True)
        self._report("evaded", True, blow.defender)

    @on(combat.Evaded)
    def _evaded(self, blow: combat.Evaded) -> None:
        self.character.inform(f"{blow.attacker} misses you.", combat=True)
        self._report("evaded", False, blow.attacker)

    @on(chat.SystemChat)
    def _spell_landed(self, message: chat.SystemChat) -> None:
        if line := read_spell_line(message):
            figures = {"amount": line.amount, "vital": line.vital, "critical": line.critical}
            self._report(line.outcome, line.ours, line.name, spell=line.spell, **figures)

    @on(properties.UpdateGuid)
    def _note_attacker(self, update: properties.UpdateGuid) -> None:
        if update.key == PropertyGuid.CURRENT_ATTACKER:
            self._last_attacker = update.value

    @on(combat.AttackDone)
    def _attack_done(self, done: combat.AttackDone) -> None:
        if done.error not in (0, weenie_errors.ACTION_CANCELLED):  # every series of blows ends with that
            self.character.inform(weenie_errors.describe(done.error), done.error)

    @on(combat.VictimNotice, combat.KillerNotice)
    def _death(self, notice: combat.VictimNotice | combat.KillerNotice) -> None:
        self.character.inform(notice.text, combat=True)

    @on(combat.PlayerKilled)
    def _death_nearby(self, notice: combat.PlayerKilled) -> None:
        if self.character.guid not in (notice.victim, notice.killer):  # those two get notices of their own
            self.character.inform(notice.text, combat=True)

    @on(appraisal.UpdateHealth)
    def _health_told(self, update: appraisal.UpdateHealth) -> None:
        self._set_health(update.guid, update.fraction)

    @on(appraisal.AppraisalInfo)
    def _health_appraised(self, info: appraisal.AppraisalInfo) -> None:
        if info.creature and info.creature.max_health:
            self._set_health(info.guid, info.creature.health / info.creature.max_health)

    @task(topics.Select)
    def _select(self, command: topics.Select) -> Task[float | None]:
        character = self.character
        thing = character.object_in_view(command.target) if command.target else None
        if thing and not thing.creature:
            raise TaskFailed("refused", f"{thing.name} is no creature, and so has no health.")
        select(character, command.target)
        answers = yield from character.receipt(appraisal.UpdateHealth)
        if thing and appraisal.UpdateHealth not in map(type, answers):
            raise TaskFailed("target_gone", f"{thing.name} is gone.")
        return thing.health if thing else None

    def _set_health(self, guid: int, share: float) -> None:
        if (thing := self.character.known_objects.known.get(guid)) and thing.creature:
            self.character.table.set_health(thing, share)

    def _report_blow(self, blow: combat.Hit | combat.Wounded, name: str) -> None:
        kind, ours = _DAMAGE_TYPES.get(blow.damage_type, ""), isinstance(blow, combat.Hit)
        self._report(
            "damaged", ours, name, amount=blow.damage, damage_type=kind, critical=bool(blow.critical)
        )

    def _report(self, outcome: str, ours: bool, name: str, **figures: object) -> None:
        character, me = self.character, self.character.guid
        other = self._guid_of(name, ours) if name else me
        name = name or character.states.get(topics.CharacterInfo).name
        report = topics.CombatReport(
            character.account, outcome, *((me, other) if ours else (other, me)), name
        )
        character.publish(structs.replace(report, **figures))

    def _guid_of(self, name: str, ours: bool) -> int:
        """Whom a name means: the one that we aim at or that last attacked us, or else the only one."""
        character, known = self.character, self.character.known_objects.known
        state = character.states.get(topics.CombatState)
        aimed_at = character.player.opponent if character.player else 0
        for guid in (state.attacking, aimed_at, state.selected) if ours else (self._last_attacker,):
            if guid in known and known[guid].name == name:
                return guid
        named = [thing for thing in known.values() if thing.name == name]
        named = [thing for thing in named if thing.opponent == character.guid] or named
        return named[0].guid if len(named) == 1 else 0


def select(character: Character, guid: int) -> None:
    character.send(appraisal.QueryHealth(guid))
    character.update_combat(selected=guid)


def _damage(blow: combat.Hit | combat.Wounded) -> str:
    kind = f"{_DAMAGE_TYPES[blow.damage_type]} " if blow.damage_type in _DAMAGE_TYPES else ""
    return f"{blow.damage} {kind}damage{', a critical hit' if blow.critical else ''}"
