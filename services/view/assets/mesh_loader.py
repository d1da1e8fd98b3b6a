"""Triangulates the DATs' models and indoor cells into meshes, and chooses their level of detail."""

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
from services.view.array_math import Array
from services.view.assets import meshes
from services.view.assets.materials import MaterialOverrides, Materials, RenderPass
from services.view.assets.meshes import RenderMesh

GEOMETRY_CACHE_BYTES: Final = 16 << 20
PLACEHOLDER_SIDE: Final = 0.6

_FULL_DETAIL_WITHIN: Final = 50.0  # metres that count as no distance when a level of detail is chosen
_NO_OVERRIDES: Final = MaterialOverrides()


class LodLevel(NamedTuple):
    gfx_obj: int
    facing: int = meshes.FIXED


class _Geometry(NamedTuple):
    """Triangles not yet given their materials. A face is a surface's index and whether it repeats."""

    vertices: Array
    faces: list[tuple[int, bool]]
    face_of_vertex: Array
    triangles: list[Array]  # by face


class MeshLoader:
    def __init__(self, dats: Dats, materials: Materials) -> None:
        self.dats, self.materials = dats, materials
        self._geometries: Cache[tuple[int, int], _Geometry] = Cache(GEOMETRY_CACHE_BYTES)

    def placeholder(self) -> RenderMesh:
        return meshes.cube(PLACEHOLDER_SIDE, self.materials.placeholder)

    def lod_levels(self, parts: Sequence[int], distance: float = 0.0) -> list[LodLevel]:
        """What to draw for each part of a model from that far away; a GfxObj of 0 is nothing.

        A model vanishes whole or not at all, so that no forest is left as bare trunks.
        """
        levels = [self._levels_up_to(part, distance) for part in parts]
        if not any(part[-1].gfx_obj for part in levels):
            return [LodLevel(0)] * len(parts)
        return [next((level for level in reversed(part) if level.gfx_obj), LodLevel(0)) for part in levels]

    def is_drawn(self, model: int, part: int | None = None) -> bool:
        """Whether that part of a model shows from nearby; or, with no part named, whether any does."""
        setup = self.dats.setup(model)
        if setup is None:
            return True  # as a placeholder
        parts = setup.parts if part is None else setup.parts[part : part + 1]
        return any(detail.gfx_obj for detail in self.lod_levels(parts))

    def part(self, detail: LodLevel, overrides: MaterialOverrides = _NO_OVERRIDES) -> RenderMesh:
        record = self.dats.gfx_obj(detail.gfx_obj)
        if record is None:
            return self.placeholder() if detail.gfx_obj else RenderMesh()
        geometry = self._geometries.get((record.id, 0))
        if geometry is None:
            nodes = record.drawing_bsp.walk() if record.drawing_bsp else ()
            doorways = {polygon for node in nodes for polygon, _ in node.portals}
            geometry = self._cache((record.id, 0), _triangulate(record.vertices, record.polygons, doorways))
        mesh = self._with_materials(geometry, record.surfaces, overrides)
        return meshes.billboard(mesh, detail.facing) if detail.facing > meshes.FIXED else mesh

    def cell(self, cell: EnvCell, structure: CellStructure) -> RenderMesh:
        """An indoor cell's walls, floor and ceiling, in the cell's own frame."""
        geometry = self._geometries.get((cell.environment, cell.structure))
        if geometry is None:
            bare = (key for key, polygon in structure.polygons.items() if not polygon.front_uvs)
            geometry = _triangulate(
                structure.vertices, structure.polygons, set(structure.portals).intersection(bare)
            )
            self._cache((cell.environment, cell.structure), geometry)
        return self._with_materials(geometry, cell.surfaces, _NO_OVERRIDES)

    def _levels_up_to(self, gfx_obj: int, distance: float) -> list[LodLevel]:
        record = self.dats.gfx_obj(gfx_obj)
        info = self.dats.degrade_info(record.degrade_info) if record else None
        if not (info and info.levels):
            return [LodLevel(gfx_obj)]
        levels = []
        # A level that reaches 0 m is never drawn. Retail hides editor's markers and invisible ledges so.
        for level in info.levels:
            if level.ideal_distance > 0 or level.greatest_distance > 0:
                levels.append(LodLevel(level.gfx_obj, level.mode))
                if level.ideal_distance > distance - _FULL_DETAIL_WITHIN:
                    break
        return levels or [LodLevel(0)]

    def _cache(self, key: tuple[int, int], geometry: _Geometry) -> _Geometry:
        self._geometries.put(key, geometry, 1000 + 2 * geometry.vertices.nbytes)
        return geometry

    def _with_materials(
        self, geometry: _Geometry, surfaces: Sequence[int], overrides: MaterialOverrides
    ) -> RenderMesh:
        if not geometry.faces:
            return RenderMesh()
        materials = self.materials.for_part(surfaces, geometry.faces, overrides)
        vertices = geometry.vertices.copy()
        packed = np.array([material.packed for material in materials], np.float32)
        vertices[:, meshes.MATERIAL] = packed[geometry.face_of_vertex]
        indices_by_pass = [[meshes.NO_INDICES] for _ in RenderPass]
        for material, triangles in zip(materials, geometry.triangles, strict=True):
            if material.opacity > 0:
                indices_by_pass[material.render_pass].append(triangles)
        tiles = frozenset(
            tile for material in materials for tile in (material.tile, material.palette) if tile
        )
        return RenderMesh(
            vertices, tuple(np.concatenate(render_pass) for render_pass in indices_by_pass), tiles
        )


def _triangulate(
    vertices: Mapping[int, Vertex], polygons: Mapping[int, Polygon], left_out: Collection[int]
) -> _Geometry:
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
    return _Geometry(packed, list(faces), table[:, 0].astype(np.intp), by_face)


def _sides(polygon: Polygon) -> Iterable[tuple[int, bool, tuple[int, ...], int]]:
    """For each drawn side: its surface, whether that repeats, its UVs, and 1 for the front or -1."""
    front = polygon.front_surface, bool(polygon.stippling & records.REPEAT_FRONT), polygon.front_uvs
    yield (*front, 1)
    if polygon.sides == records.TWO_SIDED:
        yield (*front, -1)
    elif polygon.sides == records.OWN_BACK:
        yield polygon.back_surface, bool(polygon.stippling & records.REPEAT_BACK), polygon.back_uvs, -1
