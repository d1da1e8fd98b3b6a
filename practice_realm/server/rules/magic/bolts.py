"""War spells, which fly to their target and can be resisted only when they strike."""

from functools import partial
from typing import Final

from msgspec.structs import replace

from common.geometry import ZERO
from common.messages.effects import Effect
from common.messages.flags import DamageType, PropertyFloat
from common.messages.movement import VectorUpdate
from common.messages.stats import HEALTH
from practice_realm.content.spells import Bolt
from practice_realm.server.items.description import weenie_of
from practice_realm.server.rules.blows import refused_between_players
from practice_realm.server.rules.magic.resisting import practise, resists
from practice_realm.server.rules.magic.spells import Spell
from practice_realm.server.rules.magic.targets import tell
from practice_realm.server.rules.projectiles import Projectile, aim, straight_ahead
from practice_realm.server.rules.weapons import resistance
from practice_realm.server.world.combatant import Combatant, Harm
from practice_realm.server.world.objects import model_of
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_FLYING, _SPENT = 0x28B48, 0x128374  # physics states
_HEIGHT: Final = 2 / 3  # of the caster and of the target
_USUAL_SPEED: Final = 15.0
_EXPLOSION, _COLLISION = 0x05, 0x5A  # effects
_LINGERS: Final = 5.0  # seconds, unseen
_CRITICAL_CHANCE: Final = 0.05
_SEVERITIES: Final = (0.1, 0.25, 0.5)  # shares of the target's health, each of which earns the next verb
_VERBS: Final[dict[int, tuple[str, ...]]] = {
    DamageType.SLASH: ("scratch", "cut", "slash", "mangle"),
    DamageType.PIERCE: ("nick", "stab", "impale", "gore"),
    DamageType.BLUDGEON: ("graze", "bash", "smash", "crush"),
    DamageType.COLD: ("numb", "chill", "frost", "freeze"),
    DamageType.FIRE: ("singe", "scorch", "burn", "incinerate"),
    DamageType.ACID: ("blister", "sear", "corrode", "dissolve"),
    DamageType.LIGHTNING: ("spark", "shock", "jolt", "blast"),
    DamageType.NETHER: ("scar", "twist", "wither", "eradicate"),
}


def launch_bolts(world: World, spell: Spell, bolt: Bolt, caster: Combatant, target: Combatant | None) -> None:
    """As on ACE, the spell still costs its mana in a world that lacks its projectile."""
    template = world.content.weenies.get(bolt.weenie_class)
    if template is None:
        return
    speed = template.floats.get(PropertyFloat.MAXIMUM_VELOCITY, _USUAL_SPEED)
    target = None if target is caster else target
    aimed = aim(caster, target, speed, gravity=0.0, height=_HEIGHT, hand=_HEIGHT) if target else None
    flight = aimed or straight_ahead(caster, speed, _HEIGHT)

    def land(projectile: Projectile, struck: bool) -> None:
        _explode(world, projectile)
        if struck and target:
            _strike(world, spell, bolt, caster, target)

    weenie = replace(weenie_of(template), script=_COLLISION)
    for _ in range(bolt.projectiles):
        projectile = Projectile(world, weenie, model_of(template), flight, _FLYING)
        projectile.launch(target, partial(land, projectile))


def _explode(world: World, projectile: Projectile) -> None:
    guid, instance = projectile.guid, projectile.sequences.instance
    projectile.broadcast_state(_SPENT)
    projectile.broadcast(Effect(guid, _EXPLOSION, 0.0))
    projectile.broadcast(VectorUpdate(guid, ZERO, ZERO, instance, projectile.next_sequence("vector")))
    world.scheduler.after(_LINGERS, lambda: world.remove(projectile) if projectile.present else None)


def _strike(world: World, spell: Spell, bolt: Bolt, caster: Combatant, target: Combatant) -> None:
    if not target.vulnerable or refused_between_players(caster, target):
        return
    if resists(world, spell, caster, target):
        return
    critical = world.rng.random() < _CRITICAL_CHANCE
    most = bolt.least + bolt.spread
    force = world.rng.randint(bolt.least, most) + critical * most / 2
    if isinstance(caster, Player):  # a thousandth more for each point of skill above the spell's power
        force += bolt.least * max(caster.sheet.skill(spell.skill) - spell.definition.power, 0) / 1000
    damage = round(force * resistance(target, bolt.damage_type))
    lost = damage / target.sheet.max_vital(HEALTH)
    target.hurt(damage, Harm(caster, critical, provokes=False))
    if not target.dead:
        verbs = _VERBS.get(bolt.damage_type)
        verb = verbs[sum(lost > share for share in _SEVERITIES)] if verbs else "hit"
        ending = "es" if verb.endswith(("ch", "sh")) else "s"
        opening, rest = "Critical hit! " * critical, f"for {damage} points with {spell.name}."
        tell(caster, f"{opening}You {verb} {target.name} {rest}")
        tell(target, f"{opening}{caster.name} {verb}{ending} you {rest}")
        target.attacked_by(caster)
    if caster.present:
        practise(caster, spell.skill, spell.difficulty)
