"""Looping animations: breathing, walking, running, sidestepping, turning and falling.

A foot on the ground moves back exactly as fast as the body moves forward, so that nothing slides.
"""

import math
from typing import Final

from common.geometry import Vec3, add
from practice_realm.island.characters.skeleton import BodyPose, eased

STANDING: Final = BodyPose()
_IN_THE_AIR: Final = BodyPose(
    chest=(-6.0, 0.0, 0.0),
    left_arm=(-15.0, 48.0, 0.0),
    right_arm=(25.0, 42.0, 0.0),
    elbows=(40.0, 50.0, 0.0),
    left_foot=(-0.04, 0.2, 0.28),
    right_foot=(0.04, -0.22, 0.16),
    toes_up=(-15.0, -45.0, 0.0),
)


def _wave(phase: float) -> float:
    return math.sin(math.tau * phase)


def breathe(pose: BodyPose, phase: float) -> BodyPose:
    breath = _wave(phase)
    return pose._replace(
        hips=add(pose.hips, (0.006 * _wave(phase + 0.25), 0.0, 0.003 * breath)),
        chest=add(pose.chest, (1.2 * breath, 0.0, 0.0)),
        head=add(pose.head, (-breath, 0.0, 2.0 * _wave(phase + 0.25))),
        left_arm=add(pose.left_arm, (-breath, 1.2 * breath, 0.0)),
        right_arm=add(pose.right_arm, (-breath, 1.2 * breath, 0.0)),
    )


def _tread(phase: float, stride: float, grounded: float, lift: float) -> tuple[float, float]:
    """How far ahead and how high a foot is. It lands at phase 0, and is down for part of the cycle."""
    phase %= 1.0
    if phase < grounded:
        return stride * (grounded / 2 - phase), 0.0
    swing = (phase - grounded) / (1 - grounded)
    return stride * grounded * (eased(swing) - 0.5), lift * math.sin(math.pi * swing**0.75)


def _step(side: int, phase: float, stride: float, grounded: float, lift: float) -> tuple[Vec3, float]:
    """A foot going forward, and its tilt: it lands on the heel and leaves from the toes."""
    ahead, height = _tread(phase, stride, grounded, lift)
    out = ahead / (stride * grounded / 2)
    tilt = (16.0 if out > 0 else -42.0) * out * out - 90.0 * height * (1 - out) / 2
    heel_rise = 0.14 * math.sin(math.radians(min(max(-tilt, 0.0), 45.0)))
    return (-0.01 * side, ahead - 0.07, height + heel_rise), tilt


def walk(phase: float, stride: float) -> BodyPose:
    (left, left_tilt), (right, right_tilt) = (
        _step(s, phase + (s + 1) / 4, stride, 0.46, 0.1) for s in (-1, 1)
    )
    swing = _wave(phase + 0.27)  # 1 when the left foot is ahead
    return BodyPose(
        hips=(-0.012 * _wave(phase), 0.0, -0.045 - 0.028 * _wave(2 * phase + 0.27)),
        pelvis=(-2.0, 0.0, -7.0 * swing),
        chest=(-3.0, 0.0, 13.0 * swing),
        head=(3.0, 0.0, -6.0 * swing),
        left_arm=(-4.0 - 27.0 * swing, 7.0, 8.0),
        right_arm=(-4.0 + 27.0 * swing, 7.0, 8.0),
        elbows=(28.0 - 14.0 * swing, 28.0 + 14.0 * swing, 0.0),
        left_foot=left,
        right_foot=right,
        toes_up=(left_tilt, right_tilt, 0.0),
    )


def run(phase: float, stride: float) -> BodyPose:
    (left, left_tilt), (right, right_tilt) = (
        _step(s, phase + (s + 1) / 4, stride, 0.24, 0.36) for s in (-1, 1)
    )
    swing = _wave(phase + 0.36)
    return BodyPose(
        hips=(0.0, 0.03, -0.055 - 0.035 * _wave(2 * phase + 0.02)),
        pelvis=(-7.0, 0.0, -9.0 * swing),
        chest=(-6.0, 0.0, 20.0 * swing),
        head=(10.0, 0.0, -11.0 * swing),
        left_arm=(-42.0 * swing, 10.0, 14.0),
        right_arm=(42.0 * swing, 10.0, 14.0),
        elbows=(82.0 - 14.0 * swing, 82.0 + 14.0 * swing, 0.0),
        left_foot=left,
        right_foot=right,
        toes_up=(left_tilt, right_tilt, 0.0),
    )


def sidestep(phase: float, stride: float) -> BodyPose:
    (left, left_lift), (right, right_lift) = (
        _tread(phase + shift, stride, 0.5, 0.07) for shift in (0.25, 0.75)
    )
    return BodyPose(
        hips=(0.0, 0.0, -0.04 + 0.018 * _wave(phase)),
        left_arm=(0.0, 12.0 - 4.0 * _wave(phase), 10.0),
        right_arm=(0.0, 12.0 - 4.0 * _wave(phase), 10.0),
        elbows=(24.0, 24.0, 0.0),
        left_foot=(left - 0.12, 0.0, left_lift),
        right_foot=(right + 0.12, 0.0, right_lift),
    )


def turn_right(pose: BodyPose, phase: float) -> BodyPose:
    (left, left_lift), (right, right_lift) = (
        _tread(phase + shift, 0.14, 0.5, 0.05) for shift in (0.25, 0.75)
    )
    return pose._replace(
        hips=add(pose.hips, (0.0, 0.0, -0.007)),
        left_foot=add(pose.left_foot, (0.0, left, left_lift)),
        right_foot=add(pose.right_foot, (0.0, -right, right_lift)),
    )


def fall(phase: float) -> BodyPose:
    flail = (0.0, 6.0 * _wave(phase), 0.0)
    return _IN_THE_AIR._replace(
        left_arm=add(_IN_THE_AIR.left_arm, flail), right_arm=add(_IN_THE_AIR.right_arm, flail)
    )
