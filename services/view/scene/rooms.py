"""A landblock's indoor cells, and which of them are in sight."""

from collections.abc import Generator, Iterable, Iterator
from typing import Final, NamedTuple

import numpy as np

from common.geometry import Vec3, dot, subtract
from common.position import block_corner
from common.world.atlas import Block
from common.world.indoors import Cell
from services.view import arrays
from services.view.arrays import Array
from services.view.art import meshes
from services.view.art.fixtures import Fixture, bake
from services.view.art.meshes import Mesh
from services.view.art.models import Models
from services.view.camera import Viewpoint
from services.view.gpu import Gpu
from services.view.scene.batch import Batch

_MOST_VISITS: Final = 2000  # in one search, whatever the portals claim
_IN_THE_DOORWAY: Final = 0.05  # metres from a portal's plane within which it fills the view
_LAMP_REACH: Final = 1.6  # times a light's falloff


class _Window(NamedTuple):
    """A part of the screen, which runs from -1 to 1."""

    left: float = -1.0
    bottom: float = -1.0
    right: float = 1.0
    top: float = 1.0


class Rooms:
    def __init__(self, gpu: Gpu, block: Block, pieces: dict[int, Mesh], lamps: Array) -> None:
        self.batch = Batch(gpu, pieces)
        self.built = len(pieces)  # how many of the cells
        self.lamps = lamps  # a row each: position in the landblock, reach, red, green, blue
        self._cells = block.cells
        self._corner = (*block_corner(block.id), 0.0)
        self._portals: dict[int, Array] = {}
        cells = block.cells.values()
        self._ids = np.array(list(block.cells))
        self._bounds = np.array([(*cell.bounds.centre, cell.bounds.radius) for cell in cells])
        self._open_to_sky = np.array([is_seen_outside(cell) for cell in cells])

    def seen_from_outside(self, view: Viewpoint, every: bool = False) -> list[int]:
        """Those in the field of view that daylight reaches; or, for an eye in the rock, `every` one."""
        in_view = view.sees(self._bounds[:, :3] + subtract(self._corner, view.eye), self._bounds[:, 3])
        return list(self._ids[in_view if every else in_view & self._open_to_sky].tolist())

    def seen_from(self, start: Cell, view: Viewpoint) -> tuple[set[int], bool]:
        """The cells that show through the portals from this one, and whether the outdoors does."""
        eye = subtract(view.eye, self._corner)
        windows, outdoors = {start.id: _Window()}, False
        waiting = [start]
        for _ in range(_MOST_VISITS):
            if not waiting:
                break
            cell = waiting.pop()
            for beyond, window in self._ways_on(cell, windows[cell.id], eye, view):
                if beyond is None:
                    outdoors = True
                elif beyond in self._cells:
                    wider = _around(window, windows.get(beyond, window))
                    if wider != windows.get(beyond):
                        windows[beyond] = wider
                        waiting.append(self._cells[beyond])
        return set(windows), outdoors

    def _ways_on(
        self, cell: Cell, window: _Window, eye: Vec3, view: Viewpoint
    ) -> Iterator[tuple[int | None, _Window]]:
        if cell.id not in self._portals:
            points = [cell.frame.to_outer(point) for way in cell.openings for point in way.polygon.points]
            self._portals[cell.id] = np.reshape(points, (-1, 3))
        projected = iter(view.project(self._portals[cell.id] - eye).tolist())
        for way in cell.openings:
            corners = [next(projected) for _ in way.polygon.points]
            beyond_by = dot(way.plane[:3], eye) + way.plane[3]
            if abs(beyond_by) < _IN_THE_DOORWAY:
                yield way.to, window
            elif beyond_by < 0 and (narrowed := _narrowed(window, corners)):
                yield way.to, narrowed


def build_rooms(
    gpu: Gpu, models: Models, block: Block, cells: Iterable[Cell]
) -> Generator[None, None, Rooms]:
    pieces, lamps = {}, []
    for cell in cells:
        walls = models.cell(cell.record, cell.structure)
        walls = meshes.placed(walls, arrays.frames_array([cell.frame]))
        yield
        furniture = yield from bake(models, (Fixture(*static) for static in cell.record.statics))
        pieces[cell.id] = meshes.join([walls, furniture])
        for static in cell.statics:
            setup = models.dats.setup(static.model)
            for light in setup.lights.values() if setup else ():
                colour = np.frombuffer(light.colour.to_bytes(3, "big"), np.uint8) / 255
                lamps.append(
                    (*static.frame.to_outer(light.frame.origin), light.falloff * _LAMP_REACH, *colour)
                )
    table = np.reshape(lamps, (-1, 7))
    return Rooms(gpu, block, pieces, table[np.isfinite(table).all(axis=1) & (table[:, 3] > 0)])


def is_seen_outside(cell: Cell) -> bool:
    return cell.record.seen_outside or any(way.to is None for way in cell.openings)


def _narrowed(window: _Window, corners: list[list[float]]) -> _Window | None:
    """The part of a window that a polygon, in clip coordinates, covers."""
    points = [(x / w, y / w) for x, y, _, w in corners if w > 1e-3]
    for (x, y, _, w), (last_x, last_y, _, last_w) in zip(corners, corners[-1:] + corners, strict=False):
        if (w > 1e-3) != (last_w > 1e-3):  # the edge passes beside the eye, and so leaves the screen
            part = (w - 1e-3) / (w - last_w)
            points.append(((x + (last_x - x) * part) * 1e3, (y + (last_y - y) * part) * 1e3))
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    left, right = max(window.left, min(xs)), min(window.right, max(xs))
    bottom, top = max(window.bottom, min(ys)), min(window.top, max(ys))
    return _Window(left, bottom, right, top) if left < right and bottom < top else None


def _around(a: _Window, b: _Window) -> _Window:
    return _Window(min(a.left, b.left), min(a.bottom, b.bottom), max(a.right, b.right), max(a.top, b.top))
