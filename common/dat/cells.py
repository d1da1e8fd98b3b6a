"""The cell file's records. Every frame in them is relative to the landblock, even within an indoor cell."""

import struct
from typing import Final, NamedTuple

from msgspec import Struct

from common.binary import Reader
from common.dat import fields
from common.geometry import Frame

VERTICES_PER_SIDE: Final = 9
OUTDOORS: Final = 0xFFFF  # as a portal's other cell

# CellPortal flags
EXACT_MATCH: Final = 1
LEADS_BEHIND: Final = 2  # the other cell is behind the portal's polygon, not in front

# EnvCell.flags
SEEN_OUTSIDE: Final = 1
HAS_STATICS: Final = 2
RESTRICTED: Final = 8

CELL_HEAD: Final = struct.Struct("<IIIBBH")
FOUR_SHORTS: Final = struct.Struct("<4H")


class Landblock(Struct, frozen=True, gc=False):
    """Vertex (i, j), with i eastward, is item 9i + j."""

    id: int
    has_info: bool
    terrain: tuple[int, ...]  # bits 0 and 1 road, 2 to 6 terrain type, 11 to 15 scenery number
    heights: bytes  # indices into the region's height table


class Static(NamedTuple):
    model: int  # a Setup or a GfxObj
    frame: Frame


class BuildingPortal(NamedTuple):
    flags: int
    other_cell: int  # the low word, as are all the cell numbers in these records
    other_portal: int
    visible_cells: tuple[int, ...]


class Building(NamedTuple):
    model: int
    frame: Frame
    leaf_count: int
    portals: tuple[BuildingPortal, ...]


class LandblockInfo(Struct, frozen=True, gc=False):
    id: int
    cell_count: int  # indoor cells run from 0x100 up
    statics: tuple[Static, ...] = ()
    buildings: tuple[Building, ...] = ()
    restrictions: dict[int, int] = {}  # whole cell id to the object that guards it


class CellPortal(NamedTuple):
    flags: int
    polygon: int  # a key into the cell structure's drawn polygons
    other_cell: int
    other_portal: int


class EnvCell(Struct, frozen=True, gc=False):
    id: int
    flags: int
    surfaces: tuple[int, ...]  # whole ids
    environment: int  # likewise
    structure: int
    frame: Frame
    portals: tuple[CellPortal, ...]
    visible_cells: tuple[int, ...]
    statics: tuple[Static, ...] = ()
    restriction: int = 0

    @property
    def seen_outside(self) -> bool:
        return bool(self.flags & SEEN_OUTSIDE)


def read_landblock(r: Reader) -> Landblock:
    count = VERTICES_PER_SIDE**2
    landblock = Landblock(r.u32(), r.u32() != 0, fields.u16s(r, count), r.take(count))
    r.align()
    return landblock


def read_landblock_info(r: Reader) -> LandblockInfo:
    id, cell_count = r.u32(), r.u32()
    statics = fields.listed(r, _read_static)
    building_count, flags = r.u16(), r.u16()
    buildings = fields.several(r, building_count, _read_building)
    restrictions = {}
    if flags & 1:
        count, _buckets = r.u16(), r.u16()
        restrictions = dict(fields.several(r, count, lambda r: (r.u32(), r.u32())))
    return LandblockInfo(id, cell_count, statics, buildings, restrictions)


def read_env_cell(r: Reader) -> EnvCell:
    id, flags, _, surface_count, portal_count, visible_count = r.unpack(CELL_HEAD)
    return EnvCell(
        id,
        flags,
        surfaces=tuple([0x08000000 | number for number in fields.u16s(r, surface_count)]),
        environment=0x0D000000 | r.u16(),
        structure=r.u16(),
        frame=fields.frame(r),
        portals=fields.several(r, portal_count, lambda r: CellPortal(*r.unpack(FOUR_SHORTS))),
        visible_cells=fields.u16s(r, visible_count),
        statics=fields.listed(r, _read_static) if flags & HAS_STATICS else (),
        restriction=r.u32() if flags & RESTRICTED else 0,
    )


def _read_static(r: Reader) -> Static:
    return Static(r.u32(), fields.frame(r))


def _read_building(r: Reader) -> Building:
    return Building(r.u32(), fields.frame(r), r.u32(), fields.listed(r, _read_building_portal))


def _read_building_portal(r: Reader) -> BuildingPortal:
    flags, cell, portal, visible_count = r.unpack(FOUR_SHORTS)
    visible = fields.u16s(r, visible_count)
    r.align()
    return BuildingPortal(flags, cell, portal, visible)
