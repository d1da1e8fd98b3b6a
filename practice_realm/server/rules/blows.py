"""One blow or shot as it lands: whether it hits, the damage, and what each side is told."""

from typing import Final

from common.geometry import wrap_heading
from common.messages import combat, effects
from common.messages.flags import DamageType, SkillId
from common.messages.stats import COORDINATION, HEALTH, STAMINA, STRENGTH
from common.messages.weenie_errors import WeenieErrorWithText
from practice_realm.server.rules import combat_formulas, weapons
from practice_realm.server.rules.combat_formulas import Blow, Odds
from practice_realm.server.rules.death import DeathRule
from practice_realm.server.rules.experience import ExperienceRule
from practice_realm.server.rules.swings import is_thrust
from practice_realm.server.rules.weapons import Weapon
from practice_realm.server.world.combatant import Combatant, Harm
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World
from services.sim.motion.formulas import load_factor

_YOU_ARE_NO_KILLER, _THEY_ARE_NO_KILLER = 0x0051, 0x04F6  # WeenieErrors, which come with a name
_BODY_PARTS: Final = ((0, 1, 3), (2, 4, 5), (6, 7, 8))  # that each attack height reaches
_MASTERY: Final = 1.05  # what every player gains with a weapon
_HIT_SOUND: Final = 0x30
_WOUND_SOUNDS: Final = (0x0C, 0x0D, 0x0E)
_LOWEST_SPLATTER: Final = 0x5B  # then by side and face, four to each height


def strike(
    world: World, attacker: Combatant, target: Combatant, weapon: Weapon, height: int, power: float = 0.5
) -> bool:
    """Gives whether it did damage. With a missile weapon, the power bar sets the accuracy."""
    if not target.vulnerable or _is_spared(attacker, target):
        return False
    body_part, damage_type = world.rng.choice(_BODY_PARTS[height - 1]), _damage_type(weapon, power)
    defence_skill = SkillId.MISSILE_DEFENSE if weapon.ranged else SkillId.MELEE_DEFENSE
    defence = _defence(target, defence_skill)
    attack = attacker.sheet.skill(weapon.skill) * weapon.offence * (power + 0.6 if weapon.ranged else 1.0)
    most = _force(attacker, weapon, power) * weapons.resistance(target, damage_type)
    most *= weapons.armour(target, body_part, damage_type, shielded=_is_on_guard(target))
    odds = Odds(combat_formulas.chance_to_hit(attack, defence), most * (1 - weapon.variance), most)
    blow = combat_formulas.roll_blow(world.rng, odds)
    if blow is None:
        _evade(attacker, target, weapon, defence_skill)
        return False
    if isinstance(attacker, Player):
        attacker.rule(ExperienceRule).practise(weapon.skill, round(defence))
    target.attacked_by(attacker)
    target.hurt(blow.damage, Harm(attacker, blow.critical, stamina=int(_is_on_guard(target))))
    if not target.dead:
        _report_wound(attacker, target, blow, damage_type, body_part)
        _show_wound(world, attacker, target, blow, height)
    return True


def _is_spared(attacker: Combatant, target: Combatant) -> bool:
    """Players cannot hurt each other, nor anything hurt one that has just died. Those concerned are told."""
    if not isinstance(target, Player):
        return False
    return refused_between_players(attacker, target) or target.rule(DeathRule).wards_off()


def refused_between_players(attacker: Combatant, target: Combatant) -> bool:
    """Nobody here is a player killer. Both are told so."""
    if attacker is target or not (isinstance(attacker, Player) and isinstance(target, Player)):
        return False
    attacker.send_event(WeenieErrorWithText(_YOU_ARE_NO_KILLER, target.name))
    target.send_event(WeenieErrorWithText(_THEY_ARE_NO_KILLER, attacker.name))
    return True


def _is_on_guard(target: Combatant) -> bool:
    """A player in a fighting mode uses its shield, and spends stamina on every attack that it meets."""
    return isinstance(target, Player) and target.mode != combat.PEACE_MODE


def _damage_type(weapon: Weapon, power: float) -> int:
    """A weapon that can do several kinds of damage pierces when it is thrust."""
    types = int(weapon.damage_types)
    return DamageType.PIERCE if types & DamageType.PIERCE and is_thrust(weapon, power) else types & -types


def _defence(target: Combatant, skill: int) -> float:
    sheet = target.sheet
    parry = weapons.weapon_defence(target) if skill == SkillId.MELEE_DEFENSE and _is_on_guard(target) else 1.0
    return sheet.skill(skill) * parry * load_factor(sheet.burden) if sheet.current(STAMINA) else 0.0


def _force(attacker: Combatant, weapon: Weapon, power: float) -> float:
    """The most that the blow can do before armour, unless it is critical."""
    by_aim = weapon.ranged or weapon.skill == SkillId.FINESSE_WEAPONS
    attribute = attacker.sheet.attribute(COORDINATION if by_aim else STRENGTH)
    force = weapon.damage * combat_formulas.attribute_factor(attribute, weapon.ranged)
    if isinstance(attacker, Player) and weapon.attack_types:
        force *= _MASTERY
    return force if weapon.ranged else force * (power + 0.5)


def _evade(attacker: Combatant, target: Combatant, weapon: Weapon, skill: int) -> None:
    target.attacked_by(attacker)
    if isinstance(attacker, Player):
        attacker.send_event(combat.AttackMissed(target.name))
    if isinstance(target, Player):
        target.change_vital(STAMINA, -_is_on_guard(target))
        target.send_event(combat.Evaded(attacker.name))
        target.rule(ExperienceRule).practise(skill, attacker.sheet.skill(weapon.skill))


def _report_wound(
    attacker: Combatant, target: Combatant, blow: Blow, damage_type: int, body_part: int
) -> None:
    share = blow.damage / target.sheet.max_vital(HEALTH)
    if isinstance(target, Player):
        target.send_event(
            combat.Wounded(attacker.name, damage_type, share, blow.damage, body_part, blow.critical)
        )
    if isinstance(attacker, Player):
        attacker.send_event(combat.Hit(target.name, damage_type, share, blow.damage, blow.critical))


def _show_wound(world: World, attacker: Combatant, target: Combatant, blow: Blow, height: int) -> None:
    """Everyone near sees a player bleed, but only its attacker a creature."""
    guid, share = target.guid, blow.damage / target.sheet.max_vital(HEALTH)
    angle = wrap_heading(target.position.bearing_to(attacker.position) - target.position.heading)
    side = 2 * (0 < angle < 180) + (not 90 < angle < 270)
    splatter = effects.Effect(guid, _LOWEST_SPLATTER + 4 * (3 - height) + side)
    cry = effects.Sound(guid, world.rng.choice(_WOUND_SOUNDS))
    if isinstance(target, Player):
        for message in (effects.Sound(guid, _HIT_SOUND), splatter, *[cry] * (share >= 0.1)):
            target.broadcast(message)
    elif isinstance(attacker, Player):
        for message in (effects.Sound(guid, _HIT_SOUND, 0.5), *[cry] * (share >= 0.25), splatter):
            attacker.connection.send(message)
