"""The broad phase against the static world: the shapes near each 2 m cube, gathered once and cached."""

from typing import Final

from common.geometry import EPSILON
from common.position import blocks_around, is_indoors
from common.world.indoors import Cell
from services.sim.physics.collider import Collider
from services.sim.physics.landblock_manager import LandblockManager
from services.sim.physics.loaded_landblock import LoadedLandblock, has_exit
from services.sim.physics.shapes import WorldShape
from services.sim.physics.solids import Box

CUBE: Final = 2.0
_REMEMBERED: Final = 1500  # for each landblock
_MOST_ROOMS: Final = 64


class NearbyShapes:
    """The rooms and static shapes that a collider could touch from anywhere in one cube."""

    def __init__(self) -> None:
        self.rooms: list[tuple[LoadedLandblock, Cell]] = []  # the body's own comes first
        self.exits: list[tuple[LoadedLandblock, Cell]] = []  # those of them that open to the outdoors
        self.indoor_shapes: list[WorldShape] = []
        self.all_shapes: list[WorldShape] = []

    def room_holding(self, x: float, y: float, z: float) -> Cell | None:
        for block, room in self.rooms:
            if room.holds(x - block.west, y - block.south, z):
                return room
        return None

    def in_exit(self, x: float, y: float, z: float, radius: float) -> bool:
        """Whether a sphere reaches out of doors. Until it does, terrain and outer walls are ignored."""
        for block, room in self.exits:
            px, py = x - block.west, y - block.south
            for to, (nx, ny, nz, d), _ in room.openings:
                near = to is None and abs(nx * px + ny * py + nz * z + d) < radius + EPSILON
                if near and room.touches(px, py, z, radius):
                    return True
        return False


class NearbyShapeCache:
    def __init__(self, land: LandblockManager) -> None:
        self._land = land
        self._known: dict[int, dict[tuple[int, float, float, float, float, float], NearbyShapes]] = {}
        self.nothing = NearbyShapes()
        self.gathered = 0  # cubes so far, which the planner counts as work
        land.on_change = self._forget

    def around(self, cell: int, x: float, y: float, z: float, collider: Collider) -> NearbyShapes:
        """The shapes near a collider in this cell, whose lower sphere is centred at this point."""
        if not is_indoors(cell) and not self._land.statics.near(x, y, collider.reach):
            return self.nothing
        known = self._known.get(cell >> 16)
        if known is None:
            known = self._known[cell >> 16] = {}
        i, j, k = x // CUBE, y // CUBE, z // CUBE
        key = (cell if is_indoors(cell) else 0, i, j, k, collider.reach, collider.span)
        nearby = known.get(key)
        if nearby is None:
            if len(known) >= _REMEMBERED:
                self._forget(cell >> 16)
            box = Box(
                (i + 0.5) * CUBE,
                (j + 0.5) * CUBE,
                (k + 0.5) * CUBE,
                collider.reach + CUBE / 2,
                collider.span + CUBE / 2,
            )
            nearby = known[key] = self._gather(cell, box)
            self.gathered += 1
        return nearby

    def _forget(self, landblock: int) -> None:
        for neighbour in blocks_around(landblock, 1):
            self._known.pop(neighbour, None)
        if block := self._land.loaded.get(landblock):
            block.solids.clear()

    def _gather(self, cell: int, box: Box) -> NearbyShapes:
        nearby = NearbyShapes()
        block = self._land.block(cell >> 16)
        room = block.contents.cells.get(cell) if block else None
        if block and room:
            _add_rooms(nearby, block, room, box)
        outdoor_shapes: list[WorldShape] = []
        if not is_indoors(cell) or nearby.exits:
            for static in self._land.statics.near(box.x, box.y, box.half_width) or ():
                source = static.source
                if max(abs(static.x - box.x), abs(static.y - box.y)) > box.half_width + static.radius:
                    continue
                if not isinstance(source, Cell):
                    outdoor_shapes += static.block.solid(source).shapes_in(box)
                elif static.block.overlaps(source, box):
                    _add_rooms(nearby, static.block, source, box)
        for block, room in nearby.rooms:
            nearby.indoor_shapes += block.solid(room).shapes_in(box)
        nearby.indoor_shapes += _indoor_statics(nearby, box)
        ordered = (
            (nearby.indoor_shapes, outdoor_shapes)
            if is_indoors(cell)
            else (outdoor_shapes, nearby.indoor_shapes)
        )
        nearby.all_shapes = ordered[0] + ordered[1]
        return nearby


def _add_rooms(nearby: NearbyShapes, block: LoadedLandblock, first: Cell, box: Box) -> None:
    """Add a room and those that its portals lead to within the box. Mere neighbours in space do not count."""
    rooms = nearby.rooms
    seen = {room.id for _, room in rooms}
    queue = [] if first.id in seen else [first]
    seen.add(first.id)
    for room in queue:
        if len(rooms) >= _MOST_ROOMS:
            return
        rooms.append((block, room))
        if not block.contents.dungeon and has_exit(room):
            nearby.exits.append((block, room))
        for opening in room.openings:
            if opening.to is not None and opening.to not in seen:
                seen.add(opening.to)
                other = block.contents.cells.get(opening.to)
                if other and block.overlaps(other, box):
                    queue.append(other)


def _indoor_statics(nearby: NearbyShapes, box: Box) -> list[WorldShape]:
    """Statics reach beyond the room that lists them, so take those of every room in sight."""
    shapes: list[WorldShape] = []
    for block in dict.fromkeys(block for block, _ in nearby.rooms):
        x, y, wide = box.x - block.west, box.y - block.south, box.half_width
        rooms = [room for owner, room in nearby.rooms if owner is block]
        for placed in block.contents.solids.within(x - wide, y - wide, x + wide, y + wide):
            if (
                is_indoors(placed.cell)
                and block.reaches(placed.bounds, box)
                and any(
                    placed.cell == room.id or placed.cell & 0xFFFF in room.record.visible_cells
                    for room in rooms
                )
            ):
                shapes += block.solid(placed).shapes_in(box)
    return shapes
