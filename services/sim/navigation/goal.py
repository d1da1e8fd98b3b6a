"""Resolves a requested goal to the cell and the floor that it means."""

import math
from typing import Final, NamedTuple

from common.position import Position, block_corner, is_indoors, outdoor_cell
from common.world.indoors import Cell
from common.world.static_world import LandblockContents
from services.sim.navigation.graph import Graph
from services.sim.navigation.path import Spot
from services.sim.navigation.probe import Probe, Work
from services.sim.navigation.terrain_checks import unobstructed
from services.sim.physics.body import Body
from services.sim.physics.landblock_manager import FARTHEST, landblock_at

_WAIST: Final = 0.5  # rooms are looked for this far above the feet
_NEAR_ROOM: Final = 2.0  # a point that misses all rooms by no more than this means the nearest
_STOREY: Final = 1.0
_DROP: Final = 1.0
_FURTHEST_DROP: Final = 40
_STOP_MARGIN: Final = 0.15  # of `within`, kept back for a body that stops short
_LOAD_WORK: Final = 60


class Goal(NamedTuple):
    """The position's cell is only a hint: a point in a room may carry the outdoor cell at its place."""

    position: Position
    within: float = 1.0  # metres, on the ground plan
    on_ground: bool = False  # its height is unknown
    body: Body | None = None  # if the goal is an object
    short: float = 0.0  # metres from it at which the path is to end, if that is on its floor


class Target(NamedTuple):
    """A resolved goal, in world coordinates."""

    cell: int
    x: float
    y: float
    z: float | None  # None if any floor will do
    within: float = 1.0
    short: float = 0.0
    bodies: tuple[Body, ...] = ()  # those that are no obstacle, because they are what is meant

    def reached_from(self, spot: Spot, probe: Probe) -> bool:
        distance = spot.distance_to(self.x, self.y)
        if distance > self.within or not (self.z is None or on_one_floor(self.z - spot.z, distance)):
            return False
        return distance < probe.radius or self._adjoins(spot.cell, probe)  # or a wall might be between

    def _adjoins(self, cell: int, probe: Probe) -> bool:
        """Whether it is the goal's cell or opens onto it. All outdoors counts as one."""
        inner, outer = (cell, self.cell) if is_indoors(cell) else (self.cell, cell)
        if cell == self.cell or not is_indoors(inner):
            return True
        room = probe.space.static_world.cell(inner)
        wanted = outer if is_indoors(outer) else None
        return room is not None and any(opening.to == wanted for opening in room.openings)


def on_one_floor(rise: float, distance: float) -> bool:
    """Whether two places so far apart may be on one floor, or on a slope that joins them."""
    return abs(rise) <= min(_STOREY + distance, 0.6 + 1.2 * distance)


def resolve(goal: Goal, start: Spot, graph: Graph) -> Work[Target | None]:
    """None if there is nothing there at all, or if it lies in another dungeon than the start."""
    found = yield from _locate(goal, start.cell, start.z, graph)
    if found is None:
        return None
    cell, x, y, z = found
    probe = graph.probe
    in_a_dungeon = is_indoors(cell) and probe.space.land.loaded[cell >> 16].contents.dungeon
    if start.dungeon != (cell >> 16 if in_a_dungeon else 0):
        return None
    portals = [
        body
        for body in probe.space.body_index.grid.near(x, y, probe.radius) or ()
        if body.portal and math.hypot(body.x - x, body.y - y) < body.bounding_radius + probe.radius
    ]
    within = max(goal.within * (1.0 - _STOP_MARGIN), goal.within - 0.5, goal.short + 0.02)
    return Target(cell, x, y, z, within, goal.short, (*portals, *filter(None, [goal.body])))


def stand_at(position: Position, graph: Graph) -> Work[Spot | None]:
    """Where a body would stand if it arrived there."""
    found = yield from _locate(Goal(position), position.cell, position.z, graph)
    return graph.stand(*found[:3], found[3] or 0.0) if found else None


def _locate(
    goal: Goal, from_cell: int, from_z: float, graph: Graph
) -> Work[tuple[int, float, float, float | None] | None]:
    """The cell, the world coordinates and the floor that a goal means to someone who stands there."""
    if not (goal.position.finite and math.hypot(*goal.position.world) < FARTHEST):
        return None
    land = graph.probe.space.land
    x, y, z = goal.position.world
    # A dungeon's coordinates may lie beyond its landblock, so it has first claim on points given from inside.
    homes = [cell >> 16 for cell in (goal.position.cell, from_cell) if is_indoors(cell)]
    for landblock in dict.fromkeys([*homes, landblock_at(x, y)]):
        if landblock is None:
            continue
        for _ in land.fetch(landblock):
            graph.store.work += _LOAD_WORK
            yield
        contents = land.loaded[landblock].contents
        if contents.dungeon and landblock not in homes:
            return None
        if room := _room_meant(contents, goal, from_z):
            floor = None if goal.on_ground else _floor_below(graph, room.id, x, y, z)
            return room.id, x, y, None if goal.on_ground else floor.z if floor else z
        if contents.dungeon and landblock == goal.position.landblock:
            return None
    ground = land.static_world.height_at(x, y)
    if ground is None:
        return None
    cell = outdoor_cell(x, y)
    if goal.on_ground:
        return cell, x, y, None
    yield from graph.probe.load_around(0, x, y)
    if unobstructed(land, x, y, 0.0, 0.0, graph.probe.radius) and (spot := graph.probe.on_terrain(x, y)):
        return cell, x, y, spot.z  # there is no other floor
    floor = _floor_below(graph, cell, x, y, min(max(z, ground), ground + _DROP * _FURTHEST_DROP))
    return (floor.cell, x, y, floor.z) if floor else (cell, x, y, ground)


def _room_meant(contents: LandblockContents, goal: Goal, from_z: float) -> Cell | None:
    west, south = block_corner(contents.id)
    x, y, z = goal.position.world
    x, y = x - west, y - south
    if goal.on_ground and contents.dungeon:
        stack = [
            room for room in contents.cell_grid.within(x, y, x, y) if room.holds(x, y, room.bounds.centre[2])
        ]
        return min(stack, key=lambda room: abs(room.bounds.centre[2] - _WAIST - from_z), default=None)
    if goal.on_ground:
        return (
            contents.cell_holding(x, y, contents.terrain.height_at(x, y) + 2 * _WAIST)
            if contents.terrain
            else None
        )
    named = contents.cells.get(goal.position.cell)
    room = named if named and named.holds(x, y, z + _WAIST) else contents.cell_holding(x, y, z + _WAIST)
    if room is None and contents.dungeon:
        near = contents.cells_touching(x, y, z + _WAIST, _NEAR_ROOM)
        room = min(near, key=lambda room: math.dist(room.bounds.centre, (x, y, z)), default=None)
    return room


def _floor_below(graph: Graph, cell: int, x: float, y: float, z: float) -> Spot | None:
    for drops in range(_FURTHEST_DROP if not is_indoors(cell) else 6):
        if spot := graph.stand(cell, x, y, z - drops * _DROP):
            return spot
    return None
