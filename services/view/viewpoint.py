"""The camera's projection matrix and view frustum for one frame."""

import math
from collections.abc import Sequence
from typing import Final

import numpy as np

from common.geometry import Vec3, unit
from services.view.array_math import Array
from services.view.camera import Camera, Mode, axes_of

FIELD_OF_VIEW: Final = math.radians(60)  # from top to bottom
NEAR: Final = 1.0
NEAR_WHEN_CRAMPED: Final = 0.15  # so that the character is still drawn properly from just behind its head
FAR: Final = 5000.0


class Viewpoint:
    """Positions are relative to the eye, since world coordinates are too large for 32-bit floats."""

    def __init__(self, eye: Vec3, heading: float, pitch: float, aspect: float, near: float = NEAR) -> None:
        self.eye, self.heading = eye, heading
        self.axes = np.array(axes_of(heading, pitch))
        half_height = math.tan(FIELD_OF_VIEW / 2)
        half_sizes = np.array([[half_height * aspect], [1.0], [half_height]])
        self.rays = self.axes * half_sizes  # to the right edge, the middle and the top edge
        across, ahead, upward = self.axes / half_sizes
        self.projection = np.zeros((4, 4))  # for row vectors
        self.projection[:3] = np.array([across, upward, ahead * (FAR + near) / (FAR - near), ahead]).T
        self.projection[3, 2] = -2 * FAR * near / (FAR - near)
        sides = np.array([ahead + across, ahead - across, ahead + upward, ahead - upward]).T
        self._sides = sides / np.linalg.norm(sides, axis=0)

    def sees(self, centres: Array, radii: Array | float) -> Array:
        """Frustum culling: which of these spheres reach into the field of view."""
        return np.asarray((centres @ self._sides).min(axis=1) > -radii)

    def project(self, points: Array) -> Array:
        """Clip coordinates: x, y, z and w."""
        return np.asarray(points @ self.projection[:3] + self.projection[3])

    def project_world(self, points: Sequence[Vec3]) -> list[list[float]]:
        """As `project`, for points in world coordinates."""
        return list(self.project(np.reshape(points, (-1, 3)) - self.eye).tolist())

    def ray(self, across: float, down: float) -> Vec3:
        """The direction through a point of the screen, given as fractions from its top left."""
        x, y, z = (np.array([2 * across - 1, 1.0, 1 - 2 * down]) @ self.rays).tolist()
        return unit((x, y, z))


def viewpoint_of(camera: Camera, aspect: float, indoors: bool) -> Viewpoint:
    cramped = indoors or (camera.mode is not Mode.FLY and camera.reach < 3 * NEAR)
    return Viewpoint(camera.eye, camera.heading, camera.pitch, aspect, NEAR_WHEN_CRAMPED if cramped else NEAR)
