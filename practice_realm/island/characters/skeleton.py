"""A two-legged skeleton of 17 parts, and the poses that it can take."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from common.dat.models import NO_PARENT
from common.geometry import (
    ZERO,
    Frame,
    Quat,
    Vec3,
    add,
    inverse,
    length,
    multiply,
    normalized,
    rotate,
    scale,
    subtract,
    unit,
)
from practice_realm.island.modelling.primitives import euler

# Parts are in retail's order: the pelvis; thigh, shin, foot and toes, left then right; the chest;
# upper arm, forearm and hand, left then right; the head.
PARENTS: Final = (NO_PARENT, 0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 9, 13, 14, 9)
LEFT_FOREARM_PART: Final = 11
LEFT_HAND_PART: Final = 12
RIGHT_HAND_PART: Final = 15
GRIP: Final = Frame((0.0, 0.0, -0.07), euler(-100.0))  # of what a hand holds, in the hand's frame

_ELBOW_OUT: Final = 40.0  # degrees, when the arm reaches for a point


class Proportions(NamedTuple):
    """The lengths between joints, in metres. The defaults are a human's."""

    ankle: float = 0.09
    shin: float = 0.43
    thigh: float = 0.44
    hip_width: float = 0.095  # from the middle, as is the shoulders'
    waist: float = 0.11  # above the hips
    shoulder_height: float = 0.395  # above the waist, as is the neck
    shoulder_width: float = 0.195
    neck: float = 0.47
    upper_arm: float = 0.29
    forearm: float = 0.26
    stoop: float = 0.0  # degrees

    @property
    def size(self) -> float:
        """The length of its legs, as a fraction of a human's."""
        return (self.shin + self.thigh) / 0.87


class Reach(NamedTuple):
    """Where a hand holds its weapon. The arm bends to get there, whatever the trunk does."""

    point: Vec3  # from the feet; it moves with the hips
    aim: Vec3 = ZERO  # of the weapon, from upright: (tipped forward, swung left, twisted left)
    weight: float = 1.0  # 0 leaves the arm as its angles put it


class BodyPose(NamedTuple):
    """Lengths are a human's metres and angles are degrees, all from standing straight.

    The trunk's angles are (lean back, lean right, twist left). An arm's are (forward, outward, twist in).
    Feet are placed, and the legs bend to reach them, so that what stands on the ground stays there.
    """

    hips: Vec3 = (0.0, 0.0, -0.008)
    pelvis: Vec3 = ZERO
    chest: Vec3 = ZERO
    head: Vec3 = ZERO
    left_arm: Vec3 = (-3.0, 7.0, 10.0)
    right_arm: Vec3 = (-3.0, 7.0, 10.0)
    elbows: Vec3 = (14.0, 14.0, 0.0)  # left, right
    left_foot: Vec3 = (-0.025, 0.0, 0.0)
    right_foot: Vec3 = (0.025, 0.0, 0.0)
    toes_up: Vec3 = ZERO  # left, right
    toppled: Vec3 = ZERO  # the whole figure about its feet: (backward, lifted by metres, shifted forward)
    left_hand: Reach | None = None
    right_hand: Reach | None = None


def between(a: BodyPose, b: BodyPose, part: float) -> BodyPose:
    joints = [_mixed(x, y, part) for x, y in zip(a[:-2], b[:-2], strict=True)]
    hands = [_mixed_reach(x, y, part) for x, y in zip(a[-2:], b[-2:], strict=True)]
    return BodyPose._make([*joints, *hands])


def _mixed(a: Vec3, b: Vec3, part: float) -> Vec3:
    return add(a, scale(subtract(b, a), part))


def _mixed_reach(a: Reach | None, b: Reach | None, part: float) -> Reach | None:
    if a and b:
        return Reach(_mixed(a.point, b.point, part), _mixed(a.aim, b.aim, part))
    return a._replace(weight=1 - part) if a else b and b._replace(weight=part)


def _mixed_turn(a: Quat, b: Quat, part: float) -> Quat:
    other = part if sum(x * y for x, y in zip(a, b, strict=True)) >= 0 else -part  # the short way round
    w, x, y, z = (x * (1 - part) + y * other for x, y in zip(a, b, strict=True))
    return normalized((w, x, y, z))


def eased(part: float) -> float:
    return part * part * (3 - 2 * part)


def through(keys: Sequence[tuple[int, BodyPose]]) -> list[BodyPose]:
    """Every frame of a movement that eases from key to key. A key is a frame's number and its pose."""
    frames = [
        between(a, b, eased((frame - start) / (end - start)))
        for (start, a), (end, b) in pairwise(keys)
        for frame in range(start, end)
    ]
    return [*frames, keys[-1][1]]


