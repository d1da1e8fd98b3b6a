"""The motions of a fight, and how long they take."""

from typing import Final, NamedTuple

from common.dat.hooks import HookType
from common.dat.models import motion_key
from common.messages.movement import STICKY, MotionState, StateMovement
from common.messages.stats import QUICKNESS
from common.motion_commands import READY, from_name
from practice_realm.server.rules.combat_formulas import animation_speed
from practice_realm.server.rules.weapons import SLASH, THRUST, Weapon
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.objects import command_index
from practice_realm.server.world.world import World

_TURN_SPEED: Final = 2.25
_HEIGHTS: Final = ("High", "Med", "Low")
_THRUSTS_BELOW, _BACKHAND_BELOW, _KICKS_ABOVE = 0.33, 0.66, 0.75  # on the power bar
_UNANIMATED: Final = 1.0  # seconds for a swing that the model has no motion for


class Swing(NamedTuple):
    movement: StateMovement
    seconds: float
    lands_after: float


def gesture(stance: int, command: int, speed: float = 1.0) -> StateMovement:
    """A motion that the server has someone make, in the form that ACE gives to all of those."""
    style = command_index(stance)
    forward_speed = None if speed == 1.0 else speed
    state = MotionState(style, command_index(command), forward_speed=forward_speed, turn_speed=_TURN_SPEED)
    return StateMovement(style, state)


def is_thrust(weapon: Weapon, power: float) -> bool:
    return bool(weapon.attack_types & THRUST) and (power < _THRUSTS_BELOW or not weapon.attack_types & SLASH)


def weapon_speed(wielder: Combatant, weapon: Weapon) -> float:
    return animation_speed(wielder.sheet.attribute(QUICKNESS), weapon.time)


def swing_at(
    world: World, attacker: Combatant, target: int, stance: int, weapon: Weapon, height: int, power: float
) -> Swing:
    """The blow's motion, during which the attacker sticks to the target of that guid."""
    level = _HEIGHTS[height - 1]
    if not weapon.attack_types:
        wanted = f"Attack{level}{3 if power > _KICKS_ABOVE else 1}"
    elif is_thrust(weapon, power):
        wanted = f"Thrust{level}"
    else:
        wanted = f"{'Backhand' if power < _BACKHAND_BELOW else 'Slash'}{level}"
    command = from_name(wanted)
    if not world.animation_seconds(attacker.model, command, style=stance):
        command = from_name(f"Attack{level}1")
    speed = weapon_speed(attacker, weapon)
    seconds = (world.animation_seconds(attacker.model, command, style=stance) or _UNANIMATED) / speed
    plain = gesture(stance, command, speed)
    movement = StateMovement(plain.stance, plain.state, STICKY, target)
    return Swing(movement, seconds, seconds * _landing(world, attacker, stance, command))


def _landing(world: World, attacker: Combatant, stance: int, command: int) -> float:
    """How far through the motion its first attack hook comes. Half way if it has none."""
    table = world.dats.motion_table(attacker.model.motion_table)
    link = table.links.get(motion_key(stance, READY), {}).get(command) if table else None
    animations = [world.dats.animation(segment.animation) for segment in link.segments] if link else []
    frames = [hooks for animation in animations if animation for hooks in animation.hooks]
    strikes = (n for n, hooks in enumerate(frames) if any(hook.type == HookType.ATTACK for hook in hooks))
    return next((number / len(frames) for number in strikes), 0.5)
