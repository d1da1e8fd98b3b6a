"""What keeps a spell from a creature or a player at whom it was rightly cast."""

from typing import Final

from common.dat.spells import SpellFlag
from common.messages.effects import Sound
from common.messages.flags import SkillId
from practice_realm.server.rules.combat_formulas import chance_to_hit
from practice_realm.server.rules.death import DeathRule
from practice_realm.server.rules.experience import ExperienceRule
from practice_realm.server.rules.magic.spells import Spell
from practice_realm.server.rules.magic.targets import tell
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_RESIST_SOUND: Final = 0x91


def resists(world: World, spell: Spell, caster: Combatant, victim: Combatant) -> bool:
    """Tries the victim's Magic Defense against the caster's skill, and tells both if it holds."""
    if victim is caster or not spell.has(SpellFlag.RESISTABLE):
        return False
    skill = caster.sheet.skill(spell.skill)
    shielded = isinstance(victim, Player) and victim.rule(DeathRule).wards_off()
    if not shielded and world.rng.random() < chance_to_hit(skill, victim.sheet.skill(SkillId.MAGIC_DEFENSE)):
        return False
    tell(caster, f"{victim.name} resists your spell")
    tell(victim, f"You resist the spell cast by {caster.name}")
    for each in (caster, victim):
        if isinstance(each, Player):
            each.connection.send(Sound(each.guid, _RESIST_SOUND))
    victim.attacked_by(caster)
    practise(victim, SkillId.MAGIC_DEFENSE, skill)
    return True


def practise(who: Combatant, skill: int, difficulty: int) -> None:
    if isinstance(who, Player):
        who.rule(ExperienceRule).practise(skill, difficulty)
