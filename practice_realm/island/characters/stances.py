"""The fighting stances, and the blows, shots and spells that are made from each."""

import math
from collections.abc import Callable, Mapping
from typing import Final, NamedTuple

from common.geometry import Vec3, add
from common.motion_commands import HAND_COMBAT, NON_COMBAT, from_name
from practice_realm.island.characters.gaits import STANDING
from practice_realm.island.characters.gestures import Keys
from practice_realm.island.characters.skeleton import BodyPose, Reach

BLOW_LANDS: Final = 13  # the frame, in every blow

_HEIGHTS: Final = {"High": 1.0, "Med": 0.0, "Low": -1.0}
_UNARMED: Final = ("Attack{}1", "Attack{}2", "Attack{}3")


class Stance(NamedTuple):
    """Its motions go by the names of their commands."""

    ready: BodyPose
    blows: Mapping[str, Keys] = {}
    actions: Mapping[str, Keys] = {}  # these end in the stance again
    held: Mapping[str, Keys] = {}  # these stay in their last pose

    def armed(self, pose: BodyPose) -> BodyPose:
        """A pose of some gait, with the arms kept as this stance has them."""
        ready = self.ready
        if ready == STANDING:
            return pose
        return pose._replace(
            left_arm=ready.left_arm,
            right_arm=ready.right_arm,
            elbows=ready.elbows,
            left_hand=ready.left_hand,
            right_hand=ready.right_hand,
        )


_ON_GUARD: Final = BodyPose(
    hips=(0.0, 0.0, -0.09),
    pelvis=(0.0, 0.0, -18.0),
    chest=(-8.0, 0.0, 0.0),
    head=(4.0, 0.0, 16.0),
    left_arm=(42.0, 10.0, 20.0),
    right_arm=(18.0, 16.0, 5.0),
    elbows=(95.0, 80.0, 0.0),
    left_foot=(-0.07, 0.2, 0.0),
    right_foot=(0.09, -0.2, 0.0),
)


def _twisted(pose: BodyPose, left: float) -> BodyPose:
    """The chest turns, and the eyes stay on the target."""
    return pose._replace(chest=add(pose.chest, (0, 0, left)), head=add(pose.head, (0, 0, -0.85 * left)))


def _lunging(pose: BodyPose, height: float) -> BodyPose:
    """Leaning into a blow, and sinking for a low one."""
    low = max(-height, 0.0)
    return pose._replace(hips=(0, 0.12, -0.13 - 0.17 * low), chest=(-12 + 5 * height - 9 * low, 0, 0))


def _blow(ready: BodyPose, wound_up: BodyPose, landed: BodyPose, followed_through: BodyPose) -> Keys:
    return [(0, ready), (8, wound_up), (BLOW_LANDS, landed), (17, followed_through), (29, ready)]


def _punch(height: float) -> Keys:
    wound_up = _twisted(_ON_GUARD, -22)._replace(right_arm=(-15, 25, 5), elbows=(95, 115, 0))
    landed = _twisted(_lunging(_ON_GUARD, height), 45)
    landed = landed._replace(right_arm=(102 + 18 * height, 22, 0), elbows=(105, 5, 0))
    return _blow(_ON_GUARD, wound_up, landed, landed)


def _wielding(pose: BodyPose, twist: float, point: Vec3, aim: Vec3) -> BodyPose:
    return _twisted(pose, twist)._replace(right_hand=Reach(point, aim))


_MENACING: Final = _ON_GUARD._replace(right_hand=Reach((0.4, 0.6, 1.2), (20, 0, 0)))


def _swipe(height: float) -> Keys:
    """A drudge's blow, from over its shoulder, with its claws or a club."""
    lunge, z = _lunging(_MENACING, height), 1.4 + 0.25 * height
    return _blow(
        _MENACING,
        _wielding(_MENACING._replace(chest=(16, 0, 0)), -25, (0.5, 0.0, 2.2), (-45, 0, 0)),
        _wielding(lunge, 35, (0.15, 1.1, z), (60 - 15 * height, 5, 0)),
        _wielding(lunge, 45, (-0.1, 0.85, z - 0.4), (100, 25, 0)),
    )


def _alike(ready: BodyPose, blow: Callable[[float], Keys], *names: str) -> Stance:
    """A stance with one blow for each height, under several names. Each name has a gap for the height."""
    return Stance(
        ready, {name.format(word): blow(height) for word, height in _HEIGHTS.items() for name in names}
    )


def _swordplay(ready: BodyPose) -> Stance:
    blows = {}
    for name, height in _HEIGHTS.items():
        lunge, z, tipped = _lunging(ready, height), 1.25 + 0.22 * height, 86 - 16 * height
        blows[f"Slash{name}"] = _blow(
            ready,
            _wielding(ready, -30, (0.48, -0.12, z + 0.3), (tipped - 45, -125, 30)),
            _wielding(lunge, 36, (0.14, 0.68, z), (tipped, -5, 70)),
            _wielding(lunge, 62, (-0.26, 0.48, z - 0.14), (tipped + 14, 70, 70)),
        )
        blows[f"Backhand{name}"] = _blow(
            ready,
            _wielding(ready, 58, (-0.24, 0.26, z + 0.2), (tipped - 35, 115, -50)),
            _wielding(lunge, 30, (0.14, 0.68, z), (tipped, 5, -70)),
            _wielding(lunge, 0, (0.58, 0.36, z - 0.08), (tipped + 10, -65, -70)),
        )
        thrust = _wielding(lunge, 52, (0.06, 0.76, z), (tipped, 3, 0))
        blows[f"Thrust{name}"] = _blow(
            ready, _wielding(ready, -26, (0.3, -0.12, z - 0.08), (tipped - 4, 8, 0)), thrust, thrust
        )
    return Stance(ready, blows)