def part_frames(proportions: Proportions, pose: BodyPose) -> list[Frame]:
    """Where each part is. Limbs hang down from their frames; the chest and the head stand on theirs."""
    size = proportions.size
    hips = add((0.0, 0.0, proportions.ankle + proportions.shin + proportions.thigh), scale(pose.hips, size))
    pelvis = Frame(hips, euler(*pose.pelvis))
    chest = pelvis.holding(
        Frame((0.0, 0.0, proportions.waist), euler(*subtract(pose.chest, (proportions.stoop, 0, 0))))
    )
    frames = [
        pelvis,
        *_leg(proportions, pelvis, -1, scale(pose.left_foot, size), pose.toes_up[0]),
        *_leg(proportions, pelvis, 1, scale(pose.right_foot, size), pose.toes_up[1]),
        chest,
        *_arm(proportions, chest, -1, pose.left_arm, pose.elbows[0], pose.left_hand, pose.hips),
        *_arm(proportions, chest, 1, pose.right_arm, pose.elbows[1], pose.right_hand, pose.hips),
        chest.holding(Frame((0.0, 0.0, proportions.neck), euler(*add(pose.head, (proportions.stoop, 0, 0))))),
    ]
    if pose.toppled == ZERO:
        return frames
    angle, lift, shift = pose.toppled
    whole = Frame((0.0, shift * size, lift), euler(angle))
    return [whole.holding(frame) for frame in frames]


def _arm(
    proportions: Proportions,
    chest: Frame,
    side: int,
    angles: Vec3,
    elbow: float,
    reach: Reach | None,
    hips: Vec3,
) -> list[Frame]:
    forward, outward, twist = angles
    shoulder = (side * proportions.shoulder_width, 0.0, proportions.shoulder_height)
    turn = euler(forward + proportions.stoop, -side * outward, side * twist)
    if reach:
        tipped, swung, twisted = reach.aim
        gripping = multiply(multiply(euler(yaw=swung), euler(-tipped, yaw=twisted)), inverse(GRIP.rotation))
        wrist = subtract(scale(add(reach.point, hips), proportions.size), rotate(gripping, GRIP.origin))
        reaching, bend = _reaching(proportions, side, subtract(chest.to_inner(wrist), shoulder))
        turn, elbow = _mixed_turn(turn, reaching, reach.weight), elbow + (bend - elbow) * reach.weight
    upper = chest.holding(Frame(shoulder, turn))
    forearm = upper.holding(Frame((0.0, 0.0, -proportions.upper_arm), euler(elbow)))
    hand = forearm.holding(Frame((0.0, 0.0, -proportions.forearm)))
    if reach:
        hand = Frame(hand.origin, _mixed_turn(hand.rotation, gripping, reach.weight))
    return [upper, forearm, hand]


def _reaching(proportions: Proportions, side: int, wrist: Vec3) -> tuple[Quat, float]:
    """The upper arm's rotation and the elbow's bend that put the wrist so far from the shoulder."""
    upper, lower = proportions.upper_arm, proportions.forearm
    span = min(max(length(wrist), 0.2 * upper), 0.999 * (upper + lower))
    x, y, z = unit(wrist)
    swing = normalized((1 - z, y, -x, 0.0))  # the shortest turn from straight down
    bent = multiply(euler(yaw=side * _ELBOW_OUT), euler(-_angle(upper, span, lower)))
    return multiply(swing, bent), 180.0 - _angle(upper, lower, span)


def _leg(
    proportions: Proportions, pelvis: Frame, side: int, foot_offset: Vec3, toes_up: float
) -> list[Frame]:
    hip = pelvis.to_outer((side * proportions.hip_width, 0.0, 0.0))
    reach = subtract(add((side * proportions.hip_width, 0.0, proportions.ankle), foot_offset), hip)
    span = min(length(reach), 0.9999 * (proportions.thigh + proportions.shin))
    aim = euler(
        math.degrees(math.atan2(reach[1], -reach[2])), -math.degrees(math.asin(reach[0] / length(reach)))
    )
    thigh = Frame(hip, multiply(aim, euler(_angle(proportions.thigh, span, proportions.shin))))
    knee = thigh.to_outer((0.0, 0.0, -proportions.thigh))
    shin = Frame(knee, multiply(aim, euler(-_angle(proportions.shin, span, proportions.thigh))))
    foot = Frame(shin.to_outer((0.0, 0.0, -proportions.shin)), euler(toes_up, yaw=-6.0 * side))
    toes = Frame((0.0, 0.11, 0.03 - proportions.ankle), euler(min(max(-toes_up, 0.0), 30.0)))
    return [thigh, shin, foot, foot.holding(toes)]


def _angle(a: float, b: float, opposite: float) -> float:
    """Between sides a and b of a triangle."""
    return math.degrees(math.acos((a * a + b * b - opposite * opposite) / (2 * a * b)))
