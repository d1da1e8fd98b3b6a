"""Indoor cells, placed within their landblock."""

from typing import Final, NamedTuple

from msgspec import Struct

from common.dat.bsp import BspNode
from common.dat.cells import LEADS_BEHIND, OUTDOORS, EnvCell
from common.dat.fields import Plane, Sphere
from common.dat.meshes import CellStructure, Polygon
from common.geometry import EPSILON, Frame, dot, normalized, rotate
from common.world.shapes import Placed

_TOUCHING: Final = 0.01


class Opening(NamedTuple):
    """A portal: the way from a cell to its neighbour."""

    to: int | None  # a whole cell id; None is outdoors
    plane: Plane  # within the landblock, with the neighbour in front
    polygon: Polygon  # within the cell's frame


class Cell(Struct, frozen=True, gc=False, eq=False):
    """All but `record` and `structure` is within the landblock, as are the points that the methods take."""

    id: int
    record: EnvCell
    structure: CellStructure
    frame: Frame
    walls: tuple[Plane, ...]  # the cell is what lies in front of them all
    openings: tuple[Opening, ...]
    statics: tuple[Placed, ...]
    bounds: Sphere

    def holds(self, x: float, y: float, z: float) -> bool:
        for nx, ny, nz, d in self.walls:  # noqa: SIM110 (twice as fast as all())
            if not nx * x + ny * y + nz * z + d >= -EPSILON:
                return False
        return True

    def touches(self, x: float, y: float, z: float, radius: float) -> bool:
        reach = -radius - _TOUCHING
        for nx, ny, nz, d in self.walls:  # noqa: SIM110
            if not nx * x + ny * y + nz * z + d > reach:
                return False
        return True

    @property
    def visible_cells(self) -> list[int]:
        """The whole ids of the other cells that can be seen from this one."""
        return [self.id & 0xFFFF0000 | number for number in self.record.visible_cells]


def place_cell(id: int, record: EnvCell, structure: CellStructure, statics: tuple[Placed, ...]) -> Cell:
    frame = Frame(record.frame.origin, normalized(record.frame.rotation))
    walls = []
    node: BspNode | None = structure.cell_bsp
    while node and not node.leaf:
        walls.append(_to_outer(frame, node.plane, 1.0))
        node = node.front
    openings = [
        Opening(
            None if portal.other_cell == OUTDOORS else id & 0xFFFF0000 | portal.other_cell,
            _to_outer(frame, polygon.plane, -1.0 if portal.flags & LEADS_BEHIND else 1.0),
            polygon,
        )
        for portal in record.portals
        if (polygon := structure.polygons.get(portal.polygon))
    ]
    bounds = Sphere(frame.to_outer(structure.bounds.centre), structure.bounds.radius)
    return Cell(id, record, structure, frame, tuple(walls), tuple(openings), statics, bounds)


def _to_outer(frame: Frame, plane: Plane, sign: float) -> Plane:
    normal = rotate(frame.rotation, (sign * plane[0], sign * plane[1], sign * plane[2]))
    return (*normal, sign * plane[3] - dot(normal, frame.origin))
