"""Quaternion maths on numpy arrays, many rotations at once. The last axis is w, x, y, z."""

from collections.abc import Iterable
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from common.geometry import IDENTITY, Frame

Array = NDArray[Any]

# The product of two quaternions, and a quaternion's matrix, are linear in the 16 products of components.
_PRODUCT: Final[Array] = np.zeros((4, 4, 4), np.float32)
for _axis, _next, _last in ((1, 2, 3), (2, 3, 1), (3, 1, 2)):
    _PRODUCT[0, _axis, _axis] = _PRODUCT[_axis, 0, _axis] = _PRODUCT[_axis, _next, _last] = 1
    _PRODUCT[_axis, _axis, 0] = _PRODUCT[_next, _axis, _last] = -1
_PRODUCT[0, 0, 0] = 1
_CONJUGATE: Final[Array] = np.array([1, -1, -1, -1], np.float32)
_MATRIX: Final[Array] = np.einsum("ajm,mbi,b->abij", _PRODUCT, _PRODUCT, _CONJUGATE)[:, :, 1:, 1:].copy()


def frames_array(frames: Iterable[Frame]) -> Array:
    """A row of seven floats for each frame: its origin, then its rotation."""
    return np.array([(*origin, *rotation) for origin, rotation in frames], np.float32).reshape(-1, 7)


def normalized(quaternions: Array) -> Array:
    """Unit quaternions. An invalid one (zero, NaN) becomes the identity."""
    with np.errstate(all="ignore"):
        units = quaternions / np.sqrt(_dot(quaternions, quaternions))
        sound = np.abs(_dot(units, units) - 1) < 0.01
    return np.where(sound, units, np.array(IDENTITY, np.float32))


def multiply(a: Array, b: Array) -> Array:
    """Each rotation of b followed by that of a."""
    return np.asarray(_pairs(a, b) @ _PRODUCT.reshape(16, 4))


def matrices(quaternions: Array) -> Array:
    return np.asarray(_pairs(quaternions, quaternions) @ _MATRIX.reshape(16, 9)).reshape(-1, 3, 3)


def rotate(quaternions: Array, vectors: Array) -> Array:
    return np.asarray(np.einsum("nij,nj->ni", matrices(quaternions), vectors))


def slerp(a: Array, b: Array, fraction: Array | float) -> Array:
    """Spherical interpolation from a to b by the shorter arc. An array of fractions must be a column."""
    cosine = _dot(a, b)
    angle = np.arccos(np.minimum(np.abs(cosine), 0.999999))
    mixed = a * np.sin((1 - fraction) * angle) + b * np.copysign(np.sin(fraction * angle), cosine)
    return np.asarray(mixed / np.sqrt(_dot(mixed, mixed)))


def _dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", a, b)[..., None])


def _pairs(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("ni,nj->nij", a, b).reshape(-1, 16))
