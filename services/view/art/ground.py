"""A landblock's terrain as triangles: a solid base, and the other coats blended over it at the same depth."""

from collections.abc import Generator, Iterable, Sequence
from itertools import product
from typing import Final, NamedTuple

import numpy as np

from common.dat.fields import Plane
from common.geometry import Vec3, add, dot, scale, subtract
from common.position import BLOCK_SIZE, CELL_SIZE, CELLS_PER_SIDE, LAST_BLOCK, block_corner
from common.world.indoors import Cell
from common.world.static_world import StaticWorld
from common.world.terrain import WATER_TYPES, Terrain
from services.view.arrays import Array
from services.view.art.blending import Coat, blend_code, coats_of
from services.view.art.materials import Materials
from services.view.art.meshes import NO_INDICES, Mesh
from services.view.art.packing import Tile

LAYOUT: Final = np.dtype(
    [
        ("a_position", "f4", 3),
        ("a_normal", "f4", 3),
        ("a_mask_uv", "f4", 2),
        ("a_tiles", "f4", 2),
        ("a_coat", "f4", 2),
    ]
)

_Outline = Sequence[Vec3]  # convex, and counter-clockwise from above
_FLUSH: Final = 0.02  # a floor this close above the ground still replaces it


class _Paint(NamedTuple):
    tiles: tuple[Tile, Tile]  # the texture and the mask
    numbers: tuple[float, ...]  # a_tiles, a_coat, and the mask's quarter turns


def ground_mesh(
    atlas: StaticWorld, materials: Materials, terrain: Terrain, cells: Iterable[Cell]
) -> Generator[None, None, Mesh]:
    """In world coordinates, with holes where the indoor cells pass through it. It yields between cells."""
    region = atlas.dats.region()
    diggers = _cells_at_ground_level(terrain, cells)
    coats_by_code: dict[int, list[Coat]] = {}
    paints: dict[Coat, _Paint] = {}
    rows: list[tuple[float, ...]] = []
    base: list[int] = []
    overlays: list[int] = []
    for i, j in product(range(CELLS_PER_SIDE), repeat=2):
        outlines: list[_Outline] = list(terrain.triangles(i, j))
        for cell in diggers.get((i, j), ()):
            outlines = [piece for outline in outlines for piece in outside_of(outline, cell.walls)]
        code = blend_code(terrain.corner_words(i, j))
        if code not in coats_by_code:
            coats_by_code[code] = coats_of(code, region)
        for coat, outline in product(coats_by_code[code], outlines):
            paint = paints.get(coat) or paints.setdefault(coat, _paint(atlas, materials, coat))
            first = len(rows)
            rows += [(*point, i, j, *paint.numbers) for point in outline]
            for corner in range(first + 1, len(rows) - 1):
                (overlays if coat.mask else base).extend((first, corner, corner + 1))
        yield
    return Mesh(
        _vertices(atlas, terrain, np.array(rows).reshape(-1, 10)),
        (np.array(base, np.uint32), NO_INDICES, np.array(overlays, np.uint32)),
        frozenset(tile for paint in paints.values() for tile in paint.tiles),
    )


def outside_of(outline: _Outline, walls: Sequence[Plane]) -> list[_Outline]:
    """What is left of an outline when the space in front of all the walls is taken out of it."""
    pieces, inside = [], outline
    for *normal, d in walls:
        nx, ny, nz = normal
        inside, outside = _split(inside, (nx, ny, nz), d + _FLUSH * (nz > 0.9))
        if len(inside) < 3:
            return [outline]
        if len(outside) >= 3:
            pieces.append(outside)
    return pieces if walls else [outline]


def _split(outline: _Outline, normal: Vec3, d: float) -> tuple[_Outline, _Outline]:
    """The parts in front of a plane and behind it."""
    front: list[Vec3] = []
    back: list[Vec3] = []
    heights = [dot(normal, point) + d for point in outline]
    for index, (point, height) in enumerate(zip(outline, heights, strict=True)):
        if (height > 0) != (heights[index - 1] > 0):
            crossing = add(
                point, scale(subtract(outline[index - 1], point), height / (height - heights[index - 1]))
            )
            front.append(crossing)
            back.append(crossing)
        (front if height > 0 else back).append(point)
    return front, back


