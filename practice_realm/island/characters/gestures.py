"""Emotes, held poses, chores, recalls and dying, each under the name of its motion command."""

from typing import Final

from practice_realm.island.characters.gaits import STANDING
from practice_realm.island.characters.skeleton import BodyPose, Reach

Keys = list[tuple[int, BodyPose]]


def _right(arm: tuple[float, float, float], elbow: float) -> BodyPose:
    return BodyPose(right_arm=arm, elbows=(14.0, elbow, 0.0))


def _both(arm: tuple[float, float, float], elbow: float) -> BodyPose:
    return BodyPose(left_arm=arm, right_arm=arm, elbows=(elbow, elbow, 0.0))


def _gesture(beat: int, *poses: BodyPose) -> Keys:
    """An animation from standing, through these poses at even intervals, and back to standing."""
    keys = [(10 + beat * number, pose) for number, pose in enumerate(poses)]
    return [(0, STANDING), *keys, (keys[-1][0] + 12, STANDING)]


_WAVING: Final = (_right((0, 115, -90), 25), _right((0, 110, -90), 75))
_BOWED: Final = _right((35, 5, 75), 90)._replace(
    hips=(0, -0.1, -0.03), pelvis=(-30, 0, 0), chest=(-28, 0, 0), head=(-10, 0, 0), left_arm=(-25, 12, 10)
)
_CHEERING: Final = (_both((165, 22, 0), 10)._replace(head=(15, 0, 0)), _both((125, 30, 0), 65))
_CLAPPING: Final = (_both((30, 8, 8), 80), _both((34, 4, 42), 80))
_LAUGHING: Final = tuple(
    _both((8, 14, 62), 85)._replace(chest=(k, 0, 0), head=(k + 8, 0, 0)) for k in (12, 4)
)
_POINTING: Final = _right((88, 4, 0), 4)._replace(chest=(0, 0, 8), head=(0, 0, -8))
_SALUTING: Final = _right((65, 70, -10), 135)
_SHRUGGING: Final = _both((5, 18, -45), 95)._replace(head=(0, 10, 0))
_AKIMBO: Final = _both((-18, 42, 78), 88)
_KNEELING: Final = BodyPose(
    hips=(0, 0, -0.44),
    head=(-15, 0, 0),
    left_arm=(22, 6, 30),
    elbows=(45, 14, 0),
    left_foot=(-0.03, 0.4, 0),
    right_foot=(0.02, -0.45, 0.08),
    toes_up=(0, -65, 0),
)
_CROUCHING: Final = _both((38, 10, 20), 50)._replace(
    hips=(0, -0.16, -0.48), pelvis=(-22, 0, 0), chest=(-16, 0, 0), head=(28, 0, 0)
)
_SITTING: Final = _both((42, 10, 22), 35)._replace(
    hips=(0, -0.25, -0.83),
    pelvis=(10, 0, 0),
    chest=(-20, 0, 0),
    left_foot=(-0.06, 0.36, 0),
    right_foot=(0.06, 0.4, 0),
)
_LYING: Final = _both((0, 14, 75), 80)._replace(toppled=(90, 0.12, 0.85), toes_up=(-25, -25, 0))

EMOTES: Final[dict[str, Keys]] = {
    "Wave": _gesture(6, *_WAVING * 3),
    "BowDeep": _gesture(14, _BOWED, _BOWED),
    "Cheer": _gesture(7, *_CHEERING * 2, _CHEERING[0]),
    "ClapHands": _gesture(4, *_CLAPPING * 5),
    "Laugh": _gesture(4, *_LAUGHING * 4),
    "Nod": _gesture(6, *(BodyPose(head=(-20, 0, 0)), BodyPose(head=(5, 0, 0))) * 2),
    "ShakeHead": _gesture(6, *(BodyPose(head=(0, 0, 28)), BodyPose(head=(0, 0, -28))) * 2),
    "Point": _gesture(22, _POINTING, _POINTING),
    "Salute": _gesture(18, _SALUTING, _SALUTING),
    "Shrug": _gesture(14, _SHRUGGING, _SHRUGGING),
    "Beckon": _gesture(7, *(_right((55, 8, 5), 30), _right((50, 8, 15), 115)) * 2),
    "Akimbo": _gesture(30, _AKIMBO, _AKIMBO),
    "Kneel": _gesture(30, _KNEELING, _KNEELING),
}

