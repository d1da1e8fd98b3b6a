"""Makes indoor cells from a plan of rectangular rooms, with an opening wherever two rooms touch."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from common.dat import cells
from common.dat.cells import CellPortal, EnvCell, Static
from common.dat.meshes import CellStructure, Environment, plane_through, sphere_around
from common.geometry import Frame, Vec3
from practice_realm.island.modelling.asset_catalog import AssetCatalog, MeshParts
from practice_realm.island.modelling.bsp import cell_tree
from practice_realm.island.modelling.primitives import FaceMaterial, MeshFace, flat

PORTAL_FLAGS: Final = cells.EXACT_MATCH | cells.LEADS_BEHIND  # our portals all face into their own cell

_SOUTH, _EAST, _NORTH, _WEST = range(4)


class RoomMaterials(NamedTuple):
    floor: FaceMaterial
    walls: FaceMaterial
    ceiling: FaceMaterial


class Room(NamedTuple):
    west: float
    south: float
    east: float
    north: float
    floor: float  # at the south end
    height: float
    materials: RoomMaterials
    furniture: tuple[Static, ...] = ()  # in the plan's frame
    climb: float = 0.0  # from the south end to the north

    def floor_at(self, y: float) -> float:
        return self.floor + self.climb * (y - self.south) / (self.north - self.south)

    def wall(self, side: int) -> tuple[float, float, float]:
        """Where that wall stands, and where it begins and ends from left to right as seen from inside."""
        west, south, east, north = self[:4]
        return ((south, east, west), (east, north, south), (north, west, east), (west, south, north))[side]

    def on_wall(self, side: int, along: float, up: float) -> Vec3:
        x, y = (self.wall(side)[0], along) if side in (_EAST, _WEST) else (along, self.wall(side)[0])
        return (x, y, self.floor_at(y) + up)


class _Opening(NamedTuple):
    side: int
    to: int | None  # a room's number; None is outdoors
    left: float
    right: float
    height: float


def make_cells(
    catalog: AssetCatalog, rooms: Sequence[Room], first_cell: int, frame: Frame, front_door: bool
) -> list[EnvCell]:
    """With `front_door`, the first room's whole south side is open to the outdoors, as its portal 0."""
    openings = [list(_openings(rooms, number, front_door)) for number in range(len(rooms))]
    environment, first = catalog.new_id(0x0D), first_cell & 0xFFFF
    structures, made = {}, []
    for number, room in enumerate(rooms):
        parts = MeshParts(catalog)
        structures[number] = structure = _structure(parts, room, openings[number])
        portals = [
            CellPortal(PORTAL_FLAGS, polygon, cells.OUTDOORS, 0)
            if opening.to is None
            else CellPortal(
                PORTAL_FLAGS,
                polygon,
                first + opening.to,
                [back.to for back in openings[opening.to]].index(number),
            )
            for opening, polygon in zip(openings[number], structure.portals, strict=True)
        ]
        made.append(
            EnvCell(
                id=first_cell + number,
                flags=(cells.SEEN_OUTSIDE if front_door else 0)
                | (cells.HAS_STATICS if room.furniture else 0),
                surfaces=tuple(parts.surfaces),
                environment=environment,
                structure=number,
                frame=frame,
                portals=tuple(portals),
                visible_cells=tuple(first + other for other in _in_sight(openings, number)),
                statics=tuple(Static(model, frame.holding(place)) for model, place in room.furniture),
            )
        )
    catalog.add(Environment(environment, structures))
    return made


def _openings(rooms: Sequence[Room], number: int, front_door: bool) -> Iterator[_Opening]:
    room = rooms[number]
    if front_door and number == 0:
        yield _Opening(_SOUTH, None, room.east, room.west, room.height)
    for side in range(4):
        line, left, right = room.wall(side)
        for other_number, other in enumerate(rooms):
            other_line, *ends = other.wall(side ^ 2)
            low, high = max(min(left, right), min(ends)), min(max(left, right), max(ends))
            level = room.on_wall(side, low, 0.0)[2] == other.on_wall(side ^ 2, low, 0.0)[2]
            if line == other_line and low < high and level:
                span = (low, high) if left < right else (high, low)
                yield _Opening(side, other_number, *span, min(room.height, other.height))


def _in_sight(openings: list[list[_Opening]], number: int) -> list[int]:
    """The rooms within five doorways, which is as far as any of our plans lets one see."""
    seen = {number}
    for _ in range(5):
        seen |= {opening.to for room in seen for opening in openings[room] if opening.to is not None}
    return sorted(seen - {number})


def _structure(parts: MeshParts, room: Room, openings: list[_Opening]) -> CellStructure:
    def oblong(side: int, left: float, right: float, low: float, high: float) -> MeshFace:
        corners = ((left, low), (right, low), (right, high), (left, high))
        return flat([room.on_wall(side, along, up) for along, up in corners], room.materials.walls)

    floor = [room.on_wall(side, room.wall(side)[2], 0.0) for side in range(4)]
    ceiling = [(x, y, z + room.height) for x, y, z in reversed(floor)]
    faces = [flat(floor, room.materials.floor), flat(ceiling, room.materials.ceiling)]
    hull = [face.points for face in faces]
    for side in range(4):
        _, left, right = room.wall(side)
        hull.append(oblong(side, left, right, 0.0, room.height).points)
        spans = [(left, right, 0.0)]
        opening = next((opening for opening in openings if opening.side == side), None)
        if opening:
            spans = [
                (left, opening.left, 0.0),
                (opening.left, opening.right, opening.height),
                (opening.right, right, 0.0),
            ]
        faces += [
            oblong(side, start, end, low, room.height)._replace(hollow=opening is not None)
            for start, end, low in spans
            if start != end and low < room.height
        ]
    polygons = parts.drawn(faces)
    portals = tuple(range(len(polygons), len(polygons) + len(openings)))
    for key, opening in zip(portals, openings, strict=True):
        polygons[key] = parts.untextured(
            oblong(opening.side, opening.left, opening.right, 0.0, opening.height)
        )
    # Beyond an open end the next room may be wider or higher, so nothing behind a passage's walls is solid.
    passage = any(
        opening.height == room.height and (opening.left, opening.right) == room.wall(opening.side)[1:]
        for opening in openings
    )
    physics, physics_bsp = parts.solid([face._replace(hollow=face.hollow or passage) for face in faces])
    walls = cell_tree([plane_through(points) for points in hull])
    return CellStructure(
        parts.vertices, polygons, portals, walls, physics, physics_bsp, None, sphere_around(floor + ceiling)
    )
