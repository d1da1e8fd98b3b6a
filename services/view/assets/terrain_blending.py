"""Terrain texture splatting: which textures cover a cell, and through which alpha masks.

Corners are numbered 0 south-west, 1 south-east, 2 north-east, 3 north-west, and corner k is bit 1 << k.
"""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from common.dat.region import ROAD, Mask, Region

_ALL_CORNERS: Final = 15
_ROAD_AS_TWO_SIDES: Final = {14: (6, 12), 13: (9, 12), 11: (9, 3), 7: (3, 6)}


class TerrainLayer(NamedTuple):
    terrain_type: int
    mask: int = 0  # a SurfaceTexture that is black where the layer shows; 0 to cover the cell
    rotation: int = 0  # of the mask, in quarter turns counter-clockwise


def blend_code(words: Sequence[int]) -> int:
    """Packs the terrain types and road bits of a cell's four corners into one number."""
    code = 1 << 28
    for corner, word in enumerate(words):
        code |= (word & 3) << (26 - 2 * corner) | (word >> 2 & 31) << (15 - 5 * corner)
    return code


def layers_of(code: int, region: Region) -> list[TerrainLayer]:
    """A cell's layers from the bottom up: the base, the other corners' types, then roads."""
    types = [code >> (15 - 5 * corner) & 31 for corner in range(4)]
    roads = sum(1 << corner for corner in range(4) if code >> (26 - 2 * corner) & 3)
    if roads == _ALL_CORNERS:
        return [TerrainLayer(ROAD)]
    base = next((kind for kind in types if types.count(kind) > 1), types[0])
    layers = [TerrainLayer(base)]
    for kind, corners in _overlays(types, base):
        masks = region.corner_masks if corners.bit_count() == 1 else region.side_masks
        layers += _fitted(kind, corners, _from_pick(masks, code)[:1])
    for corners in _ROAD_AS_TWO_SIDES.get(roads, (roads,) if roads else ()):
        layers += _fitted(ROAD, corners, _from_pick(region.road_masks, code))
    return layers


def _overlays(types: list[int], base: int) -> list[tuple[int, int]]:
    overlays: list[tuple[int, int]] = []
    for corner, kind in enumerate(types):
        if corner and overlays and overlays[-1] == (kind, 1 << corner - 1):
            overlays[-1] = (kind, 3 << corner - 1)
        elif kind != base:
            overlays.append((kind, 1 << corner))
    return overlays


def _from_pick(masks: tuple[Mask, ...], code: int) -> tuple[Mask, ...]:
    """All the masks, starting from the one that the code's hash picks."""
    pick = int(len(masks) * ((1379576222 * code - 1372186442) % 2**32) * 2.3283064e-10)
    return masks[pick:] + masks[:pick]


def _fitted(kind: int, corners: int, masks: Iterable[Mask]) -> list[TerrainLayer]:
    """A layer with the first mask that can be rotated to cover those corners, if there is one."""
    for mask in masks:
        for turns in range(4):
            if (mask.corners << turns | mask.corners >> 4 - turns) & _ALL_CORNERS == corners:
                return [TerrainLayer(kind, mask.surface_texture, turns)]
    return []
