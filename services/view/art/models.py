"""Meshes from the DATs' polygons."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise, zip_longest
from typing import Final, NamedTuple

import numpy as np

from common.cache import Cache
from common.dat import meshes as records
from common.dat.cells import EnvCell
from common.dat.library import Dats
from common.dat.meshes import CellStructure, Polygon, Vertex
from services.view.arrays import Array
from services.view.art import meshes
from services.view.art.materials import Layer, Materials, Outfit
from services.view.art.meshes import Mesh

SHAPE_CACHE_BYTES: Final = 16 << 20
PLACEHOLDER_SIDE: Final = 0.6

_FULL_DETAIL_WITHIN: Final = 50.0  # metres that count as no distance when a level of detail is chosen
_AS_IT_IS: Final = Outfit()


class Detail(NamedTuple):
    gfx_obj: int
    facing: int = meshes.FIXED


class Shape(NamedTuple):
    """Triangles not yet given their materials. A face is a surface's index and whether it repeats."""

    vertices: Array
    faces: list[tuple[int, bool]]
    face_of_vertex: Array
    triangles: list[Array]  # by face


class Models:
    def __init__(self, dats: Dats, materials: Materials) -> None:
        self.dats, self.materials = dats, materials
        self._shapes: Cache[tuple[int, int], Shape] = Cache(SHAPE_CACHE_BYTES)

    def placeholder(self) -> Mesh:
        return meshes.cube(PLACEHOLDER_SIDE, self.materials.placeholder)

    def details(self, parts: Sequence[int], distance: float = 0.0) -> list[Detail]:
        """What to draw for each part of a model from that far away; a GfxObj of 0 is nothing.

        A model vanishes whole or not at all, so that no forest is left as bare trunks.
        """
        levels = [self._levels_up_to(part, distance) for part in parts]
        if not any(part[-1].gfx_obj for part in levels):
            return [Detail(0)] * len(parts)
        return [next((level for level in reversed(part) if level.gfx_obj), Detail(0)) for part in levels]

    def is_drawn(self, model: int, part: int | None = None) -> bool:
        """Whether that part of a model shows from nearby; or, with no part named, whether any does."""
        setup = self.dats.setup(model)
        if setup is None:
            return True  # as a placeholder
        parts = setup.parts if part is None else setup.parts[part : part + 1]
        return any(detail.gfx_obj for detail in self.details(parts))

    def part(self, detail: Detail, outfit: Outfit = _AS_IT_IS) -> Mesh:
        record = self.dats.gfx_obj(detail.gfx_obj)
        if record is None:
            return self.placeholder() if detail.gfx_obj else Mesh()
        shape = self._shapes.get((record.id, 0))
        if shape is None:
            nodes = record.drawing_bsp.walk() if record.drawing_bsp else ()
            doorways = {polygon for node in nodes for polygon, _ in node.portals}
            shape = self._keep((record.id, 0), _shape_of(record.vertices, record.polygons, doorways))
        mesh = self._dressed(shape, record.surfaces, outfit)
        return meshes.turning(mesh, detail.facing) if detail.facing > meshes.FIXED else mesh

    def cell(self, cell: EnvCell, structure: CellStructure) -> Mesh:
        """In the cell's own frame."""
        shape = self._shapes.get((cell.environment, cell.structure))
        if shape is None:
            bare = (key for key, polygon in structure.polygons.items() if not polygon.front_uvs)
            shape = _shape_of(
                structure.vertices, structure.polygons, set(structure.portals).intersection(bare)
            )
            self._keep((cell.environment, cell.structure), shape)
        return self._dressed(shape, cell.surfaces, _AS_IT_IS)

    def _levels_up_to(self, gfx_obj: int, distance: float) -> list[Detail]:
        record = self.dats.gfx_obj(gfx_obj)
        info = self.dats.degrade_info(record.degrade_info) if record else None
        if not (info and info.levels):
            return [Detail(gfx_obj)]
        levels = []
        # A level that reaches 0 m is never drawn. Retail hides editor's markers and invisible ledges so.
        for level in info.levels:
            if level.ideal_distance > 0 or level.greatest_distance > 0:
                levels.append(Detail(level.gfx_obj, level.mode))
                if level.ideal_distance > distance - _FULL_DETAIL_WITHIN:
                    break
        return levels or [Detail(0)]

    def _keep(self, key: tuple[int, int], shape: Shape) -> Shape:
        self._shapes.put(key, shape, 1000 + 2 * shape.vertices.nbytes)
        return shape

    def _dressed(self, shape: Shape, surfaces: Sequence[int], outfit: Outfit) -> Mesh:
        if not shape.faces:
            return Mesh()
        materials = self.materials.for_part(surfaces, shape.faces, outfit)
        vertices = shape.vertices.copy()
        packed = np.array([material.packed for material in materials], np.float32)
        vertices[:, meshes.MATERIAL] = packed[shape.face_of_vertex]
        layers = [[meshes.NO_INDICES] for _ in Layer]
        for material, triangles in zip(materials, shape.triangles, strict=True):
            if material.opacity > 0:
                layers[material.layer].append(triangles)
        tiles = frozenset(
            tile for material in materials for tile in (material.tile, material.palette) if tile
        )
        return Mesh(vertices, tuple(np.concatenate(layer) for layer in layers), tiles)


def _shape_of(
    vertices: Mapping[int, Vertex], polygons: Mapping[int, Polygon], left_out: Collection[int]
) -> Shape:
    faces: dict[tuple[int, bool], int] = {}
    rows: dict[tuple[float, ...], int] = {}  # a vertex's face, side, position, normal and UV, to its index
    triangles: dict[int, list[int]] = defaultdict(list)
    for key, polygon in polygons.items():
        for surface, repeats, uvs, sign in _sides(polygon) if key not in left_out else ():
            face = faces.setdefault((surface, repeats), len(faces))
            corners = []
            for vertex_key, uv_index in zip_longest(polygon.vertices, uvs, fillvalue=0):
                vertex = vertices[vertex_key]
                uv = vertex.uvs[uv_index] if uv_index < len(vertex.uvs) else (0.0, 0.0)
                normal = vertex.normal if any(vertex.normal) else polygon.plane[:3]
                corners.append(rows.setdefault((face, sign, *vertex.position, *normal, *uv), len(rows)))
            first, *rim = corners[::sign]
            for second, third in pairwise(rim):
                triangles[face] += (first, second, third)
    table = np.nan_to_num(np.array(list(rows), np.float32).reshape(-1, 10), posinf=0.0, neginf=0.0)
    packed = np.zeros((len(table), meshes.COLUMNS), np.float32)
    packed[:, meshes.POSITION] = table[:, 2:5]
    packed[:, meshes.NORMAL] = table[:, 5:8] * table[:, 1:2]
    packed[:, meshes.UV] = table[:, 8:]
    by_face = [np.array(triangles[face], np.uint32) for face in faces.values()]
    return Shape(packed, list(faces), table[:, 0].astype(np.intp), by_face)


def _sides(polygon: Polygon) -> Iterable[tuple[int, bool, tuple[int, ...], int]]:
    """For each drawn side: its surface, whether that repeats, its UVs, and 1 for the front or -1."""
    front = polygon.front_surface, bool(polygon.stippling & records.REPEAT_FRONT), polygon.front_uvs
    yield (*front, 1)
    if polygon.sides == records.TWO_SIDED:
        yield (*front, -1)
    elif polygon.sides == records.OWN_BACK:
        yield polygon.back_surface, bool(polygon.stippling & records.REPEAT_BACK), polygon.back_uvs, -1