# Each lists the poses that lead from standing to the last one, which is held.
POSES: Final[dict[str, Keys]] = {
    "Crouch": [(0, STANDING), (12, _CROUCHING)],
    "Sitting": [(0, STANDING), (12, _CROUCHING), (24, _SITTING)],
    "SitState": [(0, STANDING), (12, _CROUCHING), (24, _SITTING)],
    "Sleeping": [(0, STANDING), (12, _CROUCHING), (34, _LYING)],
    "KneelState": [(0, STANDING), (16, _KNEELING)],
    "AkimboState": [(0, STANDING), (10, _AKIMBO)],
    "PointState": [(0, STANDING), (10, _POINTING)],
    "SaluteState": [(0, STANDING), (10, _SALUTING)],
}

DYING: Final[Keys] = [
    (0, STANDING),
    (8, _both((30, 30, 0), 40)._replace(hips=(0, 0, -0.2), chest=(15, 0, 0))),
    (22, _both((0, 55, 0), 15)._replace(toppled=(90, 0.12, 0.5), head=(0, 0, 35), toes_up=(-25, -25, 0))),
]


def _stooping(height: float) -> BodyPose:
    """Reaching for something that lies so far above the ground."""
    depth = max(1 - height / 0.9, 0.0)
    hips = (0.0, -0.14 * depth, -0.008 - 0.42 * depth)
    return BodyPose(
        hips=hips,
        pelvis=(-38 * depth, 0, 0),
        chest=(-4 - 34 * depth, 0, 14),
        head=(22 * depth, 0, -10),
        left_arm=(30 * depth, 14, 20),
        elbows=(14 + 50 * depth, 14, 0),
        left_foot=(-0.06, 0.12 * depth, 0),
        right_hand=Reach((0.12, 0.48 - hips[1], height + 0.06 - hips[2]), (30 + 50 * depth, 0, 0)),
    )


def _at_mouth(lean: float, tipped: float) -> BodyPose:
    return BodyPose(head=(lean, 0, 0), right_hand=Reach((0.04, 0.17, 1.59 + lean / 500), (tipped, 70, 0)))


def _bandaging(forward: float) -> Keys:
    """One hand winds a bandage round and round the other."""
    steady = Reach((-0.03, forward, 1.16), (0, -50, 0))
    turns = [
        BodyPose(chest=(-8, 0, 0), head=(-24, 0, 0), left_hand=steady, right_hand=Reach(point, (0, 50, 0)))
        for point in (
            (0.06, forward + dy, 1.16 + dz) for dy, dz in ((0, 0.11), (0.1, 0), (0, -0.1), (-0.1, 0))
        )
    ]
    return _gesture(4, *turns * 2)


def _praying(seconds: int) -> Keys:
    bowed = _KNEELING._replace(
        left_hand=Reach((-0.03, 0.3, 1.25), (-10, -20, 0)), right_hand=Reach((0.03, 0.3, 1.25), (-10, 20, 0))
    )
    raised = _both((140, 35, 0), 20)._replace(chest=(8, 0, 0), head=(25, 0, 0))
    end = 30 * seconds
    deeper = bowed._replace(chest=(-10, 0, 0), head=(-28, 0, 0))
    return [
        (0, STANDING),
        (16, bowed),
        (end - 40, deeper),
        (end - 20, raised),
        (end - 8, raised),
        (end, STANDING),
    ]


# Like POSES, but the server starts them, in any stance.
CHORES: Final[dict[str, Keys]] = {
    "Pickup": [(0, STANDING), (12, _stooping(0.05))],
    "Pickup5": [(0, STANDING), (12, _stooping(0.5))],
    "Pickup10": [(0, STANDING), (12, _stooping(1.0))],
    "Pickup15": [(0, STANDING), (12, _stooping(1.4))],
    "Pickup20": [(0, STANDING), (12, _stooping(1.8))],
    "Eat": [(0, STANDING), (9, _at_mouth(-6, 0)), (14, _at_mouth(3, 10)), (19, _at_mouth(-6, 0))],
    "Drink": [(0, STANDING), (9, _at_mouth(0, 0)), (19, _at_mouth(24, -60))],
}
HEALING: Final[dict[str, Keys]] = {"SkillHealSelf": _bandaging(0.28), "SkillHealOther": _bandaging(0.45)}
RECALLS: Final[dict[str, Keys]] = {
    "Sanctuary": _gesture(22, _KNEELING, _KNEELING),  # at a life stone
    **dict.fromkeys(("LifestoneRecall", "MarketplaceRecall"), _praying(5)),
}