_SWORD_READY: Final = _ON_GUARD._replace(
    left_arm=(20.0, 22.0, 15.0), elbows=(70.0, 80.0, 0.0), right_hand=Reach((0.27, 0.3, 1.14), (38, 6, 0))
)
_SHIELD_READY: Final = _SWORD_READY._replace(left_arm=(24.0, 24.0, 42.0), elbows=(82.0, 80.0, 0.0))
_BOW_READY: Final = _ON_GUARD._replace(
    hips=(0.0, 0.0, -0.04),
    pelvis=(0.0, 0.0, -32.0),
    chest=(-4.0, 0.0, 0.0),
    head=(0.0, 0.0, 28.0),
    left_hand=Reach((-0.06, 0.46, 1.08), (24, 8, 0)),
    right_hand=Reach((0.08, 0.14, 1.2), (20, 20, 0)),
)


def _shot(rise: int) -> Keys:
    """Draws the bow at so many degrees above the level. The arrow leaves on the last frame."""
    up, ahead = math.sin(math.radians(rise)), math.cos(math.radians(rise))

    def along(metres: float, right: float) -> Reach:
        return Reach((right, metres * ahead, 1.55 + metres * up), (-rise, 0, 0))

    raised = _twisted(_BOW_READY._replace(chest=(0.25 * rise, 0, 0), head=(0.4 * rise, 0, 28)), -42)
    raised = raised._replace(left_hand=along(0.7, 0.06), right_hand=along(0.34, 0.1))
    drawn = raised._replace(right_hand=along(0.0, 0.12))
    return [(0, _BOW_READY), (7, raised), (15, drawn), (18, drawn)]


def _archery() -> Stance:
    held = {"AimLevel": _shot(0)}
    for degrees in range(15, 91, 15):  # a spine bends only so far
        held[f"AimHigh{degrees}"] = _shot(min(degrees, 45))
        held[f"AimLow{degrees}"] = _shot(-min(degrees, 45))
    at_quiver = _BOW_READY._replace(right_hand=Reach((0.2, -0.16, 1.62), (80, 0, 0)))
    held["Reload"] = [(0, _BOW_READY), (9, at_quiver), (18, _BOW_READY)]
    return Stance(_BOW_READY, held=held)


_MAGIC_READY: Final = _ON_GUARD._replace(
    hips=(0.0, 0.0, -0.05),
    pelvis=(0.0, 0.0, -8.0),
    chest=(-3.0, 0.0, 0.0),
    head=(0.0, 0.0, 8.0),
    left_hand=Reach((-0.26, 0.3, 1.16), (-25, 0, 0)),
    right_hand=Reach((0.26, 0.3, 1.18), (18, 0, 0)),
)


def _hands(x: float, y: float, z: float, tipped: float = 0.0, lean: float = 0.0) -> BodyPose:
    """The right hand at this point, and the left at its mirror image."""
    return _MAGIC_READY._replace(
        chest=(lean, 0, 0),
        head=(0.6 * lean, 0, 8),
        left_hand=Reach((-x, y, z), (-40, 0, 0)),
        right_hand=Reach((x, y, z), (tipped, 0, 0)),
    )


def _spellcraft() -> Stance:
    """The server plays these at twice their speed."""
    gathered, wide = _hands(0.08, 0.24, 1.2, lean=-8), _hands(0.62, 0.16, 1.45, 10, 6)
    aloft, pushed = _hands(0.28, 0.18, 1.92, -5, 10), _hands(0.1, 0.68, 1.4, 70, -14)
    casts = {
        ("Blast", "ThrowMissile", "RecoilMissile", "Harm", "Penalty"): (
            _hands(0.24, 0.08, 1.45, -25, 10),
            pushed,
        ),
        ("SelfHead", "Vision"): (wide, _hands(0.14, 0.18, 1.68, lean=-4)),
        ("SelfHeart", "Transfer", "Clap", "Pray"): (wide, _hands(0.06, 0.22, 1.36, 5, -10)),
        ("Bonus", "Heal", "EnchantItem"): (gathered, _hands(0.3, 0.52, 1.35, 45)),
        ("Portal",): (gathered, aloft),
    }
    held = {
        f"Magic{name}": [(0, _MAGIC_READY), (18, first), (32, last), (38, last)]
        for names, (first, last) in casts.items()
        for name in names
    }
    wind_up = [(0, _MAGIC_READY), (10, gathered), (22, wide), (32, aloft), (44, _MAGIC_READY)]
    return Stance(_MAGIC_READY, actions={f"MagicPowerUp{k:02}": wind_up for k in range(1, 11)}, held=held)


HUMAN_STANCES: Final = {
    NON_COMBAT: Stance(STANDING),
    HAND_COMBAT: _alike(_ON_GUARD, _punch, *_UNARMED),
    from_name("SwordCombat"): _swordplay(_SWORD_READY),
    from_name("SwordShieldCombat"): _swordplay(_SHIELD_READY),
    from_name("BowCombat"): _archery(),
    from_name("BowNoAmmo"): Stance(_BOW_READY),
    from_name("Magic"): _spellcraft(),
}
DRUDGE_STANCES: Final = {
    NON_COMBAT: Stance(STANDING),
    HAND_COMBAT: _alike(_MENACING, _swipe, *_UNARMED),
    from_name("SwordCombat"): _alike(_MENACING, _swipe, "Slash{}", "Backhand{}", "Thrust{}"),
}
