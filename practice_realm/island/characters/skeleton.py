"""A two-legged skeleton of 17 parts, and the poses that it can take."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from common.dat.models import NO_PARENT
from common.geometry import ZERO, Frame, Vec3, add, length, multiply, scale, subtract
from practice_realm.island.modelling.primitives import euler

# Parts are in retail's order: the pelvis; thigh, shin, foot and toes, left then right; the chest;
# upper arm, forearm and hand, left then right; the head.
PARENTS: Final = (NO_PARENT, 0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 9, 13, 14, 9)
LEFT_HAND_PART: Final = 12
RIGHT_HAND_PART: Final = 15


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


def between(a: BodyPose, b: BodyPose, part: float) -> BodyPose:
    return BodyPose._make(add(x, scale(subtract(y, x), part)) for x, y in zip(a, b, strict=True))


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
        *_arm(proportions, chest, -1, pose.left_arm, pose.elbows[0]),
        *_arm(proportions, chest, 1, pose.right_arm, pose.elbows[1]),
        chest.holding(Frame((0.0, 0.0, proportions.neck), euler(*add(pose.head, (proportions.stoop, 0, 0))))),
    ]
    if pose.toppled == ZERO:
        return frames
    angle, lift, shift = pose.toppled
    whole = Frame((0.0, shift * size, lift), euler(angle))
    return [whole.holding(frame) for frame in frames]


def _arm(proportions: Proportions, chest: Frame, side: int, angles: Vec3, elbow: float) -> list[Frame]:
    forward, outward, twist = angles
    shoulder = (side * proportions.shoulder_width, 0.0, proportions.shoulder_height)
    upper = chest.holding(Frame(shoulder, euler(forward + proportions.stoop, -side * outward, side * twist)))
    forearm = upper.holding(Frame((0.0, 0.0, -proportions.upper_arm), euler(elbow)))
    return [upper, forearm, forearm.holding(Frame((0.0, 0.0, -proportions.forearm)))]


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
