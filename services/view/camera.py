"""The camera: chasing the character, orbiting it, or flying free."""

import math
from collections.abc import Callable
from enum import Enum
from typing import Final

from common.geometry import Vec3, add, cross, scale

LOOK_HEIGHT: Final = 1.5  # above the feet
DISTANCE: Final = 8.0
DISTANCES: Final = (1.5, 60.0)
PITCH: Final = 0.35  # radians, positive looking down
PITCHES: Final = (0.05, 1.4)
FLYING_PITCHES: Final = (-1.5, 1.5)
FLYING_SPEED: Final = 15.0
CLEARANCE: Final = 0.3  # from whatever is behind the camera

SWING: Final = 38.0  # degrees to the side in a melee, or the character would hide its foe

_SWING_SECONDS: Final = 0.35
_ZOOM_A_NOTCH: Final = 0.87
_EASE_SECONDS: Final = 0.15

# A ray cast: given a start and an offset, the fraction of the offset that is free.
Obstacle = Callable[[Vec3, Vec3], float]


def axes_of(heading: float, pitch: float) -> tuple[Vec3, Vec3, Vec3]:
    """The camera's right, forward and up vectors."""
    east, north = math.sin(math.radians(heading)), math.cos(math.radians(heading))
    right, forward = (north, -east, 0.0), (east * math.cos(pitch), north * math.cos(pitch), -math.sin(pitch))
    return right, forward, cross(right, forward)


class Mode(Enum):
    CHASE = "chase"
    ORBIT = "orbit"
    FLY = "fly"


class Camera:
    def __init__(self) -> None:
        self.mode = Mode.CHASE
        self.eye: Vec3 = (0.0, 0.0, 0.0)
        self.heading = 0.0
        self.pitch = PITCH
        self.distance = DISTANCE  # from the character, as the player has zoomed it
        self.reach = DISTANCE  # the actual distance, which walls may shorten
        self.in_melee = False
        self._swing = 0.0
        self._pitch_behind = PITCH

    def set_mode(self, mode: Mode) -> None:
        if mode is Mode.FLY:
            self._pitch_behind = self.pitch
        elif self.mode is Mode.FLY:
            self.pitch = self._pitch_behind
        self.mode = mode

    def look(self, right: float, down: float) -> None:
        """Turn by these degrees. The chase camera's heading is the character's, so `follow` overrules it."""
        self.heading += right
        self.pitch = _within(
            self.pitch + math.radians(down), FLYING_PITCHES if self.mode is Mode.FLY else PITCHES
        )

    def zoom(self, notches: float) -> None:
        self.distance = _within(self.distance * _ZOOM_A_NOTCH**notches, DISTANCES)

    def follow(self, feet: Vec3, heading: float, seconds: float, obstacle: Obstacle) -> None:
        """Places the camera behind the character. It jumps in front of an obstacle, and eases out again."""
        self._swing += (SWING * self.in_melee - self._swing) * (1 - math.exp(-seconds / _SWING_SECONDS))
        if self.mode is Mode.CHASE:
            self.heading = heading - self._swing
        target = add(feet, (0.0, 0.0, LOOK_HEIGHT))
        back = scale(axes_of(self.heading, self.pitch)[1], -1.0)
        self.reach += (self.distance - self.reach) * (1 - math.exp(-seconds / _EASE_SECONDS))
        probe = self.reach + CLEARANCE
        self.reach = max(obstacle(target, scale(back, probe)) * probe - CLEARANCE, 0.0)
        self.eye = add(target, scale(back, self.reach))

    def fly(self, right: float, forward: float, up: float) -> None:
        """Move by these metres, along the line of sight and straight up."""
        sideways, ahead, _ = axes_of(self.heading, self.pitch)
        self.eye = add(add(self.eye, (0.0, 0.0, up)), add(scale(sideways, right), scale(ahead, forward)))


def _within(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])
