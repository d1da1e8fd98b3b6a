"""Draws a model as an icon: 32 pixels square, lit from the upper left, outlined, and clear around it."""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from practice_realm.island.modelling.primitives import FaceMaterial, MeshFace
from practice_realm.island.modelling.textures import Picture, channels

ICON_SIZE: Final = 32

_FINENESS: Final = 3  # samples across each pixel
_SAMPLES: Final = ICON_SIZE * _FINENESS
_MARGIN: Final = 1.5 * _FINENESS
_LIGHT: Final = np.array([-0.45, -0.66, 0.6])
_GLINT: Final = np.array([-0.25, -0.91, 0.33])  # halfway between the light and the eye
_OUTLINE: Final = np.array([0.07, 0.05, 0.04])


def draw_icon(faces: Sequence[MeshFace]) -> Picture:
    """The faces as seen from -y, with z up, scaled to fill the icon."""
    materials = list(dict.fromkeys(face.material for face in faces))
    triangles = np.array(
        [
            [(*face.points[k], *face.normals[k], *face.uvs[k], materials.index(face.material)) for k in fan]
            for face in faces
            for fan in ((0, last - 1, last) for last in range(2, len(face.points)))
        ]
    )
    samples, seen = _rasterise(triangles)
    normals = seen[:, 3:6] / np.linalg.norm(seen[:, 3:6], axis=1, keepdims=True)
    colours = np.zeros((len(seen), 3))
    for number, material in enumerate(materials):
        own = np.rint(seen[:, 8]) == number
        light = np.maximum(0.5 + 0.65 * np.maximum(normals[own] @ _LIGHT, 0), material.luminosity)
        colours[own] = _paint(material, seen[own, 6:8]) * light[:, None]
    colours += 0.28 * np.maximum(normals @ _GLINT, 0)[:, None] ** 24
    picture = np.zeros((_SAMPLES * _SAMPLES, 4))
    picture[samples] = np.column_stack([colours, np.ones(len(colours))])
    return _outlined(picture.reshape(_SAMPLES, _SAMPLES, 4))


def _rasterise(triangles: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The number of each covered sample, and the corners' values blended there on the nearest triangle."""
    flat = triangles[..., [0, 2]] * (1, -1)
    low, high = flat.min(axis=(0, 1)), flat.max(axis=(0, 1))
    flat = (flat - (low + high) / 2) * (_SAMPLES - 2 * _MARGIN) / max(high - low) + _SAMPLES / 2
    first, second = flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]
    area = _cross(first, second)
    corner = np.floor(flat.min(axis=1)).astype(int)
    wide, tall = (np.ceil(flat.max(axis=1)).astype(int) - corner).T
    counts = wide * tall * (area < -1e-9)  # those that face away get none

    owner = np.repeat(np.arange(len(flat)), counts)  # one for each sample in each triangle's bounding box
    down, across = np.divmod(np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner], wide[owner])
    spots = corner[owner] + np.column_stack([across, down])
    offsets = spots + 0.5 - flat[owner, 0]
    u, v = _cross(offsets, second[owner]) / area[owner], _cross(first[owner], offsets) / area[owner]
    weights = np.column_stack([1 - u - v, u, v])
    inside = weights.min(axis=1) > -1e-6
    blended = np.einsum("nk,nkv->nv", weights[inside], triangles[owner[inside]])
    nearest_first = np.argsort(blended[:, 1], kind="stable")
    samples, nearest = np.unique((spots[inside] @ (1, _SAMPLES))[nearest_first], return_index=True)
    return samples, blended[nearest_first[nearest]]


def _cross(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    product: NDArray[Any] = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
    return product


def _paint(material: FaceMaterial, uvs: NDArray[Any]) -> NDArray[Any]:
    if isinstance(material.paint, int):
        return np.array([band / 255 for band in channels(material.paint)])
    picture = material.paint()
    across, down = (np.floor(uvs * len(picture)).astype(int) % len(picture)).T
    return picture[down, across, :3]


def _outlined(fine: Picture) -> Picture:
    """Adds a dark edge one pixel wide, so that the icon shows on any background, and averages the samples."""
    covered = fine[..., 3]
    edge = covered
    for step in range(_FINENESS):
        shifts = [(-1, 0), (1, 0), (0, -1), (0, 1)] if step % 2 == 0 else [(-1, -1), (1, 1), (1, -1), (-1, 1)]
        edge = np.max([edge, *(np.roll(edge, shift, (0, 1)) for shift in shifts)], axis=0)
    whole = np.dstack([fine[..., :3] + (edge - covered)[..., None] * _OUTLINE, edge])
    icon: Picture = whole.reshape(ICON_SIZE, _FINENESS, ICON_SIZE, _FINENESS, 4).mean(axis=(1, 3))
    icon[..., :3] /= np.maximum(icon[..., 3:], 1e-6)
    return icon
