"""The meshes of a landblock's indoor cells, built in sections so that the nearest can show first."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Final

import numpy as np

from common.geometry import Vec3, subtract
from common.position import block_corner
from common.world.indoors import Cell
from common.world.static_world import LandblockContents
from services.view import array_math
from services.view.array_math import Array
from services.view.assets import meshes
from services.view.assets.mesh_loader import MeshLoader
from services.view.assets.meshes import RenderMesh
from services.view.assets.static_meshes import StaticInstance, bake
from services.view.gpu import Gpu
from services.view.scene.batch import Batch
from services.view.scene.portal_culling import PortalCuller
from services.view.viewpoint import Viewpoint

# A section is one draw call, and goes to the graphics card within one frame.
SECTION_CELLS: Final = 128
SECTION_VERTICES: Final = 60_000

_LAMP_REACH: Final = 1.6  # times a light's falloff


class Interior:
    def __init__(self, gpu: Gpu, loader: MeshLoader, block: LandblockContents) -> None:
        self._gpu, self._loader = gpu, loader
        self.portals = PortalCuller(block)
        self.batches: list[Batch] = []  # the sections with something to show
        self.lamps: Array = np.zeros((0, 7))  # a row each: position in the landblock, reach, red, green, blue
        self._cells = list(block.cells.values())
        self._corner = (*block_corner(block.id), 0.0)
        self._sections: dict[int, Batch] = {}  # by cell
        self._ids = np.array(list(block.cells))
        bounds = np.array([(*cell.bounds.centre, cell.bounds.radius) for cell in self._cells])
        self._bounds = np.nan_to_num(bounds, posinf=0.0, neginf=0.0)
        self._open_to_sky = np.array([is_seen_outside(cell) for cell in self._cells])
        self._built = np.zeros(len(self._cells), bool)

    def nearest_missing(self, point: Vec3, every: bool) -> tuple[float, list[int]]:
        """The distance from a point in the world to the nearest unbuilt cell, and a section around it.

        Without `every`, only the cells that daylight reaches count.
        """
        missing = np.flatnonzero(~self._built & (self._open_to_sky | every))
        if not len(missing):
            return math.inf, []
        centres, radii = self._bounds[missing, :3], self._bounds[missing, 3]
        ranges = np.linalg.norm(centres - subtract(point, self._corner), axis=1) - radii
        around = np.argsort(np.linalg.norm(centres - centres[ranges.argmin()], axis=1))
        return float(ranges.min()), missing[around[:SECTION_CELLS]].tolist()

    def build(self, section: list[int]) -> Iterator[None]:
        """Builds a section from `nearest_missing`, up to SECTION_VERTICES. It yields between models."""
        pieces, lamps, vertices = {}, list[tuple[float, ...]](), 0
        furniture_at_rest: dict[int, RenderMesh] = {}
        for number in section:
            cell = self._cells[number]
            walls = self._loader.cell(cell.record, cell.structure)
            walls = meshes.transformed(walls, array_math.frames_array([cell.frame]))
            yield
            statics = (StaticInstance(*static) for static in cell.record.statics)
            furniture = yield from bake(self._loader, statics, at_rest=furniture_at_rest)
            pieces[cell.id] = meshes.join([walls, furniture])
            lamps += _lamps_in(self._loader, cell)
            if (vertices := vertices + len(pieces[cell.id].vertices)) > SECTION_VERTICES:
                break
        self._sections |= dict.fromkeys(pieces, Batch(self._gpu, pieces))
        self._built[section[: len(pieces)]] = True
        table = np.reshape(lamps, (-1, 7))
        self.lamps = np.concatenate([self.lamps, table[np.isfinite(table).all(axis=1) & (table[:, 3] > 0)]])
        yield

    def show(self, cells: Iterable[int]) -> None:
        """Set `batches` to draw just those of these cells that have been built."""
        by_section = defaultdict(list)
        for id in sorted(cells):
            if section := self._sections.get(id):
                by_section[section].append(id)
        for section, ids in by_section.items():
            section.show(ids)
        self.batches = list(by_section)

    def seen_from_outside(self, view: Viewpoint, every: bool = False) -> list[int]:
        """The cells in the frustum that daylight reaches. `every` is for a camera that is underground."""
        in_view = view.sees(self._bounds[:, :3] + subtract(self._corner, view.eye), self._bounds[:, 3])
        return list(self._ids[in_view if every else in_view & self._open_to_sky].tolist())


def is_seen_outside(cell: Cell) -> bool:
    return cell.record.seen_outside or any(way.to is None for way in cell.openings)


def _lamps_in(loader: MeshLoader, cell: Cell) -> Iterator[tuple[float, ...]]:
    for static in cell.statics:
        setup = loader.dats.setup(static.model)
        for light in setup.lights.values() if setup else ():
            colour = np.frombuffer(light.colour.to_bytes(3, "big"), np.uint8) / 255
            yield *static.frame.to_outer(light.frame.origin), light.falloff * _LAMP_REACH, *colour