def _cells_at_ground_level(terrain: Terrain, cells: Iterable[Cell]) -> dict[tuple[int, int], list[Cell]]:
    """For each outdoor cell, the indoor ones that may reach into its ground."""
    found: dict[tuple[int, int], list[Cell]] = {}
    for cell in cells:
        (x, y, z), radius = cell.bounds
        if radius < BLOCK_SIZE and abs(z - terrain.height_at(x, y)) < 2 * radius:
            spans = (
                range(int((at - radius) // CELL_SIZE), int((at + radius) // CELL_SIZE) + 1) for at in (x, y)
            )
            for i, j in product(*spans):
                found.setdefault((i, j), []).append(cell)
    return found


def _paint(atlas: StaticWorld, materials: Materials, coat: Coat) -> _Paint:
    listed = atlas.dats.region().terrain_textures
    entry = next((entry for entry in listed if entry.terrain_type == coat.terrain_type), None)
    if entry is None:
        atlas.dats.warn(f"The region has no texture for terrain type {coat.terrain_type}")
    texture = materials.image(entry.surface_texture, repeat=True) if entry else materials.placeholder.tile
    mask = materials.image(coat.mask, repeat=False) if coat.mask else materials.tiles.white
    repeats = max(entry.tiling, 1) if entry else 1  # across one cell
    wet = coat.terrain_type in WATER_TYPES
    return _Paint((texture, mask), (texture.place, mask.place, repeats / CELL_SIZE, wet, coat.rotation))


def _vertices(atlas: StaticWorld, terrain: Terrain, rows: Array) -> Array:
    points, corners, numbers, turns = rows[:, :3], rows[:, 3:5].astype(np.intp), rows[:, 5:9], rows[:, 9]
    within = points[:, :2] / CELL_SIZE - corners
    # Turning the mask counter-clockwise is looking it up at the point turned clockwise. North is its top.
    turned = ((within[:, 0] - 0.5) + 1j * (within[:, 1] - 0.5)) * (-1j) ** turns.astype(int)
    grid = _smooth_normals(atlas, terrain)
    normals = sum(
        grid[corners[:, 0] + di, corners[:, 1] + dj]
        * np.abs(1 - np.array([di, dj]) - within).prod(1, keepdims=True)
        for di, dj in product((0, 1), repeat=2)
    )
    world = points + np.array([*block_corner(terrain.landblock), 0.0])
    return np.column_stack([world, normals, 0.5 + turned.real, 0.5 - turned.imag, numbers]).astype(np.float32)


def _smooth_normals(atlas: StaticWorld, terrain: Terrain) -> Array:
    """At the 9 × 9 vertices. The neighbours count, so that the light has no seam at the landblock's edge."""
    heights = np.pad(np.reshape(terrain.heights, (9, 9)), 1, "edge")
    x, y, inner = terrain.landblock >> 8, terrain.landblock & 0xFF, slice(1, -1)
    for i, j, ours, theirs in (
        (x - 1, y, np.s_[0, inner], np.s_[7]),
        (x + 1, y, np.s_[-1, inner], np.s_[1]),
        (x, y - 1, np.s_[inner, 0], np.s_[:, 7]),
        (x, y + 1, np.s_[inner, -1], np.s_[:, 1]),
    ):
        if 0 <= min(i, j) <= max(i, j) <= LAST_BLOCK and (neighbour := atlas.terrain(i << 8 | j)):
            heights[ours] = np.reshape(neighbour.heights, (9, 9))[theirs]
    east, north = (slope[inner, inner] for slope in np.gradient(heights, CELL_SIZE))
    normals = np.dstack([-east, -north, np.ones((9, 9))])
    return np.asarray(normals / np.linalg.norm(normals, axis=2, keepdims=True))
