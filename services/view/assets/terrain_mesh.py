"""A landblock's terrain mesh: an opaque base layer, and the others blended over it at the same depth."""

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
from services.view.array_math import Array
from services.view.assets.atlas_packing import Tile
from services.view.assets.materials import Materials
from services.view.assets.meshes import NO_INDICES, RenderMesh
from services.view.assets.terrain_blending import TerrainLayer, blend_code, layers_of

LAYOUT: Final = np.dtype(
    [
        ("a_position", "f4", 3),
        ("a_normal", "f4", 3),
        ("a_mask_uv", "f4", 2),
        ("a_tiles", "f4", 2),
        ("a_layer", "f4", 2),
    ]
)

_Polygon = Sequence[Vec3]  # convex, and counter-clockwise from above
_FLUSH: Final = 0.02  # a floor this close above the ground still replaces it


class _LayerMaterial(NamedTuple):
    tiles: tuple[Tile, Tile]  # the texture and the mask
    numbers: tuple[float, ...]  # a_tiles, a_layer, and the mask's quarter turns


def build(
    world: StaticWorld, materials: Materials, terrain: Terrain, cells: Iterable[Cell]
) -> Generator[None, None, RenderMesh]:
    """The mesh in world coordinates, with holes where indoor cells cross it. It yields between cells."""
    region = world.dats.region()
    cutting_cells = _cells_at_ground_level(terrain, cells)
    layers_by_code: dict[int, list[TerrainLayer]] = {}
    by_layer: dict[TerrainLayer, _LayerMaterial] = {}
    rows: list[tuple[float, ...]] = []
    base: list[int] = []
    overlays: list[int] = []
    for i, j in product(range(CELLS_PER_SIDE), repeat=2):
        outlines: list[_Polygon] = list(terrain.triangles(i, j))
        for cell in cutting_cells.get((i, j), ()):
            outlines = [piece for outline in outlines for piece in outside_of(outline, cell.walls)]
        code = blend_code(terrain.corner_words(i, j))
        if code not in layers_by_code:
            layers_by_code[code] = layers_of(code, region)
        for layer, outline in product(layers_by_code[code], outlines):
            material = by_layer.get(layer) or by_layer.setdefault(
                layer, _layer_material(world, materials, layer)
            )
            first = len(rows)
            rows += [(*point, i, j, *material.numbers) for point in outline]
            for corner in range(first + 1, len(rows) - 1):
                (overlays if layer.mask else base).extend((first, corner, corner + 1))
        yield
    return RenderMesh(
        _vertices(world, terrain, np.array(rows).reshape(-1, 10)),
        (np.array(base, np.uint32), NO_INDICES, np.array(overlays, np.uint32)),
        frozenset(tile for material in by_layer.values() for tile in material.tiles),
    )


def outside_of(outline: _Polygon, walls: Sequence[Plane]) -> list[_Polygon]:
    """Clips a polygon to the outside of the convex space that is in front of all the walls."""
    pieces, inside = [], outline
    for *normal, d in walls:
        nx, ny, nz = normal
        inside, outside = _split(inside, (nx, ny, nz), d + _FLUSH * (nz > 0.9))
        if len(inside) < 3:
            return [outline]
        if len(outside) >= 3:
            pieces.append(outside)
    return pieces if walls else [outline]


def _split(outline: _Polygon, normal: Vec3, d: float) -> tuple[_Polygon, _Polygon]:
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


def _layer_material(world: StaticWorld, materials: Materials, layer: TerrainLayer) -> _LayerMaterial:
    listed = world.dats.region().terrain_textures
    entry = next((entry for entry in listed if entry.terrain_type == layer.terrain_type), None)
    if entry is None:
        world.dats.warn(f"The region has no texture for terrain type {layer.terrain_type}")
    texture = materials.image(entry.surface_texture, repeat=True) if entry else materials.placeholder.tile
    mask = materials.image(layer.mask, repeat=False) if layer.mask else materials.atlas.white
    repeats = max(entry.tiling, 1) if entry else 1  # across one cell
    wet = layer.terrain_type in WATER_TYPES
    return _LayerMaterial(
        (texture, mask), (texture.address, mask.address, repeats / CELL_SIZE, wet, layer.rotation)
    )


def _vertices(world: StaticWorld, terrain: Terrain, rows: Array) -> Array:
    points, corners, numbers, turns = rows[:, :3], rows[:, 3:5].astype(np.intp), rows[:, 5:9], rows[:, 9]
    within = points[:, :2] / CELL_SIZE - corners
    # Turning the mask counter-clockwise is looking it up at the point turned clockwise. North is its top.
    turned = ((within[:, 0] - 0.5) + 1j * (within[:, 1] - 0.5)) * (-1j) ** turns.astype(int)
    grid = _smooth_normals(world, terrain)
    normals = sum(
        grid[corners[:, 0] + di, corners[:, 1] + dj]
        * np.abs(1 - np.array([di, dj]) - within).prod(1, keepdims=True)
        for di, dj in product((0, 1), repeat=2)
    )
    placed = points + np.array([*block_corner(terrain.landblock), 0.0])
    return np.column_stack([placed, normals, 0.5 + turned.real, 0.5 - turned.imag, numbers]).astype(
        np.float32
    )


def _smooth_normals(world: StaticWorld, terrain: Terrain) -> Array:
    """The normals at the 9 × 9 vertices. They use the neighbouring landblocks, to avoid a seam."""
    heights = np.pad(np.reshape(terrain.heights, (9, 9)), 1, "edge")
    x, y, inner = terrain.landblock >> 8, terrain.landblock & 0xFF, slice(1, -1)
    for i, j, ours, theirs in (
        (x - 1, y, np.s_[0, inner], np.s_[7]),
        (x + 1, y, np.s_[-1, inner], np.s_[1]),
        (x, y - 1, np.s_[inner, 0], np.s_[:, 7]),
        (x, y + 1, np.s_[inner, -1], np.s_[:, 1]),
    ):
        if 0 <= min(i, j) <= max(i, j) <= LAST_BLOCK and (neighbour := world.terrain(i << 8 | j)):
            heights[ours] = np.reshape(neighbour.heights, (9, 9))[theirs]
    east, north = (slope[inner, inner] for slope in np.gradient(heights, CELL_SIZE))
    normals = np.dstack([-east, -north, np.ones((9, 9))])
    return np.asarray(normals / np.linalg.norm(normals, axis=2, keepdims=True))
